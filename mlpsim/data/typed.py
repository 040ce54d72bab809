"""A table that is being typed or edited, as the text of its cells."""

import csv
import io
import re
from dataclasses import dataclass, replace

import numpy as np

from mlpsim.data.dataset import Dataset
from mlpsim.data.table import Cells, Table, as_floats, as_text, default_names
from mlpsim.errors import InputError

MOST_CELLS = 100_000
_DECIMAL_COMMA = re.compile(r"[-+]?(0,\d+|\d+,(\d{1,2}|\d{4,}))")  # 1,234 could be either, and stays text


@dataclass(frozen=True)
class Sheet:
    title: str
    names: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    @classmethod
    def new(cls) -> "Sheet":
        return cls("Typed table", ("a", "b", "answer"), ())

    @classmethod
    def of(cls, table: Table) -> "Sheet":
        rows = zip(*(as_text(cells).tolist() for cells in table.cells), strict=True)
        return cls(table.title, tuple(table.names), tuple(rows))

    @classmethod
    def of_examples(cls, dataset: Dataset) -> "Sheet":
        """For built-in data, which has no table."""
        numbers = [[f"{n:.6g}" for n in column.tolist()] for column in dataset.inputs.T]
        labels = [
            as_text(np.round(v, 6) if v.dtype.kind == "f" else v).tolist() for v in dataset.labels.values()
        ]
        rows = tuple(zip(*numbers, *labels, strict=True))
        return cls(f"{dataset.title} (edited)", (*dataset.columns, *dataset.labels), rows)

    def with_block(self, top: int, left: int, block: list[list[str]]) -> "Sheet":
        """It grows to hold the block."""
        sheet = self
        while len(sheet.names) < left + max(map(len, block), default=0):
            sheet = sheet.with_column()
        rows = [list(row) for row in sheet.rows]
        rows += [[""] * len(sheet.names) for _ in range(top + len(block) - len(rows))]
        for row, cells in zip(rows[top:], block, strict=False):
            row[left : left + len(cells)] = [cell.strip() for cell in cells]
        return replace(sheet, rows=tuple(map(tuple, rows)))

    def with_column(self) -> "Sheet":
        taken = {name.casefold() for name in self.names}
        name = next(name for name in default_names(2 * len(taken) + 1)[len(taken) :] if name not in taken)
        return replace(self, names=(*self.names, name), rows=tuple((*row, "") for row in self.rows))

    def renamed(self, place: int, name: str) -> "Sheet":
        name, others = name.strip(), [*self.names[:place], *self.names[place + 1 :]]
        if not name or name.casefold() in (other.casefold() for other in others):
            raise InputError("Each column needs a name of its own.")
        return replace(self, names=(*others[:place], name, *others[place:]))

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
        return Table(self.title, list(self.names), [_cells(texts) for texts in columns], np.array(lines))


def pasted_block(text: str) -> list[list[str]]:
    """Spreadsheets put cells on the clipboard with tabs between them."""
    return list(csv.reader(io.StringIO(text, newline=""), "excel-tab"))


def _cells(texts: tuple[str, ...]) -> Cells:
    plain = ["" if text in ("?", "NA") else text.replace("−", "-") for text in texts]
    cells = np.array([text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text for text in plain])
    numbers = as_floats(cells)
    return numbers if (np.isnan(numbers) == (cells == "")).all() else cells
