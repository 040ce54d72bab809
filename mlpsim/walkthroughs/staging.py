"""Gets a workspace ready for a step. This is the slow part, so it works on copies, on any thread."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from mlpsim.data.dataset import Report, no_report
from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.dropped_files import run_beside
from mlpsim.experiment.setup.presets import with_course_network
from mlpsim.experiment.workspace import Workspace
from mlpsim.storage.projects.project_file import open_project
from mlpsim.walkthroughs.actions import perform
from mlpsim.walkthroughs.blocks import error_at
from mlpsim.walkthroughs.format import Step, StudentTask, Walkthrough
from mlpsim.walkthroughs.measures import Value

# A lesson must not depend on which order wins a trial, nor on the section that the student last looked at.
_DISPLAY_AFTER_SETUP = {"prune_order": "obd", "data": "examples"}


@dataclass(frozen=True)
class PreparedStep:
    """Holds a step as the student finds it."""

    index: int
    workspace: Workspace
    remembered: Mapping[str, Value] = field(default_factory=dict)  # of steps that the student left out


def remembered_by(task: StudentTask, workspace: Workspace, earlier: Mapping[str, Value]) -> dict[str, Value]:
    return {name: expression.value(workspace, earlier) for name, expression in task.remember.items()}


@dataclass(frozen=True)
class StepPreparer:
    walkthrough: Walkthrough
    own_run: Run | None = None  # the user's, whose real faces a setup may borrow
    overrides: Mapping[str, Any] = field(default_factory=dict)  # for the checker's other seeds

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
        return PreparedStep(index, workspace, remembered)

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
