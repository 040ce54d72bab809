"""Brings pictures to the size that the network needs."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.settings import COLORS, Fit

Pixels = NDArray[np.float32]

_LONGEST = 8192  # a longer side is thinned first, to bound the matrix of overlaps
_BRIGHTNESS = np.array([0.299, 0.587, 0.114], np.float32)  # as Pillow weighs red, green and blue


def fitted(gray: Pixels, size: tuple[int, int], fit: Fit = "stretch") -> Pixels:
    """Resize one picture or a stack of them. Each new pixel is the mean of the area that it covers."""
    (width, height), (old_height, old_width) = size, gray.shape[-2:]
    if (old_width, old_height) == size:
        return gray
    across = down = 1.0  # how much of each side is shown; past 1, the rest is black
    if fit != "stretch":
        ratios = (old_width / width, old_height / height)
        scale = min(ratios) if fit == "crop" else max(ratios)
        across, down = scale * width / old_width, scale * height / old_height
    gray = _thinned(_thinned(gray, -1), -2)
    averaged = _overlaps(height, gray.shape[-2], down) @ gray @ _overlaps(width, gray.shape[-1], across).T
    return np.asarray(np.clip(averaged, 0, 1), np.float32)


def fitted_in_color(pixels: Pixels, size: tuple[int, int], fit: Fit = "stretch") -> Pixels:
    """Fit each channel as `fitted` does. The channels are on the last axis."""
    return np.moveaxis(fitted(np.moveaxis(pixels, -1, -3), size, fit), -3, -1)


def brightness(colors: Pixels) -> Pixels:
    """Return color pictures in gray. The channels are on the last axis."""
    return np.asarray(np.clip(colors @ _BRIGHTNESS, 0, 1), np.float32)


def with_channels(picture: Pixels, channels: int) -> Pixels:
    """Return one gray or color picture with this many values for each pixel."""
    if channels == 1:
        return brightness(picture) if picture.ndim == 3 else picture
    return picture if picture.ndim == 3 else np.stack([picture] * len(COLORS), axis=-1)


def gray_range(low: float, high: float) -> tuple[float, float]:
    """Return black and white for values whose type does not tell: the first usual range that holds them."""
    usual = [(0, 1), (-1, 1), (0, 255), (0, 65535), (low, max(high, low + 1))]
    return next((black, white) for black, white in usual if black <= low and high <= white)


def _thinned(gray: Pixels, axis: int) -> Pixels:
    if gray.shape[axis] <= _LONGEST:
        return gray
    edges = np.linspace(0, gray.shape[axis], _LONGEST + 1).astype(np.int64)
    counts = np.diff(edges).astype(np.float32).reshape((-1, 1) if axis == -2 else -1)
    return np.asarray(np.add.reduceat(gray, edges[:-1], axis) / counts)


@lru_cache(maxsize=8)
def _overlaps(new: int, old: int, shown: float) -> Pixels:
    """Return the share of each new pixel that each old one covers, which Pillow's box filter would round."""
    edges = np.linspace(old * (1 - shown) / 2, old * (1 + shown) / 2, new + 1)[:, None]
    covered = np.diff(np.clip(edges - np.arange(old), 0, 1), axis=0)
    return np.asarray(covered * new / (old * shown), np.float32)
