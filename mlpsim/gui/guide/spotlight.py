"""Rings around the controls that a step points at."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from mlpsim.gui import theme
from mlpsim.gui.builder.panel import Builder
from mlpsim.gui.builder.rows import Fold

_TICKS_TO_REVEAL = 3  # a row that was just unfolded has no place to scroll to yet


class Spotlight(QWidget):
    """A layer over the whole window, which draws the rings and lets the pointer through."""

    def __init__(self, over: QWidget, builder: Builder) -> None:
        super().__init__(over)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._over, self._builder = over, builder
        self._names: list[str] = []
        self._ticks = 0
        self._step: object = None
        self._unfolded: list[Fold] = []
        self.rings: dict[str, QRect] = {}
        self._timer = QTimer(self, interval=60)  # controls move as the builder scrolls and the tabs change
        self._timer.timeout.connect(self._place_rings)
        self.hide()

    def point_at(self, names: Sequence[str], step: object = None) -> None:
        """Ring the named controls. A fold that is opened for one stays open until the `step` is another."""
        if step != self._step:
            self._step, self._ticks = step, 0
            for fold in self._unfolded:
                fold.set_open(False)
            self._unfolded = []
        if list(names) != self._names:
            self._names, self._ticks = list(names), 0
            if names:
                self._timer.start()
            else:
                self._timer.stop()
            self._place_rings()
            self.setVisible(bool(names))
            self.raise_()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            color = theme.colors.spotlight
            for ring in self.rings.values():
                for pen in (QPen(theme.faded(color, 0.25), 6), QPen(QColor(color), 2)):
                    painter.setPen(pen)
                    painter.drawRoundedRect(QRectF(ring).adjusted(-3, -2, 3, 2), 8, 8)

    def _place_rings(self) -> None:
        rings: dict[str, QRect] = {}
        for name in reversed(self._names):
            for widget in self._over.findChildren(QWidget, name):
                if self._ticks < _TICKS_TO_REVEAL and self._builder.viewport().isAncestorOf(widget):
                    self._unfolded += self._builder.reveal(widget)
                seen = widget.visibleRegion().boundingRect()
                if not seen.isEmpty():
                    place = QRect(widget.mapTo(self._over, seen.topLeft()), seen.size())
                    rings[name] = place.united(rings.get(name, place))
        self._ticks += 1
        if rings != self.rings or self.size() != self._over.size():
            self.rings = rings
            self.setGeometry(self._over.rect())
            self.update()
