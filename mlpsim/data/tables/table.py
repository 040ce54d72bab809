"""Holds rows and columns as they stand in the user's file, before any is made an input or a target."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.errors import InputError, unknown_name

# A column is float64 with NaN for what is missing if all else in it is a number. Otherwise it is text,
# with "" for an empty cell, no outer spaces, and any numbers among it written with a decimal point.
# Among words, a mark such as NA is still there: `Column.known` decides whether it means missing.
Cells = NDArray[Any]


class Skipped(NamedTuple):
    what: str
    reason: str


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    names: list[str]  # distinct in any letter case; "column 1" and so on without a header
    cells: list[Cells]
    lines: NDArray[np.int64]  # each row's number in the file, as an editor or spreadsheet shows it
    header: bool = True
    form: dict[str, str] = field(default_factory=dict)  # how it was read, such as the separator
    categorical: list[str] = field(default_factory=list)  # the columns that the file itself calls so
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    numeric: list[str] = field(default_factory=list)  # the columns that the file declares to be numbers
    roles: dict[str, str] = field(default_factory=dict)  # "target" or "ignored", where the file says so
    units: dict[str, str] = field(default_factory=dict)  # such as kg or %, where the cells carry one

    def __len__(self) -> int:
        return len(self.lines)

    def place_of(self, name: str) -> int | None:
        return _places_by_name(tuple(self.names)).get(_folded(name))

    def places(self, listed: str | None) -> list[int]:
        """Return the columns that a user's list means: names, numbers from 1 and ranges such as 3-7."""
        if not listed:
            return []
        if (whole := self.place_of(listed)) is not None:
            return [whole]
        parts, found = listed.split(","), []
        most = 1 + max(name.count(",") for name in self.names)
        while parts:  # a name may itself hold commas, so the longest one is tried first
            count = next((n for n in range(most, 1, -1) if self.place_of(",".join(parts[:n])) is not None), 1)
            found += self._places_in_entry(",".join(parts[:count]).strip())
            parts = parts[count:]
        return list(dict.fromkeys(found))

    def rows(self, kept: NDArray[Any]) -> "Table":
        return replace(self, cells=[cells[kept] for cells in self.cells], lines=self.lines[kept])

    def renamed(self, names: Sequence[str]) -> "Table":
        """Return the table under new names. What the file declares for a column follows it."""
        new = dict(zip(self.names, names, strict=False))
        return replace(
            self,
            names=list(names),
            categorical=[new[name] for name in self.categorical if name in new],
            numeric=[new[name] for name in self.numeric if name in new],
            roles={new[name]: role for name, role in self.roles.items() if name in new},
            units={new[name]: unit for name, unit in self.units.items() if name in new},
        )

    def _places_in_entry(self, part: str) -> list[int]:
        if (place := self.place_of(part)) is not None:
            return [place]
        if not part:
            return []
        ends = [end.strip() for end in part.split("-")]
        if len(ends) > 2 or not all(end.isdecimal() for end in ends):
            raise unknown_name(f"column in {self.title}", part, self.names[:40])
        first, last = int(ends[0]), int(ends[-1])
        if not 1 <= first <= last <= len(self.names):
            raise InputError(f"{self.title} has the columns 1 to {len(self.names)}, and no column {part}.")
        return list(range(first - 1, last))


def default_names(count: int) -> list[str]:
    return [f"column {place + 1}" for place in range(count)]


def is_missing(cells: Cells) -> NDArray[np.bool_]:
    return np.asarray(cells == "" if cells.dtype.kind == "U" else np.isnan(cells))


def present(cells: Cells) -> Cells:
    """Return the cells that are not missing."""
    return cells[~is_missing(cells)]


def as_text(cells: Cells) -> NDArray[np.str_]:
    if cells.dtype.kind == "U":
        return cells
    distinct, places = np.unique(cells, return_inverse=True)
    return np.array(["" if np.isnan(n) else f"{n + 0.0:.15g}" for n in distinct], str)[places]


def as_floats(cells: Cells) -> NDArray[np.float64]:
    """Return the cells as numbers, with NaN for whatever is not a finite number."""
    if cells.dtype.kind != "U":
        return cells
    distinct, places = np.unique(cells, return_inverse=True)
    return np.array([_number(text) for text in distinct.tolist()], np.float64)[places]


def stacked(*parts: Cells) -> Cells:
    """Return the parts as one column, which is text if any of them is."""
    has_text = any(part.dtype.kind == "U" for part in parts)
    return np.concatenate([as_text(part) if has_text else part for part in parts])


def codes_with_one_number(texts: Iterable[str]) -> tuple[str, str] | None:
    """Return two codes that differ in their leading zeros alone, as 01 and 1 do, if there are any."""
    first_with_number: dict[str, str] = {}
    for text in filter(str.isdecimal, texts):
        if (first := first_with_number.setdefault(text.lstrip("0"), text)) != text:
            return first, text
    return None


@lru_cache(maxsize=8)
def _places_by_name(names: tuple[str, ...]) -> dict[str, int]:
    return {_folded(name): place for place, name in reversed(list(enumerate(names)))}


def _folded(name: str) -> str:
    return " ".join(name.split()).casefold()


def _number(text: str) -> float:
    try:
        number = float(text) if "_" not in text else np.nan  # Python reads 1_2 as 12
    except ValueError:
        return np.nan
    return number if np.isfinite(number) else np.nan
