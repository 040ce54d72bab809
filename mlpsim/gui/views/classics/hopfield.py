"""The view of a Hopfield network and a linear associative memory."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent

from mlpsim.experiment.classics.examples import PATTERN_SIZES
from mlpsim.experiment.classics.exhibits import HOPFIELD, choose_pattern, draw_on_sheet
from mlpsim.gui import theme
from mlpsim.gui.numbers import number, percent
from mlpsim.gui.views.classics.exhibit_view import ExhibitView, chart, dot, side_by_side, stacked, titled
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import CENTER, Sketch, fitted, tile_rects
from mlpsim.learning.classics.hopfield import Recall, energy
from mlpsim.network.activations import Floats

_BRUSH_SHARE = 0.12  # of the picture's width
_PEN_RADIUS = 1.3  # in pixels of a drawing
_CUE, _SHEET = "Damaged", "Draw here"


class HopfieldView(ExhibitView[Recall]):
    exhibit = HOPFIELD

    _last_stroke: tuple[object, QPointF] | None = None  # a drag, and where it has come to, in pixels
    _erases = False

    def heading(self) -> tuple[str, str]:
        caption = "each pixel is a unit; click a stored pattern to damage it; drag to rub out more of it"
        if self._has_sheets:
            caption = "drag to draw, and with Shift to erase; click another sheet below to draw on it"
        return "Hopfield network", caption

    def status(self) -> str:
        state = self.state
        if state.patterns[state.chosen].min() > 0:
            return "This sheet is empty. Draw on it, and then press Play."
        wrong = f"{percent(state.wrong_share)} of the {len(state.units):,} pixels are wrong"
        if not state.is_stable:
            return f"After {state.updates:,} updates, {wrong}."
        if not state.wrong_share:
            return "Stable: the stored pattern is back exactly."
        if self.frame.display.storage_rule == "hebb" and self.frame.display.stored_patterns != "random":
            return f"Stable, but {wrong}. Try the projection rule."
        return f"Stable, but {wrong}."

    def drags_at(self, point: QPointF) -> bool:
        spot = self.spot_at(point)
        return spot is not None and spot.name in (_CUE, _SHEET)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._erases = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = event.position() / theme.zoom
        is_dragging = bool(event.buttons() & Qt.MouseButton.LeftButton)
        if is_dragging and self.drags_at(point):
            self.click(point)
        else:
            self._last_stroke = None

    def click(self, point: QPointF) -> None:
        self.pointer = point
        super().click(point)

    def shows_tooltip_at(self, point: QPointF) -> bool:
        return self.gesture is None  # it would cover what is being drawn

    def draw_exhibit(self, sketch: Sketch, room: QRectF) -> None:
        state = self.state
        above, below = stacked(room, 56, 44)
        linear = state.linear_answer
        pictures = [
            (_CUE, state.cue, "The cue, from which both memories begin."),
            ("Hopfield network", state.units, "Each unit in turn takes the sign of its net input."),
            ("Linear memory", linear / (np.abs(linear).max() or 1), "The same weights, used once: y = W·x."),
        ]
        if self._has_sheets:
            pictures.insert(0, (_SHEET, state.patterns[state.chosen], "What you draw is stored at once."))
        parts, brushes = side_by_side(above, *[1] * len(pictures)), {_CUE: self._rub_out, _SHEET: self._ink}
        for (title, values, about), part in zip(pictures, parts, strict=True):
            rect = fitted(self._aspect, titled(sketch, part, title, CENTER))
            self._draw_pattern(sketch, rect, values)
            self.spots.append(
                Spot(title, rect, about, partial(brushes[title], rect) if title in brushes else None)
            )
        shelf, plot = side_by_side(below, 1, 1)
        shelf = titled(sketch, shelf, "Stored patterns").adjusted(3, 3, -3, -3)
        for place, rect in enumerate(tile_rects(len(state.patterns), self._aspect, shelf, 0)):
            self._draw_pattern(sketch, rect, state.patterns[place])
            if place == state.chosen:
                sketch.ring(rect)
            self.spots.append(Spot(place, rect, f"Pattern {place + 1}", partial(self._damage, place)))
        self._draw_energy(sketch, titled(sketch, plot, "Energy; dashed is that of the stored pattern"))

    @property
    def _has_sheets(self) -> bool:
        return self.frame.display.stored_patterns == "own"

    @property
    def _size(self) -> tuple[int, int]:
        return PATTERN_SIZES[self.frame.display.stored_patterns]

    @property
    def _aspect(self) -> float:
        return self._size[0] / self._size[1]

    def _draw_pattern(self, sketch: Sketch, rect: QRectF, values: Floats) -> None:
        sketch.image(rect, scale.photo(0.53 + 0.42 * values, self._size))
        sketch.box(rect, edge=theme.colors.border)

    def _draw_energy(self, sketch: Sketch, room: QRectF) -> None:
        state = self.state
        stored = energy(state.weights, state.patterns[state.chosen])
        low = min(stored, state.energies[-1])
        high = max(stored, state.energies[0], low + 1)
        updates = np.linspace(0, state.updates, len(state.energies))
        ticks = {low: number(low), high: number(high)}
        count = max(state.updates, len(state.units))
        scales = chart(sketch, room, "updates", count, (low - 0.08 * (high - low), high), ticks)
        sketch.line(scales.point(0, stored), scales.point(count, stored), theme.colors.muted, dashed=True)
        scales.curve(sketch, updates, state.energies, theme.colors.accent, 2)
        dot(sketch, scales.point(state.updates, state.energies[-1]), 8, theme.colors.accent)
        about = (
            f"The energy is {number(state.energies[-1])}, and that of the stored pattern {number(stored)}."
        )
        self.spots.append(Spot("energy", scales.rect, about))

    def _damage(self, place: int) -> None:
        self.edit(partial(choose_pattern, place=place))

    def _brushed(self, rect: QRectF, radius: float) -> NDArray[np.bool_]:
        """Return for each pixel of the picture in `rect` whether the brush has just passed over it."""
        assert self.pointer is not None
        width, height = self._size
        start = end = (self.pointer - rect.topLeft()) * width / rect.width()
        if self.gesture is not None and self._last_stroke and self._last_stroke[0] == (self.gesture, rect):
            start = self._last_stroke[1]
        self._last_stroke = (self.gesture, rect), end
        rows, columns = np.indices((height, width)).reshape(2, -1, 1) + 0.5
        across, down = np.linspace((start.x(), start.y()), (end.x(), end.y()), 2 * width).T
        return np.asarray(np.hypot(columns - across, rows - down).min(axis=1) < radius)

    def _ink(self, rect: QRectF) -> None:
        pixels = frozenset(np.flatnonzero(self._brushed(rect, _PEN_RADIUS)).tolist())
        self.edit(partial(draw_on_sheet, pixels=pixels, erases=self._erases))

    def _rub_out(self, rect: QRectF) -> None:
        """Make the pixels of the cue around the pointer light."""
        is_rubbed = self._brushed(rect, _BRUSH_SHARE * self._size[0])

        def rubbed(state: Recall) -> Recall:
            is_same_size = len(state.cue) == len(is_rubbed)  # other patterns may just have been chosen
            return state.with_cue(np.where(is_rubbed, 1.0, state.cue)) if is_same_size else state

        self.edit(partial(HOPFIELD.change, change=rubbed))
