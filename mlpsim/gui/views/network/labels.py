"""Finds places for a diagram's labels, so that none covers a unit or another label."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QRegion

from mlpsim.gui.views.drawing.sketch import text_width

LABEL_HEIGHT = 14
# The offsets at which a label that must be shown is tried, the nearest first.
_AROUND = sorted(
    (QPointF(10 * across, 8 * down) for across in range(-20, 21) for down in range(-12, 13)),
    key=lambda offset: offset.x() ** 2 + 2 * offset.y() ** 2,
)


def label_width(text: str) -> float:
    """Return a label's width. Short ones share one, so that a label stays put while its number changes."""
    return max(text_width(text), text_width("−0.00")) + 5


class FreeSpace:
    """The part of a room that nothing has been put in yet."""

    def __init__(self, room: QRectF, taken: Iterable[QRectF]) -> None:
        self._room = room
        self._taken = QRegion()
        for rect in taken:
            self._take(rect)

    def first_free(self, text: str, centers: Iterable[QPointF]) -> QRectF | None:
        """Take and return the first of these places where a label with this text covers nothing."""
        rect = QRectF(0, 0, label_width(text), LABEL_HEIGHT)
        for center in centers:
            rect.moveCenter(center)
            if self._room.contains(rect) and not self._taken.intersects(rect.toAlignedRect()):
                self._take(rect)
                return rect
        return None

    def nearest(self, text: str, point: QPointF) -> QRectF | None:
        """Take and return the free place that is nearest to a point."""
        return self.first_free(text, (point + offset for offset in _AROUND))

    def _take(self, rect: QRectF) -> None:
        self._taken = self._taken.united(rect.toAlignedRect())
