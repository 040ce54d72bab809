"""A plot whose points are examples, which can be hovered and selected."""

from bisect import bisect
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from mlpsim.data.scaling import Floats
from mlpsim.gui import theme
from mlpsim.gui.icons import SHAPES, IconName, placed
from mlpsim.gui.views.drawing import hints
from mlpsim.gui.views.drawing.plot import Legend, Plot
from mlpsim.gui.views.drawing.sketch import Sketch, square
from mlpsim.gui.views.examples.fields import target_names
from mlpsim.gui.views.network.descriptions import about_example

MARKS: tuple[IconName, ...] = ("circle", "square", "triangle", "diamond")  # classes differ in shape too
_MOST_DRAWN = 3000
_RADII = (6, 3.4, 2.2)  # among few, hundreds and thousands of points


def class_mark(number: int) -> IconName:
    """Return a class's shape. Once the colors repeat, each comes with another shape than before."""
    return MARKS[(number + number // len(theme.CLASS_COLORS)) % len(MARKS)]


class Points(NamedTuple):
    rows: NDArray[np.int64]  # in the dataset
    x: Floats
    y: Floats


class PointMarker(NamedTuple):
    shape: IconName
    radius: float
    rgb: int
    hollow: bool
    background: str
    ring: str | None = None  # the color of the ring around an example with a wrong label

    def draw(self, painter: QPainter, x: float, y: float) -> None:
        color, background, radius = QColor(self.rgb), QColor(self.background), self.radius
        painter.setBrush(background if self.hollow else color)
        painter.setPen(QPen(color, 1.3) if self.hollow else QPen(background, 0.7))
        painter.drawPolygon(placed(SHAPES[self.shape].filled, QPointF(x, y), 2.2 * radius))
        if self.ring:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(QColor(self.ring), 1.5))
            painter.drawEllipse(QPointF(x, y), radius + 3, radius + 3)


class PointsPlot(Plot):
    _drawn: tuple[object, QPixmap] | None = None

    def points(self) -> Points:
        raise NotImplementedError

    @property
    def target(self) -> int:
        """The target that is plotted, of several numbers: that of the selected output, or else the first."""
        unit, layers = self.frame.unit, self.frame.evaluation.network.layers
        is_output = unit is not None and unit.layer == len(layers) - 1
        return unit.number if unit and is_output and self.frame.problem.coding.numbers else 0

    @property
    def target_name(self) -> str:
        return target_names(self.frame.problem.coding)[self.target]

    def of_target(self, values: NDArray[Any]) -> NDArray[Any]:
        return values[:, self.target] if values.ndim > 1 else values

    def caption(self, usual: str) -> str:
        several = self.frame.problem.coding.numbers
        return f"{self.target_name}; click an output for another target" if several else usual

    def class_legend(self) -> Legend:
        classes = self.frame.problem.coding.classes
        return [(class_mark(i), theme.class_color(i), name) for i, name in enumerate(classes)]

    def about_place(self, place: QPointF) -> str:
        return ""

    def color_of(self, row: int) -> QColor:
        problem = self.frame.problem
        if problem.coding.classes:
            return QColor(theme.class_color(problem.labels[row]))
        return QColor(theme.colors.validation if problem.split[row] else theme.colors.training)

    def annotate(self, sketch: Sketch) -> None:
        rows, places = self._places()
        if not len(rows):
            return
        if sketch.painter.paintEngine().type() == sketch.painter.paintEngine().Type.Raster:
            self.draw_as_pixels(sketch.painter, rows, places)
        else:
            self._draw_points(sketch.painter, rows, places)
        if not hints.is_drawing_figure():
            for x, y in places[rows == self.frame.example]:
                sketch.ring(square(QPointF(x, y), 11), 8)

    def draw_as_pixels(self, painter: QPainter, rows: NDArray[np.int64], places: Floats) -> None:
        painter.drawPixmap(QPointF(), self._pixmap(rows, places))

    def about(self, point: QPointF) -> str:
        row = self.nearest(point)
        return self.about_place(self.to_data(point)) if row is None else about_example(self.frame, row)

    def click(self, point: QPointF) -> None:
        if (row := self.nearest(point)) is not None:
            self.select_example(row)

    def move_pointer(self, way: QPointF) -> bool:
        self.point_at(self.inside.center() if self.pointer is None else self.pointer + way * 8, by_keys=True)
        return True

    def _places(self) -> tuple[NDArray[np.int64], Floats]:
        rows, x, y = self.points()
        inside, ((left, right), (bottom, top)) = self.inside, self.graph.viewRange()
        if self.zoom.is_active:  # otherwise a point that is out of range is shown at the edge
            is_shown = (left <= x) & (x <= right) & (bottom <= y) & (y <= top)
            rows, x, y = rows[is_shown], x[is_shown], y[is_shown]
        step = len(rows) // _MOST_DRAWN + 1
        rows, x, y = rows[::step], x[::step], y[::step]
        across = inside.left() + inside.width() * np.clip((x - left) / (right - left), 0, 1)
        down = inside.top() + inside.height() * np.clip((top - y) / (top - bottom), 0, 1)
        return np.asarray(rows, np.int64), np.stack([across, down], axis=1)

    def nearest(self, point: QPointF) -> int | None:
        rows, places = self._places()
        distances = np.hypot(*(places - (point.x(), point.y())).T)
        return int(rows[distances.argmin()]) if distances.min(initial=np.inf) < 7 else None

    def _pixmap(self, rows: NDArray[np.int64], places: Floats) -> QPixmap:
        """Return the points as a picture, which is kept while they stand still: drawing thousands is slow."""
        style = theme.colors, self.size(), self.devicePixelRatioF()
        key = (self.frame.problem, self.target, places.tobytes(), style)
        if self._drawn is None or self._drawn[0] != key:
            pixmap = QPixmap(self.size() * self.devicePixelRatioF())
            pixmap.setDevicePixelRatio(self.devicePixelRatioF() * theme.zoom)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._draw_points(painter, rows, places)
            self._drawn = key, pixmap
        return self._drawn[1]

    def _draw_points(self, painter: QPainter, rows: NDArray[np.int64], places: Floats) -> None:
        for row, (x, y) in zip(rows.tolist(), places.tolist(), strict=True):
            self.mark_of(row, len(rows)).draw(painter, x, y)

    def mark_of(self, row: int, among: int) -> PointMarker:
        problem, radius = self.frame.problem, _RADII[bisect((20, 600), among)]
        shape = class_mark(problem.labels[row] if problem.coding.classes else 0)
        is_held_out = bool(problem.split[row])
        ring = theme.colors.wrong if problem.has_wrong_label[row] else None
        return PointMarker(shape, radius, self.color_of(row).rgb(), is_held_out, theme.colors.card, ring)
