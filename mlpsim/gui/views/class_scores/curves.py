"""The ROC curve and the precision-recall curve, each with the threshold's point on it."""

import math

import numpy as np
from PySide6.QtCore import QPointF

from mlpsim.experiment.class_scores.arithmetic import Shares
from mlpsim.gui import theme
from mlpsim.gui.views.class_scores.threshold_plot import ThresholdPlot
from mlpsim.gui.views.drawing.axis import percent_label
from mlpsim.gui.views.drawing.plot import Legend, pen
from mlpsim.gui.views.drawing.sketch import Sketch, square

_ENDS = (-0.03, 1.03)


class _CurveView(ThresholdPlot):
    """A curve with a point for each threshold, beside the line that random outputs would give."""

    title: str
    area_name: str
    measure: str

    def points(self) -> tuple[Shares, Shares]:
        raise NotImplementedError

    def corners(self) -> tuple[Shares, Shares]:
        """Return the line that is drawn through the points."""
        return self.points()

    def chance_line(self) -> list[float]:
        """Return the heights, at 0 and at 1, of the curve of a network that guesses."""
        raise NotImplementedError

    def build(self) -> None:
        self._chance, self._curve = self.add_curve(), self.add_curve()

    def heading(self) -> tuple[str, str]:
        area = math.nan if self.empty_text() else self.scores.measures[self.measure]
        return self.title, f"{self.area_name} {area:.3f}" if math.isfinite(area) else ""

    def empty_text(self) -> str:
        if text := super().empty_text():
            return text
        true = self.scores.counts[2]
        if true.all():
            return ""
        return (
            f"None of these examples is “{self.scores.coding.classes[true.argmin()]}”, so there is no curve."
        )

    def legend(self) -> Legend:
        return [("circle", theme.colors.accent, "threshold"), ("dashed", theme.colors.muted, "guessing")]

    def plot(self) -> None:
        colors, split = theme.colors, self.frame.evaluation.split
        color = {"train": colors.training, "validation": colors.validation, "test": colors.test}[split]
        self._chance.setData([0, 1], self.chance_line(), pen=pen(colors.muted, 1, dashed=True))
        self._curve.setData(*self.corners(), pen=pen(color, 2))
        for axis in (self.left, self.bottom):
            axis.configure(label_of=percent_label)
        self.set_ranges(_ENDS, _ENDS)

    @property
    def _point(self) -> int:
        return self.scores.point_at_threshold

    def annotate(self, sketch: Sketch) -> None:
        x, y = self.points()
        marker = square(self.to_canvas(x[self._point], y[self._point]), 11)
        sketch.box(marker, theme.colors.accent, theme.colors.card, radius=5.5)

    def threshold_for(self, point: QPointF) -> float:
        (x, y), place = self.points(), self.to_data(point)
        unit = self.to_canvas(1, 1) - self.to_canvas(0, 0)
        distances = np.hypot((x - place.x()) * unit.x(), (y - place.y()) * unit.y())
        return self.scores.threshold_at(int(distances.argmin()))

    def next_threshold(self, way: int) -> float:
        count = len(self.points()[0])
        return self.scores.threshold_at(min(max(self._point + way * max(count // 200, 1), 0), count - 1))


class RocView(_CurveView):
    title, area_name, measure = "ROC curve", "area", "roc_auc"

    def axis_names(self) -> tuple[str, str]:
        return "false positive rate", "recall"

    def points(self) -> tuple[Shares, Shares]:
        return self.scores.curves.false_positive_rate, self.scores.curves.recall

    def chance_line(self) -> list[float]:
        return [0, 1]


class PrecisionRecallView(_CurveView):
    title, area_name, measure = "Precision-recall", "average precision", "average_precision"

    def axis_names(self) -> tuple[str, str]:
        return "recall", "precision"

    def points(self) -> tuple[Shares, Shares]:
        return self.scores.curves.recall, self.scores.curves.precision

    def corners(self) -> tuple[Shares, Shares]:
        """Return steps, since the area under those is the average precision."""
        recall, precision = self.points()
        return np.repeat(recall, 2)[:-1], np.repeat(precision, 2)[1:]

    def chance_line(self) -> list[float]:
        return [float(self.scores.curves.precision[-1])] * 2
