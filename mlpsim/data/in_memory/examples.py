"""Makes a dataset of a data frame, or of inputs and targets that a Python program gives as a pair."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import SPLITS, TRAIN, VALIDATION, Dataset, check_images, no_report
from mlpsim.data.in_memory.columns import Columns, as_array, named_columns, table_of_columns
from mlpsim.data.readers.file import Unreadable
from mlpsim.data.readers.images.fitting import gray_range
from mlpsim.data.readers.images.stacks import StackReader, picture_size
from mlpsim.data.readers.joining import joined
from mlpsim.data.readers.labels.from_paths import are_class_numbers
from mlpsim.data.readers.npz import is_one_hot
from mlpsim.data.readers.tables.values import without_sums
from mlpsim.data.settings import FROM_PYTHON, ITSELF, DataSettings
from mlpsim.data.tables.examples import dataset_of_tables
from mlpsim.data.tables.table import Table, as_text
from mlpsim.data.words import counted
from mlpsim.errors import InputError

TITLE = "the given data"


def read_given_data(given: Mapping[int, Any], chosen: Mapping[str, Any]) -> tuple[Dataset, dict[str, Any]]:
    """Return the examples, and the `chosen` settings together with those that the data's form implies.

    `given` has a data frame or a pair (X, y) for each place in SPLITS that the user has filled.
    """
    chosen = {**chosen, "source": FROM_PYTHON}
    if _data_settings(chosen).target == ITSELF:  # an autoencoder's pictures need no labels
        given = {place: data if _is_pair(data) else (data, None) for place, data in given.items()}
    training = given[TRAIN]
    if _is_pair(training) and named_columns(training[0]) is None:
        inputs = as_array(training[0], "X")
        if inputs.ndim > 2:
            return _pictures({**given, TRAIN: (inputs, training[1])}, chosen)
    settings = _data_settings(chosen)
    tables = {place: _table(_title(place), data, settings) for place, data in given.items()}
    if _is_pair(training):
        chosen = _with_roles_of_pair(tables[TRAIN], training, chosen)
    if len(tables) > 1 and VALIDATION not in tables:
        note = "A test set is given but no validation set, so nothing shows when to stop training."
        tables[TRAIN] = replace(tables[TRAIN], notes=[*tables[TRAIN].notes, note])
    return dataset_of_tables(tables, _data_settings(chosen)), chosen


def read_pictures(
    title: str, stack: NDArray[Any], settings: DataSettings, size: tuple[int, int] | None
) -> Dataset:
    """Return a stack of pictures as examples without labels, in this size or else in their own."""
    own_size = _checked_picture_size(title, stack)
    reader = StackReader(settings, size, None, settings.pixel_range)
    try:
        return reader.sized_for(title, len(stack), own_size).read(title, stack, no_report)
    except Unreadable as error:
        raise InputError(f"The pictures in {title} cannot be used: {error}.") from error


def _checked_picture_size(title: str, stack: NDArray[Any]) -> tuple[int, int]:
    """Return the pictures' width and height. Refuse other arrays, and huge ones, before reading any."""
    own_size = picture_size(stack.shape)
    if own_size is None or not stack.size:
        raise InputError(
            f"X has the shape {stack.shape}. Give a row of inputs for each example, or pictures shaped "
            "(count, height, width) or (count, height, width, 3)."
        )
    if stack.dtype.kind not in "biuf":
        raise InputError(f"The pixels in {title} must be numbers.")
    check_images(title, len(stack), own_size)
    return own_size


def _is_pair(data: Any) -> bool:
    return isinstance(data, tuple) and len(data) == 2 and named_columns(data) is None


def _title(place: int) -> str:
    return TITLE if place == TRAIN else f"the {SPLITS[place]} data"


def _data_settings(chosen: Mapping[str, Any]) -> DataSettings:
    return DataSettings().updated({key: chosen[key] for key in chosen.keys() & DataSettings.controls()})


def _table(title: str, data: Any, settings: DataSettings) -> Table:
    if (columns := named_columns(data)) is not None:
        return without_sums(table_of_columns(title, columns, settings.decimal))
    if not _is_pair(data):
        raise InputError(
            "The data must be a path or the name of a built-in, a data frame, "
            f"or inputs and targets as a pair (X, y), not {type(data).__name__}."
        )
    inputs = named_columns(data[0])
    if inputs is None:
        inputs = numbered_columns(as_array(data[0], "X"))
    if not inputs:
        raise InputError("X has no columns.")
    targets = _target_columns(data[1], np.size(inputs[0][1]), [str(name) for name, _ in inputs])
    return table_of_columns(title, inputs + targets, settings.decimal)


def numbered_names(count: int) -> list[str]:
    """Return the names that the columns of an array X get."""
    return [f"x{number + 1}" for number in range(count)]


