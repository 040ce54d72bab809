"""Decides what each column is: what the user says, or else what the file declares, or else a guess."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.coding import sorted_classes
from mlpsim.data.dataset import varies
from mlpsim.data.settings import DataSettings
from mlpsim.data.spelling import guess_spelling
from mlpsim.data.tables import targets
from mlpsim.data.tables.columns import Column, first_few, is_numeric, with_known_cells
from mlpsim.data.tables.missing import marks_in, marks_that_are_values, named_marks
from mlpsim.data.tables.table import Cells, Table, as_floats, as_text, default_names, present
from mlpsim.data.tables.units import DURATION, LIMIT, seconds_in, typical_size
from mlpsim.errors import InputError

MOST_CATEGORIES = 1000
_FEW_VALUES = 20
_RARE_LETTER = 0.01
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]"
    r"|^(#|no\.?|nr\.?|idx|index|unnamed: ?\d+|row(\W?(names?|number|no))?)$)|[a-z]I[dD]$"
)
_LONG_ID_NAME = re.compile(r"(account|phone|serial|ssn|isbn|code|key|number|[\W_]n[or]\.?)$", re.IGNORECASE)
_DATE_NAME = re.compile(r"(?i:(^|[\W_])(date|datum|timestamp)($|[\W_]))|[a-z]Date$")
_CLOCK_NAME = re.compile(r"time|clock|zeit|heure|hora", re.IGNORECASE)
_SECONDS_IN_A_DAY = 86_400
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(\d\d){{1,2}}|\d{{4}}-\d\d|\d\d?:\d\d(:\d\d)?"
    rf"|\d\d?\.?[- ]?{_MONTH}[-, ]*\d{{2,4}}"
    rf"|(\w+, )?{_MONTH}[- ](\d\d?(st|nd|rd|th)?,? )?\d{{2,4}})([T ].*)?",
    re.IGNORECASE,
)
_LIST_OF_NUMBERS = re.compile(r"[\[({]? ?(?:[-+]?[\d.]++(?:[eE][-+]?\d+)?[,; ]++){7}")

# Why a column is no input.
_EMPTY, _CONSTANT = "it is empty", "it has the same value in every row"
_DECLARED, _DATES = "the file declares it to be no input", "it holds dates or times"
_TIMES_OF_DAY = "it holds times of day"
_NAMED_ID, _ROW_NUMBERS = "its name marks it as an id", "it numbers the rows"
_LONG_IDS, _FREE_TEXT = "its numbers look like ids", "it holds names or free text"


def guess_columns(table: Table, settings: DataSettings) -> list[Column]:
    """Return what each column of the training table becomes."""
    columns = unassigned_columns(table, settings)
    table = with_known_cells(table, columns)
    ignored, numeric = set(table.places(settings.ignore)), set(table.places(settings.numeric))
    categorical = set(table.places(None if settings.all_categorical else settings.categorical))
    requested = numeric | categorical | set(table.places(settings.use))
    reasons = {
        place: "" if place in requested else _why_left_out(table, place, column.unit, settings)
        for place, column in enumerate(columns)
        if place not in ignored
    }
    if settings.shape and settings.asks_for_autoencoder(table.names):
        # A column beyond the pixels is a label, which an autoencoder does not learn but is shown with.
        has_label = sum(not why for why in reasons.values()) > settings.shape[0] * settings.shape[1]
        target_places = _default_targets(table, reasons) if has_label else []
    else:
        target_places = table.places(settings.target) or _default_targets(table, reasons)
    reasons = {place: why for place, why in reasons.items() if place not in target_places}
    if all(reasons.values()):  # x = 1, 2, 3 looks like row numbers
        numbers = [
            place for place, why in reasons.items() if why != _EMPTY and is_numeric(table.cells[place])
        ]
        if not numbers:
            raise _no_input_left(table, reasons)
        reasons[numbers[-1]] = ""

    for place, (column, cells) in enumerate(zip(columns, table.cells, strict=True)):
        if place in target_places:
            columns[place] = replace(column, kind="target")
        elif place in ignored or reasons[place]:
            columns[place] = Column(column.name, "ignored", why=reasons.get(place, ""))
        elif place not in numeric:
            declared = place in categorical or column.name in table.categorical
            columns[place] = _input_column(column, cells, declared or settings.all_categorical, not declared)
    return _as_pixels(table, columns, settings) if settings.shape else columns


def _no_input_left(table: Table, reasons: dict[int, str]) -> InputError:
    cure = "It needs one besides the target; if the columns ran together, choose the separator."
    if reasons:
        left_out = first_few(
            [f"{table.names[place]} is left out because {why}" for place, why in reasons.items()]
        )
        cure = f"{left_out}. To keep one as categories, set use. For numbers, write them in digits alone."
    return InputError(f"{table.title} has no column left to be an input. {cure}")


def without_missing_marks(table: Table, settings: DataSettings) -> Table:
    """Return the table with every cell that means missing made empty."""
    return with_known_cells(table, unassigned_columns(table, settings))


def unassigned_columns(table: Table, settings: DataSettings) -> list[Column]:
    """Return how each column's cells are read, before any is made a category or the target."""
    marks = named_marks(settings.missing, table)
    return [_how_to_read(table, place, own, settings) for place, own in enumerate(marks)]


