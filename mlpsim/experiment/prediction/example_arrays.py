"""Takes new examples from a Python program: an array of inputs, or named columns such as a DataFrame."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import image_shape, no_report
from mlpsim.data.readers.tables.values import with_values
from mlpsim.data.scaling import Floats
from mlpsim.data.tables.examples import dataset_of_table
from mlpsim.data.tables.table import Table
from mlpsim.errors import InputError
from mlpsim.experiment.prediction.example_files import (
    NewExamples,
    examples_in,
    needed_columns,
    with_model_inputs,
)
from mlpsim.experiment.prediction.model import Model
from mlpsim.experiment.settings import Experiment

_TITLE = "the given data"

Columns = list[tuple[Any, Any]]  # pairs of a name and its values


def examples_from(model: Model, data: Any) -> NewExamples:
    """Return the examples in `data`. Named columns are matched by name, as those of a table's file are."""
    columns = _columns_of(data, model)
    if columns is None:
        return _from_array(model, data)
    if not columns:
        raise InputError("The examples have no columns.")
    cells = [(name, _as_cells(name, values)) for name, values in _with_numbers_resolved(columns, model)]
    if len({len(values) for _, values in cells}) > 1:
        raise InputError("The columns of the examples must all have the same length.")
    if not len(cells[0][1]):
        raise InputError("There are no examples to answer.")
    named = dict(zip(_names(cells), (values for _, values in cells), strict=True))
    if _are_encoded_inputs(model, named):
        return _from_array(model, np.column_stack([named[name] for name in model.input_names]))
    has_header = [name for name, _ in cells] != list(range(len(cells)))  # pandas' names for unnamed columns
    numeric = all(isinstance(values, np.ndarray) for values in named.values())
    if not has_header and numeric and len(cells) == len(model.input_names):
        return _from_array(model, np.column_stack(list(named.values())))
    return _from_table(model, named, has_header)


def _columns_of(data: Any, model: Model) -> Columns | None:
    """Return the named columns in `data`, or None if it has none. pandas is known by its attributes."""
    if fields := getattr(getattr(data, "dtype", None), "names", None):  # a structured array
        return [(name, data[name]) for name in fields]
    if isinstance(data, Mapping) or (hasattr(data, "columns") and hasattr(data, "items")):
        return list(data.items())
    if hasattr(data, "index") and hasattr(data, "items"):  # a Series is one column, or one example
        needed = [column.name.casefold() for column in needed_columns(model)]
        if needed == [str(data.name).casefold()]:
            return [(data.name, data)]
        return list(data.items()) if any(isinstance(name, str) for name in data.index) else None
    if isinstance(data, list | tuple) and data and all(isinstance(row, Mapping) for row in data):
        names = dict.fromkeys(name for row in data for name in row)
        return [(name, [row.get(name) for row in data]) for name in names]
    return None


def _with_numbers_resolved(columns: Columns, model: Model) -> Columns:
    """Put columns back in their file's order if pandas numbered them, or else name them as mlpsim does."""
    names = [str(name) for name, _ in columns]
    if not all(name.isdecimal() for name in names) or any(each.name in names for each in model.columns):
        return columns
    numbered = [(int(name), values) for name, values in columns]
    numbered.sort(key=lambda column: column[0])
    if [number for number, _ in numbered] == list(range(len(columns))):
        return numbered
    return columns if model.header else [(f"column {number + 1}", values) for number, values in numbered]


def _names(columns: Columns) -> list[str]:
    names = [str(name).strip() for name, _ in columns]
    folded = [name.casefold() for name in names]
    if len(set(folded)) < len(names):
        repeated = next(name for name in names if folded.count(name.casefold()) > 1)
        raise InputError(f"The examples have more than one column called '{repeated}'.")
    return names


def _as_cells(name: Any, values: Any) -> NDArray[np.float64] | list[str]:
    """Return a column as numbers if it holds only those, and otherwise as the text that a file would hold."""
    array = np.atleast_1d(np.asarray(values, None if hasattr(values, "dtype") else object))
    if array.ndim > 1:
        raise InputError(f"The column '{name}' must have one value for each example.")
    if array.dtype.kind in "iuf":
        numbers = array.astype(np.float64)
        return np.where(np.isfinite(numbers), numbers, np.nan)
    if array.dtype.kind == "S":
        array = np.char.decode(array, "utf-8", "replace")
    return [_as_text(value) for value in array.tolist()]


def _as_text(value: object) -> str:
    is_missing = value is None or type(value).__name__ in ("NAType", "NaTType")
    if is_missing or (isinstance(value, float | np.floating) and np.isnan(value)):
        return ""
    return str(value)


def _are_encoded_inputs(model: Model, columns: Mapping[str, Any]) -> bool:
    """Return whether the columns are the network's own one-hot or pixel inputs, such as `island = Dream`."""
    own_names = model.input_names != [column.name for column in model.columns if column.width]
    return own_names and all(name in columns for name in model.input_names)


def _from_table(model: Model, columns: Mapping[str, Any], has_header: bool) -> NewExamples:
    table = Table(_TITLE, [], [], np.arange(1, len(next(iter(columns.values()))) + 1), has_header)
    cells = dict(columns)
    if texts := {name: values for name, values in columns.items() if isinstance(values, list)}:
        rows = list(zip(*texts.values(), strict=True))
        table = with_values(replace(table, names=list(texts)), rows, None, no_report)
        cells |= zip(table.names, table.cells, strict=True)
    table = replace(table, names=list(cells), cells=list(cells.values()))
    dataset = with_model_inputs(model, dataset_of_table(table), Experiment())
    return examples_in(model, dataset, _TITLE, Experiment())


def _from_array(model: Model, data: Any) -> NewExamples:
    rows = _as_rows(model, data)
    return NewExamples(model, [str(row + 1) for row in range(len(rows))], rows, {}, [])


def _as_rows(model: Model, data: Any) -> Floats:
    try:
        with np.errstate(over="ignore"):
            rows = np.atleast_2d(np.asarray(data, model.scaling.mean.dtype))
    except (TypeError, ValueError):
        raise InputError("The examples must be numbers, in rows of equal length.") from None
    if model.image_size:
        shape = image_shape(model.image_size, len(model.input_names))
        if rows.shape[-len(shape) :] == shape:
            rows = rows.reshape(-1, len(model.input_names))
    if rows.ndim != 2:
        raise InputError(f"Give a row for each example, not an array of shape {rows.shape}.")
    unusable = np.abs(rows) > np.finfo(np.float32).max
    if model.scaling.fill is None:
        unusable |= np.isnan(rows)
    if unusable.any():
        row, column = np.argwhere(unusable)[0] + 1
        raise InputError(f"Row {row}, column {column} of the examples is missing or not a finite number.")
    if model.image_size and (rows > 2).any():
        warnings.warn("The network learned pixels from 0 to 1. Divide these by 255.", stacklevel=5)
    return rows
