"""What the network answers over the whole input space: its fitted curve, or its decision regions."""

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from mlpsim.data.problem import UNUSED
from mlpsim.data.scaling import Floats
from mlpsim.experiment.unit_pictures import InputPlane
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.plot import Legend, curve_item, pen
from mlpsim.gui.views.drawing.points import MARKS, Points, PointsPlot
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.gui.views.network.descriptions import answer_to

_POINTS_THAT_HIDE_A_CURVE = 200


class OutputView(PointsPlot):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.regions, self.fit = pg.ImageItem(axisOrder="row-major"), curve_item()
        self.regions.setZValue(-10)
        self.graph.addItem(self.regions)
        self.graph.addItem(self.fit)

    @property
    def _is_curve(self) -> bool:
        return len(self.frame.problem.dataset.columns) == 1

    def heading(self) -> tuple[str, str]:
        what = "the fitted curve" if self._is_curve else "the answer at every point"
        return "Output", self.caption(what) + (
            "; hollow points are validation" if len(self.frame.problem.validation) else ""
        )

    def axis_names(self) -> tuple[str, str]:
        columns = self.frame.problem.dataset.columns
        return columns[0], self.target_name if self._is_curve else columns[1]

    def legend(self) -> Legend:
        classes = self.frame.problem.coding.classes
        if classes:
            return [(MARKS[i % len(MARKS)], theme.class_color(i), name) for i, name in enumerate(classes)]
        return [
            ("line", theme.colors.positive, "network"),
            ("circle", theme.colors.training, "examples"),
        ] * self._is_curve

    def draw(self, sketch: Sketch) -> None:
        super().draw(sketch)
        if not self.legend():
            sketch.legend(QPointF(self.area.right() - 14, 8), self.target_name, self._limit())

    def plot(self) -> None:
        problem, evaluation = self.frame.problem, self.frame.evaluation
        plane = InputPlane.around(problem.dataset)
        steps = int(np.clip(np.sqrt(2e5 / sum(evaluation.network.sizes[1:])), 40, 120))
        grid = plane.grid(300 if self._is_curve else steps)
        outputs = evaluation.model.outputs(grid.reshape(-1, grid.shape[-1]))
        if problem.coding.numbers:
            outputs = self.of_target(outputs)[:, None]
        heights = self._heights()[problem.split != UNUSED]
        low, high = (
            heights.min() - 0.15 * np.ptp(heights) - 1e-9,
            heights.max() + 0.15 * np.ptp(heights) + 1e-9,
        )
        if not self._is_curve:
            low, high = plane.low[1], plane.high[1]
        self.fit.setVisible(self._is_curve and outputs.shape[1] == 1)
        self.regions.setVisible(bool(problem.coding.classes) or not self._is_curve)
        if self._is_curve:
            shown = np.clip(outputs[:, 0], 2 * low - high, 2 * high - low)
            self.fit.setData(grid[0, :, 0], shown, pen=pen(theme.colors.positive, 2.5))
        self.regions.setImage(self._shades(outputs).reshape(*grid.shape[:2], -1)[::-1], levels=(0, 255))
        self.regions.setRect(QRectF(plane.low[0], low, plane.high[0] - plane.low[0], high - low))
        self.graph.setRange(xRange=(plane.low[0], plane.high[0]), yRange=(low, high), padding=0)

    def annotate(self, sketch: Sketch) -> None:
        super().annotate(sketch)
        if self.fit.isVisible() and len(self.frame.problem.train) > _POINTS_THAT_HIDE_A_CURVE:
            sketch.painter.setClipRect(self.inside)
            curve = [self.to_canvas(x, y) for x, y in zip(*self.fit.getData(), strict=True)]
            sketch.polyline(curve, theme.colors.card, 5)
            sketch.polyline(curve, theme.colors.positive, 2.5)
            sketch.painter.setClipping(False)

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
        inputs, model = [place.x(), place.y()][: 2 - self._is_curve], self.frame.evaluation.model
        at = ", ".join(
            f"{name} = {number(value)}" for name, value in zip(model.input_names, inputs, strict=True)
        )
        return f"{at}\nanswer: {answer_to(self.frame, [inputs])}"

    def _heights(self) -> Floats:
        problem = self.frame.problem
        if len(problem.coding.classes) == 2:
            return np.where(problem.truth, problem.coding.high, problem.coding.low)
        return np.asarray(self.of_target(problem.truth), float)

    def _limit(self) -> float:
        return float(np.abs(self.of_target(self.frame.problem.train.truth)).max()) or 1.0

    def _shades(self, outputs: Floats) -> NDArray[np.uint8]:
        """The winning class's color, paler where the win is narrow."""
        coding = self.frame.problem.coding
        if not coding.classes:
            return scale.rgba(outputs[:, 0], self._limit())
        ranked = np.sort(outputs, axis=1)
        lead = (
            2 * np.abs(outputs[:, 0] - coding.cut) if outputs.shape[1] == 1 else ranked[:, -1] - ranked[:, -2]
        )
        strength = 0.05 + 0.4 * np.clip(lead / (coding.high - coding.low), 0, 1)[:, None]
        palette = np.array([QColor(theme.class_color(i)).getRgb() for i in range(len(coding.classes))])
        card = np.array(QColor(theme.colors.card).getRgb())
        return np.asarray(card + strength * (palette[coding.answers(outputs)] - card), np.uint8)


class FitView(PointsPlot):
    """For numbers, what the confusion matrix is for classes."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._diagonal = curve_item()
        self.graph.addItem(self._diagonal)

    def heading(self) -> tuple[str, str]:
        return "Fit", self.caption("right answers lie on the line")

    def axis_names(self) -> tuple[str, str]:
        return f"true {self.target_name}", "said"

    def plot(self) -> None:
        truth = self.of_target(self.frame.evaluation.part.truth)
        margin = 0.12 * np.ptp(truth) or 1
        ends = np.array([truth.min() - margin, truth.max() + margin])
        self._diagonal.setData(ends, ends, pen=pen(theme.colors.border, 1.5))
        self.graph.setRange(xRange=ends, yRange=ends, padding=0)

    def points(self) -> Points:
        evaluation = self.frame.evaluation
        return Points(
            evaluation.part.rows, self.of_target(evaluation.part.truth), self.of_target(evaluation.answers)
        )
