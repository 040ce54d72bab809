"""The selected picture under a brush."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from mlpsim.experiment.hidden_space import image_edits
from mlpsim.gui import theme
from mlpsim.gui.editor import Command
from mlpsim.gui.numbers import pixel_text
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import Sketch, fitted, square
from mlpsim.gui.views.network.tiles import cell_at

_INKS: dict[int, str] = {Qt.Key.Key_D: "dark", Qt.Key.Key_L: "light", Qt.Key.Key_E: "erase"}
_SHIFTS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class PictureView(Canvas):
    _last: QPointF | None = None  # of the stroke in hand

    @property
    def _shape(self) -> tuple[int, int]:
        width, height = self.frame.problem.dataset.image_size or (1, 1)
        return height, width

    @property
    def _rect(self) -> QRectF:
        return fitted(self._shape[1] / self._shape[0], self.area.adjusted(2, 2, -2, -19))

    def heading(self) -> tuple[str, str]:
        return "Picture", image_edits.described(self.frame.probe) or "click or drag to paint on it"

    def draw(self, sketch: Sketch) -> None:
        frame, rect = self.frame, self._rect
        dataset = frame.problem.dataset
        assert dataset.image_size
        sketch.image(rect, scale.photo(frame.inputs, dataset.image_size))
        sketch.box(rect, edge=theme.colors.border)
        self.spots.append(Spot("picture", rect, lambda _: ""))  # a bubble would hide what is being painted
        note = dataset.names[frame.example]
        if self.pointer is not None and rect.contains(self.pointer):
            row, column = cell_at(rect, self.pointer, self._shape)
            value = pixel_text(frame.inputs.reshape(dataset.image_shape)[row, column], 2)
            note = (
                "Space paints, Shift+arrows shift"
                if self.by_keys
                else f"row {row + 1} column {column + 1}: {value}"
            )
            radius = (
                image_edits.brush_radius(frame.display.ink_width, self._shape[1])
                * rect.width()
                / self._shape[1]
            )
            sketch.painter.setClipRect(rect)
            for color, width in (("#ffffff", 3), (theme.LIGHT.accent, 1.5)):  # seen on any gray
                sketch.box(square(self._center(row, column), 2 * radius), None, color, radius, width)
            sketch.painter.setClipping(False)
        sketch.text(QRectF(0, rect.bottom() + 4, self.area.width(), 14), note)

    def click(self, point: QPointF) -> None:
        self._paint([point])

    def move_pointer(self, way: QPointF) -> bool:
        start = self._rect.center() if self.pointer is None else self.pointer
        moved = start + way * (self._rect.width() / self._shape[1])
        self.point_at(self._center(*cell_at(self._rect, moved, self._shape)), by_keys=True)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._last = event.position() / theme.zoom
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._last = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position() / theme.zoom
        self.point_at(point, by_keys=False)
        self.setCursor(
            Qt.CursorShape.CrossCursor if self._rect.contains(point) else Qt.CursorShape.ArrowCursor
        )
        if self._last is not None and event.buttons() & Qt.MouseButton.LeftButton:
            # A fast hand sends few events, so the way between them counts too.
            start, self._last = self._last, point
            steps = int(2 * (point - start).manhattanLength() * self._shape[1] / self._rect.width()) + 2
            self._paint([start + (point - start) * share for share in np.linspace(0, 1, steps).tolist()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, held = event.key(), event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        plain = held == Qt.KeyboardModifier.NoModifier
        if key in _SHIFTS and held == Qt.KeyboardModifier.ShiftModifier:
            self._edit_unless_locked("shift-picture", lambda space: image_edits.shift(space, *_SHIFTS[key]))
        elif plain and key in _INKS:
            self.editor.show({"ink": _INKS[key]})
        elif plain and key == Qt.Key.Key_M:
            self._edit_unless_locked("mirror-picture", image_edits.mirror)
        elif plain and key == Qt.Key.Key_R:
            self._edit_unless_locked("reset-picture", image_edits.reset)
        else:
            super().keyPressEvent(event)

    def _edit_unless_locked(self, button: str, command: Command) -> None:
        """Ignore the key of a button that a walkthrough has locked, since the button shows that."""
        if button not in self.frame.locked:
            self.edit(command)

    def _center(self, row: int, column: int) -> QPointF:
        return self._rect.topLeft() + QPointF(column + 0.5, row + 0.5) * (self._rect.width() / self._shape[1])

    def _paint(self, points: list[QPointF]) -> None:
        rect = self._rect
        cells = {cell_at(rect, point, self._shape) for point in points if rect.contains(point)}
        if cells:
            self.edit(lambda workspace: image_edits.paint(workspace, cells))
