"""Tells what the columns of the label tables mean, and which of them is the default target."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import varies
from mlpsim.data.readers.labels.from_paths import (
    Labels,
    are_class_numbers,
    are_whole_numbers,
    has_recurring_values,
    is_from_file_names,
)
from mlpsim.data.readers.labels.split_folders import OUTSIDE
from mlpsim.data.readers.names import plain, split_called
from mlpsim.data.tables.columns import first_few
from mlpsim.data.tables.table import as_floats

LABEL = "label"  # the name of a label that its file leaves unnamed
FILE_COLUMN = re.compile(r"file|image|img|path|photo|picture|^id$", re.IGNORECASE)

_CLASS_COLUMN = re.compile(
    r"(labels?|class|classes|category|person|subject|identity)([ _-]?(id|name|index))?", re.IGNORECASE
)
_TARGET_COLUMN = re.compile(
    r"(labels?|class|classes|category)([ _-]?(id|name|index))?|target|y", re.IGNORECASE
)
_UNNAMED_COLUMN = re.compile(r"column \d+|target|y", re.IGNORECASE)
_GEOMETRY_COLUMN = re.compile(r"width|height|(roi\.)?[xy][ _]?(min|max|1|2)", re.IGNORECASE)
_ONE_HOT_SHARE = 0.8  # of the rows must have exactly one 1


def one_hot_columns(columns: Labels) -> list[str]:
    """Return the columns of zeros and ones that together name one class for each image."""
    if LABEL in map(plain, columns):
        return []
    numbers = {name: as_floats(values) for name, values in columns.items()}
    binary = [name for name in columns if np.isin(numbers[name][columns[name] != ""], (0, 1)).all()]
    if sum(varies(columns[name]) for name in binary) < 2:
        return []
    labeled = np.any([columns[name] != "" for name in binary], axis=0)
    ones = {name: numbers[name][labeled] == 1 for name in binary}
    total = np.sum(list(ones.values()), axis=0)
    shares: dict[str | None, float] = {None: np.mean(total == 1)}
    if len(binary) > 2:  # one of them may be a remark, such as "blurred"
        shares |= {name: np.mean(total - ones[name] == 1) for name in binary}
    left_out = max(shares, key=shares.__getitem__)
    return [name for name in binary if name != left_out] if shares[left_out] >= _ONE_HOT_SHARE else []


def one_hot_label(columns: Labels, names: list[str]) -> tuple[NDArray[Any], str]:
    """Return the name of the column that holds each image's 1, and a note that says so."""
    ones = np.array([as_floats(columns[name]) == 1 for name in names])
    label = np.where(ones.sum(axis=0) == 1, np.array(names)[ones.argmax(axis=0)], "")
    note = f"The columns {first_few(names)} are one-hot, and together make the label '{LABEL}'."
    if several := np.count_nonzero(ones.sum(axis=0) > 1):
        note += f" Images with a 1 in more than one of them have no {LABEL}: {several:,} in all."
    return label, note


def split_in_column(values: NDArray[Any]) -> NDArray[np.int8] | None:
    """Return each image's split, if the column holds nothing but the names of splits."""
    places = {value: split_called(value) for value in set(values.tolist()) - {""}}
    if not places or None in places.values():
        return None
    return np.array([places.get(value, OUTSIDE) for value in values.tolist()], np.int8)


def numbered_class_columns(columns: Labels) -> tuple[str, ...]:
    """Return the columns whose numbers stand for classes, however many there are."""
    found = []
    for name, values in columns.items():
        named_as_classes = (
            _CLASS_COLUMN.fullmatch(name)
            and are_whole_numbers(values)
            and has_recurring_values(values[values != ""])
        )
        if named_as_classes or (_UNNAMED_COLUMN.fullmatch(name) and are_class_numbers(values)):
            found.append(name)
    return tuple(found)


def in_order_of_likelihood(columns: Labels, from_paths: Labels, in_labels_csv: Collection[str]) -> Labels:
    """Return all labels, with the likeliest target first.

    Somebody wrote labels.csv for its columns, so they lead. Another table may only describe images that are
    sorted into class folders, so its columns follow the folders, unless one is called as a target is.
    """

    def rank(name: str) -> tuple[int, int]:
        if name not in columns:
            return (4 if is_from_file_names(name) else 2), 0
        if _TARGET_COLUMN.fullmatch(name):
            return 0, 0
        known = columns[name][columns[name] != ""]
        group = 1 if name in in_labels_csv else 3
        if name not in in_labels_csv and _GEOMETRY_COLUMN.fullmatch(name):
            return 5, 0
        if has_recurring_values(known):
            return group, 0
        if varies(known) and np.isfinite(as_floats(known)).all() and not FILE_COLUMN.search(name):
            return group, 1
        return 5, 0  # remarks and ids

    taken = set(map(plain, columns))
    renamed = {f"{name} (files)" if name in taken else name: values for name, values in from_paths.items()}
    labels = columns | renamed
    return {name: labels[name] for name in sorted(labels, key=rank)}
