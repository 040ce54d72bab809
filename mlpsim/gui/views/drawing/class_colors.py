"""Colors a classifier's outputs by class, so that a class has one color in every view."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor, QImage

from mlpsim.data.coding import Coding
from mlpsim.data.scaling import Floats
from mlpsim.gui import theme

_TILE_STRENGTH = 0.85


def answer_colors(outputs: Floats, coding: Coding) -> NDArray[np.uint8]:
    """Return RGBA for each row of outputs: the winning class's color, paler where the win is narrow."""
    if outputs.shape[1] == 1:
        lead = 2 * np.abs(outputs[:, 0] - coding.cut)
    else:
        lead = np.ptp(np.sort(outputs, axis=1)[:, -2:], axis=1)
    return _tints(coding.answers(outputs), 0.05 + 0.4 * np.clip(lead / (coding.high - coding.low), 0, 1))


def output_tiles(values: Floats, coding: Coding) -> QImage:
    """Return the output units' responses, given as [unit, row, column], one above the other in a picture.

    A unit has its class's color where it is high. A single output has the first class's where it is low.
    """
    levels = np.clip((values - coding.low) / (coding.high - coding.low), 0, 1)
    if len(values) == 1:
        classes, strengths = (levels > 0.5).astype(np.int64), np.abs(2 * levels - 1)
    else:
        classes, strengths = np.indices(values.shape)[0], levels
    pixels, width = _tints(classes, _TILE_STRENGTH * strengths), values.shape[2]
    image = QImage(pixels.data, width, values.size // width, 4 * width, QImage.Format.Format_RGBX8888)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def _tints(classes: NDArray[np.int64], strengths: Floats) -> NDArray[np.uint8]:
    """Return RGBA between the card's color, at strength 0, and each class's own, at 1."""
    palette = np.array([QColor(color).getRgb() for color in theme.CLASS_COLORS])
    card = np.array(QColor(theme.colors.card).getRgb())
    mixed = card + np.nan_to_num(strengths)[..., None] * (palette[classes % len(palette)] - card)
    return np.ascontiguousarray(mixed, np.uint8)
