"""Histograms of activations and of gradients, a row for each layer."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QBrush, QColor

from mlpsim.data.scaling import Floats
from mlpsim.experiment.hidden_space.projection import bounds, sample_of
from mlpsim.experiment.hidden_space.unit_layers import unit_layers
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.plot import Plot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, text_width

_BINS = 30
_MOST_VALUES = 20_000
_DECADES = (-9, 1)  # fixed, so that gradients can be seen to shrink
_FLAT_END = 0.05  # of a squashing function's range


class Histogram(NamedTuple):
    name: str
    values: Floats  # along the axis
    note: str


class _Histograms(Plot):
    """The rows share one axis, so that layers can be compared. Each is one unit high, the first on top."""

    zoom_axes = "x"
    depends_on_zoom = True
    depends_on_size = True  # the room above the bars is measured in pixels
    throttle_redraw = True

    def build(self) -> None:
        self.left.setTicks([])
        self._bars = self.add_bars()

    def histograms(self) -> tuple[list[Histogram], float, float]:
        """Return the histograms, and the ends of their axis."""
        raise NotImplementedError

    def label(self, place: float) -> str:
        return number(place, 5 if self.zoom.is_active else 2)

    def color(self, place: float) -> str:
        return scale.sign_color(place)

    def left_axis_width(self) -> float:
        return 16  # for half of the first label below

    def graph_area(self) -> QRectF:
        return self.area.adjusted(0, -7, 0, 0)  # the graph's top margin is not needed

    def plot(self) -> None:
        self._rows, low, high = self.histograms()
        self.set_ranges((low, high), (-len(self._rows), 0))
        ends = self.shown_ranges[0]  # zooming in makes the bins finer
        self._edges = np.linspace(*ends, _BINS + 1)
        counts = [np.histogram(row.values.clip(low, high), _BINS, ends)[0] for row in self._rows]
        self._shares = np.array(counts) / [[max(len(row.values), 1)] for row in self._rows]
        rows, bins = np.nonzero(self._shares)
        pitch = max(self.area.height() - 20, 1) / len(self._rows)  # in pixels
        tallest = 1 - (17 if pitch > 30 else 2) / pitch  # the row's name stands above, if there is room
        heights = tallest * self._shares[rows, bins] / self._shares.max(axis=1)[rows]
        width, centers = (ends[1] - ends[0]) / _BINS, (self._edges[bins] + self._edges[bins + 1]) / 2
        brushes = [QBrush(QColor(self.color(center))) for center in centers]
        heights = heights.clip(1 / pitch)
        self._bars.setVisible(len(rows) > 0)
        if len(rows):
            self._bars.setOpts(x=centers, width=0.86 * width, y0=-1.0 - rows, height=heights, brushes=brushes)
        self.bottom.configure(label_of=self.label)

    def annotate(self, sketch: Sketch) -> None:
        for index, row in enumerate(self._rows):
            rect = self.rect_to_canvas((self._edges[0], self._edges[-1]), (-index - 1, -index))
            sketch.line(rect.bottomLeft(), rect.bottomRight(), theme.colors.border)
            line = QRectF(rect.left(), rect.top() + 1, rect.width(), 14)
            sketch.text(line, row.name, LEFT, theme.colors.text)
            sketch.text(line.adjusted(text_width(row.name) + 8, 0, 0, 0), row.note, RIGHT)
            self.spots.append(Spot(row.name, rect, partial(self._about, row, self._shares[index])))

    def _about(self, row: Histogram, shares: Floats, point: QPointF) -> str:
        edges = self._edges
        index = int(np.searchsorted(edges[1:-1], self.to_data(point).x()))
        low, high = self.whole_ranges[0]  # the bins at these ends hold all that lies beyond
        start = f"from {self.label(edges[index])} to" if edges[index] > low else "up to"
        is_open_ended = edges[index + 1] >= high and row.values.max(initial=0) > edges[-1]
        end = "any size" if is_open_ended else self.label(edges[index + 1])
        return f"{row.name}: {row.note}\n{shares[index]:.1%} {start} {end}"


class ActivationsView(_Histograms):
    def heading(self) -> tuple[str, str]:
        return "Activations", "over units and examples"

    def histograms(self) -> tuple[list[Histogram], float, float]:
        evaluation, rows = self.frame.evaluation, []
        ends: list[float] = []
        for layer in unit_layers(evaluation):
            most_examples = max(_MOST_VALUES // len(layer.columns), 20)
            values = sample_of(evaluation).values[:most_examples, layer.columns]
            limits = bounds(evaluation.network, layer)
            kinds = {evaluation.network.layers[i].activation for i in layer.layers}
            note = f"mean {number(values.mean(), 2)}"
            if limits and kinds <= {"sigmoid", "tanh"}:
                flat = np.abs(values - np.mean(limits)) > (0.5 - _FLAT_END) * np.ptp(limits)
                note = f"{flat.mean():.0%} saturated"
            elif kinds == {"relu"}:
                note = f"{np.mean(values == 0):.0%} off"
            rows.append(Histogram(layer.name, values.ravel(), note))
            ends += limits or [float(np.floor(values.min())), float(np.ceil(values.max()))]
        return rows, min(*ends, 0), max(*ends, 1)


class GradientsView(_Histograms):
    def heading(self) -> tuple[str, str]:
        return "Gradients", "|∂E/∂w| for single examples"

    def histograms(self) -> tuple[list[Histogram], float, float]:
        rows, sample = [], sample_of(self.frame.evaluation)
        for layer in unit_layers(self.frame.evaluation):
            sizes = np.abs(sample.gradients(layer))
            nonzero = sizes[sizes > 0]
            note = f"median {number(float(np.median(nonzero)), 2)}" if len(nonzero) else "all zero"
            if 0 < len(nonzero) < 0.95 * len(sizes):
                note += f", {1 - len(nonzero) / len(sizes):.0%} zero"
            rows.append(Histogram(layer.name, np.log10(nonzero), note))
        return rows, *_DECADES

    def label(self, place: float) -> str:
        return number(10**place, 3 if self.zoom.is_active else 2).replace("e−0", "e−")

    def color(self, place: float) -> str:
        return theme.colors.muted  # a size has no sign
