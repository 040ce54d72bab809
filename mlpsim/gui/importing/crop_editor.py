"""One photo with its crop, which the user can move, resize, turn or draw anew."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPolygonF,
    QTransform,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlpsim.data.faces.crops import Crop
from mlpsim.data.faces.detector import BOX_WIDTH, MIDDLE, Box
from mlpsim.gui import theme
from mlpsim.gui.views.drawing.canvas import ARROWS

HOW_TO_FIX = (
    "Drag the frame to move it, a corner to resize it, or the knob to turn it. Drag elsewhere to draw a new "
    "frame. Keys: arrows move, + and - resize, comma and period turn, and Space takes the next face."
)
_Part = Literal["inside", "corner", "knob", "outside"]
_CURSORS = {
    "inside": Qt.CursorShape.SizeAllCursor,
    "corner": Qt.CursorShape.SizeFDiagCursor,
    "knob": Qt.CursorShape.PointingHandCursor,
    "outside": Qt.CursorShape.CrossCursor,
}
_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_GRIP = 9  # pixels around a handle that take hold of it; a shorter drag elsewhere is a click
_KNOB = 16  # pixels from the top of the frame to its knob
_SHADE = QColor(0, 0, 0, 110)
_KEY_STEP = 0.04  # as a share of the frame's height; Shift makes it five times as large
_KEY_GROWTHS = {"+": 1.05, "=": 1.05, "-": 1 / 1.05}
_KEY_TURNS = {",": -3, ".": 3}  # in degrees


class _CropDrag(NamedTuple):
    part: _Part
    start: QPointF
    box: Box  # as it was at the start


class CropEditor(QWidget):
    """Shows a photo's crop, and calls `fix` with the new box at the end of a drag and for each key."""

    def __init__(self, fix: Callable[[Box], object]) -> None:
        super().__init__()
        self.setAccessibleName("The photo and its crop")
        self.setAccessibleDescription(HOW_TO_FIX)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(theme.px(160), theme.px(120))
        self.setMouseTracking(True)
        self.box = MIDDLE
        self._fix = fix
        self._photo = QImage()
        self._faces: tuple[Box, ...] = ()
        self._drag: _CropDrag | None = None

    def present(self, crop: Crop) -> None:
        self._photo, self._faces = QImage.fromData(crop.thumbnail), crop.faces
        if self._drag is None:  # the preview of an earlier fix may arrive during a drag
            self.box = crop.box
        self.update()

    @property
    def photo_area(self) -> QRectF:
        """The area in which the photo is drawn. Its margin keeps the handles at the edge within reach."""
        room = QRectF(self.rect()).adjusted(_GRIP, _KNOB + _GRIP, -_GRIP, -_GRIP)
        size = QSizeF(self._photo.size()).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        area = QRectF(QPointF(), size)
        area.moveCenter(room.center())
        return area

    def point(self, box: Box, right: float = 0, down: float = 0) -> QPointF:
        """Return where a point of the box is drawn. Its middle is at (0, 0), and a corner at (1, 1)."""
        area, half = self.photo_area, box.side * self._short_side / 2
        middle = area.topLeft() + QPointF(box.x * area.width(), box.y * area.height())
        return middle + QTransform().rotate(box.tilt).map(QPointF(right * BOX_WIDTH * half, down * half))

    @property
    def knob(self) -> QPointF:
        return self.point(self.box, 0, -1) + QTransform().rotate(self.box.tilt).map(QPointF(0, -_KNOB))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._photo.isNull():
            return
        with QPainter(self) as painter:
            hint = QPainter.RenderHint
            painter.setRenderHints(hint.Antialiasing | hint.SmoothPixmapTransform)
            painter.drawImage(self.photo_area, self._photo)
            whole, kept = QPainterPath(), QPainterPath()
            whole.addRect(self.photo_area)
            kept.addPolygon(self._outline(self.box))
            painter.fillPath(whole.subtracted(kept), _SHADE)
            painter.setPen(QPen(Qt.GlobalColor.white, 1.5, Qt.PenStyle.DashLine))
            for face in self._faces:
                painter.drawPolygon(self._outline(face))
            painter.setPen(QPen(QColor(theme.colors.accent), 2))
            if self.hasFocus():
                painter.drawRect(self.rect().adjusted(1, 1, -1, -1))
            painter.drawPolygon(self._outline(self.box))
            painter.drawLine(self.point(self.box, 0, -1), self.knob)
            painter.setBrush(Qt.GlobalColor.white)
            for handle in (self.knob, *self._corners(self.box)):
                painter.drawEllipse(handle, 4, 4)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self._photo.isNull():
            self._drag = _CropDrag(self._part_at(event.position()), event.position(), self.box)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self.box = self._dragged(self._drag, event.position())
            self.update()
        else:
            self.setCursor(_CURSORS[self._part_at(event.position())])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.button() == Qt.MouseButton.LeftButton:
            drag, self._drag = self._drag, None
            self.box = drag.box
            self._change_to(self._dragged(drag, event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        box, key, text = self.box, Qt.Key(event.key()), event.text()
        if self._photo.isNull() or self._drag:
            super().keyPressEvent(event)
        elif key in ARROWS:
            step = _KEY_STEP * box.side * self._short_side
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                step *= 5
            self._change_to(self._moved(box, self.point(box) + ARROWS[key] * step))
        elif text in _KEY_GROWTHS:
            self._change_to(box._replace(side=box.side * _KEY_GROWTHS[text]))
        elif text in _KEY_TURNS:
            self._change_to(box._replace(tilt=box.tilt + _KEY_TURNS[text]))
        elif key == Qt.Key.Key_Space and self._faces:
            nearest = min(self._faces, key=lambda face: math.dist(face[:2], box[:2]))
            self._change_to(self._faces[(self._faces.index(nearest) + 1) % len(self._faces)])
        else:
            super().keyPressEvent(event)

    @property
    def _short_side(self) -> float:
        return min(self.photo_area.width(), self.photo_area.height())

    def _corners(self, box: Box) -> list[QPointF]:
        return [self.point(box, *corner) for corner in _CORNERS]

    def _outline(self, box: Box) -> QPolygonF:
        return QPolygonF(self._corners(box))

    def _contains(self, box: Box, position: QPointF) -> bool:
        return self._outline(box).containsPoint(position, Qt.FillRule.OddEvenFill)

    def _part_at(self, position: QPointF) -> _Part:
        if QLineF(position, self.knob).length() <= _GRIP:
            return "knob"
        if any(QLineF(position, corner).length() <= _GRIP for corner in self._corners(self.box)):
            return "corner"
        # Where no face was found the frame covers most of the photo, and a drag is meant to draw a new one.
        return "inside" if self.box != MIDDLE and self._contains(self.box, position) else "outside"

    def _dragged(self, drag: _CropDrag, position: QPointF) -> Box:
        box, moved = drag.box, position - drag.start
        if drag.part == "outside":
            if moved.manhattanLength() < _GRIP:  # a click, which picks another of the faces
                return next((face for face in self._faces if self._contains(face, position)), box)
            return self._spanned(drag.start, position, 0)
        if moved.isNull():
            return box
        if drag.part == "inside":
            return self._moved(box, self.point(box) + moved)
        if drag.part == "knob":
            return box._replace(tilt=90 - QLineF(self.point(box), position).angle())
        opposite = max(self._corners(box), key=lambda corner: QLineF(corner, drag.start).length())
        return self._spanned(opposite, position, box.tilt)

    def _spanned(self, corner: QPointF, position: QPointF, tilt: float) -> Box:
        """Return the box at this tilt that has one corner at `corner`, and reaches to `position`."""
        reach = QTransform().rotate(-tilt).map(position - corner)
        side = max(abs(reach.x()) / BOX_WIDTH, abs(reach.y()))
        diagonal = QPointF(math.copysign(BOX_WIDTH * side, reach.x()), math.copysign(side, reach.y()))
        middle = corner + QTransform().rotate(tilt).map(diagonal) / 2
        return self._moved(Box(0, 0, side / self._short_side, tilt), middle)

    def _moved(self, box: Box, middle: QPointF) -> Box:
        area, offset = self.photo_area, middle - self.photo_area.topLeft()
        return box._replace(x=offset.x() / area.width(), y=offset.y() / area.height())

    def _change_to(self, box: Box) -> None:
        if box != self.box:
            self._fix(box)
        self.update()
