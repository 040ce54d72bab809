"""MNIST's IDX files: the images in one, their labels in its sibling, and either may be gzipped."""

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
from numpy.typing import NDArray

from mlpsim.data.dataset import Dataset, Report, no_report, portion
from mlpsim.data.readers.file import File, Unreadable, needed, on_disk
from mlpsim.data.readers.images.stacks import Size, checked_size, read_array, stack_dataset
from mlpsim.data.readers.labels.from_paths import are_whole
from mlpsim.data.readers.names import split_called
from mlpsim.data.settings import DataSettings
from mlpsim.data.tables.table import as_text
from mlpsim.data.words import counted
from mlpsim.errors import InputError

_KINDS = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_NAME = re.compile(r"([._-]idx\d?([._-]\w+)?|[._-]ubyte)( ?\(\d+\))?(\.gz)?$", re.IGNORECASE)
_ROLE = re.compile(r"images?|labels?|idx\d?|ubyte|\.gz$|\(\d+\)")
_IMAGES, _LABELS = 3, 1  # their numbers of dimensions


def named_idx(file: File) -> bool:
    return bool(_NAME.search(file.path.name)) and file.path.suffix.lower() not in (".png", ".jpg", ".csv")


def is_idx(file: File) -> bool:
    """By its first bytes, whatever its name."""
    try:
        with _opened(file) as (_, _, shape):
            return len(shape) in (_IMAGES, _LABELS)
    except Unreadable:
        return False


def with_siblings(path: Path) -> list[File]:
    beside = [on_disk(other) for other in sorted(path.parent.iterdir()) if other.name != path.name]
    own = on_disk(path)
    return [own, *(file for file in beside if _set_name(file) == _set_name(own) and is_idx(file))]


def read_idx(
    title: str,
    files: Sequence[File],
    size: Size | None,
    settings: DataSettings,
    report: Report,
    earlier: Dataset | None,
) -> dict[int, Dataset]:
    """By place in SPLITS. Without a `size`, the pictures keep their own."""
    sets: dict[str, dict[int, tuple[File, tuple[int, ...]]]] = {}
    for file in files:
        with needed(file), _opened(file) as (_, _, shape):
            sets.setdefault(_set_name(file), {}).setdefault(len(shape), (file, shape))
    sets = {name: found for name, found in sets.items() if _IMAGES in found}
    if not sets:
        raise InputError(
            f"{files[0].path} holds no images. Put its sibling, such as t10k-images-idx3-ubyte.gz, beside it."
        )
    places = dict(sorted((_place(name) if len(sets) > 1 else 0, name) for name in sets))
    if len(places) < len(sets) or 0 not in places:
        raise InputError(
            f"{title} holds several sets of IDX files: {', '.join(sets)}. Give one of the files."
        )
    shapes = [sets[name][_IMAGES][1] for name in places.values()]
    for _, height, width in shapes:
        size = checked_size(title, sum(shape[0] for shape in shapes), (width, height), size)
    assert size
    parts = {}
    for done, (place, name) in enumerate(places.items()):
        own = {dimensions: file for dimensions, (file, _) in sets[name].items()}
        step = portion(report, done / len(places), (done + 1) / len(places))
        parts[place] = _read_set(title, own[_IMAGES], own.get(_LABELS), size, settings, step, earlier)
    return parts


def _read_set(
    title: str,
    images: File,
    labels: File | None,
    size: Size,
    settings: DataSettings,
    report: Report,
    earlier: Dataset | None,
) -> Dataset:
    with needed(images):
        with _opened(images) as (stream, kind, shape):
            stack = read_array(stream, math.prod(shape), kind, portion(report, 0, 0.5)).reshape(shape)
        dataset = stack_dataset(title, stack, size, settings, portion(report, 0.5, 1), earlier)
    if labels is None:
        return replace(dataset, notes=[*dataset.notes, f"There is no labels file beside {images.path}."])
    values = _labels(labels, len(dataset))
    return replace(dataset, labels={"label": values}, categorical=("label",) if are_whole(values) else ())


def _labels(file: File, count: int) -> NDArray[Any]:
    with needed(file), _opened(file) as (stream, kind, shape):
        if shape[0] != count:
            raise InputError(f"{file.path} has {counted(shape[0], 'label')} for {counted(count, 'image')}.")
        return as_text(read_array(stream, count, kind, no_report).astype(np.float64))


@contextmanager
def _opened(file: File) -> Iterator[tuple[IO[bytes], np.dtype[Any], tuple[int, ...]]]:
    """The stream after the header, and the type and shape that it declares."""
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


def _set_name(file: File) -> str:
    """What siblings share, such as t10k."""
    return "-".join(re.findall(r"[^\W_]+", _ROLE.sub(" ", file.path.name.lower())))


def _place(set_name: str) -> int:
    places = (split_called(word) for word in set_name.replace("t10k", "test").split("-"))
    return next((place for place in places if place is not None), 0)
