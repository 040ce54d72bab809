"""What a walkthrough can do: each action is one of the workspace's commands, as the window uses them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from mlpsim.data.dataset import Report, no_report
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.display import Display
from mlpsim.experiment.experiment import Experiment
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup import PATH_KEYS
from mlpsim.experiment.workspace import Unit, Workspace
from mlpsim.settings import Settings


def _settings_of(kind: type[Settings]) -> Callable[[Any], dict[str, Any]]:
    def read(given: Any) -> dict[str, Any]:
        if not isinstance(given, Mapping):
            raise InputError("It needs settings, written like {rate: 0.1, hidden: 5}.")
        kind().updated(given)
        return dict(given)

    return read


def _nothing(given: Any) -> None:
    if given:
        raise InputError(f"It takes no value, but has '{given}'.")


def _count(given: Any) -> int:
    if not (isinstance(given, str) and given.isdecimal() and int(given) > 0):
        raise InputError(f"It needs a whole number from 1, not '{given}'.")
    return int(given)


def _unit(given: Any) -> Unit | None:
    if given == "none":
        return None
    *layer, number = map(_count, str(given).split(".", 1))
    return Unit(layer[0] - 1 if layer else 0, number - 1)


def _select_unit(workspace: Workspace, unit: Unit | None) -> None:
    sizes = workspace.run.state.network.sizes[1:]
    if unit and not (unit.layer < len(sizes) and unit.number < sizes[unit.layer]):
        raise InputError(f"The network has no unit {unit.number + 1} in layer {unit.layer + 1}.")
    workspace.select_unit(unit)


def _select_example(workspace: Workspace, place: int) -> None:
    """`place` counts along the Examples view, which has the mistakes first."""
    reading = workspace.reading
    workspace.select_example(int(reading.part.rows[reading.worst_first[min(place, len(reading.part) - 1)]]))


def _place(given: Any) -> int:
    return -1 if given == "last" else _count(given) - 1


def _as_text(key: str, given: Any) -> str:
    if key in PATH_KEYS:
        return Path(given).name
    return ", ".join(given) if isinstance(given, list) else str(given)


class _Kind(NamedTuple):
    read: Callable[[Any], Any]
    perform: Callable[[Workspace, Any], object] | None  # None for those that train


KINDS = {
    "set": _Kind(_settings_of(Experiment), Workspace.change),
    "show": _Kind(_settings_of(Display), Workspace.show),
    "train": _Kind(lambda given: _count(given) if given else None, None),
    "present": _Kind(_count, None),
    "restart": _Kind(_nothing, lambda workspace, _: workspace.restart()),
    "new-weights": _Kind(_nothing, lambda workspace, _: workspace.new_weights()),
    "reveal": _Kind(_nothing, lambda workspace, _: workspace.look_at_test()),
    "select-unit": _Kind(_unit, _select_unit),
    "select-example": _Kind(_place, _select_example),
}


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
        if name not in KINDS:
            raise unknown_name("action", name, KINDS)
        return cls(name, KINDS[name].read(value))

    @property
    def trains(self) -> bool:
        return KINDS[self.name].perform is None

    def describe(self) -> str:
        """As the student would do it."""
        if self.name in ("set", "show"):
            controls = (Experiment if self.name == "set" else Display).controls()
            return ", ".join(
                f"set {controls[key].label} to " + controls[key].choices.get(str(given), _as_text(key, given))
                for key, given in self.value.items()
            )
        if self.trains and self.value:
            noun = "epoch" if self.name == "train" else "example"
            return f"train for {self.value} {noun}{'s' * (self.value > 1)}"
        if self.name.startswith("select"):
            return "click a unit" if self.name == "select-unit" else "click an example"
        return f"press {self.name.replace('-', ' ').capitalize()}"

    def steps(self, run: Run) -> int | None:
        """The examples that a training action presents; None for all until the run stops."""
        if self.name == "present" or self.value is None:
            return None if self.value is None else int(self.value)
        return int(self.value) * len(run.problem.train) - run.state.position

    def perform(self, workspace: Workspace, report: Report = no_report) -> None:
        run = workspace.run
        if command := KINDS[self.name].perform:
            command(workspace, self.value)
        elif {"train", "step"} <= workspace.locked:
            workspace.check_unlocked("train")
        elif (steps := self.steps(run)) is not None:
            workspace.train(steps)
        else:
            total = max(run.experiment.epochs, 1)
            workspace.commit(run, run.finished(lambda now: report(now.state.epoch / total)))


def perform(actions: Sequence[Action], workspace: Workspace, report: Report = no_report) -> None:
    for action in actions:
        action.perform(workspace, report)
