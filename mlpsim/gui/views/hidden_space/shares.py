"""A fitted curve, taken apart into each unit's share."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.hidden_space.net_input_terms import strongest
from mlpsim.experiment.hidden_space.projection import Shares, sample_of, shares
from mlpsim.experiment.hidden_space.unit_layers import column_names, column_of, unit_at
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.plot import Legend, curve_item, pen
from mlpsim.gui.views.drawing.points import Points, PointsPlot
from mlpsim.gui.views.drawing.sketch import RIGHT, Sketch
from mlpsim.gui.views.hidden_space.steady import SteadyRange

_MOST_CURVES, _MOST_NAMED = 12, 8


class ContributionsView(PointsPlot):
    shares: Shares

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._curves, self._total = [curve_item() for _ in range(_MOST_CURVES)], curve_item()
        for item in (*self._curves, self._total):
            self.graph.addItem(item)
        self._range = SteadyRange()

    def present(self, frame: Frame) -> None:
        self.frame, network = frame, frame.evaluation.network
        on_output = frame.unit and frame.unit.layer == len(network.layers) - 1
        self._output = frame.unit.number if frame.unit and on_output else 0
        self.shares = shares(frame.evaluation, self._output)
        selected = np.flatnonzero(self.shares.columns == column_of(network, frame.unit))
        self._selected = int(selected[0]) if len(selected) else None
        self._shown = strongest(np.ptp(self.shares.curves, axis=1), _MOST_CURVES, self._selected)
        self._names = column_names(frame.evaluation)
        super().present(frame)

    @property
    def _is_fit(self) -> bool:
        """Whether the sum is the answer itself, so that the examples belong on the same axis."""
        linear = self.frame.evaluation.network.layers[-1].activation == "linear"
        return linear and not self.frame.problem.coding.classes

    def heading(self) -> tuple[str, str]:
        count = len(self.shares.columns)
        some = f"the largest {len(self._shown)} of {count}; " * (len(self._shown) < count)
        return "Shares", f"{some}each unit's output × its weight, centered; click one to select it"

    def axis_names(self) -> tuple[str, str]:
        name = self.frame.problem.coding.output_names[self._output]
        return self.frame.problem.dataset.input_names[0], name if self._is_fit else f"net input of {name}"

    def legend(self) -> Legend:
        examples: Legend = [("circle", theme.colors.training, "examples")] if self._is_fit else []
        return [("line", theme.colors.text, "their sum"), *examples]

    def plot(self) -> None:
        found = self.shares
        for item in self._curves[len(self._shown) :]:
            item.hide()
        for item, place in zip(self._curves, self._shown, strict=False):
            width = 3 if place == self._selected else 1.4 if len(self._shown) <= _MOST_NAMED else 1
            item.setData(found.x, found.level + found.curves[place], pen=pen(theme.class_color(place), width))
            item.show()
        self._total.setData(found.x, found.total, pen=pen(theme.colors.text, 2.5))
        heights = np.r_[found.total, found.level + found.curves[self._shown].ravel(), self.points().y]
        self.graph.setRange(xRange=found.x[[0, -1]], yRange=self._range.around(heights), padding=0)

    def points(self) -> Points:
        problem, rows = self.frame.problem, sample_of(self.frame.evaluation).rows
        rows = rows if self._is_fit else rows[:0]
        return Points(rows, problem.dataset.inputs[rows, 0], self.of_target(problem.truth)[rows])

    def annotate(self, sketch: Sketch) -> None:
        super().annotate(sketch)
        found, free = self.shares, self.inside.top() - 8
        for place in sorted(self._shown, key=lambda place: -found.curves[place, -1]):
            end = self.to_canvas(found.x[-1], found.level + found.curves[place, -1])
            if end.y() >= free + 12 and (len(self._shown) <= _MOST_NAMED or place == self._selected):
                name, free = self._names[found.columns[place]], end.y()
                sketch.text(QRectF(end.x() - 80, free - 15, 80, 14), name, RIGHT, theme.class_color(place))

    def about(self, point: QPointF) -> str:
        if self._is_fit and self._nearest(point) is not None:
            return super().about(point)
        step, place = self._share_at(point)
        text = f"sum: {number(self.shares.total[step])}"
        if place is None:
            return text
        name = self._names[self.shares.columns[place]]
        return f"{name} adds {number(self.shares.curves[place, step])}\n{text}"

    def click(self, point: QPointF) -> None:
        if self._is_fit and self._nearest(point) is not None:
            super().click(point)
            return
        place, network = self._share_at(point)[1], self.frame.evaluation.network
        self.select_unit(None if place is None else unit_at(network, self.shares.columns[place]))

    def _share_at(self, point: QPointF) -> tuple[int, int | None]:
        """The step along x, and the share that passes near."""
        found = self.shares
        step = int(np.abs(found.x - self.to_data(point).x()).argmin())
        heights = found.level + found.curves[self._shown, step]
        gaps = [abs(self.to_canvas(found.x[step], height).y() - point.y()) for height in heights]
        return step, int(self._shown[np.argmin(gaps)]) if gaps and min(gaps) < 9 else None
