"""What can be measured of one example's steps, and done to weights by hand."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.backprop_steps import current_stage, weight_edits
from mlpsim.experiment.backprop_steps.current_stage import CurrentStage
from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.selection import Unit
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs.commands.definitions import ActionKind, Measure, Value, button, read_count

Link = tuple[str, str]  # the names of its source and its unit


def _read_link(given: Any) -> Link:
    source, _, unit = str(given).partition(" to ")
    if not (isinstance(given, str) and source and unit):
        raise InputError(f"It needs a weight, written like 'x1 to h2' or 'bias to output', not '{given}'.")
    return source.strip(), unit.strip()


def _read_weights(given: Any) -> dict[Link, float]:
    if not (isinstance(given, Mapping) and given):
        raise InputError("It needs weights, written like {x1 to h1: 1, bias to h1: -0.5}.")
    return {_read_link(link): weight_edits.weight_from(value) for link, value in given.items()}


def _unit(workspace: Workspace, name: str) -> Unit:
    now = CurrentStage.of(workspace)
    units = {
        now.unit_name(index, number): Unit(index, number)
        for index, layer in enumerate(now.network.layers)
        for number in range(layer.units)
    }
    if name not in units:
        raise unknown_name("unit", name, units)
    return units[name]


def _weight(workspace: Workspace, link: Link) -> Weight:
    unit = _unit(workspace, link[1])
    sources = CurrentStage.of(workspace).source_names(unit.layer)
    if link[0] not in sources:
        raise unknown_name(f"source of {link[1]}", link[0], sources)
    return Weight(*unit, sources.index(link[0]))


def _set_weights(workspace: Workspace, weights: dict[Link, float]) -> None:
    gesture = object()
    for link, value in weights.items():
        weight_edits.set_weight(workspace, _weight(workspace, link), value, gesture)


def _select_weight(workspace: Workspace, link: Link) -> None:
    at = _weight(workspace, link)
    current_stage.select(workspace, Unit(at.layer, at.unit), at.source)


def _select_training(workspace: Workspace, number: int) -> None:
    rows = workspace.run.problem.train.rows
    if number > len(rows):
        raise InputError(f"There are only {len(rows):,} training examples.")
    workspace.select_example(int(rows[number - 1]))


def _on_link(verb: str, command: Callable[[Workspace, Weight, bool], object]) -> ActionKind:
    return ActionKind(
        _read_link,
        lambda w, link: command(w, _weight(w, link), True),
        lambda link: f"{verb} {' → '.join(link)}",
    )


def _measure(about: str, read: Callable[[CurrentStage], Value]) -> Measure:
    return Measure(about, lambda workspace: read(CurrentStage.of(workspace)))


def _place(now: CurrentStage) -> int:
    return now.trace.place(now.weight.layer, now.weight.unit)


def _pattern(unit: int, now: CurrentStage) -> str:
    """Return where a hidden unit is on, such as "0111" for OR. A long truth table is cut short."""
    values = now.network.forward(now.run.problem.train.inputs[:64])[1][:, now.network.places[0]]
    return "".join(str(int(value > 0.5)) for value in values[:, unit : unit + 1].ravel())


def _delta(unit: int, now: CurrentStage) -> float:
    return float(now.trace.deltas[now.trace.place(0, unit)]) if unit < now.network.sizes[1] else math.nan


def _example_number(now: CurrentStage) -> int:
    return int(np.searchsorted(now.run.problem.train.rows, now.row)) + 1 if now.split == "train" else 0


MEASURES = {
    "example_error": _measure("The selected example's own error", lambda now: now.trace.error),
    "example_output": _measure(
        "Its first output", lambda now: float(now.trace.values[now.network.places[-1].start])
    ),
    "unit_output": _measure("The selected unit's output for it", lambda n: float(n.trace.values[_place(n)])),
    "unit_delta": _measure("The selected unit's δ for it", lambda n: float(n.trace.deltas[_place(n)])),
    "link_name": _measure(
        "The selected weight, as 'x1 to h2'", lambda now: now.weight_name(now.weight).replace("→", "to")
    ),
    "link_weight": _measure("Its value", lambda now: now.trace.weight(now.weight)),
    "link_gradient": _measure("Its ∂E/∂w for the selected example", lambda n: n.trace.gradient(n.weight)),
    "link_nudged": _measure("The same by a finite difference", lambda n: n.trace.finite_difference(n.weight)),
    "training_example": _measure("The selected example's place in training, from 1; else 0", _example_number),
    "h1_delta": _measure("The first hidden unit's δ for it", partial(_delta, 0)),
    "h2_delta": _measure("The second's", partial(_delta, 1)),
    "h1_pattern": _measure(
        "Where the first is above 0.5, by training example, as '0111'", partial(_pattern, 0)
    ),
    "h2_pattern": _measure("Where the second is", partial(_pattern, 1)),
}
BUTTONS = (
    *("previous-stage", "next-stage", "next-example", "apply-step"),
    *("edit-weight", "freeze", "cut", "switch-off"),
)
ACTIONS = {
    "next-stage": button("Next", partial(current_stage.move_stage, by=1)),
    "previous-stage": button("Back", partial(current_stage.move_stage, by=-1)),
    "next-example": button("Next example", current_stage.next_example),
    "apply-step": button("Apply", current_stage.apply_step),
    "training-example": ActionKind(read_count, _select_training, lambda n: f"choose training example {n}"),
    "select-weight": ActionKind(_read_link, _select_weight, lambda link: f"click {' → '.join(link)}"),
    "set-weights": ActionKind(
        _read_weights,
        _set_weights,
        lambda weights: "set " + ", ".join(f"{' → '.join(link)} to {w:g}" for link, w in weights.items()),
    ),
    "freeze": _on_link("freeze", weight_edits.freeze),
    "cut": _on_link("cut", weight_edits.cut),
    "switch-off": ActionKind(
        str,
        lambda w, name: weight_edits.switch_off(w, _unit(w, name), True),
        lambda name: f"switch {name} off",
    ),
}
