"""A run's curves, kept within a fixed budget however long it runs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlpsim.learning.state import Curves, Scores

MOST_POINTS = 10_000


@dataclass(frozen=True, eq=False)
class History:
    epochs: NDArray[np.int64]
    scores: Curves

    @classmethod
    def starting_at(cls, scores: Scores) -> "History":
        return cls(np.zeros(1, np.int64), np.array([scores]))

    def curve(self, name: str) -> NDArray[np.float64]:
        """One field of Scores, at each of `epochs`."""
        return self.scores[:, Scores._fields.index(name)]

    def thinned(self, most: int) -> "History":
        """Denser at the start, where curves change fastest."""
        places = np.unique(np.round(np.linspace(0, 1, most) ** 1.5 * (len(self.epochs) - 1)).astype(np.int64))
        return self if len(self.epochs) <= most else History(self.epochs[places], self.scores[places])

    def until(self, epoch: int, scores: Scores) -> "History":
        """As it was then. `scores` are that epoch's, which thinning may have dropped."""
        kept = self.epochs < epoch
        return History(np.append(self.epochs[kept], epoch), np.concatenate([self.scores[kept], [scores]]))

    def extended(self, curves: Curves) -> "History":
        """With further epochs. Past the budget it keeps every second one, then every fourth, and the last."""
        if not len(curves):
            return self
        epochs = np.concatenate([self.epochs, self.epochs[-1] + 1 + np.arange(len(curves))])
        stride = 1 << int((epochs[-1] - 1) // MOST_POINTS).bit_length()
        kept = epochs % stride == 0
        kept[-1] = True
        return History(epochs[kept], np.concatenate([self.scores, curves])[kept])
