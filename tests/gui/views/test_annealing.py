"""Annealing, the per-weight rates and the best pose preset, through the window."""

import pytest
from PySide6.QtCore import QPointF

from mlpsim.experiment.selection import Unit
from mlpsim.gui.numbers import number
from mlpsim.learning import rule_memory


def test_annealing_plots_its_temperature_and_hands_over_to_backprop(user):
    user.start(source="xor")
    user.choose("method", "anneal")
    user.type("temperature", 0.01)
    user.type("cooling", 0.5)
    user.type("backprop_after", 3)
    user.train_for(6)
    assert {"temperature 0.0025", "steps accepted", "uphill"} <= {*user.words("annealing")}
    assert user.hover("annealing", 0).startswith("epoch 1: temperature 0.01\n")
    assert "of the steps accepted" in user.hover("annealing", 9)
    assert "backprop" in user.words("error")


def test_annealing_owns_up_on_the_faces(user):
    user.choose("method", "anneal")
    user.train_for(1)
    assert "2,899 weights" in user.status


def test_rates_lie_over_the_picture(user):
    user.choose("rule", "delta-bar-delta")
    before = user.picture("rates")
    user.train_for(8)
    assert user.picture("rates") != before
    rate = rule_memory.rates(user.run.state, user.run.experiment)[0][1, 31]
    corner = user.spot("rates", Unit(0, 1)).rect.topRight() + QPointF(-1, 1)
    assert user.hover("rates", corner).startswith(f"row 1 column 32 → h2: rate {number(rate)},")
    user.click_spot("rates", Unit(0, 1))
    assert user.workspace.unit == Unit(0, 1)


def test_rprop_names_its_step_sizes(viewer):
    viewer.start(source="moons", rule="rprop")
    viewer.train_for(8)
    assert viewer.heading("rates")[0] == "Step sizes"
    assert {"x1", "x2", "bias", "h1"} <= {*viewer.words("rates")}
    assert any("log scale" in words for words in viewer.words("rates"))
    size = rule_memory.rates(viewer.run.state, viewer.run.experiment)[0][2, 1]
    assert viewer.hover("rates", Unit(0, 2)).startswith(f"x2 → h3: step size {number(size)},")


@pytest.mark.slow
def test_the_best_pose_preset_learns(user):
    user.choose("preset", "face-pose-best")
    user.train_for(30)
    assert user.run.score("validation").accuracy > 0.8
