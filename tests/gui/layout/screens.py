"""The screens and fonts that the window is laid out for, and a check of the window on each."""

import re
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication

from mlpsim.gui import theme
from tests.gui.fonts import use_font
from tests.gui.layout.faults import layout_faults

_LAYOUT_PASSES = 12  # a wrapped row or caption changes the room of its neighbors, which may wrap in turn


class Screen(NamedTuple):
    width: int
    height: int
    zoom: float
    font: str

    @property
    def size(self):
        return QSize(self.width, self.height)

    def __str__(self):
        return f"{self.width}-{self.font.split()[0]}"


SCREENS = [
    Screen(1366, 768, 1.0, "DejaVu Sans"),
    Screen(1366, 768, 1.0, "Inter"),
    Screen(1920, 1080, 2.0, "Inter"),
    Screen(1920, 1080, 2.0, "DejaVu Sans"),
]


def move_to(window, screen, monkeypatch):
    """Give the window the size, zoom and font of a screen."""
    use_font(screen.font, monkeypatch)
    window.setUpdatesEnabled(False)  # the check paints what it needs, and far more quickly
    window.resize(screen.size)
    window.set_look(zoom=screen.zoom)
    window.resize(screen.size)  # the least size at the earlier zoom may have been in the way
    assert (theme.zoom, theme.font().family()) == (screen.zoom, screen.font)


class Inspection:
    """Collects the faults of many states of a window, so that one run of a test reports them all."""

    def __init__(self, user, config):
        self._user, self._folder = user, config.getoption("screenshots")
        self._faults = []

    def look(self, screen, state):
        """Note the faults of the window as it is. `state` says what it shows."""
        user = self._user
        user.session.poll()
        QApplication.processEvents()
        user.wait_until(lambda: user.session.tasks.idle)
        user.session.poll()
        for _ in range(_LAYOUT_PASSES):
            QApplication.processEvents()
        faults = dict.fromkeys(layout_faults(user.window, screen.size))
        self._faults += [f"[{screen}, {state}] {fault}" for fault in faults]
        if self._folder:
            name = re.sub(r"\W+", "-", f"{state} {screen}")
            Path(self._folder).mkdir(parents=True, exist_ok=True)
            user.window.setUpdatesEnabled(True)
            user.window.grab().save(str(Path(self._folder) / f"{name}.jpg"), quality=90)
            user.window.setUpdatesEnabled(False)

    def assert_no_faults(self):
        if self._faults:
            raise AssertionError("\n".join(["The layout has faults:", *self._faults]))
