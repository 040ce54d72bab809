"""Defines the orders in which weights can be removed."""

from dataclasses import dataclass

import numpy as np

from mlpsim.learning.pruning import flat
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network

ORDERS = {"obd": "saliency", "obs": "Brain Surgeon", "magnitude": "magnitude", "random": "random"}


@dataclass(frozen=True, eq=False)
class Order:
    places: flat.Places  # the first to go first
    weights: Floats | None = None  # a row of all weights after each removal, if the others move
    costs: Floats | None = None  # the rise in error that it expects of each removal, if it has its own

    def applied(self, network: Network, count: int) -> Network:
        if not count:
            return network
        moved = network if self.weights is None else flat.with_values(network, self.weights[count - 1])
        return flat.without(moved, self.places[:count])


def least_first(network: Network, worth: Floats) -> Order:
    places = np.flatnonzero(flat.removable(network))
    return Order(places[np.argsort(worth[places], kind="stable")])


def by_magnitude(network: Network) -> Order:
    return least_first(network, np.abs(flat.values(network)))


def at_random(network: Network, seed: int) -> Order:
    return least_first(network, np.random.default_rng([seed, 1990]).random(len(flat.existing(network))))
