"""Garbage is collected on the window's thread, without looking through whole libraries."""

import sys
from unittest.mock import patch

from PySide6.QtCore import QObject, QTimer

from mlpsim.gui import application


def test_a_library_imported_later_is_frozen_once(qapp):
    owner = QObject()
    with patch.object(application, "gc") as gc, patch.object(sys, "setswitchinterval"):
        gc.get_count.return_value = gc.get_threshold.return_value = 1, 1, 1
        application.share_interpreter(owner)
        timer = owner.findChild(QTimer)
        timer.stop()
        timer.timeout.emit()
        assert gc.freeze.call_count == 1
        with patch.dict(sys.modules, {f"late.part{n}": sys for n in range(100)}):
            timer.timeout.emit()
            timer.timeout.emit()
        assert gc.freeze.call_count == 2


def test_a_view_imported_later_is_protected_too(qapp):
    owner = QObject()
    with patch.object(application, "gc") as gc, patch.object(sys, "setswitchinterval"):
        gc.get_count.return_value = gc.get_threshold.return_value = 1, 1, 1
        application.share_interpreter(owner)
        timer = owner.findChild(QTimer)
        timer.stop()
        timer.timeout.emit()

        class Late(QObject):
            def event(self, event):
                return False

        before = sys.getrefcount(Late.event)
        timer.timeout.emit()
        assert sys.getrefcount(Late.event) > before + 100
