"""What the exhibits' views share: a line of status, titled panels, and small charts."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Generic, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen, QPolygonF

from mlpsim.experiment.classics.exhibits import Exhibit, ExhibitState
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.drawing.sketch import CENTER, LEFT, RIGHT, Color, Sketch, square, text_width

LINE = 20  # the height of a line of text
_GAP = 16
_SMALLEST_TEXT = 8


class ExhibitView(Canvas, Generic[ExhibitState]):
    """Subclasses draw `self.state` in the room that the line of status leaves."""

    exhibit: Exhibit[ExhibitState]
    zoomable = True

    @property
    def state(self) -> ExhibitState:
        return self.exhibit.state(self.frame.display)

    def subject(self) -> object:
        return [getattr(self.frame.display, key) for key in self.exhibit.start_options]

    def status(self) -> str:
        """Return a sentence or two on how far the exhibit has come."""
        raise NotImplementedError

    def draw_exhibit(self, sketch: Sketch, room: QRectF) -> None:
        raise NotImplementedError

    def draw(self, sketch: Sketch) -> None:
        area = self.area
        line = QRectF(area.left(), area.bottom() - LINE, area.width(), LINE)
        write(sketch, line, self.status(), LEFT, theme.colors.text, 13)
        self.draw_exhibit(sketch, area.adjusted(1, 0, -1, -LINE - 4))


def write(
    sketch: Sketch,
    rect: QRectF,
    text: str,
    align: Qt.AlignmentFlag = CENTER,
    color: Color | None = None,
    size: int = 12,
    bold: bool = False,
) -> None:
    """Write one line, in smaller type if it would not fit."""
    while size > _SMALLEST_TEXT and text_width(text, size, bold) > rect.width():
        size -= 1
    sketch.text(rect, text, align, color, size, bold)


def side_by_side(room: QRectF, *shares: float) -> list[QRectF]:
    """Divide the room into columns whose widths have these proportions."""
    unit, left, parts = (room.width() - _GAP * (len(shares) - 1)) / sum(shares), room.left(), []
    for share in shares:
        parts.append(QRectF(left, room.top(), share * unit, room.height()))
        left += share * unit + _GAP
    return parts


def stacked(room: QRectF, *shares: float) -> list[QRectF]:
    """Divide the room into rows whose heights have these proportions."""
    unit, top, parts = room.height() / sum(shares), room.top(), []
    for share in shares:
        parts.append(QRectF(room.left(), top, room.width(), share * unit - 4))
        top += share * unit
    return parts


def titled(sketch: Sketch, room: QRectF, title: str, align: Qt.AlignmentFlag = LEFT) -> QRectF:
    """Write a panel's title, and return the room below it."""
    write(sketch, QRectF(room.left(), room.top(), room.width(), LINE), title, align)
    return room.adjusted(0, LINE + 2, 0, 0)


def dot(sketch: Sketch, center: QPointF, size: float, fill: Color | None, edge: Color | None = None) -> None:
    sketch.box(square(center, size), fill, edge, size / 2, 1.2)


def shape(sketch: Sketch, corners: Sequence[QPointF], fill: Color) -> None:
    sketch.painter.setPen(Qt.PenStyle.NoPen)
    sketch.painter.setBrush(QColor(fill))
    sketch.painter.drawPolygon(QPolygonF(corners))


class Scales(NamedTuple):
    """Places values in a rectangle. `across` is the range from left to right, and `up` from the bottom."""

    rect: QRectF
    across: tuple[float, float]
    up: tuple[float, float]

    def point(self, x: float, y: float) -> QPointF:
        (left, right), (low, high), rect = self.across, self.up, self.rect
        across, up = (x - left) / (right - left), (y - low) / (high - low)
        return QPointF(rect.left() + across * rect.width(), rect.bottom() - up * rect.height())

    def curve(self, sketch: Sketch, xs: ArrayLike, ys: ArrayLike, color: Color, width: float = 1.6) -> None:
        """Join the points. Separate segments are drawn many times as fast as one long, thick line."""
        origin = self.point(0, 0)
        unit = self.point(1, 1) - origin
        across, down = origin.x() + unit.x() * np.asarray(xs), origin.y() + unit.y() * np.asarray(ys)
        points = list(map(QPointF, across.tolist(), down.tolist()))
        pen = QPen(QColor(color), width * theme.line_scale, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap)
        sketch.painter.setPen(pen)
        for start, end in pairwise(points):
            sketch.painter.drawLine(start, end)


def chart(
    sketch: Sketch, room: QRectF, counted: str, count: int, up: tuple[float, float], ticks: dict[float, str]
) -> Scales:
    """Draw the frame of a chart whose horizontal axis counts from 0, and return its scales."""
    margin = max(map(text_width, ticks.values())) + 6
    scales = Scales(room.adjusted(margin, 6, -2, -LINE), (0, count), up)
    for value, text in ticks.items():
        start = scales.point(0, value)
        sketch.line(start, scales.point(count, value), theme.colors.grid)
        sketch.text(QRectF(room.left(), start.y() - 7, margin - 5, 14), text, RIGHT)
    below = QRectF(scales.rect.left(), scales.rect.bottom() + 4, scales.rect.width(), LINE - 4)
    sketch.line(scales.rect.bottomLeft(), scales.rect.bottomRight(), theme.colors.border)
    for text, align in (("0", LEFT), (counted, CENTER), (number(count), RIGHT)):
        sketch.text(below, text, align)
    return scales
