"""What each column of a table is to the network, and the inputs that it becomes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.table import Cells, Table, as_floats, as_text, is_missing
from mlpsim.data.words import counted
from mlpsim.errors import InputError

Kind = Literal["number", "category", "sequence", "target", "ignored"]
_MOST_NAMED = 3
_LARGEST = 1e30  # float32 must hold it


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    values: tuple[str, ...] = ()  # a category's values, or a sequence's letters
    length: int = 1  # of a sequence
    span: tuple[float, float] = (0.0, 1.0)  # the numbers that become 0 and 1: black and white, for a pixel
    why: str = ""  # it is left out, if that was a guess

    @property
    def width(self) -> int:
        return 1 if self.kind == "number" else self.length * len(self.values)

    @property
    def input_names(self) -> list[str]:
        if self.kind == "sequence":
            return [
                f"{self.name}: position {i + 1} = {letter}"
                for i in range(self.length)
                for letter in self.values
            ]
        return [self.name] if self.kind == "number" else [f"{self.name} = {value}" for value in self.values]


def encode(table: Table, columns: Sequence[Column]) -> tuple[NDArray[np.float32], list[str]]:
    """The inputs, with NaN for what is missing or unknown, and notes on both. `columns` are the table's."""
    inputs = np.empty((len(table), sum(column.width for column in columns)), np.float32)
    notes, gaps, start = [], {}, 0
    for column, cells in zip(columns, table.cells, strict=True):
        if column.width:
            block, strange = _ENCODERS[column.kind](column, cells)
            inputs[:, start : start + column.width] = block
            start += column.width
            missing = is_missing(cells)
            gaps[column.name] = int(missing.sum())
            if (strange & ~missing).any():
                notes.append(_strangers(table, column, cells, strange & ~missing))
            if column.kind == "sequence" and (rare := np.isnan(block[~strange]).sum() // len(column.values)):
                notes.append(
                    f"Letters other than {', '.join(column.values)} count as unknown in {column.name} of "
                    f"{table.title}: {rare:,} in all."
                )
    if gaps := {name: count for name, count in gaps.items() if count}:
        shares = any(column.kind != "number" and column.name in gaps for column in columns)
        how = "the training examples' mean" + ", or for a category with each value's share" * shares
        notes.append(f"Missing values are filled with {how}: {_gaps_text(gaps)}.")
    return inputs, notes


def matched(table: Table, columns: Sequence[Column], header: bool) -> Table:
    """Another file's columns in the order of `columns`: by name if both have a header, and else by place."""
    if header and table.header:
        places = [table.place_of(column.name) for column in columns]
        lacking = [c.name for c, place in zip(columns, places, strict=True) if c.width and place is None]
        if lacking:
            raise InputError(
                f"{table.title} has no column called {some(lacking)}, which the network needs. "
                f"Its columns are {some(table.names, 12)}."
            )
    else:
        places = _by_place(table, columns)
    blank = np.full(len(table), np.nan)
    cells = [blank if place is None else table.cells[place] for place in places]
    names = [column.name for column in columns]
    return Table(table.title, names, cells, table.lines, header, skipped=table.skipped, notes=table.notes)


def some(items: Sequence[str], most: int = _MOST_NAMED) -> str:
    return ", ".join(items[:most]) + f" and {len(items) - most:,} more" * (len(items) > most)


def _gaps_text(gaps: dict[str, int]) -> str:
    """The columns with the most come first."""
    worst = sorted(gaps, key=lambda name: -gaps[name])
    text, rest = ", ".join(f"{gaps[name]:,} in {name}" for name in worst[:_MOST_NAMED]), worst[_MOST_NAMED:]
    if not rest:
        return text
    return f"{text}, and {sum(gaps[name] for name in rest):,} in {counted(len(rest), 'other column')}"


def _by_place(table: Table, columns: Sequence[Column]) -> list[int | None]:
    """The file may lack the targets, or all that is not an input."""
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


def _strangers(table: Table, column: Column, cells: Cells, strange: NDArray[np.bool_]) -> str:
    found = zip(as_text(cells[strange]).tolist(), table.lines[strange], strict=True)
    where = some([f"'{text[:24]}' in row {line}" for text, line in found])
    what = {
        "number": "is not a number",
        "category": "is not among the training data's categories",
        "sequence": f"is not {column.length} letters long",
    }[column.kind]
    return f"What {what} counts as missing in {column.name} of {table.title}: {where}."


_Encoded = tuple[NDArray[np.floating[Any]], NDArray[np.bool_]]  # the inputs, and the rows that gave none


def _numbers(column: Column, cells: Cells) -> _Encoded:
    numbers, (low, high) = as_floats(cells), column.span
    numbers = np.where(np.abs(numbers) < _LARGEST, numbers, np.nan)
    return ((numbers - low) / (high - low))[:, None], np.isnan(numbers)


def _categories(column: Column, cells: Cells) -> _Encoded:
    distinct, places = np.unique(as_text(cells), return_inverse=True)
    known = {value.casefold(): place for place, value in enumerate(column.values)}
    for place, spelling in enumerate(as_text(as_floats(np.array(column.values, str))).tolist()):
        if spelling:  # 01 is read as 1 in a file where no word stands beside it
            known.setdefault(spelling, place)
    codes = np.array([known.get(text.casefold(), -1) for text in distinct.tolist()], np.int64)[places]
    return _one_hot(codes, len(column.values)), codes < 0


def _sequences(column: Column, cells: Cells) -> _Encoded:
    texts = np.char.upper(as_text(cells))
    whole = np.char.str_len(texts) == column.length
    letters = np.where(whole, texts, "").astype(f"U{column.length}").view("U1").reshape(len(texts), -1)
    codes = np.full(letters.shape, -1)
    for place, letter in enumerate(column.values):
        codes[letters == letter] = place
    return _one_hot(codes, len(column.values)).reshape(len(texts), -1), ~whole


def _one_hot(codes: NDArray[np.int64], count: int) -> NDArray[np.float32]:
    return np.where(codes[..., None] < 0, np.float32("nan"), codes[..., None] == np.arange(count))


_ENCODERS = {"number": _numbers, "category": _categories, "sequence": _sequences}
