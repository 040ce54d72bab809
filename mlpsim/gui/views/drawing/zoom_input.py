"""Turns the wheel, pinches, drags and keys into zooming and panning, and draws the reset button."""

import sys
from contextlib import AbstractContextManager
from typing import Protocol

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QGestureEvent, QPinchGesture, QWidget

from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.sketch import Sketch, text_width
from mlpsim.gui.views.drawing.zoom import Zoom

ARROWS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}
_KEY_FACTORS: dict[int, float] = {Qt.Key.Key_Plus: 1.5, Qt.Key.Key_Equal: 1.5, Qt.Key.Key_Minus: 1 / 1.5}
_KEY_PAN = 0.2  # of the view's width or height
_NOTCH = 120  # Qt's angle for one notch of a wheel
_NOTCH_FACTOR = 1.25
_NOTCH_PAN = 60
_CONTROL = Qt.KeyboardModifier.ControlModifier  # Command on macOS


class ZoomedView(Protocol):
    """What `ZoomInput` needs of a Canvas, besides its being a widget."""

    zoom: Zoom
    zoomable: bool
    gesture: object
    pointer: QPointF | None

    def changing_zoom(self) -> AbstractContextManager[None]: ...
    def reset_zoom(self) -> None: ...
    def drags_at(self, point: QPointF) -> bool: ...
    def point_at(self, point: QPointF | None, by_keys: bool) -> None: ...
    def deliver(self, event: QEvent) -> bool: ...


