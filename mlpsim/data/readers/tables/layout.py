"""Sorts a file's rows into titles, the header, examples and what stands below them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlpsim.data.dataset import Report
from mlpsim.data.readers.tables.grid import CellGrid, Row, check_cells, filled, reported
from mlpsim.data.readers.tables.header import Body, find_header, is_comment, names_in
from mlpsim.data.readers.tables.numerals import is_word
from mlpsim.data.tables.columns import some
from mlpsim.data.tables.table import Skipped, Table, default_names
from mlpsim.data.words import counted
from mlpsim.errors import InputError

_SUMMARY = re.compile(
    r"((grand |sub-?)?totals?|sum|mean|average|avg|median|count|summe|gesamt|mittelwert|totaal|totale)"
    r"( ?\(.*\))? ?:?",
    re.IGNORECASE,
)
_RULE = re.compile(r"\s*(```\w*|:?[-=]{3,}[-=+:]*)?\s*")
_MOST_BELOW = 50


def laid_out(grid: CellGrid, chosen_header: int | None, report: Report) -> tuple[Table, list[Row]]:
    """The table without its cells, and its rows of examples, all of one length."""
    kept = [place for place, row in enumerate(grid.rows) if not _is_rule(row)]
    grid = replace(grid, rows=[grid.rows[i] for i in kept], lines=[grid.lines[i] for i in kept])
    if not grid.rows:
        raise InputError(f"{grid.title} is empty.")
    _refuse_wrapped(grid)
    body = Body(grid.rows)
    header, start, doubt = find_header(grid, body, chosen_header)
    notes = [*grid.notes, *_notes_on_top(grid, header, start, doubt)]
    heading = () if header is None else _heading(grid, header, start, body)
    width = max(len(heading), body.width)
    check_cells(grid.title, len(grid.rows), width)
    end = _end(grid.rows, start, body)
    rows, lines, short, uneven = [], [], [], []
    skipped = []
    for place in reported(range(start, len(grid.rows)), len(grid.rows), report):
        row, line = grid.rows[place], grid.lines[place]
        if place >= end:
            why = f"it is a total or a note below the table: {_shown(row)}"
        elif header is not None and row == grid.rows[header]:
            why = "it repeats the header"
        elif (len(row) == 1 < width) or (
            is_comment(row) and len(filled(row)) != body.filled and len(row) != width
        ):
            why = f"it is a remark: {_shown(row)}"
        elif filled(row[width:]) or (len(row) < width and grid.form.get("separator") == "spaces"):
            why = f"it has {counted(len(row), 'cell')}, and the table has {counted(width, 'column')}"
            uneven.append(place)
        else:
            if len(row) < min(width, body.width):
                short.append(str(line))
            rows.append(row if len(row) == width else (row + ("",) * width)[:width])
            lines.append(line)
            continue
        skipped.append(Skipped(f"row {line} of {grid.title}", why))
    if len(uneven) > max(2, len(rows) / 10) or (uneven and not rows):
        raise _uneven(grid, uneven[0], width)
    if not rows:
        raise InputError(f"{grid.title} has no rows below its header. If it has no header, set header to 0.")
    if short:
        notes.append(
            f"The last cells are absent, and count as missing, in row {some(short)} of {grid.title}."
        )
    heading, rows = _without_margins(heading + ("",) * (width - len(heading)), rows)
    form = {**grid.form, "header": "0" if header is None else str(grid.lines[header])}
    names, numbers = distinct_names(heading), np.array(lines, np.int64)
    return Table(grid.title, names, [], numbers, header is not None, form, skipped=skipped, notes=notes), rows


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.replace("\u200b", "").split()))


def distinct_names(heading: Sequence[str]) -> list[str]:
    given = [
        tidy(name) or default for name, default in zip(heading, default_names(len(heading)), strict=True)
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


def _is_rule(row: Row) -> bool:
    """A line under the header or a code fence, as tables copied from Markdown or a terminal have."""
    return all(_RULE.fullmatch(cell) for cell in row)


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


def _heading(grid: CellGrid, header: int, start: int, body: Body) -> Row:
    names = names_in(grid.rows[header], body.width)
    rows = [row for row in grid.rows[start:] if len(row) == body.width]
    if len(names) > body.width and grid.form.get("separator") == "spaces":
        raise _misfit(grid, header, len(names), body.width)
    if len(names) >= body.width or not any(filled(row[len(names) :]) for row in rows):
        return names
    if len(names) == body.width - 1 and len({row[0] for row in rows}) == len(rows):
        return ("row name", *names)  # R gives that column no cell in the header
    raise _misfit(grid, header, len(names), body.width)


def _misfit(grid: CellGrid, header: int, names: int, width: int) -> InputError:
    return InputError(
        f"Row {grid.lines[header]} of {grid.title} has {names} names ({_shown(grid.rows[header])}), and the "
        f"rows below it have {width} cells. Put quotes around cells that hold the separator, choose another "
        "separator, or set header to the right row, or to 0 for none."
    )


def _uneven(grid: CellGrid, place: int, width: int) -> InputError:
    return InputError(
        f"The rows of {grid.title} differ in length: most have {width} cells, and row "
        f"{grid.lines[place]} has {len(grid.rows[place])} ({_shown(grid.rows[place])}). Put quotes around "
        f"cells that hold the separator, or choose another separator than {grid.form.get('separator')}."
    )


def _end(rows: list[Row], start: int, body: Body) -> int:
    """Where the totals and footnotes begin."""
    end = len(rows)
    while end > max(start + 1, len(rows) - _MOST_BELOW):
        row = rows[end - 1]
        total = _SUMMARY.fullmatch(filled(row)[0]) and body.numeric and not body.is_usual(row)
        if not (total or body.is_remark(row)):
            break
        end -= 1
    return end


def _notes_on_top(grid: CellGrid, header: int | None, start: int, doubt: bool) -> list[str]:
    notes = []
    if above := [place for place in range(start) if place != header]:
        where = some([str(grid.lines[place]) for place in above])
        notes.append(
            f"Row {where} of {grid.title}, above the examples, is not read: {_shown(grid.rows[above[0]])}. "
            "If that is wrong, set header."
        )
    if doubt:
        place = start if header is None else header
        line = grid.lines[place]
        taken, cure = ("an example", line) if header is None else ("the columns' names", 0)
        notes.append(
            f"Row {line} of {grid.title} is read as {taken}: {_shown(grid.rows[place])}. "
            f"If that is wrong, set header to {cure}."
        )
    return notes


def _without_margins(heading: Row, rows: list[Row]) -> tuple[Row, list[Row]]:
    """Without the empty, unnamed columns at either side."""

    def used(place: int) -> bool:
        return bool(heading[place].strip()) or any(row[place].strip() for row in rows)

    places = range(len(heading))
    kept = slice(next(filter(used, places)), next(filter(used, reversed(places))) + 1)
    return heading[kept], rows if len(heading[kept]) == len(heading) else [row[kept] for row in rows]


def _shown(row: Row) -> str:
    text = tidy(", ".join(filled(row)[:20]))
    return f"'{text[:50]}{'…' * (len(text) > 50)}'"
