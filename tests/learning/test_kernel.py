"""The compiled engine against the readable one, which is its oracle."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from mlpsim.learning import backprop, readable
from mlpsim.learning.settings import BackpropSettings
from mlpsim.network.activations import ACTIVATIONS
from mlpsim.network.network import Network
from tests.learning.support import (
    ADAPTIVE,
    BY_BATCH,
    EPOCH,
    assert_same,
    cascade,
    compiled,
    on_both_engines,
    start,
    train,
    weights,
    with_network,
)

HIDDEN = [name for name in ACTIVATIONS if name != "softmax"]
REGRESSION = {"target": "number", "output_activation": "linear", "rate": 0.02}
NOISY = {"noise": 0.2, "weight_noise": 0.05, "shift": 1, "decay": 0.002, "l2": 0.003}
MODERN = {"dropout": 0.3, "l1": 0.002, "class_weights": "1,3,0.5", "hidden": "6,5"}
WITH_A_RULE = [
    {"epochs": 8},
    {**NOISY, "hidden": "6,5"},
    MODERN,
    {"momentum_form": "nesterov", "schedule": "step", "schedule_epochs": 1},
    {"batch": 5, "batch_gradient": "sum", "rate": 0.05},
    {"momentum": 0.9, "momentum_form": "averaged"},
    {"first_weights": "zero-first", "output_activation": "softmax"},
    REGRESSION,
]
OPTIONS = [
    {},
    {"seed": 2**32 - 1},
    *({"hidden": hidden} for hidden in (0, 1, 15, 16, 70, "6,5,4")),
    *(
        {"batch": size, "batch_gradient": how}
        for size in (2, 3, 4, 5, 11, 99, "all")
        for how in ("mean", "sum")
    ),
    {"shuffle": False},
    {"shuffle": False, "batch": 7},
    {"momentum": 0},
    {"momentum": 0.9},
    {"momentum": 0.9, "momentum_form": "averaged"},
    {"momentum": 0.9, "momentum_form": "averaged", "l2": 0.01},
    {"decay": 0.01},
    {"l2": 0.01},
    {"noise": 0.3},
    {"weight_noise": 0.1},
    {"shift": 1},
    {"shift": 16},
    *({"shift": 1, "scale": scale} for scale in ("center", "normalize", "standardize")),
    NOISY,
    {**NOISY, "batch": 6, "hidden": "6,5"},
    *({"activation": name, "rate": 0.1} for name in HIDDEN),
    {"hidden": "6,5,4", "activation": "relu,gaussian,tanh"},
    *({"output_activation": name, "rate": 0.1} for name in ACTIVATIONS),
    {"output_activation": "softmax", "target": "two"},
    {"output_activation": "softmax", "batch": 8},
    {"error": "cross-entropy"},
    {"error": "cross-entropy", "target": "two"},
    {"target": "two"},
    {"target": "two", "output_per_class": True},
    {"target": "two", "output_activation": "tanh"},
    {"target": "two", "targets": "0.5,1"},
    {"targets": "0,1"},
    {"first_weights": "uniform", "weight_range": "2,0.5"},
    {"first_weights": "zero-first"},
    *({"scale": scale} for scale in ("center", "standardize", "pca", "whiten")),
    {"scale": "whiten", "components": 4},
    *({"rule": rule, **more} for rule in ADAPTIVE for more in WITH_A_RULE),
    *({"rule": rule, **more, "rate": 0.01} for rule in BY_BATCH for more in WITH_A_RULE),
    {"rule": "adam", "rate": 0.01, "batch": "all", "beta1": 0.5, "beta2": 0.9},
    {"rule": "rmsprop", "rate": 0.01, "batch": 6, "square_averaging": 0.8},
    {"momentum": 0.8, "momentum_form": "nesterov"},
    {**MODERN, "batch": 6},
    *({"dropout": 0.4, "activation": name, "rate": 0.1} for name in HIDDEN),
    {"l1": 0.01},
    {"class_weights": "balanced", "best_by": "minimized"},
    {"class_weights": "balanced", "best_by": "minimized", "output_activation": "softmax"},
    *({"error": "cross-entropy", "best_by": "minimized", "hidden": hidden} for hidden in (5, 9)),
    *({"schedule": "cosine", "schedule_epochs": 2, "batch": size} for size in (1, 5)),
    {"schedule": "step", "schedule_epochs": 1, "step_factor": 0.2, "hidden": 9},
    {"warm_up": 2},
    {"first_weights": "glorot"},
    {"first_weights": "he"},
    {"rule": "delta-bar-delta", "rate_gain": 2},
    {"rule": "delta-bar-delta", "rate_cut": 0.8, "slope_averaging": 0.2, "epochs": 8},
    {"rule": "rprop", "slope_decay": 0.01},
    {"rule": "quickprop", "slope_decay": 0.01},
    REGRESSION,
    {**REGRESSION, "hidden": 0, "batch": 5},
]
UPDATES = [
    {"batch": 1},
    {"batch": 5},
    *({"rule": rule} for rule in ADAPTIVE),
    {"rule": "adam", "rate": 0.01, "dropout": 0.2},
    {"momentum_form": "nesterov", "l1": 0.01},
]
STOPS = [
    ({"epochs": 4}, "epochs"),
    ({"patience": 2, "rate": 2}, "patience"),
    ({"target_error": 0.15}, "target"),
    ({"target_accuracy": 0.7, "target": "two"}, "target"),
    ({**REGRESSION, "target_error": 150}, "target"),
    ({**REGRESSION, "target_accuracy": 0.01, "epochs": 4}, "epochs"),
]


def assert_engines_agree(run, chunks=(10**6,)):
    fast = train(run, compiled, chunks)
    assert_same(fast, train(run, readable.advance, chunks), tolerance=2e-4)
    return fast


@pytest.mark.parametrize("settings", OPTIONS, ids=str)
def test_every_option(settings):
    run = start(**settings)
    if settings.get("output_activation") == "threshold":  # nothing learns, so which epoch is best is a tie
        assert np.array_equal(weights(train(run, compiled)), weights(train(run, readable.advance)))
    else:
        assert not np.array_equal(weights(assert_engines_agree(run)), weights(run))


def test_no_option_is_left_out():
    tried = {key for settings in [*OPTIONS, *(settings for settings, _ in STOPS)] for key in settings}
    assert set(BackpropSettings.model_fields) - tried == {"keep"}  # which no engine reads


@pytest.mark.parametrize(("settings", "reason"), STOPS, ids=str)
def test_every_stopping_rule(settings, reason):
    run = assert_engines_agree(start(**{"epochs": 200, **settings}))
    assert run.stop_reason == reason
    assert run.state.epoch > 0


@pytest.mark.parametrize("batch", [1, 5])
def test_in_the_middle_of_an_epoch(batch):
    assert assert_engines_agree(start(batch=batch, **NOISY), [EPOCH + 9]).state.position in (9, 10)


@pytest.mark.parametrize("updates", UPDATES, ids=str)
def test_a_cascade(updates):
    network = cascade(20, 3, ["tanh", "gaussian", "sigmoid", "sigmoid"])
    assert_engines_agree(with_network(start(**updates, **NOISY), network))


@pytest.mark.parametrize("updates", UPDATES, ids=str)
def test_frozen_weights_stay_and_the_rest_learn(updates):
    run = start(**updates, **NOISY)
    hidden, output = run.state.network.layers
    learns = np.random.default_rng(0).random(hidden.weights.shape) < 0.5
    run = with_network(run, Network(20, (replace(hidden, learns=learns), output)))
    assert_engines_agree(run)
    for engine in (compiled, readable.advance):
        after = train(run, engine).state.network.weights
        assert np.array_equal(after[0] != hidden.weights, learns)
        assert (after[1] != output.weights).all()


@on_both_engines
@pytest.mark.parametrize("stop", [{"epochs": 1}, {"target_error": 10}])
def test_a_stopped_state_goes_no_further(engine, stop):
    run = train(start(), engine, [2 * EPOCH])
    state, curves = engine(run.state, run.problem, run.experiment.updated(stop), 100)
    assert state is run.state
    assert not len(curves)


def test_the_kernel_is_used_where_numba_is_installed():
    pytest.importorskip("numba")
    assert backprop.engine().__module__ == "mlpsim.learning.compiled"


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["ModuleNotFoundError('no numba')", "OSError('llvmlite will not load')"])
def test_without_numba_the_readable_engine_trains(tmp_path, fault):
    (tmp_path / "numba.py").write_text(f"raise {fault}", encoding="utf-8")
    script = """
import sys
sys.path.insert(0, sys.argv[1])
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.learning import backprop
print(backprop.engine().__module__, new_run({"source": "xor"}).finished().score("train").accuracy)
"""
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["mlpsim.learning.readable", "1.0"]
