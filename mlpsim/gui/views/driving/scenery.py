"""The road in color, with a sky, hills and trees around it. The network sees none of those three."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient

from mlpsim.data.generators.roads.camera import HEIGHT, RoadCamera, driver_view
from mlpsim.data.scaling import Floats
from mlpsim.experiment.driving.trip import Trip
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.gui.views.driving.road_view import polygon

_GROUND_PIXELS = 400, 110  # whatever the view's size, since they are most of a frame's cost
_HORIZON = 0.3  # of the view's height
_HAZE, _SKY = np.array([0.80, 0.86, 0.9]), np.array([0.42, 0.63, 0.9])
_HILLS, _LEAVES, _BARK = np.array([(0.56, 0.68, 0.72), (0.16, 0.36, 0.17), (0.33, 0.25, 0.17)])
_TREE_SPACING, _TREES_AHEAD = 9, 88


@dataclass(frozen=True)
class Lens:
    """Places what lies ahead of the car in a view."""

    area: QRectF

    @property
    def horizon(self) -> float:
        return _HORIZON * self.area.height()

    @property
    def scale(self) -> float:
        """The pixels for a tangent of 1, chosen so that all that the network sees fits."""
        return min(self.area.width() / 1.3, (self.area.height() - self.horizon) / 0.5)

    def place(self, ahead: Floats, aside: Floats) -> tuple[Floats, Floats]:
        return self.area.width() / 2 + self.scale * aside / ahead, self.horizon + self.scale * HEIGHT / ahead


def draw_scenery(sketch: Sketch, lens: Lens, trip: Trip) -> None:
    light = min(trip.conditions.light * trip.road.daylight(trip.car.along), 1.1)
    sketch.painter.setPen(Qt.PenStyle.NoPen)
    _draw_sky(sketch, lens, trip.car.heading, light)
    ground = lens.area.adjusted(0, lens.horizon, 0, 0)
    camera = RoadCamera(*_GROUND_PIXELS, ground.width() / 2 / lens.scale, 0, ground.height() / lens.scale)
    colors = np.ascontiguousarray(driver_view(trip.road, trip.car, trip.conditions, camera))
    image = QImage(colors.data, camera.width, camera.height, 3 * camera.width, QImage.Format.Format_RGB888)
    sketch.image(ground, image.convertToFormat(QImage.Format.Format_RGB32), smooth=True)
    _draw_trees(sketch, lens, trip, light)


def _lit(color: Floats, light: float) -> QColor:
    return QColor.fromRgbF(*np.clip(color * light, 0, 1).tolist())


def _draw_sky(sketch: Sketch, lens: Lens, heading: float, light: float) -> None:
    width, sky = lens.area.width(), QLinearGradient(0, 0, 0, lens.horizon)
    sky.setStops([(0, _lit(_SKY, light)), (1, _lit(_HAZE, light))])
    sketch.painter.fillRect(QRectF(0, 0, width, lens.horizon + 1), sky)
    x = np.linspace(0, width, 60)
    bearing = heading + np.arctan((x - width / 2) / lens.scale)
    rise = 0.045 + 0.022 * np.sin(5 * bearing) + 0.012 * np.sin(13 * bearing + 1)
    sketch.painter.setBrush(_lit(_HILLS, light))
    sketch.painter.drawPolygon(polygon(np.r_[0, x, width], lens.horizon + 1 - lens.scale * np.r_[0, rise, 0]))


def _draw_trees(sketch: Sketch, lens: Lens, trip: Trip, light: float) -> None:
    """Draw the trees, the far ones first. The road's texture says where each stands, so it stays put."""
    road, car, painter = trip.road, trip.car, sketch.painter
    first = int(car.along // _TREE_SPACING)
    for number in range(first + _TREES_AHEAD // _TREE_SPACING, first, -1):
        side, size = road.texture[number % len(road.texture), :2].tolist()
        x, y, _ = road.place(number * _TREE_SPACING, np.copysign(8, side) + 9 * side)
        ahead, aside = car.seen(np.array(x), np.array(y))
        if ahead < 4:
            continue
        left, foot = map(float, lens.place(ahead, aside))
        metre, haze = lens.scale / float(ahead) * (1 + 0.25 * size), min(float(ahead) / _TREES_AHEAD, 1) ** 2
        painter.setBrush(_lit(_BARK + (_HAZE - _BARK) * haze, light))
        painter.drawRect(QRectF(left - 0.15 * metre, foot - 2 * metre, 0.3 * metre, 2 * metre))
        painter.setBrush(_lit(_LEAVES + (_HILLS - _LEAVES) * haze, light))
        painter.drawEllipse(QPointF(left, foot - 3.2 * metre), 1.4 * metre, 1.8 * metre)
