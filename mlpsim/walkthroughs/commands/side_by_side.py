"""What can be measured and done with two networks side by side."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from mlpsim.errors import InputError
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.side_by_side.differences import SIDE_NAMES, setting_differences
from mlpsim.experiment.side_by_side.pairing import pair_with_change
from mlpsim.experiment.studies import run_list
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs.commands.definitions import ActionKind, Measure, Value, read_count


def _read_changes(given: Any) -> dict[str, Any]:
    if not (isinstance(given, Mapping) and given):
        raise InputError("It needs the settings in which B differs, written like {momentum: 0.9}.")
    Experiment().updated(given)
    return dict(given)


def _read_run_numbers(given: Any) -> list[int]:
    if not (isinstance(given, list) and len(given) == 2):
        raise InputError("It needs the numbers of two runs, written like [1, 2].")
    return [read_count(each) for each in given]


def _read_side(given: Any) -> int:
    if str(given).upper() not in SIDE_NAMES:
        raise InputError(f"It needs a side, which is a or b, not '{given}'.")
    return SIDE_NAMES.index(str(given).upper())


def _compare_with(workspace: Workspace, changes: dict[str, Any]) -> None:
    workspace.start_pair(*pair_with_change(workspace.run, changes))


def _compare_runs(workspace: Workspace, numbers: list[int]) -> None:
    workspace.start_pair(*run_list.restored_pair(workspace.project, numbers[0], numbers[1]))


def _on_a_pair(command: Callable[[Workspace, int], None], workspace: Workspace, side: int) -> None:
    if workspace.project.partner is None:
        raise InputError("No two networks are side by side.")
    command(workspace, side)


def _differing_keys(workspace: Workspace) -> str:
    if workspace.project.partner is None:
        return ""
    return ", ".join(each.key for each in setting_differences(*workspace.project.runs))


def _open_side(workspace: Workspace) -> str:
    return SIDE_NAMES[workspace.project.open_side].lower() if workspace.project.partner else ""


def _of_side(side: int, read: Callable[[Run], Value], workspace: Workspace) -> Value:
    return read(workspace.project.runs[side]) if workspace.project.partner else math.nan


_SIDE_MEASURES: dict[str, tuple[str, Callable[[Run], Value]]] = {
    "epoch": ("Epochs done", lambda run: run.state.epoch),
    "train_error": ("Training error", lambda run: run.state.latest.scores.train_error),
    "train_accuracy": ("Training accuracy", lambda run: run.state.latest.scores.train_accuracy),
    "validation_error": ("Validation error", lambda run: run.state.latest.scores.validation_error),
    "validation_accuracy": ("Validation accuracy", lambda run: run.state.latest.scores.validation_accuracy),
}
BUTTONS = ("compare-with", "keep-side")
ACTIONS = {
    "compare-with": ActionKind(
        _read_changes,
        _compare_with,
        lambda changes: (
            f"press Compare with a change, and choose {Experiment().updated(changes).describe(changes)}"
        ),
        slow=True,
    ),
    "compare-runs": ActionKind(
        _read_run_numbers,
        _compare_runs,
        lambda numbers: f"put runs {numbers[0]} and {numbers[1]} side by side",
        slow=True,
    ),
    "open-side": ActionKind(
        _read_side,
        partial(_on_a_pair, Workspace.open_side),
        lambda side: f"show the settings of {SIDE_NAMES[side]}",
    ),
    "keep-side": ActionKind(
        _read_side,
        partial(_on_a_pair, Workspace.keep_side),
        lambda side: f"press Go on with {SIDE_NAMES[side]}",
    ),
}
MEASURES = {
    "paired": Measure("Two networks are side by side", lambda w: w.project.partner is not None),
    "pair_done": Measure(
        "Both sides have stopped", lambda w: bool(w.project.partner) and not w.lockstep.going
    ),
    "pair_differs": Measure("The settings in which the sides differ", _differing_keys),
    "open_side": Measure("The side that the builder shows: 'a' or 'b'", _open_side),
    **{
        f"{name.lower()}_{key}": Measure(f"{about} of side {name}", partial(_of_side, side, read))
        for side, name in enumerate(SIDE_NAMES)
        for key, (about, read) in _SIDE_MEASURES.items()
    },
}
