"""Image files as a dataset, labeled by their names or their folders."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import Dataset, Report, Skipped, check_size
from mlpsim.data.readers import cmu
from mlpsim.data.readers.files import File, is_archive
from mlpsim.data.readers.pixels import Pixels, read_pixels
from mlpsim.data.settings import DataSettings
from mlpsim.errors import InputError


@dataclass(frozen=True)
class Photo:
    """One example, and the files that hold it. CMU's folder has each photo at three sizes."""

    copies: list[File]

    @property
    def path(self) -> PurePosixPath:
        return self.copies[0].path


def photos_in(files: Sequence[File], size: tuple[int, int]) -> list[Photo]:
    """Each photo once, with the copy that best suits `size` first."""
    copies: dict[object, list[tuple[tuple[bool, int], File]]] = {}
    for file in files:
        face = None if _is_marked_bad(file) else cmu.face_name(file.path.name)
        key = face.photo if face else file.path
        copies.setdefault(key, []).append((face.unfitness(size) if face else (False, 0), file))
    return [Photo([file for _, file in sorted(found, key=lambda c: c[0])]) for found in copies.values()]


def read_images(title: str, photos: Sequence[Photo], settings: DataSettings, report: Report) -> Dataset:
    width, height = settings.size
    check_size(len(photos), width * height)
    inputs = np.empty((len(photos), width * height), np.float32)
    paths: list[PurePosixPath] = []
    skipped: list[Skipped] = []
    for done, photo in enumerate(photos):
        report(done / len(photos))
        for file in photo.copies:
            try:
                inputs[len(paths)] = _pixels(file, settings).ravel()
            except InputError as error:
                skipped.append(Skipped(str(file.path), str(error)))
            else:
                paths.append(file.path)
                twins = [twin for twin in photo.copies if twin.path.name == file.path.name]
                reason = f"it is the same photo as {file.path}"
                skipped += [Skipped(str(twin.path), reason) for twin in twins[twins.index(file) + 1 :]]
                break
    if not paths:
        example = f" For example, {skipped[0].what}: {skipped[0].reason}." if skipped else ""
        raise InputError(f"{title} holds no image that can be read.{example}")
    names = [path.name for path in paths]
    if len(set(names)) < len(names):
        names = [str(path) for path in paths]
    return Dataset(
        title, inputs[: len(paths)], names, _labels(paths), image_size=settings.size, skipped=skipped
    )


def _is_marked_bad(file: File) -> bool:
    return file.path.suffix.lower() == ".bad"


def _pixels(file: File, settings: DataSettings) -> Pixels:
    if _is_marked_bad(file):
        raise InputError("its name marks it as a bad photo")
    if is_archive(file.path.name):
        raise InputError("it is an archive, which is only read when given on its own")
    try:
        return read_pixels(file.read(), settings.size, settings.pixels == "stored")
    except OSError as error:
        raise InputError(f"it cannot be opened: {error.strerror}") from error


def _labels(paths: Sequence[PurePosixPath]) -> dict[str, NDArray[Any]]:
    labels: dict[str, list[str]] = {}
    faces = [cmu.face_name(path.name) for path in paths]
    if sum(face is not None for face in faces) * 2 > len(faces):
        labels = {label: [face.labels[label] if face else "" for face in faces] for label in cmu.LABELS}
    folders = _class_folders(paths)
    if any(folders):
        labels["folder"] = folders
    return {name: np.array(values) for name, values in labels.items()}


def _class_folders(paths: Sequence[PurePosixPath]) -> list[str]:
    """Each path's folder at the first depth where they differ: an archive often wraps them all in one."""
    folders = [path.parent.parts for path in paths]
    for depth in range(max(map(len, folders))):
        names = [parts[depth] if depth < len(parts) else "" for parts in folders]
        if len(set(names) - {""}) > 1:
            return names
    return [path.parent.name for path in paths]
