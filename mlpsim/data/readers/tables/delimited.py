"""Splits text into rows and cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from mlpsim.data.dataset import Report
from mlpsim.data.readers.tables.grid import CellGrid, Row, check_cells, reported, usual_width
from mlpsim.data.readers.tables.numerals import is_word, numeral
from mlpsim.data.tables.settings import SEPARATORS, TableSettings
from mlpsim.errors import InputError

_NAMES = {separator: name for name, separator in SEPARATORS.items()}
_DECLARED = re.compile(r'"?sep=([,;\t|])"?[,;\t]*', re.IGNORECASE)  # Excel's first line
_TOKEN = re.compile(r""""((?:[^"]|"")*)"(?![^ \t])|'([^']*)'(?![^ \t])|([^ \t]+)""")
_SAMPLE_ROWS, _SAMPLE_LETTERS = 60, 8000


class _Dialect(NamedTuple):
    separator: str
    quote: str = '"'
    escape: str | None = None


def split_text(text: str, title: str, settings: TableSettings, report: Report) -> CellGrid:
    lines = text.split("\n")
    separator = SEPARATORS[settings.separator] if settings.separator else None
    if declared := _DECLARED.fullmatch(lines[0].strip(" ")):
        separator, lines[0] = separator or declared[1], ""
    sample = _sample(lines)
    dialect = _guess_dialect(next(filter(str.strip, lines), ""), sample, separator)
    check_cells(title, len(lines) - lines.count(""), usual_width(_split_each_line(sample, dialect)))
    rows, numbers = [], []
    for number, row in reported(_records(lines, dialect, title), len(lines), report):
        if any(map(str.strip, row)):
            rows.append(row)
            numbers.append(number)
    return CellGrid(title, rows, numbers, {"separator": _NAMES[dialect.separator]})


def _sample(lines: Sequence[str]) -> list[str]:
    """Return lines from near the top, but below any titles if there are enough."""
    given = list(islice(filter(str.strip, lines), 20 * _SAMPLE_ROWS))
    plain = [line for line in given if not line.startswith(("#", "%", "//"))] or given
    sample = plain[: 2 * _SAMPLE_ROWS][-_SAMPLE_ROWS:]
    while len(sample) > 4 and sum(map(len, sample)) > _SAMPLE_LETTERS:
        sample.pop(0)
    return sample


def _guess_dialect(first: str, sample: list[str], chosen: str | None) -> _Dialect:
    if chosen == " ":
        return _Dialect(" ")
    separators = [chosen] if chosen else _likely_separators(sample)
    if not separators:
        widths = [len(_tokens(line)) for line in sample]
        return _Dialect(" " if 2 * sum(width > 1 for width in widths) > len(widths) else ",")
    text = "\n".join(line[:_SAMPLE_LETTERS] for line in sample if any(each in line for each in separators))
    dialect = _Dialect(separators[0])
    with suppress(csv.Error):  # not clevercsv, which has no wheels for the newest Python
        found = csv.Sniffer().sniff(text, "".join(separators))
        dialect = _Dialect(found.delimiter if found.delimiter in separators else separators[0])
    if _has_single_quotes([first, *sample], dialect.separator):
        dialect = dialect._replace(quote="'")
    if re.search(rf"\\{dialect.quote}(?![,;\t|]|$)", text, re.MULTILINE):  # unless a cell ends in a backslash
        dialect = dialect._replace(escape="\\")
    return _Dialect(" ") if not chosen and _is_spaced(sample, dialect) else dialect


def _has_single_quotes(lines: list[str], separator: str) -> bool:
    """Return whether ' encloses cells. As an apostrophe, it would make the rows less even."""
    text, between = "\n".join(line[:_SAMPLE_LETTERS] for line in lines), re.escape(separator)
    quoted = re.findall(rf"(?:^|{between}) *'([^'\n]*)' *(?={between}|$)", text, re.MULTILINE)
    if not quoted or re.search(rf'(^|{between})"', text, re.MULTILINE):
        return False
    plain = Counter(map(len, _split_each_line(lines, _Dialect(separator, '"'))))
    single = Counter(map(len, _split_each_line(lines, _Dialect(separator, "'"))))
    gain = max(single.values(), default=0) - max(plain.values(), default=0)
    looks_quoted = any(separator not in cell or f"{separator} " in cell for cell in quoted)
    return gain > 0 or (gain == 0 and looks_quoted)


