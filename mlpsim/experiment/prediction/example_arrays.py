"""Takes new examples from a Python program: an array of inputs, or named columns such as a DataFrame."""

import math
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import image_shape
from mlpsim.data.in_memory.columns import Columns, as_array, named_columns, table_of_columns
from mlpsim.data.in_memory.examples import TITLE, numbered_columns, numbered_names, read_pictures
from mlpsim.data.scaling import Floats
from mlpsim.data.settings import COLORS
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


def examples_from(model: Model, data: Any) -> NewExamples:
    """Return the examples in `data`. Named columns are matched by name, as those of a table's file are."""
    columns = _columns_of(data, model)
    if columns is None:
        return _from_unnamed_values(model, data)
    columns = _with_numbers_resolved(columns, model)
    table = table_of_columns(TITLE, columns)
    if _are_encoded_inputs(model, table):
        named = dict(zip(table.names, table.cells, strict=True))
        return _from_array(model, np.column_stack([named[name] for name in model.input_names]))
    is_numbered = [name for name, _ in columns] == list(range(len(columns)))  # as pandas does without names
    if not is_numbered or any(column.name in table.names for column in model.schema):
        return _from_table(model, table)
    if len(columns) == len(model.input_names) and all(cells.dtype.kind == "f" for cells in table.cells):
        return _from_array(model, np.column_stack(table.cells))
    return _from_table(model, replace(table, header=False))


def _columns_of(data: Any, model: Model) -> Columns | None:
    """Return the named columns in `data`, or None if it has none."""
    if (columns := named_columns(data)) is not None:
        return columns
    if hasattr(data, "index") and hasattr(data, "items"):  # a Series is one column, or one example
        needed = [column.name.casefold() for column in needed_columns(model)]
        if needed == [str(data.name).casefold()]:
            return [(data.name, data)]
        return list(data.items()) if any(isinstance(name, str) for name in data.index) else None
    return None


def _from_unnamed_values(model: Model, data: Any) -> NewExamples:
    """Return the examples in an array. One like the X that the network learned is read as that was."""
    settings = Experiment().updated(model.reading)
    if settings.pixel_range and model.image_size:
        return _from_pictures(model, as_array(data, "X"), settings)
    names = [column.name for column in model.schema if column.kind != "target"]
    if names and names == numbered_names(len(names)):
        array = as_array(data, "X")
        array = array.reshape(-1, 1) if array.ndim < 2 and len(names) == 1 else np.atleast_2d(array)
        is_encoded_otherwise = (
            model.input_names != names or model.image_size or array.dtype.kind not in "biuf"
        )
        if is_encoded_otherwise and array.shape[1:] == (len(names),):
            return _from_table(model, table_of_columns(TITLE, numbered_columns(array)))
        return _from_array(model, array)
    return _from_array(model, data)


def _from_pictures(model: Model, array: NDArray[Any], settings: Experiment) -> NewExamples:
    """Return pictures in the training array's range and any size. Flat rows are inputs from 0 to 1."""
    assert settings.pixel_range
    if array.ndim < 2 or array.shape[1:] == (len(model.input_names),):
        return _from_array(model, array)
    stack = array[None] if _is_one_picture(array.shape, settings) else array
    inputs = read_pictures(TITLE, stack, settings, model.image_size).inputs
    black, white = settings.pixel_range
    notes = []
    highest = float(stack.max())
    are_fractions = white > 2 and stack.dtype.kind == "f" and 0 < highest <= 1
    if are_fractions or (highest - black) / (white - black) > 2:
        notes.append(
            f"The network learned pixels from {black:g} to {white:g}, and these run from {stack.min():g} to "
            f"{stack.max():g}. Give them in the same range."
        )
    return NewExamples(model, [str(row + 1) for row in range(len(inputs))], inputs, {}, notes)


def _is_one_picture(shape: tuple[int, ...], settings: Experiment) -> bool:
    """Return whether an array of this shape is a single picture, rather than a stack of them."""
    if len(shape) != 3:
        return len(shape) == 2
    if settings.color and shape[0] == len(COLORS):  # with its channels first, as PyTorch has them
        return True
    width, height = settings.size
    return shape[2] in (1, 3, 4) and shape[1:] != (height, width)


def _with_numbers_resolved(columns: Columns, model: Model) -> Columns:
    """Put columns back in their file's order if pandas numbered them, or else name them as mlpsim does."""
    names = [str(name) for name, _ in columns]
    if (
        not names
        or not all(name.isdecimal() for name in names)
        or any(each.name in names for each in model.columns)
    ):
        return columns
    numbered = [(int(name), values) for name, values in columns]
    numbered.sort(key=lambda column: column[0])
    if [number for number, _ in numbered] == list(range(len(columns))):
        return numbered
    return columns if model.header else [(f"column {number + 1}", values) for number, values in numbered]


def _are_encoded_inputs(model: Model, table: Table) -> bool:
    """Return whether the columns are the network's own one-hot or pixel inputs, such as `island = Dream`."""
    own_names = model.input_names != [column.name for column in model.columns if column.width]
    return own_names and set(model.input_names) <= set(table.names)


def _from_table(model: Model, table: Table) -> NewExamples:
    dataset = with_model_inputs(model, dataset_of_table(table), Experiment())
    return examples_in(model, dataset, TITLE, Experiment())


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
    elif rows.ndim > 2 and not model.schema and math.prod(rows.shape[1:]) == len(model.input_names):
        rows = rows.reshape(len(rows), -1)  # a file from PyTorch does not say that its inputs are pixels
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
