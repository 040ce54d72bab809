"""Shares examples out among training, validation and test."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def stratified(
    classes: NDArray[Any], shares: Sequence[float], seed: int, together: NDArray[np.int64] | None = None
) -> NDArray[np.int8]:
    """Return a split for each example, such that every class is shared out as evenly as possible.

    Examples with the same number in `together` get the same split.
    """
    together = np.arange(len(classes)) if together is None else together
    order = np.random.default_rng(seed).permutation(len(classes))
    split = np.empty(len(classes), np.int8)
    split[order] = dealt_by_class(classes[order], together[order], shares)
    if shares[0]:  # a class that training never sees cannot be learned
        for unseen in np.setdiff1d(classes, classes[split == 0]):
            split[together == together[order[classes[order] == unseen][0]]] = 0
    return split


def dealt_by_class(
    classes: NDArray[Any], together: NDArray[np.int64], shares: Sequence[float]
) -> NDArray[np.int64]:
    """Return a split for each example, class by class. Single examples go last, to even out the shares."""
    _, firsts, set_of, sizes = np.unique(together, return_index=True, return_inverse=True, return_counts=True)
    order = np.lexsort((firsts, sizes == 1, classes[firsts]))
    places = np.empty(len(sizes), np.int64)
    places[order] = _assign_by_share(sizes[order].tolist(), shares)
    return places[set_of]


def grouped(groups: NDArray[Any], shares: Sequence[float], seed: int) -> NDArray[np.int8]:
    """Return a split for each example, such that no group is in two."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = np.random.default_rng(seed).permutation(len(sizes))
    split = np.empty(len(sizes), np.int8)
    split[order] = _assign_by_share(sizes[order].tolist(), shares)
    return split[group_of]


def beyond_share(
    rows: NDArray[np.int64], truth: NDArray[Any] | None, percent: float, seed: int
) -> NDArray[np.int64]:
    """Return the rows to drop so that `percent` of each class stays. A larger share contains a smaller."""
    rows = np.random.default_rng([seed, 2]).permutation(rows)
    classes = np.zeros(len(rows)) if truth is None else truth[rows]
    members = [rows[classes == each] for each in np.unique(classes)]
    return np.concatenate([own[max(round(len(own) * percent / 100), 1) :] for own in members])


def _assign_by_share(sizes: Sequence[int], shares: Sequence[float]) -> list[int]:
    """Return a split for each set of examples: the one that is then furthest behind its share."""
    fractions = [share / sum(shares) for share in shares]
    counts, total, choices = [0] * len(shares), 0, []
    for size in sizes:
        total += size
        behind = [fraction * total - count for fraction, count in zip(fractions, counts, strict=True)]
        choices.append(behind.index(max(behind)))
        counts[choices[-1]] += size
    return choices
