"""The study on show, and what can be done with it."""

from functools import lru_cache

from mlpsim.data.problem import Problem, prepare
from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.studies.form import plan_of
from mlpsim.experiment.studies.job import Job, all_cores
from mlpsim.experiment.studies.statistics import Difference, compare
from mlpsim.experiment.studies.study import Plan, Study
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.threads import one_thread

_OTHER_EXAMPLES = {"source", "examples", "data_seed", "validation", "test", "header", "sheet"}


def selected_study(project: Project, display: Display) -> Study | None:
    """Return the study that the display selects, or else the latest."""
    studies = project.notebook.studies
    if 1 <= display.study <= len(studies):
        return studies[display.study - 1]
    return studies[-1] if studies else None


def required_study(project: Project, display: Display) -> Study:
    if study := selected_study(project, display):
        return study
    raise InputError("There is no study yet. Run one in the Compare tab.")


def study_on_show(project: Project, display: Display) -> Study | None:
    """Return None while the runs are compared. Away from the tab, as in a report, a study comes first."""
    if (display.tab, display.compared) == ("compare", "runs"):
        return None
    return selected_study(project, display)


def measure_of(study: Study, display: Display) -> str:
    if display.study_measure in study.class_measures:
        return display.study_measure
    if study.classifies and display.accuracy:
        return "accuracy"
    return study.usual_measure if study.trials else "error"


def picked_rows(study: Study, display: Display) -> list[int]:
    return [row for row in dict.fromkeys(display.picked_rows) if 0 <= row < len(study.plan.rows)][-2:]


def picked_difference(study: Study, display: Display) -> Difference | None:
    rows = picked_rows(study, display)
    return compare(study, rows[0], rows[1], measure_of(study, display)) if len(rows) == 2 else None


def toggle_pick(workspace: Workspace, row: int) -> None:
    rows = workspace.display.picked_rows
    if row in rows:
        workspace.show({"picked_rows": [each for each in rows if each != row]})
    else:
        workspace.show({"picked_rows": [*rows[-1:], row]})


def show_study(workspace: Workspace, number: int = 0) -> None:
    workspace.show({"compared": "study", "study": number, "picked_rows": ()})


def run_study(workspace: Workspace) -> None:
    """Carry out the study that the form describes, and wait for it."""
    workspace.check_unlocked("run-study", "train")
    job = Job(Study(plan_of(workspace.display, workspace.run)), workspace.run)
    with one_thread(), all_cores() as executor:
        job.start(executor)
        study = job.finish()
    workspace.note(lambda notebook: notebook.with_study(study))
    show_study(workspace)


def evaluate(workspace: Workspace) -> None:
    """Look at the test set, unless the network has not been trained."""
    workspace.check_unlocked("evaluate")
    if workspace.project.future and not workspace.run.begun:
        raise InputError("These are the first weights, of epoch 0. Go back to the end of the run first.")
    if not workspace.run.begun:
        raise InputError("Train the network of your choice first. This one has not learned anything.")
    workspace.look_at_test()


def problem_of(plan: Plan, open_run: Run) -> Problem | None:
    """Return the examples as the study split them, or None if other examples are open by now."""
    if _OTHER_EXAMPLES & plan.base.differences(open_run.experiment).keys():
        return None
    return _split_as(plan, open_run.problem)


@lru_cache(1)
def _split_as(plan: Plan, problem: Problem) -> Problem | None:
    try:  # unscaled, since principal axes are slow to find
        return prepare(problem.dataset, plan.base.updated({"scale": "none", "train_share": 100}))
    except InputError:
        return None
