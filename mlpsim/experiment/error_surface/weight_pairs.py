"""Addresses and names single weights, and chooses the two to look at."""

from typing import NamedTuple

import numpy as np

from mlpsim.experiment.prediction.model import Model
from mlpsim.experiment.run import Run
from mlpsim.learning.pruning import flat
from mlpsim.network.network import Network


class WeightAddress(NamedTuple):
    layer: int
    unit: int
    source: int  # the bias is last

    @classmethod
    def read(cls, address: str | None, network: Network) -> "WeightAddress | None":
        """Parse an address. Return None if the network has no such weight, as when it was for another."""
        if address is None:
            return None
        *numbers, source = address.split(".")
        layer, unit = (int(number) - 1 for number in numbers)
        if layer >= len(network.layers) or unit >= network.layers[layer].units:
            return None
        fan_in = network.layers[layer].fan_in
        if source == "bias":
            return cls(layer, unit, fan_in)
        return cls(layer, unit, int(source) - 1) if int(source) <= fan_in else None

    @classmethod
    def at(cls, place: int, network: Network) -> "WeightAddress":
        layer = 0
        while place >= network.weights[layer].size:
            place, layer = place - network.weights[layer].size, layer + 1
        return cls(layer, *divmod(place, network.layers[layer].fan_in + 1))

    def place(self, network: Network) -> int:
        """Return the index of this weight among all the weights as one vector."""
        before = sum(weights.size for weights in network.weights[: self.layer])
        return before + self.unit * (network.layers[self.layer].fan_in + 1) + self.source

    def address(self, network: Network) -> str:
        source = "bias" if self.source >= network.layers[self.layer].fan_in else self.source + 1
        return f"{self.layer + 1}.{self.unit + 1}.{source}"

    def name(self, model: Model) -> str:
        source = [*model.source_names(self.layer), "bias"][self.source]
        return f"{source} → {model.unit_names(self.layer)[self.unit]}"


Pair = tuple[WeightAddress, WeightAddress]


def chosen_pair(network: Network, across: str | None, up: str | None) -> Pair:
    """Return two different weights. The usual ones stand in for any that the network does not have."""
    usual = _usual_pair(network)
    first, second = WeightAddress.read(across, network), WeightAddress.read(up, network)
    first = first or next(each for each in usual if each != second)
    if second is None or second == first:
        second = next(each for each in reversed(usual) if each != first)
    return first, second


def most_moved(run: Run) -> Pair:
    network = run.state.network
    moves = np.abs(flat.values(network) - flat.values(run.restore_points[0].state.network))
    first, second = np.argsort(-moves * flat.existing(network), kind="stable")[:2].tolist()
    return WeightAddress.at(first, network), WeightAddress.at(second, network)


def _usual_pair(network: Network) -> Pair:
    """Return two weights of one unit. They depend on the shape alone, so they hold still during training.

    One weight among a picture's hundreds hardly changes the error, so there the unit is an output.
    """
    index = 0 if network.inputs <= 2 else len(network.layers) - 1
    layer = network.layers[index]
    if layer.exists is None:
        unit, sources = 0, list(range(layer.fan_in + 1))
    else:
        unit = int(layer.exists.sum(axis=1).argmax())
        sources = np.argsort(~layer.exists[unit], kind="stable").tolist()
    if index == 0 and layer.fan_in > 30 and layer.exists is None:  # no hidden layer: the bias matters most
        sources = [layer.fan_in // 2, layer.fan_in]
    return WeightAddress(index, unit, sources[0]), WeightAddress(index, unit, sources[1])
