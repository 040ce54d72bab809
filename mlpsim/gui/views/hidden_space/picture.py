"""The selected picture under a brush."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent

from mlpsim.experiment.hidden_space import image_edits
from mlpsim.experiment.hidden_space.edited_picture import brush_radius
from mlpsim.gui import theme
from mlpsim.gui.editor import Command
from mlpsim.gui.numbers import pixel_text
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import ARROWS, Spot
from mlpsim.gui.views.drawing.sketch import Sketch, fitted, square
from mlpsim.gui.views.hidden_space.stroke_canvas import StrokeCanvas
from mlpsim.gui.views.network.tiles import cell_at

_INKS: dict[int, str] = {Qt.Key.Key_D: "dark", Qt.Key.Key_L: "light", Qt.Key.Key_E: "erase"}


class PictureView(StrokeCanvas):
    zoomable = True

    @property
    def _shape(self) -> tuple[int, int]:
        width, height = self.frame.problem.dataset.image_size or (1, 1)
        return height, width

    @property
    def _rect(self) -> QRectF:
        return fitted(self._shape[1] / self._shape[0], self.area.adjusted(2, 2, -2, -19))

    @property
    def _pixel_size(self) -> float:
        return self._rect.width() / self._shape[1]

    def heading(self) -> tuple[str, str]:
        return "Picture", image_edits.described(self.frame.probe) or "click or drag to paint on it"

    def draw(self, sketch: Sketch) -> None:
        frame, rect = self.frame, self._rect
        dataset = frame.problem.dataset
        assert dataset.image_size
        sketch.image(rect, scale.photo(frame.inputs, dataset.image_size))
        sketch.box(rect, edge=theme.colors.border)
        self.spots.append(Spot("picture", rect, ""))  # a tooltip would hide what is being painted
        note = dataset.names[frame.example]
        if self.pointer is not None and rect.contains(self.pointer):
            row, column = cell_at(rect, self.pointer, self._shape)
            value = pixel_text(frame.inputs.reshape(dataset.image_shape)[row, column], 2)
            note = f"row {row + 1} column {column + 1}: {value}"
            if self.by_keys:
                note = "Space paints, Shift+arrows shift"
            radius = brush_radius(frame.display.ink_width, self._shape[1]) * self._pixel_size
            with sketch.clipped(rect):
                for color, width in (("#ffffff", 3), (theme.LIGHT.accent, 1.5)):  # seen on any gray
                    sketch.box(square(self._center(row, column), 2 * radius), None, color, radius, width)
        sketch.text(QRectF(0, rect.bottom() + 4, self.area.width(), 14), note)

    def drags_at(self, point: QPointF) -> bool:
        return self._rect.contains(point)

    def takes_double_click(self, position: QPointF) -> bool:
        return self.drags_at(self.from_widget(position)) or super().takes_double_click(position)

    def click(self, point: QPointF) -> None:
        self._paint([point])

    def move_pointer(self, way: QPointF) -> bool:
        start = self._rect.center() if self.pointer is None else self.pointer
        moved = start + way * self._pixel_size
        self.point_at(self._center(*cell_at(self._rect, moved, self._shape)), by_keys=True)
        return True

    def can_draw_at(self, point: QPointF) -> bool:
        return self._rect.contains(point)

    def extend_stroke(self, start: QPointF, end: QPointF) -> None:
        # A fast hand sends few events, so the way between them counts too.
        steps = int(2 * (end - start).manhattanLength() / self._pixel_size) + 2
        self._paint([start + (end - start) * share for share in np.linspace(0, 1, steps).tolist()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, held = event.key(), event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        plain = held == Qt.KeyboardModifier.NoModifier
        if key in ARROWS and held == Qt.KeyboardModifier.ShiftModifier:
            right, down = int(ARROWS[key].x()), int(ARROWS[key].y())
            self._edit_unless_locked("shift-picture", partial(image_edits.shift, right=right, down=down))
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
        return self._rect.topLeft() + QPointF(column + 0.5, row + 0.5) * self._pixel_size

    def _paint(self, points: list[QPointF]) -> None:
        rect = self._rect
        cells = {cell_at(rect, point, self._shape) for point in points if rect.contains(point)}
        if cells:
            self.edit(lambda workspace: image_edits.paint(workspace, cells))
