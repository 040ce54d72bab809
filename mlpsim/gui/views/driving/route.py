"""The road from above with the car's track, and under it the car's place in the lane."""

from collections.abc import Callable
from itertools import groupby

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.data.generators.roads.car import Car
from mlpsim.data.generators.roads.road import LANE_WIDTH
from mlpsim.experiment.driving.drive import Drive
from mlpsim.experiment.driving.drive_session import DriveSession
from mlpsim.gui import theme
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, square
from mlpsim.gui.views.driving.road_view import RoadView, polygon

_BEHIND, _AHEAD = 300, 130  # metres
_LANE_HEIGHT = 52


class RouteView(RoadView):
    zoomable = True
    zoom_adds_detail = False

    def heading(self) -> tuple[str, str]:
        return "Map", "blue: the network"

    def draw_drive(self, sketch: Sketch, driving: DriveSession) -> None:
        lane = QRectF(0, self.area.bottom() - _LANE_HEIGHT - 5, self.area.width() - 6, _LANE_HEIGHT)
        self._draw_map(sketch, driving.drive, QRectF(0, 0, self.area.width(), lane.top() - 24))
        self._draw_lane(sketch, driving.drive, lane)

    def _draw_map(self, sketch: Sketch, drive: Drive, room: QRectF) -> None:
        car, painter = drive.trip.car, sketch.painter
        scale = room.height() / (_BEHIND + _AHEAD) * 1.15
        here = QPointF(room.center().x(), room.top() + 0.3 * room.height())
        road = drive.trip.road.stretch(car.along - 2 * _BEHIND, car.along + 2 * _AHEAD)
        shown = slice(-int(road.along[0]) % 6, None, 6)  # the same points from frame to frame
        about = f"Road {drive.trip.road.seed}, {car.along:,.0f} m from its start"
        self.spots.append(Spot("map", room, about))
        painter.save()
        painter.setClipRect(room)
        line = polygon(here.x() + scale * (road.x[shown] - car.x), here.y() - scale * (road.y[shown] - car.y))
        sketch.polyline(line.toList(), theme.colors.border, 9)
        self._draw_track(
            sketch, drive, lambda then: here + QPointF(then.x - car.x, car.y - then.y) * scale, room, "map"
        )
        painter.translate(here)
        painter.rotate(np.degrees(car.heading))
        sketch.box(QRectF(), theme.colors.text, theme.colors.card)
        painter.drawPolygon([QPointF(0, -9), QPointF(6, 6), QPointF(0, 3), QPointF(-6, 6)])
        painter.restore()
        foot = room.bottomLeft() + QPointF(2, -3)
        sketch.line(foot, foot + QPointF(100 * scale, 0), theme.colors.muted)
        sketch.text(QRectF(foot.x(), foot.y() - 16, 60, 14), "100 m", LEFT)
        if drive.departures:
            key = QRectF(0, foot.y() - 16, room.width() - 6, 14)
            sketch.text(key, "× departure", RIGHT, theme.colors.wrong)

    def _draw_lane(self, sketch: Sketch, drive: Drive, lane: QRectF) -> None:
        car, words = drive.trip.car, QRectF(lane.left(), lane.top() - 21, lane.width(), 14)
        sketch.text(words, "Place in lane", LEFT)
        off = f"{abs(car.offset):.1f} m {'right' if car.offset > 0 else 'left'}"
        sketch.text(words, off if round(car.offset, 1) else "centered", RIGHT)
        sketch.box(lane, theme.colors.grid)
        right, middle, pace = lane.right(), lane.center().y(), lane.width() / _BEHIND
        sketch.line(QPointF(lane.left(), middle), QPointF(right, middle), theme.colors.border)
        about = f"The last {_BEHIND} m. The lane's left edge is at the top, and its right edge at the bottom."
        self.spots.append(Spot("lane", lane, about))

        def place(then: Car) -> QPointF:
            across = min(max(then.offset / LANE_WIDTH, -0.5), 0.5)
            return QPointF(right - (car.along - then.along) * pace, middle + across * _LANE_HEIGHT)

        self._draw_track(sketch, drive, place, lane.adjusted(0, -1, 1, 1), "lane")
        sketch.box(square(place(car), 7), theme.colors.text, radius=4)

    def _draw_track(
        self, sketch: Sketch, drive: Drive, place: Callable[[Car], QPointF], room: QRectF, part: str
    ) -> None:
        for by_network, traces in groupby(drive.track, lambda trace: trace.driver == "network"):
            cars = [trace.car for trace in traces]
            color, width = (theme.colors.positive, 2.2) if by_network else (theme.colors.muted, 1)
            sketch.polyline([place(car) for car in cars], color, width)
        for car in drive.departures:
            if room.contains(point := place(car)):
                cross = square(point, 8)
                sketch.line(cross.topLeft(), cross.bottomRight(), theme.colors.wrong, 2)
                sketch.line(cross.bottomLeft(), cross.topRight(), theme.colors.wrong, 2)
                self.spots.append(_departure(car, cross, part))


def _departure(car: Car, cross: QRectF, part: str) -> Spot:
    about = f"Left the lane to the {'right' if car.offset > 0 else 'left'}, at {car.along:,.0f} m"
    return Spot(("departure", car.along, part), cross.adjusted(-3, -3, 3, 3), about)
