"""Reads image files as a dataset."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple, TypeVar

import numpy as np

from mlpsim.data.dataset import Dataset, Report, Skipped, check_images
from mlpsim.data.faces.crops import SMALL_FACES, Crop
from mlpsim.data.readers import cmu
from mlpsim.data.readers.archives import is_archive
from mlpsim.data.readers.file import File, Unreadable
from mlpsim.data.readers.file_formats import refuse_unread_format
from mlpsim.data.readers.images.color import COLOR_DISCARDED, has_color
from mlpsim.data.readers.images.cropping import SAMPLE, FaceCropper, detail_for, hold_small_faces
from mlpsim.data.readers.images.fitting import Pixels
from mlpsim.data.readers.images.pixels import check_image, decode, read_pixels
from mlpsim.data.readers.names import is_label_file, split_of
from mlpsim.data.settings import DataSettings
from mlpsim.errors import InputError

_SMALL_FILE = 2**17  # bytes; a larger file, which may be a video, is only read whole if it starts as an image
_SAMPLE_DETAIL = 360  # pixels along the short side
_THREADS = min(os.cpu_count() or 1, 4)  # each may hold a decoded photo of some 150 MB

Result = TypeVar("Result")


@dataclass(frozen=True)
class Photo:
    """This is one example, with the files that hold it. CMU's folder has each photo at three sizes."""

    copies: list[File]

    @property
    def path(self) -> PurePosixPath:
        return self.copies[0].path


class NoImages(InputError):
    """Not one of the files could be read as an image."""


def photos_in(files: Sequence[File], size: tuple[int, int], report: Report) -> list[Photo]:
    """Return each photo once, with the copy that best suits `size` first."""
    copies: dict[object, list[tuple[tuple[object, ...], File]]] = {}
    for done, file in enumerate(files):
        report(done / len(files))
        if not _is_marked_bad(file) and (face := cmu.face_name(file.path.name)):
            rank = (split_of(file.path) or 0, face.rank_for(size), file.path.suffix.lower() != ".pgm")
            copies.setdefault(face.photo, []).append((rank, file))
        elif not is_label_file(file.path):
            copies.setdefault(file.path, []).append(((), file))
    return [Photo([file for _, file in sorted(found, key=lambda c: c[0])]) for found in copies.values()]


def read_images(
    title: str,
    photos: Sequence[Photo],
    settings: DataSettings,
    report: Report,
    earlier: Dataset | None = None,
) -> tuple[Dataset, list[PurePosixPath]]:
    """Return examples without labels, and the path of each. The faces in `earlier` are not sought again."""
    width, height = settings.size
    check_images(title, len(photos), settings.size, settings.channels)
    inputs = np.empty((len(photos), width * height * settings.channels), np.float32)
    files: list[File] = []
    crops: list[Crop] = []
    skipped: list[Skipped] = []
    read = _PhotoReader(settings, earlier).read
    threads = _THREADS if settings.fit == "face" or _are_large(photos) else 1
    for example, left_out in _in_threads(read, photos, threads, report):
        skipped += left_out
        if example:
            inputs[len(files)] = example.inputs
            files.append(example.file)
            if example.crop:
                crops.append(example.crop)
    paths = [file.path for file in files]
    if not paths:
        if not skipped:
            raise NoImages(f"{title} holds no image that can be read.")
        what, reason = skipped[0]
        if len(skipped) == 1 and what == title:
            raise NoImages(f"{title} cannot be read: {reason}.")
        raise NoImages(f"{title} holds no image that can be read. For example, {what}: {reason}.")
    names = [path.name for path in paths]
    if len(set(names)) < len(names):
        names = [str(path) for path in paths]
    notes = _notes(files, crops, settings, report)
    dataset = Dataset(title, inputs[: len(paths)], names, {}, image_size=settings.size, crops=tuple(crops))
    return replace(dataset, skipped=skipped, notes=notes), paths


class _Example(NamedTuple):
    file: File
    inputs: Pixels
    crop: Crop | None


