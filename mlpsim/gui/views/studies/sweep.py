"""A study's scores: a curve with error bars for one setting, and a heatmap for two."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.studies import current_study
from mlpsim.experiment.studies.study import Study
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.plot import Legend, Range, pen
from mlpsim.gui.views.drawing.sketch import RIGHT, Sketch, square, text_width
from mlpsim.gui.views.studies.chart import ScoreChart
from mlpsim.gui.views.studies.controller import StudyController
from mlpsim.gui.views.studies.study_view import NO_STUDY, row_tooltip, score_text

_MOST_DOTS = 50  # of a row


def sweep_view_for(frame: Frame) -> type[Canvas]:
    study = current_study.selected_study(frame.project, frame.display)
    return SweepHeatmap if study and len(study.plan.vary) > 1 else SweepCurve


class _Sweep(ScoreChart):
    options = ("study_measure",)
    study: Study  # it is None only while `empty_text` replaces the chart

    def axis_name(self, key: str) -> str:
        if key == "train_share":
            return "percent of the training set"
        return self.study.plan.base.controls()[key].label.lower()

    def add_spot(self, row: int, rect: QRectF) -> None:
        about, plan = partial(row_tooltip, self.study, row, self.measure), self.study.plan
        self.spots.append(
            Spot(row, rect, lambda _: about(), lambda: StudyController.of(self).load_row(plan, row))
        )


class SweepCurve(_Sweep):
    def heading(self) -> tuple[str, str]:
        if not self.study:
            return "Sweep", ""
        titles = {(): "Repeats", ("train_share",): "Learning curve"}
        title = titles.get(tuple(dict(self.study.plan.vary)), "Sweep")
        return (
            title,
            f"mean {self.study.measure_name(self.measure)} ± standard deviation; click one to load it",
        )

    def empty_text(self) -> str:
        return "" if self.study else NO_STUDY

    def legend(self) -> Legend:
        if self.study.held_out:
            held_out = self.study.scored_on
            return [("line", theme.colors.training, "training"), ("line", self._color, held_out)]
        return [("line", self._color, self.study.scored_on)]

    def axis_names(self) -> tuple[str, str]:
        if self.study and self.study.plan.vary:
            return self.axis_name(self.study.plan.vary[0][0]), ""
        return "", ""

    @property
    def _color(self) -> str:
        return theme.colors.validation if self.study.held_out else theme.colors.training

    def plot(self) -> None:
        study, rows = self.study, range(len(self.study.plan.rows))
        scored, trained = (
            np.array([study.spread(row, self.measure, training) for row in rows])
            for training in (False, True)
        )
        means, deviations = np.concatenate([scored, trained]).T
        heights = means + np.outer((-1, 1), np.nan_to_num(deviations))
        if self.measure == "error" and study.trials:  # a run that blew up must not flatten the rest
            heights = np.minimum(heights, 2 * max(trial.history.scores[0, 0] for trial in study.trials))
        self.bottom.configure(categories=study.plan.vary[0][1] if study.plan.vary else ["as set"])
        limits = self.fit_scores((-0.5, len(rows) - 0.5), heights)
        self.graph.clear()
        if study.held_out:
            self._plot_means(trained, limits, theme.colors.training, "s")
        self._plot_means(scored, limits, self._color, "o")
        beside = min(len(rows) / 55, 0.3)
        dots = [
            (row + beside, value)
            for row in rows
            for value in list(study.values(row, self.measure).values())[:_MOST_DOTS]
            if limits[0] <= value <= limits[1]
        ]
        color = theme.faded(self._color, 0.4)
        scatter = pg.ScatterPlotItem(*zip(*dots, strict=True), size=theme.px(4), pen=None, brush=color)
        self.graph.addItem(scatter)

    def _plot_means(self, spreads: np.ndarray, limits: Range, color: str, symbol: str) -> None:
        """Plot each row's mean with its error bar. They are joined if the setting is a quantity."""
        plan, rows = self.study.plan, np.flatnonzero(np.isfinite(spreads[:, 0]))
        if not len(rows):
            return
        means, deviations = np.nan_to_num(spreads[rows]).T
        lows, middles, highs = np.clip([means - deviations, means, means + deviations], *limits)
        if plan.vary and not plan.base.controls()[plan.vary[0][0]].choices:
            self.add_curve().setData(rows, middles, pen=pen(color, 1.4))
        bars = {"top": highs - middles, "bottom": middles - lows, "beam": min(len(spreads) / 70, 0.3)}
        self.graph.addItem(pg.ErrorBarItem(x=rows, y=middles, pen=pen(color, 1.2), **bars))
        style = {"symbol": symbol, "size": theme.px(7), "pen": None, "brush": color, "antialias": True}
        self.graph.addItem(pg.ScatterPlotItem(rows, middles, **style))

    def annotate(self, sketch: Sketch) -> None:
        study, (low, high) = self.study, self.graph.viewRange()[1]
        best = study.best_row(self.measure) if len(study.plan.rows) > 1 else None
        for row in range(len(study.plan.rows)):
            self.add_spot(row, self.rect_to_canvas((row - 0.5, row + 0.5), (low, high)))
            mean = study.spread(row, self.measure).mean
            if mean > high:
                sketch.icon(self.to_canvas(row, high) + QPointF(0, 11), "up", self._color)
            if row == best:
                sketch.ring(square(self.to_canvas(row, min(mean, high)), 8), 6)


