"""Each option does what docs/reference/training.md defines, on both engines."""

from dataclasses import replace

import numpy as np
import pytest

from mlpsim.experiment.run import Run
from mlpsim.network.backprop import gradients
from mlpsim.network.network import Network
from tests.learning.support import (
    EPOCH,
    TRAINING,
    flat,
    on_both_engines,
    start,
    table,
    tiny_images,
    train,
    weights,
    with_network,
)

pytestmark = on_both_engines
LINE = {"hidden": 0, "output_activation": "linear", "task": "regression", "momentum": 0, "shuffle": False}


def close(expected):
    return pytest.approx(expected, rel=1e-4, abs=2e-6)


def gradient(run, rows=slice(None)):
    part = run.problem.train
    return flat(gradients(run.state.network, part.inputs[rows], part.targets[rows]))


def shrinkable(run):
    """The weights, with zero for each bias."""
    return flat([np.hstack([w[:, :-1], 0 * w[:, -1:]]) for w in run.state.network.weights])


def zeroed(run):
    return with_network(run, run.state.network.with_weights([0 * w for w in run.state.network.weights]))


def seen_inputs(run, engine):
    """What a linear unit was shown first: from zero weights, Δw = η·t·x and Δbias = η·t."""
    step = weights(train(zeroed(run), engine, [1]))
    return step[:-1] / step[-1]


def test_one_update_worked_by_hand(engine):
    # x = (1, 2), t = 0.9, η = 0.5.
    # Hidden: net = 0.4·1 − 0.3·2 + 0.2 = 0, so h = 0.5. Output: net = 2·0.5 − 1 = 0, so y = 0.5.
    # Output δ = 0.25·(0.9 − 0.5) = 0.1. Hidden δ = 0.25·2·0.1 = 0.05, from the weight before the update.
    run = start(table([[1, 2], [0, 0]], ["yes", "no"]), hidden=1, rate=0.5, shuffle=False)
    network = Network.layered([np.float32([[0.4, -0.3, 0.2]]), np.float32([[2, -1]])], ["sigmoid"] * 2)
    after = train(with_network(run, network), engine, [1])
    assert weights(after) == close([0.425, -0.25, 0.225, 2.025, -0.95])


@pytest.mark.parametrize(("batch", "size"), [(1, 1), (5, 5), ("all", TRAINING), (1000, TRAINING)])
@pytest.mark.parametrize("how", ["mean", "sum"])
def test_a_batch_makes_one_step_down_its_gradient(engine, batch, size, how):
    run = start(batch=batch, batch_gradient=how, shuffle=False)
    step = -0.3 * gradient(run, slice(size)) / (size if how == "mean" else 1)
    assert weights(train(run, engine, [1])) == close(weights(run) + step)


def test_a_ragged_batch_is_averaged_over_its_own_size(engine):
    run = train(start(batch=10, shuffle=False, momentum=0), engine, [20])
    assert weights(train(run, engine, [1])) == close(weights(run) - 0.3 * gradient(run, slice(20, None)) / 3)


@pytest.mark.parametrize("shuffle", [False, True])
def test_each_epoch_presents_every_example_once(engine, shuffle):
    run = start(table(np.eye(12), np.full(12, 5.0)), **{**LINE, "shuffle": shuffle, "rate": 0.01})
    order = []
    for _ in range(24):
        before, run = weights(run), train(run, engine, [1])
        order.append(int(np.abs(weights(run) - before)[:-1].argmax()))
        assert run.last_presented() == order[-1]
    assert sorted(order[:12]) == sorted(order[12:]) == list(range(12))
    assert (order[:12] == order[12:] == list(range(12))) != shuffle
    assert (order[:12] == order[12:]) != shuffle


@pytest.mark.parametrize(("form", "share"), [("classic", 1), ("averaged", 0.1)])
def test_momentum(engine, form, share):
    run, step = start(batch="all", momentum=0.9, momentum_form=form), 0
    for _ in range(3):
        step = -share * 0.3 * gradient(run) / TRAINING + 0.9 * step
        expected, run = weights(run) + step, train(run, engine, [1])
        assert weights(run) == close(expected)


