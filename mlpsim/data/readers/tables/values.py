"""Turns columns of text into numbers where they are numbers, and settles the decimal mark."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter

import numpy as np

from mlpsim.data.coding import MOST_NUMERIC_CLASSES
from mlpsim.data.dataset import MOST_VALUES, Report
from mlpsim.data.readers.tables.grid import Row
from mlpsim.data.readers.tables.layout import normalized_text
from mlpsim.data.readers.tables.numerals import Numeral, numeral
from mlpsim.data.tables.missing import is_missing_mark
from mlpsim.data.tables.table import Cells, Skipped, Table, codes_with_one_number
from mlpsim.data.tables.units import LIMIT, as_fractions, conversion, typical_size
from mlpsim.errors import InputError

_BARE = re.compile(r"[-+]?(\d{1,99}\.?\d{0,99}|\.\d{1,99})([eE][-+]?\d\d?)?", re.ASCII)
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
_MOST_LETTERS = MOST_VALUES // 4  # in a column, where NumPy gives every cell the room of the longest


class _TextColumn:
    """Holds a column as the file spells it. Each distinct spelling is parsed once."""

    def __init__(self, name: str, cells: list[str]) -> None:
        self.name = name
        places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
        self.codes = np.fromiter(map(places.__getitem__, cells), np.int32, len(cells))
        self.texts = [cell.strip() for cell in places]
        self.numerals = [_numeral(text) for text in self.texts]
        counts = np.bincount(self.codes)
        numbers = counts[[each is not None for each in self.numerals]].sum()
        words = sum(
            count
            for text, each, count in zip(self.texts, self.numerals, counts.tolist(), strict=True)
            if each is None and not is_missing_mark(text, True) and not LIMIT.fullmatch(text)
        )
        self.numeric = bool(numbers and numbers >= words)
        units = Counter[str]()
        for each, count in zip(self.numerals, counts.tolist(), strict=True):
            if self.numeric and each and each.sign:
                units[each.sign] += count
        self.unit = max(units, key=units.__getitem__, default="")
        self.votes = Counter(
            "point" if each.comma is None else "comma"
            for each in self.numerals
            if self.numeric and each and None in each[:2]
        )

    def quoted_cell(self, code: int, table: Table) -> str:
        line = table.lines[np.argmax(self.codes == code)]
        return f"'{self.texts[code]}' in row {line} of {table.title}"

    def cells(self, mark: str, table: Table, notes: list[str]) -> Cells:
        """Return numbers if there is no word. Marks such as NA are missing among numbers, and else words."""
        values = [_value(each, mark) for each in self.numerals]
        if self.unit:
            values = self._in_one_unit(values, table, notes)
        words = {
            code: normalized_text(text)
            for code, text in enumerate(self.texts)
            if text and values[code] is None and not (self.numeric and is_missing_mark(text, True))
        }
        if len(self.texts) <= MOST_NUMERIC_CLASSES and codes_with_one_number(self.texts):
            words |= {code: text for code, text in enumerate(self.texts) if text.isdecimal()}
        if not words:
            return np.array(values, np.float64)[self.codes]
        texts = [words.get(code, "") for code in range(len(values))]
        for code, value in enumerate(values):
            if value is not None and code not in words:
                texts[code] = f"{value + 0.0:.15g}" if self.numeric else self.texts[code]
        most = _MOST_LETTERS // len(self.codes)
        if max(map(len, texts)) > most:
            notes.append(f"The long texts in {self.name} are cut to {most:,} letters.")
        return np.array([text[:most] for text in texts], str)[self.codes]

    def _in_one_unit(self, values: list[float | None], table: Table, notes: list[str]) -> list[float | None]:
        """Return the values in the column's commonest unit, with None for those that cannot be converted."""
        signs = np.array([each.sign if each else self.unit for each in self.numerals])
        numbers = np.array(values, np.float64)
        converted = numbers * [conversion(sign, self.unit) or np.nan for sign in signs.tolist()]
        if self.unit == "%" and (smallest := typical_size(numbers[signs == "%"], "%")):
            bare = signs == ""
            converted[bare] = as_fractions(numbers[bare], smallest, f"{self.name} of {table.title}")
        changed = np.flatnonzero(np.isfinite(converted) & (converted != numbers))
        if len(changed):
            cell = self.quoted_cell(changed[0], table)
            notes.append(f"{self.name} mixes units. Those such as {cell} are converted to {self.unit}.")
        return [None if np.isnan(number) else number for number in converted.tolist()]


