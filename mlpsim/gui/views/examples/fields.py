"""The columns of a list of examples: a table's own, or else the inputs, each with one way to be written."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.coding import Coding
from mlpsim.data.problem import UNUSED, Problem
from mlpsim.data.tables.table import Cells, as_floats
from mlpsim.gui.numbers import column_style
from mlpsim.memo import memo

_SAMPLE = 2000  # rows enough to choose a column's decimals and width by
_MISSING = "–"


@dataclass(frozen=True, eq=False)
class ListColumn:
    name: str
    text: Callable[[int], str]  # for a row of the dataset
    widest: str
    numeric: bool = False
    shade: Callable[[int], float] | None = None  # standard deviations from the mean


@memo
def input_fields(problem: Problem) -> list[ListColumn]:
    """Return the inputs' fields. A category is one field, however many inputs it becomes."""
    dataset, fields = problem.dataset, []
    if not dataset.table:
        return [_number_field(name, dataset.inputs[:, i]) for i, name in enumerate(dataset.columns)]
    for column, cells in zip(dataset.schema, dataset.table.cells, strict=True):
        if column.width and column.kind == "number":
            fields.append(_number_field(column.name, as_floats(column.known(cells))))
        elif column.width:
            fields.append(_text_field(column.name, column.known(cells)))
    return fields


def target_names(coding: Coding) -> tuple[str, ...]:
    return coding.numbers or (coding.target,)


def target_styles(problem: Problem, exact: bool) -> list[Callable[[Any], str]]:
    """Return a function that writes each target. Unless `exact`, it has the decimals that an answer needs."""
    if problem.coding.classes:
        return [problem.coding.describe]
    truth = _sample(problem.truth[problem.split != UNUSED])
    return [column_style(each, exact) for each in truth.reshape(len(truth), -1).T]


def target_text(problem: Problem, value: Any, exact: bool = False) -> str:
    """Write an answer or a true value, of one target or several."""
    styles = target_styles(problem, exact)
    return ", ".join(style(each) for style, each in zip(styles, np.atleast_1d(value), strict=True))


def _sample(values: NDArray[Any]) -> NDArray[Any]:
    return values[:: len(values) // _SAMPLE + 1]


def _number_field(name: str, values: NDArray[Any]) -> ListColumn:
    known = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    ends = [float(known.min()), float(known.max())]
    style = column_style(np.r_[_sample(known), ends])
    mean, spread = float(known.mean(dtype=float)), float(known.std(dtype=float)) or 1.0
    widest = max(map(style, ends), key=len)
    return ListColumn(
        name, lambda row: style(values[row]), widest, True, lambda row: (values[row] - mean) / spread
    )


def _text_field(name: str, cells: Cells) -> ListColumn:
    def text(row: int) -> str:
        cell = cells[row]
        if isinstance(cell, str):
            return str(cell) or _MISSING
        return _MISSING if np.isnan(cell) else f"{cell + 0.0:.15g}".replace("-", "−")

    return ListColumn(name, text, max(map(text, range(0, len(cells), len(cells) // _SAMPLE + 1)), key=len))
