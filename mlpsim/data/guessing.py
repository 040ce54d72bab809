"""Decides what each column of a table is, where the user has not said."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.coding import sorted_classes
from mlpsim.data.columns import Column
from mlpsim.data.settings import DataSettings
from mlpsim.data.table import Cells, Table, as_floats, as_text, default_names, is_missing
from mlpsim.errors import InputError

MOST_CATEGORIES = 1000
_FEW_VALUES = 20
_RARE_LETTER = 0.01
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]"
    r"|^(#|no\.?|nr\.?|idx|index|unnamed: ?\d+|row(\W?(names?|number|no))?)$)|[a-z]I[dD]$"
)
_DATE_NAME = re.compile(r"(?i:(^|[\W_])(date|datum|timestamp)($|[\W_]))|[a-z]Date$")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(\d\d){{1,2}}|\d{{4}}-\d\d|\d\d?:\d\d(:\d\d)?"
    rf"|\d\d?\.?[- ]?{_MONTH}[-, ]*\d{{2,4}}"
    rf"|(\w+, )?{_MONTH}[- ](\d\d?(st|nd|rd|th)?,? )?\d{{2,4}})([T ].*)?",
    re.IGNORECASE,
)


def guess_columns(table: Table, settings: DataSettings) -> list[Column]:
    ignored, numeric, used = (
        set(table.places(listed)) for listed in (settings.ignore, settings.numeric, settings.use)
    )
    everything = (settings.categorical or "").strip().lower() == "all"
    categorical = set(table.places(None if everything else settings.categorical))
    targets = table.places(settings.target)
    columns = []
    for place, (name, cells) in enumerate(zip(table.names, table.cells, strict=True)):
        if place in targets or place in ignored:
            columns.append(Column(name, "target" if place in targets else "ignored"))
        elif place in numeric:
            columns.append(Column(name, "number"))
        elif place not in used and place not in categorical and (why := _why_left_out(table, place)):
            columns.append(Column(name, "ignored", why=why))
        else:
            said = place in categorical or name in table.categorical
            columns.append(_input(name, cells, categories=said or everything, sequences=not said))
    if not targets:
        _mark_default_target(table, columns)
    if not any(column.width for column in columns):  # x = 1, 2, 3 looks like row numbers
        counting = [
            place for place, c in enumerate(columns) if c.why and table.cells[place].dtype.kind == "f"
        ]
        for place in counting[-1:]:
            columns[place] = Column(columns[place].name, "number")
    if not any(column.width for column in columns):
        raise InputError(
            f"{table.title} has no column left to be an input. It needs one besides the target; "
            "if the columns ran together, choose the separator."
        )
    return _as_pixels(table, columns, settings) if settings.shape else columns


def is_numeric(cells: Cells) -> bool:
    """A stray word does not make it text. A common word among few values does, as in 2, 4, more."""
    if cells.dtype.kind != "U":
        return True
    given = cells[cells != ""]
    words = given[np.isnan(as_floats(given))]
    if 2 * len(words) > len(given):
        return False
    commonest = np.unique(words, return_counts=True)[1].max(initial=0)
    return not (commonest >= max(3, 0.1 * len(given)) and len(np.unique(given)) <= 10)


def _mark_default_target(table: Table, columns: list[Column]) -> None:
    """The last column that could be one."""
    for place in reversed(range(len(columns))):
        if columns[place].kind in ("number", "category"):
            columns[place] = Column(columns[place].name, "target")
            return
    raise InputError(f"No column of {table.title} looks like a target. Name the one to learn.")


def _input(name: str, cells: Cells, categories: bool, sequences: bool) -> Column:
    given = cells[~is_missing(cells)]
    if sequences and (sequence := _sequence(name, given)):
        return sequence
    if not categories and is_numeric(cells):
        return Column(name, "number")
    values = sorted_classes(as_text(given))[0]
    if len(values) > MOST_CATEGORIES:
        raise InputError(
            f"{name} has {len(values):,} different values, and the limit for a category is "
            f"{MOST_CATEGORIES:,}. Leave the column out."
        )
    return Column(name, "category", values)


def _sequence(name: str, given: Cells) -> Column | None:
    if given.dtype.kind != "U" or not len(given):
        return None
    lengths = np.char.str_len(given)
    length = int(np.bincount(lengths).argmax())
    whole = np.char.upper(given[lengths == length])
    varied = len(np.unique(whole)) > min(_FEW_VALUES, len(given) / 2)
    if length < 4 or len(whole) < 0.95 * len(given) or not varied:
        return None
    letters, counts = np.unique(whole.astype(f"U{length}").view("U1"), return_counts=True)
    common = letters[counts >= _RARE_LETTER * counts.sum()]
    # Words that merely share a length, such as north and south, use most of their letters once.
    repeats = counts.sum() >= 8 * len(letters) and (len(common) <= 6 or length >= 8)
    if not (repeats and all(letter.isalpha() or letter == "-" for letter in common)):
        return None
    return Column(name, "sequence", tuple(common.tolist()), length)


def _why_left_out(table: Table, place: int) -> str:
    name, cells = table.names[place], table.cells[place]
    given = cells[~is_missing(cells)]
    if not len(given):
        return "it is empty"
    if name in table.categorical:
        return ""
    if table.header and _ID_NAME.search(name):
        return "its name marks it as an id"
    if is_numeric(cells):
        return _why_numbers_are_left_out(table, place, as_floats(given))
    distinct = np.unique(given)
    sample = distinct[:: len(distinct) // 200 + 1].tolist()
    if sum(bool(_DATE.fullmatch(text)) for text in sample) >= 0.8 * len(sample):
        return "it holds dates or times"
    unique = len(distinct) > _FEW_VALUES and 2 * len(distinct) > len(given)
    if (unique or len(distinct) == len(given) >= 8 or len(distinct) > MOST_CATEGORIES) and not _sequence(
        name, given
    ):
        return "it holds names or free text"
    return ""


def _why_numbers_are_left_out(table: Table, place: int, numbers: NDArray[np.float64]) -> str:
    numbers = numbers[~np.isnan(numbers)]
    if table.header and _DATE_NAME.search(table.names[place]) and numbers.min() > 10_000:
        return "it holds dates or times"  # as a spreadsheet's day numbers, or as 20240131
    if len(numbers) < 8 or (numbers % 1).any():
        return ""
    steps, distinct = np.diff(numbers), np.unique(numbers)
    unnamed = place == 0 and table.names[0] == default_names(1)[0]
    counting = numbers[0] in (0, 1) and steps.min() > 0 and np.mean(steps == 1) >= 0.9
    # pandas writes its index under an empty name, in whatever order the rows were left.
    if counting or (unnamed and table.header and len(distinct) == len(numbers)):
        return "it numbers the rows"
    long = distinct[0] >= 1e7 and len(f"{distinct[0]:.0f}") == len(f"{distinct[-1]:.0f}")
    varied = len(distinct) > max(_FEW_VALUES, 0.9 * len(numbers))
    return "its numbers look like ids" if varied and (long or (unnamed and distinct[0] >= 1000)) else ""


def _as_pixels(table: Table, columns: list[Column], settings: DataSettings) -> list[Column]:
    assert settings.shape
    places = [place for place, column in enumerate(columns) if column.width]
    wanted, shape = settings.shape[0] * settings.shape[1], settings.text("shape")
    for column in (columns[place] for place in places if columns[place].kind != "number"):
        raise InputError(f"Pixels are numbers, and {column.name} is not. Leave it out, or drop the shape.")
    if len(places) != wanted:
        raise InputError(
            f"A shape of {shape} takes {wanted:,} inputs, and {table.title} has {len(places):,}."
        )
    numbers = [as_floats(table.cells[place]) for place in places]
    low = min(float(np.nanmin(each, initial=0)) for each in numbers)
    high = max(float(np.nanmax(each, initial=1)) for each in numbers)
    span = (low, 255.0 if 127 < high < 255 else high)
    return [replace(column, span=span) if column.width else column for column in columns]
