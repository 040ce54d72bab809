"""What a walkthrough can do: each action is one of the workspace's commands, as the window uses them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import yaml

from mlpsim.data.dataset import Report, no_report
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.run import Run
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs.commands.definitions import ActionKind
from mlpsim.walkthroughs.expressions import Expression
from mlpsim.walkthroughs.vocabulary import action_kinds

_MOST_TRIES = 20


def _retry_until(workspace: Workspace, condition: Expression) -> None:
    for _ in range(_MOST_TRIES):
        workspace.new_weights()
        workspace.train()
        if condition.holds(workspace, {}):
            return


# This one action is not in commands/, since its condition reads the measures that are defined there.
_KINDS = action_kinds() | {
    "retry-until": ActionKind(
        lambda given: Expression.parse(str(given)),
        _retry_until,
        lambda _: "press New weights and Train, again and again",
        slow=True,
    )
}


class _TextDumper(yaml.SafeDumper):
    """Writes numbers and words such as `no` without quotes, since a walkthrough reads every value as text."""

    def resolve(self, kind: type[yaml.Node], value: Any, implicit: Any) -> Any:
        return yaml.resolver.BaseResolver().resolve(kind, value, implicit)  # type: ignore[no-untyped-call]


@dataclass(frozen=True)
class Action:
    name: str
    value: Any = None
    given: Any = field(default=None, compare=False, repr=False)  # the value as the author wrote it

    @classmethod
    def read(cls, given: Any) -> "Action":
        """Read an action that is written like `train`, or like `train: 5`."""
        pair = {given: ""} if isinstance(given, str) else given
        if not isinstance(pair, Mapping) or len(pair) != 1:
            raise InputError("Give each action a dash of its own, as in '- set: {rate: 0.1}' or '- train'.")
        ((name, value),) = pair.items()
        if name not in _KINDS:
            raise unknown_name("action", name, _KINDS)
        return cls(name, _KINDS[name].read(value), value)

    def as_written(self) -> str:
        """Return the action in YAML, on one line."""
        value = self.given or self.value
        if not value:
            return self.name
        if isinstance(value, int):
            value = str(value)
        text = yaml.dump({self.name: value}, Dumper=_TextDumper, default_flow_style=True, width=math.inf)
        return str(text).strip().removeprefix("{").removesuffix("}")

    @property
    def trains(self) -> bool:
        return _KINDS[self.name].perform is None

    @property
    def slow(self) -> bool:
        return _KINDS[self.name].slow

    def describe(self) -> str:
        """Return how the student would do it."""
        return _KINDS[self.name].describe(self.value)

    def steps(self, run: Run) -> int | None:
        """Return how many examples a training action presents, or None if it trains until the run stops."""
        if self.value is None:
            return None
        if self.name == "present":
            return int(self.value)
        return int(self.value) * len(run.problem.train) - run.state.position

    def perform(self, workspace: Workspace, report: Report = no_report) -> None:
        run = workspace.run
        if command := _KINDS[self.name].perform:
            command(workspace, self.value)
        elif {"train", "step"} <= workspace.locked:
            workspace.check_unlocked("train")
        elif (steps := self.steps(run)) is not None:
            workspace.train(steps)
        else:
            total = max(run.expected_epochs, 1)
            workspace.train(watch=lambda now: report(min(now.state.epoch / total, 1)))


def perform(actions: Sequence[Action], workspace: Workspace, report: Report = no_report) -> None:
    for action in actions:
        action.perform(workspace, report)
