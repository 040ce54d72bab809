"""Decides which columns are the target and whether it is classes or numbers, and reads its values."""

import re
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.coding import Coding, guess_task
from mlpsim.data.dataset import varies
from mlpsim.data.settings import DataSettings
from mlpsim.data.spelling import places_among
from mlpsim.data.tables.columns import Column, first_few, is_numeric
from mlpsim.data.tables.table import (
    Cells,
    Table,
    as_floats,
    as_text,
    codes_with_one_number,
    is_missing,
    present,
)
from mlpsim.errors import InputError

_TARGET_NAME = re.compile(r"(class[\W_]?)?labels?|target|answer", re.IGNORECASE)
_LIKELY_NAME = re.compile(r"class|y", re.IGNORECASE)  # also a passenger's class, or a coordinate
_CLASS_NAME = re.compile(r"(class|label|category|species|type|target)[\W_]?id|class|category", re.IGNORECASE)
_LONG_SERIES, _MANY_COLUMNS = 8, 12
_MOST_STRAYS = 3
_MANY_CLASSES = 10


def default_targets(table: Table, candidates: Sequence[int], doubtful: Sequence[int]) -> list[int]:
    """Return the columns that the file declares or names as its target, or else the last candidate.

    `doubtful` columns look like ids or row numbers, but could be targets. Raises InputError, naming both,
    if two columns are about equally likely.
    """
    names, usable = table.names, sorted({*candidates, *doubtful})
    if declared := [place for place in usable if table.roles.get(names[place]) == "target"]:
        return declared
    if named := [place for place in usable if _TARGET_NAME.fullmatch(names[place])]:
        return [_named_or_last(table, named[-1], candidates)]
    varying = [place for place in usable if varies(table.cells[place]) or is_named_as_target(names[place])]
    if len(varying) > 1:
        usable = varying
    if not usable:
        raise InputError(f"No column of {table.title} looks like a target. Name the one to learn.")
    *others, last = usable
    others = [place for place in others if place in candidates]
    if not others or _CLASS_NAME.fullmatch(names[last]) or _LIKELY_NAME.fullmatch(names[last]):
        return [last]
    if last in doubtful:
        if len(others) > 1:
            raise _two_likely_targets(table, others[-1], last)
        return [last]
    if not table.header and len(usable) >= _MANY_COLUMNS and _leads_with_classes(table, usable):
        raise _two_likely_targets(table, usable[0], last)

    series = [
        place for place in usable if table.header and _series_name(names[place]) == _series_name(names[last])
    ]
    outside = [place for place in others if place not in series]
    likely = [place for place in outside if _LIKELY_NAME.fullmatch(names[place])]
    if table.place_of("x") is not None:
        likely = [place for place in likely if place != table.place_of("y")]
    if likely and len(series) > 1:
        return likely[-1:]
    if likely:
        raise _two_likely_targets(table, likely[-1], last)
    if one_hot := _last_one_hot_columns(table, usable):
        if rivals := _classes_before(table, [place for place in others if place < one_hot[0]]):
            raise _two_likely_targets(table, rivals[-1], *one_hot)
        return one_hot
    return outside if len(series) >= _LONG_SERIES and len(outside) == 1 else [last]


def _named_or_last(table: Table, named: int, candidates: Sequence[int]) -> int:
    """Return the column with a target's name, unless the last is as likely: a label may be a record label."""
    last = max((place for place in candidates if varies(table.cells[place])), default=named)
    if last <= named or not table.names[named].casefold().startswith("label") or is_in_series(table, last):
        return named
    if table.names[last] in table.categorical:  # Weka's class is the last nominal attribute
        return last
    if _looks_like_classes(table.cells[last]):
        raise _two_likely_targets(table, named, last)
    return named


def _classes_before(table: Table, earlier: Sequence[int]) -> list[int]:
    """Return the `earlier` columns that may be the target if the one-hot columns after them are an input."""
    words = [place for place in earlier if not is_numeric(table.cells[place])]
    if words:
        return words
    last = [place for place in earlier[-1:] if not is_in_series(table, place)]
    return [place for place in last if table.header and _looks_like_classes(table.cells[place])]


def is_named_as_target(name: str) -> bool:
    return bool(_TARGET_NAME.fullmatch(name) or _CLASS_NAME.fullmatch(name))