@pytest.mark.parametrize(("settings", "shrink"), [({"decay": 0.1}, 0.1), ({"l2": 0.1}, 2 * 0.3 * 0.1)])
@pytest.mark.parametrize("batch", [1, "all"])
def test_decay_and_penalty_shrink_all_but_the_biases(engine, settings, shrink, batch):
    run = start(batch=batch)
    plain, shrunk = (weights(train(r, engine, [1])) for r in (run, start(batch=batch, **settings)))
    assert shrunk == close(plain - shrink * shrinkable(run))


@pytest.mark.parametrize("momentum", [0, 0.5])
def test_the_penalty_equals_a_decay_of_twice_rate_times_gamma_only_without_momentum(engine, momentum):
    penalized = weights(train(start(momentum=momentum, l2=0.01), engine))
    decayed = weights(train(start(momentum=momentum, decay=2 * 0.3 * 0.01), engine))
    assert (penalized == close(decayed)) == (momentum == 0)


def test_input_noise_has_the_stated_deviation(engine):
    run = start(table(np.full((2, 5000), 3), [1.0, 1.0]), **LINE, rate=1e-6, noise=0.25)
    seen = seen_inputs(run, engine)
    assert (seen.mean(), seen.std()) == pytest.approx((3, 0.25), abs=0.01)


def test_input_noise_is_fresh_at_each_presentation(engine):
    run, steps = zeroed(start(table(np.zeros((2, 2000)), [1.0, 1.0]), **LINE, rate=1e-6, noise=1)), []
    for _ in range(4):
        run = train(run, engine, [1])
        steps.append(flat(run.state.last_steps))
    assert np.corrcoef(steps) == pytest.approx(np.eye(4), abs=0.1)


@pytest.mark.slow
def test_weight_noise_has_the_stated_deviation_and_does_not_stay(engine):
    # With x = 1 and t = 0, a linear output's step is −η·(its weight's noise + its bias's noise).
    dataset, settings = table(np.ones((2000, 1)), [f"c{i}" for i in range(2000)]), {**LINE, "task": None}
    run = zeroed(start(dataset, **settings, targets="0,1e-9", rate=0.001, weight_noise=0.2))
    step = train(run, engine, [1]).state.network.weights[0]
    assert step[:, 0] == close(step[:, 1])
    assert step[:, 0].std() / 0.001 == pytest.approx(0.2 * np.sqrt(2), rel=0.05)


@pytest.mark.slow
def test_shifts_move_the_image_by_up_to_their_reach(engine):
    image = tiny_images().inputs[0].reshape(4, 5)
    padded = np.pad(image, 1, mode="edge")
    possible = np.array([padded[y : y + 4, x : x + 5].ravel() for y in range(3) for x in range(3)])
    offsets = set()
    for seed in range(80):
        seen = seen_inputs(start(**LINE, target="number", shift=1, seed=seed), engine)
        (offset,) = np.flatnonzero(np.abs(possible - seen).max(axis=1) < 1e-5)
        offsets.add(offset)
    assert len(offsets) == 9


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("scale", ["center", "normalize", "standardize"])
def test_shifts_move_the_picture_and_not_its_scaled_values(engine, scale, channels):
    gray = tiny_images()
    pixels = np.random.default_rng(1).uniform(size=(len(gray), 20 * channels)).astype(np.float32)
    run = start(replace(gray, inputs=pixels), **{**LINE, "scale": scale}, target="number", shift=1)
    padded = np.pad(pixels[0].reshape(4, 5, channels), ((1, 1), (1, 1), (0, 0)), mode="edge")
    moved = np.array([padded[y : y + 4, x : x + 5].ravel() for y in range(3) for x in range(3)])
    offsets = set()
    for seed in range(12):
        seen = seen_inputs(Run.start(run.experiment.updated({"seed": seed}), run.problem), engine)
        (offset,) = np.flatnonzero(np.abs(run.problem.scaling.apply(moved) - seen).max(axis=1) < 1e-4)
        offsets.add(offset)
    assert len(offsets) > 3


def test_shifts_leave_principal_components_alone(engine):
    with_shift, without = (train(start(scale="pca", shift=shift), engine) for shift in (2, 0))
    assert np.array_equal(weights(with_shift), weights(without))


