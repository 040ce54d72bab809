"""Reads MNIST's IDX files. One holds the images and its sibling their labels, and either may be gzipped."""

import gzip
import math
import re
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from mlpsim.data.dataset import TRAIN, Dataset, Report, no_report, portion
from mlpsim.data.readers.file import File, Unreadable, on_disk, required
from mlpsim.data.readers.images.stacks import StackReader, read_array
from mlpsim.data.readers.labels.from_paths import are_whole_numbers
from mlpsim.data.readers.names import split_called
from mlpsim.data.readers.progress import in_steps
from mlpsim.data.tables.table import as_text
from mlpsim.data.words import counted
from mlpsim.errors import InputError

_KINDS = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_NAME = re.compile(r"([._-]idx\d?([._-]\w+)?|[._-]ubyte)( ?\(\d+\))?(\.gz)?$", re.IGNORECASE)
_ROLE = re.compile(r"images?|labels?|idx\d?|ubyte|\.gz$|\(\d+\)")
_IMAGES, _LABELS = 3, 1  # their numbers of dimensions


def is_named_as_idx(file: File) -> bool:
    return bool(_NAME.search(file.path.name)) and file.path.suffix.lower() not in (".png", ".jpg", ".csv")


def is_idx(file: File) -> bool:
    """Return whether the file starts as an IDX file does, whatever its name."""
    return _dimensions(file) in (_IMAGES, _LABELS)


def is_labels_of(path: Path, other: Path) -> bool:
    """Return whether the path is the labels file that is read along with the IDX file `other`."""
    if path == other or path.parent != other.parent or not (path.is_file() and other.is_file()):
        return False
    labels, images = on_disk(path), on_disk(other)
    if _set_name(labels) != _set_name(images):
        return False
    return (_dimensions(labels), _dimensions(images)) == (_LABELS, _IMAGES)


def with_siblings(path: Path) -> list[File]:
    beside = [on_disk(other) for other in sorted(path.parent.iterdir()) if other.name != path.name]
    own = on_disk(path)
    return [own, *(file for file in beside if _set_name(file) == _set_name(own) and is_idx(file))]


def read_idx(title: str, files: Sequence[File], pictures: StackReader, report: Report) -> dict[int, Dataset]:
    """Return the examples of each split, by its place in SPLITS."""
    images: dict[str, tuple[File, tuple[int, ...]]] = {}
    labels: dict[str, File] = {}
    for file in files:
        with required(file), _opened(file) as (_, _, shape):
            if len(shape) == _IMAGES:
                images.setdefault(_set_name(file), (file, shape))
            elif len(shape) == _LABELS:
                labels.setdefault(_set_name(file), file)
    if not images:
        raise InputError(
            f"{files[0].path} holds no images. Put its sibling, such as t10k-images-idx3-ubyte.gz, beside it."
        )
    names = {_split_of_set(name) if len(images) > 1 else TRAIN: name for name in images}
    if len(names) < len(images) or TRAIN not in names:
        raise InputError(
            f"{title} holds several sets of IDX files: {', '.join(images)}. Give one of the files."
        )
    shapes = [images[names[place]][1] for place in sorted(names)]
    for _, height, width in shapes:
        pictures = pictures.sized_for(title, sum(shape[0] for shape in shapes), (width, height))
    return {
        place: _read_set(title, images[name][0], labels.get(name), pictures, step)
        for (place, name), step in in_steps(sorted(names.items()), report)
    }


def _read_set(
    title: str, images: File, labels: File | None, pictures: StackReader, report: Report
) -> Dataset:
    with required(images):
        with _opened(images) as (stream, kind, shape):
            stack = read_array(stream, math.prod(shape), kind, portion(report, 0, 0.5)).reshape(shape)
        dataset = pictures.read(title, stack, portion(report, 0.5, 1))
    if labels is None:
        return replace(dataset, notes=[*dataset.notes, f"There is no labels file beside {images.path}."])
    with required(labels), _opened(labels) as (stream, kind, (count,)):
        if count != len(stack):
            raise InputError(
                f"{labels.path} has {counted(count, 'label')} for {counted(len(stack), 'image')}."
            )
        values = as_text(read_array(stream, count, kind, no_report).astype(np.float64))
    return replace(
        dataset, labels={"label": values}, categorical=("label",) if are_whole_numbers(values) else ()
    )


@contextmanager
def _opened(file: File) -> Iterator[tuple[IO[bytes], np.dtype[Any], tuple[int, ...]]]:
    """Yield the stream after the header, and the type and shape that the header declares."""
    with file.open() as raw:
        zipped = raw.read(2) == b"\x1f\x8b"
        raw.seek(0)
        stream: Any = gzip.GzipFile(fileobj=raw, mode="rb") if zipped else raw
        head = stream.read(4)
        if len(head) < 4 or head[:2] != b"\0\0" or head[2] not in _KINDS:
            raise Unreadable("it is not an IDX file")
        sides = stream.read(4 * head[3])
        if len(sides) < 4 * head[3] or 0 in (shape := struct.unpack(f">{head[3]}I", sides)):
            raise Unreadable("it is empty or cut short")
        yield stream, np.dtype(_KINDS[head[2]]), shape


def _dimensions(file: File) -> int:
    """Return how many dimensions the header declares, or 0 for a file of another kind."""
    try:
        with _opened(file) as (_, _, shape):
            return len(shape)
    except Unreadable:
        return 0


def _set_name(file: File) -> str:
    """Return the part of the name that siblings share, such as t10k."""
    return "-".join(re.findall(r"[^\W_]+", _ROLE.sub(" ", file.path.name.lower())))


def _split_of_set(set_name: str) -> int:
    places = (split_called(word) for word in set_name.replace("t10k", "test").split("-"))
    return next((place for place in places if place is not None), TRAIN)
