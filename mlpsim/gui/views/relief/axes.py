"""Draws the floor and the far walls of the box around a surface, with the three labeled axes."""

import math
from itertools import permutations
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPen

from mlpsim.data.scaling import Floats
from mlpsim.gui import theme
from mlpsim.gui.views.drawing.axis import Axis
from mlpsim.gui.views.drawing.sketch import Sketch, text_width
from mlpsim.gui.views.relief.geometry import HALF_HEIGHT, ScreenProjection

_HALF_SIZES = np.array([1, 1, HALF_HEIGHT])
_LINE_HEIGHT = 13
_TICK_LENGTH = 4
_SHORTEST_LABELED = 30  # pixels; an axis that points at the viewer has no room for labels


class BoxAxes(NamedTuple):
    """What the box's x, y and z stand for."""

    names: tuple[str, str, str]
    low: Floats
    high: Floats

    def to_box(self, values: Floats) -> Floats:
        """Return the box's coordinates for rows of values on the first two axes, or on all three."""
        low, high, half = (each[: values.shape[-1]] for each in (self.low, self.high, _HALF_SIZES))
        return np.asarray((2 * (values - low) / (high - low) - 1) * half)

    def to_values(self, place: Floats) -> Floats:
        """Return the values on the first two axes for the box's (x, y)."""
        return np.asarray(self.low[:2] + (place + 1) / 2 * (self.high - self.low)[:2])

    def heights_in_box(self, values: Floats) -> Floats:
        return np.asarray((2 * (values - self.low[2]) / (self.high[2] - self.low[2]) - 1) * HALF_HEIGHT)


class Ticks(NamedTuple):
    places: list[float]  # in the box
    labels: list[str]


def choose_ticks(axes: BoxAxes, scale: float, chooser: Axis) -> list[Ticks]:
    """Return the ticks of each axis, as a plot's axis would choose them. They hold still as the box turns."""
    chosen = []
    for low, high, half in zip(axes.low.tolist(), axes.high.tolist(), _HALF_SIZES.tolist(), strict=True):
        spacing = chooser.tickSpacing(low, high, 2 * half * scale * theme.zoom)[0][0]
        values = [step * spacing for step in range(math.ceil(low / spacing), math.floor(high / spacing) + 1)]
        places = [(2 * (value - low) / (high - low) - 1) * half for value in values]
        chosen.append(Ticks(places, chooser.tickStrings(values)))
    return chosen


def draw_walls(sketch: Sketch, projection: ScreenProjection, ticks: list[Ticks]) -> None:
    """Draw the three sides of the box that lie behind all that is in it, with lines at the ticks."""
    far_sides = [*np.where(projection.camera.away >= 0, 1.0, -1.0), -HALF_HEIGHT]
    at_ticks, borders = [], []
    for normal, along, marked in permutations(range(3)):
        half = _HALF_SIZES[marked]
        ends = np.zeros((2 + len(ticks[marked].places), 2, 3))  # as [line, end, coordinate]
        ends[..., normal], ends[..., along] = far_sides[normal], (-_HALF_SIZES[along], _HALF_SIZES[along])
        ends[..., marked] = np.array([-half, half, *ticks[marked].places])[:, None]
        lines = [QLineF(*line) for line in projection.to_canvas(ends.reshape(-1, 3)).reshape(-1, 4).tolist()]
        borders += lines[:2]
        at_ticks += lines[2:]
    for lines, color in ((at_ticks, theme.colors.grid), (borders, theme.colors.border)):
        sketch.painter.setPen(hairline(color))
        sketch.painter.drawLines(lines)


def hairline(color: QColor | str) -> QPen:
    """Return a pen of one pixel at any zoom, with which Qt draws many times as fast as with a wider one."""
    pen = QPen(QColor(color), 1)
    pen.setCosmetic(True)
    return pen


def draw_axes(sketch: Sketch, projection: ScreenProjection, axes: BoxAxes, ticks: list[Ticks]) -> None:
    """Label x and y along the near edges of the floor, and z along the box's leftmost edge."""
    camera = projection.camera
    near_x, near_y = np.where(camera.away >= 0, -1.0, 1.0)
    left_x, left_y = np.where(camera.right >= 0, -1.0, 1.0)
    middles = np.array([(0, near_y, -HALF_HEIGHT), (near_x, 0, -HALF_HEIGHT), (left_x, left_y, 0)])
    taken: list[QRectF] = []
    for axis in (2, 0, 1):
        points = np.tile(middles[axis], (2 + len(ticks[axis].places), 1))
        points[:, axis] = -_HALF_SIZES[axis], _HALF_SIZES[axis], *ticks[axis].places
        start, end, *marks = canvas_points(projection.to_canvas(points))
        edge = QLineF(start, end)
        sketch.line(start, end, theme.colors.muted, 0.8)
        if edge.length() < _SHORTEST_LABELED:
            continue
        outward = QPointF(edge.dy(), -edge.dx()) / edge.length()
        if QPointF.dotProduct(outward, edge.center() - QPointF(*projection.center)) < 0:
            outward = -outward
        if axis < 2 and abs(outward.y()) < 0.2 and outward.x() < 0 and camera.tilt < 80:
            continue  # it runs upward on the left, where z has its labels
        reach = _draw_tick_labels(sketch, marks, ticks[axis].labels, outward, taken)
        _draw_name(sketch, edge, edge.center() + outward * (reach + _LINE_HEIGHT / 2 + 2), axes.names[axis])


def canvas_points(places: Floats) -> list[QPointF]:
    return [QPointF(x, y) for x, y in places.tolist()]


def _draw_tick_labels(
    sketch: Sketch, marks: list[QPointF], labels: list[str], outward: QPointF, taken: list[QRectF]
) -> float:
    """Draw the labels that have room, and add their places to `taken`. Return how far out they reach."""
    reach = 0.0
    for mark, label in zip(marks, labels, strict=True):
        sketch.line(mark, mark + outward * _TICK_LENGTH, theme.colors.muted, 0.8)
        rect = QRectF(0, 0, text_width(label), _LINE_HEIGHT)
        thickness = abs(outward.x()) * rect.width() + abs(outward.y()) * rect.height()
        rect.moveCenter(mark + outward * (_TICK_LENGTH + 1 + thickness / 2))
        reach = max(reach, _TICK_LENGTH + 1 + thickness)
        if not any(map(rect.intersects, taken)):
            sketch.text(rect, label)
            taken.append(rect.adjusted(-3, 0, 3, 0))
    return reach


def _draw_name(sketch: Sketch, edge: QLineF, center: QPointF, name: str) -> None:
    """Write an axis's name parallel to its edge, and never upside down."""
    length = max(edge.length(), 120)
    sketch.painter.save()
    sketch.painter.translate(center)
    sketch.painter.rotate((90 - edge.angle()) % 180 - 90)
    sketch.text(QRectF(-length / 2, -_LINE_HEIGHT / 2, length, _LINE_HEIGHT), name, color=theme.colors.text)
    sketch.painter.restore()
