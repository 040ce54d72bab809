"""A drawn view whose parts answer to the pointer and the keyboard."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFocusEvent, QImage, QInputEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QGestureEvent, QWidget

from mlpsim.experiment.examples.filter import ExampleFilter
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.editor import Command, Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.gui.views.drawing.zoom import CanvasZoom, SpotRects, Zoom
from mlpsim.gui.views.drawing.zoom_input import ARROWS as ARROWS
from mlpsim.gui.views.drawing.zoom_input import ZoomInput, moved_to

TABBING = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
_LEFT_BUTTON = Qt.MouseButton.LeftButton
_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
_INPUT = frozenset({*_PRESSES, QEvent.Type.MouseMove, QEvent.Type.KeyPress})
_OPTIONS_THAT_KEEP_THE_ZOOM = frozenset({"brush", "split", "test_curve", "weights"})


class Spot(NamedTuple):
    """A part of a view that can be pointed at, with the mouse or the arrow keys."""

    name: object  # tells spots apart, and stays the same from frame to frame
    rect: QRectF
    about: str | Callable[[QPointF], str]  # its tooltip, or what gives that for a place in it
    click: Callable[[], object] | None = None


class Canvas(QWidget):
    """Subclasses draw `self.frame`, append a Spot for each part as they go, and change things with `edit`.

    Input never reaches a subclass while its picture is outdated, so no view need check for that itself.

    A view that sets `zoomable` needs to know nothing more of zooming: it draws within `area`, and its spots,
    its pointer and its mouse events are all measured in that.
    """

    frame: Frame
    options: tuple[str, ...] = ()  # the Display settings that belong in its header
    object_name = ""  # by which walkthroughs point at it, if it sets a display option
    throttle_redraw = False  # True for a view that is read, and so need not follow training closely
    clicks_only_select = False  # True for a view that is all spots, where a double-click must still maximize
    zoomable = False
    zoom_adds_detail = True  # False for a view that has no more to show, and so is only magnified

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.zoom = self.make_zoom()
        self.zoom_input = ZoomInput(self, widget=self)
        self._zoomed_subject: object = None
        self.editor = editor
        self.gesture: object = None  # stands for the drag in progress, whose edits undo together
        self._painted_frame: Frame | None = None  # the frame that the user sees, or saw when the drag began
        self.spots: list[Spot] = []
        self.pointer: QPointF | None = None
        self.by_keys = False  # whether the keyboard put the pointer there
        self.setObjectName(self.object_name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def area(self) -> QRectF:
        """What the view draws in. It reaches beyond the widget while the view is zoomed."""
        return self.zoom.area

    @property
    def visible(self) -> QRectF:
        """The part of `area` that is on the screen."""
        return self.zoom.visible

    @property
    def magnification(self) -> float:
        """How many times as large as usual `area` is painted."""
        return self.zoom.magnification

    def to_widget(self, point: QPointF) -> QPointF:
        """Return the widget's pixel at which a point of `area` is shown."""
        return self.zoom.to_screen(point) * theme.zoom

    def from_widget(self, position: QPointF) -> QPointF:
        """Return the point of `area` that is shown at one of the widget's pixels."""
        return self.zoom.to_canvas(position / theme.zoom)

    def make_zoom(self) -> Zoom:
        return CanvasZoom(self) if self.zoomable else Zoom(self)

    def subject(self) -> object:
        """Return what the view shows. A change ends the zoom, so training must not alter it."""
        frame = self.frame
        dataset, experiment = frame.problem.dataset, frame.run.experiment
        data = dataset.title, dataset.columns, dataset.image_size, frame.problem.coding.target
        options = [
            getattr(frame.display, key) for key in self.options if key not in _OPTIONS_THAT_KEEP_THE_ZOOM
        ]
        return data, experiment.method, experiment.hidden, options

    def drags_at(self, point: QPointF) -> bool:
        """Return whether the view has a use for a drag from this point. Any other drag pans a zoomed view."""
        return False

    def takes_double_click(self, position: QPointF) -> bool:
        """Return whether clicks at this pixel of the widget are the view's own, and so do not maximize it."""
        spot = self.spot_at(self.from_widget(position))
        is_clickable = spot is not None and spot.click is not None and not self.clicks_only_select
        return is_clickable or self.zoom_input.is_on_reset_button(position / theme.zoom)

    def reset_zoom(self) -> None:
        with self.changing_zoom():
            self.zoom.reset()

    @contextmanager
    def changing_zoom(self) -> Iterator[None]:
        """Keep the pointer where it is on the screen while the zoom changes, and then draw the view again."""
        on_screen = None if self.pointer is None else self.zoom.to_screen(self.pointer)
        self._zoomed_subject = self.subject()
        yield
        if on_screen is not None:
            self.pointer = self.zoom.to_canvas(on_screen)
        self.update()

    def spot_rects(self, draw_anew: bool) -> SpotRects:
        """Return where the spots are: as last painted, or by drawing the view where nobody sees it."""
        painted = spots = self.spots
        if draw_anew:
            self.spots, nowhere = [], QImage(1, 1, QImage.Format.Format_RGB32)
            with QPainter(nowhere) as painter:
                self.draw(Sketch(painter))
            spots, self.spots = self.spots, painted
        return {spot.name: spot.rect for spot in spots}

    def present(self, frame: Frame) -> None:
        if self._painted_frame and self._painted_frame.revision != frame.revision:
            self.spots = []  # they describe a network or examples that are gone
        self.frame = frame
        self.prepare(frame)
        if self.zoom.is_active and self.subject() != self._zoomed_subject:
            self.zoom.reset()
        self.update()

    def prepare(self, frame: Frame) -> None:
        """Compute what is to be drawn of a new frame, which is already `self.frame`."""

    def edit(self, command: Command) -> bool:
        """Carry out a command on the workspace, as `Editor.edit` does, and return whether that worked."""
        succeeded = self.editor.edit(self._painted_frame or self.frame, command, self.gesture)
        before, after = self.frame, self.editor.frame
        if succeeded and after.run is not before.run:
            self.present(after)  # the next move of a drag must see this edit
            if self.gesture is None and after.revision != before.revision:
                self.repaint()  # or a key that repeats would count as aimed at the old picture
        return succeeded

    def select_unit(self, unit: Unit | None) -> bool:
        return self.edit(lambda workspace: workspace.select_unit(unit))

    def select_example(self, row: int) -> None:
        self.edit(lambda workspace: workspace.select_example(row))

    def filter_examples(self, chosen: ExampleFilter | None) -> bool:
        return self.edit(lambda workspace: workspace.filter_examples(chosen))

    def event(self, event: QEvent) -> bool:
        if self.zoomable and isinstance(event, (QInputEvent, QGestureEvent)) and self.zoom_input.take(event):
            event.accept()
            return True
        return self.deliver(event)

    def deliver(self, event: QEvent) -> bool:
        """Hand an event to the view, with the mouse's position moved to where the view has drawn."""
        if not (isinstance(event, QMouseEvent) and self.zoom.is_active):
            return self._handle(event)
        moved = moved_to(event, self.from_widget(event.position()) * theme.zoom)
        handled = self._handle(moved)
        event.setAccepted(moved.isAccepted())
        return handled

    def _handle(self, event: QEvent) -> bool:
        """Drop input that was aimed at an outdated picture, and keep track of drags."""
        kind = event.type()
        if kind == QEvent.Type.Paint and self.gesture is None:
            self._painted_frame = self.frame
        mouse = event if isinstance(event, QMouseEvent) else None
        if mouse and kind in _PRESSES and mouse.button() == _LEFT_BUTTON:
            self.gesture = object()
        elif mouse and kind == QEvent.Type.MouseMove and not mouse.buttons() & _LEFT_BUTTON:
            self.gesture = None  # a dialog may have taken the release
        handled = (kind in _INPUT and self._is_outdated_for(event)) or super().event(event)
        if mouse and kind == QEvent.Type.MouseButtonRelease and mouse.button() == _LEFT_BUTTON:
            self.gesture = None
            self.update()
        return handled

    def _is_outdated_for(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            return False
        drawn = self._painted_frame or self.frame
        if event.type() == QEvent.Type.MouseMove and self.gesture is None:
            return drawn.revision != self.frame.revision  # pointing needs only spots that suit the frame
        return not self.editor.is_current(drawn, self.gesture)

    def heading(self) -> tuple[str, str]:
        """Return a title, and a caption on how to read the view."""
        raise NotImplementedError

    def draw(self, sketch: Sketch) -> None:
        raise NotImplementedError

    def offers(self, option: str) -> bool:
        """Return whether one of its `options` is of use in the frame on show."""
        return True

    def draw_focus(self, sketch: Sketch) -> None:
        """Show that the view has the keyboard's focus, while no spot has it."""
        sketch.box(self.zoom.screen.adjusted(1, 1, -1, -1), edge=theme.colors.accent, radius=4, width=1.5)

    def add_unit_spot(
        self, sketch: Sketch, unit: Unit, rect: QRectF, about: Callable[[QPointF], str]
    ) -> None:
        """Let a click in `rect` select the unit, and ring it while it is selected."""
        if unit == self.frame.unit:
            sketch.ring(rect)
        self.spots.append(Spot(unit, rect, about, partial(self.select_unit, unit)))

    def spot_at(self, point: QPointF | None) -> Spot | None:
        return next((s for s in reversed(self.spots) if point is not None and s.rect.contains(point)), None)

    def about(self, point: QPointF) -> str:
        spot = self.spot_at(point)
        if spot is None:
            return ""
        return spot.about if isinstance(spot.about, str) else spot.about(point)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 90)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            sketch = Sketch(painter)
            self.spots = []
            with self.zoom.applied_to(painter):
                self.draw(sketch)
            self.draw_pointer(sketch)

    def draw_pointer(self, sketch: Sketch) -> None:
        """Draw the keyboard's focus, the button that resets the zoom, and the tooltip, in screen points."""
        to_screen = self.zoom.to_screen
        if self.by_keys and (spot := self.spot_at(self.pointer)):
            outline = QRectF(to_screen(spot.rect.topLeft()), to_screen(spot.rect.bottomRight()))
            sketch.box(outline, edge=theme.colors.text, radius=3, width=1.5)
        elif self.by_keys:
            self.draw_focus(sketch)
        self.zoom_input.draw_reset_button(sketch)
        point = self.pointer
        if point is not None and self.shows_tooltip_at(point) and (about := self.about(point)):
            sketch.bubble(to_screen(point), self.zoom.screen, about)

    def shows_tooltip_at(self, point: QPointF) -> bool:
        return True

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.point_at(event.position() / theme.zoom, by_keys=False)
        spot = self.spot_at(self.pointer)
        is_clickable = spot is not None and spot.click is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_clickable else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == _LEFT_BUTTON:
            self.click(event.position() / theme.zoom)

    def leaveEvent(self, event: QEvent) -> None:
        self.point_at(None, by_keys=False)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in TABBING:
            centers = [spot.rect.center() for spot in self.spots]
            on_screen = [center for center in centers if self.visible.contains(center)]
            self.point_at(next(iter(on_screen or centers), None), by_keys=True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.point_at(None, by_keys=False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.zoomable and self.zoom_input.take_key(event):
            return
        if event.key() in ARROWS:
            self.move_pointer(ARROWS[event.key()])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            if self.pointer is not None:
                self.click(self.pointer)
        elif not (event.key() == Qt.Key.Key_Escape and self.escape()):
            super().keyPressEvent(event)

    def escape(self) -> bool:
        """Do what Escape does here, and return whether it did anything."""
        return False

    def move_pointer(self, way: QPointF) -> bool:
        """Move the pointer to the nearest spot that lies this way, and return whether there is one."""
        current = self.spot_at(self.pointer)
        here = current.rect.center() if current else way * -1e4
        ahead = []
        for index, spot in enumerate(self.spots):
            step = spot.rect.center() - here
            along, aside = QPointF.dotProduct(step, way), abs(step.x() * way.y() + step.y() * way.x())
            if along > 1:
                ahead.append((along + 3 * aside, index))
        if ahead:
            self.point_at(self.spots[min(ahead)[1]].rect.center(), by_keys=True)
        return bool(ahead)

    def click(self, point: QPointF) -> None:
        """Do what a click, or Enter, does at this place."""
        spot = self.spot_at(point)
        if spot and spot.click:
            spot.click()

    def point_at(self, point: QPointF | None, by_keys: bool) -> None:
        if by_keys and point is not None and self.zoom.is_active:
            point = self.zoom.reveal(point)
        self.pointer, self.by_keys = point, by_keys
        if by_keys and point is not None:
            self.setAccessibleDescription(self.about(point))
        self.update()


def message_view(title: str, message: str) -> type[Canvas]:
    """Return a view that only says why another cannot be drawn, as when that is exported by name."""

    class MessageView(Canvas):
        def heading(self) -> tuple[str, str]:
            return title, ""

        def draw(self, sketch: Sketch) -> None:
            sketch.paragraph(self.area, message)

    return MessageView
