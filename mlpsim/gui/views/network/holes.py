"""How a removed weight is marked, wherever weights are drawn."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPen

from mlpsim.gui import theme
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.sketch import RIGHT, Sketch, text_width
from mlpsim.network.network import Layer

_MOST_CROSSES = 1500


def removed_weights(layer: Layer) -> NDArray[np.bool_]:
    return np.zeros(layer.weights.shape, bool) if layer.exists is None else ~layer.exists


def cross_out(
    sketch: Sketch, rect: QRectF, removed: NDArray[np.bool_], color: str = "", smallest: float = 8
) -> None:
    """Draw a cross on each removed weight of the grid that fills `rect`, if its cells are large enough."""
    wide, high = rect.width() / removed.shape[1], rect.height() / removed.shape[0]
    if min(wide, high) < smallest or not 0 < removed.sum() <= _MOST_CROSSES:
        return
    arm, lines = min(0.22 * min(wide, high), 4), []
    for row, column in np.argwhere(removed).tolist():
        x, y = rect.left() + (column + 0.5) * wide, rect.top() + (row + 0.5) * high
        lines += [QLineF(x - arm, y - arm, x + arm, y + arm), QLineF(x - arm, y + arm, x + arm, y - arm)]
    sketch.painter.setPen(QPen(QColor(color or theme.colors.card), 1))
    sketch.painter.drawLines(lines)


def draw_removed_key(sketch: Sketch, right: QPointF) -> float:
    """Draw the legend's entry for removed weights, ending at `right`. Return its left edge."""
    width = text_width("removed")
    swatch = QRectF(right.x() - width - 14, right.y() - 5, 10, 10)
    sketch.box(swatch, scale.removed_color())
    cross_out(sketch, swatch, np.ones((1, 1), bool))
    sketch.text(QRectF(right.x() - width, right.y() - 7, width, 14), "removed", RIGHT)
    return swatch.left()
