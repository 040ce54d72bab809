"""Backpropagation under delta-bar-delta, Rprop and quickprop. test_kernel.py compares the engines."""

from dataclasses import replace

import numpy as np
import pytest

from mlpsim.experiment.outcome import outcome
from mlpsim.experiment.project import Project
from mlpsim.experiment.rewinding import rewound
from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.experiment.setup.new_run import changed_run
from mlpsim.learning import readable, rule_memory
from mlpsim.network.network import Network
from mlpsim.storage.projects.project_file import open_project, save_project
from tests.learning.support import (
    ADAPTIVE,
    EPOCH,
    assert_same,
    compiled,
    on_both_engines,
    start,
    table,
    train,
    weights,
    with_network,
)

each_rule = pytest.mark.parametrize("rule", ADAPTIVE)
NOISY = {"noise": 0.1, "weight_noise": 0.05, "shift": 1, "decay": 0.001, "l2": 0.001, "epochs": 6}
OTHER_VALUES = {
    "rate": 0.1,
    "rate_gain": 1,
    "momentum": 0.8,
    "momentum_form": "averaged",
    "slope_decay": 0.5,
    "batch": 4,
    "batch_gradient": "sum",
    "decay": 0.01,
    "l2": 0.1,
    "noise": 0.5,
    "weight_noise": 0.5,
    "shift": 1,
}


def line(**settings):
    """y = w·x + b toward y = x, from w = 3 and b = 0. The slopes are w − 1 and b."""
    plain = {"hidden": 0, "task": "regression", "output_activation": "linear", "rate": 0.1, "slope_decay": 0}
    run = start(table([[-1], [1]], [-1.0, 1.0]), **{**plain, "epochs": 2, **settings})
    return with_network(run, Network.layered([np.array([[3, 0]], np.float32)], ["linear"]))


def reopened(run, folder):
    save_project(Project(run), folder / "run.mlpsim")
    return open_project(folder / "run.mlpsim").run


@on_both_engines
@pytest.mark.parametrize(
    ("settings", "first", "second"),
    [
        ({"rule": "delta-bar-delta", "rate_gain": 0.2, "momentum": 0}, 2.8, 2.8 - 0.3 * 1.8),
        ({"rule": "delta-bar-delta", "rate_gain": 0.2, "momentum": 0.5}, 2.8, 2.8 - 0.3 * 1.8 - 0.1),
        ({"rule": "delta-bar-delta", "rate": 1.5, "momentum": 0}, 0, 0.75),
        ({"rule": "rprop"}, 2.9, 2.9 - 0.12),
        ({"rule": "rprop", "decay": 0.1}, 2.6, 2.6 - 0.12 - 0.26),
        ({"rule": "quickprop"}, 2.8, 2.8 - 0.18 - 0.4),
        ({"rule": "quickprop", "rate": 1.5}, 0, 1),
        ({"rule": "quickprop", "rate": 1, "l2": 0.25}, -0.5, 1 / 1.5),
        ({"rule": "quickprop", "rate": 1, "slope_decay": 0.5}, -0.5, 1 / 1.5),
    ],
    ids=str,
)
def test_two_steps_by_hand(engine, settings, first, second):
    run = train(line(**settings), engine, [1])
    assert weights(run) == pytest.approx([first, 0], abs=1e-6)
    assert weights(train(run, engine)) == pytest.approx([second, 0], abs=1e-6)


@on_both_engines
@each_rule
def test_one_example_is_a_whole_batch(engine, rule):
    run = start(table([[1, 2]], [1.0]), rule=rule, task="regression", output_activation="linear", rate=0.05)
    assert_same(train(run, engine), train(run, readable.advance), tolerance=2e-4)
    assert not np.array_equal(weights(train(run, engine)), weights(run))


@on_both_engines
@each_rule
def test_pausing_and_saving_change_nothing(engine, rule, tmp_path):
    run = start(rule=rule, **NOISY)
    whole = train(run, engine)
    assert_same(train(run, engine, [0, 1, EPOCH + 1, 1, 10**6]), whole)
    for steps in (0, 3 * EPOCH):
        assert_same(train(reopened(train(run, engine, [steps]), tmp_path), engine), whole)


