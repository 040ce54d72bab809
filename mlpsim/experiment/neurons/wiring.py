"""Wiring McCulloch-Pitts units by hand. Each edit gives a new run, for `Workspace.intervene`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlpsim.errors import InputError
from mlpsim.experiment.run import Run
from mlpsim.learning.neurons.mcculloch_pitts import (
    EXCITATORY,
    INHIBITORY,
    MOST_THRESHOLD,
    MOST_UNITS,
    NO_LINK,
)
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network

NEXT_LINK = {NO_LINK: EXCITATORY, EXCITATORY: INHIBITORY, INHIBITORY: NO_LINK}


class Wires(NamedTuple):
    """The links and the threshold of one unit."""

    links: tuple[int, ...]  # one for each source
    threshold: int

    def with_link(self, source: int, link: int) -> "Wires":
        return self._replace(links=(*self.links[:source], link, *self.links[source + 1 :]))


class TruthRow(NamedTuple):
    row: int  # in the dataset
    values: list[int]  # the inputs, then every unit
    target: int

    @property
    def right(self) -> bool:
        return self.values[-1] == self.target


def is_wired(run: Run) -> bool:
    return run.method.views == "wiring"


def hidden_units(run: Run) -> int:
    return sum(run.state.network.sizes[1:-1])


def wires(run: Run, layer: int, unit: int) -> Wires:
    *links, bias = map(int, _weights(run)[layer][unit])
    return Wires(tuple(links), -bias)


def truth_table(run: Run) -> list[TruthRow]:
    """Return a row for each different training example, in counting order."""
    train = run.problem.train
    firsts = np.unique(np.column_stack([train.inputs, train.truth]), axis=0, return_index=True)[1]
    values = run.state.network.forward(train.inputs[firsts])[1].astype(int).tolist()
    return list(map(TruthRow, train.rows[firsts].tolist(), values, train.truth[firsts].tolist()))


def rewired(run: Run, layer: int, unit: int, new: Wires) -> Run:
    if not 0 <= new.threshold <= MOST_THRESHOLD:
        raise InputError(f"A threshold must be from 0 to {MOST_THRESHOLD}.")
    if new == wires(run, layer, unit):
        return run
    weights = _weights(run)
    weights[layer][unit] = (*new.links, -new.threshold)
    return _with_weights(run, weights)


def with_unit_added(run: Run) -> Run:
    """Add a hidden unit, and keep the answers: the first one takes over the output's wires, and feeds it."""
    first, *rest = _weights(run)
    if hidden_units(run) >= MOST_UNITS:
        raise InputError(f"There is room for {MOST_UNITS} hidden units.")
    if not rest:
        return _with_weights(run, [first, np.array([[EXCITATORY, -1.0]])])
    unlinked = [NO_LINK] * run.state.network.inputs + [-1]
    return _with_weights(run, [np.vstack([first, unlinked]), np.insert(rest[0], -1, NO_LINK, axis=1)])


def with_unit_removed(run: Run) -> Run:
    """Remove the last hidden unit. If it was the only one, the output takes over its wires."""
    first, *rest = _weights(run)
    if not rest:
        raise InputError("There is no hidden unit to remove.")
    return _with_weights(run, [first] if len(first) == 1 else [first[:-1], np.delete(rest[0], -2, axis=1)])


def _weights(run: Run) -> list[Floats]:
    if not is_wired(run):
        raise InputError("Only McCulloch-Pitts units are wired by hand. Choose them as the method.")
    return [matrix.copy() for matrix in run.state.network.weights]


def _with_weights(run: Run, weights: Sequence[Floats]) -> Run:
    matrices = [matrix.astype(np.float32) for matrix in weights]
    return run.with_network("rewired", Network.layered(matrices, ["threshold"] * len(matrices)))
