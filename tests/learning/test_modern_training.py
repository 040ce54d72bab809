"""Adam, RMSprop, Nesterov momentum, dropout, schedules, penalties and first weights, against hand work."""

import numpy as np
import pytest

from mlpsim.experiment.project import Project
from mlpsim.experiment.rewinding import rewound
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.learning import readable, schedules
from mlpsim.learning.settings import BackpropSettings
from mlpsim.network.network import Network
from mlpsim.storage.projects.project_file import open_project, save_project
from tests.learning.support import (
    EPOCH,
    assert_same,
    on_both_engines,
    start,
    table,
    train,
    weights,
    with_network,
)

MODERN = {"dropout": 0.3, "l1": 0.001, "class_weights": "balanced", "best_by": "minimized", "warm_up": 2}
MODERN |= {"schedule": "cosine", "schedule_epochs": 4, "output_activation": "softmax", "epochs": 6}


def one_weight(**settings):
    """Return the run of y = w·x + b from w = 1 and b = 0, on x = ±2 and t = 0. The slope of w is 4·w."""
    examples = table([[2], [-2]], [0.0, 0.0])
    plain = {"hidden": 0, "output_activation": "linear", "task": "regression", "batch": "all", "rate": 0.1}
    run = start(examples, **{**plain, "momentum": 0, **settings})
    return with_network(run, Network.layered([np.array([[1, 0]], np.float32)], ["linear"]))


BY_HAND = {
    # The slopes are 4 and 3.6, so the means are 0.4 and 0.72, and the mean squares 0.016 and 0.028944.
    "adam": ({"rule": "adam"}, 0.9, 0.9 - 0.1 * (0.72 / 0.19) / (0.028944 / 0.001999) ** 0.5),
    # The slopes are 4 and 3.2, so the mean squares are 4 and 5.56.
    "rmsprop": ({"rule": "rmsprop", "square_averaging": 0.75}, 0.8, 0.8 - 0.32 / 5.56**0.5),
    # The steps are −0.4 and −0.36, and each move adds half of its step to the plain one.
    "nesterov": ({"momentum": 0.5, "momentum_form": "nesterov"}, 0.4, 0.4 - 0.16 - 0.18),
    "l1": ({"l1": 1}, 0.5, 0.2),
    "step": ({"schedule": "step", "schedule_epochs": 1, "step_factor": 0.25}, 0.6, 0.54),
    "warm-up": ({"warm_up": 1}, 0.8, 0.48),
    # The second slope, −4, turns the sign, so the rate of 0.5 is cut to 0.1.
    "rate cut": ({"rule": "delta-bar-delta", "rate": 0.5, "rate_cut": 0.2}, -1, -0.6),
}


@on_both_engines
@pytest.mark.parametrize(("settings", "first", "second"), BY_HAND.values(), ids=BY_HAND)
def test_two_updates_by_hand(engine, settings, first, second):
    after_one = train(one_weight(**settings), engine, [2])
    assert weights(after_one) == pytest.approx([first, 0], abs=1e-6)
    assert weights(train(after_one, engine, [2])) == pytest.approx([second, 0], abs=1e-6)


@on_both_engines
def test_delta_bar_delta_keeps_the_chosen_share_of_its_average(engine):
    run = train(one_weight(rule="delta-bar-delta", slope_averaging=0.25), engine, [4])
    assert run.state.memory["slopes_0"][0, 0] == pytest.approx(0.25 * (0.75 * 4) + 0.75 * 2.4)


@pytest.mark.parametrize("rule", ["momentum", "adam", "rmsprop", "delta-bar-delta", "rprop", "quickprop"])
def test_a_rules_working_ends_in_the_step_that_training_takes(rule):
    run = start(rule=rule, rate=0.02, batch=5, **MODERN).advanced(EPOCH + 5)
    state, problem, settings = run.state, run.problem, run.experiment
    batch = readable.next_batch(state, problem, settings)
    gradient = readable.batch_gradients(state, problem, settings, batch)[0]
    moved = run.advanced(1).state.network.weights[0] - state.network.weights[0]
    np.testing.assert_allclose(readable.rule_working(state, settings, 0, gradient)["step"], moved, atol=1e-6)


