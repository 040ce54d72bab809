"""The view of Braitenberg's vehicles."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QRadialGradient

from mlpsim.experiment.classics.exhibits import VEHICLES
from mlpsim.gui import theme
from mlpsim.gui.views.classics.exhibit_view import LINE, ExhibitView, Scales, dot, side_by_side, titled, write
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import ARROWS, Spot
from mlpsim.gui.views.drawing.sketch import CENTER, Sketch, fitted, square
from mlpsim.learning.classics.vehicles import HEIGHT, STEP_SECONDS, WIDTH, Vehicles, wheel_speeds

_LIGHT_COLOR = "#ffc21a"
_KEY_STEP = 0.5
# Braitenberg's own names, by whether the wires are crossed and by their sign.
_NAMES = {
    (False, "excite"): "Vehicle 2a, fear",
    (True, "excite"): "Vehicle 2b, aggression",
    (False, "inhibit"): "Vehicle 3a, love",
    (True, "inhibit"): "Vehicle 3b, the explorer",
}


class VehiclesView(ExhibitView[Vehicles]):
    exhibit = VEHICLES
    _floor: Scales
    _is_dragging = False

    def heading(self) -> tuple[str, str]:
        return "Braitenberg vehicles", "two wires join two light sensors to two wheels; drag the light"

    def status(self) -> str:
        state = self.state
        distance, speed = state.distances(self.frame.display.light).mean(), state.wheels.mean()
        seconds = state.steps * STEP_SECONDS
        return f"After {seconds:.0f} s: mean distance from the light {distance:.1f}, mean speed {speed:.1f}."

    def drags_at(self, point: QPointF) -> bool:
        spot = self.spot_at(point)
        return spot is not None and spot.name == "light"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_left_button = event.button() == Qt.MouseButton.LeftButton
        self._is_dragging = is_left_button and self.drags_at(event.position() / theme.zoom)
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self._is_dragging and self.gesture is not None:
            offset = event.position() / theme.zoom - self._floor.rect.center()
            self._move_light(complex(offset.x(), -offset.y()) * WIDTH / self._floor.rect.width())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            way = ARROWS[event.key()]
            self._move_light(self.editor.frame.display.light + _KEY_STEP * complex(way.x(), -way.y()))
        else:
            super().keyPressEvent(event)

    def shows_tooltip_at(self, point: QPointF) -> bool:
        return self.gesture is None

    def _move_light(self, place: complex) -> None:
        x, y = min(max(place.real, -WIDTH / 2), WIDTH / 2), min(max(place.imag, -HEIGHT / 2), HEIGHT / 2)
        self.editor.show({"light_x": x, "light_y": y})

    def draw_exhibit(self, sketch: Sketch, room: QRectF) -> None:
        left, right = side_by_side(room, 74, 26)
        self._floor = Scales(fitted(WIDTH / HEIGHT, left), (-WIDTH / 2, WIDTH / 2), (-HEIGHT / 2, HEIGHT / 2))
        sketch.box(self._floor.rect, theme.colors.window, radius=6)
        with sketch.clipped(self._floor.rect):
            self._draw_floor(sketch, self._floor)
        options = self.frame.display
        name = _NAMES[options.wires_crossed, options.wire_sign]
        self._draw_wiring(sketch, titled(sketch, right, name, CENTER))

    def _draw_floor(self, sketch: Sketch, floor: Scales) -> None:
        state, light = self.state, self.frame.display.light
        center, unit = floor.point(light.real, light.imag), floor.rect.width() / WIDTH
        glow = QRadialGradient(center, 5 * unit)
        for place, opacity in ((0, 0.75), (0.25, 0.35), (0.6, 0.1), (1, 0)):
            glow.setColorAt(place, theme.faded(_LIGHT_COLOR, opacity))
        sketch.painter.fillRect(floor.rect, glow)
        dot(sketch, center, 0.55 * unit, _LIGHT_COLOR, theme.colors.text)
        for number, trail in enumerate(state.trails.T):
            color = theme.class_color(number + 1)
            for part in np.split(
                trail, np.flatnonzero(np.abs(np.diff(trail)) > 1) + 1
            ):  # at the floor's edges
                floor.curve(sketch, part.real, part.imag, color, 1.3)
            sketch.painter.save()
            sketch.painter.translate(floor.point(trail[-1].real, trail[-1].imag))
            sketch.painter.rotate(90 - math.degrees(state.headings[number]))
            self._draw_vehicle(sketch, 0.3 * unit, color)
            sketch.painter.restore()
        about = "The light. Drag it, or hold Shift and press an arrow key."
        self.spots.append(Spot("light", square(center, max(unit, 24)), about))

    def _draw_vehicle(self, sketch: Sketch, size: float, color: str) -> None:
        """Draw a vehicle that faces up, around the painter's origin. `size` is half of its width."""
        colors, options = theme.colors, self.frame.display
        body = QRectF(-0.75 * size, -1.1 * size, 1.5 * size, 2.2 * size)
        sketch.box(body, colors.card, color, 0.3 * size, max(0.04 * size, 1.6))
        wire = scale.sign_color(1 if options.wire_sign == "excite" else -1)
        for side in (-1, 1):
            sensor = QPointF(0.5 * side * size, -1.1 * size)
            motor = QPointF(0.5 * size * (-side if options.wires_crossed else side), 0.6 * size)
            sketch.polyline([sensor, motor, QPointF(1.6 * motor.x(), motor.y())], wire, max(0.05 * size, 1))
            dot(sketch, sensor, 0.45 * size, _LIGHT_COLOR, colors.text if size > 20 else None)
            wheel = QRectF(0, 0, 0.32 * size, 0.9 * size)
            wheel.moveCenter(QPointF(0.92 * side * size, 0.6 * size))
            sketch.box(wheel, colors.text, radius=0.1 * size)

    def _draw_wiring(self, sketch: Sketch, room: QRectF) -> None:
        """Draw the first vehicle large, with what its sensors see and how fast its wheels turn."""
        options, center = self.frame.display, room.center()
        size, excites = min(room.width() / 3, (room.height() - 4 * LINE) / 3), options.wire_sign == "excite"
        sketch.painter.save()
        sketch.painter.translate(center)
        self._draw_vehicle(sketch, size, theme.class_color(1))
        sketch.painter.restore()
        readings = self.state.readings(options.light)
        speeds = wheel_speeds(readings, options.wires_crossed, excites)
        for name, values, way in (("light", readings[0], -1), ("speed", speeds[0], 1)):
            line = QRectF(
                room.left(), center.y() + way * (1.4 * size + LINE / 2) - LINE / 2, room.width(), LINE
            )
            write(sketch, line.translated(0, way * LINE), name)
            for side, value in zip((-1, 1), values, strict=True):
                place = square(QPointF(center.x() + side * max(0.7 * size, 20), line.center().y()), 40)
                write(sketch, place, f"{value:.2f}", color=theme.colors.text, size=13)
        body = square(center, 2 * size)
        cross = partial(self.editor.show, {"wires_crossed": not options.wires_crossed})
        about = f"More light makes a wheel {'faster' if excites else 'slower'}. A click exchanges the wires."
        self.spots.append(Spot("wires", body, about, cross))
