"""A table as examples. The dataset keeps its table, so other columns can be chosen without the file."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.coding import guess_task
from mlpsim.data.columns import Column, encode, matched, some
from mlpsim.data.dataset import SPLITS, Dataset, check_size
from mlpsim.data.guessing import guess_columns, is_numeric
from mlpsim.data.settings import DataSettings
from mlpsim.data.table import Cells, Table, as_floats, as_text, is_missing
from mlpsim.errors import InputError


def holding(table: Table, given_split: NDArray[np.int8] | None = None) -> Dataset:
    """A dataset that has no inputs or labels until `tabulated` chooses them."""
    names = [str(row + 1) for row in range(len(table))]
    nothing = np.zeros((len(table), 0), np.float32)
    return Dataset(
        table.title, nothing, names, {}, given_split=given_split, skipped=table.skipped, table=table
    )


def holding_all(tables: Mapping[int, Table], settings: DataSettings) -> Dataset:
    """Tables by their place in SPLITS, matched to the training table's columns."""
    first = tables[0]
    if len(tables) == 1:
        return holding(first)
    columns = guess_columns(first, settings)
    parts = [matched(table, columns, first.header) for table in tables.values()]
    for place, part in zip(tables, parts, strict=True):
        for column, cells in zip(columns, part.cells, strict=True):
            if column.kind == "target" and is_missing(cells).all():
                raise InputError(f"{part.title} has no {column.name}, which the {SPLITS[place]} set needs.")
    whole = replace(
        first,
        cells=[_stacked(cells) for cells in zip(*(part.cells for part in parts), strict=True)],
        lines=np.concatenate([part.lines for part in parts]),
        form={**first.form, **{SPLITS[place]: table.title for place, table in tables.items() if place}},
        skipped=[item for part in parts for item in part.skipped],
        notes=[note for part in parts for note in part.notes],
    )
    return holding(whole, np.repeat(list(tables), [len(part) for part in parts]).astype(np.int8))


def tabulated(dataset: Dataset, settings: DataSettings) -> Dataset:
    """With the inputs and target that the settings choose. Files for validation and testing have no say."""
    table = dataset.table
    assert table
    files = _files(table, dataset.given_split)
    columns = guess_columns(files[0][1], settings)
    check_size(len(table), sum(column.width for column in columns))
    encoded = [(rows, *encode(part, columns)) for rows, part in files]
    inputs = encoded[0][1]
    if len(files) > 1:
        inputs = np.empty((len(table), inputs.shape[1]), np.float32)
        for rows, block, _ in encoded:
            inputs[rows] = block
    places = table.places(settings.target) or [i for i, c in enumerate(columns) if c.kind == "target"]
    target = ", ".join(table.names[place] for place in places)
    labels = {target: _label(table, places, settings)}
    for place in table.places(settings.group_by)[:1]:
        labels.setdefault(table.names[place], as_text(table.cells[place]))
    notes = [*table.notes, *_guesses(table, columns, settings), *(n for *_, notes in encoded for n in notes)]
    return replace(
        dataset,
        inputs=inputs,
        labels=labels,
        columns=[name for column in columns for name in column.input_names],
        image_size=settings.shape,
        schema=tuple(columns),
        notes=notes,
    )


def row_name(dataset: Dataset, row: int) -> str:
    """An example as a message names it."""
    if dataset.table is None:
        return dataset.names[row]
    split = 0 if dataset.given_split is None else dataset.given_split[row]
    return f"row {dataset.table.lines[row]}" + (f" of {dataset.table.form[SPLITS[split]]}" if split else "")


def why_unlabeled(dataset: Dataset, target: str, row: int) -> str:
    table = dataset.table
    if table is None:
        return f"it has no {target} label"
    for place in table.places(target):
        cell = table.cells[place][row : row + 1]
        if is_missing(cell)[0]:
            return f"it has no {table.names[place]}"
        if np.isnan(as_floats(cell)[0]):
            return f"its {table.names[place]} is '{cell[0]}', where the other rows have a number"
    return f"it has no {target}"


