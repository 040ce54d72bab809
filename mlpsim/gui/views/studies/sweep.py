"""A study's scores: a curve with error bars for one setting, and a heatmap for two."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.studies import current_study
from mlpsim.experiment.studies.study import Study
from mlpsim.gui import theme
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, square, text_width
from mlpsim.gui.views.studies.chart import Chart, draw_legend, draw_value_labels
from mlpsim.gui.views.studies.controller import StudyController
from mlpsim.gui.views.studies.scores import NO_STUDY, about_row, score_name, score_text, study_in
from mlpsim.gui.views.studies.steady import Steady

_MOST_DOTS = 50  # of a row


def _axis_name(study: Study, key: str) -> str:
    return (
        "percent of the training set"
        if key == "train_share"
        else study.plan.base.controls()[key].label.lower()
    )


class SweepView(Steady):
    def heading(self) -> tuple[str, str]:
        if not (study := study_in(self.frame)):
            return "Sweep", ""
        keys, measure = (
            [key for key, _ in study.plan.vary],
            current_study.measure_of(study, self.frame.display),
        )
        title = "Learning curve" if keys == ["train_share"] else "Sweep" if keys else "Repeats"
        what = (
            f"mean {score_name(study, measure)}" if len(keys) > 1 else f"mean {measure} ± standard deviation"
        )
        return title, f"{what}; click one to load it"

    def draw(self, sketch: Sketch) -> None:
        if not (study := study_in(self.frame)):
            sketch.paragraph(self.area, NO_STUDY)
            return
        draw = self._draw_heatmap if len(study.plan.vary) > 1 else self._draw_curve
        draw(sketch, study, current_study.measure_of(study, self.frame.display))

    def _add_spot(self, study: Study, row: int, measure: str, rect: QRectF) -> None:
        self.spots.append(
            Spot(
                row,
                rect,
                lambda _: about_row(study, row, measure),
                lambda: StudyController.of(self).load_row(study, row),
            )
        )

    def _draw_curve(self, sketch: Sketch, study: Study, measure: str) -> None:
        colors, rows = theme.colors, range(len(study.plan.rows))
        key, texts = study.plan.vary[0] if study.plan.vary else ("", ("as set",))
        series = {False: colors.validation if study.held_out else colors.training}
        series = {True: colors.training, **series} if study.held_out else series
        names = [("training" if t else score_name(study, "").strip(), color) for t, color in series.items()]
        spreads = {t: np.array([study.spread(row, measure, t) for row in rows]) for t in series}
        means = np.concatenate([each[:, 0] for each in spreads.values()])
        reach = np.nan_to_num(np.concatenate([each[:, 1] for each in spreads.values()]))
        heights = np.r_[means - reach, means + reach]
        if measure == "error" and study.trials:  # a run that blew up must not flatten the rest
            heights = np.minimum(heights, 2 * max(trial.history.scores[0, 0] for trial in study.trials))
        chart = Chart.around(heights, self.area, draw_legend(sketch, self.area.width(), names), measure)
        inside = chart.inside
        chart.draw(sketch, _axis_name(study, key) if key else "")
        width = inside.width() / len(rows)
        xs = [inside.left() + (row + 0.5) * width for row in rows]
        draw_value_labels(sketch, inside, texts)
        for row in rows:
            self._add_spot(
                study, row, measure, QRectF(xs[row] - width / 2, inside.top(), width, inside.height())
            )

        def y(value: float) -> float:
            return min(max(chart.y(value), inside.top()), inside.bottom())

        ordered = bool(key) and not study.plan.base.controls()[key].choices
        for training, color in series.items():
            done = [row for row in rows if np.isfinite(spreads[training][row, 0])]
            if ordered:
                sketch.polyline([QPointF(xs[row], y(spreads[training][row, 0])) for row in done], color, 1.4)
            for row in done:
                (mean, sd), x = spreads[training][row], xs[row]
                for value in [] if training else list(study.values(row, measure).values())[:_MOST_DOTS]:
                    if chart.low <= value <= chart.high:
                        sketch.box(square(QPointF(x + 8, y(value)), 3.5), theme.faded(color, 0.4), radius=2)
                if np.isfinite(sd):
                    sketch.line(QPointF(x, y(mean - sd)), QPointF(x, y(mean + sd)), color, 1.2)
                    for end in (y(mean - sd), y(mean + sd)):
                        sketch.line(QPointF(x - 3, end), QPointF(x + 3, end), color, 1.2)
                sketch.box(square(QPointF(x, y(mean)), 7), color, radius=0 if training else 3.5)
                if mean > chart.high and not training:
                    sketch.icon(QPointF(x, inside.top() + 11), "up", color)
        if len(rows) > 1 and (best := study.best_row(measure)) is not None:
            sketch.ring(square(QPointF(xs[best], y(spreads[False][best, 0])), 8), 6)

    def _draw_heatmap(self, sketch: Sketch, study: Study, measure: str) -> None:
        """The last setting runs across. The others run down; the command line allows several."""
        plan, colors = study.plan, theme.colors
        *down, (across, columns) = plan.vary
        labels = [" · ".join(row[key] for key, _ in down) for row in plan.rows[:: len(columns)]]
        left = min(max(map(text_width, labels)) + 8, self.area.width() / 3)
        room = QRectF(left, 18, self.area.width() - left - 3, self.area.height() - 51)
        width, height = room.width() / len(columns), room.height() / len(labels)
        means = np.array([study.spread(row, measure).mean for row in range(len(plan.rows))])
        known = np.sort(means[np.isfinite(means)])
        title, key = " · ".join(_axis_name(study, k) for k, _ in down), "stronger color is better"
        sketch.text(QRectF(0, 0, room.right(), 14), title, LEFT)
        if text_width(title) + text_width(key) + 10 < room.right():
            sketch.text(QRectF(0, 0, room.right(), 14), key, RIGHT)
        sketch.text(QRectF(left, room.bottom() + 18, room.width(), 14), _axis_name(study, across))
        for place, text in list(enumerate(labels))[:: math.ceil(13 / max(height, 0.01))]:
            sketch.text(QRectF(0, room.top() + place * height, left - 5, height), text, RIGHT)
        draw_value_labels(sketch, room, columns)
        for row, mean in enumerate(means):
            cell = QRectF(
                left + row % len(columns) * width, room.top() + row // len(columns) * height, width, height
            )
            self._add_spot(study, row, measure, cell)
            if not np.isfinite(mean):
                sketch.box(cell.adjusted(1, 1, -1, -1), edge=colors.grid, radius=3)
                continue
            # By rank, so that one bad cell does not make all the others look alike.
            rank = (np.searchsorted(known, mean) + np.searchsorted(known, mean, "right")) / 2 / len(known)
            fill = scale.color(float(rank if measure == "accuracy" else 1 - rank))
            sketch.box(cell.adjusted(1, 1, -1, -1), fill, radius=3)
            if height >= 13 and text_width(text := score_text(mean, measure)) < width - 2:
                sketch.text(cell, text, color=scale.legible_on(fill))
        if (best := study.best_row(measure)) is not None:
            sketch.box(self.spots[best].rect.adjusted(1, 1, -1, -1), edge=colors.text, radius=3, width=2)
