"""Turns a table into examples. The dataset keeps it, so other columns can be chosen without the file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import SPLITS, Dataset, check_size
from mlpsim.data.settings import DataSettings
from mlpsim.data.tables.columns import LARGEST_NUMBER, Column, encode, matched_to_columns, with_known_cells
from mlpsim.data.tables.guessing import guess_columns, unassigned_columns
from mlpsim.data.tables.notes import notes_on_columns
from mlpsim.data.tables.table import Table, as_floats, as_text, is_missing, stacked
from mlpsim.data.tables.targets import label_of, task_note
from mlpsim.errors import InputError

_FLOAT32_TOLERANCE = 1e-4  # the rounding that a column may suffer, in standard deviations


def dataset_of_table(table: Table, given_split: NDArray[np.int8] | None = None) -> Dataset:
    """Return a dataset of the table, without the inputs and labels that `with_chosen_columns` adds."""
    names = [str(row + 1) for row in range(len(table))]
    nothing = np.zeros((len(table), 0), np.float32)
    return Dataset(
        table.title, nothing, names, {}, given_split=given_split, skipped=table.skipped, table=table
    )


def dataset_of_tables(tables: Mapping[int, Table], settings: DataSettings) -> Dataset:
    """Return one dataset of the tables, which are keyed by their place in SPLITS."""
    first = tables[0]
    if len(tables) == 1:
        return dataset_of_table(first)
    try:
        columns = guess_columns(first, settings)
    except InputError:
        # `with_chosen_columns` says so again, when the user can see the table and choose a target.
        columns = unassigned_columns(first, settings)
    parts = [matched_to_columns(table, columns, first.header) for table in tables.values()]
    for place, part in zip(tables, parts, strict=True):
        for column, cells in zip(columns, part.cells, strict=True):
            if column.kind == "target" and is_missing(column.known(cells)).all():
                raise InputError(f"{part.title} has no {column.name}, which the {SPLITS[place]} set needs.")
    whole = replace(
        first,
        cells=[stacked(*cells) for cells in zip(*(part.cells for part in parts), strict=True)],
        lines=np.concatenate([part.lines for part in parts]),
        form={**first.form, **{SPLITS[place]: table.title for place, table in tables.items() if place}},
        skipped=[item for part in parts for item in part.skipped],
        notes=[note for part in parts for note in part.notes],
    )
    return dataset_of_table(whole, np.repeat(list(tables), [len(part) for part in parts]).astype(np.int8))


def with_chosen_columns(dataset: Dataset, settings: DataSettings) -> Dataset:
    """Return the dataset with the inputs and target that the settings and the training file choose."""
    table = dataset.table
    assert table
    training = _tables_by_file(table, dataset.given_split)[0][1]
    columns = [_in_earlier_order(column, dataset.schema) for column in guess_columns(training, settings)]
    check_size(len(table), sum(column.width for column in columns))
    dataset = replace(dataset, schema=tuple(columns))
    inputs, notes = encoded_inputs(dataset)
    places = [place for place, column in enumerate(columns) if column.kind == "target"]
    if settings.asks_for_autoencoder(table.names):
        labels: dict[str, NDArray[Any]] = {
            columns[place].name: as_text(columns[place].known(table.cells[place])) for place in places
        }
    else:
        places = table.places(settings.target) or places
        training = with_known_cells(training, columns)
        label = label_of(with_known_cells(table, columns), training, places, settings)
        name = table.names[places[0]]
        is_stated = settings.task or settings.versus or name in table.numeric + table.categorical
        if len(places) == 1 and not is_stated and (note := task_note(name, training.cells[places[0]], label)):
            notes.insert(0, note)
        labels = {", ".join(table.names[place] for place in places): label}
    if groups := table.places(settings.group_by):
        labels.setdefault(table.names[groups[0]], as_text(table.cells[groups[0]]))
    return replace(
        dataset,
        inputs=inputs,
        labels=labels,
        columns=[name for column in columns for name in column.input_names],
        image_size=settings.shape,
        notes=[*table.notes, *notes_on_columns(table, columns, settings), *notes],
    )


def encoded_inputs(dataset: Dataset) -> tuple[NDArray[Any], list[str]]:
    """Return the inputs that the dataset's schema makes of its table, with NaN for gaps, and notes."""
    table, columns = dataset.table, dataset.schema
    assert table
    files = _tables_by_file(table, dataset.given_split)
    numbers = (
        as_floats(column.known(cells))
        for column, cells in zip(columns, files[0][1].cells, strict=True)
        if column.kind == "number"
    )
    dtype = np.float32 if all(map(_fits_float32, numbers)) else np.float64
    if len(files) == 1:
        return encode(table, columns, dtype)
    inputs, notes = np.empty((len(table), sum(column.width for column in columns)), dtype), []
    for rows, part in files:
        inputs[rows], own_notes = encode(part, columns, dtype)
        notes += own_notes
    return inputs, notes


def row_name(dataset: Dataset, row: int) -> str:
    """Return what a message calls an example."""
    if dataset.table is None:
        return dataset.names[row]
    split = 0 if dataset.given_split is None else dataset.given_split[row]
    name = f"row {dataset.table.lines[row]}"
    return f"{name} of {dataset.table.form[SPLITS[split]]}" if split else name


def label_name(target: str) -> str:
    return target if target.casefold().endswith("label") else f"{target} label"


def why_unlabeled(dataset: Dataset, target: str, row: int) -> str:
    table = dataset.table
    if table is None:
        return f"it has no {label_name(target)}"
    places = table.places(target)
    for place in places:
        name, cell = table.names[place], table.cells[place][row : row + 1]
        known = dataset.schema[place].known(cell)
        if is_missing(known)[0]:
            return f"it has no {name}"
        if np.isnan(as_floats(known)[0]) and len(places) == 1:
            return f"its {name} is '{cell[0]}', where the other rows have a number"
    shown = ", ".join(str(as_text(table.cells[place][row : row + 1])[0]) for place in places)
    return f"its {target} is '{shown}', which is not like the other rows' targets"


def _tables_by_file(
    table: Table, split: NDArray[np.int8] | None
) -> list[tuple[NDArray[np.bool_] | slice, Table]]:
    if split is None:
        return [(slice(None), table)]
    titles = {place: table.form.get(SPLITS[place], table.title) for place in np.unique(split)}
    return [(split == at, replace(table.rows(split == at), title=title)) for at, title in titles.items()]


def _fits_float32(numbers: NDArray[np.float64]) -> bool:
    """Return whether float32 keeps the differences between the numbers. For times since 1970 it does not."""
    numbers = numbers[np.abs(numbers) < LARGEST_NUMBER]
    if not len(numbers) or numbers.min() == numbers.max():
        return True
    return bool(np.abs(numbers.astype(np.float32) - numbers).max() <= _FLOAT32_TOLERANCE * numbers.std())


def _in_earlier_order(column: Column, earlier: Sequence[Column]) -> Column:
    """Return a category with its values in the order that they had when the table was last prepared."""
    if column.kind == "category":
        for other in earlier:
            if other.name == column.name and set(other.values) == set(column.values):
                return replace(column, values=other.values)
    return column
