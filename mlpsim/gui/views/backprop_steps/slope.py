"""The selected weight's gradient, checked by nudging the weight."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.backprop_steps.formula_lines import figure
from mlpsim.experiment.backprop_steps.trace import NUDGE
from mlpsim.gui import theme
from mlpsim.gui.icons import verdict_icon
from mlpsim.gui.views.backprop_steps.steps_canvas import StepsCanvas
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.plot import Plot, pen
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch

_REACH = 2.0
_MOVES = np.linspace(-_REACH, _REACH, 41)
_TANGENT_ENDS = np.array([-0.8, 0.8])
_ROW = 17
_WITH_CORNERS = ("relu", "leaky-relu", "threshold")


class SlopeView(StepsCanvas, Plot):
    """Writes both gradients above a chart of the example's error as the weight moves."""

    throttle_redraw = True

    def build(self) -> None:
        self._curve, self._tangent = self.add_curve(), self.add_curve()

    def heading(self) -> tuple[str, str]:
        notation, name = self.current.notation, self.current.weight_name(self.current.weight)
        return "Check", f"∂{notation.error}/∂{notation.weight} of {name}"

    def axis_names(self) -> tuple[str, str]:
        return f"{self.current.notation.error} as {self.current.notation.weight} moves", ""

    def left_axis_width(self) -> float:
        return 56

    def graph_area(self) -> QRectF:
        return self.area.adjusted(0, 3 * _ROW, 0, 0)

    def plot(self) -> None:
        trace, at = self.current.trace, self.current.weight
        weight, self._errors = trace.weight(at), trace.errors_along(at, _MOVES)
        self._curve.setData(weight + _MOVES, self._errors, pen=pen(theme.colors.training))
        tangent = trace.error + trace.gradient(at) * _TANGENT_ENDS
        self._tangent.setData(weight + _TANGENT_ENDS, tangent, pen=pen(theme.colors.accent, 2))
        finite = self._errors[np.isfinite(self._errors)].tolist() or [0.0]
        # A flat curve still gets an axis whose numbers differ in their first digits.
        margin = max(0.15 * (max(finite) - min(finite)), 0.02 * max(finite), 1e-9)
        self.set_ranges((weight - _REACH, weight + _REACH), (min(finite) - margin, max(finite) + margin))

    def annotate(self, sketch: Sketch) -> None:
        trace = self.current.trace
        weight, inside = trace.weight(self.current.weight), self.inside

        def about(pointer: QPointF) -> str:
            place = round((pointer.x() - inside.left()) / inside.width() * (len(_MOVES) - 1))
            error = figure(self._errors[place])
            return f"With the weight at {figure(weight + _MOVES[place])}, this example's error is {error}"

        sketch.icon(self.to_canvas(weight, trace.error), "circle", theme.colors.accent, 8)
        self.spots.append(Spot("curve", inside, about))

    def draw_margins(self, sketch: Sketch) -> None:
        """Write both gradients, and whether they agree."""
        trace, at, colors, width = self.current.trace, self.current.weight, theme.colors, self.area.width()
        gradient, nudged = trace.gradient(at), trace.finite_difference(at)
        noise = 1e-9 * max(trace.error, 1)  # what rounding leaves of the difference of two errors
        nudged = 0 if abs(nudged) < noise and not gradient else nudged
        notation = self.current.notation
        error, w = notation.error, notation.weight
        rows = ((f"Backprop: {notation.gradient_rule}", gradient), (f"Nudging {w}", nudged))
        for place, (name, value) in enumerate(rows):
            sketch.text(QRectF(0, place * _ROW, width - 78, _ROW), name, LEFT, size=12)
            sketch.text(QRectF(0, place * _ROW, width, _ROW), figure(value, 5), RIGHT, colors.text, 12, True)
        agree = math.isclose(gradient, nudged, rel_tol=1e-4, abs_tol=noise)
        has_corners = any(layer.activation in _WITH_CORNERS for layer in trace.network.layers)
        if not agree:
            verdict = f"They differ: {error} has a corner here." if has_corners else "They differ."
        elif math.isclose(gradient, nudged, rel_tol=1e-4):
            verdict = "They agree."
        else:
            verdict = "They agree, but for rounding."
        color = colors.text if agree else colors.wrong
        sketch.text(QRectF(0, 2 * _ROW, width, _ROW), verdict, LEFT, color, icon=verdict_icon(agree))
        quotient = f"({error}({w} + h) − {error}({w} − h)) / 2h"
        how = f"{quotient}, with h = {NUDGE:.5f}. It runs forward twice, and uses no delta."
        self.spots.append(Spot("check", QRectF(0, 0, width, 3 * _ROW), how))
