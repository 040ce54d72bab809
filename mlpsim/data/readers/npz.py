"""Reads NumPy's .npz with X and y. It avoids np.load, so as to see the sizes first and never to unpickle."""

import math
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from mlpsim.data.dataset import SPLITS, TRAIN, Dataset, Report, check_size, portion
from mlpsim.data.readers import files
from mlpsim.data.readers.file import File, Unreadable, required
from mlpsim.data.readers.images.stacks import StackReader, picture_size, read_array
from mlpsim.data.readers.labels.from_paths import are_class_numbers
from mlpsim.data.readers.names import split_called
from mlpsim.data.readers.progress import in_steps
from mlpsim.data.tables.columns import first_few
from mlpsim.data.tables.table import Cells, Table, as_text
from mlpsim.data.words import counted
from mlpsim.errors import InputError

_NAME = re.compile(r"([xy])(?:_?(\w+))?\.npy", re.IGNORECASE)  # also x_train and y_test, as Keras has them


@dataclass(frozen=True)
class _Array:
    """This is an array of which only the header has been read."""

    name: str
    stream: IO[bytes]
    shape: tuple[int, ...]
    by_columns: bool
    kind: np.dtype[Any]

    def read(self, report: Report) -> NDArray[Any]:
        values = read_array(self.stream, math.prod(self.shape), self.kind, report)
        return values.reshape(self.shape, order="F" if self.by_columns else "C")


def refuse_bare_array(among: Sequence[File]) -> None:
    """Raise InputError if one of the files is a .npy, which holds the inputs or the labels but not both."""
    arrays = [file.path for file in among if file.path.suffix.lower() == ".npy"]
    if arrays:
        raise InputError(
            f"{arrays[0]} is a NumPy .npy file, which holds one array and so has no labels. Save the inputs "
            'and their labels together, as in np.savez("data.npz", X=inputs, y=labels), and open that file.'
        )


def read_npz(file: File, pictures: StackReader, report: Report) -> dict[int, Dataset | Table]:
    """Return each split by its place in SPLITS: as pictures if X has their shape, and else as a table."""
    parts: dict[int, Dataset | Table] = {}
    with required(file), _arrays(file) as sets:
        pictures = _check_shapes(file.path.name, sets, pictures)
        for (place, arrays), step in in_steps(sorted(sets.items()), report):
            title = file.path.name if place == TRAIN else f"{file.path.name} ({SPLITS[place]})"
            x = arrays["x"].read(portion(step, 0, 0.5))
            y = _targets(arrays["y"].read(portion(step, 0.5, 0.5))) if "y" in arrays else {}
            if x.ndim <= 2:
                parts[place] = _table(title, x.reshape(len(x), -1), y)
            else:
                dataset = pictures.read(title, x, portion(step, 0.5, 1))
                labels = {name: as_text(cells) for name, cells in y.items()}
                is_class = "y" in labels and (_holds_classes(arrays["y"]) or are_class_numbers(labels["y"]))
                parts[place] = replace(dataset, labels=labels, categorical=("y",) if is_class else ())
    return parts


@contextmanager
def _arrays(file: File) -> Iterator[dict[int, dict[str, _Array]]]:
    sets: dict[int, dict[str, _Array]] = {}
    with file.open() as stream, zipfile.ZipFile(stream) as zipped:
        if sum(entry.file_size for entry in zipped.infolist()) > files.MOST_BYTES:
            raise Unreadable(f"it unpacks to more than the limit of {files.MOST_BYTES >> 30} GB")
        for name in zipped.namelist():
            if (match := _NAME.fullmatch(name)) and (place := split_called(match[2] or "train")) is not None:
                sets.setdefault(place, {})[match[1].lower()] = _header(name[:-4], zipped.open(name))
        sets = {place: arrays for place, arrays in sets.items() if "x" in arrays}
        if TRAIN not in sets:
            held = first_few([name.removesuffix(".npy") for name in zipped.namelist()], 6) or "nothing"
            raise Unreadable(f"it holds {held}, but no X. Save it with np.savez(file, X=inputs, y=targets)")
        yield sets


def _header(name: str, stream: IO[bytes]) -> _Array:
    reader = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    try:
        array = _Array(name, stream, *reader(stream))
    except (TokenError, SyntaxError, TypeError):
        raise Unreadable(f"{name} is damaged") from None
    if array.kind.hasobject:
        raise Unreadable(
            f"{name} holds Python objects, which are not safe to load. Save it as {name}.astype(float) or "
            f"{name}.astype(str)"
        )
    if array.kind.kind not in ("biuf" if name[0] in "xX" else "biufUS"):
        raise Unreadable(f"{name} holds {array.kind.name} values, where plain numbers are needed")
    if min(array.shape, default=0) < 1 or not array.kind.itemsize:
        raise Unreadable(f"{name} has no rows or no columns")
    return array


def _check_shapes(title: str, sets: dict[int, dict[str, _Array]], pictures: StackReader) -> StackReader:
    """Refuse shapes that disagree or are past the limits, and return the reader for pictures of theirs."""
    count, first = sum(arrays["x"].shape[0] for arrays in sets.values()), sets[TRAIN]["x"]
    for arrays in sets.values():
        x, y = arrays["x"], arrays.get("y")
        if x.shape[1:] != first.shape[1:]:
            raise Unreadable(f"{x.name} has the shape {x.shape}, and {first.name} has {first.shape}")
        if y and (y.shape[0] != x.shape[0] or len(y.shape) > 2):
            raise Unreadable(
                f"{y.name} has the shape {y.shape}, but {x.name} has {counted(x.shape[0], 'row')}"
            )
        check_size(count, math.prod(y.shape[1:]) if y else 1)
    if len(first.shape) <= 2:
        check_size(count, math.prod(first.shape[1:]))
        return pictures
    if (own := picture_size(first.shape)) is None:
        raise Unreadable(
            f"{first.name} has the shape {first.shape}, which is neither a table's nor pictures'"
        )
    return pictures.sized_for(title, count, own)


def _holds_classes(y: _Array) -> bool:
    """Return whether an array that gave one label holds integers, or is one-hot."""
    return y.kind.kind in "biu" or math.prod(y.shape[1:]) > 1


def is_one_hot(y: NDArray[Any]) -> bool:
    """Return whether each row of the matrix has a single 1 among zeros."""
    if y.dtype.kind not in "biuf" or y.shape[1] < 2:
        return False
    return bool(np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all())


def _targets(y: NDArray[Any]) -> dict[str, Cells]:
    y = y.reshape(len(y), -1)
    if y.dtype.kind == "S":
        y = np.char.decode(y, "utf-8", "replace")
    if is_one_hot(y):
        y = y.argmax(axis=1)[:, None]
    names = [f"y{n + 1}" for n in range(y.shape[1])] if y.shape[1] > 1 else ["y"]
    return {name: _cells(column) for name, column in zip(names, y.T, strict=True)}


def _cells(column: NDArray[Any]) -> Cells:
    if column.dtype.kind == "U":
        return np.char.strip(column)
    return np.where(np.isfinite(column), column, np.nan).astype(np.float64)


def _table(title: str, x: NDArray[Any], y: dict[str, Cells]) -> Table:
    columns = {f"x{n + 1}": _cells(column) for n, column in enumerate(x.T)} | y
    return Table(title, list(columns), list(columns.values()), np.arange(1, len(x) + 1))