def label_of(table: Table, training: Table, places: Sequence[int], settings: DataSettings) -> NDArray[Any]:
    """Return each row's target: text for classes, and else numbers. Only `training` decides which."""
    targets = [table.cells[place] for place in places]
    names, known = [table.names[place] for place in places], [training.cells[place] for place in places]
    if len(places) > 1 and settings.task != "regression" and _is_one_hot(known):
        return _one_hot_label(names, targets)
    numeric = [is_numeric(cells) for cells in known]
    if settings.task != "regression":
        all_classes = settings.task or (settings.versus and len(places) > 1)
        for index, place in enumerate(places):
            if all_classes or is_said_to_be_classes(table, place, settings):
                numeric[index] = False

    if not all(numeric):
        for name, cells, is_number in zip(names, known, numeric, strict=True):
            if is_number and not _looks_like_classes(cells, name):
                raise InputError(
                    f"{name} is a number and {names[numeric.index(False)]} is a class. "
                    "Several targets must be all numbers or all classes."
                )
        return _combined_label(targets)
    numbers = np.stack([as_floats(cells) for cells in targets], axis=1)
    if len(places) > 1:
        return numbers
    if settings.versus and not settings.task:
        return as_text(numbers[:, 0])
    if settings.task or names[0] in table.numeric or not _looks_like_classes(known[0], names[0]):
        return numbers[:, 0]
    _refuse_stray_fractions(training, places[0])
    if _has_classes_in_words(known[0]) and places[0] not in table.places(settings.numeric):
        return targets[0]
    return as_text(np.where(numbers[:, 0] % 1 == 0, numbers[:, 0], np.nan))


def task_note(name: str, cells: Cells, label: NDArray[Any]) -> str | None:
    """Return a note on the task if the training `cells` of a numeric target would also suit the other one."""
    if not is_numeric(cells):
        return None
    numbers = present(as_floats(cells))
    count = len(np.unique(numbers))
    if label.dtype.kind == "U":
        if _has_classes_in_words(cells):
            classes = first_few(np.unique(present(label)).tolist(), 8)
            return f"{name} is read as the classes {classes}. For its numbers alone, set numeric={name}."
        if count > _MANY_CLASSES and not is_named_as_target(name):
            return f"{name} is read as {count} classes. If it is a quantity, set task=regression."
    elif len(numbers) > 2 * count > 0 and count <= 100 and not (numbers % 1).any():
        return f"{name} is read as a quantity. If its {count} values are classes, set task=classification."
    return None


def _refuse_stray_fractions(training: Table, place: int) -> None:
    """Refuse a few fractions among whole numbers, which may be slips among classes or real measurements."""
    numbers = as_floats(training.cells[place])
    rows = np.flatnonzero(numbers % 1 > 0)
    if len(rows):
        raise InputError(
            f"{training.names[place]} in {training.title} could be classes or a quantity: it has few whole "
            f"numbers, but also {numbers[rows[0]]:g} in row {training.lines[rows[0]]}. "
            "Set task to classification or regression."
        )


def _has_classes_in_words(cells: Cells) -> bool:
    """Return whether some classes would be lost as numbers: a word that recurs, or 01 beside 1."""
    if cells.dtype.kind != "U":
        return False
    texts, counts = np.unique(present(cells), return_counts=True)
    return bool((counts[np.isnan(as_floats(texts))] > 2).any() or codes_with_one_number(texts.tolist()))


def label_as_in(coding: Coding, table: Table, columns: Sequence[Column]) -> NDArray[Any]:
    """Return the targets of another table, matched to `columns`, in the terms of a trained network."""
    places = table.places(coding.target)
    names, targets = [table.names[at] for at in places], [columns[at].known(table.cells[at]) for at in places]
    if not coding.classes:
        numbers = np.stack([as_floats(cells) for cells in targets], axis=1)
        return numbers if coding.numbers else numbers[:, 0]
    by_column = len(names) > 1 and coding.classes[-1] in names
    label = _one_hot_label(names, targets) if by_column else _combined_label(targets)
    known = places_among(coding.classes, label, columns[places[0]].spelling)
    return np.where(known < 0, label, np.array(coding.classes)[known])


