"""Draws many signed values as bars in little room."""

import math
from itertools import starmap

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor

from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.network.activations import Floats


def largest_in_groups(values: Floats, most: float) -> NDArray[np.int64]:
    """Cut the values into at most `most` groups of neighbors, and return the index of each one's largest."""
    group_size = math.ceil(len(values) / max(int(most), 1))
    sizes = np.zeros((math.ceil(len(values) / group_size), group_size))
    sizes.reshape(-1)[: len(values)] = np.abs(values)
    return np.asarray(sizes.argmax(axis=1) + group_size * np.arange(len(sizes)))


def draw_bars(sketch: Sketch, rect: QRectF, values: Floats) -> None:
    """Draw values from −1 to 1 as bars above and below the middle of `rect`."""
    step, heights = rect.width() / len(values), 0.46 * rect.height() * np.asarray(values, float)
    lefts, tops = rect.left() + step * np.arange(len(values)), rect.center().y() - np.maximum(heights, 0)
    bars = np.column_stack([lefts, tops, np.full(len(values), max(0.8 * step, 1)), np.abs(heights)])
    sketch.painter.setPen(Qt.PenStyle.NoPen)
    for sign in (-1, 1):
        sketch.painter.setBrush(QColor(scale.sign_color(sign)))
        sketch.painter.drawRects(list(starmap(QRectF, bars[sign * heights > 0.3].tolist())))
