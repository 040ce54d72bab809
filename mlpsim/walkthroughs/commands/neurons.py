"""What can be measured of single neurons, and done to their wires and lines."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.neurons import decision_line, wiring
from mlpsim.experiment.neurons.last_update import last_calculation
from mlpsim.experiment.run import Run
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.neurons.mcculloch_pitts import EXCITATORY, INHIBITORY, MOST_THRESHOLD, NO_LINK
from mlpsim.walkthroughs.commands.definitions import ActionKind, Measure, button


class _Wire(NamedTuple):
    unit: str
    excite: list[str]
    inhibit: list[str]
    threshold: int


def _parts(given: Any) -> list[str]:
    return list(map(str, given)) if isinstance(given, list) else str(given).replace(",", " ").split()


def _read_wire(given: Any) -> _Wire:
    if not isinstance(given, Mapping) or given.keys() - {*_Wire._fields}:
        raise InputError("It needs wires, written like {unit: h1, excite: x1 x2, inhibit: x3, threshold: 2}.")
    threshold = str(given.get("threshold", 1))
    if not (threshold.isdecimal() and int(threshold) <= MOST_THRESHOLD):
        raise InputError(f"A threshold must be a whole number from 0 to {MOST_THRESHOLD}, not '{threshold}'.")
    excite, inhibit = (_parts(given.get(key, "")) for key in ("excite", "inhibit"))
    return _Wire(str(given.get("unit", "output")), excite, inhibit, int(threshold))


def _wired(run: Run, wire: _Wire) -> Run:
    units = {f"h{unit + 1}": (0, unit) for unit in range(wiring.hidden_units(run))}
    units["output"] = len(run.state.network.layers) - 1, 0
    if wire.unit not in units:
        raise unknown_name("unit", wire.unit, units)
    layer, unit = units[wire.unit]
    sources = run.model().source_names(layer)
    links = dict.fromkeys(wire.excite, EXCITATORY) | dict.fromkeys(wire.inhibit, INHIBITORY)
    if unknown := links.keys() - {*sources}:
        raise unknown_name(f"source of {wire.unit}", min(unknown), sources)
    new = wiring.Wires(tuple(links.get(name, NO_LINK) for name in sources), wire.threshold)
    return wiring.rewired(run, layer, unit, new)


def _describe_wire(wire: _Wire) -> str:
    kinds = (("excited", wire.excite), ("inhibited", wire.inhibit))
    links = "".join(f", {verb} by {' and '.join(names)}" for verb, names in kinds if names)
    unit = "the output" if wire.unit == "output" else wire.unit
    return f"give {unit} a threshold of {wire.threshold}{links}"


def _read_line(given: Any) -> decision_line.DecisionLine:
    try:
        first, second, bias = map(float, _parts(given))
    except ValueError:
        raise InputError("It needs two weights and a bias, written like [1, 1, -1.5].") from None
    if not (math.isfinite(first + second + bias) and (first or second)):
        raise InputError("Its numbers must be finite, and the two weights not both zero.")
    return decision_line.DecisionLine(np.array([first, second]), bias)


def _edit_button(name: str, text: str, change: Callable[[Run], Run]) -> ActionKind:
    return button(text, lambda workspace: workspace.intervene(change), [name])


def _train_mistakes(workspace: Workspace) -> int:
    problem, network = workspace.run.problem, workspace.run.state.network
    wrong = problem.coding.answers(network.outputs(problem.train.inputs)) != problem.train.truth
    return int(wrong.sum()) if problem.coding.classes else 0


def _of_links(link: int) -> Callable[[Workspace], int]:
    return lambda w: sum(int((matrix[:, :-1] == link).sum()) for matrix in w.run.state.network.weights)


def _last_delta(workspace: Workspace) -> float:
    update = last_calculation(workspace.run)
    return float(update.delta[0]) if update else math.nan


def _least_error(workspace: Workspace) -> float:
    problem = workspace.run.problem
    inputs = np.column_stack([problem.train.inputs, np.ones(len(problem.train))])
    return problem.score(problem.train, inputs @ np.linalg.lstsq(inputs, problem.train.targets)[0]).error


MEASURES = {
    "train_mistakes": Measure("Training examples that are wrong now, even in mid-epoch", _train_mistakes),
    "excitatory_links": Measure("Excitatory links among McCulloch-Pitts units", _of_links(EXCITATORY)),
    "inhibitory_links": Measure("Inhibitory links among them", _of_links(INHIBITORY)),
    "output_bias": Measure(
        "The first output's bias", lambda w: float(w.run.state.network.weights[-1][0, -1])
    ),
    "last_delta": Measure("t − y in a single neuron's last step; t for Hebb's rule", _last_delta),
    "least_error": Measure("Training error of the least-squares solution for linear outputs", _least_error),
}
BUTTONS = ("add-unit", "remove-unit", "one-example", "flip-line")
ACTIONS = {
    "wire": ActionKind(
        _read_wire, lambda w, wire: w.intervene(lambda run: _wired(run, wire)), _describe_wire
    ),
    "add-unit": _edit_button("add-unit", "Add a unit", wiring.with_unit_added),
    "remove-unit": _edit_button("remove-unit", "Remove a unit", wiring.with_unit_removed),
    "line": ActionKind(
        _read_line,
        lambda w, line: w.intervene(lambda run: decision_line.with_line(run, 0, line)),
        lambda _: "drag the line",
    ),
    "flip-line": _edit_button("flip-line", "Flip sides", lambda run: decision_line.flipped(run, 0)),
}
