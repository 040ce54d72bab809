"""The Output view under a brush, which adds or erases examples while the network trains."""

from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QMouseEvent

from mlpsim.experiment.examples.painting import ERASER, OFF, brushes
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing.plot import Range
from mlpsim.gui.views.drawing.sketch import Sketch, square
from mlpsim.gui.views.relief.output import has_two_inputs
from mlpsim.gui.views.training.output import OutputView

_SPACING = 14  # between the points of a stroke, and the eraser's reach


class PaintableOutputView(OutputView):
    options = ("brush", "output_3d")
    _last_point = QPointF()  # of the stroke

    @property
    def _brush(self) -> str:
        brush = self.frame.display.brush
        usable = brush in brushes(self.frame.problem) and "source" not in self.frame.locked
        return brush if usable else OFF

    def offers(self, option: str) -> bool:
        return option != "output_3d" or has_two_inputs(self.frame)

    def drags_at(self, point: QPointF) -> bool:
        return self._brush != OFF and self.inside.contains(point)

    def takes_double_click(self, position: QPointF) -> bool:
        return self._brush != OFF or super().takes_double_click(position)

    def present(self, frame: Frame) -> None:
        super().present(frame)
        self.setCursor(Qt.CursorShape.ArrowCursor if self._brush == OFF else Qt.CursorShape.CrossCursor)

    def set_ranges(self, x: Range, y: Range) -> None:
        """Follow the examples, except during a stroke, under which the axes must not move."""
        if self.gesture is None or self._brush == OFF:
            super().set_ranges(x, y)

    def annotate(self, sketch: Sketch) -> None:
        super().annotate(sketch)
        point = self.pointer
        if point is None or not self.inside.contains(point):
            return
        if self._brush == ERASER:
            sketch.box(square(point, 2 * _SPACING), edge=theme.colors.text, radius=_SPACING)
        elif self._brush != OFF and self.by_keys:  # the mouse has a cursor of its own
            for arm in (QPointF(8, 0), QPointF(0, 8)):
                sketch.line(point - arm, point + arm, theme.colors.text, 1.5)

    def about(self, point: QPointF) -> str:
        return super().about(point) if self._brush == OFF else ""

    def click(self, point: QPointF) -> None:
        if self._brush == OFF:
            super().click(point)
        else:
            self._paint([point])

    def escape(self) -> bool:
        is_painting = self._brush != OFF
        if is_painting:
            self.editor.show({"brush": OFF})
        return is_painting

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._brush != OFF and event.button() == Qt.MouseButton.LeftButton:
            self.gesture = None
            self.present(self.frame)  # the axes catch up with the stroke

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._brush == OFF:
            super().mouseMoveEvent(event)
            return
        point = event.position() / theme.zoom
        self.point_at(point, by_keys=False)
        if self.gesture is not None:
            # A fast hand sends few events, so the way between them counts too.
            way, step = QLineF(self._last_point, point), _SPACING / (4 if self._brush == ERASER else 1)
            steps = int(way.length() / step)
            self._paint([way.pointAt(i * step / way.length()) for i in range(1, steps + 1)])

    def _paint(self, points: list[QPointF]) -> None:
        self._last_point = points[-1] if points else self._last_point
        points = [point for point in points if self.inside.contains(point)]
        brush = self._brush
        if not points:
            return
        if brush == ERASER:
            rows, places = self._places()
            near = [np.hypot(*(places - (point.x(), point.y())).T) <= _SPACING for point in points]
            self.edit(lambda workspace: workspace.erase(rows[np.any(near, axis=0)].tolist(), self.gesture))
            return

        def paint(workspace: Any) -> None:
            for place in map(self.to_data, points):
                workspace.paint(brush, place.x(), place.y(), self.gesture)

        self.edit(paint)
