"""Image files as a dataset."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np

from mlpsim.data.dataset import Dataset, Report, Skipped, check_images
from mlpsim.data.readers import cmu
from mlpsim.data.readers.archives import is_archive
from mlpsim.data.readers.color import COLOR_DISCARDED, has_color
from mlpsim.data.readers.file import File, Unreadable
from mlpsim.data.readers.file_formats import check_format
from mlpsim.data.readers.fitting import Pixels
from mlpsim.data.readers.names import is_label_file, split_of
from mlpsim.data.readers.pixels import check_image, read_pixels
from mlpsim.data.settings import DataSettings
from mlpsim.errors import InputError

_SMALL = 2**17  # bytes; a larger file, which may be a video, is only read whole if it starts as an image
_COLOR_SAMPLE = 8


@dataclass(frozen=True)
class Photo:
    """One example, and the files that hold it. CMU's folder has each photo at three sizes."""

    copies: list[File]

    @property
    def path(self) -> PurePosixPath:
        return self.copies[0].path


class NoImages(InputError):
    """Not one of the files could be read as an image."""


def photos_in(files: Sequence[File], size: tuple[int, int], report: Report) -> list[Photo]:
    """Each photo once, with the copy that best suits `size` first."""
    copies: dict[object, list[tuple[tuple[object, ...], File]]] = {}
    for done, file in enumerate(files):
        report(done / len(files))
        if not _is_marked_bad(file) and (face := cmu.face_name(file.path.name)):
            rank = (split_of(file.path) or 0, face.unfitness(size), file.path.suffix.lower() != ".pgm")
            copies.setdefault(face.photo, []).append((rank, file))
        elif not is_label_file(file.path):
            copies.setdefault(file.path, []).append(((), file))
    return [Photo([file for _, file in sorted(found, key=lambda c: c[0])]) for found in copies.values()]


def read_images(
    title: str, photos: Sequence[Photo], settings: DataSettings, report: Report
) -> tuple[Dataset, list[PurePosixPath]]:
    """Examples without labels, and the path of each."""
    width, height = settings.size
    check_images(title, len(photos), settings.size, settings.channels)
    inputs = np.empty((len(photos), width * height * settings.channels), np.float32)
    files: list[File] = []
    skipped: list[Skipped] = []
    for done, photo in enumerate(photos):
        report(done / len(photos))
        for place, file in enumerate(photo.copies):
            try:
                inputs[len(files)] = _pixels(file, settings).ravel()
            except Unreadable as error:
                skipped.append(Skipped(str(file.path), str(error)))
            else:
                files.append(file)
                skipped += [
                    Skipped(str(twin.path), f"it is the same photo as {file.path}")
                    for twin in photo.copies[place + 1 :]
                    if twin.path.name == file.path.name and not twin.nested  # UCI's zip has each twice
                ]
                break
    paths = [file.path for file in files]
    if not paths:
        if [each.what for each in skipped] == [title]:
            raise NoImages(f"{title} cannot be read: {skipped[0].reason}.")
        example = f" For example, {skipped[0].what}: {skipped[0].reason}." if skipped else ""
        raise NoImages(f"{title} holds no image that can be read.{example}")
    names = [path.name for path in paths]
    if len(set(names)) < len(names):
        names = [str(path) for path in paths]
    notes = [COLOR_DISCARDED] if not settings.color and _are_in_color(files, settings) else []
    inputs = inputs[: len(paths)]
    return Dataset(title, inputs, names, {}, image_size=settings.size, skipped=skipped, notes=notes), paths


def _are_in_color(files: Sequence[File], settings: DataSettings) -> bool:
    """Read a few of the files again, in color, and return whether any of them has some."""
    in_color = settings.updated({"color": True, "fit": "stretch"})
    sample = files[:: len(files) // _COLOR_SAMPLE + 1]
    return any(has_color(_pixels(file, in_color)) for file in sample)


def _is_marked_bad(file: File) -> bool:
    return file.path.suffix.lower() == ".bad"


def _pixels(file: File, settings: DataSettings) -> Pixels:
    if _is_marked_bad(file):
        raise Unreadable("its name marks it as a bad photo")
    if is_archive(file.path.name):
        raise Unreadable("it is an archive that was not opened; try giving it on its own")
    with file.open() as stream:
        content = stream.read(_SMALL)
        check_format(file.path, content)
        if len(content) == _SMALL:
            check_image(stream)
            stream.seek(0)
            content = stream.read()
    return read_pixels(content, settings.size, settings.pixels == "stored", settings.fit, settings.color)