def with_values(table: Table, rows: Sequence[Row], decimal: str | None, report: Report) -> Table:
    columns = []
    for place, name in enumerate(table.names):
        report(0.8 * place / len(table.names))
        columns.append(_TextColumn(name, list(map(itemgetter(place), rows))))
    votes = sum((column.votes for column in columns), Counter[str]())
    cells, notes = [], list(table.notes)
    for place, column in enumerate(columns):
        report(0.8 + 0.2 * place / len(columns))
        cells.append(column.cells(_decimal_mark(column, decimal, votes, table, notes), table, notes))
    form = dict(table.form)
    if decimal or votes or form.get("separator") == "comma":  # or else nothing shows which mark it has
        form["decimal"] = decimal or _commoner_mark(votes)
    units = {column.name: column.unit for column in columns if column.unit}
    report(1)
    return replace(table, cells=cells, form=form, units=units, notes=notes)


def _numeral(text: str) -> Numeral | None:
    if not _BARE.fullmatch(text) or _MAYBE_THOUSANDS.fullmatch(text):
        return numeral(text)
    return Numeral(value := float(text), None if "." in text else value)  # the usual case, made quick


def _value(each: Numeral | None, mark: str) -> float | None:
    if each is None:
        return None
    return each.comma if mark == "comma" and each.comma is not None else each.point


def _commoner_mark(votes: Counter[str]) -> str:
    return "comma" if votes["comma"] > votes["point"] else "point"


def _decimal_mark(
    column: _TextColumn, chosen: str | None, in_file: Counter[str], table: Table, notes: list[str]
) -> str:
    """Return the mark that decides what 1,234 is: that of the column's other numbers, or else the file's."""
    if chosen:  # beside 1.5, which no decimal comma explains, 2.125 cannot be 2125
        return "point" if column.votes.keys() == {"point"} else chosen
    votes = column.votes or in_file
    mark = _commoner_mark(votes)
    unclear = [code for code, each in enumerate(column.numerals) if each and each.ambiguous]
    if not unclear or not column.numeric:
        return mark
    grouped = [code for code in unclear if ("," if mark == "point" else ".") in column.texts[code]]
    code, separator = (grouped or unclear)[0], table.form.get("separator")
    each, cell = column.numerals[code], column.quoted_cell(code, table)
    assert each
    # Files with semicolons mostly come from places where 7.356 is a number of thousands.
    is_unexplained = not votes and (separator == "semicolon" or (grouped and separator != "comma"))
    if is_unexplained or (grouped and len(votes) > 1):
        raise InputError(
            f"{cell} could be {each.point:g} or {each.comma:g}. Set the decimal mark to point or comma."
        )
    if grouped and not column.votes:
        other = "comma" if mark == "point" else "point"
        notes.append(
            f"{cell} is read as {_value(each, mark):g}, and the rest of {column.name} likewise. "
            f"If that is wrong, set the decimal mark to {other}."
        )
    return mark


def without_sums(table: Table) -> Table:
    """Return the table without a last row of sums, which needs no label to be recognized."""
    exact, rough = [], []
    for cells in table.cells:
        if cells.dtype.kind == "f" and np.isfinite(cells[-1]) and np.sum(np.abs(cells[:-1]) > 0) > 4:
            with np.errstate(all="ignore"):
                total, excess = np.nansum(cells[:-1]), abs(cells[-1]) / np.nanmax(np.abs(cells[:-1]))
                exact.append(excess > 2 and np.isclose(total, cells[-1]))
                # The sums may be rounded, or some rows may have changed since they were taken.
                rough.append(excess > 5 and np.isclose(total, cells[-1], rtol=0.2))
    if 2 * sum(exact) <= len(exact) and 2 * sum(rough) <= max(len(rough), 2):
        return table
    skipped = Skipped(f"row {table.lines[-1]} of {table.title}", "it holds the sums of the rows above")
    return replace(table.rows(np.arange(len(table) - 1)), skipped=[*table.skipped, skipped])
