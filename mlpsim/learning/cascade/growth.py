"""Defines what a growing cascade keeps in `State.memory`."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.learning.cascade.phases import AGE, OVER, Doubles
from mlpsim.learning.state import State
from mlpsim.network.network import Network

OUTPUTS, CANDIDATES = "outputs", "candidates"


class Growth(NamedTuple):
    """A phase that is over stays on show. The next epoch begins the other one."""

    phase: str
    clock: Doubles
    outputs: Doubles  # their weights in the published form, of which the Network's are a rounded copy
    pool: Doubles  # the candidates' weights: of this race or the last, with no rows before the first
    gaussian: NDArray[np.bool_]  # for each candidate
    race: Doubles  # each candidate's S, with a row for the start and one for each epoch
    slopes: Doubles  # these two are the rule's memory, for the weights that this phase trains
    steps: Doubles
    worst: float  # the largest miss of any output in training
    installed: NDArray[np.int64]  # for each hidden unit, the epoch at which it won
    settled: NDArray[np.int64]  # the last epoch that trained the outputs with 0, 1, 2, … hidden units

    @classmethod
    def of(cls, state: State) -> "Growth":
        return cls(**state.memory)

    @property
    def units(self) -> int:
        return len(self.installed)

    @property
    def age(self) -> int:
        """Return how many epochs this phase has had."""
        return int(self.clock[AGE])

    @property
    def over(self) -> bool:
        return bool(self.clock[OVER])

    @property
    def stalled(self) -> bool:
        """Return whether the outputs have stopped improving with the present hidden units."""
        return self.phase == OUTPUTS and self.over

    @property
    def leader(self) -> int:
        return int(self.race[-1].argmax())

    def activation(self, candidate: int) -> str:
        return "gaussian" if self.gaussian[candidate] else "sigmoid"

    def is_valid(self, network: Network) -> bool:
        """Return whether every array has the shape and type that this network calls for."""
        shape, units = network.layers[-1].weights.shape, len(network.layers) - 1
        racing, count = self.phase == CANDIDATES, len(self.pool)
        trained = (count, shape[1]) if racing else shape
        wanted: list[tuple[NDArray[Any], tuple[int, ...], Any]] = [
            (self.clock, (OVER + 1,), np.float64),
            (self.outputs, shape, np.float64),
            (self.pool, (count, shape[1] - (count > 0 and not racing)), np.float64),
            (self.gaussian, (count,), np.bool_),
            (self.race, (max(len(self.race), 1), count), np.float64),
            (self.slopes, trained, np.float64),
            (self.steps, trained, np.float64),
            (self.installed, (units,), np.int64),
            (self.settled, (units + 1,), np.int64),
        ]
        return (
            all((array.shape, array.dtype) == (size, kind) for array, size, kind in wanted)
            and all(np.isfinite(array).all() for array, _, _ in wanted)
            and (count > 0 if racing else self.phase == OUTPUTS and (units > 0 or count == 0))
            and isinstance(self.worst, int | float)
        )
