"""The view of Widrow's noise canceller."""

import numpy as np
from PySide6.QtCore import QRectF

from mlpsim.experiment.classics.exhibits import CANCELLER
from mlpsim.gui import theme
from mlpsim.gui.numbers import number, percent
from mlpsim.gui.views.classics.exhibit_view import ExhibitView, Scales, dot, side_by_side, stacked, titled
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import CENTER, RIGHT, Sketch, fitted, square
from mlpsim.learning.classics.canceller import SAMPLES_PER_SECOND, Canceller

_SHOWN_SAMPLES = 600
_WEIGHT_RANGE = (-1.3, 1.3)


class CancellerView(ExhibitView[Canceller]):
    exhibit = CANCELLER

    def heading(self) -> tuple[str, str]:
        return "Noise canceller", "one linear unit predicts the hum from the mains, and that is subtracted"

    def status(self) -> str:
        state = self.state
        if not len(state.cleaned):
            return "The weights are zero, so nothing is subtracted yet."
        seconds, gap = len(state.cleaned) / SAMPLES_PER_SECOND, percent(state.weight_gap)
        return (
            f"After {seconds:.1f} s: {percent(state.noise_left)} of the noise left, {gap} from least squares."
        )

    def draw_exhibit(self, sketch: Sketch, room: QRectF) -> None:
        state, colors = self.state, theme.colors
        signals, plane = side_by_side(room, 68, 32)
        end = len(state.cleaned)
        start = max(end - _SHOWN_SAMPLES, 0)
        cleaned = state.cleaned[start:]
        traces = (
            ("Recording t: heartbeat and hum", state.recording[start : start + _SHOWN_SAMPLES], colors.muted),
            (
                "The unit's output y: its estimate of the hum",
                state.recording[start:end] - cleaned,
                colors.negative,
            ),
            ("Its error t − y: the cleaned signal", cleaned, colors.accent),
        )
        for (title, values, color), part in zip(traces, stacked(signals, 1, 1, 1), strict=True):
            scales = Scales(titled(sketch, part, title), (0, _SHOWN_SAMPLES), (-1.4, 2.3))
            sketch.box(scales.rect, colors.window, radius=6)
            scales.curve(sketch, np.arange(len(values)), values, color, 1.8 if values is cleaned else 1)
            about = f"{title}. {_SHOWN_SAMPLES / SAMPLES_PER_SECOND} s are shown."
            self.spots.append(Spot(title, scales.rect, about))
        self._draw_weights(sketch, titled(sketch, plane, "Weights; the ring is least squares", CENTER))

    def _draw_weights(self, sketch: Sketch, room: QRectF) -> None:
        state, colors = self.state, theme.colors
        scales = Scales(fitted(1, room), _WEIGHT_RANGE, _WEIGHT_RANGE)
        best, (low, high) = scales.point(*state.least_squares_weights), _WEIGHT_RANGE
        sketch.box(scales.rect, colors.window, radius=6)
        with sketch.clipped(scales.rect):
            for radius in np.linspace(0.1, 1, 7):  # the inputs are uncorrelated, so the contours are circles
                dot(sketch, best, 2 * radius * scales.rect.width(), None, colors.border)
            sketch.line(scales.point(low, 0), scales.point(high, 0), colors.muted, 0.6)
            sketch.line(scales.point(0, low), scales.point(0, high), colors.muted, 0.6)
            first, second = np.vstack([state.path[::10], state.path[-1]]).T
            scales.curve(sketch, first, second, colors.accent)
            dot(sketch, best, 18, None, colors.text)
            dot(sketch, scales.point(*state.path[-1]), 9, colors.accent)
        sketch.text(square(scales.point(high, 0), 24).translated(-16, 10), "w1", RIGHT)
        sketch.text(square(scales.point(0, high), 24).translated(-16, 12), "w2", RIGHT)
        now, wanted = (", ".join(map(number, each)) for each in (state.path[-1], state.least_squares_weights))
        self.spots.append(Spot("weights", scales.rect, f"Weights: {now}\nLeast squares: {wanted}"))
