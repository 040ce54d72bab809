"""A slider for each unit of the code."""

import math
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from mlpsim.experiment.autoencoder.codes import reset_code, set_code_unit
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number, unit_value
from mlpsim.gui.views.autoencoder.reconstructions import explored_code
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import ARROWS, Spot
from mlpsim.gui.views.drawing.gallery import Gallery
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, square, text_width

_LEAST_WIDTH, _LEAST_HEIGHT, _MOST_HEIGHT = 125, 17, 30
_VALUE_WIDTH = 48
_KEY_STEPS = 20  # from one end of a slider to the other


class CodeSlidersView(Gallery):
    clicks_only_select = False
    throttle_redraw = False
    _dragged: Spot | None = None

    def prepare(self, frame: Frame) -> None:
        self._code = explored_code(frame)
        self._names = frame.evaluation.model.unit_names(self._code.layer)

    def heading(self) -> tuple[str, str]:
        return "Code", "drag a slider"

    def count(self) -> int:
        return len(self._names)

    def cell_size(self) -> tuple[float, float]:
        width, height = self.area.width() - 10, self.area.height()
        needed = math.ceil(self.count() / max(height // _LEAST_HEIGHT, 1))
        columns = max(min(needed, width // _LEAST_WIDTH), 1)
        line = height / math.ceil(self.count() / columns)
        return width / columns - 0.01, min(max(line, _LEAST_HEIGHT), _MOST_HEIGHT)

    def draw_cell(self, sketch: Sketch, index: int, rect: QRectF) -> None:
        track, middle = self._track(rect), rect.center().y()
        value, own = float(self._code.values[index]), float(self._code.own_values[index])
        low, high = self._code.limits

        def place(of: float) -> QPointF:
            return QPointF(track.left() + track.width() * min(max((of - low) / (high - low), 0), 1), middle)

        sketch.text(rect, self._names[index], LEFT)
        sketch.text(rect.adjusted(0, 0, -10, 0), unit_value(value), RIGHT, theme.colors.text)
        sketch.line(place(low), place(high), theme.colors.border, 3)
        sketch.line(place(0), place(value), scale.sign_color(value), 3)
        sketch.line(place(own) - QPointF(0, 6), place(own) + QPointF(0, 6), theme.colors.muted, 1.5)
        sketch.box(square(place(value), 9), theme.colors.card, theme.colors.text, 4.5, 1.2)
        self.spots.append(Spot(index, rect, partial(self._about, index)))

    def drags_at(self, point: QPointF) -> bool:
        return self.spot_at(point) is not None

    def takes_double_click(self, position: QPointF) -> bool:
        return self.drags_at(self.from_widget(position)) or super().takes_double_click(position)

    def shows_tooltip_at(self, point: QPointF) -> bool:
        return self.gesture is None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._dragged = self.spot_at(event.position() / theme.zoom)
            self._drag_to(event.position() / theme.zoom)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self.gesture is not None:
            self._drag_to(event.position() / theme.zoom)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        spot, is_shifted = self.spot_at(self.pointer), event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if spot and isinstance(spot.name, int) and is_shifted and event.key() in ARROWS:
            way, (low, high) = ARROWS[event.key()], self._code.limits
            step = (way.x() - way.y()) * (high - low) / _KEY_STEPS
            self._set(spot.name, float(self._code.values[spot.name]) + step)
        else:
            super().keyPressEvent(event)

    def escape(self) -> bool:
        return self._code.is_moved and self.edit(reset_code)

    def _track(self, cell: QRectF) -> QRectF:
        return cell.adjusted(text_width(self._names[-1]) + 7, 0, -_VALUE_WIDTH - 2, 0)

    def _drag_to(self, point: QPointF) -> None:
        if self._dragged and isinstance(self._dragged.name, int):
            track, (low, high) = self._track(self._dragged.rect), self._code.limits
            self._set(self._dragged.name, low + (high - low) * (point.x() - track.left()) / track.width())

    def _set(self, unit: int, value: float) -> None:
        if self.edit(partial(set_code_unit, unit=unit, value=value)):
            self.present(self.editor.frame)  # a key that repeats must go on from this value

    def _about(self, index: int, _: QPointF) -> str:
        about = f"{self._names[index]}: {number(self._code.values[index])}"
        if self._code.is_moved:
            about += f"\nfor the selected picture: {number(self._code.own_values[index])}"
        return f"{about}\nShift+arrows move it" if self.by_keys else about