def _how_to_read(table: Table, place: int, marks: tuple[str, ...], settings: DataSettings) -> Column:
    """Return a column with its spelling, unit and marks for missing. Its kind is decided afterwards."""
    name, cells = table.names[place], table.cells[place]
    column = Column(name, "number", missing=marks, unit=table.units.get(name, ""))
    if name in table.categorical:
        return replace(column, spelling=settings.spelling or "exact", real_marks=tuple(marks_in(cells)))
    real_marks = tuple(marks_in(cells)) if marks else marks_that_are_values(cells)
    column = replace(column, real_marks=real_marks, limits=_has_limits(cells))
    known = column.known(cells)
    if _holds_durations(known) and not targets.is_said_to_be_classes(table, place, settings):
        column = replace(column, unit=DURATION)
        known = column.known(cells)
    spelling = settings.spelling or guess_spelling(known)
    return replace(column, spelling=spelling, typical=typical_size(as_floats(known), column.unit))


def _holds_durations(cells: Cells) -> bool:
    if cells.dtype.kind != "U":
        return False
    sample = present(cells)[:200].tolist()
    return sum(seconds_in(text) is not None for text in sample) > 0.8 * len(sample)


def _has_limits(cells: Cells) -> bool:
    """Return whether cells such as <0.01 stand among measurements, and not among ranges such as 30-39."""
    if cells.dtype.kind != "U":
        return False
    distinct = np.unique(cells)
    numbers = int(np.isfinite(as_floats(distinct)).sum())
    return numbers > 10 and any(map(LIMIT.fullmatch, distinct.tolist()))


def _default_targets(table: Table, reasons: dict[int, str]) -> list[int]:
    """Return the likeliest targets. A column that is unfit as an input may still name many classes."""
    candidates, doubtful = [], []
    for place, why in reasons.items():
        name, cells = table.names[place], table.cells[place]
        plain = why in ("", _CONSTANT) and not _sequence_letters(present(cells))
        meant = table.roles.get(name) == "target" or (why == _EMPTY and targets.is_named_as_target(name))
        if plain or meant or (why == _FREE_TEXT and targets.recurs(cells)):
            candidates.append(place)
        elif why in (_ROW_NUMBERS, _TIMES_OF_DAY) or _may_be_classes(cells, why):
            doubtful.append(place)
    return targets.default_targets(table, candidates, doubtful)


def _may_be_classes(cells: Cells, why_left_out: str) -> bool:
    """Return whether the values of what looks like ids or names recur too often for those."""
    if why_left_out == _FREE_TEXT:
        counts = np.unique(present(cells), return_counts=True)[1]
        return bool(2 * counts[counts > 1].sum() > counts.sum())
    return why_left_out == _NAMED_ID and targets.recurs(cells)


def _input_column(column: Column, cells: Cells, categories: bool, sequences: bool) -> Column:
    given = present(cells)
    if sequences and (letters := _sequence_letters(given)):
        return replace(column, kind="sequence", values=letters[0], length=letters[1])
    if not categories and is_numeric(cells):
        return column
    values = sorted_classes(as_text(given), column.spelling)[0]
    if len(values) > MOST_CATEGORIES:
        raise InputError(
            f"{column.name} has {len(values):,} different values, and the limit for a category is "
            f"{MOST_CATEGORIES:,}. Leave the column out."
        )
    return replace(column, kind="category", values=values, typical=0.0)


