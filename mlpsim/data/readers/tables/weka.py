"""Reads Weka's ARFF files, and KEEL's variant of them, which declare their columns."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mlpsim.data.dataset import Report
from mlpsim.data.readers.tables.grid import check_cells, reported
from mlpsim.data.readers.tables.layout import distinct_names, normalized_text
from mlpsim.data.tables.table import Cells, Table, as_floats
from mlpsim.errors import InputError

_START = re.compile(r"(?:\s*+%[^\n]*+)*+\s*+@relation\b", re.IGNORECASE)
_TOKEN = re.compile(
    r"""(?P<comment>%.*)|(?P<brace>[{}])|'(?P<single>(?:\\.|[^'\\])*+)'|"(?P<double>(?:\\.|[^"\\])*+)"|"""
    r"""(?P<bare>[^\s,{}%]+)"""
)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMBER_TYPE = re.compile(r"(numeric|real|integer)\b")
# A token is the text of a value, or one of these, which no value can equal.
_OPEN, _CLOSE, _MISSING = "\0{", "\0}", ""


class _Attribute(NamedTuple):
    name: str
    kind: str  # numeric, nominal, string or date
    values: tuple[str, ...] = ()


class _LineError(Exception):
    """Says what is wrong with one line, as the end of a sentence."""


def is_arff(text: str) -> bool:
    return bool(_START.match(text))


def read_arff(text: str, title: str, report: Report) -> Table:
    lines = text.split("\n")
    attributes: list[_Attribute] = []
    outputs: list[str] = []
    rows, numbers = [], []
    in_data, notes = False, []
    for number, line in enumerate(reported(lines, len(lines), report), start=1):
        try:
            if not (tokens := list(_tokens(line))):
                continue
            if in_data:
                if len(tokens) > 3 and (tokens[-3], tokens[-1]) == (_OPEN, _CLOSE):
                    tokens = tokens[:-3]
                    notes = [f"The weights of the rows in {title} are not used: every row counts alike."]
                rows.append(_row(tokens, attributes))
                numbers.append(number)
            elif (keyword := tokens[0].lower()) == "@attribute":
                attributes.append(_attribute(tokens[1:]))
            elif keyword in ("@output", "@outputs"):
                outputs = tokens[1:]
            elif keyword == "@data":
                in_data = True
                check_cells(title, len(lines) - number, len(attributes))
        except _LineError as fault:
            raise InputError(f"Row {number} of {title} {fault}: {line.strip()[:80]}") from fault
    if not rows:
        raise InputError(f"{title} has no rows below a line that says @data.")

    named = dict(zip(distinct_names([each.name for each in attributes]), attributes, strict=True))
    columns = zip(attributes, zip(*rows, strict=True), strict=True)
    cells = [_cells(attribute, values, numbers, title) for attribute, values in columns]
    roles = {name: "ignored" for name, each in named.items() if each.kind == "date"}
    roles |= {name: "target" for name, each in named.items() if each.name in outputs}
    report(1)
    return Table(
        title,
        list(named),
        cells,
        np.array(numbers, np.int64),
        categorical=[name for name, each in named.items() if each.kind == "nominal"],
        numeric=[name for name, each in named.items() if each.kind == "numeric"],
        roles=roles,
        notes=notes,
    )


def _tokens(line: str) -> Iterator[str]:
    """Yield a line's values and braces. Commas and spaces both separate them, and % begins a comment."""
    for found in _TOKEN.finditer(line):
        kind, text = found.lastgroup, found[found.lastgroup or 0]
        if kind == "brace":
            yield _OPEN if text == "{" else _CLOSE
        elif kind == "bare":
            yield _MISSING if text in ("?", "<null>") else text
        elif kind != "comment":
            yield re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text)


def _attribute(tokens: Sequence[str]) -> _Attribute:
    if len(tokens) < 2:
        raise _LineError("lacks the name or the type of its @attribute")
    name, kind = tokens[0], tokens[1].lower()
    if kind == _OPEN:
        return _Attribute(name, "nominal", tuple(token for token in tokens[2:] if token != _CLOSE))
    if _NUMBER_TYPE.match(kind):  # a range such as [0, 1] may follow
        return _Attribute(name, "numeric")
    if kind in ("string", "date"):
        return _Attribute(name, kind)
    if kind == "relational":
        raise _LineError(
            "declares a relational attribute, a table within each row, which a network cannot take"
        )
    raise _LineError("has a type other than numeric, string, date or a list of values in braces")


def _row(tokens: list[str], attributes: Sequence[_Attribute]) -> list[str]:
    """Return a value for each attribute. A sparse row leaves out zeros and first nominal values."""
    if tokens[0] != _OPEN:
        if len(tokens) != len(attributes):
            raise _LineError(f"has {len(tokens)} values, and there are {len(attributes)} @attribute lines")
        return tokens
    row = [each.values[0] if each.values else "0" for each in attributes]
    indexes, values = tokens[1:-1:2], tokens[2:-1:2]
    if tokens[-1] != _CLOSE or len(indexes) != len(values):
        raise _LineError("is a sparse row, but not of the form {index value, index value}")
    for index, value in zip(indexes, values, strict=True):
        if not (index.isdecimal() and len(index) < 10 and int(index) < len(row)):
            raise _LineError(f"has the index {index}, and the attributes are 0 to {len(row) - 1}")
        row[int(index)] = value
    return row


def _cells(attribute: _Attribute, values: Sequence[str], lines: Sequence[int], title: str) -> Cells:
    """Return a column's cells, after checking them against its declaration."""
    distinct = dict.fromkeys(values)
    invalid = []
    if attribute.kind == "numeric":
        invalid = [value for value in distinct if value and not _is_float(value)]
    elif attribute.kind == "nominal":
        allowed = {_MISSING, *attribute.values}
        invalid = [value for value in distinct if value not in allowed]
    if invalid:
        fault = "does not list" if attribute.kind == "nominal" else "declares to be a number"
        raise InputError(
            f"Row {lines[values.index(invalid[0])]} of {title} has '{invalid[0][:40]}' for "
            f"{attribute.name}, which its @attribute line {fault}."
        )
    if attribute.kind == "numeric":
        return as_floats(np.array(values, str))
    return np.array([normalized_text(value) for value in values], str)


def _is_float(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
