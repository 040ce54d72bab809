"""Converts between the published form, whose logistic units give ±0.5, and a Network of ordinary sigmoids.

The two differ only in their biases: w·(y − 0.5) + b = w·y + (b − 0.5·w).
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlpsim.data.problem import Part, Problem
from mlpsim.learning.cascade.phases import Doubles, PhaseExamples, Table
from mlpsim.memo import memo
from mlpsim.network.activations import ACTIVATIONS, Floats
from mlpsim.network.network import Layer, Network


def is_cascade(network: Network) -> bool:
    """Return whether each hidden layer is one unit, and every layer reads all that comes before it."""
    return all(layer.units == 1 for layer in network.layers[:-1]) and all(
        layer.sources == slice(0, units.start) for layer, units in network.placed_layers()
    )


def frozen(network: Network) -> Network:
    """Return the network with no hidden weight left to learn."""
    hidden = (replace(x, learns=np.zeros(x.weights.shape, np.bool_)) for x in network.layers[:-1])
    return Network(network.inputs, (*hidden, network.layers[-1]))


def centers(network: Network) -> Doubles:
    """Return what is subtracted from each input and hidden unit. It is 0 if an output's bias is held."""
    *hidden, outputs = network.layers
    shift = 0.5 * outputs.learning[:, -1].all()
    return np.concatenate([np.zeros(network.inputs), [shift * (x.activation == "sigmoid") for x in hidden]])


def ordinary(weights: Doubles, network: Network) -> Floats:
    """Convert from the published form the weights of units that read all inputs and hidden units."""
    result = weights.copy()
    result[:, -1] -= (weights[:, :-1] * centers(network)).sum(axis=1)
    return result.astype(np.float32)


def centered(network: Network) -> Doubles:
    """Return the output weights in the published form."""
    result = network.layers[-1].weights.astype(np.float64)
    result[:, -1] += (result[:, :-1] * centers(network)).sum(axis=1)
    return result


def with_outputs(network: Network, weights: Doubles) -> Network:
    *hidden, outputs = network.layers
    return Network(network.inputs, (*hidden, replace(outputs, weights=ordinary(weights, network))))


def with_unit(network: Network, weights: Doubles, activation: str) -> Network:
    """Return the network with a frozen unit on top, which the outputs read through weights of 0."""
    *hidden, outputs = network.layers
    unit = Layer(ordinary(weights[None], network), activation, 0, np.zeros((1, len(weights)), np.bool_))
    learns, exists = (
        None if mask is None else np.insert(mask, -1, True, axis=1)
        for mask in (outputs.learns, outputs.exists)
    )
    wider = replace(outputs, weights=np.insert(outputs.weights, -1, 0, axis=1), learns=learns, exists=exists)
    return Network(network.inputs, (*hidden, unit, wider))


class _CachedTables(NamedTuple):
    hidden: tuple[Layer, ...]
    centers: Doubles
    parts: tuple[PhaseExamples, PhaseExamples]


@memo
def _cache(problem: Problem) -> dict[str, _CachedTables]:
    return {}


def examples(network: Network, problem: Problem) -> tuple[PhaseExamples, PhaseExamples]:
    """Return the training and validation tables. They are cached, since a new unit only adds a row."""
    hidden, shifts, known = network.layers[:-1], centers(network), _cache(problem).get("last")
    if not (
        known
        and known.hidden[: len(hidden)] == hidden[: len(known.hidden)]
        and np.array_equal(known.centers[: len(shifts)], shifts[: len(known.centers)])
    ):
        known = _CachedTables(
            (), shifts, (_without_units(problem.train, problem), _without_units(problem.validation, problem))
        )
    training, validation = known.parts
    if len(hidden) < len(known.hidden):  # the window lags behind training, and must not cost it its rows
        rows = [*range(len(shifts)), -1]
        training, validation = (part._replace(table=part.table[rows]) for part in known.parts)
        return training, validation
    for layer in hidden[len(known.hidden) :]:
        training, validation = (
            part._replace(table=_with_row(part.table, layer, shifts)) for part in (training, validation)
        )
    _cache(problem)["last"] = _CachedTables(hidden, shifts, (training, validation))
    return training, validation


def _without_units(part: Part, problem: Problem) -> PhaseExamples:
    table = np.ones((part.inputs.shape[1] + 1, len(part)), np.float32)
    table[:-1] = part.inputs.T
    classes = part.truth if problem.coding.classes else np.full(len(part), -1)
    return PhaseExamples(table, np.array(part.targets.T, np.float32, order="C"), classes.astype(np.int64))


def _with_row(table: Table, layer: Layer, shifts: Doubles) -> Table:
    weights = layer.weights[0].astype(np.float64)
    weights[-1] += (weights[:-1] * shifts[: layer.fan_in]).sum()
    values = ACTIVATIONS[layer.activation].function(weights @ table) - shifts[layer.fan_in]
    return np.concatenate([table[:-1], values[None].astype(np.float32), table[-1:]])
