"""Records in a dataset the examples that the user painted, erased or added."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import Dataset
from mlpsim.data.problem import Problem
from mlpsim.data.scaling import Floats
from mlpsim.data.tables.table import Cells, Table, as_floats, as_text, stacked

PAINTED = "painted"  # begins the name of a painted example
# These notes are saved with the dataset, and tell that its source would not give the same examples again.
ERASED_NOTE = "Some of the source's examples were erased by hand."
ADDED_NOTE = "Examples were added to those of the source."


def painted_rows(dataset: Dataset) -> NDArray[np.int64]:
    """Return the rows of the painted examples."""
    names = [] if dataset.image_size else dataset.names
    return np.flatnonzero([name.startswith(f"{PAINTED} ") for name in names])


def with_edit_noted(before: Dataset, after: Dataset) -> Dataset:
    """Return `after` with a note, if it has fewer or more unpainted examples than `before`."""
    gained = (len(after) - len(painted_rows(after))) - (len(before) - len(painted_rows(before)))
    note = ADDED_NOTE if gained > 0 else ERASED_NOTE
    if gained == 0 or note in after.notes:
        return after
    table = after.table and replace(after.table, notes=[*after.table.notes, note])
    return replace(after, notes=[*after.notes, note], table=table)


def with_painted_examples(fresh: Dataset, earlier: Dataset) -> Dataset:
    """Return data that was read again with the painted examples of `earlier`, if its columns are the same."""
    rows = painted_rows(earlier)
    if not len(rows):
        return fresh
    if fresh.table and earlier.table and fresh.table.names == earlier.table.names:
        columns = zip(fresh.table.cells, earlier.table.cells, strict=True)
        cells = [stacked(own, old[rows]) for own, old in columns]
        table = _with_cells(fresh.table, cells)
        no_inputs = np.zeros((len(table.lines), 0), np.float32)  # they are made from the table later
        dataset = replace(fresh, inputs=no_inputs, table=table)
    elif fresh.synthetic and (fresh.title, fresh.columns) == (earlier.title, earlier.columns):
        labels = {name: stacked(own, earlier.labels[name][rows]) for name, own in fresh.labels.items()}
        dataset = replace(fresh, inputs=np.concatenate([fresh.inputs, earlier.inputs[rows]]), labels=labels)
    else:
        return fresh
    if fresh.given_split is not None:
        dataset = replace(dataset, given_split=np.append(fresh.given_split, np.zeros(len(rows), np.int8)))
    return replace(dataset, names=[*fresh.names, *(earlier.names[row] for row in rows)])


def with_training_examples(
    problem: Problem,
    names: Sequence[str],
    inputs: Floats,
    truth: NDArray[Any],
    labels: Mapping[str, Cells],
    columns: Sequence[Cells],
) -> Problem:
    """Append examples to the training set. `columns` are their cells in the table, if any."""
    ours, table, training = problem.dataset, problem.dataset.table, np.zeros(len(names), np.int8)
    if table and columns:
        table = _with_cells(table, list(map(_appended, table.cells, columns)))
    missing = np.full(len(names), np.nan)
    dataset = replace(
        ours,
        inputs=np.concatenate([ours.inputs, inputs]),
        names=[*ours.names, *names],
        labels={name: _appended(old, labels.get(name, missing)) for name, old in ours.labels.items()},
        given_split=None if ours.given_split is None else np.append(ours.given_split, training),
        table=table,
    )
    split, truth = np.append(problem.split, training), np.concatenate([problem.truth, truth])
    shifts = problem.label_shifts
    if shifts is not None:  # the added examples keep their labels
        shifts = np.pad(shifts, (0, len(training)))
    return replace(problem, dataset=dataset, split=split, truth=truth, label_shifts=shifts)


def _with_cells(table: Table, cells: list[Cells]) -> Table:
    """Return the table with longer columns, whose new rows are numbered after its last line."""
    added = table.lines.max() + 1 + np.arange(len(cells[0]) - len(table.lines))
    return replace(table, cells=cells, lines=np.append(table.lines, added))


def _appended(old: Cells, new: Cells) -> Cells:
    """Append cells, as text or as numbers according to the old ones."""
    return np.concatenate([old, as_text(new) if old.dtype.kind == "U" else as_floats(new)])
