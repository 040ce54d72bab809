"""Parses the names of the CMU faces: person_pose_expression_eyes, then _2 or _4 for a reduced copy."""

import re
from typing import NamedTuple

LABELS = ("pose", "eyes", "person", "expression")
FULL_SIZE = (128, 120)
ARCHIVE = "faces_4.tar.gz"

_NAME = re.compile(
    r"(?P<photo>(?P<person>.+)_(?P<pose>left|right|straight|up)_(?P<expression>[^_]+)"
    r"_(?P<eyes>open|sunglasses))(?:_(?P<reduction>[24]))?(?:\.\w+)?"
)


class FaceName(NamedTuple):
    photo: str  # the same for all sizes of one photo
    reduction: int
    labels: dict[str, str]

    def rank_for(self, size: tuple[int, int]) -> tuple[bool, int]:
        """Return a sort key that is lowest for the smallest copy of at least `size`, or else the largest."""
        too_small = any(full < side * self.reduction for full, side in zip(FULL_SIZE, size, strict=True))
        return too_small, self.reduction if too_small else -self.reduction


def face_name(file_name: str) -> FaceName | None:
    match = _NAME.fullmatch(file_name.lower())
    if match is None:
        return None
    return FaceName(match["photo"], int(match["reduction"] or 1), {label: match[label] for label in LABELS})
