"""Lecture mode: whether it is on, and how large it draws."""

from PySide6.QtCore import QObject, QSize, Signal

from mlpsim.gui import theme

LINE_SCALE = 1.6
_LEAST_ROOM = QSize(1024, 576)  # what a lecture needs of the screen, before it is zoomed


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


def lecture_zoom(screen: QSize) -> float:
    """Return the largest zoom that leaves a lecture enough room on a screen of this size."""
    return theme.largest_zoom(screen, _LEAST_ROOM)
