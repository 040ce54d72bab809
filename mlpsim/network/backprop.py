"""Implements backpropagation to be read. kernels/backprop.py does the same fast, and is tested against this.

Every array has a row for each example, so the same lines serve one example or a whole batch.
"""

from typing import NamedTuple

import numpy as np

from mlpsim.network.activations import ACTIVATIONS, Floats
from mlpsim.network.network import Layer, Network


class Descent(NamedTuple):
    """These settings say how a gradient becomes a change of weights."""

    rate: float
    momentum: float = 0.0
    decay: float = 0.0
    l2: float = 0.0
    l1: float = 0.0
    nesterov: bool = False


def deltas(
    network: Network,
    nets: Floats,
    values: Floats,
    targets: Floats,
    cross_entropy: bool,
    kept: Floats | None = None,
) -> Floats:
    """Return δ = −∂E/∂net for every unit: its share of the blame, passed back from the outputs.

    `kept` has the factors of dropout that the values were computed with.
    """
    outputs = network.places[-1]
    blame = np.zeros_like(values)  # −∂E/∂value
    blame[:, outputs] = targets - values[:, outputs]
    delta = np.zeros_like(values)
    for layer, units in reversed(list(network.placed_layers())):
        activation, net = ACTIVATIONS[layer.activation], nets[:, units]
        if cross_entropy and units == outputs:
            delta[:, units] = blame[:, units]  # the error's own slope cancels the unit's
        elif kept is None:
            delta[:, units] = activation.slope(net, values[:, units]) * blame[:, units]
        else:
            delta[:, units] = (
                activation.slope(net, activation.function(net)) * kept[:, units] * blame[:, units]
            )
        blame[:, layer.sources] += delta[:, units] @ layer.weights[:, :-1]
    return delta


def gradients(
    network: Network,
    inputs: Floats,
    targets: Floats,
    cross_entropy: bool = False,
    kept: Floats | None = None,
    example_weights: Floats | None = None,
) -> list[Floats]:
    """Return ∂E/∂w = −δ·x for each layer, summed over the examples. A bias is a weight whose x is 1."""
    nets, values = network.forward(inputs, kept)
    delta = deltas(network, nets, values, targets, cross_entropy, kept)
    if example_weights is not None:
        delta *= example_weights[:, None]
    ones = np.ones((len(inputs), 1))
    return [
        -delta[:, units].T @ np.hstack([values[:, layer.sources], ones])
        for layer, units in network.placed_layers()
    ]


def without_biases(layer: Layer) -> Floats:
    """Return the weights with zeros for the biases, which neither decay nor a penalty touches."""
    shrinkable = layer.weights.astype(np.float64)
    shrinkable[:, -1] = 0
    return shrinkable


def with_penalties(gradient: Floats, shrinkable: Floats, descent: Descent) -> Floats:
    """Return the slope of the error together with the penalties γ·Σw² and λ·Σ|w|."""
    return np.asarray(gradient + 2 * descent.l2 * shrinkable + descent.l1 * np.sign(shrinkable))


def move(step: Floats, last_step: Floats, descent: Descent) -> Floats:
    """Return how far a step moves the weights. Nesterov's momentum looks ahead by the step's own momentum."""
    return step + descent.momentum * (step - last_step) if descent.nesterov else step


def descend(layer: Layer, gradient: Floats, last_step: Floats, descent: Descent) -> tuple[Floats, Floats]:
    """Return the layer's new weights, and the step Δw = −η·g + α·Δw_prev that momentum will remember."""
    shrinkable = without_biases(layer)
    learns = 1.0 if layer.learns is None else layer.learns.astype(np.float64)
    step = -descent.rate * with_penalties(gradient, shrinkable, descent) + descent.momentum * last_step
    moved = layer.weights + learns * move(step, last_step, descent)
    return moved - learns * descent.decay * shrinkable, learns * step