def numbered_columns(inputs: NDArray[Any]) -> Columns:
    """Return the columns of an array X under their names. A flat array is one column."""
    if inputs.ndim not in (1, 2):
        raise InputError(f"X must have a row of inputs for each example, and not the shape {inputs.shape}.")
    if inputs.dtype.kind == "b":
        inputs = inputs.astype(np.uint8)
    columns = [inputs] if inputs.ndim == 1 else inputs.T
    return list(zip(numbered_names(len(columns)), columns, strict=True))


def _target_columns(targets: Any, examples: int, input_names: list[str]) -> Columns:
    """Return y as named columns. Rows that are one-hot become the numbers of their classes."""
    columns = named_columns(targets)
    if columns is None:
        array = as_array(targets, "y")
        if array.ndim not in (1, 2) or not array.size:
            raise InputError("y must have a class or a number for each example, or a row of numbers.")
        name = "target" if "y" in map(str.casefold, input_names) else "y"
        if array.ndim == 1:  # a Series keeps its name and its categories
            own_name = getattr(targets, "name", None)
            columns = [(own_name if isinstance(own_name, str) else name, targets)]
        elif is_one_hot(array):
            columns = [(name, array.argmax(axis=1))]
        elif array.shape[1] == 1:
            columns = [(name, array[:, 0])]
        else:
            columns = [(f"y{number}", column) for number, column in enumerate(array.T, start=1)]
    count = np.size(columns[0][1]) if columns else 0
    if count != examples:
        raise InputError(f"X has {counted(examples, 'example')}, but y has {count:,}.")
    for name, _ in columns:
        if str(name) in input_names:
            raise InputError(
                f"'{name}' is in both X and y. Drop it from X, or the network would read its answer."
            )
    return columns


def _with_roles_of_pair(table: Table, pair: tuple[Any, Any], chosen: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings with y as the target. Each column of an array is an input, whatever it holds."""
    named_inputs = named_columns(pair[0])
    count = len(named_inputs or numbered_columns(as_array(pair[0], "X")))
    targets = table.names[count:]
    settings = _data_settings(chosen)
    if settings.target and table.places(settings.target) != list(range(count, len(table.names))):
        raise InputError("With a pair (X, y), y is the target. Leave target out, or give one data frame.")
    roles = {"target": ",".join(targets)}
    if named_inputs is None:
        roles["use"] = f"1-{count}"
    return {**chosen, **roles}


def _pictures(given: Mapping[int, Any], chosen: Mapping[str, Any]) -> tuple[Dataset, dict[str, Any]]:
    """Return labeled pictures. Those for training decide the size, the color and the range of all."""
    stack = given[TRAIN][0]
    width, height = _checked_picture_size(TITLE, stack)
    chosen = {"color": stack[0].size > width * height, **chosen}
    if _data_settings(chosen).pixel_range is None:
        low, high = float(stack.min()), float(stack.max())
        if np.isfinite(high - low):  # or else the reader refuses them
            chosen["pixel_range"] = gray_range(low, high)
    settings = _data_settings(chosen)
    if settings.pixel_range and settings.pixel_range[0] == settings.pixel_range[1]:
        raise InputError("The pixel range needs two different values, for black and white, as in 0, 255.")
    size = settings.size if "size" in chosen else None
    parts = {}
    for place, data in sorted(given.items()):
        if not _is_pair(data):
            raise InputError(f"Give {_title(place)} as a pair (X, y) of pictures and their labels.")
        if data[1] is None and settings.target != ITSELF:
            raise InputError("The pictures need labels as y, unless target='itself' asks for an autoencoder.")
        part = read_pictures(_title(place), as_array(data[0], "X"), settings, size)
        parts[place], size = _with_labels(part, data[1]), part.image_size
        if place != TRAIN:  # a Series has a name of its own
            parts[place] = _with_labels_named_as(parts[TRAIN], parts[place])
    dataset = joined(parts, no_report)
    return replace(dataset, draws_validation=len(parts) > 1 and VALIDATION not in parts), chosen


def _with_labels(pictures: Dataset, targets: Any) -> Dataset:
    if targets is None:
        return pictures
    columns = _target_columns(targets, len(pictures), [])
    table = table_of_columns(pictures.title, columns)
    labels = {name: as_text(cells) for name, cells in zip(table.names, table.cells, strict=True)}
    categorical = [
        name
        for name, (_, values) in zip(table.names, columns, strict=True)
        if name in table.categorical
        or np.asarray(values).dtype.kind in "biu"
        or are_class_numbers(labels[name])
    ]
    notes = list(pictures.notes)
    if len(labels) > 1:
        notes.append(f"Pictures have one target at a time. Set target to one of {', '.join(labels)}.")
    return replace(pictures, labels=labels, categorical=tuple(categorical), notes=notes)


def _with_labels_named_as(training: Dataset, held_out: Dataset) -> Dataset:
    if len(held_out.labels) == len(training.labels) == 1:
        return replace(held_out, labels=dict(zip(training.labels, held_out.labels.values(), strict=True)))
    return held_out
