"""Work is discarded only when the user says so."""

import os
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog

from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.storage.projects import project_file
from mlpsim.storage.projects.project_file import open_project, save_project
from tests.gui.user import User
from tests.walkthroughs.support import write

# What the user does, and how to tell that it went ahead.
WAYS = {
    "quit": (lambda user: user.menu("Quit"), lambda user: user.window.isHidden()),
    "open": (
        lambda user: user.drop(Path("other.mlpsim").absolute()),
        lambda user: user.run.experiment.source == "sine",
    ),
    "new data": (
        lambda user: user.choose("source", "encoder"),
        lambda user: user.run.experiment.source == "encoder",
    ),
}


@pytest.fixture
def user(launch):
    """With 7 epochs of training since mine.mlpsim was saved."""
    for name, source in (("mine", "xor"), ("other", "sine")):
        save_project(Project(new_run({"source": source})), Path(f"{name}.mlpsim"))
    user = User(launch("mine.mlpsim"))
    user.settle()
    user.workspace.train(7 * 4)
    user.settle()
    return user


def saved_epoch(name="mine.mlpsim"):
    return open_project(Path(name)).run.state.epoch


def full_disk(descriptor):
    raise OSError(28, "No space left on device")


@pytest.mark.parametrize("answer", ["Save", "Discard"])
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.slow
def test_cancel_keeps_the_work_and_the_other_answers_go_ahead(user, way, answer):
    (act, went_ahead), mine = WAYS[way], user.workspace.project
    with user.answering("Cancel"):
        act(user)
    assert (went_ahead(user), user.workspace.project) == (False, mine)
    with user.answering(answer):
        act(user)
    assert went_ahead(user)
    assert saved_epoch() == (7 if answer == "Save" else 0)


@pytest.mark.parametrize("way", WAYS)
def test_a_save_that_fails_stops_there_and_offers_another_place(user, monkeypatch, way):
    (act, went_ahead), mine = WAYS[way], user.workspace.project
    with monkeypatch.context() as patch, user.answering("Save"):
        patch.setattr(os, "fsync", full_disk)
        act(user)
    assert "mine.mlpsim could not be written: No space" in user.notice
    assert (went_ahead(user), user.workspace.project, saved_epoch()) == (False, mine, 0)
    with user.answering("elsewhere"):
        user.click(user.window.notice.cure)
    assert (went_ahead(user), saved_epoch("elsewhere.mlpsim")) == (True, 7)


def test_a_save_that_works_takes_back_the_complaint(user):
    Path("mine.mlpsim").chmod(0o444)
    user.menu("Save project")
    assert "read-only" in user.notice
    assert user.window.isWindowModified()
    Path("mine.mlpsim").chmod(0o644)
    user.menu("Save project")
    assert (user.notice, user.window.isWindowModified()) == ("", False)


def test_cancelling_the_file_dialog_cancels_quitting(user):
    with user.answering("Discard"):
        user.choose("source", "encoder")
    user.workspace.train(8)
    with user.answering("Save", None):
        user.menu("Quit")
    assert user.window.isVisible()


def test_quitting_after_a_save_waits_for_a_dialog_that_opened_meanwhile(user):
    with user.answering("Save"):
        user.action("Quit").trigger()
    dialog = QFileDialog(user.window)
    dialog.open()
    user.session.tasks.current.future.result()
    for _ in range(3):
        user.session.poll()
    assert user.window.isVisible()
    dialog.reject()
    user.wait_until(user.window.isHidden)
    assert saved_epoch() == 7


def test_saving_on_the_way_to_the_same_file_opens_what_was_saved(user, tmp_path):
    with user.answering("Save"):
        user.drop(tmp_path / "mine.mlpsim")
    assert user.run.state.epoch == saved_epoch() == 7


@pytest.mark.parametrize("way", ["quit", "open"])
@pytest.mark.slow
def test_a_walkthrough_goes_on_until_the_users_own_work_is_dealt_with(user, tmp_path, monkeypatch, way):
    act, went_ahead = WAYS[way]
    user.drop(write(tmp_path))
    user.wait_until(lambda: user.session.tasks.idle)
    lesson = user.workspace.project
    with user.answering("Cancel"):
        act(user)
    with monkeypatch.context() as patch, user.answering("Save"):
        patch.setattr(os, "fsync", full_disk)
        act(user)
    assert user.window.panel.isVisible()
    assert user.workspace.project is lesson
    with user.answering("Save"):
        act(user)
    assert (went_ahead(user), user.window.guide.player, saved_epoch()) == (True, None, 7)


def test_a_project_that_cannot_be_opened_gets_a_message_and_no_question(user, tmp_path, monkeypatch):
    mine = user.workspace.project
    Path("cut.mlpsim").write_bytes(Path("other.mlpsim").read_bytes()[:-40])
    with monkeypatch.context() as patch:
        patch.setattr(project_file, "VERSION", project_file.VERSION + 1)
        save_project(mine, Path("newer.mlpsim"))
    for name, cause in (("cut", "it is damaged"), ("newer", "Update mlpsim"), ("gone", "No such file")):
        with user.answering():
            user.drop(tmp_path / f"{name}.mlpsim")
        assert f"{name}.mlpsim cannot be opened" in user.notice
        assert cause in user.notice
        assert (user.workspace.project, user.workspace.path.name) == (mine, "mine.mlpsim")


def test_a_preset_that_was_cancelled_is_not_named(user):
    with user.answering("Cancel"):
        user.choose("preset", "encoder")
    assert user.find("preset").chooser.currentIndex() == -1
