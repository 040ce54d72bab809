"""Two networks side by side, through the window."""

from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.view_options.side_by_side import VIEWS
from mlpsim.gui.files.figures import view_picture
from mlpsim.gui.views.network.weight_editing import _WEIGHT_A_PIXEL
from tests.gui.viewer import LEFT

MOONS = {"source": "moons", "examples": 60, "epochs": 30, "hidden": 3, "momentum": 0.3}


def compare(user, setting, value):
    user.menu("Compare with a change")
    user.choose("changed-setting", setting)
    user.type("changed-value", value)


def epochs(user):
    return [run.state.epoch for run in user.workspace.project.runs]


def table(user):
    return {row.label: row.values for row in user.view("pair-table").rows}


def test_a_suggestion_starts_a_pair_that_the_run_controls_act_on(user):
    user.start(**MOONS)
    user.menu("Compare with a change")
    assert user.find("suggestion-1").text() == "Momentum 0.9"
    user.click("suggestion-1")
    assert set(user.window.tabs.cards) == set(VIEWS)
    assert [user.heading(name)[0] for name in ("side-a", "side-b")] == ["A: momentum 0.3", "B: momentum 0.9"]
    assert user.view("pair-table").note == "Same examples and split. Same first weights."
    user.click("step")
    user.wait()
    assert table(user)["Epoch"] == ("1", "1")
    user.train()
    for run, momentum in zip(user.workspace.project.runs, (0.3, 0.9), strict=True):
        alone = new_run({**MOONS, "momentum": momentum}).finished()
        np.testing.assert_array_equal(run.history.scores, alone.history.scores)
    assert user.view("side-a").frame.run is user.workspace.project.runs[0]
    assert user.status == "A finished at epoch 30. B finished at epoch 30."
    user.train()
    assert epochs(user) == [60, 60]
    user.click("restart")
    assert epochs(user) == [0, 0]


def test_pause_leaves_both_sides_at_the_same_example(user):
    user.start(**{**MOONS, "epochs": 10**7})
    compare(user, "hidden", 30)
    user.slide("speed", 50)
    user.click("train")
    user.wait_until(lambda: user.run.state.epoch > 2)
    user.click("train")
    first, second = user.workspace.project.runs
    assert first.place == second.place
    assert not user.session.trainer.running


def test_the_shared_plot_rewinds_both_even_if_the_open_side_ended_earlier(user):
    user.start(**MOONS)
    compare(user, "epochs", 10)
    user.train()
    assert epochs(user) == [30, 10]
    plot = user.view("pair-error")
    user.click_spot("pair-error", QPointF(plot.to_canvas(20, 0).x(), plot.inside.center().y()))
    user.wait_until(lambda: epochs(user) == [20, 10])
    user.settle()
    user.click("to-end")
    assert epochs(user) == [30, 10]


def test_a_diverging_side_is_named_and_the_other_trains_on(user):
    user.start(source="sine", examples=40, epochs=30, rate=0.01)
    compare(user, "rate", 900)
    user.train()
    assert user.status.startswith("A finished at epoch 30. B diverged")
    assert "B diverged" in user.words("pair-error")


def test_a_bad_value_is_explained_in_the_form_and_changes_nothing(user):
    user.start(**MOONS)
    before = user.workspace.project
    compare(user, "momentum", "lots")
    assert "cannot be 'lots'" in user.find("change-complaint").text()
    assert user.workspace.project is before


def test_the_user_chooses_the_views_and_a_click_opens_the_side_that_it_is_on(user):
    user.start(**MOONS)
    compare(user, "hidden", 5)
    user.click_spot("side-a", (0, 2))
    assert (user.workspace.project.open_side, user.workspace.unit) == (0, (0, 2))
    assert user.view("side-b").frame.unit is None
    user.type("rate", 0.07)
    assert table(user)["Learning rate"][0] == "0.07"
    user.choose("show-paired_view", "confusion")
    user.choose("show-second_paired_view", "nothing")
    assert list(user.window.tabs.cards) == ["side-a", "side-b", "pair-error", "pair-table"]
    assert user.heading("side-b")[1].startswith("confusion")


