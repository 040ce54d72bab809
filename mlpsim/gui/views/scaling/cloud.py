"""Plots the training inputs as a cloud, at one moment of their scaling."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from mlpsim.data.scaling import Floats
from mlpsim.experiment.scaling.stages import moment_of, stages_of
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.plot import Legend, pen
from mlpsim.gui.views.drawing.points import PointMarker, Points, PointsPlot
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.gui.views.hidden_space.sprites import draw_sprites

_MOST_POINTS = 1000
_AXES_WIDTH, _AXES_HEIGHT = 76, 41  # what the axes and margins add to the square
_ANGLES = np.linspace(0, 2 * np.pi, 91)


class CloudView(PointsPlot):
    """Both axes have one scale, so that a round cloud looks round."""

    def build(self) -> None:
        self._zero_lines = self.add_curve()
        self._markers: tuple[object, list[PointMarker]] = None, []

    def prepare(self, frame: Frame) -> None:
        self.moment = moment_of(frame.problem, frame.display.scaling_progress)
        self._stride = len(self.moment.cloud) // (_MOST_POINTS + 1) + 1

    def heading(self) -> tuple[str, str]:
        moment, count = self.moment, len(self.moment.cloud)
        caption = moment.left.title.lower()
        if moment.ahead is not moment.left:
            caption = f"from {caption} to {moment.ahead.title.lower()}"
        elif moment.left is stages_of(self.frame.problem)[-1]:
            caption += ", as the network sees them"
        if moment.nearest.total > 2:
            caption += f"; 2 of {moment.nearest.total:,} dimensions"
        if self._stride > 1:
            caption += f"; {len(self.points().rows):,} of {count:,} examples"
        return "Training inputs", caption

    def axis_names(self) -> tuple[str, str]:
        left, ahead = ((*stage.names, "")[:2] for stage in (self.moment.left, self.moment.ahead))
        across, up = (
            old if old == new or not new else f"{old} → {new}" for old, new in zip(left, ahead, strict=True)
        )
        return across, up

    def legend(self) -> Legend:
        return [("line", theme.colors.text, "2 standard deviations"), *self.class_legend()]

    def left_axis_width(self) -> float:
        return 60

    def graph_area(self) -> QRectF:
        room = super().graph_area()
        side = max(min(room.width() - _AXES_WIDTH, room.height() - _AXES_HEIGHT), 10)
        area = QRectF(0, 0, side + _AXES_WIDTH, side + _AXES_HEIGHT)
        area.moveCenter(room.center())
        return area

    def plot(self) -> None:
        """Frame the cloud and the origin. The frame follows the radius, which a rotation leaves as it is."""
        cloud = self.moment.cloud
        mean = cloud.mean(axis=0)
        variances, directions = np.linalg.eigh((cloud - mean).T @ (cloud - mean) / len(cloud))
        radii = 2 * np.sqrt(variances.clip(0))
        self._ellipse = mean + np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) * radii @ directions.T
        radius = max(float(np.hypot(*(cloud[:: self._stride] - mean).T).max()), float(radii.max()))
        half = 1.06 * (radius + float(np.abs(mean).max()) / 2) or 1.0
        across, up = ((middle - half, middle + half) for middle in (mean / 2).tolist())
        x, y = np.array([*across, np.nan, 0, 0]), np.array([0, 0, np.nan, *up])
        self._zero_lines.setData(x, y, pen=pen(theme.colors.muted, 1))
        self.set_ranges(across, up)

    def points(self) -> Points:
        return Points(self.frame.problem.train.rows[:: self._stride], *self.moment.cloud[:: self._stride].T)

    def annotate(self, sketch: Sketch) -> None:
        super().annotate(sketch)
        sketch.polyline([self.to_canvas(x, y) for x, y in self._ellipse.tolist()], theme.colors.text, 1.5)

    def draw_as_pixels(self, painter: QPainter, rows: NDArray[np.int64], places: Floats) -> None:
        if (style := (self.frame.problem, rows.tobytes(), theme.colors)) != self._markers[0]:
            self._markers = style, [self.mark_of(row, len(rows)) for row in rows.tolist()]
        draw_sprites(painter, self._markers[1], places)

    def about_place(self, place: QPointF) -> str:
        pairs = zip(self.axis_names(), (place.x(), place.y()), strict=True)
        return ", ".join(f"{name} = {number(value)}" for name, value in pairs if name)
