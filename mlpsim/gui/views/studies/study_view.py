"""The base of the views that show a study, and how they write its scores."""

import math

from mlpsim.data.words import counted
from mlpsim.experiment.studies import current_study
from mlpsim.experiment.studies.study import Study
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import error_text, number, percent
from mlpsim.gui.views.drawing.canvas import Canvas

NO_STUDY = "No study yet. Run one in the Compare tab."


class StudyView(Canvas):
    """Shows the selected study. Training the current run does not change a study, and so causes no redraw."""

    study: Study | None = None
    measure = "error"
    _drawn_from: object = None

    def dependencies(self, frame: Frame) -> object:
        """Return all that the picture depends on. It is prepared anew only when that changes."""
        return self.study, frame.revision, frame.display, frame.run.experiment

    def subject(self) -> object:
        """Return what a zoom is tied to, which is the study and its measure, and not the current run."""
        display = self.frame.display
        return self.study and self.study.plan, self.measure, [getattr(display, key) for key in self.options]

    def present(self, frame: Frame) -> None:
        self.frame = frame
        self.study = current_study.selected_study(frame.project, frame.display)
        drawn_from = self.dependencies(frame), theme.colors, theme.zoom
        if drawn_from != self._drawn_from:
            self._drawn_from = drawn_from
            self.measure = current_study.measure_of(self.study, frame.display) if self.study else "error"
            super().present(frame)


def score_text(value: float, measure: str) -> str:
    return error_text(value) if measure == "error" else percent(value)


def spread_text(study: Study, row: int, measure: str) -> str:
    """Return a row's mean score, with its standard deviation if it has several runs."""
    mean, sd = study.spread(row, measure)
    if not math.isfinite(sd):
        return score_text(mean, measure)
    if measure != "error":
        deviation = f"{100 * sd:.1f}"
    elif 0.001 <= mean < 100:
        deviation = f"{sd:.4f}"
    else:
        deviation = number(sd, 2)
    return f"{score_text(mean, measure)} ± {deviation}"


def row_tooltip(study: Study, row: int, measure: str) -> str:
    name, trials = study.plan.row_name(row), study.of_row(row)
    if not trials:
        return f"{name}\nnot run yet"
    lines = [name, f"{study.scored_on} {study.measure_name(measure)} {spread_text(study, row, measure)}"]
    if study.held_out:
        training = study.spread(row, measure, training=True).mean
        lines.append(f"training {study.measure_name(measure)} {score_text(training, measure)}")
    lines.append(counted(len(trials), "run"))
    if diverged := study.diverged(row):
        lines[-1] += f", {diverged} diverged"
    return "\n".join(lines)
