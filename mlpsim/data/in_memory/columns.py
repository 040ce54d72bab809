"""Turns the named columns of a Python program, such as a DataFrame's, into a table like that of a file.

pandas is recognized by its attributes, and is never imported.
"""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import no_report
from mlpsim.data.readers.tables.grid import check_cells
from mlpsim.data.readers.tables.layout import normalized_text
from mlpsim.data.readers.tables.values import with_values
from mlpsim.data.tables.table import Table, default_names
from mlpsim.errors import InputError

Columns = list[tuple[Any, Any]]  # pairs of a name and its values


def named_columns(data: Any) -> Columns | None:
    """Return the columns of a data frame, a dict, a list of dicts or a structured array, and else None."""
    if fields := getattr(getattr(data, "dtype", None), "names", None):
        return [(name, data[name]) for name in fields]
    if isinstance(data, Mapping) or (hasattr(data, "columns") and hasattr(data, "items")):
        return list(data.items())
    if isinstance(data, list | tuple) and data and all(isinstance(row, Mapping) for row in data):
        names = dict.fromkeys(name for row in data for name in row)
        return [(name, [row.get(name) for row in data]) for name in names]
    return None


def table_of_columns(title: str, columns: Columns, decimal: str | None = None) -> Table:
    """Return the columns as a table. Their text is read as a file's is, so that 15% is a number."""
    if not columns:
        raise InputError("The examples have no columns.")
    names = _distinct_names(columns)
    check_cells(title, math.prod(getattr(columns[0][1], "shape", ())), len(names))
    cells = {name: _numbers_or_texts(name, values) for name, (_, values) in zip(names, columns, strict=True)}
    lengths = {len(values) for values in cells.values()}
    if len(lengths) > 1:
        raise InputError("The columns of the examples must all have the same length.")
    if lengths == {0}:
        raise InputError("There are no examples to use.")
    table = Table(title, [], [], np.arange(1, lengths.pop() + 1))
    if texts := {name: values for name, values in cells.items() if isinstance(values, list)}:
        rows = list(zip(*texts.values(), strict=True))
        table = with_values(replace(table, names=list(texts)), rows, decimal, no_report)
        cells |= zip(table.names, table.cells, strict=True)
    declared = [name for name, (_, values) in zip(names, columns, strict=True) if _is_categorical(values)]
    return replace(
        table, names=names, cells=[np.asarray(each) for each in cells.values()], categorical=declared
    )


def as_array(values: Any, name: str) -> NDArray[Any]:
    """Return an array or nested lists as an array, which holds objects if numbers and text are mixed."""
    if hasattr(values, "toarray"):
        raise InputError(f"{name} is a sparse matrix. Give {name}.toarray() in its place.")
    if isinstance(values, np.ma.MaskedArray):
        return np.where(
            np.ma.getmaskarray(values), np.nan if values.dtype.kind in "biuf" else "", values.data
        )
    try:
        array = np.asarray(values)
    except (TypeError, ValueError, RuntimeError):
        raise InputError(f"{name} must be an array, or lists of equal length.") from None
    if array.dtype.kind == "c":
        raise InputError(
            f"{name} holds complex numbers. Give their real and imaginary parts as separate inputs."
        )
    if array.dtype.kind == "U" and not hasattr(values, "dtype"):  # NumPy has written the numbers as text
        return np.asarray(values, object)
    return array


def _distinct_names(columns: Columns) -> list[str]:
    defaults = default_names(len(columns))
    names = [
        normalized_text(str(name)) or default for (name, _), default in zip(columns, defaults, strict=True)
    ]
    uses = Counter(name.casefold() for name in names)
    for name in names:
        if uses[name.casefold()] > 1:
            raise InputError(f"The examples have more than one column called '{name}'.")
    return names


def _numbers_or_texts(name: str, values: Any) -> NDArray[np.float64] | list[str]:
    """Return a column as numbers if it holds only those, and otherwise as the text that a file would hold."""
    array = np.atleast_1d(as_array(values, f"The column '{name}'"))
    if array.ndim > 1:
        raise InputError(f"The column '{name}' must have one value for each example.")
    if array.dtype.kind == "m":
        array = array / np.timedelta64(1, "s")
    elif array.dtype.kind == "M":
        array = np.where(np.isnat(array), "", np.datetime_as_string(array.astype("datetime64[s]")))
    elif array.dtype.kind == "S":
        array = np.char.decode(array, "utf-8", "replace")
    elif array.dtype.kind == "O" and all(_is_missing(value) or _is_number(value) for value in array):
        array = np.array([np.nan if _is_missing(value) else value for value in array], np.float64)
    if array.dtype.kind in "iuf":
        return np.where(np.isfinite(array), array, np.nan).astype(np.float64)
    return ["" if _is_missing(value) else str(value) for value in array.tolist()]


def _is_missing(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _is_categorical(values: Any) -> bool:
    return getattr(getattr(values, "dtype", None), "name", "") == "category"
