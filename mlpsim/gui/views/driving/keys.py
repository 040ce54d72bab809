"""The left and right arrow keys as a steering wheel, wherever the focus is."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from mlpsim.gui import theme

_WAYS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class SteeringKeys(QObject):
    """Follows the arrow keys while the car moves, but leaves them to a field that is being typed in."""

    pressed = Signal()

    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner)
        self._owner, self._listening = owner, False
        self._held: set[int] = set()
        theme.application().focusChanged.connect(self._follow_focus)

    @property
    def way(self) -> int:
        return sum(self._held)

    def listen(self, listening: bool) -> None:
        if listening and not self._listening:
            self._owner.setFocus()
            self._owner.installEventFilter(self)
        if not listening:
            self._held.clear()
        self._listening = listening

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (self._listening and isinstance(event, QKeyEvent) and event.key() in _WAYS):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self._held.add(_WAYS[event.key()])
            if not event.isAutoRepeat():
                self.pressed.emit()
        elif event.type() == QEvent.Type.KeyRelease and not event.isAutoRepeat():
            self._held.discard(_WAYS[event.key()])
        return True

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        self._held.clear()  # the release may go elsewhere
        if self._listening and new and not isinstance(new, QLineEdit):
            new.installEventFilter(self)
