"""A fitted curve, taken apart into each unit's share."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.hidden_space.net_input_terms import strongest
from mlpsim.experiment.hidden_space.projection import Shares, sample_of, shares
from mlpsim.experiment.hidden_space.unit_layers import column_names, column_of, unit_at
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.plot import Legend, SteadyRange, pen
from mlpsim.gui.views.drawing.points import Points, PointsPlot
from mlpsim.gui.views.drawing.sketch import RIGHT, Sketch

_MOST_CURVES, _MOST_NAMED = 12, 8


class ContributionsView(PointsPlot):
    shares: Shares

    def build(self) -> None:
        self._curves, self._total = [self.add_curve() for _ in range(_MOST_CURVES)], self.add_curve()
        self._range = SteadyRange()

    def prepare(self, frame: Frame) -> None:
        network = frame.evaluation.network
        on_output = frame.unit and frame.unit.layer == len(network.layers) - 1
        self._output = frame.unit.number if frame.unit and on_output else 0
        self.shares = shares(frame.evaluation, self._output)
        selected = np.flatnonzero(self.shares.columns == column_of(network, frame.unit))
        self._selected = int(selected[0]) if len(selected) else None
        self._shown = strongest(np.ptp(self.shares.curves, axis=1), _MOST_CURVES, self._selected)
        self._names = column_names(frame.evaluation)

    @property
    def _is_fit(self) -> bool:
        """Whether the sum is the answer itself, so that the examples belong on the same axis."""
        linear = self.frame.evaluation.network.layers[-1].activation == "linear"
        return linear and not self.frame.problem.coding.classes

    def heading(self) -> tuple[str, str]:
        count = len(self.shares.columns)
        some = f"the largest {len(self._shown)} of {count}; " if len(self._shown) < count else ""
        return "Shares", f"{some}each unit's output × its weight, centered; click one to select it"

    def axis_names(self) -> tuple[str, str]:
        name = self.frame.problem.coding.output_names[self._output]
        return self.frame.problem.dataset.input_names[0], name if self._is_fit else f"net input of {name}"

    def legend(self) -> Legend:
        examples: Legend = [("circle", theme.colors.training, "examples")] if self._is_fit else []
        return [("line", theme.colors.text, "their sum"), *examples]

    def plot(self) -> None:
        parts = self.shares
        for item in self._curves[len(self._shown) :]:
            item.hide()
        usual_width = 1.4 if len(self._shown) <= _MOST_NAMED else 1
        for item, place in zip(self._curves, self._shown, strict=False):
            width = 3 if place == self._selected else usual_width
            item.setData(parts.x, parts.level + parts.curves[place], pen=pen(theme.class_color(place), width))
            item.show()
        self._total.setData(parts.x, parts.total, pen=pen(theme.colors.text, 2.5))
        heights = np.r_[parts.total, parts.level + parts.curves[self._shown].ravel(), self.points().y]
        self.set_ranges((parts.x[0], parts.x[-1]), self._range.around(heights))

    def points(self) -> Points:
        problem, rows = self.frame.problem, sample_of(self.frame.evaluation).rows
        rows = rows if self._is_fit else rows[:0]
        return Points(rows, problem.dataset.inputs[rows, 0], self.of_target(problem.truth)[rows])

    def annotate(self, sketch: Sketch) -> None:
        super().annotate(sketch)
        parts, last_y = self.shares, self.inside.top() - 8
        for place in sorted(self._shown, key=lambda place: -parts.curves[place, -1]):
            end = self.to_canvas(parts.x[-1], parts.level + parts.curves[place, -1])
            if end.y() >= last_y + 12 and (len(self._shown) <= _MOST_NAMED or place == self._selected):
                name, last_y = self._names[parts.columns[place]], end.y()
                sketch.text(QRectF(end.x() - 80, last_y - 15, 80, 14), name, RIGHT, theme.class_color(place))

    def about(self, point: QPointF) -> str:
        if self._is_fit and self.nearest(point) is not None:
            return super().about(point)
        step, place = self._share_at(point)
        text = f"sum: {number(self.shares.total[step])}"
        if place is None:
            return text
        name = self._names[self.shares.columns[place]]
        return f"{name} adds {number(self.shares.curves[place, step])}\n{text}"

    def click(self, point: QPointF) -> None:
        if self._is_fit and self.nearest(point) is not None:
            super().click(point)
            return
        place, network = self._share_at(point)[1], self.frame.evaluation.network
        self.select_unit(None if place is None else unit_at(network, self.shares.columns[place]))

    def _share_at(self, point: QPointF) -> tuple[int, int | None]:
        """Return the step along x, and the index of the share that passes near the point, if one does."""
        parts = self.shares
        step = int(np.abs(parts.x - self.to_data(point).x()).argmin())
        heights = parts.level + parts.curves[self._shown, step]
        gaps = [abs(self.to_canvas(parts.x[step], height).y() - point.y()) for height in heights]
        return step, int(self._shown[np.argmin(gaps)]) if gaps and min(gaps) < 9 else None
