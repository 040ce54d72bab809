"""Garbage is collected on the window's thread, without looking through whole libraries."""

import sys
from unittest.mock import patch

import pytest
from PySide6.QtCore import QObject, QTimer

from mlpsim.gui.app import launch


@pytest.fixture
def tick(qapp):
    """Fires the timer of `share_interpreter`, which has fired once, with a mock for `gc`."""
    owner = QObject()
    with patch.object(launch, "gc") as gc, patch.object(sys, "setswitchinterval"):
        gc.get_count.return_value = gc.get_threshold.return_value = 1, 1, 1
        launch.share_interpreter(owner)
        timer = owner.findChild(QTimer)
        timer.stop()
        timer.timeout.emit()
        yield timer.timeout.emit


def test_a_library_imported_later_is_frozen_once(tick):
    assert launch.gc.freeze.call_count == 1
    with patch.dict(sys.modules, {f"late.part{n}": sys for n in range(100)}):
        tick()
        tick()
    assert launch.gc.freeze.call_count == 2


def test_a_view_imported_later_is_protected_too(tick):
    class Late(QObject):
        def event(self, event):
            return False

    before = sys.getrefcount(Late.event)
    with patch.dict(sys.modules, {"late.view": sys}):
        tick()
    assert sys.getrefcount(Late.event) > before + 100
