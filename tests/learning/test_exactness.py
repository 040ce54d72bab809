"""A run depends on its settings and training data, and on nothing else."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from mlpsim.experiment.outcome import outcome, safer_rate
from tests.learning.support import (
    EPOCH,
    TRAINING,
    assert_same,
    flat,
    on_both_engines,
    start,
    table,
    tiny_images,
    train,
    weights,
)

pytestmark = on_both_engines

ANY_SETTINGS = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 2**32 - 1),
        "hidden": st.sampled_from([0, 3, 40, "17,4"]),
        "activation": st.sampled_from(["sigmoid", "tanh", "relu", "gaussian"]),
        "output_activation": st.sampled_from(["sigmoid", "softmax", "linear"]),
        "batch": st.sampled_from([1, 2, 5, 11, "all"]),
        "shuffle": st.booleans(),
        "momentum": st.sampled_from([0, 0.9]),
        "decay": st.sampled_from([0, 0.001]),
        "l2": st.sampled_from([0, 0.001]),
        "noise": st.sampled_from([0, 0.2]),
        "weight_noise": st.sampled_from([0, 0.05]),
        "shift": st.sampled_from([0, 1]),
        "patience": st.sampled_from([None, 2]),
    }
)
UNSTABLE = {"target": "number", "output_activation": "linear", "activation": "linear", "epochs": 300}
DIVERGING = [
    {**UNSTABLE, "rate": 1000},
    {**UNSTABLE, "rate": 0.5, "hidden": 0},
    {**UNSTABLE, "rate": 0.5, "hidden": 0, "batch": "all"},
    {**UNSTABLE, "rate": 0.1, "hidden": 0, "batch": 5, "batch_gradient": "sum", "momentum": 0},
    {"l2": 10},
]


@pytest.mark.slow
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(ANY_SETTINGS, st.lists(st.integers(1, 2 * EPOCH), min_size=1, max_size=12))
def test_pausing_anywhere_changes_nothing(engine, chosen, chunks):
    run = start(epochs=5, **chosen)
    paused = train(run, engine, chunks)
    assert_same(paused, train(run, engine, [paused.presented + paused.state.diverged * EPOCH]))
    assert_same(train(paused, engine), train(run, engine))


def test_one_example_at_a_time_changes_nothing(engine):
    run = start(noise=0.1, weight_noise=0.1, shift=1)
    assert_same(train(run, engine, [1] * 3 * EPOCH), train(run, engine))


def test_the_seed_decides_the_order_and_the_noise(engine):
    for chance in ({"shuffle": True}, {"noise": 0.1}, {"weight_noise": 0.1}, {"shift": 1}, {}):
        fixed = {"first_weights": "uniform", "weight_range": 0, "shuffle": False, **chance}
        one, again, other = (weights(train(start(seed=seed, **fixed), engine)) for seed in (1, 1, 2))
        assert np.array_equal(one, again)
        assert np.array_equal(one, other) == (not chance)


def test_training_leaves_the_earlier_run_as_it_was(engine):
    run, twin = (train(start(), engine, [EPOCH + 5]) for _ in range(2))
    train(run, engine)
    assert_same(run, twin)


def test_the_number_of_threads_changes_nothing(engine):
    random, runs = np.random.default_rng(0), []
    dataset = table(random.random((199, 960)), random.integers(4, size=199))
    for threads in (1, 2):
        with threadpool_limits(threads):
            runs.append(train(start(dataset, hidden=30, batch="all"), engine))
    assert_same(*runs)


def test_test_examples_decide_nothing(engine):
    dataset = tiny_images()
    testing, labels, inputs = dataset.given_split == 2, dataset.labels["three"].copy(), dataset.inputs.copy()
    labels[testing], inputs[testing] = "a", 9
    other = replace(dataset, inputs=inputs, labels={"three": labels})
    one, other = (train(start(d, scale="whiten", epochs=50, patience=5), engine) for d in (dataset, other))
    assert_same(one, other)
    assert one.score("test") != other.score("test")


def test_an_overflow_on_a_validation_example_stays_out_of_training(engine):
    dataset = tiny_images()
    inputs = dataset.inputs.copy()
    inputs[TRAINING:] = 3e38
    chosen = {"batch": 2, "activation": "relu", "first_weights": "uniform"}
    one, other = (train(start(d, **chosen), engine) for d in (dataset, replace(dataset, inputs=inputs)))
    assert np.array_equal(weights(one), weights(other))


@pytest.mark.parametrize("chosen", DIVERGING, ids=str)
def test_a_diverged_run_keeps_its_last_sound_epoch(engine, chosen):
    first = start(**chosen)
    run = train(first, engine)
    assert run.stop_reason == "diverged"
    assert np.isfinite(weights(run)).all()
    assert np.isfinite(flat(run.final_network.weights)).all()
    assert np.isfinite(run.history.curve("train_error")).all()
    assert run.history.epochs[-1] == run.state.epoch
    assert np.array_equal(weights(run), weights(train(first, engine, [run.state.epoch * EPOCH])))
    for steps in (1, 7, EPOCH):
        assert_same(train(first, engine, [steps] * (run.state.epoch + 1) * EPOCH), run)


def test_a_diverged_run_says_what_to_try_and_that_works(engine):
    run = train(start(**UNSTABLE, rate=0.5, hidden=0), engine)
    assert f"diverged in epoch {run.state.epoch + 1}" in outcome(run)
    assert "Try a learning rate of 0.005." in outcome(run)
    cured = start(**{**UNSTABLE, "epochs": 30}, rate=safer_rate(run), hidden=0)
    assert train(cured, engine).stop_reason == "epochs"


def test_the_advice_names_each_likely_cause(engine):
    dataset = replace(tiny_images(), inputs=tiny_images().inputs * 255)
    advice = outcome(train(start(dataset, **UNSTABLE, momentum=0.95, batch=4, batch_gradient="sum"), engine))
    assert all(cure in advice for cure in ("less momentum", "mean gradient", "standardized inputs"))
