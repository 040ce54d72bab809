"""Axes for the charts that are drawn by hand, so that their parts can be spots."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPaintEngine, QPen, QPolygonF

from mlpsim.experiment.studies.curve_overlay import Numbers
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.axis import log_ticks
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, shortened, text_width

LINE = 15
_LABEL_GAP = 6


def ticks(low: float, high: float, most: float) -> list[float]:
    rough = (high - low) / max(most, 2)
    power = 10 ** math.floor(math.log10(rough))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= rough)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def draw_value_labels(sketch: Sketch, above: QRectF, texts: Sequence[str]) -> None:
    """Under equal columns: as many as have room, each with a gap beside it."""
    width = max(above.width() / len(texts), 0.01)
    stride = math.ceil((min(max(map(text_width, texts)), 48) + _LABEL_GAP) / width)
    room = min(width * stride, above.width()) - _LABEL_GAP
    for place in range(0, len(texts), stride):
        middle = above.left() + (place + 0.5) * width
        sketch.text(QRectF(middle - room / 2, above.bottom() + 3, room, 14), texts[place])


def draw_legend(sketch: Sketch, width: float, names: Sequence[tuple[str, str]]) -> float:
    """Each name after a line of its color. Returns the height taken."""
    x, y = 4.0, 0.0
    for name, color in names:
        text = shortened(name, min(width - 30, 220))
        if x > 4 and x + 17 + text_width(text) > width:
            x, y = 4, y + LINE
        sketch.line(QPointF(x, y + 7), QPointF(x + 13, y + 7), color, 2.5)
        sketch.text(QRectF(x + 17, y, width, 14), text, LEFT)
        x += 28 + text_width(text)
    return y + LINE


@dataclass(frozen=True)
class Chart:
    inside: QRectF
    low: float
    high: float
    measure: str
    log: bool = False

    @classmethod
    def around(cls, values: ArrayLike, area: QRectF, top: float, measure: str, log: bool = False) -> "Chart":
        numbers = np.asarray(values, float)
        numbers = numbers[np.isfinite(numbers)]
        numbers = np.log10(np.maximum(numbers, 1e-12)) if log else numbers
        low, high = (float(numbers.min()), float(numbers.max())) if len(numbers) else (0.0, 1.0)
        margin = max(0.06 * (high - low), 0.01 * abs(high), 1e-9)
        low, high = low - margin, high + margin
        if not log:
            low, high = (
                (max(min(low, high - 0.05), -0.01), min(high, 1.004)) if measure == "accuracy" else (0, high)
            )
        inside = QRectF(46, top + 7, max(area.width() - 60, 10), max(area.height() - top - 40, 10))
        return cls(inside, low, high, measure, log)

    def y(self, value: float) -> float:
        height = math.log10(max(value, 1e-12)) if self.log else value
        share = min(max((height - self.low) / (self.high - self.low), -2), 3)
        return self.inside.bottom() - share * self.inside.height()

    def polygon(self, shares: Numbers, values: Numbers) -> QPolygonF:
        """The points of a curve, which lie at these `shares` of the way across."""
        known, inside = ~np.isnan(values), self.inside
        heights = np.log10(np.maximum(values[known], 1e-12)) if self.log else values[known]
        up = np.clip((heights - self.low) / (self.high - self.low), -2, 3)
        made: QPolygonF = create_qpolygonf(len(up))
        points = ndarray_from_qpolygonf(made)
        points[:, 0] = inside.left() + shares[known] * inside.width()
        points[:, 1] = inside.bottom() - up * inside.height()
        return made

    def curve(self, sketch: Sketch, shares: Numbers, values: Numbers, color: str, width: float) -> None:
        painter = sketch.painter
        painter.setPen(QPen(QColor(color), width))
        if painter.paintEngine().type() != QPaintEngine.Type.Raster:
            painter.drawPolyline(self.polygon(shares, values))
            return
        # Qt fills separate segments twenty times as fast as it does their joined outline.
        known = ~np.isnan(values)
        ends = self.polygon(np.repeat(shares[known], 2)[1:-1], np.repeat(values[known], 2)[1:-1])
        painter.drawLines(ends.toList())

    def draw(self, sketch: Sketch, across: str) -> None:
        inside = self.inside
        values = (
            [10**tick for tick in log_ticks(self.low, self.high, inside.height())]
            if self.log
            else ticks(self.low, self.high, inside.height() / 24)
        )
        below = math.inf
        for value in values:
            if below - (y := self.y(value)) < 12:
                continue
            below = y
            sketch.line(QPointF(inside.left(), y), QPointF(inside.right(), y), theme.colors.grid)
            text = f"{number(100 * value, 4)}%" if self.measure == "accuracy" else number(value)
            sketch.text(QRectF(0, y - 7, inside.left() - 4, 14), text, RIGHT)
        sketch.text(QRectF(inside.left(), inside.bottom() + 18, inside.width(), 14), across)

    def label_up_to(self, sketch: Sketch, reach: float) -> None:
        """Round numbers along the bottom, from zero."""
        inside, room = self.inside, max(55, 1.5 * text_width(number(reach)))
        for tick in ticks(0, reach, inside.width() / room):
            half = text_width(text := number(tick)) / 2
            middle = min(inside.left() + tick / reach * inside.width(), inside.right() + 14 - half)
            sketch.text(QRectF(middle - half, inside.bottom() + 3, 2 * half, 14), text)
