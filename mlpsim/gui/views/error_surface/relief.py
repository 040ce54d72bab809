"""Shows the error surface in three dimensions, with the run's path and the descents lying on it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.error_surface.computation import SurfaceResult
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.gui.views.error_surface import descriptions, shading, strokes
from mlpsim.gui.views.error_surface.controller import start_descents, surface_for
from mlpsim.gui.views.relief.axes import BoxAxes, canvas_points
from mlpsim.gui.views.relief.geometry import ScreenProjection
from mlpsim.gui.views.relief.view import KEY_HEIGHT, Relief, ReliefView
from mlpsim.network.activations import Floats

_FARTHEST = 6  # in half widths of the box; a diverging path is brought this near
_PIECE_LENGTH, _MOST_PIECES = 0.025, 800  # into which a path is cut, so that it follows the surface
_OPACITY_WHEN_HIDDEN = 0.35


class SurfaceReliefView(ReliefView):
    options = ("reach", "surface_3d")
    surface: SurfaceResult | None = None

    def prepare(self, frame: Frame) -> None:
        self.surface = surface_for(self, frame)

    def heading(self) -> tuple[str, str]:
        return "Error surface", "drag to turn; click to start descents there"

    def room(self) -> QRectF:
        return super().room().adjusted(0, 0, 0, -descriptions.note_height(self.surface, self.area.width()))

    def draw(self, sketch: Sketch) -> None:
        if self.surface is None:
            sketch.paragraph(self.area, descriptions.MEASURING)
            return
        super().draw(sketch)
        key_line = QRectF(0, 0, self.area.width(), KEY_HEIGHT - 2)
        descriptions.draw_key(sketch, key_line, self.frame, self.surface)
        descriptions.draw_note(sketch, self.room().bottomLeft(), self.area.width(), self.surface)

    def relief_source(self) -> object:
        return self.surface and self.surface.contours

    def make_relief(self) -> Relief:
        assert self.surface
        contours = self.surface.contours
        u, v, half = contours.extent
        low, high = contours.levels[0], contours.levels[-1]
        if low == high:
            high = 2 * low or 1.0
        names = (*descriptions.axis_names(self.frame, self.surface), "training error")
        axes = BoxAxes(names, np.array([u - half, v - half, low]), np.array([u + half, v + half, high]))
        return Relief(axes, contours.heights, shading.shaded(contours, len(contours.picture)))

    def draw_on_surface(self, sketch: Sketch, projection: ScreenProjection) -> None:
        surface = self.surface
        assert surface
        now = descriptions.present_point(self.frame, surface)[None]
        past, future = np.split(surface.path, [descriptions.points_passed(self.frame, surface)])
        tracks = strokes.shown_tracks(surface, self.frame.display)
        for part in self._parts_in_sight(projection, np.vstack([now, future])):
            strokes.draw_line(sketch, part, theme.colors.muted, 0.8)
        for part in self._parts_in_sight(projection, np.vstack([past, now])):
            strokes.draw_line(sketch, part, theme.colors.training, 1 if tracks else 1.7)
        strokes.draw_epochs(sketch, self._points_in_sight(projection, past))
        for point in self._points_in_sight(projection, past[:1]):
            strokes.draw_first_weights(sketch, point)
        self._draw_present_weights(sketch, projection, now)
        for kind, track in tracks.items():
            for part in self._parts_in_sight(projection, track.points):
                strokes.draw_stroke(sketch, part, kind)
            strokes.draw_steps(sketch, self._points_in_sight(projection, track.points[:-1]), kind)
            for point in self._points_in_sight(projection, track.points[-1:]):
                strokes.draw_shape(sketch, point, kind, strokes.LAST_STEP_RADIUS)
        if surface.request.start:
            for point in self._points_in_sight(projection, np.array([surface.request.start])):
                strokes.draw_descent_start(sketch, point)

    def about_surface(self, pointer: QPointF) -> str:
        projection, point = self.projection, self.values_under(pointer)
        if self.surface is None or projection is None or point is None:
            return ""

        def on_canvas(points: Floats) -> list[QPointF]:
            lifted = projection.field.lifted(self._in_box(points))
            return canvas_points(
                np.where(projection.sees(lifted)[:, None], projection.to_canvas(lifted), -1e6)
            )

        return descriptions.about_point(self.frame, self.surface, point, pointer, on_canvas)

    def takes_double_click(self, position: QPointF) -> bool:
        return self.values_under(self.from_widget(position)) is not None or super().takes_double_click(
            position
        )

    def click(self, point: QPointF) -> None:
        if self.surface and (start := self.values_under(point)) is not None:
            start_descents(self, start)

    def _draw_present_weights(self, sketch: Sketch, projection: ScreenProjection, now: Floats) -> None:
        """Mark the weights on show. This one mark shows faintly through the surface, so it is never lost."""
        point = projection.field.lifted(self._in_box(now))
        if np.abs(point[:, :2]).max() <= 1:
            sketch.painter.setOpacity(1 if projection.sees(point)[0] else _OPACITY_WHEN_HIDDEN)
            strokes.draw_present_weights(sketch, canvas_points(projection.to_canvas(point))[0])
            sketch.painter.setOpacity(1)

    def _in_box(self, points: Floats) -> Floats:
        places = self.relief.axes.to_box(np.nan_to_num(points, nan=1e30).clip(-1e30, 1e30))
        return np.asarray(places / np.maximum(np.abs(places).max(axis=1, keepdims=True) / _FARTHEST, 1))

    def _points_in_sight(self, projection: ScreenProjection, points: Floats) -> list[QPointF]:
        lifted = projection.field.lifted(self._in_box(points))
        return canvas_points(projection.to_canvas(lifted[projection.sees(lifted)]))

    def _parts_in_sight(self, projection: ScreenProjection, path: Floats) -> list[list[QPointF]]:
        """Lay a path through the plane onto the surface, and return its stretches that are not hidden."""
        corners = self._in_box(path)
        traveled = np.r_[0, np.cumsum(np.hypot(*np.diff(corners, axis=0).T))]
        pieces = min(int(traveled[-1] / _PIECE_LENGTH), _MOST_PIECES)
        stops = np.union1d(traveled, np.linspace(0, traveled[-1], pieces + 1))
        places = np.column_stack([np.interp(stops, traveled, each) for each in corners.T])
        lifted = projection.field.lifted(places)
        points = canvas_points(projection.to_canvas(lifted))
        changes = np.flatnonzero(np.diff(np.r_[False, projection.sees(lifted), False]))
        return [points[start:end] for start, end in changes.reshape(-1, 2).tolist() if end - start > 1]