@pytest.mark.parametrize(
    ("settings", "rates"),
    [
        ({}, [1, 1, 1, 1, 1]),
        ({"schedule": "step", "schedule_epochs": 2, "step_factor": 0.1}, [1, 1, 0.1, 0.1, 0.01]),
        ({"schedule": "cosine", "schedule_epochs": 3}, [1, 0.75, 0.25, 1, 0.75]),
        ({"warm_up": 3}, [0.25, 0.5, 0.75, 1, 1]),
        ({"warm_up": 1, "schedule": "cosine", "schedule_epochs": 2}, [0.5, 0.5, 1, 0.5, 1]),
        ({"warm_up": 3, "rule": "delta-bar-delta"}, [1, 1, 1, 1, 1]),
    ],
)
def test_the_rate_of_each_epoch(settings, rates):
    assert schedules.rate_at(BackpropSettings().updated({"rate": 1, **settings}), range(5)) == pytest.approx(
        rates
    )


def test_dropout_drops_its_share_of_hidden_units_and_keeps_their_mean():
    run = start(hidden="30,20", dropout=0.25)
    places = [(epoch, position) for epoch in range(20) for position in range(20)]
    masks = np.array([readable.dropout_mask(run.state.network, run.experiment, *place) for place in places])
    hidden = masks[:, 20:70]
    assert (masks[:, :20] == 1).all() and (masks[:, 70:] == 1).all()
    assert np.unique(hidden) == pytest.approx([0, 4 / 3])
    assert (hidden == 0).mean() == pytest.approx(0.25, abs=0.01)
    assert len(np.unique(hidden, axis=0)) == len(places)


@on_both_engines
def test_only_the_units_that_the_mask_keeps_learn(engine):
    run = start(hidden=12, dropout=0.5, momentum=0)
    kept = readable.dropout_mask(run.state.network, run.experiment, 0, 0)[20:32] > 0
    before, after = run.state.network.weights, train(run, engine, [1]).state.network.weights
    assert 0 < kept.sum() < 12
    assert np.array_equal((before[0] != after[0]).any(axis=1), kept)
    assert np.array_equal((before[1] != after[1]).any(axis=0)[:-1], kept)


@pytest.mark.parametrize(("name", "variances"), [("glorot", [2 / 420, 2 / 403]), ("he", [2 / 20, 2 / 400])])
def test_first_weights_have_their_published_variance(name, variances):
    layers = start(hidden=400, first_weights=name).state.network.weights
    assert [layer[:, :-1].var() for layer in layers] == pytest.approx(variances, rel=0.08)
    assert not any(layer[:, -1].any() for layer in layers)


@on_both_engines
@pytest.mark.parametrize(
    "settings",
    [
        {"rule": "adam", "rate": 0.02, "batch": 5},
        {"rule": "rmsprop", "rate": 0.02},
        {"momentum": 0.8, "momentum_form": "nesterov", "activation": "leaky-relu", "rate": 0.05},
        {"rule": "adam", "rate": 0.02, "method": "restarts", "members": 2},
    ],
    ids=str,
)
def test_pausing_saving_and_rewinding_change_nothing(engine, settings, tmp_path, monkeypatch):
    monkeypatch.setattr("mlpsim.learning.backprop.engine", lambda: engine)
    first = start(**MODERN, **settings)
    whole = first.advanced(10**6)
    save_project(Project(first.advanced(3).advanced(2 * EPOCH + 4)), tmp_path / "run.mlpsim")
    assert_same(open_project(tmp_path / "run.mlpsim").run.advanced(9).finished(), whole)
    assert_same(rewound(whole, 3), first.advanced(3 * EPOCH))


def test_a_longer_run_under_a_schedule_is_the_shorter_one_continued():
    short = start(**{**MODERN, "epochs": 3}).finished()
    assert_same(
        short.with_live_settings(short.experiment.updated({"epochs": 6})).finished(),
        start(**MODERN).finished(),
    )


@pytest.mark.slow
def test_adam_with_dropout_reads_held_out_digits(real_data):
    pytest.importorskip("numba", reason="This run takes minutes on the readable engine.")
    modern = {"hidden": 256, "activation": "relu", "rule": "adam", "dropout": 0.2, "batch": 64, "epochs": 20}
    run = new_run({"source": real_data / "mnist", **modern}).finished()
    assert run.state.network.sizes == [784, 256, 10]
    assert run.score("test").accuracy >= 0.95
