"""A run's curves, kept within a fixed budget however long it runs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.learning.state import Checkpoint, Curves, Scores

MOST_POINTS = 10_000


class HighestAccuracy(NamedTuple):
    accuracy: float
    epoch: int  # the first at which it was reached

    def __str__(self) -> str:
        return f"{self.accuracy:.1%} at epoch {self.epoch:,}"


def highest_of(epochs: NDArray[np.int64], accuracies: NDArray[np.float64]) -> HighestAccuracy | None:
    """Return the highest point of an accuracy curve, or None if the curve has no values."""
    if np.isnan(accuracies).all():
        return None
    place = np.nanargmax(accuracies)
    return HighestAccuracy(float(accuracies[place]), int(epochs[place]))


@dataclass(frozen=True, eq=False)
class History:
    epochs: NDArray[np.int64]
    scores: Curves

    @classmethod
    def starting_at(cls, scores: Scores) -> "History":
        return cls(np.zeros(1, np.int64), np.array([scores]))

    def curve(self, name: str) -> NDArray[np.float64]:
        """Return one field of Scores, at each of `epochs`."""
        return self.scores[:, Scores._fields.index(name)]

    def highest_accuracy(self, split: str) -> HighestAccuracy | None:
        """Return the highest point for "train" or "validation", or None if there is no such curve."""
        return highest_of(self.epochs, self.curve(f"{split}_accuracy"))

    def contradicts(self, checkpoint: Checkpoint) -> bool:
        """Return whether scores are recorded for the checkpoint's epoch, and none of them are its own."""
        first, after_last = np.searchsorted(self.epochs, [checkpoint.epoch, checkpoint.epoch + 1])
        recorded = self.scores[first:after_last]
        matches = [np.array_equal(scores, checkpoint.scores, equal_nan=True) for scores in recorded]
        return len(matches) > 0 and not any(matches)

    def thinned(self, most: int) -> "History":
        """Return at most this many points. They are denser at the start, where curves change fastest."""
        places = np.unique(np.round(np.linspace(0, 1, most) ** 1.5 * (len(self.epochs) - 1)).astype(np.int64))
        return self if len(self.epochs) <= most else History(self.epochs[places], self.scores[places])

    def until(self, epoch: int, scores: Scores) -> "History":
        """Return the history up to `epoch`. `scores` are that epoch's, which thinning may have dropped."""
        kept = self.epochs < epoch
        return History(np.append(self.epochs[kept], epoch), np.concatenate([self.scores[kept], [scores]]))

    def extended(self, curves: Curves) -> "History":
        """Return the history with further epochs.

        Past the budget it keeps every second epoch, then every fourth, and so on. It also keeps the last
        one, and each one whose accuracy is the highest so far, so that `highest_accuracy` stays exact.
        """
        if not len(curves):
            return self
        epochs = np.concatenate([self.epochs, self.epochs[-1] + 1 + np.arange(len(curves))])
        whole = History(epochs, np.concatenate([self.scores, curves]))
        stride = 1 << int((epochs[-1] - 1) // MOST_POINTS).bit_length()
        kept = epochs % stride == 0
        kept[-1] = True
        if kept.all():
            return whole
        for name in ("train_accuracy", "validation_accuracy"):
            accuracies = whole.curve(name)
            kept[1:] |= accuracies[1:] > np.fmax.accumulate(accuracies)[:-1]
        return History(epochs[kept], whole.scores[kept])
