"""The study on show, and what can be done with it."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

from mlpsim.data.problem import Problem, prepare
from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.studies.form import plan_of
from mlpsim.experiment.studies.job import Job
from mlpsim.experiment.studies.rows import row_run
from mlpsim.experiment.studies.statistics import Difference, compare
from mlpsim.experiment.studies.study import Plan, Study
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.threads import one_thread

_OTHER_EXAMPLES = {"source", "examples", "data_seed", "validation", "test", "header", "sheet"}


def all_cores() -> ThreadPoolExecutor:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return ThreadPoolExecutor(count or 1, "study")


def study_of(project: Project, display: Display) -> Study | None:
    """The selected one, or else the latest."""
    studies = project.notebook.studies
    return studies[display.study - 1 if display.study <= len(studies) else -1] if studies else None


def study_on_show(project: Project, display: Display) -> Study | None:
    """None while the runs are compared. Away from the tab, as in a report, a study comes first."""
    return None if (display.tab, display.compared) == ("compare", "runs") else study_of(project, display)


def measure_of(study: Study, display: Display) -> str:
    if study.classifies and display.accuracy:
        return "accuracy"
    return study.usual_measure if study.trials else "error"


def picked(study: Study, display: Display) -> list[int]:
    return [row for row in dict.fromkeys(display.picked_rows) if 0 <= row < len(study.plan.rows)][-2:]


def picked_difference(study: Study, display: Display) -> Difference | None:
    rows = picked(study, display)
    return compare(study, rows[0], rows[1], measure_of(study, display)) if len(rows) == 2 else None


def toggle_pick(workspace: Workspace, row: int) -> None:
    rows = workspace.display.picked_rows
    workspace.show({"picked_rows": [r for r in rows if r != row] if row in rows else [*rows[-1:], row]})


def show_study(workspace: Workspace, number: int = 0) -> None:
    workspace.show({"compared": "study", "study": number, "picked_rows": ()})


def new_study(workspace: Workspace) -> Study:
    """The one that the form describes, with nothing done yet."""
    workspace.check_unlocked("run-study", "train")
    return Study(plan_of(workspace.display, workspace.run))


def run_study(workspace: Workspace) -> None:
    """Carries out the form's study, here and now."""
    job = Job(new_study(workspace), workspace.run)
    with one_thread(), all_cores() as executor:
        job.start(executor)
        study = job.finish()
    workspace.note(lambda notebook: notebook.with_study(study))
    show_study(workspace)


def required_study(workspace: Workspace) -> Study:
    if study := study_of(workspace.project, workspace.display):
        return study
    raise InputError("There is no study yet. Run one in the Compare tab.")


def load_row(workspace: Workspace, row: int) -> None:
    workspace.start(row_run(required_study(workspace).plan, row, workspace.run))


def evaluate(workspace: Workspace) -> None:
    """A look at the test set, for a network that is worth one."""
    workspace.check_unlocked("evaluate")
    if workspace.project.future and not workspace.run.begun:
        raise InputError("These are the first weights, of epoch 0. Go back to the end of the run first.")
    if not workspace.run.begun:
        raise InputError("Train the network of your choice first. This one has not learned anything.")
    workspace.look_at_test()


def problem_of(plan: Plan, open_run: Run) -> Problem | None:
    """The examples as the study split them, or None if others are open by now."""
    if _OTHER_EXAMPLES & plan.base.differences(open_run.experiment).keys():
        return None
    return _split_as(plan, open_run.problem)


@lru_cache(1)
def _split_as(plan: Plan, problem: Problem) -> Problem | None:
    try:  # unscaled, since principal axes are slow to find
        return prepare(problem.dataset, plan.base.updated({"scale": "none", "train_share": 100}))
    except InputError:
        return None
