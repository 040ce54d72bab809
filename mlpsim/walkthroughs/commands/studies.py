"""What can be measured and done in the Compare tab."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from mlpsim.errors import InputError
from mlpsim.experiment.class_scores.scores import CLASS_MEASURES
from mlpsim.experiment.studies import current_study
from mlpsim.experiment.studies.rows import row_run
from mlpsim.experiment.studies.study import Study
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs.commands.definitions import ActionKind, Measure, Value, button, read_count


def _of_study(about: str, read: Callable[[Study, Workspace], Value], absent: Value = math.nan) -> Measure:
    def measured(workspace: Workspace) -> Value:
        study = current_study.selected_study(workspace.project, workspace.display)
        return read(study, workspace) if study else absent

    return Measure(about, measured)


def _study(workspace: Workspace) -> Study:
    return current_study.required_study(workspace.project, workspace.display)


def _best_row(study: Study, workspace: Workspace) -> int | None:
    return study.best_row(current_study.measure_of(study, workspace.display))


def _best_mean(measure: str, study: Study, workspace: Workspace) -> float:
    row = _best_row(study, workspace)
    return math.nan if row is None else study.spread(row, measure).mean


def _accuracy_range(study: Study, workspace: Workspace) -> float:
    row = _best_row(study, workspace)
    values = [math.nan] if row is None else list(study.values(row, "accuracy").values())
    return max(values) - min(values)


def _p_value(study: Study, workspace: Workspace) -> float:
    found = current_study.picked_difference(study, workspace.display)
    return math.nan if found is None or found.p_value is None else found.p_value


def _best_loaded(study: Study, workspace: Workspace) -> bool:
    row, experiment = _best_row(study, workspace), workspace.run.experiment
    return row is not None and all(experiment.text(key) == text for key, text in study.plan.rows[row].items())


def _row(workspace: Workspace, given: int | str) -> int:
    study = _study(workspace)
    row = given - 1 if isinstance(given, int) else _best_row(study, workspace)
    if row is None or row >= len(study.plan.rows):
        raise InputError(f"The study has no row '{given}'.")
    return row


def _read_row(given: Any) -> int | str:
    return "best" if given == "best" else read_count(given)


def _read_pair(given: Any) -> list[int | str]:
    if not (isinstance(given, list) and len(given) == 2):
        raise InputError("It needs two rows, written like [1, 3] or [1, best].")
    return [_read_row(each) for each in given]


def _row_text(given: int | str) -> str:
    return "the best row" if given == "best" else f"row {given}"


BUTTONS = ("run-study", "evaluate")
ACTIONS = {
    "run-study": button("Run study", current_study.run_study, slow=True),
    "pick-rows": ActionKind(
        _read_pair,
        lambda w, rows: w.show({"picked_rows": [_row(w, each) for each in rows]}),
        lambda rows: f"click {' and '.join(map(_row_text, rows))}",
    ),
    "load-row": ActionKind(
        _read_row,
        lambda w, row: w.start(row_run(_study(w).plan, _row(w, row), w.run)),
        lambda row: f"click the result of {_row_text(row)}",
        slow=True,
    ),
    "evaluate": button("Evaluate on the test set", current_study.evaluate),
}
MEASURES = {
    "studies": Measure("Studies in the project", lambda w: len(w.project.notebook.studies)),
    "study_done": _of_study("The study on show has all its runs", lambda s, _: s.complete, False),
    "study_varies": _of_study("The settings that it varies", lambda s, _: ", ".join(dict(s.plan.vary)), ""),
    "study_rows": _of_study("Its combinations of settings", lambda s, _: len(s.plan.rows)),
    "study_seeds": _of_study("Its seeds", lambda s, _: s.plan.seeds),
    "study_folds": _of_study("Its folds; 0 for none", lambda s, _: s.plan.folds),
    "study_groups": _of_study(
        "What it is grouped by, or 'nothing'", lambda s, _: s.plan.base.text("group_by"), ""
    ),
    "study_error": _of_study("Mean held-out error of its best row", partial(_best_mean, "error")),
    "study_accuracy": _of_study("Mean held-out accuracy of that row", partial(_best_mean, "accuracy")),
    **{
        f"study_{measure}": _of_study(f"Mean held-out {name} of that row", partial(_best_mean, measure))
        for measure, name in CLASS_MEASURES.items()
    },
    "first_study_accuracy": _of_study(
        "Mean held-out accuracy of the best row of the project's first study",
        lambda _, w: _best_mean("accuracy", w.project.notebook.studies[0], w),
    ),
    "study_range": _of_study("That row's highest accuracy less its lowest", _accuracy_range),
    "rows_picked": _of_study(
        "Rows that are picked", lambda s, w: len(current_study.picked_rows(s, w.display)), 0
    ),
    "p_value": _of_study("The p-value of the two picked rows' difference", _p_value),
    "best_loaded": _of_study("The current run has the best row's values", _best_loaded, False),
}
