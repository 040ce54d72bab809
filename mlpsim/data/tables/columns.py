"""Describes what each column of a table is to the network, and turns its cells into inputs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from mlpsim.data.spelling import Spelling, places_among
from mlpsim.data.tables.missing import is_missing_mark
from mlpsim.data.tables.table import Cells, Table, as_floats, as_text, is_missing, present
from mlpsim.data.tables.units import DURATION, LIMIT, as_fractions, conversion, seconds_in
from mlpsim.data.words import counted
from mlpsim.errors import InputError

Kind = Literal["number", "category", "sequence", "target", "ignored"]
_MOST_NAMED = 3
LARGEST_NUMBER = 1e30  # float32 must hold it


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    values: tuple[str, ...] = ()  # a category's values, or a sequence's letters
    length: int = 1  # of a sequence
    span: tuple[float, float] = (0.0, 1.0)  # the numbers that become 0 and 1: black and white, for a pixel
    why: str = ""  # it is left out, if that was a guess
    spelling: Spelling = "any-case"  # which spellings are one value
    missing: tuple[str, ...] = ()  # the marks that the user named, such as 9999
    real_marks: tuple[str, ...] = ()  # usual marks for missing, such as NA, that are values here
    limits: bool = False  # whether <0.01 is read as 0.01
    unit: str = ""  # that the training cells carried, such as kg or %
    typical: float = field(default=0.0, compare=False)  # see `typical_size`

    @property
    def width(self) -> int:
        return 1 if self.kind == "number" else self.length * len(self.values)

    @property
    def input_names(self) -> list[str]:
        if self.kind == "sequence":
            positions = range(1, self.length + 1)
            return [f"{self.name}: position {at} = {letter}" for at in positions for letter in self.values]
        return [self.name] if self.kind == "number" else [f"{self.name} = {value}" for value in self.values]

    def known(self, cells: Cells) -> Cells:
        """Return the cells as this column reads them, with the marks for missing made empty."""
        if self.missing:
            named = np.isin(as_floats(cells), as_floats(np.array(self.missing)))
            cells = np.where(named, "" if cells.dtype.kind == "U" else np.nan, cells)
        if cells.dtype.kind != "U":
            return cells
        distinct, places = np.unique(cells, return_inverse=True)
        return np.array([self._read_cell(text) for text in distinct.tolist()], str)[places]

    def _read_cell(self, text: str) -> str:
        if text in self.missing or (is_missing_mark(text) and text not in (*self.real_marks, *self.values)):
            return ""
        if self.unit == DURATION and (seconds := seconds_in(text)) is not None:
            return f"{seconds:.15g}"
        limit = LIMIT.fullmatch(text) if self.limits else None
        return limit[1].replace(",", ".") if limit else text


def with_known_cells(table: Table, columns: Sequence[Column]) -> Table:
    return replace(
        table, cells=[column.known(cells) for column, cells in zip(columns, table.cells, strict=True)]
    )


def is_numeric(cells: Cells) -> bool:
    """Return whether a column holds numbers, apart from stray words.

    Among few values, a word is no stray if it is common, as in 2, 4, more, or recurs with a digit, as 3+.
    """
    if cells.dtype.kind != "U":
        return True
    given = present(cells)
    words, counts = np.unique(given[np.isnan(as_floats(given))], return_counts=True)
    if 2 * counts.sum() > len(given):
        return False
    is_common = counts.max(initial=0) >= max(3, 0.1 * len(given))
    has_digit = any(letter.isdigit() for word in words[counts > 1].tolist() for letter in word)
    return not ((is_common or has_digit) and len(np.unique(given)) <= 10)


def encode(
    table: Table, columns: Sequence[Column], dtype: DTypeLike = np.float64
) -> tuple[NDArray[Any], list[str]]:
    """Return the inputs, with NaN for what is missing or unknown, and notes on both."""
    inputs = np.empty((len(table), sum(column.width for column in columns)), dtype)
    notes, gaps, start = [], {}, 0
    for column, cells in zip(columns, table.cells, strict=True):
        if column.width:
            cells = column.known(cells)
            block, unreadable = _ENCODERS[column.kind](column, cells)
            inputs[:, start : start + column.width] = block
            start += column.width
            missing = is_missing(cells)
            gaps[column.name] = int(missing.sum())
            if (unreadable & ~missing).any():
                notes.append(_unreadable_note(table, column, cells, unreadable & ~missing))
            if column.kind == "sequence" and (
                rare := np.isnan(block[~unreadable]).sum() // len(column.values)
            ):
                notes.append(
                    f"Letters other than {', '.join(column.values)} count as unknown in {column.name} of "
                    f"{table.title}: {rare:,} in all."
                )
    if gaps := {name: count for name, count in gaps.items() if count}:
        how = "the training examples' mean"
        if any(column.kind != "number" and column.name in gaps for column in columns):
            how += ", or for a category with each value's share"
        notes.append(f"Missing values are filled with {how}: {_gaps_text(gaps)}.")
    return inputs, notes


def matched_to_columns(table: Table, columns: Sequence[Column], header: bool) -> Table:
    """Return another file's columns in the order and units of `columns`.

    They are matched by name if both files have a header, and else by place.
    """
    if header and table.header:
        places = [table.place_of(column.name) for column in columns]
        lacking = [c.name for c, place in zip(columns, places, strict=True) if c.width and place is None]
        if lacking:
            raise InputError(
                f"{table.title} has no column called {first_few(lacking)}, which the network needs. "
                f"Its columns are {first_few(table.names, 12)}."
            )
    else:
        places = _by_place(table, columns)
    cells, notes = [], list(table.notes)
    for column, place in zip(columns, places, strict=True):
        cells.append(np.full(len(table), np.nan) if place is None else _in_unit(column, table, place, notes))
    names = [column.name for column in columns]
    return Table(table.title, names, cells, table.lines, header, skipped=table.skipped, notes=notes)


def _in_unit(column: Column, table: Table, place: int, notes: list[str]) -> Cells:
    """Return a column of another file in the training file's unit, so that 15 can stand for 15%."""
    cells, unit = table.cells[place], table.units.get(table.names[place], "")
    if unit == column.unit or not column.typical:
        return cells
    known, where = column.known(cells), f"{column.name} of {table.title}"
    numbers = as_floats(known)
    if (column.unit, unit) == ("%", ""):
        converted = as_fractions(numbers, column.typical, where)
    elif (column.unit, unit) == ("", "%"):
        converted = _without_percent_sign(numbers, column.typical, where)
    elif factor := conversion(unit, column.unit):
        converted = numbers * factor
    else:
        raise InputError(
            f"{column.name} is in {unit} in {table.title}, and was in {column.unit} in training."
        )
    if np.array_equal(converted, numbers, equal_nan=True):
        return cells
    how = f"in {column.unit}" if column.unit else "without its % sign"
    notes.append(f"{where} is read {how}, as it was in training.")
    if cells.dtype.kind == "U":
        return np.where(np.isnan(converted), known, as_text(converted))
    return converted


