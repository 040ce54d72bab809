"""The selected weight's gradient, checked by nudging the weight."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.backprop_steps.formulas import figure
from mlpsim.experiment.backprop_steps.trace import NUDGE
from mlpsim.gui import theme
from mlpsim.gui.icons import verdict_icon
from mlpsim.gui.views.backprop_steps.steps_canvas import StepsCanvas
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch

_REACH = 2.0
_MOVES = np.linspace(-_REACH, _REACH, 41)
_ROW = 17


class SlopeView(StepsCanvas):
    throttle_redraw = True

    def heading(self) -> tuple[str, str]:
        return "Check", f"∂E/∂w of {self.current.weight_name(self.current.weight)}"

    def draw(self, sketch: Sketch) -> None:
        trace, at, colors, width = self.current.trace, self.current.weight, theme.colors, self.area.width()
        gradient, nudged = trace.gradient(at), trace.finite_difference(at)
        noise = 1e-9 * max(trace.error, 1)  # what rounding leaves of the difference of two errors
        nudged = 0 if abs(nudged) < noise and not gradient else nudged
        rule = "∂E/∂net · x" if self.frame.display.notation == "chain" else "−δ · x"
        rows = ((f"Backprop: {rule}", gradient), ("Nudging w", nudged))
        for place, (name, value) in enumerate(rows):
            sketch.text(QRectF(0, place * _ROW, width - 78, _ROW), name, LEFT, size=12)
            sketch.text(QRectF(0, place * _ROW, width, _ROW), figure(value, 5), RIGHT, colors.text, 12, True)
        agree = math.isclose(gradient, nudged, rel_tol=1e-4, abs_tol=noise)
        has_corners = any(layer.activation in ("relu", "threshold") for layer in trace.network.layers)
        if not agree:
            verdict = "They differ: E has a corner here." if has_corners else "They differ."
        elif math.isclose(gradient, nudged, rel_tol=1e-4):
            verdict = "They agree."
        else:
            verdict = "They agree, but for rounding."
        color = colors.text if agree else colors.wrong
        sketch.text(QRectF(0, 2 * _ROW, width, _ROW), verdict, LEFT, color, icon=verdict_icon(agree))
        how = f"(E(w + h) − E(w − h)) / 2h, with h = {NUDGE:.5f}. It runs forward twice, and uses no delta."
        self.spots.append(Spot("check", QRectF(0, 0, width, 3 * _ROW), how))
        plot = self.area.adjusted(1, 3 * _ROW + 5, -1, -16)
        if plot.height() > 24:
            self._draw_curve(sketch, plot, gradient)

    def _draw_curve(self, sketch: Sketch, plot: QRectF, gradient: float) -> None:
        trace, at, colors = self.current.trace, self.current.weight, theme.colors
        errors, w = trace.errors_along(at, _MOVES), trace.weight(at)
        if not np.isfinite(errors).all():
            return
        middle, span = (errors.min() + errors.max()) / 2, 1.3 * max(float(np.ptp(errors)), 1e-9)

        def point(move: float, error: float) -> QPointF:
            across, down = move / _REACH / 2, (middle - error) / span
            return plot.center() + QPointF(across * plot.width(), down * plot.height())

        def about(pointer: QPointF) -> str:
            place = round((pointer.x() - plot.left()) / plot.width() * (len(_MOVES) - 1))
            return f"With w = {figure(w + _MOVES[place])}, this example's error is {figure(errors[place])}"

        sketch.box(plot, edge=colors.grid)
        with sketch.clipped(plot):
            sketch.polyline(list(map(point, _MOVES.tolist(), errors.tolist())), colors.training)
            ends = (point(move, trace.error + gradient * move) for move in (-0.8, 0.8))
            sketch.line(next(ends), next(ends), colors.accent, 2)
            sketch.icon(point(0, trace.error), "circle", colors.accent, 8)
        below = QRectF(plot.left(), plot.bottom() + 2, plot.width(), 14)
        sketch.text(below, figure(w - _REACH, 2), LEFT)
        sketch.text(below, "E as w moves")
        sketch.text(below, figure(w + _REACH, 2), RIGHT)
        self.spots.append(Spot("curve", plot, about))
