"""The state of lecture mode."""

from PySide6.QtCore import QObject, Signal


class Lecture(QObject):
    """Says whether the window is in lecture mode."""

    toggled = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.active = False

    def set_active(self, active: bool) -> None:
        if active != self.active:
            self.active = active
            self.toggled.emit(active)
