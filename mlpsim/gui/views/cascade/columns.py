"""Lists the columns of a cascade's diagram, one for each unit, and the inputs that are its rows."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from mlpsim.experiment.cascade.phases import growth_of
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.cascade.unit_pictures import candidate_tiles, cascade_tiles, class_tiles
from mlpsim.gui.views.network.tiles import Tiles
from mlpsim.learning.cascade import wiring
from mlpsim.learning.cascade.growth import CANDIDATES
from mlpsim.memo import memo
from mlpsim.network.activations import Floats
from mlpsim.network.network import Layer, Network

MOST_OUTPUTS = 26
_MOST_LIVE_UNITS = 20


@dataclass(frozen=True, eq=False)
class UnitColumn:
    """A unit with its weights. A "later" unit is one that the run has grown since the epoch on show."""

    role: Literal["hidden", "later", "candidate", "output"]
    name: str
    layer: Layer
    row: int  # in the layer
    tiles: Tiles | None
    tile: int
    value: float  # for the selected example

    @property
    def weights(self) -> Floats:
        return np.asarray(self.layer.weights[self.row])

    @property
    def exists(self) -> NDArray[np.bool_]:
        return np.asarray(self.layer.existing[self.row])

    @property
    def learns(self) -> NDArray[np.bool_]:
        return np.asarray(self.layer.learning[self.row])


def is_large(frame: Frame) -> bool:
    """Return whether the cascade is too large for its views to be redrawn in every frame."""
    return len(frame.evaluation.network.layers) - 1 > _MOST_LIVE_UNITS


def columns_of(frame: Frame) -> list[UnitColumn]:
    """Return the hidden units, then the later units or the leading candidate, and then the outputs."""
    network, problem, whole = frame.evaluation.network, frame.problem, frame.project.whole_run
    tiles, hidden = cascade_tiles(network, problem), len(network.layers) - 1
    columns = [
        UnitColumn("hidden", f"h{i + 1}", layer, 0, tiles, i, float(frame.values[i + 1][0]))
        for i, layer in enumerate(network.layers[:-1])
    ]
    growth = growth_of(frame.run)
    if frame.project.future:
        grown = whole.state.network
        later = cascade_tiles(grown, whole.problem)
        columns += [
            UnitColumn("later", f"h{i + 1}", grown.layers[i], 0, later, i, 0.0)
            for i in range(hidden, len(grown.layers) - 1)
        ]
    elif growth and growth.phase == CANDIDATES and network is frame.run.state.network:
        weights = wiring.ordinary(growth.pool[growth.leader][None], network)
        layer = Layer(weights, growth.activation(growth.leader), 0)
        sources = np.concatenate(frame.values[:-1])[None]
        value = float(Network(layer.fan_in, (layer,)).outputs(sources)[0, 0])
        pool = candidate_tiles(growth, network, problem)
        columns.append(UnitColumn("candidate", "candidate", layer, 0, pool, growth.leader, value))
    first_tile = hidden
    if by_class := class_tiles(network, problem):
        tiles, first_tile = by_class, 0
    return columns + [
        UnitColumn("output", name, network.layers[-1], i, tiles, first_tile + i, float(frame.values[-1][i]))
        for i, name in enumerate(problem.coding.output_names[:MOST_OUTPUTS])
    ]


@memo
def inputs_in_use(network: Network) -> list[int]:
    """Return the inputs in the order in which units first read them, so that they form a staircase too."""
    used: dict[int, None] = {}
    for layer in network.layers:
        used |= dict.fromkeys(np.flatnonzero(layer.existing[:, : network.inputs].any(axis=0)).tolist())
        if len(used) == network.inputs:
            break
    return list(used)