def _combined_label(targets: Sequence[Cells]) -> NDArray[np.str_]:
    """Return a class for each combination of the columns' values."""
    texts = [as_text(cells) for cells in targets]
    joined = reduce(lambda left, right: np.char.add(np.char.add(left, " / "), right), texts)
    return np.where(np.any([text == "" for text in texts], axis=0), "", joined)


def _one_hot_label(names: Sequence[str], targets: Sequence[Cells]) -> NDArray[np.str_]:
    """Return the name of the column that holds each row's 1, or "" unless the row has one 1 among zeros."""
    flags = np.stack([_as_zeros_and_ones(cells) for cells in targets], axis=1)
    valid = np.isin(flags, (0, 1)).all(axis=1) & (flags.sum(axis=1) == 1)
    return np.where(valid, np.array(names)[np.nan_to_num(flags).argmax(axis=1)], "")


def _is_one_hot(targets: Sequence[Cells]) -> bool:
    complete = ~np.any([is_missing(cells) for cells in targets], axis=0)
    return bool(complete.any() and (_one_hot_label(["1"] * len(targets), targets)[complete] != "").all())


def recurs(cells: Cells) -> bool:
    """Return whether a column's values occur at least twice on average."""
    return 2 * len(np.unique(present(cells))) <= len(present(cells))


def is_in_series(table: Table, place: int) -> bool:
    """Return whether a column's name differs from the one before only in its number, as pixel2 does."""
    return place > 0 and _series_name(table.names[place]) == _series_name(table.names[place - 1])


def _series_name(name: str) -> str:
    return re.sub(r"\d+", "0", name.casefold())


def _as_zeros_and_ones(cells: Cells) -> NDArray[np.float64]:
    if cells.dtype.kind != "U":
        return cells
    words = np.char.lower(cells)
    return np.where(np.isin(words, ("true", "false")), words == "true", as_floats(cells))


def _last_one_hot_columns(table: Table, usable: Sequence[int]) -> list[int]:
    """Return the last columns if they have one 1 in each row, and leave an input."""
    ones = np.zeros(len(table))
    for count, place in enumerate(reversed(usable[1:]), start=1):
        flags = np.nan_to_num(_as_zeros_and_ones(table.cells[place]))
        ones += flags
        if not np.isin(flags, (0, 1)).all() or ones.max() > 1:
            break
        if count > 1 and _is_one_hot([table.cells[each] for each in usable[-count:]]):
            return list(usable[-count:])
    return []


def _leads_with_classes(table: Table, usable: Sequence[int]) -> bool:
    """Return whether the first column looks more like a label than the last, as in MNIST saved as CSV."""
    first, before_last, last = (table.cells[usable[at]] for at in (0, -2, -1))
    if not (_looks_like_classes(first) and is_numeric(last)):
        return False
    mostly_zero = all(np.mean(as_floats(cells) == 0) > 0.9 for cells in (before_last, last))
    only_words = not is_numeric(first) and all(is_numeric(table.cells[place]) for place in usable[1:])
    return not _looks_like_classes(last) or only_words or mostly_zero


def _looks_like_classes(cells: Cells, name: str = "") -> bool:
    """Return whether a column holds words, or whole numbers that recur. A stray fraction has no say."""
    if not is_numeric(cells):
        return True
    numbers = present(as_floats(cells))
    whole = numbers[numbers % 1 == 0]
    distinct, strays = np.unique(whole), len(numbers) - len(whole)
    if strays > min(_MOST_STRAYS, len(numbers) / 50) or (strays and len(distinct) < 2):
        return False
    if guess_task(whole) == "classification":
        in_round_steps = len(distinct) > 5 and not (np.diff(distinct) % 10).any()  # as prices are
        return not in_round_steps or is_named_as_target(name)
    numbered = 0 <= distinct[0] <= 1 and distinct[-1] < 1.25 * len(distinct)
    return recurs(whole) and bool(_CLASS_NAME.fullmatch(name) or (numbered and "label" in name.casefold()))


def is_said_to_be_classes(table: Table, place: int, settings: DataSettings) -> bool:
    """Return whether the file or the user names this very column as one of categories."""
    listed = None if settings.all_categorical else settings.categorical
    return table.names[place] in table.categorical or place in table.places(listed)


def _two_likely_targets(table: Table, one: int, *other: int) -> InputError:
    return InputError(
        f"The target of {table.title} could be {table.names[one]} or "
        f"{first_few([table.names[place] for place in other])}. Set target to the one to learn."
    )
