"""Reads a sheet of an Excel or OpenDocument workbook."""

import io
import re
import zipfile
from datetime import timedelta
from typing import TYPE_CHECKING

from mlpsim.data.dataset import Report
from mlpsim.data.readers.tables.formats import check_bytes
from mlpsim.data.readers.tables.grid import CellGrid, Row, check_cells, filled, reported
from mlpsim.data.tables.settings import TableSettings
from mlpsim.errors import InputError, unknown_name

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_THREE_DECIMALS = re.compile(r"-?\d+\.\d{3}")


def read_sheet(content: bytes, title: str, settings: TableSettings, report: Report) -> CellGrid:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    has_merges = True  # calamine cannot read the merged cells of an OpenDocument workbook
    try:
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as zipped:
                check_bytes(sum(entry.file_size for entry in zipped.infolist()), title)
                has_merges = "content.xml" not in zipped.namelist()
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        names = [each.name for each in sheets]
        shown = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        candidates = [_sheet_named(settings.sheet, names, title)] if settings.sheet else shown
        sheet = _first_table(book, candidates, has_merges)
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError, OSError) as error:
        raise InputError(
            f"{title} cannot be read: it is damaged, locked with a password or no workbook."
        ) from error
    if sheet is None or not sheet.height:
        raise InputError(f"{title} is empty." if not settings.sheet else f"That sheet of {title} is empty.")
    check_cells(title, sheet.height, sheet.width)
    all_rows = _rows(sheet, has_merges, report)
    rows = {number: row for number, row in all_rows.items() if any(map(str.strip, row))}
    notes = []
    if len(shown) > 1 and not settings.sheet:
        notes.append(f"{title} has {len(shown)} sheets, and '{sheet.name}' is read. Set sheet for another.")
    form = {"sheet": sheet.name, "sheets": "\n".join(names)}
    return CellGrid(title, list(rows.values()), list(rows), form, notes)


def _sheet_named(wanted: str, names: list[str], title: str) -> str:
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    known = numbered | {name.strip().casefold(): name for name in names}
    if (key := wanted.strip().casefold()) not in known:
        raise unknown_name(f"sheet in {title}", wanted, names)
    return known[key]


def _first_table(book: "CalamineWorkbook", names: list[str], has_merges: bool) -> "CalamineSheet | None":
    """Return the first sheet with a table, passing over a cover sheet with a few lines of text."""
    best, most = None, -1
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
        wide = sum(len(filled(tuple(map(_text, row)))) > 1 for row in sheet.to_python(nrows=50))
        if wide >= 8:
            return sheet
        if sheet.height and wide > most:
            best, most = sheet, wide
    return best


def _rows(sheet: "CalamineSheet", has_merges: bool, report: Report) -> dict[int, Row]:
    top, left = sheet.start or (0, 0)
    cells = sheet.to_python()
    # A label merged down several rows is stored in the first alone.
    for (first, column), (last, right) in sheet.merged_cell_ranges if has_merges else []:
        if column == right and 0 <= first - top < len(cells) and 0 <= column - left < sheet.width:
            for row in cells[first - top : last - top + 1]:
                row[column - left] = cells[first - top][column - left]
    return {n: tuple(map(_text, row)) for n, row in enumerate(reported(cells, len(cells), report), top + 1)}


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, timedelta):
        return f"{_text(value.total_seconds())} sec"
    if not isinstance(value, float):
        return str(value)
    text = f"{value:.15g}"  # as many digits as the spreadsheet shows
    return text + "0" if _THREE_DECIMALS.fullmatch(text) else text  # 1.2340 cannot be taken for 1,234
