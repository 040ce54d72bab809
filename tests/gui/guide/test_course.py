"""Plays every walkthrough through the window, and checks the layout of each step on each screen."""

from copy import deepcopy
from typing import NamedTuple

import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QSlider, QTabBar, QWidget

from mlpsim.experiment.view_options.display import VIEWS
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.pages.catalog import view_type
from mlpsim.gui.pages.page import Bar
from mlpsim.walkthroughs import controls, questions
from mlpsim.walkthroughs.course import course
from mlpsim.walkthroughs.progress import Progress, completion_status
from tests.gui.layout.screens import SCREENS, Inspection, move_to

INPUTS = (QAbstractButton, QComboBox, QLineEdit, QSlider, QTabBar)


class Moment(NamedTuple):
    """What the window showed at some point of a walkthrough, so that other screens need not play it again."""

    name: str
    step_index: int
    progress: Progress
    workspace: Workspace
    status: str

    @classmethod
    def of(cls, user, name):
        player = user.player
        return cls(name, player.index, deepcopy(player.progress), user.workspace.copy(), user.session.status)

    def show_again(self, user):
        user.player.index, user.player.progress = self.step_index, deepcopy(self.progress)
        user.workspace.become(self.workspace)
        user.session.say(self.status)


def controls_for(action):
    if action.name == "set":
        return list(action.value)
    if action.name == "show":
        return [key if key == "tab" else f"show-{key}" for key in action.value]
    if action.name == "present" or (action.name == "train" and action.value):
        return ["step"]
    return [action.name] if action.name in controls.spotlightable() else []  # others are done in a view


def usable(user, name):
    for widget in user.window.findChildren(QWidget, name):
        if user.window.builder.isAncestorOf(widget):
            user.window.builder.reveal(widget)
        parts = (widget, *widget.findChildren(QWidget))
        if any(isinstance(part, INPUTS) and part.isVisible() and part.isEnabled() for part in parts):
            return True
    return False


def play_step(user, qtbot):
    player, panel, step = user.player, user.panel, user.player.step

    def spotlights_are_seen():
        assert user.window.spotlight.rings.keys() == {*step.block.spotlight}, step.title

    if step.block.predict:
        user.answer([*player.record.predict.choices, "1"][0])
    qtbot.waitUntil(spotlights_are_seen)
    if task := step.task:
        assert player.waiting == "task", f"{step.title} was passed before anything was done."
        hidden = [name for each in task.solution for name in controls_for(each) if not usable(user, name)]
        user.show_me()
        # One setting can bring out another, as a kind of first weights does their range.
        assert [name for name in hidden if not usable(user, name)] == [], step.title
        assert user.says("task")[0] == "Shown", step.title
        assert task.check.holds(user.workspace, player.progress.remembered), step.title
    if question := step.block.ask:
        right = questions.right_answer(question, user.workspace, player.progress.remembered)
        user.answer(player.fill(right) or "In my own words")
        assert user.says("ask")[0] == ("Noted" if question.free else "✓ Right"), step.title
    assert (user.step, user.notice) == (f"{step.title}  ✓", "")
    assert user.window.size() == QSize(1366, 768), step.title
    assert panel.next.text() in ("Next", "Finish")


@pytest.mark.parametrize("name", course())
@pytest.mark.slow
def test_plays_to_the_end(user, qtbot, name, monkeypatch, pytestconfig):
    user.walkthroughs(course()[name].title)
    assert user.player, user.notice
    moments = []
    for number, step in enumerate(user.player.walkthrough.steps, start=1):
        if number > 1:
            user.click(user.panel.next)
        assert user.player.step is step, user.notice
        if user.player.waiting:
            moments.append(Moment.of(user, f"{name} step {number}"))
        play_step(user, qtbot)
        moments.append(Moment.of(user, f"{name} step {number} done"))
    inspection = Inspection(user, pytestconfig)
    for screen in SCREENS:
        move_to(user.window, screen, monkeypatch)
        for moment in moments:
            moment.show_again(user)
            inspection.look(screen, moment.name)
    user.click(user.panel.next)
    assert not user.panel.isVisible()
    assert completion_status(course()[name].path) == "done"
    inspection.assert_no_faults()


@pytest.mark.slow
def test_every_name_that_authors_may_use_is_a_control(user):
    """A tab's bar is made when it is first shown, so this makes them all."""
    kinds = Bar.__subclasses__()
    for kind in kinds:
        kinds += kind.__subclasses__()
        kind(user.session).setParent(user.window)
    names = [
        name
        for name in controls.spotlightable()
        if not name.startswith("show-") and not name.endswith("-view")
    ]
    assert [name for name in names if not user.window.findChild(QWidget, name)] == []
    assert all(view_type(name, user.session.frame) for name in VIEWS)
