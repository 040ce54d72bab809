"""Small tables made on the spot."""

import io

import numpy as np
import openpyxl

from mlpsim.data.readers.tables import table_from_bytes
from mlpsim.data.tables.settings import TableSettings
from mlpsim.experiment.setup.new_run import new_problem


def read(content, name="t.csv", **settings):
    content = content.encode() if isinstance(content, str) else content
    return table_from_bytes(content, name, TableSettings().updated(settings))


def columns(table):
    """By name, with None for what is missing."""
    return {
        name: [None if cell == "" or cell != cell else cell for cell in cells.tolist()]
        for name, cells in zip(table.names, table.cells, strict=True)
    }


def said(found):
    """Everything that a table or a problem tells the user."""
    return "\n".join([*found.notes, *(f"{what}: {reason}" for what, reason in found.skipped)])


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def write(path, **given):
    """A CSV file with these columns."""
    rows = [given, *zip(*given.values(), strict=True)]
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    return path


def problem_of(path, **settings):
    return new_problem({"source": path, **settings})[1]


def noise(count=30, seed=0):
    return np.random.default_rng(seed).normal(size=count).round(4).tolist()
