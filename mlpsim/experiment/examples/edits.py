"""How a dataset remembers the examples that the user painted, erased or added."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import Dataset
from mlpsim.data.tables.table import Cells, as_text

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
        cells = [_joined(own, old[rows]) for own, old in columns]
        lines = np.append(fresh.table.lines, fresh.table.lines.max() + 1 + np.arange(len(rows)))
        no_inputs = np.zeros((len(lines), 0), np.float32)  # they are made from the table later
        dataset = replace(fresh, inputs=no_inputs, table=replace(fresh.table, cells=cells, lines=lines))
    elif fresh.synthetic and (fresh.title, fresh.columns) == (earlier.title, earlier.columns):
        labels = {name: _joined(own, earlier.labels[name][rows]) for name, own in fresh.labels.items()}
        dataset = replace(fresh, inputs=np.concatenate([fresh.inputs, earlier.inputs[rows]]), labels=labels)
    else:
        return fresh
    if fresh.given_split is not None:
        dataset = replace(dataset, given_split=np.append(fresh.given_split, np.zeros(len(rows), np.int8)))
    return replace(dataset, names=[*fresh.names, *(earlier.names[row] for row in rows)])


def _joined(first: Cells, second: Cells) -> Cells:
    if "U" in (first.dtype.kind, second.dtype.kind):
        return np.concatenate([as_text(first), as_text(second)])
    return np.concatenate([first, second])
