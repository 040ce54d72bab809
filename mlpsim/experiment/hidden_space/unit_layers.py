"""Any network's units, gathered into what a student would call its layers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.selection import Unit
from mlpsim.network.network import Network


class UnitLayer(NamedTuple):
    """Units that are shown as one layer, though the network may hold them in several."""

    name: str
    layers: tuple[int, ...]
    columns: NDArray[np.int64]  # its units' places in a row of `Network.forward`'s results


def unit_layers(evaluation: Evaluation) -> list[UnitLayer]:
    """Return the layers, with the outputs last.

    All of a cascade's hidden units make one layer, as do a committee's layers of one depth.
    """
    network, grown = evaluation.network, evaluation.run.method.grows
    depths = np.zeros(network.places[-1].stop, int)
    gathered: dict[int, list[int]] = {}
    for index, (layer, units) in enumerate(list(network.placed_layers())[:-1]):
        depths[units] = depth = 1 if grown else int(depths[layer.sources].max(initial=0)) + 1
        gathered.setdefault(depth, []).append(index)
    named = {
        f"hidden {depth}" if len(gathered) > 1 else "hidden": indices for depth, indices in gathered.items()
    }
    named["output"] = [len(network.layers) - 1]
    return [
        UnitLayer(name, tuple(indices), np.r_[tuple(network.places[index] for index in indices)])
        for name, indices in named.items()
    ]


def column_names(evaluation: Evaluation) -> list[str]:
    """Return the names of the inputs and then of every unit."""
    model = evaluation.model
    units = [name for layer in range(len(model.network.layers)) for name in model.unit_names(layer)]
    return [*model.scaled_names, *units]


def column_of(network: Network, unit: Unit | None) -> int | None:
    """Return the unit's place in a row of `Network.forward`'s results."""
    if unit is None:
        return None
    return int(network.places[unit.layer].start) + unit.number


def unit_at(network: Network, column: int) -> Unit | None:
    """Return the unit at this place of `Network.forward`'s results, or None for an input."""
    for layer, units in enumerate(network.places):
        if units.start <= column < units.stop:
            return Unit(layer, int(column - units.start))
    return None
