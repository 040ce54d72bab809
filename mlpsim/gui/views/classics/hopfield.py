"""The view of a Hopfield network and a linear associative memory."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent

from mlpsim.experiment.classics.examples import PATTERN_SIZES
from mlpsim.experiment.classics.exhibits import HOPFIELD
from mlpsim.gui import theme
from mlpsim.gui.numbers import number, percent
from mlpsim.gui.views.classics.exhibit_view import ExhibitView, chart, dot, side_by_side, stacked, titled
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import CENTER, Sketch, fitted, tile_rects
from mlpsim.learning.classics.hopfield import Recall, energy
from mlpsim.network.activations import Floats

_BRUSH_SHARE = 0.12  # of the picture's width
_CUE = "Damaged"


class HopfieldView(ExhibitView[Recall]):
    exhibit = HOPFIELD

    def heading(self) -> tuple[str, str]:
        caption = "each pixel is a unit; click a stored pattern to damage it; drag to rub out more of it"
        return "Hopfield network", caption

    def status(self) -> str:
        state = self.state
        wrong = f"{percent(state.wrong_share)} of the {len(state.units):,} pixels are wrong"
        if not state.is_stable:
            return f"After {state.updates:,} updates, {wrong}."
        return f"Stable, but {wrong}." if state.wrong_share else "Stable: the stored pattern is back exactly."

    def drags_at(self, point: QPointF) -> bool:
        spot = self.spot_at(point)
        return spot is not None and spot.name == _CUE

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = event.position() / theme.zoom
        if event.buttons() & Qt.MouseButton.LeftButton and self.drags_at(point):
            self.click(point)

    def click(self, point: QPointF) -> None:
        self.pointer = point
        super().click(point)

    def draw_exhibit(self, sketch: Sketch, room: QRectF) -> None:
        state = self.state
        above, below = stacked(room, 56, 44)
        linear = state.linear_answer
        pictures = (
            (_CUE, state.cue, "The cue, from which both memories begin."),
            ("Hopfield network", state.units, "Each unit in turn takes the sign of its net input."),
            ("Linear memory", linear / (np.abs(linear).max() or 1), "The same weights, used once: y = W·x."),
        )
        for (title, values, about), part in zip(pictures, side_by_side(above, 1, 1, 1), strict=True):
            rect = fitted(self._aspect, titled(sketch, part, title, CENTER))
            self._draw_pattern(sketch, rect, values)
            self.spots.append(
                Spot(title, rect, about, partial(self._rub_out, rect) if title == _CUE else None)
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
        def damaged(state: Recall) -> Recall:
            return Recall.of_damaged(state.patterns, state.weights, state.seed, place % len(state.patterns))

        self.edit(partial(HOPFIELD.change, change=damaged))

    def _rub_out(self, rect: QRectF) -> None:
        """Make the pixels of the cue around the pointer light."""
        assert self.pointer is not None
        (width, height), place = self._size, (self.pointer - rect.topLeft()) * self._size[0] / rect.width()
        rows, columns = np.indices((height, width)).reshape(2, -1) + 0.5
        is_rubbed = np.hypot(columns - place.x(), rows - place.y()) < _BRUSH_SHARE * width

        def rubbed(state: Recall) -> Recall:
            is_same_size = len(state.cue) == len(is_rubbed)  # other patterns may just have been chosen
            return state.with_cue(np.where(is_rubbed, 1.0, state.cue)) if is_same_size else state

        self.edit(partial(HOPFIELD.change, change=rubbed))