def _files(table: Table, split: NDArray[np.int8] | None) -> list[tuple[NDArray[np.bool_] | slice, Table]]:
    if split is None:
        return [(slice(None), table)]
    titles = {place: table.form.get(SPLITS[place], table.title) for place in np.unique(split)}
    return [(split == at, replace(table.rows(split == at), title=title)) for at, title in titles.items()]


def _stacked(parts: Sequence[Cells]) -> Cells:
    texts = any(part.dtype.kind == "U" for part in parts)
    return np.concatenate([as_text(part) if texts else part for part in parts])


def _label(table: Table, places: Sequence[int], settings: DataSettings) -> NDArray[Any]:
    """Several numbers are learned side by side, and several classes as their combinations."""
    targets = [table.cells[place] for place in places]
    numeric = [
        is_numeric(table.cells[place]) and not _is_declared(table, place, settings) for place in places
    ]
    if settings.task == "regression":
        numeric = [is_numeric(cells) for cells in targets]
    elif settings.task or (settings.versus and len(places) > 1):
        numeric = [False] * len(places)
    for place in compress(places, numeric):
        given = as_floats(table.cells[place])
        if not all(numeric) and guess_task(given[~np.isnan(given)]) == "regression":
            raise InputError(
                f"{table.names[place]} is a number and {table.names[places[numeric.index(False)]]} is a "
                "class. Several targets must be all numbers or all classes."
            )
    if all(numeric):
        numbers = np.stack([as_floats(cells) for cells in targets], axis=1)
        return numbers[:, 0] if len(targets) == 1 else numbers
    texts = [as_text(cells) for cells in targets]
    joined = reduce(lambda left, right: np.char.add(np.char.add(left, " / "), right), texts)
    return np.where(np.any([text == "" for text in texts], axis=0), "", joined)


def _is_declared(table: Table, place: int, settings: DataSettings) -> bool:
    """Whether the file or the user names this very column as one of categories."""
    listed = None if (settings.categorical or "").strip().lower() == "all" else settings.categorical
    return table.names[place] in table.categorical or place in table.places(listed)


def _guesses(table: Table, columns: Sequence[Column], settings: DataSettings) -> list[str]:
    notes = [f"{column.name} is left out: {column.why}." for column in columns if column.why]
    if len(notes) > 8:
        notes = [
            f"These look like no inputs, and are left out: {some([c.name for c in columns if c.why], 8)}."
        ]
    said = {*table.categorical, *(table.names[place] for place in _said_categorical(table, settings))}
    for column, cells in zip(columns, table.cells, strict=True):
        if column.kind in ("category", "target") and cells.dtype.kind == "U":
            notes += _lookalikes(table, column.name, cells)
        mixed = column.kind == "category" or (column.kind == "target" and not is_numeric(cells))
        if mixed and column.name not in said:
            numbers = np.isfinite(as_floats(cells))
            if numbers.any() and (words := np.flatnonzero(~numbers & ~is_missing(cells))).size:
                notes.append(
                    f"{column.name} mixes numbers with words, such as '{cells[words[0]]}' in row "
                    f"{table.lines[words[0]]}, so it is read as categories."
                )
    return notes


def _lookalikes(table: Table, name: str, cells: Cells) -> list[str]:
    """A slip such as 'male.' beside 'male' is likely, but not certain enough to mend."""
    spellings, firsts, counts = np.unique(cells, return_index=True, return_counts=True)
    usual: dict[str, str] = {}
    for place in np.argsort(-counts, kind="stable"):
        spelling = str(spellings[place])
        plain = unicodedata.normalize("NFKC", spelling).casefold().rstrip(".,;")
        other = usual.setdefault(re.sub(r"(?<=[^\W\d])[ _-](?=\w)", "", plain), spelling)
        if plain and other.casefold() != spelling.casefold():
            line = table.lines[firsts[place]]
            return [f"{name} has '{spelling}' in row {line} beside '{other}'. They count as different."]
    return []


def _said_categorical(table: Table, settings: DataSettings) -> Sequence[int]:
    everything = (settings.categorical or "").strip().lower() == "all"
    return range(len(table.names)) if everything else table.places(settings.categorical)
