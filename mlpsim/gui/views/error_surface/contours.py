"""Plots the error surface as filled contours, with the run's path and the descents on it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QImage

from mlpsim.experiment.error_surface.computation import SurfaceResult
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.plot import Plot
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.gui.views.error_surface import descriptions, shading, strokes
from mlpsim.gui.views.error_surface.controller import start_descents, surface_for
from mlpsim.gui.views.error_surface.strokes import canvas_points
from mlpsim.network.activations import Floats

_KEY_STEPS = 20  # presses of an arrow key from one side to the other
_KEY_WIDTH = 400
_AXES_WIDTH, _AXES_HEIGHT = 76, 41  # what the axes and margins add to the square
_MOST_PIXELS = 2048  # along a side of the picture, however far the user zooms in


class SurfaceView(Plot):
    options = ("reach", "surface_3d")
    surface: SurfaceResult | None = None
    _shaded: tuple[object, QImage] | None = None

    def prepare(self, frame: Frame) -> None:
        self.surface = surface_for(self, frame)

    def heading(self) -> tuple[str, str]:
        return "Error surface", "click to start descents there"

    def subject(self) -> object:
        return super().subject(), self.frame.display.reach

    def empty_text(self) -> str:
        return "" if self.surface else descriptions.MEASURING

    def axis_names(self) -> tuple[str, str]:
        return descriptions.axis_names(self.frame, self.surface) if self.surface else ("", "")

    def left_axis_width(self) -> float:
        return 60

    def graph_area(self) -> QRectF:
        """Return an area in which the plane is square, with room for the note beneath."""
        room = self.area.adjusted(0, 16, 0, -descriptions.note_height(self.surface, self.area.width()))
        side = max(min(room.width() - _AXES_WIDTH, room.height() - _AXES_HEIGHT), 10)
        area = QRectF(0, 0, side + _AXES_WIDTH, side + _AXES_HEIGHT)
        area.moveCenter(room.center())
        return area

    def plot(self) -> None:
        assert self.surface
        u, v, half = self.surface.contours.extent
        self.set_ranges((u - half, u + half), (v - half, v + half))

    def to_plane(self, point: QPointF) -> Floats:
        place = self.to_data(point)
        return np.array([place.x(), place.y()])

    def draw_margins(self, sketch: Sketch) -> None:
        assert self.surface
        graph, width = self.graph_area(), self.area.width()
        key_line = QRectF(QPointF(max(min(graph.left(), width - _KEY_WIDTH), 0), 0), QPointF(width, 16))
        descriptions.draw_key(sketch, key_line, self.frame, self.surface)
        descriptions.draw_note(sketch, QPointF(0, graph.bottom()), width, self.surface)

    def annotate(self, sketch: Sketch) -> None:
        surface, rect, whole = self.surface, self.inside, self.rect_to_canvas(*self.whole_ranges)
        assert surface
        with sketch.clipped(rect):
            sketch.image(whole, self._picture(surface, whole.width()))
            self._draw_paths(sketch, surface)
        sketch.box(rect, edge=theme.colors.border)
        if self.by_keys and self.pointer is not None:
            for way in (QPointF(8, 0), QPointF(0, 8)):
                sketch.line(self.pointer - way, self.pointer + way, theme.colors.text, 1.5)
        self.spots.append(Spot("plane", rect, self._about, lambda: None))

    def click(self, point: QPointF) -> None:
        if self.surface and self.inside.contains(point):
            start_descents(self, self.to_plane(point))

    def move_pointer(self, way: QPointF) -> bool:
        """Move the pointer freely over the plane, and with Shift in finer steps."""
        fine = QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
        here = self.inside.center() if self.pointer is None else self.pointer
        there = here + way * (self.inside.width() / _KEY_STEPS / (5 if fine else 1))
        if inside := self.inside.contains(there):
            self.point_at(there, by_keys=True)
        return inside

    def _picture(self, surface: SurfaceResult, width: float) -> QImage:
        pixels = min(round(width * theme.zoom * self.devicePixelRatioF()), _MOST_PIXELS)
        look = surface.contours, theme.colors, pixels
        if self._shaded is None or self._shaded[0] != look:
            self._shaded = look, shading.shaded(surface.contours, pixels)
        return self._shaded[1]

    def _draw_paths(self, sketch: Sketch, surface: SurfaceResult) -> None:
        path = canvas_points(self, surface.path)
        (now,) = canvas_points(self, descriptions.present_point(self.frame, surface)[None])
        past = descriptions.points_passed(self.frame, surface)
        tracks = strokes.shown_tracks(surface, self.frame.display)
        strokes.draw_line(sketch, [now, *path[past:]], theme.colors.muted, 0.8)
        strokes.draw_line(sketch, [*path[:past], now], theme.colors.training, 1 if tracks else 1.7)
        strokes.draw_epochs(sketch, path[:past])
        strokes.draw_first_weights(sketch, path[0])
        strokes.draw_present_weights(sketch, now)
        for kind, track in tracks.items():
            strokes.draw_track(sketch, canvas_points(self, track.points), kind)
        if surface.request.start:
            strokes.draw_descent_start(sketch, canvas_points(self, np.array([surface.request.start]))[0])

    def _about(self, pointer: QPointF) -> str:
        if self.surface is None:
            return ""
        on_canvas = partial(canvas_points, self)
        return descriptions.about_point(self.frame, self.surface, self.to_plane(pointer), pointer, on_canvas)
