"""The Classics tab, through the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from mlpsim.experiment.classics.exhibits import EXHIBITS
from mlpsim.experiment.classics.timeline import TIMELINE
from mlpsim.experiment.setup.presets import presets
from mlpsim.experiment.view_options.classics import SLIDER_STOPS
from mlpsim.gui.files.figures import view_png
from tests.gui.app.test_lecture import controls_on_show, pin
from tests.gui.viewer import LEFT


def open_exhibit(user, name, **options):
    user.session.show({"tab": "classics", "exhibit": name, **options})
    user.settle()


def state(user):
    return EXHIBITS[user.workspace.display.exhibit].state(user.workspace.display)


def slide_to(user, key, value):
    user.slide(f"show-{key}", SLIDER_STOPS[key].index(value))


def test_the_timeline_opens_exhibits_and_presets(user):
    assert {entry.exhibit for entry in TIMELINE} - {""} == set(EXHIBITS)
    assert {entry.preset for entry in TIMELINE} - {""} <= set(presets())
    user.press("Ctrl+8")
    assert not user.window.builder.isVisible()
    user.click_spot("history", "Vehicles")
    assert list(user.window.tabs.cards) == ["vehicles"]
    open_exhibit(user, "history")
    user.click_spot("history", "A random association layer")
    assert (user.workspace.display.tab, user.run.experiment.method) == ("train", "rosenblatt")
    assert not any(line.isVisible() for line in user.window.findChildren(QWidget, "activation"))
    user.train()
    assert user.status.startswith("Solved")


def test_every_exhibit_steps_plays_and_resets_and_leaves_the_project_alone(user):
    project = user.workspace.project
    for name in (*EXHIBITS, *EXHIBITS):  # the second time, each view has been put away before
        open_exhibit(user, name)
        assert user.view(name).visibleRegion().boundingRect().height() > 300, name
        first, figure = state(user), view_png(user.workspace, name)
        user.click("step-exhibit")
        stepped = state(user)
        assert stepped is not first
        user.press("F5")
        user.wait_until(lambda before=stepped: state(user) is not before)
        assert view_png(user.workspace, name) != figure
        user.press("Shift+F5")
        assert not user.window.tabs.bar.is_playing
        assert view_png(user.workspace, name) == figure
    assert user.workspace.project is project


def test_a_view_has_its_room_as_soon_as_it_is_chosen(user):
    for name in ("history", "pole", "history", "pole"):
        user.session.show({"tab": "classics", "exhibit": name})
        user.session.poll()
        assert user.card(name).visibleRegion().boundingRect().height() > 300, name
        user.settle()


def test_nothing_acts_on_the_network_while_it_is_out_of_sight(user):
    buttons = [user.find(name) for name in ("train", "step", "restart", "new-weights", "speed", "epoch")]
    height = user.window.run_bar.height()
    open_exhibit(user, "pole")
    assert not any(each.isVisible() for each in buttons)
    assert not any(user.action(text).isEnabled() for text in ("Step one example", "New weights"))
    assert (user.window.run_bar.height(), user.status) == (height, "")
    user.session.say("Saved the figure.")
    user.settle()
    assert user.status == "Saved the figure."
    user.press("Ctrl+1")
    assert all(each.isVisible() for each in buttons)
    assert user.action("New weights").isEnabled()


def test_playing_stops_at_the_end_and_on_leaving_and_progress_is_kept(user):
    open_exhibit(user, "resonance", letter_count=2)
    user.click("play")
    bar = user.window.tabs.bar
    user.wait_until(lambda: not bar.is_playing)
    finished = state(user)
    assert finished.is_stable
    for elsewhere in ({"exhibit": "pole"}, {"tab": "train"}):
        open_exhibit(user, "vehicles")
        user.click("play")
        assert user.find("play").text() == "Pause"
        user.session.show(elsewhere)
        user.settle()
        assert not bar.is_playing
    open_exhibit(user, "resonance")
    assert state(user) is finished


def test_the_categories_follow_the_vigilance_and_the_seed(user):
    open_exhibit(user, "resonance")
    EXHIBITS["resonance"].finish(user.workspace)
    user.settle()
    before = state(user)
    slide_to(user, "vigilance", 0.9)
    assert len(state(user).prototypes) > len(before.prototypes)
    assert any(word.startswith("Stable with") for word in user.words("resonance"))
    slide_to(user, "exhibit_seed", 2)
    assert not np.array_equal(state(user).patterns, before.patterns)


def test_a_stored_pattern_is_chosen_and_rubbed_out(user):
    open_exhibit(user, "hopfield")
    user.choose("show-stored_patterns", "drawings")
    user.click_spot("hopfield", 2)
    assert (state(user).chosen, state(user).wrong_share) == (2, 0.2)
    middle = user.spot("hopfield", "Damaged").rect.center()
    user.drag("hopfield", [middle + QPointF(0, down) for down in (-40, -20, 0, 20, 40)])
    assert np.all(state(user).cue.reshape(20, 20)[6:14, 9:11] == 1)


def draw_line(user, start, end):
    """Drag once across the sheet, between two places that are given as shares of its width and height."""
    sheet = user.spot("hopfield", "Draw here").rect
    user.drag("hopfield", [sheet.topLeft() + QPointF(*place) * sheet.width() for place in (start, end)])


def test_the_user_s_own_drawings_are_stored_and_recalled(user):
    open_exhibit(user, "hopfield")
    user.choose("show-stored_patterns", "your drawings")
    assert not state(user).weights.any()
    draw_line(user, (0.1, 0.5), (0.9, 0.5))
    user.click_spot("hopfield", 1)
    draw_line(user, (0.5, 0.1), (0.5, 0.9))
    drawn = state(user).patterns
    across, down, empty = drawn.reshape(3, 20, 20)
    assert np.all(across[9:11, 2:18] == -1)
    assert np.all(down[2:18, 9:11] == -1)
    assert np.all(empty == 1)

    user.choose("show-storage_rule", "projection")
    user.click("reset-exhibit")
    assert (state(user).chosen, state(user).wrong_share) == (1, 0.2)
    EXHIBITS["hopfield"].finish(user.workspace)
    user.settle()
    assert np.array_equal(state(user).units, drawn[1])

    middle = user.spot("hopfield", "Draw here").rect.center().toPoint()
    QTest.mouseClick(user.view("hopfield"), LEFT, Qt.KeyboardModifier.ShiftModifier, middle)
    user.settle()
    assert np.all(state(user).patterns[1].reshape(20, 20)[9:11, 9:11] == 1)
    user.click("clear-sheet")
    assert np.array_equal(state(user).patterns, drawn[[0, 2, 2]])


def test_the_light_is_moved_and_the_wires_are_crossed(user):
    open_exhibit(user, "vehicles")
    light = user.spot("vehicles", "light").rect.center()
    user.drag("vehicles", [light, light + QPointF(80, -50)])
    dragged = user.workspace.display.light
    assert dragged.real > dragged.imag > 0.5
    QTest.keyClick(user.view("vehicles"), Qt.Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    assert user.workspace.display.light == pytest.approx(dragged - 0.5)
    user.click("show-wires_crossed")
    assert "Vehicle 2b, aggression" in user.words("vehicles")


def test_the_pole_is_shoved_unless_that_is_locked(user):
    open_exhibit(user, "pole")
    user.click_spot("pole", ("shove", -1))
    assert state(user).cart.spin < 0
    user.click("shove-pole")
    assert state(user).cart.spin == 0
    user.workspace.locked = frozenset({"play", "shove-pole"})
    user.settle()
    user.click_spot("pole", ("shove", -1))
    user.press("F5")
    assert (state(user).cart.spin, user.window.tabs.bar.is_playing) == (0, False)
    assert "locked" in user.notice


def test_a_lecture_has_the_exhibit_s_controls_in_place_of_the_run_s(user):
    open_exhibit(user, "resonance")
    user.press("F11")
    pin(user, "show-vigilance", "show-critic")
    assert controls_on_show(user) == {"play", "step-exhibit", "reset-exhibit", "show-vigilance"}
    slide_to(user, "vigilance", 0.8)
    user.click("play")
    user.wait_until(lambda: state(user).chosen)
    user.press("F9")
    assert (user.window.tabs.grid.maximized, user.window.tabs.bar.is_playing) == ("resonance", True)
    assert state(user).vigilance == 0.8
