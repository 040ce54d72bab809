"""The kernels for large mini-batches agree with the readable engine, however many threads share the work."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from mlpsim.learning import readable
from tests.learning.support import assert_same, compiled, start, table, train

large_networks = pytest.importorskip("mlpsim.learning.large_networks")
teamwork = pytest.importorskip("mlpsim.network.kernels.teamwork")

ADAM = {"rule": "adam", "rate": 0.003}
OPTIONS = [
    {},
    {"hidden": 0},
    {"hidden": "16,15", "batch": 32, "batch_gradient": "sum", "rate": 0.01},
    {"batch": "all", "momentum": 0.9, "momentum_form": "nesterov"},
    {"batch": 140, "decay": 0.002, "l2": 0.003, "l1": 0.001, "noise": 0.1},
    {**ADAM, "dropout": 0.3, "output_activation": "softmax", "class_weights": "1,2,5"},
    {"rule": "rmsprop", "rate": 0.003, "error": "cross-entropy", "schedule": "cosine", "schedule_epochs": 3},
    *({"activation": name, "dropout": 0.2} for name in ("tanh", "relu", "leaky-relu", "gaussian", "linear")),
    {"activation": "threshold", "shuffle": False},
]


@pytest.fixture(autouse=True)
def all_are_large(monkeypatch):
    monkeypatch.setattr(large_networks, "FEWEST_WEIGHTS", 0)
    monkeypatch.setattr(large_networks, "_WORK_FOR_A_THREAD", 1)


def begun(**settings):
    examples = table(np.random.default_rng(3).normal(size=(150, 21)), list("abc" * 50))
    run = start(examples, **{"hidden": "19,7", "batch": 37, "epochs": 2, **settings})
    assert large_networks.suits(run.state.network, run.experiment, 150)
    return run


@pytest.mark.parametrize("settings", OPTIONS, ids=str)
def test_it_agrees_with_the_readable_engine_and_is_exact_however_it_is_cut(settings):
    run = begun(**settings)
    whole = train(run, compiled)
    assert_same(whole, train(run, readable.advance), 2e-4)
    assert_same(whole, train(run, compiled, (1, 40, 100, 1, 10**6)))


@pytest.mark.parametrize("settings", [{"momentum_form": "nesterov"}, ADAM], ids=str)
def test_frozen_weights_stay(settings):
    run = begun(decay=0.01, **settings)
    first, *others = run.state.network.layers
    learns = np.random.default_rng(4).random(first.weights.shape) < 0.6
    run = run.with_network(
        "frozen", replace(run.state.network, layers=(replace(first, learns=learns), *others))
    )
    after = train(run, compiled)
    assert_same(after, train(run, readable.advance), 2e-4)
    assert np.array_equal(after.state.network.weights[0] != first.weights, learns)


def test_shifted_pictures_and_the_best_epoch():
    run = start(batch=12, shift=1, epochs=6, output_activation="softmax", best_by="minimized")
    assert_same(train(run, compiled), train(run, readable.advance), 2e-4)


def test_the_number_of_threads_changes_nothing(monkeypatch):
    run, ends = begun(**ADAM, dropout=0.3, batch=140, epochs=10), []
    for cores in (1, 2, 5):
        monkeypatch.setattr(teamwork, "cores", lambda cores=cores: cores)
        ends.append(run.finished())
    with ThreadPoolExecutor(3) as study:
        ends += study.map(lambda _: run.finished(), range(3))
    for end in ends[1:]:
        assert_same(ends[0], end)


def test_a_run_that_diverges_says_so():
    run = begun(activation="linear", output_activation="linear", rate=1000, epochs=20).finished()
    assert run.stop_reason == "diverged"
    assert all(np.isfinite(weights).all() for weights in run.state.network.weights)
