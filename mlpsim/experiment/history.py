"""A run's curves, kept within a fixed budget however long it runs."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.learning.state import Checkpoint, Curves, Losses, Scores, without_losses

MOST_POINTS = 10_000
_NO_LOSSES = Losses(np.nan, np.nan)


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


def _unknown_losses(epochs: int) -> Curves:
    return np.full((epochs, len(Losses._fields)), np.nan)


@dataclass(frozen=True, eq=False)
class History:
    epochs: NDArray[np.int64]
    scores: Curves
    losses: Curves | None = None  # a row of Losses for each epoch, or None if all would be NaN

    @classmethod
    def starting_at(cls, scores: Scores, losses: Losses | None = None) -> "History":
        """Return the history of a run at epoch 0."""
        return cls._of(np.zeros(1, np.int64), np.array([scores]), np.array([losses or _NO_LOSSES]))

    @classmethod
    def _of(cls, epochs: NDArray[np.int64], scores: Curves, losses: Curves) -> "History":
        return cls(epochs, scores, None if np.isnan(losses).all() else losses)

    def curve(self, name: str) -> NDArray[np.float64]:
        """Return one field of Scores or Losses, at each of `epochs`."""
        if name in Losses._fields:
            return self._losses_or_nan()[:, Losses._fields.index(name)]
        return self.scores[:, Scores._fields.index(name)]

    def _losses_or_nan(self) -> Curves:
        return _unknown_losses(len(self.epochs)) if self.losses is None else self.losses

    def _at(self, places: NDArray[Any]) -> "History":
        losses = None if self.losses is None else self.losses[places]
        return History(self.epochs[places], self.scores[places], losses)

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
        return self if len(self.epochs) <= most else self._at(places)

    def until(self, epoch: int, scores: Scores) -> "History":
        """Return the history up to `epoch`. `scores` are that epoch's, which thinning may have dropped."""
        kept = self.epochs < epoch
        losses = self._losses_or_nan()
        last_losses = losses[self.epochs == epoch][:1] if epoch in self.epochs else _unknown_losses(1)
        return History._of(
            np.append(self.epochs[kept], epoch),
            np.concatenate([self.scores[kept], [scores]]),
            np.concatenate([losses[kept], last_losses]),
        )

    def extended(self, curves: Curves) -> "History":
        """Return the history with further epochs.

        Past the budget it keeps every second epoch, then every fourth, and so on. It also keeps the last
        one, and each one whose accuracy is the highest so far, so that `highest_accuracy` stays exact.
        """
        if not len(curves):
            return self
        epochs = np.concatenate([self.epochs, self.epochs[-1] + 1 + np.arange(len(curves))])
        scores = without_losses(curves)
        whole = History(epochs, np.concatenate([self.scores, scores]))
        if curves.shape != scores.shape or self.losses is not None:
            added = (
                _unknown_losses(len(curves)) if curves.shape == scores.shape else curves[:, scores.shape[1] :]
            )
            whole = History._of(epochs, whole.scores, np.concatenate([self._losses_or_nan(), added]))
        stride = 1 << int((epochs[-1] - 1) // MOST_POINTS).bit_length()
        kept = epochs % stride == 0
        kept[-1] = True
        if kept.all():
            return whole
        for name in ("train_accuracy", "validation_accuracy"):
            accuracies = whole.curve(name)
            kept[1:] |= accuracies[1:] > np.fmax.accumulate(accuracies)[:-1]
        return whole._at(kept)
