"""Gets a workspace ready for a step. This is the slow part, so it works on copies, on any thread."""

import hashlib
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from mlpsim.data.dataset import Report, no_report
from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.dropped_files import run_beside
from mlpsim.experiment.setup.new_run import PATH_KEYS
from mlpsim.experiment.setup.presets import ANY_FACES, with_course_network
from mlpsim.experiment.workspace import Workspace
from mlpsim.storage.projects.project_file import open_project
from mlpsim.walkthroughs.actions import perform
from mlpsim.walkthroughs.blocks import error_at
from mlpsim.walkthroughs.format import Step, StudentTask, Walkthrough
from mlpsim.walkthroughs.measures import Value
from mlpsim.walkthroughs.snapshots import SnapshotStore

# A lesson must not depend on which order wins a trial, nor on the section that the student last looked at.
# Its text quotes measures such as `train_error`, so the screen shows that error unless a step asks otherwise.
_DISPLAY_AFTER_SETUP = {"prune_order": "obd", "data": "examples", "squared_error": True}
SEEDS_PER_STUDENT = 100  # New weights adds 1 to the seed, so each student has a range.


@dataclass(frozen=True)
class PreparedStep:
    """Holds a step as the student finds it."""

    index: int
    workspace: Workspace
    remembered: Mapping[str, Value] = field(default_factory=dict)  # of steps that the student left out
    solutions_played: tuple[int, ...] = ()  # the steps whose solutions the student can see in the workspace


def plain_id(student_id: str) -> str:
    """Return a student's id without the letter case and spaces in which two spellings may differ."""
    return "".join(unicodedata.normalize("NFKC", student_id).casefold().split())


def student_seed(student_id: str) -> int:
    """Return the first seed of the range that belongs to a student's id."""
    digest = hashlib.sha256(plain_id(student_id).encode(errors="replace")).digest()
    return (1 + int.from_bytes(digest, "big") % (2**31 // SEEDS_PER_STUDENT)) * SEEDS_PER_STUDENT


def remembered_by(task: StudentTask, workspace: Workspace, earlier: Mapping[str, Value]) -> dict[str, Value]:
    return {name: expression.value(workspace, earlier) for name, expression in task.remember.items()}


@dataclass(frozen=True)
class StepPreparer:
    walkthrough: Walkthrough
    own_run: Run | None = None  # the user's, whose real faces a setup may borrow
    overrides: Mapping[str, Any] = field(default_factory=dict)  # for a student's or the checker's seed
    faces: str = ANY_FACES  # the source that a setup on the usual faces gets

    @classmethod
    def for_student(
        cls, walkthrough: Walkthrough, student_id: str, own_run: Run | None = None
    ) -> "StepPreparer":
        """Return the preparer for one student. A lab borrows no faces, since its grader would lack them."""
        overrides = {"seed": student_seed(student_id)} if walkthrough.has_student_seeds else {}
        return cls(walkthrough, None if walkthrough.is_student_copy else own_run, overrides)

    def entered(self, index: int, before: Workspace | None, report: Report = no_report) -> PreparedStep:
        """Prepare a step from the workspace in which the step before it was left."""
        step = self.walkthrough.steps[index]
        with self.locating_errors_at(step):
            if step.block.project:  # The workspace does not get its path, so Save cannot overwrite it.
                workspace = Workspace(open_project(step.block.project))
                workspace.show(_DISPLAY_AFTER_SETUP)
            elif step.block.setup is None:
                assert before is not None
                workspace = before.copy()
            else:
                settings = with_course_network({**step.block.setup, **self.overrides})
                if settings["source"] == ANY_FACES:
                    settings["source"] = self.faces
                run = run_beside(settings, self.own_run, report)
                workspace = Workspace(before.project.followed_by(run) if before else Project(run))
                workspace.show(_DISPLAY_AFTER_SETUP)
            workspace.locked = frozenset()
            perform(step.block.do, workspace, report)
            workspace.show(step.display)
        workspace.forget_edits()
        return PreparedStep(index, workspace)

    def replayed(
        self, index: int, known: Mapping[str, Value], report: Report = no_report, solved: bool = False
    ) -> PreparedStep:
        """Prepare a step by following the solutions up to it, or through it if it is `solved`."""
        steps, first = self.walkthrough.steps, self.walkthrough.setup_step_of(index)
        missing = self.missing(index, known)
        for earlier in reversed(range(first)):
            task = steps[earlier].task
            if task and missing & task.remember.keys():
                first = self.walkthrough.setup_step_of(earlier)
                missing |= {name for step in steps[first : earlier + 1] for name in step.reads} - known.keys()
        remembered: dict[str, Value] = {}
        workspace = self.entered(first, None, report).workspace
        for place in range(first, index):
            if task := steps[place].task:
                with self.locating_errors_at(steps[place]):
                    perform(task.solution, workspace, report)
                remembered |= remembered_by(task, workspace, {**remembered, **known})
            workspace = self.entered(place + 1, workspace, report).workspace
        if solved and (task := steps[index].task):
            with self.locating_errors_at(steps[index]):
                perform(task.solution, workspace, report)
            workspace.forget_edits()
        played = tuple(place for place in range(first, index + solved) if steps[place].task)
        return PreparedStep(index, workspace, remembered, played)

    def rebuilt(
        self, index: int, passes: Mapping[int, str], store: SnapshotStore, report: Report = no_report
    ) -> PreparedStep:
        """Prepare a step of a student copy from the snapshots in which the student passed its tasks."""
        steps, first = self.walkthrough.steps, self.walkthrough.setup_step_of(index)
        start = max((place for place in passes if first <= place <= index), default=None)
        if start is None:
            start, workspace = first, self.entered(first, None, report).workspace
        else:
            workspace = store.workspace(passes[start], lambda faces: self._run_on_data(start, faces, report))
            workspace.forget_edits()
        for place in range(start + 1, index + 1):
            # What a step does to the network may make no sense after a task that was left out.
            follows_passes = all(each in passes for each in range(first, place) if steps[each].task)
            if follows_passes or place == index:
                workspace = self.entered(place, workspace, report).workspace
        return PreparedStep(index, workspace)

    def _run_on_data(self, index: int, faces: str, report: Report) -> Run:
        """Return a run on the data of a step, which an earlier step's `do` may have changed."""
        first = self.walkthrough.setup_step_of(index)
        workspace = replace(self, faces=faces).entered(first, None, report).workspace
        for step in self.walkthrough.steps[first + 1 : index + 1]:
            changes = [each for each in step.block.do if each.name == "set" and each.value.keys() & PATH_KEYS]
            perform(changes, workspace, report)
        return workspace.run

    def resumed(self, index: int, workspace: Workspace) -> PreparedStep:
        """Prepare a step on work that was done in it before."""
        workspace.show(_DISPLAY_AFTER_SETUP)
        for step in self.walkthrough.steps[self.walkthrough.setup_step_of(index) : index + 1]:
            workspace.show(step.display)
        return PreparedStep(index, workspace)

    def missing(self, index: int, known: Mapping[str, Value]) -> set[str]:
        """Return the values of skipped tasks that are read from the step's setup up to the step itself."""
        steps = self.walkthrough.steps
        earlier = {name for step in steps[:index] if step.task for name in step.task.remember}
        read = {
            name for step in steps[self.walkthrough.setup_step_of(index) : index + 1] for name in step.reads
        }
        return (read & earlier) - known.keys()

    @contextmanager
    def locating_errors_at(self, step: Step) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise error_at(self.walkthrough.path, step.line, error) from error
