"""Keeps the examples of a group that the user names, and identical examples, in one split and one fold."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data import splits
from mlpsim.data.coding import sorted_classes
from mlpsim.data.dataset import Dataset
from mlpsim.data.settings import DataSettings

_FEW_VALUES = 20
UNUSED = -1  # the split of an example that lacks the target, or is a copy of one in an earlier split


def draw_split(
    dataset: Dataset,
    settings: DataSettings,
    rows: NDArray[np.int64],
    strata: NDArray[Any],
    shares: Sequence[float],
) -> NDArray[np.int8]:
    """Return a place in `shares` for each of `rows`, or UNUSED. `strata` has a value for every example."""
    together = kept_together(dataset, settings, rows)
    if settings.group_by:
        split = splits.grouped(together, shares, settings.data_seed)
        split[held_out_copies(dataset, rows, split)] = UNUSED
        return split
    return splits.stratified(strata[rows], shares, settings.data_seed, together)


def held_out_copies(dataset: Dataset, rows: NDArray[np.int64], split: NDArray[np.int8]) -> NDArray[np.bool_]:
    """Return which of `rows` have a copy in an earlier split. Only groups can force copies apart."""
    originals = first_copies(dataset, rows)
    earliest = split.copy()
    np.minimum.at(earliest, originals, split)
    return np.asarray(split > earliest[originals])


def kept_together(dataset: Dataset, settings: DataSettings, rows: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return a number for each of `rows`, which is equal for those that must not be separated."""
    originals = first_copies(dataset, rows)
    if (groups := groups_of(dataset, settings)) is None:
        return originals
    numbers = np.unique(groups[rows], return_inverse=True)[1]
    merged = numbers.copy()
    for copy in np.flatnonzero(originals != np.arange(len(rows))):
        lower, higher = sorted((merged[copy], merged[originals[copy]]))
        if lower != higher:
            merged[merged == higher] = lower
    # Examples that recur in many groups would chain them all into one, which could not be split.
    largest_allowed = max(2 * np.bincount(numbers).max(), len(rows) / 10)
    return merged if np.bincount(merged).max() <= largest_allowed else numbers


def groups_of(dataset: Dataset, settings: DataSettings) -> NDArray[Any] | None:
    """Return each example's value of the label that is kept together, with one spelling for each group."""
    if not settings.group_by:
        return None
    table = dataset.table
    name = table.names[table.places(settings.group_by)[0]] if table else settings.group_by
    groups = dataset.labels[dataset.label_called(name)]
    if groups.dtype.kind != "U":
        return groups
    names, places = sorted_classes(groups, "any-case")
    return np.array(names)[places]


def first_copies(dataset: Dataset, rows: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return for each of `rows` the place among them of the first example that it is a copy of, or its own.

    Equal inputs are to be expected in generated data and with few, discrete inputs, so those have no copies.
    """
    own = np.arange(len(rows))
    if dataset.synthetic:
        return own
    firsts = first_equals(dataset, rows)
    return own if (firsts == own).all() or has_few_combinations(dataset, rows) else firsts


def first_equals(dataset: Dataset, rows: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return for each of `rows` the place among them of the first example with the same inputs."""
    seen: dict[int, int] = {}
    keys = (hash((dataset.inputs[row] + 0).tobytes()) for row in rows)  # adding 0 turns −0 into 0
    return np.array([seen.setdefault(key, place) for place, key in enumerate(keys)], np.int64)


def has_few_combinations(dataset: Dataset, rows: NDArray[np.int64]) -> bool:
    """Return whether the inputs can take so few values that separate examples must often be equal."""
    if not dataset.schema:
        return False
    counts, start = [], 0
    for column in dataset.schema:
        if column.kind == "number":
            values = dataset.inputs[rows, start]
            counts.append(len(np.unique(values)))
            if counts[-1] > _FEW_VALUES:
                return False
        elif column.width:
            counts.append(len(column.values) ** column.length)
        start += column.width
    return math.prod(counts) <= 2 * len(rows)