def _likely_separators(sample: list[str]) -> list[str]:
    """Return the separators that split most lines. A comma that only stands inside numbers is none."""
    split = {separator: _split_each_line(sample, _Dialect(separator)) for separator in "\t;|,"}
    shares = {each: sum(len(row) > 1 for row in rows) / max(len(rows), 1) for each, rows in split.items()}
    separators = [each for each, share in shares.items() if share >= max(0.3, 0.6 * max(shares.values()))]
    if "," in separators[1:]:
        cells = [cell for row in split[separators[0]] if len(row) > 1 for cell in row if "," in cell]
        if 2 * sum(map(is_word, cells)) <= len(cells):
            separators.remove(",")
    return separators


def _is_spaced(sample: list[str], dialect: _Dialect) -> bool:
    """Return whether spaces separate the cells. The sniffer takes a lone tab or decimal comma instead."""

    def holds_several_numbers(cell: str) -> bool:
        return len(parts := cell.split()) > 1 and not any(map(is_word, parts)) and not numeral(cell)

    def is_spaced(line: str) -> bool:
        whole = not any(dialect.separator in token and is_word(token) for token in _tokens(line))
        cells = (cell for row in _split_each_line([line], dialect) for cell in row)
        return whole and any(map(holds_several_numbers, cells))

    if dialect.separator == "," and all(_has_only_decimal_commas(_tokens(line)) for line in sample):
        return True
    rows = _split_each_line(sample, dialect)
    width = usual_width(rows)  # a header of single words between tabs shows that the tabs are meant
    meant = any(
        len(row) == width > 1 and all(len(c.split()) == 1 and is_word(c) for c in row) for row in rows
    )
    return not meant and 2 * sum(map(is_spaced, sample)) > len(sample)


def _has_only_decimal_commas(row: Row) -> bool:
    return len(row) > 1 and all(numeral(cell) and cell == cell.strip(",") for cell in row if "," in cell)


def _tokens(line: str) -> Row:
    if line.isascii() and '"' not in line and "'" not in line:
        return tuple(line.split())
    return tuple(double.replace('""', '"') or single or bare for double, single, bare in _TOKEN.findall(line))


def _reader(lines: Sequence[str], dialect: _Dialect, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(
        (line + "\n" for line in lines),
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        escapechar=dialect.escape,
        skipinitialspace=True,
        strict=strict,
    )


def _split_each_line(lines: Sequence[str], dialect: _Dialect) -> list[Row]:
    """Split each line by itself, since a sample may begin inside a quoted cell."""
    if dialect.separator == " ":
        return [_tokens(line) for line in lines]
    rows: list[Row] = []
    for line in lines:
        with suppress(csv.Error):
            rows += map(tuple, _reader([line], dialect))
    return rows


def _records(lines: Sequence[str], dialect: _Dialect, title: str) -> Iterator[tuple[int, Row]]:
    if dialect.separator == " ":
        yield from enumerate(map(_tokens, lines), 1)
        return
    start = 0
    try:
        for row in _reader(lines, dialect):
            breaks = "".join(row).count("\n")
            if breaks:  # a quote left open would swallow the rows below it without a word
                list(_reader(lines[start : start + breaks + 1], dialect, strict=True))
            yield start + 1, tuple(row)
            start += breaks + 1
    except csv.Error as error:
        raise InputError(
            f"Row {start + 1} of {title} has a quote ({dialect.quote}) that is never closed, or a cell of "
            f"more than {csv.field_size_limit():,} letters: {lines[start][:60]}"
        ) from error
