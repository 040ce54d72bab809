"""The one color scale for weights and activations: orange below zero, blue above."""

from functools import cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtGui import QColor, QImage

from mlpsim.data.scaling import Floats
from mlpsim.gui import theme

_NATIVE = QImage.Format.Format_RGB32  # Qt draws it without converting


def gradient(middle: str, steps: int) -> NDArray[np.uint8]:
    """Return `steps` colors as RGBA, from the negative one through `middle` to the positive one."""
    return _gradient(theme.colors.negative, middle, theme.colors.positive, steps=steps)


@cache
def _gradient(*colors: str, steps: int) -> NDArray[np.uint8]:
    return np.ascontiguousarray(pg.ColorMap(None, colors).getLookupTable(nPts=steps, alpha=True))


def _table() -> NDArray[np.uint8]:
    return gradient(theme.colors.zero, 255)


def _indices(values: Floats, limit: float) -> NDArray[np.uint8]:
    indices = values * (127 / limit)
    indices += 127.5
    indices.clip(0, 254, out=indices)
    indices[np.isnan(indices)] = 127
    return indices.astype(np.uint8)


def limit_of(values: Floats) -> float:
    """Return where the scale ends. A few outliers are clipped rather than left to wash out the rest."""
    sizes = np.abs(values)
    count = np.count_nonzero(values != 0)  # pruned weights must not pull the scale down
    return float(min(sizes.max(), 7 * sizes.sum() / count)) + 1e-30 if count else 1.0


def color(value: float, limit: float = 1.0) -> QColor:
    return QColor(*_table()[round(127 + 127 * min(max(value / limit, -1), 1))].tolist())


def removed_color() -> str:
    """Return the gray of a removed weight. It is off the scale, so that it cannot pass for zero."""
    return theme.flattened(theme.faded(theme.colors.muted, 0.6 if theme.colors is theme.LIGHT else 0.45))


def sign_color(value: float) -> str:
    return theme.colors.negative if value < 0 else theme.colors.positive


def legible_on(background: QColor) -> str:
    brightness = 0.3 * background.redF() + 0.59 * background.greenF() + 0.11 * background.blueF()
    return theme.LIGHT.text if brightness > 0.55 else "#ffffff"


def heatmap(values: Floats, limit: float, removed: NDArray[np.bool_] | None = None) -> QImage:
    """Return [row, column] values on the scale, or [row, column, channel] ones in their own colors."""
    if values.ndim == 3:
        return _in_own_colors(values, limit, removed)
    pixels = rgba(values, limit)
    if removed is not None:
        pixels[removed] = np.array(QColor(removed_color()).getRgb())
    height, width = values.shape
    image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBX8888)
    return image.convertToFormat(_NATIVE)


def _in_own_colors(values: Floats, limit: float, removed: NDArray[np.bool_] | None) -> QImage:
    """Return color weights as a picture, in which zero is gray and a weight adds or takes away its color."""
    pixels = np.nan_to_num(0.5 + values / (2 * limit), nan=0.5)
    if removed is not None:
        pixels[removed] = np.array(QColor(removed_color()).getRgbF())[:3]
    return photo(pixels, (values.shape[1], values.shape[0]))


def key(in_color: bool = False) -> QImage:
    """Return the legend's bar from −1 to 1. In color it has a stripe each for red, green and blue."""
    return _key(in_color, theme.colors)


@cache
def _key(in_color: bool, _colors: theme.Colors) -> QImage:
    steps = np.linspace(-1, 1, 64)
    if not in_color:
        return heatmap(steps[None], 1)
    channels = np.eye(3).repeat(8, axis=0)
    return heatmap(steps[None, :, None] * channels[:, None, :], 1)


def rgba(values: Floats, limit: float) -> NDArray[np.uint8]:
    """Return each value's color as four bytes. Looking them up as one integer is several times as fast."""
    colors = np.ascontiguousarray(_table().view(np.uint32).take(_indices(values, limit)))
    return colors.view(np.uint8).reshape(*values.shape, 4)


def photo(pixels: Floats, size: tuple[int, int]) -> QImage:
    """Return a picture whose values run from 0 to 1. With three values a pixel, it is in color."""
    rows = np.ascontiguousarray(np.clip(pixels, 0, 1) * 255 + 0.5, np.uint8).reshape(size[1], -1)
    kind = QImage.Format.Format_Grayscale8 if rows.shape[1] == size[0] else QImage.Format.Format_RGB888
    return QImage(rows.data, *size, rows.shape[1], kind).copy()
