"""Between the published form, whose logistic units give ±0.5, and a Network of ordinary sigmoids.

The two differ only in their biases: w·(y − 0.5) + b = w·y + (b − 0.5·w).
"""

from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.problem import Part, Problem
from mlpsim.learning.cascade.phases import Doubles, PhaseExamples, Table
from mlpsim.network.activations import ACTIVATIONS, Floats
from mlpsim.network.network import Layer, Network


def is_cascade(network: Network) -> bool:
    """Whether each hidden layer is one unit, and every layer reads all that comes before it."""
    return all(layer.units == 1 for layer in network.layers[:-1]) and all(
        layer.sources == slice(0, units.start) for layer, units in network.placed_layers()
    )


def frozen(network: Network) -> Network:
    """With no hidden weight left to learn."""
    hidden = (replace(x, learns=np.zeros(x.weights.shape, np.bool_)) for x in network.layers[:-1])
    return Network(network.inputs, (*hidden, network.layers[-1]))


def learning(layer: Layer) -> NDArray[np.bool_]:
    mask = np.ones(layer.weights.shape, np.bool_)
    for each in (layer.learns, layer.exists):
        if each is not None:
            mask &= each.astype(np.bool_)
    return mask


def centers(network: Network) -> Doubles:
    """What is taken from each input's and hidden unit's value. A bias that is held cannot make up for any."""
    *hidden, outputs = network.layers
    shift = 0.5 * learning(outputs)[:, -1].all()
    return np.concatenate([np.zeros(network.inputs), [shift * (x.activation == "sigmoid") for x in hidden]])


def ordinary(weights: Doubles, network: Network) -> Floats:
    """Of units that read all of `network`'s inputs and hidden units."""
    result = weights.copy()
    result[:, -1] -= (weights[:, :-1] * centers(network)).sum(axis=1)
    return result.astype(np.float32)


def centered(network: Network) -> Doubles:
    """The output weights in the published form."""
    result = network.layers[-1].weights.astype(np.float64)
    result[:, -1] += (result[:, :-1] * centers(network)).sum(axis=1)
    return result


def with_outputs(network: Network, weights: Doubles) -> Network:
    *hidden, outputs = network.layers
    return Network(network.inputs, (*hidden, replace(outputs, weights=ordinary(weights, network))))


def with_unit(network: Network, weights: Doubles, activation: str) -> Network:
    """With a frozen unit on top, which the outputs read through weights of 0."""
    *hidden, outputs = network.layers
    unit = Layer(ordinary(weights[None], network), activation, 0, np.zeros((1, len(weights)), np.bool_))
    learns, exists = (
        None if mask is None else np.insert(mask, -1, True, axis=1)
        for mask in (outputs.learns, outputs.exists)
    )
    wider = replace(outputs, weights=np.insert(outputs.weights, -1, 0, axis=1), learns=learns, exists=exists)
    return Network(network.inputs, (*hidden, unit, wider))


class _Known(NamedTuple):
    hidden: tuple[Layer, ...]
    centers: Doubles
    parts: tuple[PhaseExamples, PhaseExamples]


_known: WeakKeyDictionary[Problem, _Known] = WeakKeyDictionary()


def examples(network: Network, problem: Problem) -> tuple[PhaseExamples, PhaseExamples]:
    """For training and validation. The last tables are kept, since they change only by a row a unit."""
    hidden, shifts, known = network.layers[:-1], centers(network), _known.get(problem)
    if not (
        known
        and known.hidden[: len(hidden)] == hidden[: len(known.hidden)]
        and np.array_equal(known.centers[: len(shifts)], shifts[: len(known.centers)])
    ):
        known = _Known((), shifts, (_bare(problem.train, problem), _bare(problem.validation, problem)))
    training, validation = known.parts
    if len(hidden) < len(known.hidden):  # the window lags behind training, and must not cost it its rows
        rows = [*range(len(shifts)), -1]
        return training._replace(table=training.table[rows]), validation._replace(
            table=validation.table[rows]
        )
    for layer in hidden[len(known.hidden) :]:
        training, validation = (
            part._replace(table=_with_row(part.table, layer, shifts)) for part in (training, validation)
        )
    _known[problem] = _Known(hidden, shifts, (training, validation))
    return training, validation


def _bare(part: Part, problem: Problem) -> PhaseExamples:
    table = np.ones((part.inputs.shape[1] + 1, len(part)), np.float32)
    table[:-1] = part.inputs.T
    classes = part.truth if problem.coding.classes else np.full(len(part), -1)
    return PhaseExamples(table, np.array(part.targets.T, np.float32, order="C"), classes.astype(np.int64))


def _with_row(table: Table, layer: Layer, shifts: Doubles) -> Table:
    weights = layer.weights[0].astype(np.float64)
    weights[-1] += (weights[:-1] * shifts[: layer.fan_in]).sum()
    values = ACTIVATIONS[layer.activation].function(weights @ table) - shifts[layer.fan_in]
    return np.concatenate([table[:-1], values[None].astype(np.float32), table[-1:]])
