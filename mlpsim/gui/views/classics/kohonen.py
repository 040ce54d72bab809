"""The view of a Kohonen map."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen

from mlpsim.experiment.classics.examples import FACE_SIZE, faces
from mlpsim.experiment.classics.exhibits import KOHONEN
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.classics.exhibit_view import ExhibitView, Scales, dot, side_by_side, titled, write
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import CENTER, Sketch, fitted, square, text_width
from mlpsim.learning.classics.kohonen import PRESENTATIONS, KohonenMap
from mlpsim.network.activations import Floats


class KohonenView(ExhibitView[KohonenMap]):
    exhibit = KOHONEN

    def heading(self) -> tuple[str, str]:
        return "Kohonen map", "each example pulls the nearest unit, and that unit's neighbors on the map"

    def status(self) -> str:
        state = self.state
        progress = f"{state.presented:,} of {PRESENTATIONS:,} examples."
        if self.frame.display.map_examples == "faces":
            neighbors, chance = state.agreement(faces().labels["pose"])
            return f"{progress} {neighbors:.0%} of neighbors share a pose, and {chance:.0%} of any two units."
        return f"{progress} Order: for {state.orderliness:.0%} of points, the two nearest units touch."

    def draw_exhibit(self, sketch: Sketch, room: QRectF) -> None:
        if self.frame.display.map_examples != "faces":
            left, right = side_by_side(room, 62, 38)
            self._draw_net(sketch, titled(sketch, left, "The units' weights, among the examples", CENTER))
            self._draw_pull(sketch, titled(sketch, right, "The map, and the last example's pull", CENTER))
        elif self.state.shape[0] == 1:
            self._draw_faces(sketch, room)
        else:
            left, right = side_by_side(room, 58, 42)
            self._draw_faces(sketch, titled(sketch, left, "Each unit's weights", CENTER))
            self._draw_poses(sketch, titled(sketch, right, "The pose of its nearest face", CENTER))

    def _cells(self, room: QRectF, aspect: float = 1) -> list[QRectF]:
        """Return a rectangle for each unit, at its place on the map."""
        rows, columns = self.state.shape
        whole = fitted(aspect * columns / rows, room)
        width, height = whole.width() / columns, whole.height() / rows
        first = QRectF(whole.left(), whole.top(), 0.95 * width, 0.95 * height)
        return [first.translated(column * width, row * height) for row, column in np.ndindex(rows, columns)]

    def _color(self, unit: int) -> QColor:
        """Return a color that tells the unit's place on the map."""
        rows, columns = self.state.shape
        row, column = divmod(unit, columns)
        return QColor.fromHsvF(
            0.45 + 0.5 * column / columns, 0.85 - 0.55 * row / rows, 0.7 + 0.25 * row / rows
        )

    def _draw_net(self, sketch: Sketch, room: QRectF) -> None:
        state, colors = self.state, theme.colors
        frame = fitted(1, room)
        scales = Scales(frame.adjusted(6, 6, -6, -6), (0, 1), (0, 1))
        sketch.box(frame, colors.window, radius=6)
        sketch.painter.setPen(QPen(theme.faded(colors.muted, 0.45), 3, c=Qt.PenCapStyle.RoundCap))
        sketch.painter.drawPoints([scales.point(x, y) for x, y in state.examples.tolist()])
        points = [scales.point(x, y) for x, y in state.weights.tolist()]
        for unit, neighbor in np.argwhere(np.triu(state.gaps == 1)):
            sketch.line(points[unit], points[neighbor], self._color(unit), 1.6)
        for unit, point in enumerate(points):
            dot(sketch, point, 8, self._color(unit))
            weights = ", ".join(map(number, state.weights[unit]))
            self.spots.append(Spot(unit, square(point, 12), f"Unit {unit + 1} has the weights {weights}."))
        if 0 < state.presented < PRESENTATIONS:
            dot(
                sketch, scales.point(*state.examples[state.order[state.presented - 1]]), 13, None, colors.text
            )

    def _draw_pull(self, sketch: Sketch, room: QRectF) -> None:
        """Draw each unit at its place on the map, the larger the more the last example pulled it."""
        state = self.state
        pulls: Floats = np.zeros(len(state.weights))
        if state.last_winner is not None:
            pulls = state.neighborhood(state.gaps[state.last_winner], state.presented - 1)
        for unit, cell in enumerate(self._cells(room)):
            size = cell.width() * (0.3 + 0.7 * pulls[unit])
            if state.shape[0] == 1:
                bar = QRectF(0, 0, 0.8 * cell.width(), 4 + 0.4 * room.height() * pulls[unit])
                bar.moveCenter(cell.center())
                sketch.box(bar, self._color(unit), radius=2)
            else:
                dot(sketch, cell.center(), size, self._color(unit))

    def _draw_faces(self, sketch: Sketch, room: QRectF) -> None:
        state = self.state
        poses = state.unit_labels(faces().labels["pose"])
        for unit, cell in enumerate(self._cells(room, FACE_SIZE[0] / FACE_SIZE[1])):
            sketch.image(cell, scale.photo(state.weights[unit], FACE_SIZE), smooth=True)
            if state.shape[0] == 1:
                write(sketch, QRectF(cell.bottomLeft(), cell.bottomRight() + QPointF(0, 20)), poses[unit])
            self.spots.append(
                Spot(unit, cell, f"The face nearest to unit {unit + 1} has the pose {poses[unit]}.")
            )

    def _draw_poses(self, sketch: Sketch, room: QRectF) -> None:
        labels = faces().labels["pose"]
        names = np.unique(labels).tolist()
        for pose, cell in zip(self.state.unit_labels(labels), self._cells(room), strict=True):
            sketch.box(cell, theme.faded(theme.class_color(names.index(pose)), 0.45), radius=4)
            has_room = max(map(partial(text_width, size=9), names)) <= cell.width()
            write(sketch, cell, pose if has_room else pose[0], color=theme.colors.text)
