"""Treats a network's weights as one vector, layer by layer and row by row, to rank them together."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.network.activations import Floats
from mlpsim.network.network import Network

Mask = NDArray[np.bool_]
Places = NDArray[np.intp]


def joined(matrices: Iterable[NDArray[Any]]) -> NDArray[Any]:
    return np.concatenate([matrix.ravel() for matrix in matrices])


def matrices(network: Network, flat: NDArray[Any]) -> list[NDArray[Any]]:
    parts = np.split(flat, np.cumsum([each.size for each in network.weights])[:-1])
    return [part.reshape(each.shape) for part, each in zip(parts, network.weights, strict=True)]


def values(network: Network) -> Floats:
    return joined(network.weights).astype(np.float64)


def existing(network: Network) -> Mask:
    return joined(layer.existing for layer in network.layers)


def learning(network: Network) -> Mask:
    return joined(layer.learning for layer in network.layers)


def biases(network: Network) -> Mask:
    return joined(np.tile(np.arange(x.fan_in + 1) == x.fan_in, x.units) for x in network.layers)


def voting_layer_count(network: Network) -> int:
    """Return how many of the last layers only add up a committee's members, and so were not learned."""
    last = network.layers[-1]
    if last.activation != "linear" or last.learns is None or last.learns.any():
        return 0
    ballots = takewhile(
        lambda x: x.activation in ("threshold", "winner") and x.learns is not None and not x.learns.any(),
        reversed(network.layers[:-1]),
    )
    return min(1 + len(list(ballots)), len(network.layers) - 1)


def in_voting_layers(network: Network) -> Mask:
    first = len(network.layers) - voting_layer_count(network)
    return joined(np.full(x.weights.shape, index >= first) for index, x in enumerate(network.layers))


def with_soft_ballots(network: Network) -> Network:
    """Return the network with smooth votes. A hard vote has no slope, so all weights would seem worthless."""
    first, soft = (
        len(network.layers) - voting_layer_count(network),
        {"threshold": "sigmoid", "winner": "linear"},
    )
    ballots = (replace(x, activation=soft.get(x.activation, x.activation)) for x in network.layers[first:])
    return Network(network.inputs, (*network.layers[:first], *ballots))


def removable(network: Network) -> Mask:
    """Return the mask of the weights that may go. A bias always stays, and so does a member's vote."""
    return existing(network) & ~biases(network) & ~in_voting_layers(network)


def with_values(network: Network, flat: Floats) -> Network:
    parts = zip(matrices(network, flat), network.weights, strict=True)
    return network.with_weights([new.astype(old.dtype) for new, old in parts])


def without(network: Network, places: Places) -> Network:
    """Return the network with these weights at zero for good."""
    exists = existing(network)
    exists[places] = False
    masks = zip(matrices(network, exists), matrices(network, learning(network) & exists), strict=True)
    layers = (
        replace(layer, weights=np.where(kept, layer.weights, 0), exists=kept, learns=learns)
        for layer, (kept, learns) in zip(network.layers, masks, strict=True)
    )
    return Network(network.inputs, tuple(layers))


def by_source(network: Network, flat: NDArray[Any]) -> Floats:
    """Return, for each input and then each unit, the sum over the weights that leave it."""
    sums = np.zeros(network.places[-1].stop)
    for layer, own in zip(network.layers, matrices(network, flat), strict=True):
        sums[layer.sources] += own[:, :-1].sum(axis=0)
    return sums


def fan_out(network: Network) -> Floats:
    return by_source(network, existing(network))
