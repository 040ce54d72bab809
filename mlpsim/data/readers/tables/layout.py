"""Sorts a file's rows into titles, the header, examples and what stands below them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlpsim.data.dataset import Report
from mlpsim.data.readers.tables.grid import CellGrid, Row, check_cells, filled, reported
from mlpsim.data.readers.tables.header import RowProfile, find_header, is_comment, names_in
from mlpsim.data.readers.tables.numerals import is_word
from mlpsim.data.tables.columns import first_few
from mlpsim.data.tables.table import Skipped, Table, default_names
from mlpsim.data.words import counted
from mlpsim.errors import InputError

_SUMMARY = re.compile(
    r"((grand |sub-?)?totals?|sum|mean|average|avg|median|count|summe|gesamt|mittelwert|totaal|totale)"
    r"( ?\(.*\))? ?:?",
    re.IGNORECASE,
)
_DIVIDER = re.compile(r"\s*(```\w*|:?[-=]{3,}[-=+:]*)?\s*")
_MOST_BELOW = 50


def separate_header_and_rows(
    grid: CellGrid, chosen_header: int | None, report: Report
) -> tuple[Table, list[Row]]:
    """Return the table without its cells, and its rows of examples, all of one length."""
    kept = [place for place, row in enumerate(grid.rows) if not _is_divider(row)]
    grid = replace(grid, rows=[grid.rows[i] for i in kept], lines=[grid.lines[i] for i in kept])
    if not grid.rows:
        raise InputError(f"{grid.title} is empty.")
    _refuse_wrapped(grid)
    profile = RowProfile(grid.rows)
    header, start, doubt = find_header(grid, profile, chosen_header)
    notes = [*grid.notes, *_notes_on_top(grid, header, start, doubt)]
    heading = () if header is None else _header_names(grid, header, start, profile)
    width = max(len(heading), profile.width)
    check_cells(grid.title, len(grid.rows), width)
    end = _end_of_examples(grid.rows, start, profile)
    rows, lines, short, uneven, skipped = [], [], [], [], []
    for place in reported(range(start, len(grid.rows)), len(grid.rows), report):
        row, line = grid.rows[place], grid.lines[place]
        if place >= end:
            why = f"it is a total or a note below the table: {_quoted(row)}"
        elif header is not None and row == grid.rows[header]:
            why = "it repeats the header"
        elif (len(row) == 1 < width) or (
            is_comment(row) and len(filled(row)) != profile.filled and len(row) != width
        ):
            why = f"it is a remark: {_quoted(row)}"
        elif filled(row[width:]) or (len(row) < width and grid.form.get("separator") == "spaces"):
            why = f"it has {counted(len(row), 'cell')}, and the table has {counted(width, 'column')}"
            uneven.append(place)
        else:
            if len(row) < min(width, profile.width):
                short.append(str(line))
            rows.append(row if len(row) == width else (row + ("",) * width)[:width])
            lines.append(line)
            continue
        skipped.append(Skipped(f"row {line} of {grid.title}", why))
    if len(uneven) > max(2, len(rows) / 10) or (uneven and not rows):
        raise _row_length_error(grid, uneven[0], width)
    if not rows:
        raise InputError(f"{grid.title} has no rows below its header. If it has no header, set header to 0.")
    if short:
        notes.append(
            f"The last cells are absent, and count as missing, in row {first_few(short)} of {grid.title}."
        )
    heading, rows = _without_margins(heading + ("",) * (width - len(heading)), rows)
    form = {**grid.form, "header": "0" if header is None else str(grid.lines[header])}
    names, numbers = distinct_names(heading), np.array(lines, np.int64)
    return Table(grid.title, names, [], numbers, header is not None, form, skipped=skipped, notes=notes), rows


def normalized_text(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.replace("\u200b", "").split()))


def distinct_names(heading: Sequence[str]) -> list[str]:
    given = [
        normalized_text(name) or default
        for name, default in zip(heading, default_names(len(heading)), strict=True)
    ]
    taken, names = {name.casefold() for name in given}, []
    uses: dict[str, int] = {}
    for name in given:
        key, unique = name.casefold(), name
        uses[key] = uses.get(key, 0) + 1
        if uses[key] > 1:
            while (unique := f"{name} ({uses[key]})").casefold() in taken:
                uses[key] += 1
        names.append(unique)
    return names


def _is_divider(row: Row) -> bool:
    """Return whether a row is a line under the header or a code fence, as Markdown has."""
    return all(_DIVIDER.fullmatch(cell) for cell in row)


def _refuse_wrapped(grid: CellGrid) -> None:
    """Refuse rows of numbers whose uneven lengths repeat, since each example then takes several rows."""
    rows = grid.rows[len(grid.rows) // 2 :][:120]  # below any description
    widths = [len(row) for row in rows]
    if len(set(widths)) == 1 or any(is_word(cell) for row in rows for cell in row[:20]):
        return
    for period in range(2, len(widths) // 3 + 1):
        if widths[period:] == widths[:-period]:
            raise InputError(
                f"Each example in {grid.title} is wrapped over {period} lines. Join them into one row each."
            )


def _header_names(grid: CellGrid, header: int, start: int, profile: RowProfile) -> Row:
    names = names_in(grid.rows[header], profile.width)
    rows = [row for row in grid.rows[start:] if len(row) == profile.width]
    if len(names) > profile.width and grid.form.get("separator") == "spaces":
        raise _header_length_error(grid, header, len(names), profile.width)
    if len(names) >= profile.width or not any(filled(row[len(names) :]) for row in rows):
        return names
    if len(names) == profile.width - 1 and len({row[0] for row in rows}) == len(rows):
        return ("row name", *names)  # R gives that column no cell in the header
    raise _header_length_error(grid, header, len(names), profile.width)


def _header_length_error(grid: CellGrid, header: int, names: int, width: int) -> InputError:
    return InputError(
        f"Row {grid.lines[header]} of {grid.title} has {names} names ({_quoted(grid.rows[header])}), and the "
        f"rows below it have {width} cells. Put quotes around cells that hold the separator, choose another "
        "separator, or set header to the right row, or to 0 for none."
    )


def _row_length_error(grid: CellGrid, place: int, width: int) -> InputError:
    return InputError(
        f"The rows of {grid.title} differ in length: most have {width} cells, and row "
        f"{grid.lines[place]} has {len(grid.rows[place])} ({_quoted(grid.rows[place])}). Put quotes around "
        f"cells that hold the separator, or choose another separator than {grid.form.get('separator')}."
    )


def _end_of_examples(rows: list[Row], start: int, profile: RowProfile) -> int:
    """Return the place where the totals and footnotes begin."""
    end = len(rows)
    while end > max(start + 1, len(rows) - _MOST_BELOW):
        row = rows[end - 1]
        total = _SUMMARY.fullmatch(filled(row)[0]) and profile.numeric and not profile.has_usual_word(row)
        if not (total or profile.is_remark(row)):
            break
        end -= 1
    return end


def _notes_on_top(grid: CellGrid, header: int | None, start: int, doubt: bool) -> list[str]:
    notes = []
    if above := [place for place in range(start) if place != header]:
        where = first_few([str(grid.lines[place]) for place in above])
        notes.append(
            f"Row {where} of {grid.title}, above the examples, is not read: {_quoted(grid.rows[above[0]])}. "
            "If that is wrong, set header."
        )
    if doubt:
        place = start if header is None else header
        line = grid.lines[place]
        taken, cure = ("an example", line) if header is None else ("the columns' names", 0)
        notes.append(
            f"Row {line} of {grid.title} is read as {taken}: {_quoted(grid.rows[place])}. "
            f"If that is wrong, set header to {cure}."
        )
    return notes


def _without_margins(heading: Row, rows: list[Row]) -> tuple[Row, list[Row]]:
    """Return the names and the rows without the empty, unnamed columns at either side."""

    def used(place: int) -> bool:
        return bool(heading[place].strip()) or any(row[place].strip() for row in rows)

    places = range(len(heading))
    kept = slice(next(filter(used, places)), next(filter(used, reversed(places))) + 1)
    return heading[kept], rows if len(heading[kept]) == len(heading) else [row[kept] for row in rows]


def _quoted(row: Row) -> str:
    text = normalized_text(", ".join(filled(row)[:20]))
    return f"'{text}'" if len(text) <= 50 else f"'{text[:50]}…'"
