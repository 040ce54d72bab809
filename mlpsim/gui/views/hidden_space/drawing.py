"""A blank canvas to draw on, beside the picture that the network gets of the drawing."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPen

from mlpsim.experiment.hidden_space import image_edits
from mlpsim.experiment.hidden_space.drawing import ERASER_RADIUS, Drawing, Point
from mlpsim.gui import theme
from mlpsim.gui.views.autoencoder.reconstructions import photo_of, pixel_spot
from mlpsim.gui.views.drawing.canvas import ARROWS, Spot
from mlpsim.gui.views.drawing.sketch import Sketch, fitted, square
from mlpsim.gui.views.hidden_space.stroke_canvas import StrokeCanvas

_PEN_WIDTH, _KEY_STEP = 0.055, 0.05  # as shares of the canvas's height
_CANVAS_SHARE, _CAPTION_HEIGHT = 0.64, 19


class DrawingView(StrokeCanvas):
    def heading(self) -> tuple[str, str]:
        return "Drawing", "drag to erase" if self.frame.display.eraser else "drag to draw at any size"

    def draw(self, sketch: Sketch) -> None:
        frame, (canvas, seen), colors = self.frame, self._rects(), theme.colors
        drawing = image_edits.drawing_in(frame.probe) or Drawing()
        sketch.box(canvas, colors.tint, colors.border)
        pen = QPen(QColor(colors.text), _PEN_WIDTH * canvas.height())
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        with sketch.clipped(canvas):
            sketch.painter.setPen(pen)
            for stroke in drawing.strokes:
                points = [canvas.topLeft() + QPointF(x, y) * canvas.height() for x, y in stroke.tolist()]
                sketch.painter.drawPoint(points[0])
                sketch.painter.drawPolyline(points)
            if self.pointer is not None and canvas.contains(self.pointer):
                radius = (ERASER_RADIUS if frame.display.eraser else _PEN_WIDTH / 2) * canvas.height()
                sketch.box(square(self.pointer, 2 * radius), None, colors.accent, radius, 1.5)
        if not drawing.strokes:
            sketch.paragraph(canvas, "Draw here.")
        sketch.image(seen, photo_of(frame, frame.inputs))
        sketch.box(seen, edge=colors.border)
        note = "Shift+arrows draw" if self.by_keys else "your strokes"
        for rect, caption in ((canvas, note), (seen, "the network's input")):
            sketch.text(QRectF(rect.left() - 8, rect.bottom() + 4, rect.width() + 16, 14), caption)
        self.spots += [Spot("canvas", canvas, ""), pixel_spot(frame, "input", seen, frame.inputs)]

    def takes_double_click(self, position: QPointF) -> bool:
        return self._rects()[0].contains(self.from_widget(position))

    def click(self, point: QPointF) -> None:
        self.extend_stroke(point, point)

    def move_pointer(self, way: QPointF) -> bool:
        canvas = self._rects()[0]
        start = canvas.center() if self.pointer is None else self.pointer
        x, y = self._on_canvas(start + way * _KEY_STEP * canvas.height())
        self.point_at(canvas.topLeft() + QPointF(x, y) * canvas.height(), by_keys=True)
        return True

    def can_draw_at(self, point: QPointF) -> bool:
        return self._rects()[0].contains(point)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, held = event.key(), event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        is_plain = held == Qt.KeyboardModifier.NoModifier
        if key in ARROWS and held == Qt.KeyboardModifier.ShiftModifier:
            start = self._rects()[0].center() if self.pointer is None else self.pointer
            self.move_pointer(ARROWS[key])
            assert self.pointer is not None
            self.extend_stroke(start, self.pointer)
        elif is_plain and key == Qt.Key.Key_E:
            self.editor.show({"eraser": not self.editor.frame.display.eraser})
        elif is_plain and key == Qt.Key.Key_C:
            self.edit(image_edits.blank_canvas)
        else:
            super().keyPressEvent(event)

    def _rects(self) -> tuple[QRectF, QRectF]:
        """Return the places of the canvas and of the network's input."""
        height, width = self.frame.problem.dataset.image_shape[:2]
        room = self.area.adjusted(2, 2, -8, -_CAPTION_HEIGHT)
        cut = _CANVAS_SHARE * room.width()
        rooms = room.adjusted(0, 0, cut - room.width(), 0), room.adjusted(cut + 12, 0, 0, 0)
        return fitted(width / height, rooms[0]), fitted(width / height, rooms[1])

    def _on_canvas(self, point: QPointF) -> Point:
        """Return the nearest point of the canvas, as shares of its height."""
        canvas = self._rects()[0]
        place = (point - canvas.topLeft()) / canvas.height()
        return min(max(place.x(), 0), canvas.width() / canvas.height()), min(max(place.y(), 0), 1)

    def extend_stroke(self, start: QPointF, end: QPointF) -> None:
        canvas = self._rects()[0]
        if canvas.contains(start) or canvas.contains(end):
            line = self._on_canvas(start), self._on_canvas(end)
            self.edit(lambda workspace: image_edits.draw_line(workspace, *line))
