"""Makes the pictures and points that the exhibits learn from. They do not depend on the open project."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mlpsim.data.dataset import Dataset, no_report
from mlpsim.data.generators.digits import draw_digits
from mlpsim.data.generators.drawn_faces import draw_faces
from mlpsim.network.activations import Floats

MOST_STORED = 100
FACE_SIZE = (32, 30)  # on a Kohonen map
PATTERN_SIZES = {"faces": (36, 40), "drawings": (20, 20), "random": (20, 20), "own": (20, 20)}
LETTER_SIDE = 5
_FACE_COUNT, _POINT_COUNT = 120, 600
_HEAD = np.s_[:, 6:46, 14:50]  # the rows and columns of the pictures that a Hopfield network stores
# Each letter is five rows of five pixels, and each row is written as a binary number.
_LETTER_ROWS = {
    "A": (14, 17, 31, 17, 17), "B": (30, 17, 30, 17, 30), "C": (15, 16, 16, 16, 15),
    "D": (30, 17, 17, 17, 30), "E": (31, 16, 30, 16, 31), "F": (31, 16, 30, 16, 16),
    "G": (15, 16, 19, 17, 15), "H": (17, 17, 31, 17, 17), "I": (14, 4, 4, 4, 14),
    "J": (7, 2, 2, 18, 12), "K": (17, 18, 28, 18, 17), "L": (16, 16, 16, 16, 31),
    "M": (17, 27, 21, 17, 17), "N": (17, 25, 21, 19, 17), "O": (14, 17, 17, 17, 14),
    "P": (30, 17, 30, 16, 16), "Q": (14, 17, 21, 18, 13), "R": (30, 17, 30, 18, 17),
    "S": (15, 16, 14, 1, 30), "T": (31, 4, 4, 4, 4), "U": (17, 17, 17, 17, 14),
    "V": (17, 17, 17, 10, 4), "W": (17, 17, 21, 27, 17), "X": (17, 10, 4, 10, 17),
    "Y": (17, 10, 4, 4, 4), "Z": (31, 2, 4, 8, 31),
}  # fmt: skip


@cache
def faces() -> Dataset:
    """Return synthetic faces, among which the first 20 are of 20 different people."""
    width, height = FACE_SIZE
    return draw_faces("Synthetic faces", _FACE_COUNT, (2 * width, 2 * height), 0.0, 1, no_report)


@cache
def _inked_faces() -> Floats:
    """Return the heads in black and white. A pixel is black where it is darker than its surroundings."""
    pictures = faces().inputs.reshape(-1, *faces().image_shape)
    surroundings = sliding_window_view(np.pad(pictures, ((0, 0), (4, 4), (4, 4)), "edge"), (9, 9), (1, 2))
    is_light = pictures[_HEAD] > 0.95 * surroundings[_HEAD].mean(axis=(3, 4))
    return np.where(is_light, 1.0, -1.0).reshape(len(pictures), -1)


@cache
def _drawings() -> Dataset:
    return draw_digits("Synthetic digits", MOST_STORED, PATTERN_SIZES["drawings"], 0.0, 1, no_report)


def binary_patterns(kind: str, count: int, seed: int) -> Floats:
    """Return pictures whose pixels are −1 for dark and +1 for light."""
    if kind == "faces":
        return _inked_faces()[:count]
    if kind == "drawings":
        return np.where(_drawings().inputs[:count] > 0.3, -1.0, 1.0)
    width, height = PATTERN_SIZES[kind]
    return np.random.default_rng([seed, 0, 1]).choice([-1.0, 1.0], (count, width * height))


def drawn_patterns(drawings: Sequence[frozenset[int]]) -> Floats:
    """Return the user's drawings as such pictures, given the dark pixels of each."""
    width, height = PATTERN_SIZES["own"]
    patterns = np.ones((len(drawings), width * height))
    for pattern, dark_pixels in zip(patterns, drawings, strict=True):
        pattern[list(dark_pixels)] = -1
    return patterns


def map_examples(kind: str, seed: int) -> Floats:
    """Return the faces, or points within the unit square."""
    if kind == "faces":
        width, height = FACE_SIZE
        blocks = faces().inputs.reshape(-1, height, 2, width, 2)
        return np.asarray(blocks.mean(axis=(2, 4)).reshape(len(blocks), -1), float)
    points = np.random.default_rng([seed, 1]).random((_POINT_COUNT, 2))
    if kind == "square":
        return points
    angles, radii = np.radians(270 * points[:, 0] - 45), 0.4 + 0.08 * points[:, 1]
    return np.asarray(0.5 + radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]))


def letters(count: int, seed: int) -> NDArray[np.bool_]:
    """Return the first letters of the alphabet in a random order, with a row of pixels for each."""
    rows = np.array(list(_LETTER_ROWS.values())[:count])
    pixels = rows[:, :, None] >> np.arange(LETTER_SIDE)[::-1] & 1
    return np.random.default_rng(seed).permutation(pixels.reshape(count, -1).astype(bool))
