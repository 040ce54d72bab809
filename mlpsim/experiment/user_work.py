"""The one rule for what is the user's work, and for how much of it a change would leave behind.

Whatever replaces a project keeps its work, in the new project or set aside, unless the user discards it.
Work that took effort is asked about first. Training alone is not, so that presets can be tried freely.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from mlpsim.data.settings import FROM_PYTHON, TYPED
from mlpsim.experiment.examples.edits import ADDED_NOTE, ERASED_NOTE, painted_rows
from mlpsim.experiment.notebook import RunRecord
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run

_EXAMPLE_EDITS = {ERASED_NOTE: "the erasing of examples", ADDED_NOTE: "the added examples"}


@dataclass(frozen=True, eq=False)
class Saved:
    """A project as it was last opened or saved. One that was never saved has no path."""

    project: Project | None = None
    path: Path | None = None
    checksum: str | None = None  # of the file's content at that time


@dataclass(frozen=True, eq=False)
class UserWork:
    """A project, and what its file holds of it."""

    project: Project
    saved: Saved

    @property
    def title(self) -> str:
        """The file's name, or else the data's."""
        return self.saved.path.name if self.saved.path else self.project.run.problem.dataset.title

    @property
    def unsaved_effort(self) -> list[str]:
        """The names of the unsaved work that is asked about before other data replaces it."""
        if self.project is self.saved.project:
            return []
        return ["the changes since it was saved"] if self.saved.path else _effort_in(self.project)

    @property
    def unsaved(self) -> list[str]:
        """The names of all unsaved work. It is autosaved, and asked about before the window closes."""
        if self.project is self.saved.project or self.saved.path:
            return self.unsaved_effort
        return self.unsaved_effort + _training_in(self.project)

    def effort_lost_to(self, run: Run) -> list[str]:
        """Name the unsaved effort that would be missing from the project that takes up `run`."""
        if run.experiment.source != self.project.run.experiment.source:
            return self.unsaved_effort
        return data_edits_lost(self.project.whole_run, run) if self.unsaved else []


def followed_by(project: Project, run: Run, beside: Run | None = None) -> Project:
    """Return the project with a new run. Without the edits to its data it is another, with no file yet."""
    following = project.followed_by(run, beside)
    return replace(following, identity=object()) if data_edits_lost(project.whole_run, run) else following


def data_edits_lost(before: Run, after: Run | None) -> list[str]:
    """Name the user's edits to the data of `before` that `after` lacks. With None, name them all."""
    if after and after.experiment.source != before.experiment.source:
        after = None
    old, new = before.problem.dataset, after.problem.dataset if after else None
    if old is new:
        return []
    lost = []
    if before.experiment.source == TYPED and after is None:
        lost.append("the typed table")
    if before.experiment.source == FROM_PYTHON and after is None:
        lost.append("the examples from Python")
    if len(painted_rows(old)) > (0 if new is None else len(painted_rows(new))):
        lost.append("the painted points")
    kept_notes = [] if new is None else new.notes
    lost += [name for note, name in _EXAMPLE_EDITS.items() if note in old.notes and note not in kept_notes]
    if before.experiment.crops and not (after and _keeps_or_edits_crops(before, after)):
        lost.append("the crops fixed by hand")
    return lost


def _effort_in(project: Project) -> list[str]:
    """Name the work in a project that pressing Train would not bring back."""
    run, records = project.whole_run, project.notebook.records
    work = data_edits_lost(run, None)
    runs: list[Run | RunRecord] = [*project.whole_runs, *records]
    if any(each.has_weights_set_by_hand for each in runs):
        work.append("the weights set by hand")
    if project.notebook.studies:
        work.append("the studies")
    if any(each.pinned or each.name for each in records):
        work.append("the pinned or named runs")
    return work


def _training_in(project: Project) -> list[str]:
    """Name the work in a project that training alone has made."""
    work = ["the trained network"] if any(run.begun for run in project.whole_runs) else []
    if project.ghost or any(not each.deleted for each in project.notebook.records):
        work.append("the list of runs")
    return work


def _keeps_or_edits_crops(before: Run, after: Run) -> bool:
    return bool(after.experiment.crops) or after.experiment.differences(before.experiment).keys() == {"crops"}
