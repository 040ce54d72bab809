"""The error curve as a timeline: dragging along it takes every view back."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from mlpsim.gui import theme
from mlpsim.gui.views.drawing.sketch import Sketch, square
from mlpsim.gui.views.training.curves import ErrorView


class TimelineView(ErrorView):
    def heading(self) -> tuple[str, str]:
        title, caption = super().heading()
        return title, f"{caption}; drag to rewind" if self.run.state.epoch else caption

    def annotate(self, sketch: Sketch) -> None:
        super().annotate(sketch)
        if self.frame.project.future:
            inside, epoch = self.inside, self.frame.run.state.epoch
            top = QPointF(self.to_canvas(epoch, 0).x(), inside.top())
            sketch.box(QRectF(top, inside.bottomRight()) & inside, theme.faded(theme.colors.card, 0.65))
            self.draw_vertical_line(sketch, top.x(), theme.colors.accent, 2)
            sketch.box(square(top, 9), theme.colors.accent, radius=4.5)
            self.flag(sketch, top.x() + 3, top.y(), f"epoch {epoch:,}", theme.colors.accent)

    def drags_at(self, point: QPointF) -> bool:
        """Rewind by dragging between the axes, which leaves a drag on their labels to pan."""
        return bool(self.run.state.epoch) and self.inside.contains(point)

    def escape(self) -> bool:
        return self.frame.project.future is not None and self._return_to_the_end()

    def _return_to_the_end(self) -> bool:
        return self.edit(lambda workspace: workspace.rewind(None))

    def click(self, point: QPointF) -> None:
        is_near = self.inside.adjusted(-8, -8, 14, 8).contains(point)
        if self.run.state.epoch and (is_near or self.frame.project.future):
            self.edit(lambda workspace: workspace.seek(max(round(self.to_data(point).x()), 0)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self.run.state.epoch:
            self.setCursor(Qt.CursorShape.SizeHorCursor)
            if self.gesture is not None:
                self.click(event.position() / theme.zoom)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Rewind by keys. Enter goes to the epoch pointed at, and then the arrows move all views along."""
        if event.key() == Qt.Key.Key_Home:
            self.edit(lambda workspace: workspace.seek(0))
        elif event.key() == Qt.Key.Key_End:
            self._return_to_the_end()
        else:
            super().keyPressEvent(event)
            is_sideways = event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right)
            is_panning = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            if is_sideways and not is_panning and self.frame.project.future and self.pointer:
                self.click(self.pointer)