def _sequence_letters(given: Cells) -> tuple[tuple[str, ...], int] | None:
    """Return the letters and the length of sequences such as DNA, if the column holds those."""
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
    return tuple(common.tolist()), length


def _why_left_out(table: Table, place: int, unit: str, settings: DataSettings) -> str:
    name, cells = table.names[place], table.cells[place]
    given = present(cells)
    if table.roles.get(name) == "ignored":
        return _DECLARED
    if not len(given):
        return _EMPTY
    if name in table.categorical:
        return ""
    if table.header and _ID_NAME.search(name) and not np.mean(as_floats(given) % 1 > 0) > 0.5:
        return _NAMED_ID
    if unit == DURATION and _CLOCK_NAME.search(name) and np.nanmax(as_floats(given)) < _SECONDS_IN_A_DAY:
        return _TIMES_OF_DAY
    # A constant among the inputs does no harm, and may be a pixel. At the end it is more likely a remark.
    is_pixel = is_numeric(cells) and (settings.shape or targets.is_in_series(table, place))
    if place > 1 and len(given) >= 8 and not is_pixel and not any(map(varies, table.cells[place:])):
        return _CONSTANT
    if is_numeric(cells):
        return _why_numbers_are_left_out(table, place, as_floats(given))
    distinct = np.unique(given)
    sample = distinct[:: len(distinct) // 200 + 1].tolist()
    if sum(bool(_DATE.fullmatch(text)) for text in sample) >= 0.8 * len(sample):
        return _DATES
    if all(map(_LIST_OF_NUMBERS.match, sample)):
        raise InputError(
            f"Each cell of {name} in {table.title} is a list of numbers, as in the FER2013 format. "
            "Give each number a column of its own, or set ignore to leave the column out."
        )
    unique = len(distinct) > _FEW_VALUES and 2 * len(distinct) > len(given)
    many = unique or len(distinct) == len(given) >= 8 or len(distinct) > MOST_CATEGORIES
    return _FREE_TEXT if many and not _sequence_letters(given) else ""


def _why_numbers_are_left_out(table: Table, place: int, numbers: NDArray[np.float64]) -> str:
    """Return why numbers are no input, or "". Large numbers need an id's name or order to be ids."""
    name, numbers = table.names[place], present(numbers)
    if table.header and _DATE_NAME.search(name) and numbers.min() > 10_000:
        return _DATES  # as a spreadsheet's day numbers, or as 20240131
    if len(numbers) < 8 or (numbers % 1).any():
        return ""
    steps, distinct = np.diff(numbers), np.unique(numbers)
    unnamed = place == 0 and name == default_names(1)[0]
    counting = numbers[0] in (0, 1) and steps.min() > 0 and np.mean(steps == 1) >= 0.9
    # pandas writes its index under an empty name, in whatever order the rows were left.
    if counting or (unnamed and table.header and len(distinct) == len(numbers)):
        return _ROW_NUMBERS
    varied = len(distinct) > max(_FEW_VALUES, 0.9 * len(numbers))
    rounded = distinct[-1] > 1e15 or np.mean(numbers % 10 == 0) > 0.5
    named = distinct[0] >= 1e7 and _LONG_ID_NAME.search(name)
    issued_in_order = distinct[0] >= 1000 and unnamed and len(table.names) > 2 and np.mean(steps > 0) > 0.7
    return _LONG_IDS if varied and not rounded and (named or issued_in_order) else ""


def _as_pixels(table: Table, columns: list[Column], settings: DataSettings) -> list[Column]:
    assert settings.shape
    places = [place for place, column in enumerate(columns) if column.width]
    wanted, shape = settings.shape[0] * settings.shape[1], settings.text("shape")
    if words := [columns[place].name for place in places if columns[place].kind != "number"]:
        raise InputError(f"Pixels are numbers, and {words[0]} is not. Leave it out, or drop the shape.")
    if len(places) != wanted:
        raise InputError(
            f"A shape of {shape} takes {wanted:,} inputs, and {table.title} has {len(places):,}."
        )
    numbers = [as_floats(table.cells[place]) for place in places]
    low = min(float(np.nanmin(each, initial=0)) for each in numbers)
    high = max(float(np.nanmax(each, initial=1)) for each in numbers)
    span = (low, 255.0 if 127 < high < 255 else high)
    return [replace(column, span=span) if column.width else column for column in columns]
