import math

import numpy as np
import pytest

import mlpsim
from tests.api.own_functions import registered, softsign

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def functions():
    with registered():
        yield


def assert_close_weights(one, other, tolerance):
    for first, second in zip(one.weights, other.weights, strict=True):
        np.testing.assert_allclose(first, second, rtol=0, atol=tolerance)


def test_a_copy_of_a_built_in_activation_or_rule_trains_like_it(functions):
    def adam(slope, rate, memory):
        memory.mean = 0.9 * memory.mean + 0.1 * slope
        memory.square = 0.999 * memory.square + 0.001 * slope**2
        mean, square = memory.mean / (1 - 0.9**memory.update), memory.square / (1 - 0.999**memory.update)
        return -rate * mean / (np.sqrt(square) + 1e-8)

    mlpsim.register_activation("My-Tanh", np.tanh, lambda net: 1 - np.tanh(net) ** 2)
    mlpsim.register_rule("my-adam", adam)
    mlpsim.register_rule("heavy", lambda slope, rate, memory: -rate * slope + 0.5 * memory.last_step)
    same = {"rate": 0.02, "batch": 16, "epochs": 4}
    for own, built_in in (("my-adam", {"rule": "adam"}), ("heavy", {"momentum": 0.5})):
        mine = mlpsim.train("moons", activation="my-tanh", rule=own, **same)
        assert_close_weights(mine, mlpsim.train("moons", activation="tanh", **built_in, **same), 1e-4)


@pytest.mark.parametrize("method", ["backprop", "committee", "restarts", "boosting"])
def test_they_learn_and_go_on_exactly_from_a_project(functions, method, tmp_path):
    own = {"activation": "softsign", "rule": "adagrad", "batch": 16, "method": method}
    result = mlpsim.train("moons", epochs=10, **own)
    assert result.score()["accuracy"] > 0.75 and result.settings["rate"] == 0.2
    if method == "backprop":
        mlpsim.train("moons", epochs=4, **own).save(tmp_path / "run.mlpsim")
        assert_close_weights(mlpsim.train(tmp_path / "run.mlpsim", epochs=10), result, 0)
        assert result.prune(0.2, epochs=1).summary()["removed"] > 0


def test_a_file_that_names_a_missing_function_says_so(tmp_path):
    with registered():
        result = mlpsim.train("xor", activation="softsign", epochs=1)
        result.save(tmp_path / "units.mlpsim")
        result.export(tmp_path / "units.json")
        assert mlpsim.load(tmp_path / "units.json").predict("xor").answers == result.predict("xor").answers
        mlpsim.train("xor", rule="adagrad", epochs=1).save(tmp_path / "rule.mlpsim")
    for name in ("units.mlpsim", "units.json"):
        with pytest.raises(mlpsim.InputError, match=r"'softsign'.*register_activation"):
            mlpsim.load(tmp_path / name)
    with pytest.raises(mlpsim.InputError, match=r"'adagrad'.*register_rule"):
        mlpsim.load(tmp_path / "rule.mlpsim")


@pytest.mark.parametrize("suffix", [".onnx", ".py", ".safetensors"])
def test_an_export_that_would_have_to_compute_it_refuses(functions, suffix, tmp_path):
    with pytest.raises(mlpsim.InputError, match="cannot hold your own activation 'softsign'"):
        mlpsim.train("xor", output_activation="softsign", epochs=1).export(tmp_path / f"model{suffix}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "function", "message"),
    [
        ("relu", softsign, "built-in"),
        ("my unit", softsign, "one word"),
        ("x2", softsign, "an x must follow a letter"),
        ("mine", lambda net: max(net, 0), r"in line \d+ of test_own_functions.py.*np.maximum"),
        ("mine", lambda net: math.exp(net), "whole array"),
        ("mine", lambda net: None, "not None"),
        ("mine", lambda net: net.sum(axis=-1), r"the shape \(4,\)"),
        ("mine", lambda net, y: net, "missing 1 required"),
        ("mine", np.log, "no finite number for a net input of -3.97"),
        ("mine", lambda net: net / net.max(), "its own net input alone"),
    ],
)
def test_a_mistake_in_an_activation_is_explained(functions, name, function, message):
    with pytest.raises(mlpsim.InputError, match=message):
        mlpsim.register_activation(name, function, np.ones_like)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda slope, rate: -rate * slope, "takes 2 positional arguments"),
        (lambda slope, rate, memory: -rate, "not one float"),
        (lambda slope, rate, memory: -rate * slope / np.abs(slope), "add a small number"),
        (lambda slope, rate, memory: memory.velocity, "no attribute 'velocity'"),
    ],
)
def test_a_mistake_in_a_rule_is_explained(functions, step, message):
    with pytest.raises(mlpsim.InputError, match=message):
        mlpsim.register_rule("mine", step)


def test_a_wrong_slope_or_direction_gets_a_warning(functions):
    with pytest.warns(UserWarning, match="but nudging the function"):
        mlpsim.register_activation("softsign", softsign, np.ones_like)
    with pytest.warns(UserWarning, match="steps uphill"):
        mlpsim.register_rule("adagrad", lambda slope, rate, memory: rate * slope)