@pytest.mark.parametrize(
    "settings",
    [
        {"noise": 0.5},
        {"weight_noise": 0.5},
        {"shift": 2},
        {"l2": 0.01},
        {"output_activation": "softmax"},
        {"target": "number", "output_activation": "linear", "rate": 0.01},
    ],
    ids=str,
)
def test_curves_show_the_plain_squared_error_of_clean_examples(engine, settings):
    run = train(start(**settings), engine)
    for name in ("train", "validation"):
        part, model = run.problem.parts[name], run.model(run.state.network)
        wanted = part.targets if run.problem.coding.classes else part.truth[:, None]
        misses = wanted - model.outputs(run.problem.dataset.inputs[part.rows])
        assert run.history.curve(f"{name}_error")[-1] == close((misses**2).sum(axis=1).mean() / 2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "low", "high"),
    [({}, 0.1, 0.9), ({"output_activation": "tanh"}, -0.8, 0.8), ({"targets": "0.6,0.8"}, 0.6, 0.8)],
)
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_outputs_settle_on_the_targets(engine, settings, low, high, seed):
    # At the default rate and momentum. Much longer steps throw tanh past its target to where it has no slope.
    run = start(table([[-1], [1]], ["no", "yes"]), hidden=0, epochs=1000, seed=seed, **settings)
    run = train(run, engine)
    assert run.model().outputs([[-1], [1]]).ravel() == pytest.approx([low, high], abs=0.001)
    assert run.state.latest.scores.train_accuracy == 1


def test_whitened_inputs_make_one_batch_step_solve_a_linear_fit(engine):
    """Whitening makes the error's Hessian the identity, so a step with η = 1 is Newton's."""
    random = np.random.default_rng(0)
    inputs = random.normal(size=(50, 3)) @ [[5, 4, 0], [0, 1, 0.5], [0, 0, 0.2]] + 10
    dataset = table(inputs, inputs @ [1, -2, 3] + 4)
    run = train(start(dataset, **LINE, scale="whiten", batch="all", rate=1, epochs=1), engine)
    assert run.score("train").rmse < 1e-3


def test_scaling_is_fitted_on_the_training_examples_alone(engine):
    dataset = tiny_images()
    inputs = dataset.inputs.copy()
    inputs[TRAINING:] += 5
    for scale in ("center", "standardize", "pca", "whiten"):
        one, other = (
            train(start(d, scale=scale), engine) for d in (dataset, replace(dataset, inputs=inputs))
        )
        assert np.array_equal(weights(one), weights(other))


def test_the_best_weights_are_those_of_the_lowest_validation_error(engine):
    first = start(rate=2, epochs=40)
    run = train(first, engine)
    best = run.state.best.epoch
    assert 0 < best == run.history.curve("validation_error").argmin() < 40
    assert np.array_equal(flat(run.final_network.weights), weights(train(first, engine, [best * EPOCH])))
    assert train(start(rate=2, epochs=40, keep="last"), engine).score("validation").error == close(
        run.history.curve("validation_error")[-1]
    )


def test_patience_counts_from_the_best_epoch(engine):
    run = train(start(rate=2, epochs=500, patience=7), engine)
    assert (run.stop_reason, run.state.epoch) == ("patience", run.state.best.epoch + 7)


def test_without_validation_only_the_epochs_stop_a_run_and_the_last_weights_are_kept(engine):
    run = train(start(table([[0], [1]], ["a", "b"]), patience=1, target_accuracy=0.1, epochs=9), engine)
    assert (run.stop_reason, run.state.epoch) == ("epochs", 9)
    assert run.final_network is run.state.network


def test_a_target_stops_the_run_at_the_first_epoch_that_meets_it(engine):
    errors = train(start(epochs=500, target_error=0.1), engine).history.curve("train_error")
    assert errors[-1] <= 0.1 < errors[:-1].min()
    run = train(start(epochs=500, target="two", target_accuracy=0.7), engine)
    accuracies = run.history.curve("validation_accuracy")
    assert accuracies[-1] >= 0.7 > accuracies[:-1].max()


def test_all_right_meets_a_target_accuracy_of_one(engine):
    """49 · (1 / 49) is less than 1."""
    signs = np.resize([-1, 1], 59)
    dataset = replace(table(signs[:, None], signs), given_split=np.repeat([0, 1], [10, 49]).astype(np.int8))
    run = train(start(dataset, hidden=0, first_weights="zero-first", target_accuracy=1, epochs=20), engine)
    assert (run.stop_reason, run.state.epoch) == ("target", 1)
