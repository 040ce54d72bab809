"""Finds where a network's net inputs fall on its activation functions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.hidden_space.projection import finite, sample_of
from mlpsim.experiment.hidden_space.unit_layers import column_names, column_of, unit_layers
from mlpsim.experiment.selection import Unit
from mlpsim.network.activations import ACTIVATIONS, Floats

# These depend on the whole layer. Each is a function of one number: by how much a unit leads its rivals.
_LEAD_NAMES = {"softmax": "net − ln Σ exp(other nets)", "winner": "net − largest other net"}


class UnitGroup(NamedTuple):
    """Units of one layer that have the same activation function."""

    name: str
    activation: str
    columns: NDArray[np.int64]  # their places in a row of `Network.forward`'s results


def values_and_slopes(activation: str, nets: Floats) -> tuple[Floats, Floats]:
    """Return the function and its derivative. Softmax is taken against one rival whose net input is zero."""
    with np.errstate(all="ignore"):
        values = ACTIVATIONS[activation].function(np.stack([nets, np.zeros_like(nets)], axis=-1))[..., 0]
        return values, ACTIVATIONS[activation].slope(nets, values)


def argument_name(activation: str) -> str:
    return _LEAD_NAMES.get(activation, "net input")


def unit_groups(evaluation: Evaluation) -> list[UnitGroup]:
    """Return a group for each layer, or several for a layer of mixed units, as a cascade may have."""
    network, groups = evaluation.network, []
    for layer in unit_layers(evaluation):
        places: dict[str, list[slice]] = {}
        for index in layer.layers:
            places.setdefault(network.layers[index].activation, []).append(network.places[index])
        groups += [UnitGroup(layer.name, name, np.r_[tuple(units)]) for name, units in places.items()]
    return groups


def group_number(evaluation: Evaluation, wanted: int, unit: Unit | None) -> int:
    """Return the number, from 1, of the selected unit's group, or else the nearest to `wanted`."""
    groups, column = unit_groups(evaluation), column_of(evaluation.network, unit)
    for number, group in enumerate(groups, start=1):
        if column is not None and column in group.columns:
            return number
    return min(wanted, len(groups))


def plotted_group(evaluation: Evaluation, wanted: int, unit: Unit | None) -> UnitGroup:
    """Return the selected unit alone, or else the group with the `wanted` number."""
    group = unit_groups(evaluation)[group_number(evaluation, wanted, unit) - 1]
    column = column_of(evaluation.network, unit)
    if column is None:
        return group
    return UnitGroup(column_names(evaluation)[column], group.activation, np.array([column]))


def training_nets(evaluation: Evaluation, group: UnitGroup) -> Floats:
    """Return the group's net inputs as [example, unit], for a fixed sample of the training examples."""
    sample = sample_of(evaluation)
    return _arguments(evaluation, group, sample.nets[: len(sample.targets)])


def example_nets(evaluation: Evaluation, group: UnitGroup, inputs: Floats) -> Floats:
    """Return the net input of each of the group's units, for one example's unscaled inputs."""
    with np.errstate(all="ignore"):  # a diverged network overflows
        nets, _ = evaluation.network.forward(evaluation.run.problem.scaling.apply(inputs[None]))
    return np.asarray(_arguments(evaluation, group, nets)[0])


def _arguments(evaluation: Evaluation, group: UnitGroup, nets: Floats) -> Floats:
    """Return the numbers for which `values_and_slopes` gives these units' true values."""
    if group.activation not in _LEAD_NAMES:
        return finite(nets[:, group.columns])
    leads = np.zeros(nets.shape)
    for layer, units in evaluation.network.placed_layers():
        if layer.activation == group.activation:
            leads[:, units] = _leads(finite(nets[:, units]), group.activation)
    return finite(leads[:, group.columns])


def _leads(nets: Floats, activation: str) -> Floats:
    """Return each unit's net input, less the combined net input of those before it and those after it."""
    combine = np.logaddexp if activation == "softmax" else np.maximum
    padded = np.pad(nets, ((0, 0), (1, 1)), constant_values=-np.inf)
    before = combine.accumulate(padded, axis=1)[:, :-2]
    after = combine.accumulate(padded[:, ::-1], axis=1)[:, ::-1][:, 2:]
    return np.asarray(nets - combine(before, after))
