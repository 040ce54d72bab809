import sys

import numpy as np
import pytest
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest

from mlpsim.data import builtins
from mlpsim.gui.app.faults import FaultReporter, log_path
from mlpsim.gui.app.help import GLOSSARY, HelpDialog, shortcuts
from mlpsim.gui.app.launch import icon
from mlpsim.storage.first_run import first_run
from mlpsim.storage.projects.recovery import Recovery


def test_help_lists_the_menus_own_keys_and_a_glossary_to_search(user):
    user.menu("Keys")
    dialog = user.window.findChild(HelpDialog)
    assert "Train or pause\nF5 or Ctrl+Return" in dialog.text.toPlainText()
    dialog.pages.setCurrentIndex(GLOSSARY)
    QTest.keyClicks(dialog.search, "EPOCH")
    assert dialog.text.toPlainText().strip().startswith("Epoch\n")
    assert "Hinton diagram" not in dialog.text.toPlainText()


def test_help_is_worked_from_its_search_field_and_names_only_usual_keys(user):
    user.menu("Keys")
    dialog = user.window.findChild(HelpDialog)
    assert all(shortcuts(user.window).values())
    assert shortcuts(user.window)["Open project"] == "Ctrl+O"
    QTest.keyClick(dialog.search, Qt.Key.Key_PageDown)
    assert dialog.text.verticalScrollBar().value() > 0
    QTest.keyClicks(dialog.search, "departure")
    assert dialog.text.toPlainText().strip().startswith("Departure")
    QTest.keyClick(dialog.search, Qt.Key.Key_Slash, Qt.KeyboardModifier.ControlModifier)
    assert dialog.text.toPlainText() == "Nothing matches."


def test_the_icon_draws(user):
    assert icon().pixmap(64).toImage().pixelColor(32, 32).name() == "#ffffff"


def test_an_unforeseen_error_is_told_logged_and_leaves_the_work_recoverable(user, monkeypatch):
    user.train_for(2)
    monkeypatch.setattr(sys, "excepthook", FaultReporter(user.session, user.window.files.autosave))
    monkeypatch.setattr(user.workspace, "check_unlocked", lambda *_: 1 / 0)
    # Outside an event loop, older versions of PySide raise a slot's error in the caller of the click.
    loop = QEventLoop()
    QTimer.singleShot(0, user.find("reveal").click)
    QTimer.singleShot(0, loop.quit)
    loop.exec()
    user.wait_until(lambda: user.session.tasks.idle)
    assert "fault of its own (ZeroDivisionError)" in user.notice
    assert "1 / 0" in log_path().read_text(encoding="utf-8")
    assert Recovery.all()[0].open().project.run.state.epoch == 2


@pytest.mark.slow
def test_a_second_launch_opens_the_same_run_without_drawing_it(monkeypatch):
    first = first_run()
    monkeypatch.delattr(builtins, "draw_faces")
    again = first_run()
    assert again.experiment == first.experiment
    np.testing.assert_equal(vars(again.problem.dataset), vars(first.problem.dataset))
    assert list(again.problem.dataset.labels) == list(first.problem.dataset.labels)
