"""The system hands the program a file as an argument, or on macOS as an event."""

import subprocess
import sys

import pytest

import mlpsim

PRINT_TITLE_ONCE_OPEN = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from mlpsim.gui.app import launch

way, path = sys.argv[1:]
open_window = launch.open_window

def watched(*arguments):
    window, application = open_window(*arguments), launch.QApplication.instance()
    window.windowTitleChanged.connect(lambda title: (print(title), QTimer.singleShot(0, window.close)))
    if way == "event":
        QTimer.singleShot(0, lambda: application.sendEvent(application, QFileOpenEvent(path)))
    return window

launch.open_window = watched
sys.exit(launch.launch([path] if way == "argument" else []))
"""


@pytest.mark.slow
@pytest.mark.parametrize("way", ["argument", "event"])
def test_a_project_opens(way, tmp_path):
    path = tmp_path / "my homework.mlpsim"
    mlpsim.train("xor", epochs=1).save(path)
    command = [sys.executable, "-X", "utf8", "-c", PRINT_TITLE_ONCE_OPEN, way, path]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120)
    assert result.stdout.startswith(path.name)
