"""Computes precision, recall, F1 and the areas under curves from counts, as scikit-learn does.

The counts run along the last axis. Any axes before it hold separate sets of examples.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Counts = NDArray[np.int64]
Shares = NDArray[np.float64]


def share(part: ArrayLike, whole: ArrayLike) -> Shares:
    """Return part/whole, and 0 where the whole is 0."""
    return np.asarray(np.divide(part, np.maximum(whole, 1)))


def precision_recall_f1(right: Counts, said: Counts, true: Counts) -> tuple[Shares, Shares, Shares]:
    """Return the three scores of each class, from how often it was said rightly, said at all, and true."""
    return share(right, said), share(right, true), share(2 * right, said + true)


def mean_over_classes(scores: Shares, said: Counts, true: Counts) -> Shares:
    """Return the mean score of the classes that were said or true at least once."""
    return share(scores.sum(axis=-1), np.count_nonzero(said + true, axis=-1))


def roc_area(positives: Counts, negatives: Counts) -> Shares:
    """Return the area under the ROC curve, from the examples at each distinct output, the highest first.

    It is the chance that a positive example has a higher output than a negative one, where a tie counts
    half. It is NaN unless both kinds occur.
    """
    above = np.cumsum(positives, axis=-1) - positives / 2
    pairs = positives.sum(axis=-1) * negatives.sum(axis=-1)
    return np.where(pairs > 0, share((above * negatives).sum(axis=-1), pairs), np.nan)


def average_precision(positives: Counts, negatives: Counts) -> Shares:
    """Return the area under the steps of the precision-recall curve, from counts as for `roc_area`."""
    precision = share(np.cumsum(positives, axis=-1), np.cumsum(positives + negatives, axis=-1))
    return share((precision * positives).sum(axis=-1), positives.sum(axis=-1))
