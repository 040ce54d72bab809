"""Decides whether a command or a script may save a project over a file that is already there."""

from collections.abc import Hashable
from pathlib import Path

from mlpsim.data.settings import TYPED
from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.pruning import is_from_pruning
from mlpsim.experiment.user_work import data_edits_lost
from mlpsim.storage.projects.project_file import check_project_path, open_project


def check_command_output(path: Path, project: Project, opened_from: str | Path | None, force: bool) -> None:
    """Raise InputError unless the command goes on with the project at `path`, or only trains it anew."""
    check_project_path(path)
    if force or _is_free(path):
        return
    advice = "Choose another name, or add --force to replace it."
    try:
        old = open_project(path)
    except InputError as error:
        raise InputError(f"{error} {advice}") from error
    going_on = _is_same_file(path, opened_from)
    if not (going_on or _have_the_same_data(old, project)):
        raise InputError(f"{path} is a project on other data, {old.run.problem.dataset.title}. {advice}")
    _refuse_losing_work(path, old, project, going_on, advice)


def check_script_output(path: Path, project: Project, opened_from: Path | None) -> None:
    """Raise InputError if work would be lost that training cannot make again. Scripts often reuse a name."""
    check_project_path(path)
    try:
        old = open_project(path)
    except InputError:  # there is no file, or none that holds any work
        return
    advice = "Choose another name, or give force=True to replace it."
    _refuse_losing_work(path, old, project, _is_same_file(path, opened_from), advice)


def _is_free(path: Path) -> bool:
    return not path.exists() or not path.stat().st_size


def _is_same_file(path: Path, opened_from: str | Path | None) -> bool:
    return opened_from is not None and Path(opened_from).is_file() and path.samefile(opened_from)


def _have_the_same_data(old: Project, new: Project) -> bool:
    if old.run.experiment.source == new.run.experiment.source:
        return True
    files = [project.run.problem.dataset.files for project in (old, new)]
    contents = [each.pictures | {file.fingerprint for file in each.named} - {None} for each in files]
    return bool(contents[0]) and contents[0] == contents[1]


def _refuse_losing_work(path: Path, old: Project, new: Project, going_on: bool, advice: str) -> None:
    lost = data_edits_lost(old.whole_run, new.whole_run)
    if not (lost or going_on):
        lost = sorted({kind for kind, _ in _own_work(old) - _own_work(new)})
    if lost:
        raise InputError(f"{path} holds {' and '.join(lost)}, which would be lost. {advice}")


def _own_work(project: Project) -> set[tuple[str, Hashable]]:
    """Return each piece of work besides plain training and pruning: its kind, and what tells it apart."""
    run, work = project.whole_run, set[tuple[str, Hashable]]()
    for study in project.notebook.studies:
        work.add(("a study", (study.plan.vary, study.plan.folds, study.plan.seeds)))
    records = [record for record in project.notebook.records if not record.deleted]
    for record in records:
        if record.name or record.pinned:
            work.add(("runs that were named or pinned", (record.number, record.name)))
    for mark in [*run.marks, *(mark for record in records for mark in record.marks)]:
        if not is_from_pruning(mark):
            work.add(("examples or weights that were changed by hand", mark))
    if run.experiment.source == TYPED:
        work.add(("a typed table", run.problem.dataset.inputs.tobytes()))
    if run.experiment.crops:
        work.add(("crops that were fixed by hand", run.experiment.crops))
    return work
