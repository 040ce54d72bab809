"""Reads tables in the forms that people save them in."""

from dataclasses import replace

from mlpsim.data.dataset import Report, no_report, portion
from mlpsim.data.readers.tables import formats
from mlpsim.data.readers.tables.delimited import split_text
from mlpsim.data.readers.tables.foreign import refuse_other_formats
from mlpsim.data.readers.tables.grid import CellGrid
from mlpsim.data.readers.tables.layout import separate_header_and_rows
from mlpsim.data.readers.tables.orange import orange_header, with_declarations
from mlpsim.data.readers.tables.values import with_values, without_sums
from mlpsim.data.readers.tables.weka import is_arff, read_arff
from mlpsim.data.readers.tables.workbook import read_sheet
from mlpsim.data.tables.settings import TableSettings
from mlpsim.data.tables.table import Table


def table_from_bytes(content: bytes, name: str, settings: TableSettings, report: Report = no_report) -> Table:
    report(0)
    content = formats.unzipped(content, name)
    if formats.is_workbook(content):
        return _table(read_sheet(content, name, settings, portion(report, 0, 0.5)), settings, report)
    text, encoding = formats.text_of(content, name, settings.encoding)
    table = table_from_text(text, name, settings, report)
    notes = table.notes
    if not settings.encoding and text.isascii() and not encoding.startswith("utf"):
        encoding = "ascii"  # which chardet reports under the name of a code page that includes it
    elif not settings.encoding and not encoding.startswith("utf"):
        notes = [*notes, f"{name} is read as {encoding}. If its letters look wrong, set the encoding."]
    return replace(table, form={**table.form, "encoding": encoding}, notes=notes)


def table_from_text(text: str, title: str, settings: TableSettings, report: Report = no_report) -> Table:
    # Files that were joined have a byte-order mark each. Old programs pad with zeros and end with Ctrl+Z.
    text = text.replace("\ufeff", "").replace("\0", "").rstrip("\x1a")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if is_arff(text):
        return read_arff(text, title, report)
    refuse_other_formats(text, title)
    return _table(split_text(text, title, settings, portion(report, 0, 0.5)), settings, report)


def _table(grid: CellGrid, settings: TableSettings, report: Report) -> Table:
    orange = orange_header(grid) if settings.header in (None, 1) else None
    grid, header = (orange.grid, orange.grid.lines[0]) if orange else (grid, settings.header)
    table, rows = separate_header_and_rows(grid, header, portion(report, 0.5, 0.6))
    if orange:
        table = with_declarations(table, orange.letters)
    return without_sums(with_values(table, rows, settings.decimal, portion(report, 0.6, 1)))
