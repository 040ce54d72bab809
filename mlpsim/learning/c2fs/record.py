"""Defines what a C2FS run remembers: the finished rounds, and the candidates in training."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.problem import Problem
from mlpsim.learning.c2fs import wiring
from mlpsim.learning.c2fs.batch import Singles
from mlpsim.learning.state import State
from mlpsim.network.network import Network

_ROUNDING = 1e-5  # candidates are scored in single precision


class Round(NamedTuple):
    """This is the result of a finished round. Round 0 is the network without connections."""

    epoch: int  # at which it ended
    winner: int  # −1 in round 0
    error: float  # the mean squared miss on the selection set
    margin: float  # that mean's standard error
    scores: Singles  # each input's selection RMSE as a candidate; NaN if it was not tried
    inputs: NDArray[np.int64]  # these two are its network, packed
    weights: Singles

    @classmethod
    def of(cls, network: Network, problem: Problem, epoch: int, winner: int, scores: Singles) -> "Round":
        part = problem.parts["selection"]
        misses = (network.outputs(part.inputs) - part.targets) * np.array(problem.coding.spread)
        squares = (misses**2).mean(axis=1)
        margin = float(squares.std() / np.sqrt(max(len(part) - 1, 1)))
        return cls(epoch, winner, float(squares.mean()), margin, scores, *wiring.packed(network))

    @property
    def rmse(self) -> float:
        return float(np.sqrt(self.error))

    def network(self, problem: Problem) -> Network:
        return wiring.unpacked(wiring.Packed(self.inputs, self.weights), problem)

    def rescored(self, network: Network, problem: Problem) -> "Round":
        return Round.of(network, problem, self.epoch, self.winner, self.scores)


class Race(NamedTuple):
    """These are the candidates in training. Each array has a row for each of them."""

    age: int  # in epochs
    tried: NDArray[np.int64]  # their inputs
    weights: Singles
    slopes: Singles  # these two are Rprop's
    sizes: Singles
    best: Singles  # the weights at the lowest RMSE on the stopping set
    errors: NDArray[np.float64]  # that RMSE


@dataclass(frozen=True, eq=False)
class SelectionRecord:
    rounds: tuple[Round, ...]
    race: Race | None  # None between rounds
    merits: NDArray[np.float64]  # each input's gain ratio, if that decides; else empty
    first: int = 0  # the earliest round that can be kept; those before it precede an edit
    work: float = 0.0  # learning weights × training examples, summed over the epochs

    @classmethod
    def of(cls, state: State) -> "SelectionRecord":
        memory = state.memory
        rounds = tuple(Round(**each) for each in memory["rounds"])
        return cls(**{**memory, "rounds": rounds, "race": memory["race"] and Race(**memory["race"])})

    def as_memory(self) -> Mapping[str, Any]:
        rounds = [each._asdict() for each in self.rounds]
        return {**vars(self), "rounds": rounds, "race": self.race and self.race._asdict()}

    @property
    def done(self) -> int:
        """Return how many rounds are over."""
        return len(self.rounds) - 1

    @property
    def lowest(self) -> int:
        return min(range(self.first, len(self.rounds)), key=lambda number: self.rounds[number].error)

    @property
    def bar(self) -> float:
        """Return the highest error that the selection set cannot tell from the lowest."""
        lowest = self.rounds[self.lowest]
        return lowest.error + lowest.margin

    @property
    def kept(self) -> int:
        """Return the earliest round, and so the smallest network, within one standard error of the best."""
        bar = self.bar
        return next(n for n in range(self.first, len(self.rounds)) if not self.rounds[n].error > bar)

    def gained(self, number: int) -> bool:
        """Return whether any candidate lowered the error. If none did, one is installed all the same."""
        scores = self.rounds[number].scores
        return bool((scores < self.rounds[number - 1].rmse * (1 - _ROUNDING)).any())

    def in_order(self, inputs: NDArray[np.int64]) -> list[int]:
        """Return those inputs in the order in which they first won."""
        wanted = inputs.tolist()
        return list(dict.fromkeys([*(r.winner for r in self.rounds if r.winner in wanted), *wanted]))

    def with_round(self, finished: Round) -> "SelectionRecord":
        return replace(self, rounds=(*self.rounds, finished), race=None)
