"""Holds rows of cells as text, before any is known to be a title, the header or an example."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from mlpsim.data.dataset import MOST_VALUES, Report
from mlpsim.errors import InputError

Row = tuple[str, ...]
_Item = TypeVar("_Item")
_BETWEEN_REPORTS = 500


@dataclass(frozen=True)
class CellGrid:
    title: str
    rows: list[Row]  # none is blank
    lines: list[int]
    form: dict[str, str]
    notes: list[str] = field(default_factory=list)


def filled(row: Row) -> list[str]:
    return [text for cell in row if (text := cell.strip())]


def usual_width(rows: Sequence[Row]) -> int:
    """Return the length of the rows that hold most of the cells."""
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width] * min(width, 2) ** 2, width), default=0)


def check_cells(title: str, rows: int, columns: int) -> None:
    if rows * columns > MOST_VALUES:
        raise InputError(
            f"{title} has {rows:,} rows of {columns:,} columns, which is more than the limit of "
            f"{MOST_VALUES:,} values. Use fewer rows or columns."
        )


def reported(items: Iterable[_Item], total: int, report: Report) -> Iterator[_Item]:
    for done, item in enumerate(items):
        if done % _BETWEEN_REPORTS == 0:
            report(min(done / max(total, 1), 1))
        yield item
