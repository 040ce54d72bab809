import math

import numpy as np
import pytest

from mlpsim.errors import InputError
from mlpsim.network.activations import ACTIVATIONS
from mlpsim.network.network import Layer, Network
from mlpsim.network.settings import NetworkSettings, first_network


def first(seed=1, **settings):
    return first_network(NetworkSettings().updated({"hidden": 25, **settings}), 100, 40, seed)


def reaches(network):
    return [pytest.approx(float(np.abs(matrix).max()), rel=0.02) for matrix in network.weights]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("sigmoid", [1 / (1 + math.e**2), 0.5, 1 / (1 + 1 / math.e)]),
        ("tanh", [math.tanh(-2), 0, math.tanh(1)]),
        ("linear", [-2, 0, 1]),
        ("relu", [0, 0, 1]),
        ("gaussian", [math.exp(-2), 1, math.exp(-0.5)]),
        ("threshold", [0, 1, 1]),
        ("softmax", np.exp([-2, 0, 1]) / np.exp([-2, 0, 1]).sum()),
    ],
)
def test_activation_values(name, values):
    assert ACTIVATIONS[name].function(np.array([-2.0, 0, 1])) == pytest.approx(values)
    assert np.isfinite(ACTIVATIONS[name].function(np.array([-1e30, 1e30]))).all()


def test_a_hand_set_threshold_network_with_a_skip_computes_xor():
    both = Layer(np.array([[1, 1, -1.5]]), "threshold", 0)
    output = Layer(np.array([[1, 1, -2, -0.5]]), "threshold", 0)
    outputs = Network(2, (both, output)).outputs(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]))
    assert outputs.ravel().tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"first_weights": "fan-in"}, [0.1, 0.2]),
        ({"first_weights": "uniform", "weight_range": 0.5}, [0.5, 0.5]),
        ({"first_weights": "uniform", "weight_range": "3,0.5", "hidden": "25,25"}, [3, 0.5, 0.5]),
        ({"first_weights": "zero-first"}, [0, 1]),
        ({"first_weights": "zero-first", "activation": "relu"}, [0.1, 1]),
        ({"first_weights": "zero-first", "activation": "gaussian"}, [0.1, 1]),
    ],
)
def test_first_weights_fill_their_range(settings, expected):
    network = first(**settings)
    assert reaches(network) == expected
    assert abs(network.weights[-1].mean()) < expected[-1] / 10


def test_first_weights_follow_the_seed():
    assert np.array_equal(first(1).weights[0], first(1).weights[0])
    assert not np.array_equal(first(1).weights[0], first(2).weights[0])


def test_layers_and_their_activations():
    assert first(hidden=0).sizes == [100, 40]
    network = first(hidden="5,4,3", activation="relu,tanh", output_activation="softmax")
    assert network.sizes == [100, 5, 4, 3, 40]
    assert [layer.activation for layer in network.layers] == ["relu", "tanh", "tanh", "softmax"]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"hidden": "2000,2000,2000"}, "fewer units"),
        ({"hidden": "3,0"}, "at least one unit"),
        ({"targets": "0.9,0.1"}, "lower one"),
        ({"activation": "softmax"}, "Activation"),
    ],
)
def test_impossible_networks_are_refused(settings, reason):
    with pytest.raises(InputError, match=reason):
        first(**settings)