def test_dragging_a_weight_of_the_side_that_is_not_open_changes_that_side_alone(user):
    user.start(source="xor")
    compare(user, "momentum", 0)
    user.choose("show-second_paired_view", "nothing")
    first, second = user.workspace.project.runs
    view = user.view("side-a")
    link = next(iter(view.links.values()))
    start = link.pointAt(0.5).toPoint()
    at = view.weight_at(QPointF(start))
    QTest.mousePress(view, LEFT, pos=start)
    for rise in (10, 20, 40):
        QTest.mouseMove(view, start - QPoint(0, rise))
        user.settle()
    QTest.mouseRelease(view, LEFT, pos=start - QPoint(0, 40))
    edited, other = user.workspace.project.runs
    assert other is second
    before, after = (run.state.network.weights[at.layer][at.unit, at.source] for run in (first, edited))
    assert after - before == pytest.approx(40 * _WEIGHT_A_PIXEL, abs=0.01)
    user.menu("Undo")
    assert user.workspace.project.runs == (first, second)


def test_a_what_if_trains_the_open_side_again_beside_the_other(user):
    user.start(**MOONS)
    compare(user, "hidden", 8)
    user.train()
    first = user.workspace.project.runs[0]
    user.session.change({"rate": 0.02}, gesture=object())
    user.wait_until(lambda: user.run.experiment.rate == 0.02)
    assert user.workspace.project.runs[0] is first
    assert (epochs(user), user.run.changes) == ([30, 30], ())


def test_another_method_and_another_split_in_the_builder_keep_the_pair(user):
    user.start(**MOONS)
    compare(user, "momentum", 0)
    user.choose("method", "cascade")
    assert table(user)["Method"] == ("Backpropagation", "Cascade correlation")
    user.type("split", "50/25/25")
    assert [len(run.problem.train) for run in user.workspace.project.runs] == [30, 30]
    assert user.view("pair-table").note.startswith("Same examples and split.")


def test_going_on_with_one_side_and_undoing_that(user):
    user.start(**MOONS)
    compare(user, "hidden", 8)
    user.train()
    first, second = user.workspace.project.runs
    user.click("keep-a")
    assert user.run is first
    assert "network" in user.window.tabs.cards
    user.menu("Undo")
    assert user.view("side-b").frame.run is second


def test_two_earlier_runs_are_put_side_by_side_and_their_data_is_said_to_differ(user):
    user.start(**MOONS)
    user.train()
    user.type("split", "40/40/20")
    user.train()
    user.menu("Compare tab")
    user.choose("run-beside", "1")
    assert epochs(user) == [30, 30]
    assert "different splits" in " ".join(user.words("pair-table"))


def test_a_maximized_side_follows_the_training_and_a_lecture_shows_the_pair(user):
    user.start(**MOONS)
    compare(user, "hidden", 8)
    user.card("side-a").maximize_toggled.emit("side-a")
    user.train()
    assert list(user.window.tabs.cards) == ["side-a"]
    assert user.view("side-a").frame.run is user.workspace.project.runs[0]
    user.press("Esc")
    user.menu("Lecture mode")
    assert set(user.window.tabs.cards) == set(VIEWS)


def test_each_view_of_a_pair_is_exported_and_says_so_if_there_is_no_pair(user):
    user.start(**MOONS)
    assert b"needs two networks" in view_picture(user.workspace, "side-a", Path("view.svg"))
    compare(user, "hidden", 8)
    user.train()
    pictures = {name: view_picture(user.workspace, name, Path("view.svg")).decode() for name in VIEWS}
    assert "A: hidden units 3" in pictures["side-a-second"]
    assert "B: hidden units 8" in pictures["side-b"]
    assert "B validation" in pictures["pair-error"]
    assert "A: hidden units 3; B: hidden units 8" in pictures["pair-error"]
    assert "Hidden units" in pictures["pair-table"]