class ZoomInput:
    """Sees a view's input before the view does, and takes what is meant for the zoom."""

    def __init__(self, view: ZoomedView, widget: QWidget) -> None:
        self._view, self._widget = view, widget
        self._dragged_from: QPointF | None = None  # the last screen point of a drag that pans
        self._held_press: QMouseEvent | None = None  # until it is clear whether it is a click or a drag
        self._pressed_reset = False
        if view.zoomable and sys.platform != "darwin":  # there a pinch would come as a native gesture too
            widget.grabGesture(Qt.GestureType.PinchGesture)

    def take(self, event: QEvent) -> bool:
        """Zoom or pan if the event asks for that, and return whether it did. Keys go to `take_key`."""
        if isinstance(event, QMouseEvent):
            return self._take_mouse(event)
        if isinstance(event, QGestureEvent):
            return self._take_pinch(event)
        if self._view.gesture is not None:
            return False  # the picture must not move under a drag
        if isinstance(event, QWheelEvent):
            return self._take_wheel(event)
        if isinstance(event, QNativeGestureEvent):
            return self._take_trackpad_gesture(event)
        return False

    def take_key(self, event: QKeyEvent) -> bool:
        """Zoom or pan if the key asks for that, and return whether it did."""
        view, key, with_control = self._view, event.key(), bool(event.modifiers() & _CONTROL)
        viewport = view.zoom.viewport
        if with_control and key in ARROWS and self._can_pan:
            way = ARROWS[key] * -_KEY_PAN
            self._pan(QPointF(way.x() * viewport.width(), way.y() * viewport.height()))
        elif not with_control and key in _KEY_FACTORS:
            anchor = self._pointer_on_screen()
            if anchor is None or not viewport.contains(anchor):
                anchor = viewport.center()
            self._zoom(_KEY_FACTORS[key], anchor)
        elif not with_control and key == Qt.Key.Key_0:
            view.reset_zoom()
        else:
            return False
        return True

    def is_on_reset_button(self, point: QPointF) -> bool:
        """Return whether the button is at this screen point, or has just vanished from under a click."""
        return (self._view.zoom.is_active or self._pressed_reset) and self.reset_button.contains(point)

    @property
    def reset_button(self) -> QRectF:
        """Where the button is on the screen while the view is zoomed."""
        viewport, width = self._view.zoom.viewport, text_width("Reset zoom (8.8×)") + 16
        top = (
            viewport.bottom() - 28 if self._view.zoom.is_scrolled else viewport.top() + 3
        )  # clear of headers
        return QRectF(viewport.right() - width - 10, top, width, 19)

    def draw_reset_button(self, sketch: Sketch) -> None:
        if self._view.zoom.is_active:
            rect, colors, factor = self.reset_button, theme.colors, self._view.zoom.factor
            sketch.box(rect, colors.tint, colors.accent, radius=9.5)
            sketch.text(rect, f"Reset zoom ({number(factor, 2)}×)", color=colors.accent)

    @property
    def _can_pan(self) -> bool:
        return self._view.zoom.is_active and not self._view.zoom.is_scrolled

    def _take_wheel(self, event: QWheelEvent) -> bool:
        notches, held = QPointF(event.angleDelta()) / _NOTCH, event.modifiers()
        if self._view.zoom.is_scrolled and not held & _CONTROL:
            return False
        is_trackpad = event.phase() != Qt.ScrollPhase.NoScrollPhase
        is_sideways = abs(notches.x()) > abs(notches.y())
        with_shift = bool(held & Qt.KeyboardModifier.ShiftModifier)
        if held & _CONTROL or not (is_trackpad or is_sideways or with_shift):
            self._zoom(_NOTCH_FACTOR ** notches.y(), event.position() / theme.zoom)
        elif not event.pixelDelta().isNull() and is_trackpad:
            self._pan(QPointF(event.pixelDelta()) / theme.zoom)
        elif with_shift and not is_sideways:
            self._pan(QPointF(notches.y() * _NOTCH_PAN, 0))
        else:
            self._pan(notches * _NOTCH_PAN)
        return True

    def _take_trackpad_gesture(self, event: QNativeGestureEvent) -> bool:
        anchor = self._widget.mapFromGlobal(event.globalPosition()) / theme.zoom
        match event.gestureType():
            case Qt.NativeGestureType.ZoomNativeGesture:
                self._zoom(max(1 + event.value(), 0.1), anchor)
            case Qt.NativeGestureType.SmartZoomNativeGesture if self._view.zoom.is_active:
                self._view.reset_zoom()
            case Qt.NativeGestureType.SmartZoomNativeGesture:  # a double tap with two fingers
                self._zoom(2, anchor)
            case _:
                return False
        return True

    def _take_pinch(self, event: QGestureEvent) -> bool:
        """Follow two fingers on a touch screen. Qt turns a single finger into the mouse."""
        pinch = event.gesture(Qt.GestureType.PinchGesture)
        if not isinstance(pinch, QPinchGesture):
            return False
        self._dragged_from = self._held_press = None
        if pinch.state() != Qt.GestureState.GestureFinished:
            center = self._widget.mapFromGlobal(pinch.centerPoint()) / theme.zoom
            self._zoom(pinch.scaleFactor(), center)
        return True

    def _take_mouse(self, event: QMouseEvent) -> bool:
        point = event.position() / theme.zoom
        match event.type():
            case QEvent.Type.MouseButtonPress:
                return self._take_press(event, point)
            case QEvent.Type.MouseButtonDblClick:
                return self.is_on_reset_button(point) or self._begin_panning(event, point)
            case QEvent.Type.MouseButtonRelease:
                return self._take_release()
        return self._take_move(event, point)

    def _take_press(self, event: QMouseEvent, point: QPointF) -> bool:
        self._pressed_reset = False
        if event.button() == Qt.MouseButton.LeftButton and self.is_on_reset_button(point):
            self._pressed_reset = True
            self._view.reset_zoom()
            return True
        return self._begin_panning(event, point)

    def _begin_panning(self, event: QMouseEvent, point: QPointF) -> bool:
        is_left = event.button() == Qt.MouseButton.LeftButton
        if not self._can_pan or not (is_left or event.button() == Qt.MouseButton.MiddleButton):
            return False
        if is_left and not event.modifiers() & _CONTROL:
            if self._view.drags_at(self._view.zoom.to_canvas(point)):
                return False
            self._held_press = moved_to(event, event.position())
        self._dragged_from = point
        return True

    def _take_move(self, event: QMouseEvent, point: QPointF) -> bool:
        view = self._view
        if event.buttons() == Qt.MouseButton.NoButton:
            self._dragged_from = self._held_press = None  # a dialog may have taken the release
            if view.zoom.is_active and self.reset_button.contains(point):
                view.point_at(None, by_keys=False)
                self._widget.setCursor(Qt.CursorShape.PointingHandCursor)
                return True
        if self._dragged_from is None:
            return False
        step = point - self._dragged_from
        if self._held_press is None or step.manhattanLength() >= QApplication.startDragDistance() / 2:
            self._dragged_from, self._held_press = point, None
            self._widget.setCursor(Qt.CursorShape.ClosedHandCursor)
            view.point_at(None, by_keys=False)
            self._pan(step)
        return True

    def _take_release(self) -> bool:
        """End a pan. If the mouse has not moved, give the view the press and leave it the release."""
        press, was_panning = self._held_press, self._dragged_from is not None
        self._dragged_from = self._held_press = None
        if press is not None:
            self._view.deliver(press)
            return False
        if was_panning:
            self._widget.unsetCursor()
        return was_panning

    def _pointer_on_screen(self) -> QPointF | None:
        pointer = self._view.pointer
        return None if pointer is None else self._view.zoom.to_screen(pointer)

    def _zoom(self, factor: float, anchor: QPointF) -> None:
        with self._view.changing_zoom():
            self._view.zoom.zoom_by(factor, anchor)

    def _pan(self, step: QPointF) -> None:
        if self._can_pan:
            with self._view.changing_zoom():
                self._view.zoom.pan_by(step)


def moved_to(event: QMouseEvent, position: QPointF) -> QMouseEvent:
    """Return a copy of the event that happens at another position of its widget."""
    buttons = event.button(), event.buttons()
    return QMouseEvent(event.type(), position, event.globalPosition(), *buttons, event.modifiers())
