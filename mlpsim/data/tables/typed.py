"""Holds a table that is being typed or edited, as the text of its cells."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from mlpsim.data.dataset import Dataset
from mlpsim.data.readers.tables import table_from_text
from mlpsim.data.tables.missing import is_missing_mark
from mlpsim.data.tables.settings import TableSettings
from mlpsim.data.tables.table import Cells, Table, as_floats, as_text, default_names
from mlpsim.errors import InputError

MOST_CELLS = 100_000
_DECIMAL_COMMA = re.compile(r"[-+]?(0,\d+|\d+,(\d{1,2}|\d{4,}))")  # 1,234 could be either, and stays text


@dataclass(frozen=True)
class Sheet:
    title: str
    names: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    original: Table | None = field(default=None, compare=False)  # for what its file declares

    @classmethod
    def new(cls) -> "Sheet":
        return cls("Typed table", ("a", "b", "answer"), ())

    @classmethod
    def of(cls, table: Table) -> "Sheet":
        rows = zip(*(as_text(cells).tolist() for cells in table.cells), strict=True)
        return cls(table.title, tuple(table.names), tuple(rows), table)

    @classmethod
    def of_examples(cls, dataset: Dataset) -> "Sheet":
        """Return a sheet of built-in data, which has no table."""
        numbers = [[f"{n:.6g}" for n in column.tolist()] for column in dataset.inputs.T]
        labels = [
            as_text(np.round(v, 6) if v.dtype.kind == "f" else v).tolist() for v in dataset.labels.values()
        ]
        rows = tuple(zip(*numbers, *labels, strict=True))
        return cls(f"{dataset.title} (edited)", (*dataset.columns, *dataset.labels), rows)

    @property
    def is_blank(self) -> bool:
        return not any(map(any, self.rows))

    def with_pasted(self, top: int, left: int, text: str) -> "Sheet":
        """Return the sheet with text pasted in. Row -1 holds the names. A blank sheet takes a whole table."""
        if self.is_blank and left == 0 and "\n" in text.strip():
            with suppress(InputError):  # a single column, say, which is still good for cells
                table = table_from_text(text, self.title, TableSettings())
                _check_size(len(table), len(table.names))
                whole = Sheet.of(table)
                unnamed = not table.header and len(whole.names) == len(self.names)
                if not table.skipped and len(whole.names) > 1:
                    return replace(whole, names=self.names) if unnamed else whole
        block = _clipboard_cells(text)
        if not block:
            return self
        if top >= 0:
            return self.with_block(top, left, block)
        sheet = self._widened(left + len(block[0])).with_block(0, left, block[1:])
        return sheet._with_names([*sheet.names[:left], *block[0], *sheet.names[left + len(block[0]) :]])

    def with_block(self, top: int, left: int, block: list[list[str]]) -> "Sheet":
        """Return the sheet with the block of cells written into it, and enlarged to hold them."""
        width = max(left + max(map(len, block), default=0), len(self.names))
        _check_size(max(top + len(block), len(self.rows)), width)
        sheet = self._widened(width)
        rows = [list(row) for row in sheet.rows]
        rows += [[""] * len(sheet.names) for _ in range(top + len(block) - len(rows))]
        for row, cells in zip(rows[top:], block, strict=False):
            row[left : left + len(cells)] = [cell.strip() for cell in cells]
        return replace(sheet, rows=tuple(map(tuple, rows)))

    def with_column(self) -> "Sheet":
        return self._widened(len(self.names) + 1)

    def renamed(self, place: int, name: str) -> "Sheet":
        return self._with_names([*self.names[:place], name, *self.names[place + 1 :]])

    def cleared(self, places: set[tuple[int, int]]) -> "Sheet":
        rows = (
            tuple("" if (row, column) in places else cell for column, cell in enumerate(cells))
            for row, cells in enumerate(self.rows)
        )
        return replace(self, rows=tuple(rows))

    def without_rows(self, places: set[int]) -> "Sheet":
        return replace(self, rows=tuple(row for place, row in enumerate(self.rows) if place not in places))

    def without_column(self, place: int) -> "Sheet":
        if len(self.names) <= 2:
            raise InputError("A table needs two columns: an input and a target.")
        names, *rows = ((*row[:place], *row[place + 1 :]) for row in (self.names, *self.rows))
        return replace(self, names=names, rows=tuple(rows))

    def table(self) -> Table:
        lines = [line for line, row in enumerate(self.rows, start=1) if any(row)]
        if len(lines) < 2:
            raise InputError("Type at least two rows, or paste them from a spreadsheet.")
        columns = zip(*(self.rows[line - 1] for line in lines), strict=True)
        names, cells = list(self.names), [_typed_column(texts) for texts in columns]
        header = names != default_names(len(names))
        table = Table(self.title, names, cells, np.array(lines), header)
        if not (original := self.original):
            return table
        return replace(
            table,
            categorical=original.categorical,
            numeric=original.numeric,
            roles=original.roles,
            units=original.units,
        )

    def _widened(self, width: int) -> "Sheet":
        taken, more = {name.casefold() for name in self.names}, max(width - len(self.names), 0)
        free = [name for name in default_names(2 * width)[len(taken) :] if name not in taken]
        rows = tuple(row + ("",) * more for row in self.rows)
        return replace(self, names=(*self.names, *free[:more]), rows=rows)

    def _with_names(self, names: Sequence[str]) -> "Sheet":
        new = tuple(name.strip() for name in names)
        if not all(new) or len({name.casefold() for name in new}) < len(new):
            raise InputError("Each column needs a name of its own.")
        original = self.original
        if original:
            renames = dict(zip(self.names, new, strict=True))
            original = original.renamed([renames.get(name, name) for name in original.names])
        return replace(self, names=new, original=original)


def _check_size(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise InputError(
            f"A table that is edited here holds at most {MOST_CELLS:,} cells. Open a larger one as a file."
        )


def _clipboard_cells(text: str) -> list[list[str]]:
    """Return the cells in pasted text. Spreadsheets put tabs between them."""
    try:
        return list(csv.reader(io.StringIO(text, newline=""), "excel-tab", strict=True))
    except csv.Error:  # a lone quote is then a cell's own, and swallows no rows
        return [line.split("\t") for line in text.splitlines()]


def _typed_column(texts: tuple[str, ...]) -> Cells:
    plain = [text.replace("−", "-") for text in texts]
    cells = np.array([text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text for text in plain])
    numbers = as_floats(cells)
    words = cells[np.isnan(numbers)].tolist()
    if np.isnan(numbers).all():
        return cells if any(words) else numbers
    return numbers if all(map(is_missing_mark, words)) else cells
