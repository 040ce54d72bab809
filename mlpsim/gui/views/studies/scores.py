"""How the Compare tab's views write scores and name rows."""

import math

from mlpsim.experiment.studies.current_study import study_of
from mlpsim.experiment.studies.study import Study
from mlpsim.experiment.studies.summary import row_name
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import counted, error_text, number, percent

NO_STUDY = "No study yet. Run one in the Compare tab."


def study_in(frame: Frame) -> Study | None:
    return study_of(frame.project, frame.display)


def score_text(value: float, measure: str) -> str:
    return percent(value) if measure == "accuracy" else error_text(value)


def spread_text(study: Study, row: int, measure: str) -> str:
    mean, sd = study.spread(row, measure)
    reach = (
        f"{100 * sd:.1f}" if measure == "accuracy" else f"{sd:.4f}" if 0.001 <= mean < 100 else number(sd, 2)
    )
    return score_text(mean, measure) + f" ± {reach}" * math.isfinite(sd)


def score_name(study: Study, measure: str) -> str:
    split = (
        "held-out" if study.plan.folds else "validation" if study.held_out or not study.trials else "training"
    )
    return f"{split} {measure}"


def about_row(study: Study, row: int, measure: str) -> str:
    trials = study.of_row(row)
    if not trials:
        return f"{row_name(study, row)}\nnot run yet"
    diverged = study.diverged(row)
    lines = [row_name(study, row), f"{score_name(study, measure)} {spread_text(study, row, measure)}"]
    if study.held_out:
        lines.append(f"training {measure} {score_text(study.spread(row, measure, True).mean, measure)}")
    return "\n".join([*lines, counted(len(trials), "run") + f", {diverged} diverged" * bool(diverged)])
