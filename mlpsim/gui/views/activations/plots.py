"""Plots a layer's activation function and its derivative, over a histogram of the layer's net inputs."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QBrush, QColor

from mlpsim.data.dataset import TEST
from mlpsim.data.scaling import Floats
from mlpsim.data.words import counted
from mlpsim.experiment.activations import net_inputs
from mlpsim.experiment.activations.net_inputs import values_and_slopes
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.plot import Legend, LegendEntry, Plot, Range, SteadyRange, pen
from mlpsim.gui.views.drawing.sketch import Sketch, square
from mlpsim.network.activations import ACTIVATIONS

_USUAL_NETS = np.linspace(-5, 5, 401)  # the plot shows at least these, which hold every function's bend
_COMPARED_NETS = np.linspace(-2, 2, 81)  # the part of another function that must fit
_BINS = 50
_HISTOGRAM_SHARE = 0.3  # of the plot's height
_MOST_MARKED_UNITS = 30
_FLAT_SHARE = 0.1  # of the steepest slope
_KEY_STEPS = 50  # presses of an arrow key from one side to the other


class _ActivationPlot(Plot):
    most_legend_lines = 3
    depends_on_size = True  # the legend's lines take room from the graph

    def heights(self, activation: str, nets: Floats) -> Floats:
        """Return what the view plots of this function at these net inputs."""
        raise NotImplementedError

    def build(self) -> None:
        self._bars = self.add_bars()
        self._zero_lines = self.add_curve()
        self.curves: dict[str, Any] = {}  # by activation; each is added when it is first shown
        self._net_range: tuple[object, SteadyRange] = None, SteadyRange()

    def prepare(self, frame: Frame) -> None:
        self.group = net_inputs.plotted_group(frame.evaluation, frame.display.activation_layer, frame.unit)
        self.nets = net_inputs.training_nets(frame.evaluation, self.group).ravel()
        self._example_nets: Floats = np.zeros(0)
        is_sealed = frame.problem.split[frame.example] == TEST and frame.evaluation.split != "test"
        if len(self.group.columns) <= _MOST_MARKED_UNITS and not is_sealed:
            self._example_nets = net_inputs.example_nets(frame.evaluation, self.group, frame.inputs)
        wanted = frame.display.compare_activation
        self._others = [
            name for name in ACTIVATIONS if wanted in (name, "all") and name != self.group.activation
        ]

    def legend(self) -> Legend:
        entries: list[LegendEntry] = [("line", theme.colors.text, ACTIVATIONS[self.group.activation].label)]
        entries += [("line", _color_of(name), ACTIVATIONS[name].label) for name in self._others]
        entries.append(("square", _histogram_color(), "net inputs in training"))
        if len(self._example_nets):
            entries.append(("circle", theme.colors.accent, "selected example"))
        return entries

    def plot(self) -> None:
        if (subject := (self.frame.problem, self.group.name)) != self._net_range[0]:
            self._net_range = subject, SteadyRange()
        across = self._net_range[1].around(np.r_[self.nets, self._example_nets, _USUAL_NETS[[0, -1]]])
        nets = np.union1d(np.linspace(*across, 200), np.r_[_USUAL_NETS, -1e-9, 1e-9])
        up = self._height_range(nets)
        shown = [*self._others, self.group.activation]
        for name in shown:
            if name not in self.curves:
                self.curves[name] = self.add_curve()
            is_own = name == self.group.activation
            line = pen(theme.colors.text, 2.5) if is_own else pen(_color_of(name), 1.6)
            heights = np.clip(self.heights(name, nets), 2 * up[0] - up[1], 2 * up[1] - up[0])
            self.curves[name].setData(nets, heights, pen=line)
            self.curves[name].setZValue(2 if is_own else 1)
        for name, curve in self.curves.items():
            curve.setVisible(name in shown)
        x, y = np.array([*across, np.nan, 0, 0]), np.array([0, 0, np.nan, *up])
        self._zero_lines.setData(x, y, pen=pen(theme.colors.border, 1.2))
        self._plot_histogram(across, up)
        self.set_ranges(across, up)

    def annotate(self, sketch: Sketch) -> None:
        nets = self._example_nets
        for net, height in zip(
            nets.tolist(), self.heights(self.group.activation, nets).tolist(), strict=True
        ):
            sketch.box(square(self.to_canvas(net, height), 8), theme.colors.accent, theme.colors.card, 4)
        if self.pointer is not None and self.inside.contains(self.pointer):
            with sketch.clipped(self.inside):
                self.mark_net(sketch, self.to_data(self.pointer).x())

    def mark_net(self, sketch: Sketch, net: float) -> None:
        """Mark the net input under the pointer on the layer's curve."""
        point = self.to_canvas(net, self.heights(self.group.activation, np.array([net]))[0])
        self.draw_vertical_line(sketch, point.x(), theme.colors.muted, 0.7)
        sketch.box(square(point, 9), theme.colors.card, theme.colors.text, 4.5, 1.6)

    def about(self, point: QPointF) -> str:
        net = self.to_data(point).x()
        lines = [f"{net_inputs.argument_name(self.group.activation)} = {number(net)}"]
        for name in (self.group.activation, *self._others):
            values, slopes = values_and_slopes(name, np.array([net]))
            lines.append(f"{ACTIVATIONS[name].label}: value {number(values[0])}, slope {number(slopes[0])}")
        lines.append(f"{np.mean(self.nets < net):.0%} of the net inputs are lower")
        return "\n".join(lines)

    def move_pointer(self, way: QPointF) -> bool:
        inside = self.inside
        there = (
            inside.center() if self.pointer is None else self.pointer + way * (inside.width() / _KEY_STEPS)
        )
        if is_inside := inside.contains(there):
            self.point_at(there, by_keys=True)
        return is_inside

    def _height_range(self, nets: Floats) -> Range:
        """Return a range for all of the layer's own curve, and for the middle of the others."""
        others = [self.heights(name, _COMPARED_NETS) for name in self._others]
        heights = np.concatenate([self.heights(self.group.activation, nets), *others, [0.0]])
        low, high = float(np.nanmin(heights)), float(np.nanmax(heights))
        if low == high:
            high = 1.0
        return low - 0.08 * (high - low), high + 0.08 * (high - low)

    def _plot_histogram(self, across: Range, up: Range) -> None:
        counts, edges = np.histogram(self.nets, _BINS, across)
        # A single net input far out must still be seen.
        shares = np.maximum(counts[counts > 0] / counts.max(), 0.03)
        self._bars.setOpts(
            x=((edges[:-1] + edges[1:]) / 2)[counts > 0],
            width=0.9 * (edges[1] - edges[0]),
            y0=up[0],
            height=_HISTOGRAM_SHARE * (up[1] - up[0]) * shares,
            brush=QBrush(QColor(_histogram_color())),
        )


