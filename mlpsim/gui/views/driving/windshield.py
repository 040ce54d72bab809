"""The driver's view, with where the teacher and the network would each steer."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen

from mlpsim.data.generators.roads.camera import SENSOR
from mlpsim.data.generators.roads.car import LOOK_AHEAD, SHARPEST, SPEED, curvature_of
from mlpsim.experiment.driving.drive_session import BUTTONS, DriveSession
from mlpsim.experiment.driving.lesson import ENOUGH_SECONDS
from mlpsim.experiment.pruning import is_trained
from mlpsim.gui import theme
from mlpsim.gui.views.drawing import hints
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import CENTER, LEFT, Sketch, text_width
from mlpsim.gui.views.driving.road_view import RoadView, polygon
from mlpsim.gui.views.driving.scenery import Lens, draw_scenery

# These lie on the scenery, which is the same in either theme.
_WHITE, _SHADE = "#ffffff", QColor(15, 18, 24, 175)
_NETWORK, _ALARM = theme.DARK.positive, theme.LIGHT.wrong
_ALARM_METRES = 1.5 * SPEED


class WindshieldView(RoadView):
    def heading(self) -> tuple[str, str]:
        return "Simulated road", "blue: the network; dashed: the teacher"

    def draw_drive(self, sketch: Sketch, driving: DriveSession) -> None:
        area, lens, drive = self.area, Lens(self.area), driving.drive
        car = drive.trip.car
        sketch.painter.setClipRect(area)
        draw_scenery(sketch, lens, drive.trip)
        side = "right" if car.offset > 0 else "left"
        where = f"{SPEED * 3.6:.0f} km/h, {abs(car.offset):.2f} m {side} of the lane's center"
        self.spots.append(Spot("road", area, where))
        _draw_sensor(sketch, lens)
        _draw_path(sketch, lens, curvature_of(driving.sight.unit), QPen(QColor(_NETWORK), 5))
        _draw_path(sketch, lens, driving.teacher, QPen(QColor(_WHITE), 2, Qt.PenStyle.DashLine))
        _draw_wheel(sketch, QPointF(area.right() - 40, area.bottom() - 40), drive.curvature)
        status = hints.as_shown(_status_text(driving, self.frame.locked))
        _draw_sign(sketch, QPointF(area.center().x(), 20), status, _SHADE)
        if driving.moving and drive.departures and car.along - drive.departures[-1].along < _ALARM_METRES:
            sketch.box(area, edge=_ALARM, width=8)
            _draw_sign(sketch, QPointF(area.center().x(), 50), "Left the lane, and was put back", _ALARM)


def _status_text(driving: DriveSession, locked: frozenset[str]) -> str:
    driver, seconds = driving.drive.driver, driving.lesson_seconds
    if not driving.moving:
        if {BUTTONS["autopilot"], BUTTONS["you"]} <= locked:  # the walkthrough says what to press
            return "Parked."
        run = driving.evaluation.run
        if seconds >= ENOUGH_SECONDS or (not seconds and is_trained(run)) or run.begun:
            return "Parked. Press Network drives."
        return "Parked. Choose a teacher, and let it drive for 30 seconds."
    if driver == "network":
        how_to_take_over = "" if BUTTONS["you"] in locked else " Press ← or → to steer."
        return f"The network is driving.{how_to_take_over}"
    who = "Steer with ← and →." if driver == "you" else "The autopilot drives."
    if not driving.learning:
        return f"{who} Only backpropagation learns here."
    if seconds >= ENOUGH_SECONDS:
        return f"{who} {seconds:.0f} s learned: try the network!"
    return f"{who} Learning: {int(seconds)} of about {ENOUGH_SECONDS} s"


def _draw_sign(sketch: Sketch, middle: QPointF, text: str, fill: QColor | str) -> None:
    rect = QRectF(0, 0, min(text_width(text, 13, True) + 22, 2 * middle.x() - 8), 25)
    rect.moveCenter(middle)
    sketch.box(rect, fill, radius=12)
    sketch.text(rect, text, CENTER, _WHITE, 13, bold=True)


def _draw_sensor(sketch: Sketch, lens: Lens) -> None:
    scale = lens.scale
    left, top = lens.area.center().x() - scale * SENSOR.across, lens.horizon + scale * SENSOR.top
    rect = QRectF(left, top, 2 * scale * SENSOR.across, scale * (SENSOR.bottom - SENSOR.top))
    sketch.box(rect, edge=theme.faded(_WHITE, 0.55))
    sketch.text(QRectF(left + 5, top + 2, 90, 14), "camera", LEFT, _WHITE)


def _draw_path(sketch: Sketch, lens: Lens, curvature: float, pen: QPen) -> None:
    ahead = np.geomspace(2.5, LOOK_AHEAD, 14)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    sketch.painter.setPen(pen)
    sketch.painter.drawPolyline(polygon(*lens.place(ahead, curvature * ahead**2 / 2)))


def _draw_wheel(sketch: Sketch, center: QPointF, curvature: float) -> None:
    painter = sketch.painter
    painter.save()
    painter.translate(center)
    painter.rotate(120 * curvature / SHARPEST)
    sketch.box(QRectF(-32, -32, 64, 64), _SHADE, radius=32)
    sketch.box(QRectF(-24, -24, 48, 48), edge=_WHITE, radius=24, width=5)
    sketch.line(QPointF(-24, 0), QPointF(24, 0), _WHITE, 5)
    sketch.line(QPointF(0, 0), QPointF(0, 24), _WHITE, 5)
    painter.restore()
