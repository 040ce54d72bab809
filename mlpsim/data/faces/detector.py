"""Finds the faces in a picture, and cuts one out upright.

The detector is OpenCV's LBP cascade for frontal faces, as scikit-image ships it. It judges one small square
window at a time, and fires in many windows around a face but in few around anything else. A coarse search
gives candidates. In a close look at each, the windows that fire are its votes, and their mean is its place.
The tilt is the angle at which the face is most symmetric.

The exported Python source includes this module, so it imports nothing from mlpsim.
"""

import math
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps

_WINDOW = 24  # the side, in pixels, of the square that the detector judges
_SEARCHED_SIDES = (480, 1440)  # a picture is reduced to at most this short side and this long side
_SEARCH_STEP = 1.17  # from one size of face to the next
_SMALLEST_FACE = 0.07  # as a share of the short side
_SMALLEST_TILTED_FACE = 0.15
_SMALLEST_OTHER_FACE = 0.55  # as a share of the main face; smaller ones are people in the background
_SEARCH_TILTS = (25, -25)  # in degrees; these are tried if no upright face is found
_GLARE_SIDE = 240  # the short side at which glints are removed, for the last search

_CLOSE_TILT = 10  # the close look turns this far to either side
_CLOSE_SIZES = [1.09**step for step in range(-3, 4)]  # relative to the candidate
_CLOSE_SIDE = 32  # the side, in pixels, of what is searched at each of those sizes
_MOST_MOVES = 3
_SETTLED = 0.03  # a move of less than this share of the side ends the close look
_LEAST_VOTES = 25  # a face usually gets about 200, and anything else under 10
_SURE_VOTES = 70
_LEAST_OTHER_VOTES = 0.3  # as a share of the surest face's
_TURNS = range(-27, 28, 3)  # the angles at which symmetry is measured
_RAISE = 0.08  # the crop lies this share of its side above the detector's square, to take in some hair
_EXPOSURE = 0.5  # the mean value to which the middle of each crop is scaled
_MOST_GAIN = 5


class Box(NamedTuple):
    """This is a part of a picture with the proportions of a face. It may reach past the edges."""

    x: float  # of its middle, as a share of the picture's width
    y: float  # as a share of the height
    side: float  # its height, as a share of the picture's short side
    tilt: float = 0.0  # in degrees, clockwise


BOX_WIDTH = 0.8  # as a share of its height; a square would take in the background beside the cheeks
MIDDLE = Box(0.5, 0.5, 1.0)  # what is used where no face is found


class _Face(NamedTuple):
    """This is a square in pixels, with the number of windows that fired around it."""

    x: float
    y: float
    side: float
    tilt: float
    votes: int = 0


def find_faces(pixels: NDArray[np.float32]) -> list[Box]:
    """Return a box around each face in a gray or color picture, with the most prominent face first."""
    gray = as_image(pixels).convert("L")
    scale = min(_SEARCHED_SIDES[0] / min(gray.size), _SEARCHED_SIDES[1] / max(gray.size), 1)
    gray = gray.resize((max(round(gray.width * scale), 1), max(round(gray.height * scale), 1)))
    faces = _search(gray, 0, _SMALLEST_FACE)
    for tilt in _SEARCH_TILTS:
        faces = faces or _search(gray, tilt, _SMALLEST_TILTED_FACE)
    if not faces:
        gray = _without_glare(gray)
        faces = _search(gray, 0, _SMALLEST_TILTED_FACE)
    boxes = []
    for face in faces:
        x, y, side, angle, _ = _with_own_tilt(np.asarray(gray), face)
        right, down = _turned(0, -_RAISE * side, angle)
        boxes.append(Box((x + right) / gray.width, (y + down) / gray.height, side / min(gray.size), angle))
    return boxes