class SweepHeatmap(_Sweep):
    """The last setting runs across. The others run down; the command line allows several."""

    def prepare(self, frame: Frame) -> None:
        plan = self.study.plan
        *down, (across, self._columns) = plan.vary
        self._lines = [" · ".join(row[key] for key, _ in down) for row in plan.rows[:: len(self._columns)]]
        self._names = self.axis_name(across), " · ".join(self.axis_name(key) for key, _ in down)

    def heading(self) -> tuple[str, str]:
        return (
            "Sweep",
            f"mean {self.study.scored_on} {self.study.measure_name(self.measure)}; click one to load it",
        )

    def axis_names(self) -> tuple[str, str]:
        return self._names

    def left_axis_width(self) -> float:
        return min(max(map(text_width, self._lines)) + 26, 130)

    def plot(self) -> None:
        self.graph.invertY()
        self.left.setGrid(False)
        self.left.configure(categories=self._lines)
        self.bottom.configure(categories=self._columns)
        self.set_ranges((-0.5, len(self._columns) - 0.5), (-0.5, len(self._lines) - 0.5))

    def draw_margins(self, sketch: Sketch) -> None:
        sketch.text(QRectF(0, 0, self.inside.right(), 16), "stronger color is better", RIGHT)

    def annotate(self, sketch: Sketch) -> None:
        study, colors = self.study, theme.colors
        means = np.array([study.spread(row, self.measure).mean for row in range(len(study.plan.rows))])
        known, best = np.sort(means[np.isfinite(means)]), study.best_row(self.measure)
        for row, mean in enumerate(means):
            y, x = divmod(row, len(self._columns))
            cell = self.rect_to_canvas((x - 0.5, x + 0.5), (y - 0.5, y + 0.5))
            self.add_spot(row, cell)
            if not np.isfinite(mean):
                sketch.box(cell.adjusted(1, 1, -1, -1), edge=colors.grid, radius=3)
                continue
            # Cells are colored by rank, so that one bad cell does not make all the others look alike.
            rank = (np.searchsorted(known, mean) + np.searchsorted(known, mean, "right")) / 2 / len(known)
            fill = scale.color(float(1 - rank if self.measure == "error" else rank))
            sketch.box(cell.adjusted(1, 1, -1, -1), fill, colors.text if row == best else None, 3, 2)
            if cell.height() >= 13 and text_width(text := score_text(mean, self.measure)) < cell.width() - 2:
                sketch.text(cell, text, color=scale.legible_on(fill))