def _without_percent_sign(fractions: NDArray[np.float64], typical: float, where: str) -> NDArray[np.float64]:
    """Return percentages as the bare numbers of training were written: 15% as 15, or as 0.15."""
    if typical > 1:
        return 100 * fractions
    sizes = 100 * np.abs(fractions)
    doubtful = fractions[(sizes > 0) & (sizes < 10 * typical)]
    if len(doubtful):
        raise InputError(
            f"{100 * doubtful[0]:g}% in {where} could mean {100 * doubtful[0]:g} or {doubtful[0]:g}. "
            "Write it without a % sign, as in training."
        )
    return fractions


def first_few(items: Sequence[str], most: int = _MOST_NAMED) -> str:
    """Return the first few items as a list in words, and count the rest."""
    text = ", ".join(items[:most])
    return text if len(items) <= most else f"{text} and {len(items) - most:,} more"


def _gaps_text(gaps: dict[str, int]) -> str:
    """Return the counts of missing values in words, beginning with the columns that have the most."""
    worst = sorted(gaps, key=lambda name: -gaps[name])
    text, rest = ", ".join(f"{gaps[name]:,} in {name}" for name in worst[:_MOST_NAMED]), worst[_MOST_NAMED:]
    if not rest:
        return text
    return f"{text}, and {sum(gaps[name] for name in rest):,} in {counted(len(rest), 'other column')}"


def _by_place(table: Table, columns: Sequence[Column]) -> list[int | None]:
    """Match columns by their order. The file may lack the targets, or all that is not an input."""
    counts = []
    for absent in ((), ("target",), ("target", "ignored")):
        present = [column.kind not in absent for column in columns]
        counts.append(sum(present))
        if counts[-1] == len(table.names):
            places = iter(range(len(table.names)))
            return [next(places) if there else None for there in present]
    wanted = " or ".join(map(str, dict.fromkeys(counts)))
    raise InputError(
        f"{table.title} has {counted(len(table.names), 'column')}, "
        f"and {wanted} {'is' if wanted == '1' else 'are'} needed. "
        "Without a header in both files, the columns must be in the order of the training file's."
    )


def _unreadable_note(table: Table, column: Column, cells: Cells, unreadable: NDArray[np.bool_]) -> str:
    found = zip(as_text(cells[unreadable]).tolist(), table.lines[unreadable], strict=True)
    where = first_few([f"'{text[:24]}' in row {line}" for text, line in found])
    what = {
        "number": "is not a number",
        "category": "is not among the training data's categories",
        "sequence": f"is not {column.length} letters long",
    }[column.kind]
    return f"What {what} counts as missing in {column.name} of {table.title}: {where}."


_Encoded = tuple[NDArray[np.floating[Any]], NDArray[np.bool_]]  # the inputs, and the rows that gave none


def _encode_numbers(column: Column, cells: Cells) -> _Encoded:
    numbers, (low, high) = as_floats(cells), column.span
    numbers = np.where(np.abs(numbers) < LARGEST_NUMBER, numbers, np.nan)
    return ((numbers - low) / (high - low))[:, None], np.isnan(numbers)


def _encode_categories(column: Column, cells: Cells) -> _Encoded:
    codes = places_among(column.values, cells, column.spelling)
    return _one_hot(codes, len(column.values)), codes < 0


def _encode_sequences(column: Column, cells: Cells) -> _Encoded:
    texts = np.char.upper(as_text(cells))
    whole = np.char.str_len(texts) == column.length
    letters = np.where(whole, texts, "").astype(f"U{column.length}").view("U1").reshape(len(texts), -1)
    codes = np.full(letters.shape, -1)
    for place, letter in enumerate(column.values):
        codes[letters == letter] = place
    return _one_hot(codes, len(column.values)).reshape(len(texts), -1), ~whole


def _one_hot(codes: NDArray[np.int64], count: int) -> NDArray[np.float32]:
    return np.where(codes[..., None] < 0, np.float32("nan"), codes[..., None] == np.arange(count))


_ENCODERS = {"number": _encode_numbers, "category": _encode_categories, "sequence": _encode_sequences}
