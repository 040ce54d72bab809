"""Writes CSV in which a spreadsheet cannot take a user's text for a formula."""

import io
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO, TextIO

from mlpsim.storage.atomic import check_writable, replacing

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?[\d.]+")
# The csv module before Python 3.13 leaves a lone carriage return bare, and that would start a new row.
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')

Rows = Iterable[Iterable[object]]


def header(own: Sequence[str], outputs: Sequence[str]) -> list[str]:
    """Return the columns' names. Outputs are renamed if they clash, or readers would drop a column."""
    clash = {name.casefold() for name in outputs} & {*own}
    return [*own, *(f"output {name}" if clash else name for name in outputs)]


def write_csv(stream: TextIO, rows: Rows) -> None:
    stream.writelines(",".join(map(_cell, row)) + "\n" for row in rows)


def write_csv_bytes(stream: BinaryIO, rows: Rows, encoding: str = "utf-8") -> None:
    text = io.TextIOWrapper(stream, encoding=encoding, errors="replace", newline="")
    write_csv(text, rows)
    text.detach()


def save_csv(path: Path, rows: Rows, encoding: str = "utf-8") -> None:
    check_writable(path)
    with replacing(path) as stream:
        write_csv_bytes(stream, rows, encoding)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.9g}"  # enough to give back any float32
    text = f"({', '.join(map(_cell, value))})" if isinstance(value, tuple) else str(value)
    if isinstance(value, str) and _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
