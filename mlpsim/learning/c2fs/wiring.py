"""Builds the cascade that C2FS grows. Every layer reads all before it, but most weights do not exist."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.problem import Problem
from mlpsim.learning.cascade.wiring import is_cascade
from mlpsim.network.activations import Floats
from mlpsim.network.network import Layer, Network


def hidden_unit(weights: Floats, exists: NDArray[np.bool_]) -> Layer:
    """Return a layer of one tanh unit, which is frozen from the moment it is installed."""
    return Layer(np.asarray(weights, np.float32), "tanh", 0, np.zeros_like(exists), exists)


def output_layer(weights: Floats, exists: NDArray[np.bool_], problem: Problem) -> Layer:
    activation = "sigmoid" if problem.coding.classes else "linear"
    return Layer(np.asarray(weights, np.float32), activation, 0, exists, exists)


def unconnected(problem: Problem) -> Network:
    """Return a network that has only the outputs' biases, which give the mean target."""
    inputs, mean = problem.train.inputs.shape[1], problem.train.targets.mean(axis=0, dtype=np.float64)
    weights = np.zeros((len(mean), inputs + 1))
    share = np.clip(mean, 1e-3, 1 - 1e-3)
    weights[:, -1] = np.log(share / (1 - share)) if problem.coding.classes else mean
    exists = np.zeros(weights.shape, np.bool_)
    exists[:, -1] = True
    return Network(inputs, (output_layer(weights, exists, problem),))


def used_inputs(network: Network) -> NDArray[np.int64]:
    used = np.vstack([layer.existing[:, : network.inputs] for layer in network.layers])
    return np.flatnonzero(used.any(axis=0))


def is_grown_here(network: Network) -> bool:
    """Return whether it is a cascade of single tanh units, whose outputs read no input."""
    *hidden, outputs = network.layers
    tanh = all(layer.activation == "tanh" for layer in hidden)
    return tanh and is_cascade(network) and not outputs.existing[:, : network.inputs].any()


class Packed(NamedTuple):
    """This is a network without the columns of unused inputs, so that a run can keep one for every round."""

    inputs: NDArray[np.int64]
    weights: NDArray[np.float32]  # a row a unit: those inputs, the hidden units, the bias; NaN for none


def packed(network: Network) -> Packed:
    inputs, hidden = used_inputs(network), len(network.layers) - 1
    rows = []
    for layer in network.layers:
        row = np.full((layer.units, network.inputs + hidden + 1), np.nan, np.float32)
        row[:, [*range(layer.fan_in), -1]] = np.where(layer.existing, layer.weights, np.nan)
        rows.append(row[:, [*inputs, *range(network.inputs, row.shape[1])]])
    return Packed(inputs, np.vstack(rows))


def unpacked(pack: Packed, problem: Problem) -> Network:
    inputs, hidden = problem.train.inputs.shape[1], pack.weights.shape[1] - len(pack.inputs) - 1
    full = np.full((len(pack.weights), inputs + hidden + 1), np.nan, np.float32)
    full[:, [*pack.inputs, *range(inputs, full.shape[1])]] = pack.weights
    rows = [np.ascontiguousarray(full[[unit]][:, [*range(inputs + unit), -1]]) for unit in range(hidden)]
    layers = [hidden_unit(np.nan_to_num(row), ~np.isnan(row)) for row in rows]
    outputs = output_layer(np.nan_to_num(full[hidden:]), ~np.isnan(full[hidden:]), problem)
    return Network(inputs, (*layers, outputs))
