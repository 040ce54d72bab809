"""Any network's units, gathered into what a student would call its layers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.selection import Unit
from mlpsim.network.network import Network


class UnitLayer(NamedTuple):
    name: str
    layers: tuple[int, ...]
    columns: NDArray[np.int64]  # its units' places in a row of `Network.forward`'s results


def tiers(evaluation: Evaluation) -> list[UnitLayer]:
    """The outputs come last. A cascade's units make one tier, as do a committee's layers of one depth."""
    network, grown = evaluation.network, evaluation.run.method.grows
    depths = np.zeros(network.places[-1].stop, int)
    gathered: dict[int, list[int]] = {}
    for index, (layer, units) in enumerate(list(network.placed_layers())[:-1]):
        depths[units] = depth = 1 if grown else int(depths[layer.sources].max(initial=0)) + 1
        gathered.setdefault(depth, []).append(index)
    named = {f"hidden {depth}" if len(gathered) > 1 else "hidden": own for depth, own in gathered.items()}
    named["output"] = [len(network.layers) - 1]
    return [
        UnitLayer(name, tuple(own), np.r_[tuple(network.places[index] for index in own)])
        for name, own in named.items()
    ]


def column_names(evaluation: Evaluation) -> list[str]:
    """Of the inputs and then every unit."""
    model = evaluation.model
    units = [name for layer in range(len(model.network.layers)) for name in model.unit_names(layer)]
    return [*model.scaled_names, *units]


def column_of(network: Network, unit: Unit | None) -> int | None:
    """None also for a unit that these weights lack, as a cascade's best ones may."""
    if unit is None or unit.layer >= len(network.layers) or unit.number >= network.layers[unit.layer].units:
        return None
    return int(network.places[unit.layer].start) + unit.number


def unit_at(network: Network, column: int) -> Unit | None:
    """None for an input."""
    for layer, units in enumerate(network.places):
        if units.start <= column < units.stop:
            return Unit(layer, int(column - units.start))
    return None
