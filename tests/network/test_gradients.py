import numpy as np
import pytest

from mlpsim.network.activations import ACTIVATIONS
from mlpsim.network.backprop import gradients
from mlpsim.network.network import Network
from tests.learning.support import cascade, flat

INPUTS, OUTPUTS = 3, 2
HIDDEN = [name for name in ACTIVATIONS if name != "softmax"]
ENDINGS = [*((name, False) for name in HIDDEN), ("sigmoid", True), ("softmax", True)]


def layered(hidden, activations):
    random, sizes = np.random.default_rng(1), [INPUTS, *hidden, OUTPUTS]
    weights = [random.uniform(-1, 1, (sizes[i + 1], sizes[i] + 1)) for i in range(len(sizes) - 1)]
    for matrix in weights:
        matrix[:, -1] = np.abs(matrix[:, -1])  # so that no layer of ReLUs is wholly silent
    return Network.layered(weights, activations)


SHAPES = {
    "one layer": lambda hidden, output: layered([4], [hidden, output]),
    "three layers": lambda hidden, output: layered([4, 3, 3], [hidden] * 3 + [output]),
    "cascade": lambda hidden, output: cascade(INPUTS, OUTPUTS, [hidden] * 3 + [output], np.float64),
}


def error(network, inputs, t, cross_entropy, kept):
    y = network.forward(inputs, kept)[1][:, network.places[-1]]
    if not cross_entropy:
        return ((t - y) ** 2).sum() / 2
    if network.layers[-1].activation == "softmax":
        return -(t * np.log(y)).sum()
    return -(t * np.log(y) + (1 - t) * np.log(1 - y)).sum()


def check_against_finite_differences(network, cross_entropy, kept=None):
    inputs, targets = np.random.default_rng(2).normal(size=(6, INPUTS)), np.eye(OUTPUTS)[[0, 1, 1, 0, 1, 0]]
    slopes, step = [], 1e-6
    for layer, matrix in enumerate(network.weights):
        for place in np.ndindex(matrix.shape):
            errors = []
            for nudge in (step, -step):
                weights = [w.copy() for w in network.weights]
                weights[layer][place] += nudge
                errors.append(error(network.with_weights(weights), inputs, targets, cross_entropy, kept))
            slopes.append((errors[0] - errors[1]) / (2 * step))
    found = flat(gradients(network, inputs, targets, cross_entropy, kept))
    np.testing.assert_allclose(found, slopes, rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize(("output", "cross_entropy"), ENDINGS)
def test_gradient_without_a_hidden_layer(output, cross_entropy):
    check_against_finite_differences(layered([], [output]), cross_entropy)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("hidden", HIDDEN)
@pytest.mark.parametrize(("output", "cross_entropy"), ENDINGS)
def test_gradient_with_hidden_layers(shape, hidden, output, cross_entropy):
    check_against_finite_differences(SHAPES[shape](hidden, output), cross_entropy)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("hidden", HIDDEN)
def test_gradient_with_dropout(shape, hidden):
    network = SHAPES[shape](hidden, "softmax")
    kept = np.random.default_rng(5).choice([0, 1.5, 1.5], (6, network.places[-1].stop))
    kept[:, :INPUTS] = kept[:, -OUTPUTS:] = 1
    check_against_finite_differences(network, True, kept)


def test_gradient_with_another_activation_in_each_layer():
    check_against_finite_differences(layered([4, 3, 3], ["relu", "gaussian", "tanh", "sigmoid"]), False)
