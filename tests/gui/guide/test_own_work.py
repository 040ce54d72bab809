"""A walkthrough never costs the user the work that they had open."""

import pytest

from mlpsim.storage.projects.project_file import open_project
from mlpsim.walkthroughs.progress import load_progress
from tests.walkthroughs.support import edited, write


@pytest.fixture
def mine(user, tmp_path):
    """A project with a file, training since it was saved, and an edit to undo."""
    user.choose("source", "xor")
    with user.answering(tmp_path / "mine.mlpsim"):
        user.menu("Save project")
    user.train_for(7)
    user.type("rate", 0.123)
    return user.workspace.project


@pytest.fixture
def student(user, mine, lesson):
    user.drop(lesson)
    user.answer("It will")
    user.train()
    return user


def assert_is_back(user, project):
    assert not user.panel.isVisible()
    assert user.workspace.project is project
    assert user.window.windowTitle().startswith("mine.mlpsim")
    assert user.window.isWindowModified()
    assert user.find("epochs").editor.isEnabled()
    user.menu("Undo")
    assert user.run.experiment.rate != 0.123
    assert user.run.state.epoch == 7


@pytest.mark.slow
def test_leaving_brings_it_back_even_after_saving_in_the_walkthrough(student, mine, tmp_path):
    before = (tmp_path / "mine.mlpsim").read_bytes()
    with student.answering(tmp_path / "lesson.mlpsim"):
        student.menu("Save project")
    assert (tmp_path / "mine.mlpsim").read_bytes() == before
    student.click(student.panel.leave)
    assert_is_back(student, mine)


@pytest.mark.slow
def test_switching_walkthroughs_keeps_it_and_the_progress_in_each(student, mine, lesson, tmp_path):
    with student.answering(write(tmp_path, edited("# Rates", "# Other"), "other.md")):
        student.walkthroughs("Open a walkthrough")
    assert (student.panel.title.text(), student.step) == ("Other · 5 minutes", "Slow")
    student.walkthroughs("lesson.md")
    assert (student.step, student.run.state.epoch) == ("Slow  ✓", 20)
    student.walkthroughs("Leave the walkthrough")
    assert_is_back(student, mine)


def test_quitting_asks_about_it(student, mine, lesson, tmp_path):
    with student.answering("Cancel"):
        student.menu("Quit")
    assert student.window.isVisible()
    assert student.player.walkthrough.path == lesson
    with student.answering("Save"):
        student.action("Quit").trigger()
        student.wait_until(student.window.isHidden)
    saved = open_project(tmp_path / "mine.mlpsim").run
    assert (saved.experiment.rate, saved.state.epoch) == (0.123, 7)
    assert load_progress(lesson).records["Slow"].task.passed


@pytest.mark.slow
def test_opening_a_project_asks_about_it(student, mine, lesson, tmp_path):
    with student.answering("Cancel"):
        student.drop(tmp_path / "mine.mlpsim")
    assert student.player.walkthrough.path == lesson
    with student.answering("Discard"):
        student.drop(tmp_path / "mine.mlpsim")
    assert (student.player, student.run.begun, student.workspace.locked) == (None, False, frozenset())


@pytest.mark.slow
def test_a_walkthrough_that_cannot_start_leaves_it_open(user, mine, tmp_path):
    user.drop(write(tmp_path, edited("examples: 60", "target: nothing")))
    assert "lesson.md, line" in user.notice
    assert_is_back(user, mine)
