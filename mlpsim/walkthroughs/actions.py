"""What a walkthrough can do: each action is one of the workspace's commands, as the window uses them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mlpsim.data.dataset import Report, no_report
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.run import Run
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs.vocabulary import action_kinds


@dataclass(frozen=True)
class Action:
    name: str
    value: Any = None

    @classmethod
    def read(cls, given: Any) -> "Action":
        """From `train`, or from `train: 5`."""
        pair = {given: ""} if isinstance(given, str) else given
        if not isinstance(pair, Mapping) or len(pair) != 1:
            raise InputError("Give each action a dash of its own, as in '- set: {rate: 0.1}' or '- train'.")
        ((name, value),) = pair.items()
        if name not in action_kinds():
            raise unknown_name("action", name, action_kinds())
        return cls(name, action_kinds()[name].read(value))

    @property
    def trains(self) -> bool:
        return action_kinds()[self.name].perform is None

    @property
    def slow(self) -> bool:
        return action_kinds()[self.name].slow

    def describe(self) -> str:
        """As the student would do it."""
        return action_kinds()[self.name].describe(self.value)

    def steps(self, run: Run) -> int | None:
        """The examples that a training action presents; None for all until the run stops."""
        if self.name == "present" or self.value is None:
            return None if self.value is None else int(self.value)
        return int(self.value) * len(run.problem.train) - run.state.position

    def perform(self, workspace: Workspace, report: Report = no_report) -> None:
        run = workspace.run
        if command := action_kinds()[self.name].perform:
            command(workspace, self.value)
        elif {"train", "step"} <= workspace.locked:
            workspace.check_unlocked("train")
        elif (steps := self.steps(run)) is not None:
            workspace.train(steps)
        else:
            total = max(run.expected_epochs, 1)
            workspace.commit(run, run.finished(lambda now: report(min(now.state.epoch / total, 1))))


def perform(actions: Sequence[Action], workspace: Workspace, report: Report = no_report) -> None:
    for action in actions:
        action.perform(workspace, report)