class FunctionView(_ActivationPlot):
    def heading(self) -> tuple[str, str]:
        units = len(self.group.columns)
        whose = (
            f"unit {self.group.name}" if self.frame.unit else f"{self.group.name}, {counted(units, 'unit')}"
        )
        return "Activation function", f"{whose}; point at the curve for its slope"

    def axis_names(self) -> tuple[str, str]:
        return net_inputs.argument_name(self.group.activation), "value f(net)"

    def heights(self, activation: str, nets: Floats) -> Floats:
        return values_and_slopes(activation, nets)[0]

    def mark_net(self, sketch: Sketch, net: float) -> None:
        """Draw the tangent too."""
        (value,), (slope,) = values_and_slopes(self.group.activation, np.array([net]))
        reach = float(np.ptp(self.shown_ranges[0])) / 6
        start, end = (self.to_canvas(net + step, value + slope * step) for step in (-reach, reach))
        sketch.line(start, end, theme.colors.negative, 1.8)
        super().mark_net(sketch, net)


class DerivativeView(_ActivationPlot):
    def heading(self) -> tuple[str, str]:
        steepest = np.nanmax(np.abs(self.heights(self.group.activation, _USUAL_NETS)))
        if steepest == 0:
            return "Slope", "zero everywhere, so no gradient passes through"
        slopes = np.abs(self.heights(self.group.activation, self.nets))
        flat = np.mean(slopes < _FLAT_SHARE * steepest)
        return "Slope", f"{flat:.0%} of net inputs on a flat part; mean size {number(slopes.mean(), 2)}"

    def axis_names(self) -> tuple[str, str]:
        return net_inputs.argument_name(self.group.activation), "slope f′(net)"

    def heights(self, activation: str, nets: Floats) -> Floats:
        return values_and_slopes(activation, nets)[1]


def _color_of(activation: str) -> str:
    return theme.class_color(list(ACTIVATIONS).index(activation))


def _histogram_color() -> str:
    return theme.flattened(theme.faded(theme.colors.accent, 0.3))
