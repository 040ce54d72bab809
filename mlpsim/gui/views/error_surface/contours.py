"""The error surface as filled contours, with the run's path and the descents on it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QImage

from mlpsim.experiment.error_surface.computation import SurfaceResult
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import error_text, number
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch, fitted, square, text_width, wrapped
from mlpsim.gui.views.error_surface import shading
from mlpsim.gui.views.error_surface.axes import BOTTOM_MARGIN, LEFT_MARGIN, draw_axes, round_ticks
from mlpsim.gui.views.error_surface.findings import survey_for
from mlpsim.gui.views.error_surface.strokes import draw_line, draw_track, shown_tracks
from mlpsim.learning.pruning import flat
from mlpsim.network.activations import Floats

_NEAR = 5  # pixels within which the pointer is on a point of a path
_KEY_STEPS = 20  # presses of an arrow key from one side to the other
_FARTHEST = 30  # half-widths; Qt takes forever to dash a line that goes much further


class SurfaceView(Canvas):
    options = ("reach",)
    survey: SurfaceResult | None = None
    _rect = QRectF()
    _shaded: tuple[object, QImage] | None = None

    def present(self, frame: Frame) -> None:
        super().present(frame)
        self.survey = survey_for(self)

    def heading(self) -> tuple[str, str]:
        return "Error surface", "click to start descents there"

    def to_canvas(self, points: Floats) -> Floats:
        assert self.survey
        u, v, half = self.survey.relief.extent
        away = (points - (u, v)) / half
        away /= np.maximum(np.abs(away).max(axis=-1, keepdims=True) / _FARTHEST, 1)
        center, reach = self._rect.center(), self._rect.width() / 2
        return np.asarray(away * (reach, -reach) + (center.x(), center.y()))

    def to_plane(self, point: QPointF) -> Floats:
        assert self.survey
        u, v, half = self.survey.relief.extent
        away = (point - self._rect.center()) * (2 * half / self._rect.width())
        return np.array([u + away.x(), v - away.y()])

    def draw(self, sketch: Sketch) -> None:
        if (survey := self.survey) is None:
            sketch.paragraph(self.area, "Measuring the surface…")
            return
        area, notes = self.area, wrapped(self._note(survey), self.area.width() - 4)
        room = area.adjusted(LEFT_MARGIN, 21, -8, -BOTTOM_MARGIN - 4 - 14 * max(len(notes), 2))
        if min(room.width(), room.height()) < 10:
            return
        rect = self._rect = QRectF(fitted(1, room).toRect())
        sketch.image(rect, self._picture(survey))
        sketch.box(rect, edge=theme.colors.border)
        self._draw_axes(sketch, survey)
        for row, line in enumerate(notes):
            sketch.text(QRectF(0, rect.bottom() + BOTTOM_MARGIN + 4 + 14 * row, area.width(), 14), line)
        self._draw_key(sketch, survey)
        sketch.painter.save()
        sketch.painter.setClipRect(rect)
        self._draw_paths(sketch, survey)
        sketch.painter.restore()
        if self.by_keys and self.pointer is not None:
            for way in (QPointF(8, 0), QPointF(0, 8)):
                sketch.line(self.pointer - way, self.pointer + way, theme.colors.text, 1.5)
        self.spots.append(Spot("plane", rect, self._about, lambda: None))

    def click(self, point: QPointF) -> None:
        if self.survey and self._rect.contains(point):
            self.editor.show({"descent_start": self.to_plane(point).clip(-1e9, 1e9).tolist()})

    def move_pointer(self, way: QPointF) -> bool:
        """Freely, and with Shift in finer steps."""
        fine = QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
        here = self._rect.center() if self.pointer is None else self.pointer
        there = here + way * (self._rect.width() / _KEY_STEPS / (5 if fine else 1))
        if inside := self._rect.contains(there):
            self.point_at(there, by_keys=True)
        return inside

    def _picture(self, survey: SurfaceResult) -> QImage:
        pixels = round(self._rect.width() * theme.zoom * self.devicePixelRatioF())
        look = survey.relief, theme.colors, pixels
        if self._shaded is None or self._shaded[0] != look:
            self._shaded = look, shading.shaded(survey.relief, pixels)
        return self._shaded[1]

    def _names(self, survey: SurfaceResult) -> tuple[str, str]:
        if pair := survey.plane.pair:
            return pair[0].name(self.frame.evaluation.model), pair[1].name(self.frame.evaluation.model)
        return "first direction", "second direction"

    def _note(self, survey: SurfaceResult) -> str:
        plane, terrain, others = survey.plane, survey.terrain, len(survey.plane.origin) - 2
        if not plane.pair:
            note = f"The plane holds {sum(plane.shares):.1%} of the path."
            note += " The rest lies off it, where the error differs." * (sum(plane.shares) < 0.9995)
        elif survey.wish.along_path:
            note = "There is no path yet, so two weights are shown. Press Train."
        elif others:
            held = "weight is held as it is" if others == 1 else f"{others:,} weights are held as they are"
            note = f"The other {held} now."
        else:
            note = "These are all the weights, so this is the whole surface."
        if survey.relief.levels[0] == survey.relief.levels[-1]:
            note += " The error is the same all over" + (
                "." if survey.wish.along_path else ": try other weights."
            )
        if terrain.examples < terrain.available:
            note += f" Measured on {terrain.examples:,} of the {terrain.available:,} training examples."
        return note

    def _draw_axes(self, sketch: Sketch, survey: SurfaceResult) -> None:
        (u, v, half), most, names = survey.relief.extent, self._rect.width() / 50, self._names(survey)
        across, up = (round_ticks(middle - half, middle + half, most) for middle in (u, v))
        if not survey.plane.pair:
            names = f"{names[0]} ({survey.plane.shares[0]:.1%})", f"{names[1]} ({survey.plane.shares[1]:.1%})"
        center, stretch = self._rect.center(), self._rect.width() / 2 / half
        draw_axes(
            sketch,
            self._rect,
            {center.x() + (tick - u) * stretch: number(tick, 4) for tick in across},
            {center.y() - (tick - v) * stretch: number(tick, 4) for tick in up},
            names,
        )

    def _draw_key(self, sketch: Sketch, survey: SurfaceResult) -> None:
        x = shading.draw_key(sketch, QPointF(max(self._rect.left() - LEFT_MARGIN, 0), 8), survey.relief) + 16
        draw_line(sketch, [QPointF(x, 8), QPointF(x + 14, 8)], theme.colors.training, 1.8)
        sketch.text(QRectF(x + 19, 1, 60, 14), "the run", LEFT)
        x += 19 + text_width("the run") + 16
        _draw_present(sketch, QPointF(x, 8))
        sketch.text(QRectF(x + 10, 1, max(self.area.width() - x - 10, 0), 14), self._epoch_name(), LEFT)

    def _epoch_name(self) -> str:
        return f"epoch {self.frame.evaluation.checkpoint.epoch:,}"

    def _present_point(self, survey: SurfaceResult) -> Floats:
        """From the frame, so that it keeps up with training while the contours lag."""
        return survey.plane.project(flat.joined(self.frame.evaluation.network.weights))

    def _points(self, points: Floats) -> list[QPointF]:
        return [QPointF(x, y) for x, y in self.to_canvas(points).tolist()]

    def _draw_paths(self, sketch: Sketch, survey: SurfaceResult) -> None:
        path, (now,) = self._points(survey.path), self._points(self._present_point(survey)[None])
        past = max(int((survey.trail.epochs <= self.frame.evaluation.checkpoint.epoch).sum()), 1)
        tracks, ink = shown_tracks(survey, self.frame.display), theme.colors.training
        draw_line(sketch, [now, *path[past:]], theme.colors.muted, 0.8)
        draw_line(sketch, [*path[:past], now], ink, 1 if tracks else 1.7)
        last = path[0]
        for point in path[1:past]:
            if (point - last).manhattanLength() >= 7:
                sketch.box(square(point, 4), ink, radius=2)
                last = point
        sketch.box(square(path[0], 7), theme.colors.card, ink, 3.5, 1.4)
        _draw_present(sketch, now)
        for kind, track in tracks.items():
            draw_track(sketch, self._points(track.points), kind)
        if survey.wish.start:
            (start,) = self._points(np.array([survey.wish.start]))
            for way in (QPointF(4, 4), QPointF(4, -4)):
                sketch.line(start - way, start + way, theme.colors.text, 2)

    def _about(self, pointer: QPointF) -> str:
        if (survey := self.survey) is None:
            return ""
        point, names = self.to_plane(pointer), self._names(survey)
        with np.errstate(all="ignore"):
            lines = [f"training error {error_text(survey.terrain.errors(point[None])[0])}"]
        lines += [f"{name}: {number(value)}" for name, value in zip(names, point.tolist(), strict=True)]
        if self._nearest(self._present_point(survey)[None], pointer) is not None:
            error = self.frame.evaluation.checkpoint.scores.train_error
            lines.append(f"the run at {self._epoch_name()}: error {error_text(error)}")
        elif (place := self._nearest(survey.path, pointer)) is not None:
            trail = survey.trail
            lines.append(f"the run at epoch {trail.epochs[place]:,}: error {error_text(trail.errors[place])}")
        for kind, track in shown_tracks(survey, self.frame.display).items():
            if (step := self._nearest(track.points, pointer)) is not None:
                lines.append(f"{kind}, step {step:,}: error {error_text(track.errors[step])}")
        return "\n".join(lines)

    def _nearest(self, points: Floats, pointer: QPointF) -> int | None:
        distances = np.hypot(*(self.to_canvas(points) - (pointer.x(), pointer.y())).T)
        return int(distances.argmin()) if distances.min() <= _NEAR else None


def _draw_present(sketch: Sketch, center: QPointF) -> None:
    sketch.box(square(center, 11), theme.colors.card, theme.colors.text, 5.5, 1.6)
    sketch.box(square(center, 4.5), theme.colors.text, radius=2.25)
