"""Chooses which links a diagram draws, since all those of a large network would only be a tangle."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.selection import Unit
from mlpsim.network.network import Layer, Network

MOST_LINKS = 90  # into one layer
_FEWEST_LINKS = 12


class DrawnLinks(NamedTuple):
    weights: list[Weight]  # the weakest first
    are_all: bool  # whether the layer has no other links


def strongest_links(network: Network, layer: int, gap: float) -> DrawnLinks:
    """Return the links to draw into a layer, across a gap of this width. A small layer lists cut ones too."""
    target = network.layers[layer]
    sizes = _sizes(target)
    present = int(np.count_nonzero(sizes >= 0))
    most = MOST_LINKS
    if present > MOST_LINKS:  # in a narrow gap, even those would merge into a band
        most = int(np.clip(gap / 2.5, _FEWEST_LINKS, MOST_LINKS))
    count = sizes.size if sizes.size <= MOST_LINKS else min(present, most)
    weights = [Weight(layer, *divmod(place, target.fan_in)) for place in _largest(sizes.ravel(), count)]
    return DrawnLinks(weights, present <= most)


def links_of(network: Network, unit: Unit) -> list[Weight]:
    """Return the strongest links that arrive at a unit or leave it. An input is a unit of layer −1."""
    place = unit.number + (network.places[unit.layer].start if unit.layer >= 0 else 0)
    links = []
    for index, layer in enumerate(network.layers):
        if index == unit.layer:
            links += [Weight(index, unit.number, i) for i in _largest(_sizes(layer)[unit.number], MOST_LINKS)]
        elif layer.sources.start <= place < layer.sources.stop:
            source = place - layer.first_source
            links += [Weight(index, i, source) for i in _largest(_sizes(layer)[:, source], MOST_LINKS)]
    return links


def link_limit(network: Network, layers: Iterable[int]) -> float:
    """Return the weight at which the scale of these layers' links ends."""
    return max((float(np.abs(network.layers[i].weights[:, :-1]).max()) for i in layers), default=0) or 1.0


def _sizes(layer: Layer) -> NDArray[np.floating]:
    """Return the size of each link's weight, or −1 for a link that is cut."""
    sizes = np.nan_to_num(np.abs(layer.weights[:, :-1]), copy=False)
    return sizes if layer.exists is None else np.where(layer.exists[:, :-1], sizes, -1.0)


def _largest(sizes: NDArray[np.floating], count: int) -> list[int]:
    """Return the places of the `count` largest sizes, the smallest of them first."""
    if count == 0:
        return []
    places = np.argpartition(sizes, -count)[-count:] if len(sizes) > count else np.arange(len(sizes))
    return [int(place) for place in places[np.argsort(sizes[places], kind="stable")]]
