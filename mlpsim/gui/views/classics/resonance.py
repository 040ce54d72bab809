"""The view of ART 1."""

from PySide6.QtCore import QRectF

from mlpsim.data.words import counted
from mlpsim.experiment.classics.examples import LETTER_SIDE
from mlpsim.experiment.classics.exhibits import RESONANCE
from mlpsim.gui import theme
from mlpsim.gui.views.classics.exhibit_view import LINE, ExhibitView, side_by_side, stacked, titled, write
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import LEFT, Color, Sketch, fitted, tile_rects
from mlpsim.learning.classics.resonance import Pixels, Resonance

_FEWEST_PLACES = 6  # so that the first categories do not fill the view
_CARD_ASPECT = 2.1


class ResonanceView(ExhibitView[Resonance]):
    exhibit = RESONANCE

    def heading(self) -> tuple[str, str]:
        return "Adaptive resonance (ART 1)", "a prototype keeps the pixels that its letters share"

    def status(self) -> str:
        state = self.state
        if not state.chosen:
            return f"There are no categories yet. {len(state.patterns)} letters will be presented in turn."
        categories = "1 category" if len(state.prototypes) == 1 else f"{len(state.prototypes)} categories"
        if state.is_stable:
            return (
                f"Stable with {categories}: no prototype has changed since presentation {state.last_change}."
            )
        passes, place = divmod(len(state.chosen) - 1, len(state.patterns))
        return f"Pass {passes + 1}, letter {place + 1} of {len(state.patterns)}: {categories}."

    def draw_exhibit(self, sketch: Sketch, room: QRectF) -> None:
        state = self.state
        left, right = side_by_side(room, 24, 76)
        above, below = stacked(left, 48, 52)
        letter = state.patterns[max(len(state.chosen) - 1, 0) % len(state.patterns)]
        tile = fitted(1, titled(sketch, above, "Input"))
        tile.moveLeft(above.left())
        sketch.box(tile, theme.colors.window, radius=6)
        _draw_pixels(sketch, _inset(tile, 0.1), letter, theme.colors.text)
        self._draw_search(sketch, titled(sketch, below, f"Search at vigilance {state.vigilance:g}"))
        room = titled(sketch, right, "Categories: each prototype, and its letters")
        places = tile_rects(max(len(state.prototypes), _FEWEST_PLACES), _CARD_ASPECT, room, 0)
        for category, members in enumerate(state.members):
            self._draw_category(sketch, places[category].adjusted(2, 2, -2, -2), category, members)
        for empty in places[len(state.prototypes) :]:
            sketch.box(empty.adjusted(2, 2, -2, -2), edge=theme.colors.grid, radius=6)

    def _draw_search(self, sketch: Sketch, room: QRectF) -> None:
        """List the last categories that were tried, with how well each one matched."""
        state, colors = self.state, theme.colors
        shown = state.last_search[-max(int(room.height() / LINE), 1) :]
        for line, match in enumerate(shown):
            text, color = f"{match.category + 1}: {match.share:.0%}, too little", colors.wrong
            if match is shown[-1]:
                is_new = state.chosen.count(match.category) == 1
                verdict = "a new category" if is_new else f"{match.share:.0%}, accepted"
                text, color = f"{match.category + 1}: {verdict}", colors.accent
            write(
                sketch, QRectF(room.left(), room.top() + line * LINE, room.width(), LINE), text, LEFT, color
            )

    def _draw_category(self, sketch: Sketch, card: QRectF, category: int, members: list[int]) -> None:
        state, colors = self.state, theme.colors
        is_winner = category == state.chosen[-1]
        sketch.box(card, colors.tint if is_winner else colors.window, colors.accent if is_winner else None, 6)
        left = QRectF(card.left(), card.top(), card.height(), card.height())
        prototype = _inset(left, 0.16).translated(0.12 * card.height(), 0)
        sketch.text(QRectF(card.left() + 3, card.top() + 2, 20, 12), str(category + 1), LEFT, size=9)
        _draw_pixels(sketch, prototype, state.prototypes[category], colors.accent, colors.border)
        room = QRectF(prototype.topRight(), card.bottomRight()).adjusted(8, 0, -5, -0.16 * card.height())
        for member, tile in zip(members, tile_rects(max(len(members), 4), 1, room, 0), strict=False):
            _draw_pixels(sketch, tile, state.patterns[member], colors.text)
        pixels = counted(int(state.prototypes[category].sum()), "pixel")
        about = f"Category {category + 1} has {counted(len(members), 'letter')}, and a prototype of {pixels}."
        self.spots.append(Spot(category, card, about))


def _inset(rect: QRectF, share: float) -> QRectF:
    margin = share * rect.height()
    return rect.adjusted(margin, margin, -margin, -margin)


def _draw_pixels(sketch: Sketch, rect: QRectF, pixels: Pixels, on: Color, off: Color | None = None) -> None:
    side = rect.width() / LETTER_SIDE
    for place, is_on in enumerate(pixels):
        if color := on if is_on else off:
            row, column = divmod(place, LETTER_SIDE)
            pixel = QRectF(rect.left() + column * side, rect.top() + row * side, side, side)
            sketch.box(_inset(pixel, 0.05 if is_on else 0.38), color)
