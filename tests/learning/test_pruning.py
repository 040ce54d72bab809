from dataclasses import replace

import numpy as np
import pytest

from mlpsim.errors import InputError
from mlpsim.learning.pruning import flat
from mlpsim.learning.pruning.curvature import Objective, diagonal, hessian, saliencies
from mlpsim.learning.pruning.orders import at_random, by_magnitude
from mlpsim.learning.pruning.surgeon import surgeon_order
from mlpsim.network.network import Layer, Network

INPUTS = np.random.default_rng(0).normal(size=(600, 5))  # more than one block
# Each layer's units, activation, and the first and last-plus-one value that it reads.
SHAPES = {
    "one hidden layer": [(4, "sigmoid", 0, 5), (3, "sigmoid", 5, 9)],
    "two hidden layers": [(4, "tanh", 0, 5), (3, "gaussian", 5, 9), (2, "linear", 9, 12)],
    "no hidden layer": [(3, "tanh", 0, 5)],
    "cascade": [*((1, "tanh", 0, 5 + i) for i in range(3)), (2, "sigmoid", 0, 8)],
    "odd slices": [(3, "tanh", 1, 3), (2, "gaussian", 4, 7), (3, "sigmoid", 6, 10)],
    "softmax": [(4, "tanh", 0, 5), (3, "softmax", 5, 9)],
}


def network_of(shape):
    random = np.random.default_rng(1)
    layers = (
        Layer(random.uniform(-1, 1, (n, stop - first + 1)), kind, first) for n, kind, first, stop in shape
    )
    return Network(5, tuple(layers))


def fitted(network, cross_entropy=False):
    """With no error left, the Gauss-Newton matrix is the Hessian itself."""
    return Objective(INPUTS, network.outputs(INPUTS), cross_entropy)


def moved(network, place, by):
    weights = flat.values(network)
    weights[place] += by
    return flat.with_values(network, weights)


def error(network, objective):
    return objective.error(network, network.outputs(objective.inputs))


@pytest.mark.parametrize("name", [name for name in SHAPES if name != "softmax"])
def test_saliencies_match_a_numerical_gauss_newton_diagonal(name):
    network = network_of(SHAPES[name])
    places = np.arange(network.weight_count)
    slopes = [
        (moved(network, p, 1e-6).outputs(INPUTS) - moved(network, p, -1e-6).outputs(INPUTS)) for p in places
    ]
    jacobian = np.array(slopes).reshape(len(places), -1) / 2e-6
    expected = jacobian @ jacobian.T / len(INPUTS)
    objective = Objective(INPUTS, np.zeros((len(INPUTS), network.sizes[-1])))
    assert saliencies(network, objective) == pytest.approx(
        np.diag(expected) * flat.values(network) ** 2 / 2, 1e-5
    )
    assert hessian(network, objective, places[::2]) == pytest.approx(expected[::2, ::2], abs=1e-7)


@pytest.mark.parametrize("name", ["softmax", "cascade"])
def test_with_cross_entropy_it_is_that_errors_curvature(name):
    network = network_of(SHAPES[name])
    objective = fitted(network, cross_entropy=True)
    bends = [
        (error(moved(network, p, 1e-3), objective) + error(moved(network, p, -1e-3), objective)) / 1e-6
        for p in range(network.weight_count)
    ]
    assert diagonal(network, objective) == pytest.approx(bends, 1e-3)


def test_with_one_hidden_layer_it_is_the_published_recursion():
    network = network_of(SHAPES["one hidden layer"])
    hidden, outputs = (network.forward(INPUTS)[1][:, units] for units in network.places)
    at_outputs = (outputs * (1 - outputs)) ** 2
    at_hidden = (hidden * (1 - hidden)) ** 2 * (at_outputs @ network.weights[1][:, :-1] ** 2)
    found = flat.matrices(network, diagonal(network, fitted(network)))[0][:, :-1]
    assert found == pytest.approx(at_hidden.T @ INPUTS**2 / len(INPUTS))


def test_orders_spare_biases_and_holes():
    network = flat.without(network_of(SHAPES["cascade"]), np.array([0, 1]))
    for order in (by_magnitude(network), at_random(network, 1), surgeon_order(network, fitted(network))):
        assert sorted(order.places) == np.flatnonzero(flat.removable(network)).tolist()
        bare = order.applied(network, len(order.places))
        assert (flat.existing(bare) == flat.biases(bare)).all()
        assert not flat.values(bare)[~flat.biases(bare)].any()
    assert (np.diff(np.abs(flat.values(network))[by_magnitude(network).places]) >= 0).all()


@pytest.mark.parametrize("frozen", [(), (0, 3)])
def test_on_a_linear_unit_the_surgeon_finds_the_least_squares_fit(frozen):
    inputs = INPUTS + INPUTS[:, :1]  # correlated, so that there is something to make up
    network = network_of([(1, "linear", 0, 5)])
    learns = ~np.isin(np.arange(6), frozen)
    network = Network(5, (replace(network.layers[0], learns=learns[None]),))
    objective, first = Objective(inputs, network.outputs(inputs)), flat.values(network)
    order, x = surgeon_order(network, objective), np.c_[inputs, np.ones(len(inputs))]
    for count in range(1, 6):
        pruned = order.applied(network, count)
        free, held = flat.learning(pruned), flat.existing(pruned) & ~learns
        wanted = objective.targets[:, 0] - x[:, held] @ first[held]
        assert flat.values(pruned)[free] == pytest.approx(np.linalg.lstsq(x[:, free], wanted)[0], abs=1e-4)
        assert flat.values(pruned)[held] == pytest.approx(first[held])
    assert order.costs[0] == pytest.approx(error(order.applied(network, 1), objective), 1e-3)


def test_the_surgeon_refuses_a_large_network():
    network = network_of([(200, "tanh", 0, 5), (1, "linear", 5, 205)])
    with pytest.raises(InputError, match="at most 1,000 weights, and this network has 1,401"):
        surgeon_order(network, fitted(network))
