"""The curves of several runs, or the medians of a study's rows, laid over each other."""

from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.studies import current_study, curve_overlay, run_list
from mlpsim.experiment.studies.curve_overlay import Numbers, OverlayCurve
from mlpsim.experiment.studies.study import Study
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.plot import Legend, pen
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.gui.views.studies.chart import ScoreChart
from mlpsim.gui.views.studies.study_view import score_text

_STRIPS = 40  # places that the pointer or the arrow keys can read
_MOST_LIVE_LINES = 3  # that can be drawn again in every frame of training
_AXIS_NAMES = {"epoch": "epoch", "update": "weight update", "second": "second"}


class _RunCurve(NamedTuple):
    name: str
    color: str
    curve: OverlayCurve
    is_selected: bool


class OverlayView(ScoreChart):
    options = ("curves_by", "accuracy", "log_scale")
    object_name = "show-hidden_runs"
    lines: list[_RunCurve]

    def build(self) -> None:
        self._curves = [self.add_curve() for _ in range(run_list.MOST_CURVES)]
        self._bands: list[Any] = []

    def dependencies(self, frame: Frame) -> object:
        if current_study.study_on_show(frame.project, frame.display):
            return super().dependencies(frame)
        return frame

    def prepare(self, frame: Frame) -> None:
        self.study = current_study.study_on_show(self.frame.project, self.frame.display)
        lines = self._lines_of_study(self.study) if self.study else self._lines_of_runs()
        self.lines = [each for each in lines if each.curve.x[-1] > 0 and np.isfinite(each.curve.y[0])]
        self.throttle_redraw = not self.study and len(self.lines) > _MOST_LIVE_LINES

    @property
    def _score_name(self) -> str:
        split = "training" if self._split == "train" else "validation"
        return f"{split} {self.measure}"

    def subject(self) -> object:
        return super().subject(), self.frame.display.compared

    def heading(self) -> tuple[str, str]:
        if not self.study:
            return "Curves", self._score_name
        caption = "a band holds half the runs"
        if len(self.study.plan.rows) > run_list.MOST_CURVES:
            caption += f"; the best {run_list.MOST_CURVES} rows, and any you pick"
        return "Curves", caption

    def empty_text(self) -> str:
        if self.lines:
            return ""
        return "No runs yet." if self.study else "Each run that you train draws its curve here."

    def legend(self) -> Legend:
        return [("line", line.color, line.name) for line in self.lines]

    def axis_names(self) -> tuple[str, str]:
        name = f"{self._score_name}, by {_AXIS_NAMES[self.frame.display.curves_by]}"
        return f"median {name}" if self.study else name, ""

    def plot(self) -> None:
        log = self.frame.display.log_scale and self.measure == "error"

        def heights(scores: Numbers) -> Numbers:
            return np.log10(np.maximum(scores, 1e-12)) if log else scores

        scores = np.concatenate([line.curve.y for line in self.lines])
        if self.measure == "error" and not log:  # a run that blew up must not flatten the rest
            scores = np.minimum(scores, 1.5 * max(line.curve.y[0] for line in self.lines))
        self.bottom.configure(whole_numbers=self.frame.display.curves_by != "second")
        end = float(max(line.curve.x[-1] for line in self.lines))
        low, high = self.fit_scores((0, end), heights(scores), log)
        ceiling = high + 2 * (high - low)  # Qt cannot draw to points that are very far off
        for item in self._curves[len(self.lines) :]:
            item.clear()
        while self._bands:
            self.graph.removeItem(self._bands.pop())
        for item, (_, color, (x, y, band), is_selected) in zip(self._curves, self.lines, strict=False):
            item.setData(x, np.minimum(heights(y), ceiling), pen=pen(color, 2.4 if is_selected else 1.3))
            item.setZValue(2 if is_selected else 1)
            if band:
                edges = [pg.PlotCurveItem(x, np.fmin(heights(edge), ceiling)) for edge in band]
                self._bands.append(pg.FillBetweenItem(*edges, brush=theme.faded(color, 0.16)))
                self.graph.addItem(self._bands[-1])

    def annotate(self, sketch: Sketch) -> None:
        inside = self.inside
        strip = QRectF(inside.left(), inside.top(), inside.width() / _STRIPS, inside.height())
        self.spots += [Spot(n, strip.translated(n * strip.width(), 0), self._values) for n in range(_STRIPS)]

    def _values(self, point: QPointF) -> str:
        x, unit = self.to_data(point).x(), self.frame.display.curves_by
        if unit != "second":
            x = round(x)
        values = [
            f"{name}: {score_text(float(np.interp(x, curve.x, curve.y)), self.measure)}"
            for name, _, curve, _ in self.lines
            if x <= curve.x[-1]
        ]
        return "\n".join([f"{unit} {number(x)}", *values])

    def _lines_of_runs(self) -> list[_RunCurve]:
        display = self.frame.display
        listed = run_list.listed_runs(self.frame.project, display)
        colors, selected = run_list.curve_colors(listed, display), run_list.selected_run(listed, display)
        drawn = [each for each in listed if each.record.number in colors]
        self.measure = "accuracy" if display.accuracy and self.frame.problem.coding.classes else "error"
        self._split = curve_overlay.common_split([each.record.history for each in drawn])
        return [
            _RunCurve(
                each.name,
                theme.class_color(colors[each.record.number]),
                curve_overlay.record_curve(each.record, f"{self._split}_{self.measure}", display.curves_by),
                each is selected,
            )
            for each in drawn
        ]

    def _lines_of_study(self, study: Study) -> list[_RunCurve]:
        display = self.frame.display
        self._split = curve_overlay.common_split([trial.history for trial in study.trials])
        problem = current_study.problem_of(study.plan, self.frame.run) or self.frame.problem
        if self.measure in study.class_measures:  # these are known only for the kept weights
            self.measure = "accuracy" if display.accuracy else study.usual_measure
        field, picked = f"{self._split}_{self.measure}", current_study.picked_rows(study, display)
        sign = 1 if self.measure == "error" else -1
        rows = [row for row in range(len(study.plan.rows)) if study.of_row(row)]
        rows.sort(key=lambda row: (row not in picked, sign * study.spread(row, self.measure).mean))
        return [
            _RunCurve(
                study.plan.row_name(row),
                theme.class_color(place),
                curve_overlay.median_curve(study, row, field, display.curves_by, len(problem.train)),
                row in picked,
            )
            for place, row in enumerate(sorted(rows[: run_list.MOST_CURVES]))
        ]
