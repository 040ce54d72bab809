"""Implements Kohonen's self-organizing map (1982).

Each unit has a fixed place on a line or a grid, and weights that are a point among the examples.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mlpsim.network.activations import Floats

PRESENTATIONS = 3000
_FIRST_RATE, _LAST_RATE = 0.3, 0.03
_LAST_RADIUS = 0.5  # the first is half the map's length


@dataclass(frozen=True, eq=False)
class KohonenMap:
    examples: Floats
    shape: tuple[int, int]  # rows and columns of units; a line has one row
    moves_neighbors: bool
    order: NDArray[np.int64]  # of all the presentations
    weights: Floats
    presented: int = 0
    last_winner: int | None = None

    @classmethod
    def untrained(
        cls, examples: Floats, shape: tuple[int, int], moves_neighbors: bool, seed: int
    ) -> "KohonenMap":
        """Return a map whose weights are random within the range of the examples."""
        random, size = np.random.default_rng(seed), (shape[0] * shape[1], examples.shape[1])
        weights = random.uniform(examples.min(axis=0), examples.max(axis=0), size)
        order = random.integers(len(examples), size=PRESENTATIONS)
        return cls(examples, shape, moves_neighbors, order, weights)

    def trained(self, count: int) -> "KohonenMap":
        """Present `count` examples. Each pulls the nearest unit and its neighbors: Δw = η·h·(x − w)."""
        weights, gaps, end = self.weights.copy(), self.gaps, min(self.presented + count, PRESENTATIONS)
        winner = self.last_winner
        for time in range(self.presented, end):
            differences = self.examples[self.order[time]] - weights
            winner = int(np.einsum("ij,ij->i", differences, differences).argmin())
            rate = _FIRST_RATE * (_LAST_RATE / _FIRST_RATE) ** (time / PRESENTATIONS)
            weights += rate * self.neighborhood(gaps[winner], time)[:, None] * differences
        return replace(self, weights=weights, presented=end, last_winner=winner)

    def neighborhood(self, gaps: Floats, time: int) -> Floats:
        """Return h for units this far from the winner. It is a bell that narrows as time goes on."""
        if not self.moves_neighbors:
            return np.asarray(gaps == 0, float)
        first_radius = max(self.shape) / 2
        radius = first_radius * (_LAST_RADIUS / first_radius) ** (time / PRESENTATIONS)
        return np.asarray(np.exp(-0.5 * (gaps / radius) ** 2))

    @property
    def gaps(self) -> Floats:
        """The distance on the map between every two units. It is 1 for direct neighbors."""
        rows, columns = np.indices(self.shape).reshape(2, -1)
        return np.asarray(np.hypot(rows[:, None] - rows, columns[:, None] - columns))

    @property
    def distances(self) -> Floats:
        """The squared distance from each example, in rows, to each unit's weights."""
        lengths = np.square(self.examples).sum(axis=1)[:, None] + np.square(self.weights).sum(axis=1)
        return np.asarray(lengths - 2 * self.examples @ self.weights.T)

    @property
    def orderliness(self) -> float:
        """The share of the examples whose two nearest units touch on the map, if only by a corner."""
        nearest, second = self.distances.argsort(axis=1)[:, :2].T
        return float(np.mean(self.gaps[nearest, second] < 2))

    def agreement(self, labels: NDArray[np.str_]) -> tuple[float, float]:
        """Return how often direct neighbors, and how often any two units, have the same label."""
        own = self.unit_labels(labels)
        same = own[:, None] == own
        return float(same[self.gaps == 1].mean()), float(same[self.gaps > 0].mean())

    def unit_labels(self, labels: NDArray[np.str_]) -> NDArray[np.str_]:
        """Return for each unit the label of its nearest example. Training never sees the labels."""
        return np.asarray(labels[self.distances.argmin(axis=0)])
