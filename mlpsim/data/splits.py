"""Sharing examples out among training, validation and test."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def stratified(classes: NDArray[Any], shares: Sequence[float], seed: int) -> NDArray[np.int8]:
    """A split for each example, such that every class is shared out as evenly as whole numbers allow."""
    order = np.random.default_rng(seed).permutation(len(classes))
    order = order[np.argsort(classes[order], kind="stable")]
    split = np.empty(len(classes), np.int8)
    split[order] = _deal([1] * len(classes), shares)
    if shares[0]:  # a class that training never sees cannot be learned
        for unseen in np.setdiff1d(classes, classes[split == 0]):
            split[order[classes[order] == unseen][0]] = 0
    return split


def grouped(groups: NDArray[Any], shares: Sequence[float], seed: int) -> NDArray[np.int8]:
    """A split for each example, such that no group is in two."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = np.random.default_rng(seed).permutation(len(sizes))
    split = np.empty(len(sizes), np.int8)
    split[order] = _deal(sizes[order].tolist(), shares)
    return split[group_of]


def beyond_share(
    rows: NDArray[np.int64], truth: NDArray[Any] | None, percent: float, seed: int
) -> NDArray[np.int64]:
    """Those to leave out so that `percent` of each class stays. A larger share holds all of a smaller one."""
    rows = np.random.default_rng([seed, 2]).permutation(rows)
    classes = np.zeros(len(rows)) if truth is None else truth[rows]
    members = [rows[classes == each] for each in np.unique(classes)]
    return np.concatenate([own[max(round(len(own) * percent / 100), 1) :] for own in members])


def _deal(sizes: Sequence[int], shares: Sequence[float]) -> list[int]:
    """Hands each lot to the split that is furthest behind its share."""
    fractions = [share / sum(shares) for share in shares]
    held, dealt, choices = [0] * len(shares), 0, []
    for size in sizes:
        dealt += size
        behind = [fraction * dealt - count for fraction, count in zip(fractions, held, strict=True)]
        choices.append(behind.index(max(behind)))
        held[choices[-1]] += size
    return choices


def repeated(inputs: NDArray[np.float32], split: NDArray[np.int8]) -> list[tuple[int, int]]:
    """Pairs of rows: an example, and one with the same inputs in a later split."""
    seen: dict[int, int] = {}
    pairs = []
    for row in np.argsort(split, kind="stable")[np.count_nonzero(split < 0) :].tolist():
        first = seen.setdefault(hash(inputs[row].tobytes()), row)
        if split[first] != split[row]:
            pairs.append((first, row))
    return pairs