class _PhotoReader:
    """This reads photos on any thread."""

    def __init__(self, settings: DataSettings, earlier: Dataset | None) -> None:
        self._settings = settings
        self._cropper = FaceCropper(settings, settings.size, earlier) if settings.fit == "face" else None
        self._opening = threading.Lock()  # the files of an archive share one stream

    def read(self, photo: Photo) -> tuple[_Example | None, list[Skipped]]:
        """Return the first copy that can be read, if there is one, and the copies that were skipped."""
        skipped = []
        for place, file in enumerate(photo.copies):
            try:
                example = self._example(file)
            except Unreadable as error:
                skipped.append(Skipped(str(file.path), str(error)))
                continue
            skipped += [
                Skipped(str(copy.path), f"it is the same photo as {file.path}")
                for copy in photo.copies[place + 1 :]
                if copy.path.name == file.path.name and not copy.nested  # UCI's zip has each twice
            ]
            return example, skipped
        return None, skipped

    def _example(self, file: File) -> _Example:
        with self._opening:
            content = _file_content(file)
        settings = self._settings
        size, stored = settings.size, settings.pixels == "stored"
        if self._cropper:
            whole_picture = partial(decode, content, detail_for(size), stored, color=True)
            return _Example(file, *self._cropper.crop(content, whole_picture))
        return _Example(file, read_pixels(content, size, stored, settings.fit, settings.color).ravel(), None)


def _in_threads(
    read: Callable[[Photo], Result], photos: Sequence[Photo], threads: int, report: Report
) -> Iterator[Result]:
    """Yield what `read` returns for each photo, in order. Only a few photos are in memory at a time."""
    if threads == 1:
        for done, photo in enumerate(photos):
            report(done / len(photos))
            yield read(photo)
        return
    pool = ThreadPoolExecutor(threads, "photos")
    try:
        futures = (pool.submit(read, photo) for photo in photos)
        pending = deque(islice(futures, 2 * threads))
        for done in range(len(photos)):
            report(done / len(photos))
            pending.extend(islice(futures, 1))
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _are_large(photos: Sequence[Photo]) -> bool:
    """Return whether the files are large enough for threads to pay. Small ones are read faster without."""
    for photo in _sample(photos):
        with suppress(Unreadable):
            if len(photo.copies[0].read(_SMALL_FILE)) == _SMALL_FILE:
                return True
    return False


def _notes(files: Sequence[File], crops: Sequence[Crop], settings: DataSettings, report: Report) -> list[str]:
    """Return notes on the settings that would suit the photos, as judged by a few of them."""

    @cache
    def picture(place: int) -> Pixels:
        report(1)
        content = crops[place].thumbnail if crops else _file_content(files[place])
        return decode(content, _SAMPLE_DETAIL, color=True)

    places, notes = _sample(range(len(files))), []
    if not crops and len(places) == SAMPLE and hold_small_faces(map(picture, places)):
        notes.append(SMALL_FACES)
    if not settings.color and any(each.ndim == 3 and has_color(each) for each in map(picture, places)):
        notes.append(COLOR_DISCARDED)
    return notes


def _sample(items: Sequence[Result]) -> list[Result]:
    """Return a few items, spread evenly over all."""
    count = min(SAMPLE, len(items))
    return [items[(2 * part + 1) * len(items) // (2 * count)] for part in range(count)]


def _is_marked_bad(file: File) -> bool:
    return file.path.suffix.lower() == ".bad"


def _file_content(file: File) -> bytes:
    if _is_marked_bad(file):
        raise Unreadable("its name marks it as a bad photo")
    if is_archive(file.path.name):
        raise Unreadable("it is an archive that was not opened; try giving it on its own")
    with file.open() as stream:
        content = stream.read(_SMALL_FILE)
        refuse_unread_format(file.path, content)
        if len(content) == _SMALL_FILE:
            check_image(stream)
            stream.seek(0)
            content = stream.read()
    return content
