"""What can be done with the run bar, the builder and the Train tab."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.experiment.selection import Unit
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.new_run import PATH_KEYS
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.workspace import Workspace
from mlpsim.settings import Settings
from mlpsim.walkthroughs.commands.definitions import ActionKind, Measure, button, read_count


def _settings_of(kind: type[Settings]) -> Callable[[Any], dict[str, Any]]:
    def read(given: Any) -> dict[str, Any]:
        if not isinstance(given, Mapping):
            raise InputError("It needs settings, written like {rate: 0.1, hidden: 5}.")
        kind().updated(given)
        return dict(given)

    return read


def _unit(given: Any) -> Unit | None:
    if given == "none":
        return None
    *layer, number = map(read_count, str(given).split(".", 1))
    return Unit(layer[0] - 1 if layer else 0, number - 1)


def _select_unit(workspace: Workspace, unit: Unit | None) -> None:
    sizes = workspace.run.state.network.sizes[1:]
    if unit and not (unit.layer < len(sizes) and unit.number < sizes[unit.layer]):
        raise InputError(f"The network has no unit {unit.number + 1} in layer {unit.layer + 1}.")
    workspace.select_unit(unit)


def _select_example(workspace: Workspace, place: int) -> None:
    """Select the example at this place in the Examples view, which has the mistakes first."""
    evaluation = workspace.evaluation
    rows = evaluation.part.rows[evaluation.worst_first]
    workspace.select_example(int(rows[min(place, len(rows) - 1)]))


def _place(given: Any) -> int:
    return -1 if given == "last" else read_count(given) - 1


def _as_text(key: str, given: Any) -> str:
    if key in PATH_KEYS:
        return Path(given).name
    return ", ".join(given) if isinstance(given, list) else str(given)


def _setting_them(kind: type[Settings], changes: Mapping[str, Any]) -> str:
    controls = kind.controls()
    return ", ".join(
        f"set {controls[key].label} to " + controls[key].choices.get(str(given), _as_text(key, given))
        for key, given in changes.items()
    )


def _training_for(noun: str, number: int | None) -> str:
    return f"train for {counted(number, noun)}" if number else "press Train"


def _epoch(given: Any) -> int | None:
    if given == "now":
        return None
    return 0 if given == "0" else read_count(given)


MEASURES = {"rewound": Measure("An earlier epoch is on show", lambda w: w.project.future is not None)}
BUTTONS = ("train", "step", "restart", "new-weights", "reveal")
ACTIONS = {
    "set": ActionKind(_settings_of(Experiment), Workspace.change, partial(_setting_them, Experiment)),
    "show": ActionKind(_settings_of(Display), Workspace.show, partial(_setting_them, Display)),
    "train": ActionKind(
        lambda given: read_count(given) if given else None, None, partial(_training_for, "epoch")
    ),
    "present": ActionKind(read_count, None, partial(_training_for, "example")),
    "restart": button("Restart", Workspace.restart),
    "new-weights": button("New weights", Workspace.new_weights),
    "reveal": button("Reveal", Workspace.look_at_test),
    "rewind": ActionKind(
        _epoch,
        Workspace.rewind,
        lambda to: "return to the present" if to is None else f"go back to epoch {to}",
    ),
    "select-unit": ActionKind(_unit, _select_unit, lambda _: "click a unit"),
    "select-example": ActionKind(_place, _select_example, lambda _: "click an example"),
}
