"""Recognizes the marks, such as NA, that stand in a cell for a missing value."""

import re

import numpy as np

from mlpsim.data.tables.table import Cells, Table, as_floats

_USUAL = {"", "?", "na", "n/a", "n.a.", "nan", "null", "#n/a", "#na", "<na>", "\\n"}
_NAMES = {"Na", "Nan"}  # sodium, and a name
_NO_NUMBER = {"-", "--", "–", "—", ".", "..", "none", "na", "nan"}  # among words, these may be categories
_CODE = re.compile(r"[A-Z]{2,5}|[a-z]{2}")
_ANSWERS = {"YES", "NO", "TRUE", "FALSE", "MALE", "OK", "POS", "NEG", "LOW", "HIGH"}
_NINES = re.compile(r"-?99+(\.9+)?")


def is_missing_mark(text: str, among_numbers: bool = False) -> bool:
    folded = text.lower()
    return (folded in _USUAL and text not in _NAMES) or (among_numbers and folded in _NO_NUMBER)


def named_marks(setting: str | None, table: Table) -> list[tuple[str, ...]]:
    """Return for each column the marks that the `missing` setting names, as in `?,age:9999`."""
    marks: list[tuple[str, ...]] = [()] * len(table.names)
    for entry in filter(None, map(str.strip, (setting or "").split(","))):
        column, _, mark = entry.rpartition(":")
        for place in table.places(column) if column else range(len(marks)):
            marks[place] += (mark.strip(),)
    return marks


def marks_in(cells: Cells) -> list[str]:
    """Return the usual marks for missing that a column holds."""
    if cells.dtype.kind != "U":
        return []
    return [text for text in np.unique(cells).tolist() if text and is_missing_mark(text)]


def marks_that_are_values(cells: Cells) -> tuple[str, ...]:
    """Return the usual marks that are written like the column's other values, as NA is beside EU and AS.

    A word is also a value if the column would otherwise be constant, as null is beside alternative.
    """
    if not (marks := marks_in(cells)):
        return ()
    others = set(np.unique(cells).tolist()) - {"", *marks}
    if len(others) == len(marks) == 1 and marks[0].isalpha():
        return tuple(marks)
    if {*map(str.upper, others)} & _ANSWERS or not others or not all(map(_CODE.fullmatch, others)):
        return ()
    return tuple(mark for mark in marks if _CODE.fullmatch(mark) and mark.isupper() == min(others).isupper())


def likely_sentinel(cells: Cells) -> str | None:
    """Return a number such as 9999 or −99 that lies far from all others, and so may stand for missing."""
    numbers = as_floats(cells)
    if np.isnan(numbers).all():
        return None
    for extreme in (np.nanmax(numbers), np.nanmin(numbers)):
        if _NINES.fullmatch(text := f"{extreme:.15g}"):
            others = np.unique(numbers[np.isfinite(numbers) & (numbers != extreme)])
            if len(others) > 2 and np.abs(others - extreme).min() > np.ptp(others):
                return text
    return None
