"""Weka's ARFF files, which declare their columns."""

import re
from typing import Any

import numpy as np

from mlpsim.data.dataset import Report
from mlpsim.data.readers.tables.grid import check_cells, reported
from mlpsim.data.readers.tables.layout import distinct_names, tidy
from mlpsim.data.table import Cells, Table
from mlpsim.errors import InputError

_START = re.compile(r"(?:\s*+%[^\n]*+)*+\s*+@relation\b", re.IGNORECASE)
_DATE = re.compile(r"""(@attribute\s+('[^']*'|"[^"]*"|\S+)\s+)date\b.*""", re.IGNORECASE)


def is_arff(text: str) -> bool:
    return bool(_START.match(text))


def read_arff(text: str, title: str, report: Report) -> Table:
    import arff

    lines = [line.strip() for line in text.split("\n")]
    start = next((n for n, line in enumerate(lines, 1) if line.lower().startswith("@data")), len(lines))
    numbers = [n for n, line in enumerate(lines[start:], start + 1) if line and not line.startswith("%")]
    if not numbers:
        raise InputError(f"{title} has no rows below a line that says @data.")
    lines[:start] = map(_declaration, lines[:start])
    check_cells(title, len(numbers), sum(line.lower().startswith("@attribute") for line in lines[:start]))
    read = 0

    def counted() -> Any:
        nonlocal read
        for line in reported(lines, len(lines), report):
            read += 1
            yield line

    try:
        found = arff.load(counted())
    except (arff.ArffException, ValueError, OverflowError) as error:
        cause = {
            arff.BadNominalValue: "has a value that its @attribute line does not list",
            arff.BadNumericalValue: "has a word where its @attribute line promises a number",
            arff.BadDataFormat: "does not have one value for each @attribute",
            arff.BadAttributeName: "repeats a name",
        }.get(type(error), "is not valid ARFF")
        raise InputError(f"Row {read} of {title} {cause}: {lines[read - 1][:80]}") from error
    names = distinct_names([name for name, _ in found["attributes"]])
    kinds = [kind for _, kind in found["attributes"]]
    cells = [_cells([row[place] for row in found["data"]], kind) for place, kind in enumerate(kinds)]
    nominal = [name for name, kind in zip(names, kinds, strict=True) if isinstance(kind, list)]
    report(1)
    return Table(title, names, cells, np.array(numbers, np.int64), categorical=nominal)


def _declaration(line: str) -> str:
    """liac-arff knows no dates and no tab after a keyword, and it would cut an integer's 1.5 to 1."""
    line = _DATE.sub(r"\1string", line.replace("\t", " "))
    return re.sub(r"(?i)^(@attribute .*\s)integer$", r"\1numeric", line)


def _cells(values: list[Any], kind: str | list[str]) -> Cells:
    if kind in ("NUMERIC", "REAL", "INTEGER"):
        numbers = np.array(values, np.float64)
        return np.where(np.isfinite(numbers), numbers, np.nan)
    return np.array(["" if value is None else tidy(value) for value in values], str)