@each_rule
def test_either_engine_goes_on_from_the_other(rule):
    run = start(rule=rule, **NOISY)
    for first, second in ((compiled, readable.advance), (readable.advance, compiled)):
        assert_same(train(train(run, first, [2 * EPOCH]), second), train(run, first), tolerance=2e-4)


@each_rule
def test_rewinding_brings_back_the_memory(rule):
    run = start(rule=rule, **NOISY)
    assert_same(rewound(run.advanced(2 * EPOCH).finished(), 4), run.advanced(4 * EPOCH))


@on_both_engines
@pytest.mark.parametrize("rule", ["momentum", *ADAPTIVE])
def test_a_setting_is_shown_just_where_it_has_an_effect(engine, rule):
    usual = start(rule=rule, l2=0.01, epochs=5)
    before = weights(train(usual, engine))
    for key, value in OTHER_VALUES.items():
        ignored = np.array_equal(weights(train(changed_run(usual, {key: value}), engine)), before)
        assert ignored == bool(why_unused(key, usual)), key


def test_a_rule_hides_nothing_in_a_method_that_has_none(monkeypatch):
    run = start(rule="rprop")
    monkeypatch.setattr(run.method, "uses", run.method.uses - {"rule"})
    assert why_unused("rate", run) is None


@on_both_engines
@pytest.mark.parametrize("rule", ["delta-bar-delta", "rprop"])
def test_each_weight_has_a_rate_of_its_own(engine, rule):
    state = train(start(rule=rule, epochs=12), engine).state
    for n, matrix in enumerate(state.network.weights):
        assert state.memory[f"rates_{n}"].shape == matrix.shape
        assert np.ptp(state.memory[f"rates_{n}"]) > 0


def test_rprop_starts_gently_on_many_inputs():
    run = start(table(np.eye(2, 1000), ["a", "b"]), rule="rprop")
    assert [rates.max() for rates in rule_memory.rates(run.state, run.experiment)] == [0.01, 0.1]


@on_both_engines
def test_a_new_rate_scales_delta_bar_deltas_own(engine):
    run = train(line(rule="delta-bar-delta", rate_gain=0, momentum=0, epochs=3), engine, [1])
    after = train(changed_run(run, {"rate": 0.05}), engine)
    assert after.state.memory["rates_0"] == pytest.approx(0.05)
    assert weights(after)[0] == pytest.approx(1 + 1.8 * 0.95**2)


@each_rule
def test_edited_weights_start_with_no_memory(rule):
    run = start(rule=rule).advanced(EPOCH)
    assert run.state.memory
    assert not run.with_network("edited", run.state.network).state.memory


@each_rule
def test_memory_that_does_not_fit_is_refused(rule):
    run = start(rule=rule).finished()
    sound = run.state.memory

    def fits(memory):
        return run.method.is_valid_state(replace(run.state, memory=memory), run.problem, run.experiment)

    assert fits(sound)
    assert fits({})
    for key, value in sound.items():
        assert not fits({k: v for k, v in sound.items() if k != key})
        for wrong in (np.ones((1, 1)), "text", 0, np.full(np.shape(value), "a")):
            assert not fits({**sound, key: wrong})


@on_both_engines
def test_after_diverging_the_advice_suits_the_rule(engine, tmp_path):
    run = train(line(rule="quickprop", rate=1000, momentum=0.95, batch_gradient="sum"), engine)
    run = train(changed_run(run, {"hidden": "9,9", "activation": "linear", "epochs": 99}), engine)
    assert run.stop_reason == "diverged"
    assert "mean gradient" in outcome(run)
    assert "momentum" not in outcome(run)
    assert_same(reopened(run, tmp_path), run)
    assert "rate gain of 100" in outcome(
        train(changed_run(run, {"rule": "delta-bar-delta", "rate_gain": 1000}), engine)
    )
