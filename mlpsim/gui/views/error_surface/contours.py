"""Plots the error surface as filled contours, with the run's path and the descents on it."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QImage

from mlpsim.experiment.error_surface.computation import SurfaceResult
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import error_text, number
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.plot import Plot
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch, square, text_width, wrapped
from mlpsim.gui.views.error_surface import shading
from mlpsim.gui.views.error_surface.controller import surface_for
from mlpsim.gui.views.error_surface.strokes import canvas_points, draw_line, draw_track, shown_tracks
from mlpsim.learning.pruning import flat
from mlpsim.network.activations import Floats

_NEAR = 5  # pixels within which the pointer is on a point of a path
_KEY_STEPS = 20  # presses of an arrow key from one side to the other
_AXES_WIDTH, _AXES_HEIGHT = 76, 41  # what the axes and margins add to the square


class SurfaceView(Plot):
    options = ("reach",)
    surface: SurfaceResult | None = None
    _shaded: tuple[object, QImage] | None = None

    def prepare(self, frame: Frame) -> None:
        self.surface = surface_for(self, frame)

    def heading(self) -> tuple[str, str]:
        return "Error surface", "click to start descents there"

    def empty_text(self) -> str:
        return "" if self.surface else "Measuring the surface…"

    def axis_names(self) -> tuple[str, str]:
        if self.surface is None:
            return "", ""
        (across, up), plane = self._names(self.surface), self.surface.plane
        if plane.pair:
            return across, up
        return f"{across} ({plane.shares[0]:.1%})", f"{up} ({plane.shares[1]:.1%})"

    def left_axis_width(self) -> float:
        return 60

    def graph_area(self) -> QRectF:
        """Return an area in which the plane is square, with room for the note beneath."""
        room = self.area.adjusted(0, 16, 0, -4 - 14 * max(len(self._note_lines()), 2))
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

    def annotate(self, sketch: Sketch) -> None:
        surface, rect, graph = self.surface, self.inside, self.graph_area()
        assert surface
        sketch.image(rect, self._picture(surface))
        sketch.box(rect, edge=theme.colors.border)
        for row, line in enumerate(self._note_lines()):
            sketch.text(QRectF(0, graph.bottom() + 4 + 14 * row, self.area.width(), 14), line)
        x = shading.draw_key(sketch, QPointF(max(graph.left(), 0), 8), surface.contours) + 16
        draw_line(sketch, [QPointF(x, 8), QPointF(x + 14, 8)], theme.colors.training, 1.8)
        sketch.text(QRectF(x + 19, 1, 60, 14), "the run", LEFT)
        x += 19 + text_width("the run") + 16
        _draw_present(sketch, QPointF(x, 8))
        sketch.text(QRectF(x + 10, 1, max(self.area.width() - x - 10, 0), 14), self._epoch_name(), LEFT)
        with sketch.clipped(rect):
            self._draw_paths(sketch, surface)
        if self.by_keys and self.pointer is not None:
            for way in (QPointF(8, 0), QPointF(0, 8)):
                sketch.line(self.pointer - way, self.pointer + way, theme.colors.text, 1.5)
        self.spots.append(Spot("plane", rect, self._about, lambda: None))

    def click(self, point: QPointF) -> None:
        if self.surface and self.inside.contains(point):
            self.editor.show({"descent_start": self.to_plane(point).clip(-1e9, 1e9).tolist()})

    def move_pointer(self, way: QPointF) -> bool:
        """Move the pointer freely over the plane, and with Shift in finer steps."""
        fine = QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
        here = self.inside.center() if self.pointer is None else self.pointer
        there = here + way * (self.inside.width() / _KEY_STEPS / (5 if fine else 1))
        if inside := self.inside.contains(there):
            self.point_at(there, by_keys=True)
        return inside

    def _picture(self, surface: SurfaceResult) -> QImage:
        pixels = round(self.inside.width() * theme.zoom * self.devicePixelRatioF())
        look = surface.contours, theme.colors, pixels
        if self._shaded is None or self._shaded[0] != look:
            self._shaded = look, shading.shaded(surface.contours, pixels)
        return self._shaded[1]

    def _names(self, surface: SurfaceResult) -> tuple[str, str]:
        if pair := surface.plane.pair:
            return pair[0].name(self.frame.evaluation.model), pair[1].name(self.frame.evaluation.model)
        return "first direction", "second direction"

    def _note_lines(self) -> list[str]:
        if (surface := self.surface) is None:
            return []
        plane, error_function, others = surface.plane, surface.error_function, len(surface.plane.origin) - 2
        if not plane.pair:
            note = f"The plane holds {sum(plane.shares):.1%} of the path."
            if sum(plane.shares) < 0.9995:
                note += " The rest lies off it, where the error differs."
        elif surface.request.along_path:
            note = "There is no path yet, so two weights are shown. Press Train."
        elif others:
            held = "weight is held as it is" if others == 1 else f"{others:,} weights are held as they are"
            note = f"The other {held} now."
        else:
            note = "These are all the weights, so this is the whole surface."
        if surface.contours.levels[0] == surface.contours.levels[-1]:
            ending = "." if surface.request.along_path else ": try other weights."
            note += f" The error is the same all over{ending}"
        if error_function.examples < error_function.available:
            used, available = error_function.examples, error_function.available
            note += f" Measured on {used:,} of the {available:,} training examples."
        return wrapped(note, self.area.width() - 4)

    def _epoch_name(self) -> str:
        return f"epoch {self.frame.evaluation.checkpoint.epoch:,}"

    def _present_point(self, surface: SurfaceResult) -> Floats:
        """Return the frame's weights in the plane. They keep up with training while the contours lag."""
        return surface.plane.project(flat.joined(self.frame.evaluation.network.weights))

    def _draw_paths(self, sketch: Sketch, surface: SurfaceResult) -> None:
        path = canvas_points(self, surface.path)
        (now,) = canvas_points(self, self._present_point(surface)[None])
        past = max(int((surface.weight_path.epochs <= self.frame.evaluation.checkpoint.epoch).sum()), 1)
        tracks, ink = shown_tracks(surface, self.frame.display), theme.colors.training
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
            draw_track(sketch, canvas_points(self, track.points), kind)
        if surface.request.start:
            (start,) = canvas_points(self, np.array([surface.request.start]))
            for way in (QPointF(4, 4), QPointF(4, -4)):
                sketch.line(start - way, start + way, theme.colors.text, 2)

    def _about(self, pointer: QPointF) -> str:
        if (surface := self.surface) is None:
            return ""
        point, names = self.to_plane(pointer), self._names(surface)
        with np.errstate(all="ignore"):
            lines = [f"training error {error_text(surface.error_function.errors(point[None])[0])}"]
        lines += [f"{name}: {number(value)}" for name, value in zip(names, point.tolist(), strict=True)]
        if self._nearest(self._present_point(surface)[None], pointer) is not None:
            error = self.frame.evaluation.checkpoint.scores.train_error
            lines.append(f"the run at {self._epoch_name()}: error {error_text(error)}")
        elif (place := self._nearest(surface.path, pointer)) is not None:
            epoch, error = surface.weight_path.epochs[place], surface.weight_path.errors[place]
            lines.append(f"the run at epoch {epoch:,}: error {error_text(error)}")
        for kind, track in shown_tracks(surface, self.frame.display).items():
            if (step := self._nearest(track.points, pointer)) is not None:
                lines.append(f"{kind}, step {step:,}: error {error_text(track.errors[step])}")
        return "\n".join(lines)

    def _nearest(self, points: Floats, pointer: QPointF) -> int | None:
        distances = np.array([QLineF(pointer, point).length() for point in canvas_points(self, points)])
        return int(distances.argmin()) if distances.min() <= _NEAR else None


def _draw_present(sketch: Sketch, center: QPointF) -> None:
    sketch.box(square(center, 11), theme.colors.card, theme.colors.text, 5.5, 1.6)
    sketch.box(square(center, 4.5), theme.colors.text, radius=2.25)
