"""The mouse handling that the views for drawing and for painting on a picture share."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from mlpsim.gui import theme
from mlpsim.gui.views.drawing.canvas import Canvas


class StrokeCanvas(Canvas):
    """A view on which dragging the mouse makes a stroke."""

    def can_draw_at(self, point: QPointF) -> bool:
        """Return whether the point lies on the part of the view that takes strokes."""
        raise NotImplementedError

    def extend_stroke(self, start: QPointF, end: QPointF) -> None:
        """Add the straight piece between two positions of the pointer to the stroke."""
        raise NotImplementedError

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.point_at(event.position() / theme.zoom, by_keys=False)  # a stroke starts here
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        start, point = self.pointer, event.position() / theme.zoom
        self.point_at(point, by_keys=False)
        is_inside = self.can_draw_at(point)
        self.setCursor(Qt.CursorShape.CrossCursor if is_inside else Qt.CursorShape.ArrowCursor)
        if self.gesture is not None and start is not None:
            self.extend_stroke(start, point)
