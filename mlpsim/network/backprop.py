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


def deltas(network: Network, nets: Floats, values: Floats, targets: Floats, cross_entropy: bool) -> Floats:
    """Return δ = −∂E/∂net for every unit: its share of the blame, passed back from the outputs."""
    outputs = network.places[-1]
    blame = np.zeros_like(values)  # −∂E/∂value
    blame[:, outputs] = targets - values[:, outputs]
    delta = np.zeros_like(values)
    for layer, units in reversed(list(network.placed_layers())):
        if cross_entropy and units == outputs:
            delta[:, units] = blame[:, units]  # the error's own slope cancels the unit's
        else:
            slope = ACTIVATIONS[layer.activation].slope(nets[:, units], values[:, units])
            delta[:, units] = slope * blame[:, units]
        blame[:, layer.sources] += delta[:, units] @ layer.weights[:, :-1]
    return delta


def gradients(network: Network, inputs: Floats, targets: Floats, cross_entropy: bool = False) -> list[Floats]:
    """Return ∂E/∂w = −δ·x for each layer, summed over the examples. A bias is a weight whose x is 1."""
    nets, values = network.forward(inputs)
    delta = deltas(network, nets, values, targets, cross_entropy)
    ones = np.ones((len(inputs), 1))
    return [
        -delta[:, units].T @ np.hstack([values[:, layer.sources], ones])
        for layer, units in network.placed_layers()
    ]


def descend(layer: Layer, gradient: Floats, last_step: Floats, descent: Descent) -> tuple[Floats, Floats]:
    """Return the layer's new weights, and the step Δw = −η·g + α·Δw_prev that momentum will remember."""
    shrinkable = layer.weights.astype(np.float64)
    shrinkable[:, -1] = 0  # neither decay nor the penalty touches a bias
    learns = 1.0 if layer.learns is None else layer.learns.astype(np.float64)
    step = learns * (-descent.rate * (gradient + 2 * descent.l2 * shrinkable) + descent.momentum * last_step)
    return layer.weights + step - learns * descent.decay * shrinkable, step
