"""The curves of several runs, or the medians of a study's rows, laid over each other."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from mlpsim.experiment.studies import current_study, curve_overlay, run_list
from mlpsim.experiment.studies.study import Study
from mlpsim.experiment.studies.summary import row_name
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.gui.views.studies.chart import Chart, draw_legend
from mlpsim.gui.views.studies.scores import score_text
from mlpsim.gui.views.studies.steady import Steady

_STRIPS = 40  # places that the pointer or the arrow keys can read
_MOST_LIVE_LINES = 3  # that can be drawn again in every frame of training
_AXIS_NAMES = {"epoch": "epoch", "update": "weight update", "second": "second"}


class _RunCurve(NamedTuple):
    name: str
    color: int
    curve: curve_overlay.OverlayCurve
    strong: bool


class OverlayView(Steady):
    options = ("curves_by", "accuracy", "log_scale")
    lines: list[_RunCurve]

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.setObjectName("show-hidden_runs")

    def sources(self, frame: Frame) -> object:
        study = current_study.study_on_show(frame.project, frame.display)
        return super().sources(frame) if study else frame

    def work_out(self, frame: Frame) -> None:
        self._study = study = current_study.study_on_show(frame.project, frame.display)
        lines = self._of_study(study) if study else self._of_runs()
        self.lines = [each for each in lines if each.curve.x[-1] > 0 and np.isfinite(each.curve.y[0])]
        self.throttle_redraw = not study and len(self.lines) > _MOST_LIVE_LINES

    @property
    def _what(self) -> str:
        return f"{'training' if self._split == 'train' else 'validation'} {self._measure}"

    def heading(self) -> tuple[str, str]:
        if not self._study:
            return "Curves", self._what
        rows = len(self._study.plan.rows)
        some = f"; the best {run_list.MOST_CURVES} rows, and any you pick" * (rows > run_list.MOST_CURVES)
        return "Curves", f"a band holds half the runs{some}"

    def draw(self, sketch: Sketch) -> None:
        if not self.lines:
            empty = "Each run that you train draws its curve here." if not self._study else "No runs yet."
            sketch.paragraph(self.area, empty)
            return
        top = draw_legend(
            sketch, self.area.width(), [(e.name, theme.class_color(e.color)) for e in self.lines]
        )
        log = self.frame.display.log_scale and self._measure == "error"
        # A run that blew up must not flatten the rest.
        ceiling = (
            np.inf if log or self._measure == "accuracy" else 1.5 * max(e.curve.y[0] for e in self.lines)
        )
        heights = np.minimum(np.concatenate([each.curve.y for each in self.lines]), ceiling)
        chart = Chart.around(heights, self.area, top, self._measure, log)
        inside, reach = chart.inside, float(max(each.curve.x[-1] for each in self.lines))
        across = _AXIS_NAMES[self.frame.display.curves_by]
        chart.draw(sketch, f"{'median ' * bool(self._study)}{self._what}, by {across}")
        chart.label_up_to(sketch, reach)
        sketch.painter.save()
        sketch.painter.setClipRect(inside.adjusted(-1, -1, 1, 1))
        sketch.painter.setPen(Qt.PenStyle.NoPen)
        for _, color, (x, _, band), _ in self.lines:
            if band:
                sketch.painter.setBrush(theme.faded(theme.class_color(color), 0.16))
                sketch.painter.drawPolygon(
                    chart.polygon(np.r_[x, x[::-1]] / reach, np.r_[band[0], band[1][::-1]])
                )
        for _, color, (x, y, _), strong in sorted(self.lines, key=lambda each: each.strong):
            chart.curve(sketch, x / reach, y, theme.class_color(color), 2.4 if strong else 1.3)
        sketch.painter.restore()
        width = inside.width() / _STRIPS
        for strip in range(_STRIPS):
            rect = QRectF(inside.left() + strip * width, inside.top(), width, inside.height())
            self.spots.append(Spot(strip, rect, partial(self._about, inside, reach)))

    def _about(self, inside: QRectF, reach: float, point: QPointF) -> str:
        at, by = (point.x() - inside.left()) / inside.width() * reach, self.frame.display.curves_by
        at = at if by == "second" else round(at)
        values = [
            f"{name}: {score_text(float(np.interp(at, curve.x, curve.y)), self._measure)}"
            for name, _, curve, _ in self.lines
            if at <= curve.x[-1]
        ]
        return "\n".join([f"{by} {number(at)}", *values])

    def _of_runs(self) -> list[_RunCurve]:
        display = self.frame.display
        listed = run_list.entries(self.frame.project, display)
        drawn, chosen = run_list.overlaid(listed, display), run_list.selected(listed, display)
        self._measure = "accuracy" if display.accuracy and self.frame.problem.coding.classes else "error"
        self._split = curve_overlay.common_split([each.record.history for each in drawn])
        field, colors = f"{self._split}_{self._measure}", run_colors(drawn)
        return [
            _RunCurve(
                e.name,
                colors[e.record.number],
                curve_overlay.record_curve(e.record, field, display.curves_by),
                e is chosen,
            )
            for e in drawn
        ]

    def _of_study(self, study: Study) -> list[_RunCurve]:
        display = self.frame.display
        self._measure = current_study.measure_of(study, display)
        self._split = curve_overlay.common_split([trial.history for trial in study.trials])
        problem = current_study.problem_of(study.plan, self.frame.run) or self.frame.problem
        field, picked = f"{self._split}_{self._measure}", current_study.picked(study, display)
        sign = 1 if self._measure == "error" else -1
        rows = [row for row in range(len(study.plan.rows)) if study.of_row(row)]
        rows.sort(key=lambda row: (row not in picked, sign * study.spread(row, self._measure).mean))
        return [
            _RunCurve(
                row_name(study, row),
                place,
                curve_overlay.median_curve(study, row, field, display.curves_by, len(problem.train)),
                row in picked,
            )
            for place, row in enumerate(sorted(rows[: run_list.MOST_CURVES]))
        ]


def run_colors(drawn: list[run_list.ListedRun]) -> dict[int, int]:
    """By number, so that a run keeps its color as others come and go, unless two would clash."""
    colors: dict[int, int] = {}
    for number_ in sorted(each.record.number for each in drawn):
        choices = ((number_ - 1 + step) % run_list.MOST_CURVES for step in range(run_list.MOST_CURVES))
        colors[number_] = next(color for color in choices if color not in colors.values())
    return colors
