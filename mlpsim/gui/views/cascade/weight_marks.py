"""Draws a cascade's weights: a mark for each, or a strip for those on many inputs."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPen

from mlpsim.gui import theme
from mlpsim.gui.views.cascade.signed_bars import largest_in_groups
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.network.activations import Floats

_LEAST_WITH_MINUS = 6  # a smaller mark has no room for the sign


class WeightMark(NamedTuple):
    x: float
    y: float
    side: float
    is_negative: bool
    learns: bool


def draw_marks(sketch: Sketch, marks: Sequence[WeightMark]) -> None:
    """Draw a weight that learns as a circle, and a frozen one as a square."""
    painter, minus_signs = sketch.painter, []
    negative, positive = QColor(theme.colors.negative), QColor(theme.colors.positive)
    painter.setPen(Qt.PenStyle.NoPen)
    for x, y, side, is_negative, learns in marks:
        painter.setBrush(negative if is_negative else positive)
        if learns:
            painter.drawEllipse(QRectF(x - side / 2, y - side / 2, side, side))
        else:
            painter.drawRect(QRectF(x - 0.45 * side, y - 0.45 * side, 0.9 * side, 0.9 * side))
        if is_negative and side >= _LEAST_WITH_MINUS:  # color is never the only cue
            minus_signs.append(QLineF(x - side / 4, y, x + side / 4, y))
    if minus_signs:
        width = 1.1 * theme.line_scale
        painter.setPen(QPen(QColor(theme.colors.card), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap))
        painter.drawLines(minus_signs)


def strip_image(weights: Floats, stripes: int) -> QImage:
    """Return the weights side by side. Of too many, each stripe is the largest of a group."""
    return _strip_image(weights.tobytes(), weights.dtype.char, stripes, theme.colors)


@lru_cache(128)  # a frozen unit's strip never changes
def _strip_image(content: bytes, number_type: str, stripes: int, _colors: theme.Colors) -> QImage:
    weights = np.frombuffer(content, number_type)
    shown = weights[None, largest_in_groups(weights, stripes)]
    return scale.heatmap(shown, float(np.abs(shown).max()) or 1.0)
