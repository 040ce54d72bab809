"""What the network answers over the whole input space: its fitted curve, or its decision regions."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from mlpsim.data.problem import UNUSED
from mlpsim.data.scaling import Floats
from mlpsim.experiment.unit_pictures import InputPlane
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.class_colors import answer_colors
from mlpsim.gui.views.drawing.plot import Legend, Range, pen
from mlpsim.gui.views.drawing.points import Points, PointsPlot
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.gui.views.network.descriptions import answer_to

_POINTS_THAT_HIDE_A_CURVE = 200


class OutputView(PointsPlot):
    depends_on_zoom = True

    def build(self) -> None:
        self.regions, self.fit = self.add_image(), self.add_curve()

    @property
    def _is_curve(self) -> bool:
        return len(self.frame.problem.dataset.columns) == 1

    def heading(self) -> tuple[str, str]:
        what = "the fitted curve" if self._is_curve else "the answer at every point"
        if self.frame.problem.has_wrong_label.any():
            what += "; ringed points have wrong labels"
        if len(self.frame.problem.validation):
            return "Output", f"{self.caption(what)}; hollow points are validation"
        return "Output", self.caption(what)

    def axis_names(self) -> tuple[str, str]:
        columns = self.frame.problem.dataset.columns
        return columns[0], self.target_name if self._is_curve else columns[1]

    def legend(self) -> Legend:
        if self._is_curve and not self.frame.problem.coding.classes:
            return [("line", theme.colors.positive, "network"), ("circle", theme.colors.training, "examples")]
        return self.class_legend()

    def draw(self, sketch: Sketch) -> None:
        super().draw(sketch)
        if not self.legend():
            sketch.legend(QPointF(self.area.right() - 14, 8), self.target_name, self._limit())

    def plot(self) -> None:
        problem, evaluation = self.frame.problem, self.frame.evaluation
        self.set_ranges(*self._ranges_around_examples())
        (left, right), (low, high) = self.shown_ranges
        inputs = 1 if self._is_curve else 2
        plane = InputPlane(np.array([left, low])[:inputs], np.array([right, high])[:inputs])
        steps = int(np.clip(np.sqrt(2e5 / sum(evaluation.network.sizes[1:])), 40, 120))
        grid = plane.grid(300 if self._is_curve else steps)
        outputs = evaluation.model.outputs(grid.reshape(-1, inputs))
        if problem.coding.numbers:
            outputs = self.of_target(outputs)[:, None]
        self.fit.setVisible(self._is_curve and outputs.shape[1] == 1)
        self.regions.setVisible(bool(problem.coding.classes) or not self._is_curve)
        if self._is_curve:
            shown = np.clip(outputs[:, 0], 2 * low - high, 2 * high - low)
            self.fit.setData(grid[0, :, 0], shown, pen=pen(theme.colors.positive, 2.5))
        self.regions.setImage(self._shades(outputs).reshape(*grid.shape[:2], -1)[::-1], levels=(0, 255))
        self.regions.setRect(QRectF(left, low, right - left, high - low))

    def annotate(self, sketch: Sketch) -> None:
        super().annotate(sketch)
        if self.fit.isVisible() and len(self.frame.problem.train) > _POINTS_THAT_HIDE_A_CURVE:
            with sketch.clipped(self.inside):
                curve = [self.to_canvas(x, y) for x, y in zip(*self.fit.getData(), strict=True)]
                sketch.polyline(curve, theme.colors.card, 5)
                sketch.polyline(curve, theme.colors.positive, 2.5)

    def points(self) -> Points:
        problem = self.frame.problem
        rows = np.concatenate([problem.train.rows, problem.validation.rows])
        inputs = problem.dataset.inputs[rows]
        return Points(rows, inputs[:, 0], self._heights()[rows] if self._is_curve else inputs[:, 1])

    def color_of(self, row: int) -> QColor:
        problem = self.frame.problem
        if problem.coding.classes or self._is_curve:
            return super().color_of(row)
        return scale.color(self.of_target(problem.truth)[row], self._limit())

    def about_place(self, place: QPointF) -> str:
        inputs, model = [place.x(), place.y()][: 1 if self._is_curve else 2], self.frame.evaluation.model
        pairs = zip(model.input_names, inputs, strict=True)
        at = ", ".join(f"{name} = {number(value)}" for name, value in pairs)
        return f"{at}\nanswer: {answer_to(self.frame, [inputs])}"

    def _ranges_around_examples(self) -> tuple[Range, Range]:
        problem = self.frame.problem
        plane = InputPlane.around(problem.dataset)
        across = plane.low[0], plane.high[0]
        if not self._is_curve:
            return across, (plane.low[1], plane.high[1])
        heights = self._heights()[problem.split != UNUSED]
        margin = 0.15 * np.ptp(heights) + 1e-9
        return across, (heights.min() - margin, heights.max() + margin)

    def _heights(self) -> Floats:
        problem = self.frame.problem
        if len(problem.coding.classes) == 2:
            return np.where(problem.labels, problem.coding.high, problem.coding.low)
        return np.asarray(self.of_target(problem.truth), float)

    def _limit(self) -> float:
        return float(np.abs(self.of_target(self.frame.problem.train.truth)).max()) or 1.0

    def _shades(self, outputs: Floats) -> NDArray[np.uint8]:
        coding = self.frame.problem.coding
        return answer_colors(outputs, coding) if coding.classes else scale.rgba(outputs[:, 0], self._limit())


class FitView(PointsPlot):
    """Plots the answers against the true values, as the confusion matrix does for classes."""

    def build(self) -> None:
        self._diagonal = self.add_curve()

    def heading(self) -> tuple[str, str]:
        return "Fit", self.caption("right answers lie on the line")

    def axis_names(self) -> tuple[str, str]:
        return f"true {self.target_name}", "said"

    def plot(self) -> None:
        truth = self.of_target(self.frame.evaluation.part.truth)
        margin = 0.12 * np.ptp(truth) or 1
        ends = truth.min() - margin, truth.max() + margin
        self._diagonal.setData(np.array(ends), np.array(ends), pen=pen(theme.colors.border, 1.5))
        self.set_ranges(ends, ends)

    def points(self) -> Points:
        part, answers = self.frame.evaluation.part, self.frame.evaluation.answers
        return Points(part.rows, self.of_target(part.truth), self.of_target(answers))
