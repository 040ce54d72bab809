"""Reads and writes annealing's `State.memory`. The state's own network is the best that the walk has met.

`walker_n` is layer n where the walk stands, `cooled` the share of the temperature that is left, and `trace`
an AnnealingStatus for each epoch. All are missing before the first epoch.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.learning.state import State
from mlpsim.network.network import Network

MOST_ROWS = 1000
_LEAST_SHARE = 1e-12  # so that the temperature always has a logarithm


class AnnealingStatus(NamedTuple):
    epoch: float
    temperature: float
    accepted: float  # as a share of the trials
    uphill: float  # accepted though they raised the error, also as a share of the trials
    walker_error: float
    best_error: float


def trace(state: State) -> NDArray[np.float64]:
    """Return a row for each AnnealingStatus that was kept."""
    return np.asarray(state.memory.get("trace", np.zeros((0, len(AnnealingStatus._fields)))))


def cooled(state: State) -> float:
    return float(state.memory.get("cooled", 1.0))


def walker(state: State) -> Network:
    if "walker_0" not in state.memory:
        return state.network
    return state.network.with_weights([state.memory[key] for key in _walker_keys(state)])


def without_walker(state: State) -> dict[str, Any]:
    """Return the memory without the walker, so that any further walk begins at the state's own weights."""
    return {key: value for key, value in state.memory.items() if not key.startswith("walker_")}


def after_epoch(state: State, walker: Network, cooling: float, status: AnnealingStatus) -> dict[str, Any]:
    """Return the new memory. Past MOST_ROWS the trace keeps every second epoch, then every fourth."""
    earlier, stride = trace(state), 1 << int((status.epoch - 1) // MOST_ROWS).bit_length()
    return {
        **dict(zip(_walker_keys(state), walker.weights, strict=True)),
        "cooled": max(cooled(state) * cooling, _LEAST_SHARE),
        "trace": np.concatenate([earlier[earlier[:, 0] % stride == 0], [status]]),
    }


def is_valid(state: State) -> bool:
    """Return whether a memory from a file is safe to go on from."""
    memory, share, rows = state.memory, state.memory.get("cooled", 1.0), trace(state)
    walker_fits = "walker_0" not in memory or all(
        isinstance(found := memory.get(key), np.ndarray) and found.dtype.kind == "f" and found.shape == shape
        for key, shape in zip(_walker_keys(state), (w.shape for w in state.network.weights), strict=True)
    )
    return (
        walker_fits
        and isinstance(share, int | float)
        and 0 < share <= 1
        and rows.dtype.kind == "f"
        and rows.shape[1:] == (len(AnnealingStatus._fields),)
        and bool(np.isfinite(rows).all() and (rows[:, 1] > 0).all())
    )


def _walker_keys(state: State) -> list[str]:
    return [f"walker_{n}" for n in range(len(state.network.layers))]
