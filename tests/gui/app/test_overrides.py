"""An error in one handler must not free another."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

SCRIPT = """
import weakref
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget
from mlpsim.gui.app.overrides import protect_overrides

class Faulty(QWidget):
    def sizeHint(self):
        raise KeyError

class Sound(QWidget):
    def sizeHint(self):
        return QSize(31, 17)

application, method = QApplication(["", "-platform", "offscreen"]), weakref.ref(Sound.sizeHint)
protect_overrides()
for kinds in [[Faulty, Sound]] * 5 + [[Sound]]:
    holder = QWidget()
    layout = QVBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    for kind in kinds:
        layout.addWidget(kind())
    try:
        size = holder.sizeHint()
    except KeyError:
        assert method(), "It was freed."
print(size.toTuple())
"""


def test_a_method_outlives_errors_in_its_neighbors():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).strip() == "(31, 17)"
