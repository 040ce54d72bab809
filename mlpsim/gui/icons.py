"""Small signs, such as a tick or a cross. They are drawn, because many fonts show them as empty boxes."""

import math
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap

IconName = Literal[
    "tick", "cross", "warning", "star", "circle", "hollow-circle", "square", "triangle", "diamond",
    "left", "up", "down", "right", "folded", "unfolded", "maximize", "restore", "pin", "sidebar",
]  # fmt: skip
Points = tuple[tuple[float, float], ...]

SIZE = 9  # the usual width and height, beside text of 11 or 12 pixels


class IconShape(NamedTuple):
    """An icon's outline. Coordinates run from −1 to 1, with y downward."""

    lines: tuple[Points, ...] = ()
    filled: Points = ()


def _around_the_center(radii: list[float]) -> Points:
    """Return points at equal angles and these distances from the center, beginning at the top."""
    step = 2 * math.pi / len(radii)
    return tuple((r * math.sin(i * step), -r * math.cos(i * step)) for i, r in enumerate(radii))


def _arrow(x: float, y: float) -> IconShape:
    """Return an arrow that points from the center toward (x, y)."""
    head = ((0.7 * y + 0.2 * x, 0.7 * x + 0.2 * y), (x, y), (-0.7 * y + 0.2 * x, -0.7 * x + 0.2 * y))
    return IconShape(lines=(((-x, -y), (x, y)), head))


_CIRCLE = _around_the_center([0.9] * 24)
SHAPES: dict[IconName, IconShape] = {
    "tick": IconShape(lines=(((-0.85, 0.05), (-0.3, 0.65), (0.85, -0.65)),)),
    "cross": IconShape(lines=(((-0.7, -0.7), (0.7, 0.7)), ((-0.7, 0.7), (0.7, -0.7)))),
    "warning": IconShape(
        lines=(
            ((0, -0.9), (0.9, 0.85), (-0.9, 0.85), (0, -0.9)),
            ((0, -0.2), (0, 0.15)),
            ((0, 0.5), (0, 0.52)),
        )
    ),
    "star": IconShape(filled=_around_the_center([1.1, 0.45] * 5)),
    "circle": IconShape(filled=_CIRCLE),
    "hollow-circle": IconShape(lines=(_around_the_center([0.75] * 24) * 2,)),
    "square": IconShape(filled=((-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8))),
    "triangle": IconShape(filled=((0, -1), (1, 0.8), (-1, 0.8))),
    "diamond": IconShape(filled=_around_the_center([1.05] * 4)),
    "left": _arrow(-0.9, 0),
    "up": _arrow(0, -0.9),
    "down": _arrow(0, 0.9),
    "right": _arrow(0.9, 0),
    "folded": IconShape(filled=((-0.4, -0.65), (0.6, 0), (-0.4, 0.65))),
    "unfolded": IconShape(filled=((-0.65, -0.4), (0.65, -0.4), (0, 0.6))),
    "maximize": IconShape(
        lines=(
            ((0.2, -0.9), (0.9, -0.9), (0.9, -0.2)),
            ((0.9, -0.9), (0.25, -0.25)),
            ((-0.2, 0.9), (-0.9, 0.9), (-0.9, 0.2)),
            ((-0.9, 0.9), (-0.25, 0.25)),
        )
    ),
    "restore": IconShape(
        lines=(
            ((0.25, -0.9), (0.25, -0.25), (0.9, -0.25)),
            ((0.25, -0.25), (1, -1)),
            ((-0.25, 0.9), (-0.25, 0.25), (-0.9, 0.25)),
            ((-0.25, 0.25), (-1, 1)),
        )
    ),
    "sidebar": IconShape(
        lines=(((-1.2, -1), (1.2, -1), (1.2, 1), (-1.2, 1), (-1.2, -1)),),
        filled=((-1.2, -1), (-0.3, -1), (-0.3, 1), (-1.2, 1)),
    ),
    "pin": IconShape(
        lines=(((0, 0.3), (0, 1.1)),),
        filled=((-0.55, -1), (0.55, -1), (0.35, -0.2), (0.75, 0.35), (-0.75, 0.35), (-0.35, -0.2)),
    ),
}


def verdict_icon(right: bool) -> IconName:
    """Return the icon that marks an answer as right or as wrong."""
    return "tick" if right else "cross"


def placed(points: Points, center: QPointF, size: float) -> list[QPointF]:
    """Return the points of a shape, moved and enlarged to a square that is `size` wide."""
    return [center + QPointF(x, y) * (size / 2) for x, y in points]


def draw_icon(
    painter: QPainter, name: IconName, center: QPointF, color: QColor | str, size: float = SIZE
) -> None:
    """Draw the icon in a square that is `size` wide."""
    shape = SHAPES[name]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    width = size / (10 if name == "warning" else 6.5)
    painter.setPen(QPen(QColor(color), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
    for line in shape.lines:
        painter.drawPolyline(placed(line, center, size))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))
    painter.drawPolygon(placed(shape.filled, center, size))
    painter.restore()


def icon(name: IconName, color: QColor | str) -> QIcon:
    """Return the icon for an item of a list or table, which cannot draw it for itself."""
    picture = QPixmap(64, 64)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        draw_icon(painter, name, QRectF(picture.rect()).center(), color, 42)
    return QIcon(picture)
