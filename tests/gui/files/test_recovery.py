"""Autosave, and what is offered after a crash."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QAbstractButton

from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.storage.projects.project_file import open_project
from mlpsim.storage.projects.recovery import Recovery, recovery_root
from tests.walkthroughs.support import write

OFFER = "did not close properly"
DOOMED = """
import sys
from PySide6.QtWidgets import QApplication
from mlpsim.gui.app.launch import open_window
from tests.gui.user import User

application = QApplication([])
user = User(open_window(["xor"]))
user.settle()
user.workspace.train(7 * 4)
user.drop(sys.argv[1])
user.wait_until(lambda: user.window.guide.player)
user.workspace.train(99)
user.window.files.autosave.save(lambda: print("kept", flush=True))
application.exec()
"""


@pytest.fixture
def left():
    """As a crash leaves it."""
    recovery = Recovery.new()
    recovery.save(Project(new_run({"source": "xor"}).advanced(7 * 4)), Path("mine.mlpsim"))
    return recovery


def train_until_kept(user):
    """Returns the data files, with when each was written."""
    user.workspace.train(4)
    kept = []
    user.window.files.autosave.save(lambda: kept.append(True))
    user.wait_until(lambda: kept)
    return {path: path.stat().st_mtime_ns for path in recovery_root().glob("*/data-*")}


def dismiss(user):
    user.click(user.window.notice.findChildren(QAbstractButton)[-1])


def recent(user):
    menu = user.action("Open recent").menu()
    menu.aboutToShow.emit()
    return [each for each in menu.actions() if each.text().startswith("Unsaved work")]


@pytest.mark.slow
def test_the_users_own_work_outlives_a_crash_in_a_walkthrough(start, tmp_path):
    command, root = [sys.executable, "-c", DOOMED, write(tmp_path)], Path(__file__).parents[3]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline().strip() == b"kept"
            assert OFFER not in start().notice
        finally:
            process.kill()
    user = start()
    assert OFFER in user.notice
    user.click(user.window.notice.cure)
    assert (user.notice, user.run.experiment.source, user.run.state.epoch) == ("", "xor", 7)
    user.wait_until(lambda: not recent(user))
    assert [each.open().project.run.state.epoch for each in Recovery.all()] == [7]
    with user.answering("Save", "back"):
        user.menu("Quit")
    assert open_project(Path("back.mlpsim")).run.state.epoch == 7
    assert not list(recovery_root().iterdir())


@pytest.mark.slow
def test_nothing_is_offered_of_a_window_that_is_open_or_was_closed(start):
    user = start("xor")
    train_until_kept(user)
    assert OFFER not in start().notice
    with user.answering("Discard"):
        user.menu("Quit")
    assert not list(recovery_root().iterdir())


def test_the_data_is_written_once_and_saved_work_is_not_kept(start):
    user = start("xor")
    data = train_until_kept(user)
    assert len(data) == 1
    assert train_until_kept(user) == data
    with user.answering("mine"):
        user.menu("Save project")
    user.wait_until(lambda: user.session.tasks.idle)
    assert not Recovery.all()[0].saved_at
    assert train_until_kept(user) == data
    with user.answering("Discard"):
        user.choose("source", "encoder")
    other = train_until_kept(user)
    assert len(other) == 1
    assert other != data


@pytest.mark.slow
def test_a_failing_autosave_warns_once_and_tries_again(start, monkeypatch):
    def full_disk(descriptor):
        tries.append(descriptor)
        raise OSError(28, "No space left on device")

    user, tries = start("xor"), []
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        user.workspace.train(4)
        user.wait_until(lambda: "Autosave is not working" in user.notice)
        dismiss(user)
        tries.clear()
        user.wait_until(lambda: len(tries) > 2)
        assert not user.notice
    user.wait_until(lambda: Recovery.all()[0].saved_at)


@pytest.mark.slow
def test_it_is_offered_to_a_window_started_on_data_and_asks_before_replacing(start, left):
    user = start("encoder")
    user.wait_until(lambda: OFFER in user.notice)
    user.workspace.train(8)
    with user.answering("Cancel"):
        user.click(user.window.notice.cure)
    assert user.run.experiment.source == "encoder"
    with user.answering("Discard"):
        recent(user)[0].trigger()
        user.settle()
    assert user.window.windowTitle().startswith("mine.mlpsim")
    assert user.window.isWindowModified()


@pytest.mark.slow
def test_declined_work_stays_in_the_menu_for_a_while(start, left):
    os.utime(left.folder / "work.zip", (1e9, 1e9))
    user = start()
    dismiss(user)
    later = start()
    assert OFFER not in later.notice
    assert len(recent(later)) == 1
    os.utime(left.folder / "declined", (1e9, 1e9))
    assert not recent(start())
    assert not left.folder.exists()


@pytest.mark.parametrize("part", ["work.zip", "data-*"])
@pytest.mark.slow
def test_a_damaged_recovery_gets_a_message_and_is_not_offered_again(start, left, part):
    path = next(left.folder.glob(part))
    path.write_bytes(path.read_bytes()[:200])
    user = start()
    before = user.workspace.project
    user.click(user.window.notice.cure)
    assert user.notice.startswith("The autosaved work cannot be opened: it is damaged")
    assert user.workspace.project is before
    assert OFFER not in start().notice


def test_what_a_crash_left_without_any_work_is_cleared_away(start, left):
    left.clear()
    assert OFFER not in start().notice
    assert not list(recovery_root().iterdir())
