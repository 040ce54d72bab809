"""How far a view is zoomed, and which part of it is on the screen.

A *screen* point is measured from the widget's corner, in pixels at the window's actual size. A *canvas* point
is what a view draws with, and what its spots and its pointer hold. Without zoom the two are the same.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Protocol

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter

from mlpsim.gui import theme

SpotRects = Mapping[object, QRectF]  # by the spots' names
LEAST_FACTOR = 1.001  # anything less is a rounding error, and counts as not zoomed
_MOST_FACTOR = 24
_ROOM_STEP = 1.5
_USEFUL_GROWTH = 1.35  # of the spots' area, for one step of room. Growing in one direction is enough.
_MARGIN_AROUND_FOCUS = 30


class SizedView(Protocol):
    def size(self) -> QSize: ...


class DrawnView(SizedView, Protocol):
    """What `CanvasZoom` needs of a Canvas."""

    zoom_adds_detail: bool

    def spot_rects(self, draw_anew: bool) -> SpotRects: ...


class Zoom:
    """The zoom of a view that does not zoom. Subclasses say what zooming and panning do."""

    is_scrolled = False  # True for a view with scroll bars, which keeps the plain wheel and does not pan

    def __init__(self, widget: SizedView) -> None:
        self._widget = widget
        self.room = 1.0  # how many times as wide and high as the widget the view is laid out
        self.magnification = 1.0  # how many times as large that layout is painted
        self.corner = QPointF()  # of the part on the screen, in widths and heights of the widget

    @property
    def factor(self) -> float:
        """How many times as large things look as they do without zoom."""
        return 1.0

    @property
    def is_active(self) -> bool:
        return self.factor > LEAST_FACTOR

    @property
    def screen(self) -> QRectF:
        """The whole widget, in screen points."""
        return self._enlarged_screen(1)

    @property
    def viewport(self) -> QRectF:
        """The part of the screen whose content zooms."""
        return self.screen

    @property
    def area(self) -> QRectF:
        """The whole canvas."""
        return self._enlarged_screen(self.room)

    @property
    def visible(self) -> QRectF:
        """The part of the canvas that is on the screen."""
        return QRectF(self.to_canvas(QPointF()), self.screen.size() / self.magnification)

    def zoom_by(self, factor: float, anchor: QPointF) -> None:
        """Zoom in, or out for a factor below 1, and keep what is at the screen point `anchor` there."""

    def pan_by(self, step: QPointF) -> None:
        """Move the content by this many screen pixels, but not past its edges."""

    def reveal(self, point: QPointF) -> QPointF:
        """Pan until this canvas point is on the screen, and return the canvas point that it then is."""
        return point

    def reset(self) -> None:
        self.room, self.magnification, self.corner = 1.0, 1.0, QPointF()

    def to_canvas(self, point: QPointF) -> QPointF:
        return (point + self._offset) / self.magnification

    def to_screen(self, point: QPointF) -> QPointF:
        return point * self.magnification - self._offset

    @contextmanager
    def applied_to(self, painter: QPainter) -> Iterator[None]:
        """Make a painter of screen points draw canvas points."""
        painter.save()
        painter.translate(-self._offset)
        painter.scale(self.magnification, self.magnification)
        try:
            yield
        finally:
            painter.restore()

    def _enlarged_screen(self, factor: float) -> QRectF:
        size = self._widget.size()
        return QRectF(0, 0, size.width() / theme.zoom * factor, size.height() / theme.zoom * factor)

    @property
    def _offset(self) -> QPointF:
        screen = self.screen
        return QPointF(self.corner.x() * screen.width(), self.corner.y() * screen.height())


class CanvasZoom(Zoom):
    """Zooms a drawn view by giving it more room, in which it can show more detail.

    Most views limit the size of their parts. Once more room does not enlarge the spots, the picture is
    magnified instead.
    """

    def __init__(self, view: DrawnView) -> None:
        super().__init__(view)
        self._view = view
        self._is_measuring = False
        self._useful_room = 1.0  # the most that is known to enlarge the spots
        self._room_is_used_up = False

    @property
    def factor(self) -> float:
        return self.room * self.magnification

    @property
    def visible(self) -> QRectF:
        if self._is_measuring:
            return self.area  # or a view would leave out the spots that are off the screen
        return super().visible

    def zoom_by(self, factor: float, anchor: QPointF) -> None:
        wanted = min(self.factor * factor, _MOST_FACTOR)
        if wanted <= LEAST_FACTOR:
            self.reset()
            return
        if factor > 1:
            anchor = self._within_content(anchor)
        point, room = self.to_canvas(anchor), self._room_for(wanted)
        if room != self.room:
            point = _same_place(point, self._spots_in(self.room), self._spots_in(room), room / self.room)
        self.room, self.magnification = room, wanted / room
        self.pan_by(anchor - self.to_screen(point))

    def pan_by(self, step: QPointF) -> None:
        screen, farthest = self.screen, self.factor - 1
        across = self.corner.x() - step.x() / screen.width()
        down = self.corner.y() - step.y() / screen.height()
        self.corner = QPointF(min(max(across, 0), farthest), min(max(down, 0), farthest))

    def reveal(self, point: QPointF) -> QPointF:
        self.pan_by(step_into(self.screen, self.to_screen(point)))
        return point

    def reset(self) -> None:
        super().reset()
        self._useful_room, self._room_is_used_up = 1.0, False

    def _within_content(self, anchor: QPointF) -> QPointF:
        """Return the nearest screen point among the spots, so that zooming in never ends on empty space."""
        content = QRectF()
        for rect in self._view.spot_rects(draw_anew=False).values():
            content |= rect
        content &= self.visible
        if content.isEmpty():
            return anchor
        return self.to_screen(_nearest_within(content, self.to_canvas(anchor)))

    def _room_for(self, factor: float) -> float:
        """Return how much of this zoom factor the view can use as room."""
        while factor > self._useful_room and self._view.zoom_adds_detail and not self._room_is_used_up:
            more_room = self._useful_room * _ROOM_STEP
            before, after = (_total_area(self._spots_in(room)) for room in (self._useful_room, more_room))
            if after > _USEFUL_GROWTH * before:
                self._useful_room = more_room
            else:
                self._room_is_used_up = True
        return min(factor, self._useful_room)

    def _spots_in(self, room: float) -> SpotRects:
        """Return where the spots would be if the view had this much room."""
        present_room, self.room, self._is_measuring = self.room, room, True
        try:
            return self._view.spot_rects(draw_anew=True)
        finally:
            self.room, self._is_measuring = present_room, False


def step_into(rect: QRectF, point: QPointF) -> QPointF:
    """Return the shortest step that takes the point well inside the rectangle."""
    margin = min(_MARGIN_AROUND_FOCUS, rect.width() / 2, rect.height() / 2)
    return _nearest_within(rect.adjusted(margin, margin, -margin, -margin), point) - point


def _nearest_within(rect: QRectF, point: QPointF) -> QPointF:
    x, y = min(max(point.x(), rect.left()), rect.right()), min(max(point.y(), rect.top()), rect.bottom())
    return QPointF(x, y)


def _total_area(spots: SpotRects) -> float:
    return sum(rect.width() * rect.height() for rect in spots.values())


def _same_place(point: QPointF, before: SpotRects, after: SpotRects, growth: float) -> QPointF:
    """Return where a point of one layout is in another, by following the spot that is nearest to it."""
    names = [name for name in reversed(list(before)) if name in after and not before[name].isEmpty()]
    if not names:
        return point * growth
    name = min(names, key=lambda name: (_nearest_within(before[name], point) - point).manhattanLength())
    old, new = before[name], after[name]
    on_spot = _nearest_within(old, point)
    across = (on_spot.x() - old.left()) / old.width() * new.width()
    down = (on_spot.y() - old.top()) / old.height() * new.height()
    return new.topLeft() + QPointF(across, down) + (point - on_spot) * growth
