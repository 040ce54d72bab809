"""Rewinding along the curve, forking, and instant what-if."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from mlpsim.experiment import what_if
from mlpsim.experiment.setup.new_run import new_run


def same_weights(one, other):
    return all(map(np.array_equal, one.state.network.weights, other.state.network.weights))


def go_back(user, epoch):
    view = user.view("error")
    user.click_spot("error", QPointF(view.to_canvas(epoch, 0).x(), view.inside.center().y()))


@pytest.fixture
def trained(user, monkeypatch):
    monkeypatch.setattr(what_if, "MOST_SECONDS", 60)  # so that a busy machine does not decide
    user.choose("source", "moons")
    user.train_for(40)
    return user.run


def test_a_click_on_the_curve_takes_every_view_back_and_end_returns(user, trained):
    now = {name: user.picture(name) for name in ("network", "output")}
    go_back(user, 3)
    assert user.figure("epoch")[1] == "3 / 40"
    assert same_weights(user.run, new_run({"source": "moons", "epochs": 3}).finished())
    assert all(user.picture(name) != picture for name, picture in now.items())
    assert user.view("error").curves["training"].getData()[0][-1] == 40
    QTest.keyClick(user.view("error"), Qt.Key.Key_End)
    user.settle()
    assert user.run is trained


def test_a_change_in_the_past_forks_and_undo_brings_the_old_branch_back(user, trained):
    go_back(user, 10)
    user.type("rate", 0.2)
    user.train()
    assert [(change.epoch, change.new) for change in user.run.changes] == [(10, 0.2)]
    assert np.array_equal(user.run.history.scores[:11], trained.history.scores[:11])
    assert user.workspace.project.ghost.history is trained.history
    user.menu("Undo")
    user.menu("Return to the end of the run")
    assert user.run is trained


@pytest.mark.slow
def test_a_drag_trains_the_whole_run_again_as_one_undo(user, trained):
    slider = user.find("rate", QSlider)
    slider.setSliderDown(True)
    for notch in range(10, 40):  # faster than runs can follow
        slider.setValue(notch)
    slider.setSliderDown(False)
    user.settle()
    rate = user.run.experiment.rate
    assert (slider.value(), user.run.state.epoch, user.run.changes) == (39, 40, ())
    assert same_weights(user.run, new_run({"source": "moons", "epochs": 40, "rate": rate}).finished())
    assert user.workspace.project.ghost.history is trained.history
    assert len(user.workspace.project.notebook.records) == 1
    user.menu("Undo")
    assert user.run is trained


def test_what_if_can_be_switched_off(user, trained):
    user.menu("Instant what-if")
    user.slide("rate", 10)
    assert user.run.state is trained.state
