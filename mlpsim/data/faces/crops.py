"""Records where each photo was cropped to its face and which crops the user fixed, and reports on them."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from mlpsim.data.faces.detector import MIDDLE, Box
from mlpsim.data.tables.columns import first_few
from mlpsim.data.words import counted

SMALL_FACES = (
    "Most of these photos hold one small face. Cropped to the faces, they are usually learned far better: "
    "set Fit to face, or give --fit face."
)
_LEFT_OUT = "out"  # stands in the `crops` setting in place of a box
_SMALLEST_SIDE, _LARGEST_SIDE = 0.02, 2.0  # of a crop, as shares of the photo's short side


class Crop(NamedTuple):
    """This says how one example was cut from its photo."""

    photo: str  # a digest of the file, so that a fix stays with the photo when it is moved or renamed
    faces: tuple[Box, ...]  # those that were found, with the most prominent first
    fixed: Box | None  # where the user put the crop
    read_as: str  # the settings that its inputs were read with
    thumbnail: bytes  # the whole photo as a small JPEG, on which the crop is shown and fixed

    @property
    def box(self) -> Box:
        """Return the part of the photo that is used."""
        return self.fixed or next(iter(self.faces), MIDDLE)

    @property
    def is_doubtful(self) -> bool:
        """Return whether the photo has no face or several, and the user has not settled its crop."""
        return self.fixed is None and len(self.faces) != 1

    @property
    def doubt(self) -> str:
        """Return why the crop is doubtful, in a few words, or "" if it is not."""
        if not self.is_doubtful:
            return ""
        return f"{len(self.faces)} faces found" if self.faces else "no face found"


def within_limits(box: Box) -> Box:
    """Return the nearest box that the `crops` setting can hold."""
    x, y = (min(1.0, max(0.0, share)) for share in (box.x, box.y))
    side = min(_LARGEST_SIDE, max(_SMALLEST_SIDE, box.side))
    return Box(x, y, side, math.remainder(box.tilt, 360))


def fixed_crops(text: str | None) -> dict[str, Box]:
    """Return the boxes in a value of the `crops` setting, by photo. Raises ValueError for a bad one."""
    boxes = {}
    for entry in filter(str.strip, (text or "").split(";")):
        if left_out_photos(entry):
            continue
        try:
            photo, x, y, side, tilt = entry.split()
            box = Box(float(x), float(y), float(side), float(tilt))
        except ValueError:
            raise ValueError("each needs a photo's digest, x, y, side and tilt, with ; between") from None
        if box != within_limits(box):
            raise ValueError(
                f"x and y must be from 0 to 1, the side from {_SMALLEST_SIDE:g} to {_LARGEST_SIDE:g}, "
                "and the tilt from -180 to 180"
            )
        boxes[photo] = box
    return boxes


def left_out_photos(text: str | None) -> set[str]:
    """Return the digests of the photos that a value of the `crops` setting leaves out."""
    entries = [entry.split() for entry in (text or "").split(";")]
    return {words[0] for words in entries if words[1:] == [_LEFT_OUT]}


def crops_setting(boxes: Mapping[str, Box], left_out: Collection[str] = ()) -> str | None:
    """Return the value of the `crops` setting that holds these boxes and leaves out these photos."""
    entries = [" ".join([photo, *(f"{value:.4g}" for value in boxes[photo])]) for photo in sorted(boxes)]
    entries += [f"{photo} {_LEFT_OUT}" for photo in sorted(left_out)]
    return "; ".join(entries) or None


def crop_notes(names: Sequence[str], crops: Sequence[Crop], most_named: int = 12) -> list[str]:
    """Return a note on the photos in which no face was found, and one on those with several."""
    doubtful = [pair for pair in zip(names, crops, strict=False) if pair[1].is_doubtful]
    notes = []
    if photos := [name for name, crop in doubtful if not crop.faces]:
        listed = _listed(photos, most_named)
        notes.append(f"No face was found in {listed}, so the middle of the picture is used.")
    if photos := [name for name, crop in doubtful if crop.faces]:
        listed = _listed(photos, most_named)
        notes.append(f"Several faces were found in {listed}, so the most prominent one is used.")
    return notes


def crop_report(names: Sequence[str], crops: Sequence[Crop]) -> list[dict[str, Any]]:
    """Return each example's crop, as `mlpsim inspect --json` prints it."""
    return [
        {
            "name": name,
            "photo": crop.photo,
            "faces": len(crop.faces),
            "fixed": crop.fixed is not None,
            **crop.box._asdict(),
        }
        for name, crop in zip(names, crops, strict=False)
    ]


def _listed(names: list[str], most: int) -> str:
    if len(names) == 1:
        return names[0]
    return f"{counted(len(names), 'photo')} ({first_few(names, most)})"
