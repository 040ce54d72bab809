"""Joins the images of several sources or split folders into one dataset."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mlpsim.data.dataset import SPLITS, Dataset, Report, Skipped, check_images
from mlpsim.data.readers import cmu
from mlpsim.errors import InputError


def joined(parts: Mapping[int, Dataset], report: Report) -> Dataset:
    """Return one dataset, whose split is the part that each example came from."""
    train = parts[0]
    if len(parts) == 1:
        return train
    assert train.image_size
    check_images(train.title, sum(map(len, parts.values())), train.image_size, train.channels)
    parts = _without_overlap(dict(sorted(parts.items())), report)
    return replace(
        train,
        inputs=np.concatenate([part.inputs for part in parts.values()]),
        names=[
            f"{SPLITS[place]} {name}" if place and name.isdecimal() else name
            for place, part in parts.items()
            for name in part.names
        ],
        labels={
            label: np.concatenate([part.labels.get(label, np.full(len(part), "")) for part in parts.values()])
            for label in train.labels
        },
        crops=tuple(crop for part in parts.values() for crop in part.crops),
        given_split=np.repeat(list(parts), [len(part) for part in parts.values()]).astype(np.int8),
        skipped=[item for part in parts.values() for item in part.skipped],
        notes=list(dict.fromkeys(note for part in parts.values() for note in part.notes)),
    )


def _without_overlap(parts: Mapping[int, Dataset], report: Report) -> dict[int, Dataset]:
    """Leave each photo in the first split that has it, since a score on learned photos would be too high."""
    first_places: dict[object, int] = {}
    separate = {}
    for done, (place, part) in enumerate(parts.items()):
        firsts = []
        for row in range(len(part)):
            report((done + row / len(part)) / len(parts))
            firsts.append(first_places.setdefault(_identity(part, row), place))
        rows = [row for row, first in enumerate(firsts) if first == place]
        if not rows:
            raise InputError(
                f"Every image in {part.title} is already in {parts[firsts[0]].title} or another split, "
                f"so none is left for the {SPLITS[place]} set. Give it images of its own."
            )
        repeats = [
            Skipped(f"{part.title}: {name}", f"it is already in the {SPLITS[first]} split")
            for name, first in zip(part.names, firsts, strict=True)
            if first != place
        ]
        separate[place] = part
        if repeats:
            separate[place] = replace(part.with_rows(rows), skipped=part.skipped + repeats)
    return separate


def _identity(part: Dataset, row: int) -> object:
    """Return what identifies a photo: a CMU name, or else name and pixels, since 1.png may recur."""
    name = part.names[row].rpartition("/")[2]
    face = cmu.face_name(name)
    return face.photo if face else (name, hashlib.sha256(part.inputs[row].tobytes()).digest())
