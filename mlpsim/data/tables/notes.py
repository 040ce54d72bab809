"""Writes the notes that state each guess about a table's columns, with the setting that overrules it."""

from collections.abc import Iterator, Sequence

import numpy as np

from mlpsim.data.settings import DataSettings
from mlpsim.data.spelling import spelling_note
from mlpsim.data.tables.columns import LARGEST_NUMBER, Column, first_few, is_numeric
from mlpsim.data.tables.missing import likely_sentinel, marks_in
from mlpsim.data.tables.table import Cells, Table, as_floats, codes_with_one_number, is_missing
from mlpsim.data.tables.units import DURATION, LIMIT

_MOST_OF_A_KIND = 8


def notes_on_columns(table: Table, columns: Sequence[Column], settings: DataSettings) -> list[str]:
    """Return the notes for a table whose cells are still as they were read."""
    left_out = [column for column in columns if column.why]
    notes = [f"{column.name} is left out: {column.why}. To keep it, set use." for column in left_out]
    if len(notes) > _MOST_OF_A_KIND:
        names = first_few([column.name for column in left_out], _MOST_OF_A_KIND)
        notes = [f"These do not look like inputs, and are left out: {names}. To keep one, set use."]

    targets = [place for place, column in enumerate(columns) if column.kind == "target"]
    last = len(columns) - 1
    if not settings.target and "target" not in table.roles.values() and targets != [last]:
        names = first_few([columns[place].name for place in targets])
        notes.append(f"The target is taken to be {names}. For another, set target.")

    categorical = range(len(columns)) if settings.all_categorical else table.places(settings.categorical)
    on_cells = [
        note
        for place, column in enumerate(columns)
        if column.kind != "ignored" and not settings.shape
        for note in _notes_on_cells(table, column, table.cells[place], place in categorical, settings)
    ]
    if len(on_cells) > _MOST_OF_A_KIND + 1:
        more = len(on_cells) - _MOST_OF_A_KIND
        on_cells[_MOST_OF_A_KIND:] = [f"There are {more:,} more such notes on the cells of other columns."]
    return notes + on_cells


def _notes_on_cells(
    table: Table, column: Column, cells: Cells, is_categorical: bool, settings: DataSettings
) -> Iterator[str]:
    name, known = column.name, column.known(cells)
    if name in table.categorical:
        return
    if column.kind == "number" or (column.kind == "target" and is_numeric(known)):
        if sentinel := likely_sentinel(known):
            yield (
                f"{sentinel} in {name} is far from all other values. "
                f"If it means missing, set missing={name}:{sentinel}."
            )
        if step := _coarse_rounding(as_floats(known)):
            yield (
                f"{name} has too many digits, and is rounded to steps of {step:g}, which blurs its values. "
                "Subtract a constant from it in the file."
            )
        if column.unit == DURATION:
            yield f"{name} is read as durations in seconds. To keep its text, set categorical={name}."
        is_text = column.kind == "number" and known.dtype.kind == "U"
        if is_text and (codes := codes_with_one_number(known.tolist())):
            yield f"In {name}, {' and '.join(codes)} are one number. For codes, set categorical={name}."
        if column.limits and (limit := next(filter(LIMIT.fullmatch, cells[known != ""].tolist()), None)):
            yield f"In {name}, '{limit}' is read as its number. For missing, set missing={name}:{limit}."
        return

    for mark in marks_in(cells):
        if mark in column.real_marks and mark not in column.missing:
            yield f"In {name}, '{mark}' counts as a value. If it means missing, set missing={name}:{mark}."
        elif mark.isalpha() and not column.missing:
            yield f"In {name}, '{mark}' counts as missing. If it is a value, set missing={name}:?"
    is_guessed = column.kind != "sequence" and not settings.spelling
    if is_guessed and (note := spelling_note(name, known, column.spelling)):
        yield note
    numbers = np.isfinite(as_floats(known))
    words = np.flatnonzero(~numbers & ~is_missing(known))
    if numbers.any() and words.size and not is_categorical:
        cure = "" if column.kind == "target" else " For numbers, set numeric."
        yield (
            f"{name} mixes numbers with words, such as '{known[words[0]]}' in row {table.lines[words[0]]}, "
            f"so it is read as categories.{cure}"
        )


def _coarse_rounding(numbers: Cells) -> float:
    """Return the step between numbers of this size in double precision if it blurs them, and else 0."""
    numbers = numbers[np.abs(numbers) < LARGEST_NUMBER]
    step = float(np.spacing(np.abs(numbers).max(initial=0)))
    return step if step > 1 and np.ptp(numbers) < 1e4 * step else 0.0