def cut_out(pixels: NDArray[np.float32], box: Box, size: tuple[int, int]) -> NDArray[np.float32]:
    """Return the part of a gray or color picture that is in `box`, upright and at this width and height.

    Its exposure is evened out, since that differs more between one person's photos than between people.
    """
    channels = np.moveaxis(np.atleast_3d(pixels), 2, 0)
    cut = np.stack([_cut_channel(channel, box, size) for channel in channels], axis=2)
    width, height = size
    middle = cut[height // 4 : height - height // 8, width // 6 : width - width // 6]
    gain = _EXPOSURE / max(float(middle.mean()), _EXPOSURE / _MOST_GAIN)
    return np.asarray(np.clip(gain * cut, 0, 1), np.float32).reshape(height, width, *pixels.shape[2:])


def _cut_channel(channel: NDArray[np.float32], box: Box, size: tuple[int, int]) -> NDArray[np.float32]:
    height, width = channel.shape
    face = _Face(box.x * width, box.y * height, box.side * min(width, height), box.tilt)
    quarter = max(size)
    upright = _surroundings(channel, face, 4 * quarter).rotate(face.tilt, Image.Resampling.BICUBIC)
    area = ((2 - BOX_WIDTH) * quarter, quarter, (2 + BOX_WIDTH) * quarter, 3 * quarter)
    return np.asarray(upright.resize(size, Image.Resampling.BILINEAR, area))


def as_image(pixels: NDArray[np.float32]) -> Image.Image:
    """Return gray or color values from 0 to 1 as an 8-bit image."""
    return Image.fromarray((pixels * 255 + 0.5).astype(np.uint8))


def _without_glare(gray: Image.Image) -> Image.Image:
    """Return the picture without small bright spots. Glints on glasses hide the eyes from the detector."""
    scale = min(_GLARE_SIDE / min(gray.size), 1)
    reduced = gray.resize((round(gray.width * scale), round(gray.height * scale)))
    return reduced.filter(ImageFilter.MinFilter(3))


def _search(gray: Image.Image, tilt: float, smallest_share: float) -> list[_Face]:
    """Look for faces at about this tilt, from the largest size down."""
    turned, pixels = gray.rotate(tilt, Image.Resampling.BICUBIC, expand=True), np.asarray(gray)
    faces: list[_Face] = []
    side = 1.2 * min(gray.size)
    smallest = max(smallest_share * min(gray.size), 0.8 * _WINDOW)
    while side >= smallest:
        rejected: list[_Face] = []
        for offset in _windows(turned, side, margin=_WINDOW // 4):
            right, down = _turned(*offset, tilt)
            candidate = _Face(gray.width / 2 + right, gray.height / 2 + down, side, tilt)
            similar = [face for face in faces if face.side < 1.5 * side]
            if any(_overlap(candidate, other) for other in rejected + similar):
                continue
            face = _look_closely(pixels, candidate)
            if face.votes < _LEAST_VOTES:
                rejected.append(candidate)
            else:
                faces = _distinct([*faces, face])
        side /= _SEARCH_STEP
        if faces and faces[0].votes >= _SURE_VOTES:
            smallest = max(smallest, _SMALLEST_OTHER_FACE * faces[0].side)
    return faces


def _distinct(faces: list[_Face]) -> list[_Face]:
    """Return the faces by prominence, without those that overlap a surer one or are far less sure."""
    least_votes = _LEAST_OTHER_VOTES * max(face.votes for face in faces)
    kept: list[_Face] = []
    for face in sorted(faces, key=lambda face: -face.votes):
        if face.votes >= least_votes and not any(_overlap(face, other) for other in kept):
            kept.append(face)
    return sorted(kept, key=lambda face: -min(face.votes, _SURE_VOTES) * face.side)


def _overlap(one: _Face, other: _Face) -> bool:
    return math.hypot(one.x - other.x, one.y - other.y) < max(one.side, other.side) / 2


def _look_closely(gray: NDArray[np.uint8], face: _Face) -> _Face:
    """Move a candidate to the mean of the windows that fire around it, until it has settled there."""
    for _ in range(_MOST_MOVES):
        near = _surroundings(gray, face, 4 * _WINDOW)
        votes = _votes(near, face.tilt)
        if len(votes) < _LEAST_VOTES / 10:  # most false candidates end here, at little cost
            return face._replace(votes=len(votes))
        votes += _votes(near, face.tilt - _CLOSE_TILT) + _votes(near, face.tilt + _CLOSE_TILT)
        right, down, size = np.mean(votes, axis=0).tolist()
        x, y = face.x + right * face.side, face.y + down * face.side
        face = _Face(x, y, size * face.side, face.tilt, len(votes))
        if max(abs(right), abs(down), abs(size - 1)) < _SETTLED:
            break
    return face


def _with_own_tilt(gray: NDArray[np.uint8], face: _Face) -> _Face:
    """Return the face at the tilt at which it is most symmetric, placed anew if that is far from the last."""
    near = _surroundings(gray, face, 64)
    turn = max(_TURNS, key=lambda turn: _symmetry(near.rotate(face.tilt + turn, Image.Resampling.BICUBIC)))
    tilted = face._replace(tilt=face.tilt + turn)
    if abs(turn) < _CLOSE_TILT:
        return tilted
    tilted = _look_closely(gray, tilted)
    return tilted if tilted.votes >= face.votes / 2 else face  # or the symmetry was not the face's own


def _symmetry(near: Image.Image) -> float:
    """Return how well the horizontal edges from brows to mouth match their mirror image, at best.

    The face fills the middle half of `near`, which has 64 pixels a side.
    """
    edges = np.diff(np.asarray(near, np.float32)[20:46], axis=0)
    edges /= np.sqrt(np.abs(edges) + 4)  # so that one strong edge, such as a shadow's, does not decide
    scores = []
    for twice_the_axis in range(58, 71):
        left = (twice_the_axis - 22) // 2
        strip = edges[:, left : twice_the_axis - left]
        strip = strip - strip.mean()
        scores.append(float((strip * strip[:, ::-1]).sum() / ((strip * strip).sum() + 1e-6)))
    return max(scores)


def _surroundings(gray: NDArray[Any], face: _Face, new_side: int) -> Image.Image:
    """Return the square of twice the face's side around it, repeating the picture's edge where needed."""
    row, top = divmod(face.y - face.side, 1)
    column, left = divmod(face.x - face.side, 1)
    steps = np.arange(math.ceil(2 * face.side) + 2)
    square = gray.take(int(row) + steps, 0, mode="clip").take(int(column) + steps, 1, mode="clip")
    area = (left, top, left + 2 * face.side, top + 2 * face.side)
    return Image.fromarray(square).resize((new_side, new_side), box=area)


def _votes(near: Image.Image, tilt: float) -> list[tuple[float, float, float]]:
    """Return the offset and side of each window that fires near the middle, in sides of the candidate.

    The mirror image is searched too, since the detector is not symmetric.
    """
    turned, middle = near.rotate(tilt, Image.Resampling.BICUBIC), near.width / 2
    votes = []
    for direction, picture in ((1, turned), (-1, ImageOps.mirror(turned))):
        for size in _CLOSE_SIZES:
            reach = size * middle * _CLOSE_SIDE / _WINDOW / 2
            area = (middle - reach, middle - reach, middle + reach, middle + reach)
            for right, down in _windows(picture.resize((_CLOSE_SIDE, _CLOSE_SIDE), box=area), _WINDOW):
                right, down = _turned(direction * right, down, tilt)
                votes.append((size * right / _WINDOW, size * down / _WINDOW, size))
    return votes


def _windows(gray: Image.Image, side: float, margin: int = 0) -> list[tuple[float, float]]:
    """Return the offsets from the picture's middle of the windows of this side in which the detector fires.

    A window may reach past the edge by `margin` of its own pixels.
    """
    width, height = (max(round(length * _WINDOW / side), 1) for length in gray.size)
    if min(width, height) + 2 * margin <= _WINDOW:
        return []
    pixels = np.asarray(gray.resize((width, height)))
    windows = _detector().detect_multi_scale(
        np.pad(pixels, margin, mode="edge") if margin else pixels,
        scale_factor=2,
        step_ratio=1,
        min_size=(_WINDOW, _WINDOW),
        max_size=(_WINDOW + 1, _WINDOW + 1),
        min_neighbor_number=0,
        intersection_score_threshold=2,  # which no two windows reach, so that none are merged
    )
    offsets = []
    for window in windows:
        x, y = window["c"] + _WINDOW / 2 - margin, window["r"] + _WINDOW / 2 - margin
        offsets.append(((x / width - 0.5) * gray.width, (y / height - 0.5) * gray.height))
    return offsets


def _turned(right: float, down: float, degrees: float) -> tuple[float, float]:
    """Return an offset turned clockwise."""
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return cosine * right - sine * down, sine * right + cosine * down


@cache
def _detector() -> Any:
    from skimage.feature import Cascade  # on first use, since it takes a while

    return Cascade(str(files("skimage.data") / "lbpcascade_frontalface_opencv.xml"))
