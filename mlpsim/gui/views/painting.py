"""The Output view under a brush, which adds or erases examples while the network trains."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QMouseEvent

from mlpsim.experiment.painting import ERASER, OFF, brushes
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.output import OutputView
from mlpsim.gui.views.sketch import Sketch, square

_SPACING = 14  # between the points of a stroke, and the eraser's reach


class PaintableOutputView(OutputView):
    options = (*OutputView.options, "brush")
    _stroke: object = None
    _last = QPointF()

    @property
    def _brush(self) -> str:
        brush = self.frame.display.brush
        usable = brush in brushes(self.frame.problem) and "source" not in self.workspace.locked
        return brush if usable else OFF

    def present(self, frame: Frame) -> None:
        super().present(frame)
        self.setCursor(Qt.CursorShape.ArrowCursor if self._brush == OFF else Qt.CursorShape.CrossCursor)

    def annotate(self, sketch: Sketch) -> None:
        super().annotate(sketch)
        if self._brush == ERASER and self.pointer is not None and self.inside.contains(self.pointer):
            sketch.box(square(self.pointer, 2 * _SPACING), edge=theme.colors.text, radius=_SPACING)

    def about(self, point: QPointF) -> str:
        return super().about(point) if self._brush == OFF else ""

    def click(self, point: QPointF) -> None:
        if self._brush == OFF:
            super().click(point)
        else:
            self._stroke = object()
            self._dab(point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._brush == OFF:
            super().mouseMoveEvent(event)
            return
        point = event.position() / theme.zoom
        self.point_at(point, by_keys=False)
        moved = self._brush == ERASER or QLineF(self._last, point).length() >= _SPACING
        if event.buttons() & Qt.MouseButton.LeftButton and moved:
            self._dab(point)

    def _dab(self, point: QPointF) -> None:
        if not self.inside.contains(point):
            return
        self._last = point
        if self._brush != ERASER:
            place = self.to_data(point)
            self.workspace.paint(self._brush, place.x(), place.y(), self._stroke)
        elif self.frame.problem is self.workspace.run.problem:  # or the rows on show have moved up since
            rows, places = self._places()
            near = np.hypot(*(places - (point.x(), point.y())).T) <= _SPACING
            self.workspace.erase(rows[near].tolist(), self._stroke)
