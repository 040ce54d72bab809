"""The labels and splits that the images' paths give."""

import re
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import Report, varies
from mlpsim.data.readers import cmu
from mlpsim.data.readers.names import image_stem, split_called, split_of

Labels = dict[str, NDArray[Any]]  # text, with "" where unknown

OUTSIDE = -1  # the split of an image that lies beside the split folders
_MOST_FIELDS = 12
_FIELD = re.compile(r"name \d+")
_SEPARATORS = re.compile(r"[_.-]+")


def folder_split(paths: Sequence[PurePosixPath]) -> NDArray[np.int8] | None:
    """None unless `train` has a companion, and they hold most images: it may be one class of vehicles."""
    split = np.array([OUTSIDE if place is None else place for place in map(split_of, paths)], np.int8)
    return split if 0 in split and split.max() > 0 and np.mean(split != OUTSIDE) > 0.5 else None


def path_labels(paths: Sequence[PurePosixPath], in_splits: bool, report: Report) -> Labels:
    """With every field of the names. `likely` thins them once the examples of all splits are together."""
    faces, fields, folders = [], [], []
    for done, path in enumerate(paths):
        report(done / len(paths))
        faces.append(cmu.face_name(path.name))
        fields.append(_SEPARATORS.split(image_stem(path.name).strip("_-"))[:_MOST_FIELDS])
        folders.append([name for name in path.parts[:-1] if not in_splits or split_called(name) is None])
    labels: dict[str, Sequence[str]] = {}
    if named := sum(face is not None for face in faces) * 2 > len(faces):
        labels = {label: [face.labels[label] if face else "" for face in faces] for label in cmu.LABELS}
    if any(classes := _class_folders(folders)):
        labels["folder"] = classes
    if not named:
        labels |= {f"name {n}": field for n, field in enumerate(zip_longest(*fields, fillvalue=""), start=1)}
    return {name: np.array(values) for name, values in labels.items()}


def likely(labels: Mapping[str, NDArray[Any]]) -> Labels:
    """Without the name fields that could be no target, and with a folder that all share last."""
    fields = [name for name in labels if _FIELD.fullmatch(name)]
    unfit = {name for name in fields if not repeats(labels[name])}
    for name in [name for name in fields if varies(labels[name])][-1:]:
        others = [labels[other] for other in (*fields, "folder") if other != name and other in labels]
        if name not in unfit and _counts(labels[name], others):
            unfit.add(name)
    kept = [name for name in labels if name not in unfit]
    kept.sort(key=lambda name: name == "folder" and not varies(labels[name]))
    return {name: labels[name] for name in kept}


def repeats(values: NDArray[Any]) -> bool:
    """Whether most examples have a value, and those fall into classes."""
    known = values[values != ""]
    return 2 * len(known) > len(values) and 2 <= len(np.unique(np.char.lower(known))) <= len(known) / 2


def _counts(field: NDArray[Any], others: Sequence[NDArray[Any]]) -> bool:
    """Whether it only numbers the images that are otherwise named alike, as in cat_1, cat_2, dog_1."""
    distinct = np.unique(field[field != ""]).tolist()
    if not all(text.isdecimal() and len(text) < 10 for text in distinct):
        return False
    numbers = [int(text) for text in distinct]
    groups = len(set(zip(*(other.tolist() for other in others), strict=True)))
    return min(numbers) <= 1 and max(numbers) < 2 * len(numbers) and 2 * groups <= len(field)


def _class_folders(folders: Sequence[Sequence[str]]) -> Sequence[str]:
    """Each path's folder at the first depth where they differ: an archive often wraps them all in one."""
    for names in zip_longest(*folders, fillvalue=""):
        if len(set(names) - {""}) > 1:
            return names
    return [parts[-1] if parts else "" for parts in folders]
