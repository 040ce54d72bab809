"""Colors sizes that span powers of ten. They have no sign, so they must not look like weights."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage

from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, text_width
from mlpsim.network.activations import Floats

_MOST_DECADES = 8


@cache
def _viridis() -> NDArray[np.uint8]:
    return np.asarray(pg.colormap.get("viridis").getLookupTable(nPts=256, alpha=True))


def _logs(values: Floats) -> Floats:
    return np.log10(np.clip(np.nan_to_num(values), 1e-30, 1e30))


class LogScale(NamedTuple):
    """A scale from one whole power of ten to another, so that it seldom changes during a run."""

    low: int
    high: int

    @classmethod
    def around(cls, arrays: Sequence[Floats]) -> "LogScale":
        logs = _logs(np.concatenate([each.ravel() for each in arrays]))
        if not logs.size:
            return cls(-1, 0)
        high = math.ceil(logs.max() - 1e-6)
        low = math.floor(np.quantile(logs, 0.02) + 1e-6)  # a few tiny ones must not wash out the rest
        return cls(min(max(low, high - _MOST_DECADES), high - 1), high)

    def color(self, value: float) -> QColor:
        return QColor(*self._colors(np.array([value]))[0].tolist())

    def image(self, values: Floats, holes: NDArray[np.bool_] | None = None) -> QImage:
        colors = np.ascontiguousarray(self._colors(values))
        if holes is not None:
            colors[holes] = np.array(QColor(scale.removed_color()).getRgb())
        height, width = values.shape
        return QImage(colors.data, width, height, 4 * width, QImage.Format.Format_RGBX8888).copy()

    def legend(self, sketch: Sketch, right: QPointF, title: str) -> None:
        """Draw the scale so that it ends at `right`, with a notch at each power of ten."""
        low, high = number(10.0**self.low), number(10.0**self.high)
        bar = QRectF(right.x() - text_width(high) - 85, right.y() - 4, 80, 8)
        sketch.image(bar, self.image(np.logspace(self.low, self.high, 64)[None]), smooth=True)
        for x in np.linspace(bar.left(), bar.right(), self.high - self.low + 1)[1:-1].tolist():
            sketch.line(QPointF(x, bar.center().y()), QPointF(x, bar.bottom()), theme.colors.card)
        sketch.text(QRectF(0, bar.top(), bar.left() - 4, 8), f"{title}  ≤{low}", RIGHT)
        sketch.text(QRectF(bar.right() + 4, bar.top(), 80, 8), high, LEFT)

    def _colors(self, values: Floats) -> NDArray[np.uint8]:
        shares = ((_logs(values) - self.low) / (self.high - self.low)).clip(0, 1)
        return np.asarray(_viridis()[(255 * shares).round().astype(np.intp)])
