"""Plain descent has several kernels, chosen by the network's shape. Each must be the readable engine."""

from dataclasses import replace

import numpy as np
import pytest

from mlpsim.learning import readable
from tests.learning.support import assert_same, compiled, start, table, train

SHAPES = {"small": (20, 5), "wide": (37, 9), "wide, whole strides": (48, (9, 3)), "general": (7, 9)}
OPTIONS = [
    {},
    {"decay": 0.002, "l2": 0.003},
    {"batch": 11, "decay": 0.002, "noise": 0.1},
    {"batch": 39, "batch_gradient": "sum", "rate": 0.02},
    {"noise": 0.2, "activation": "tanh", "output_activation": "tanh", "rate": 0.05},
    {"error": "cross-entropy", "momentum_form": "averaged", "shuffle": False},
]


def begun(shape, settings, masked):
    inputs, hidden = shape
    examples = np.random.default_rng(3).uniform(size=(45, inputs))
    run = start(table(examples, list("abc" * 15)), hidden=hidden, **settings)
    if not masked:
        return run
    network, random = run.state.network, np.random.default_rng(4)
    layers = [replace(layer, learns=random.random(layer.weights.shape) < 0.6) for layer in network.layers]
    return run.with_network("frozen", replace(network, layers=tuple(layers)))


@pytest.mark.parametrize("masked", [False, True])
@pytest.mark.parametrize("settings", OPTIONS, ids=str)
@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_it_agrees_with_the_readable_engine_and_is_exact_however_it_is_cut(shape, settings, masked):
    run = begun(shape, settings, masked)
    whole = train(run, compiled)
    assert_same(whole, train(run, readable.advance), 1e-4)
    assert_same(whole, train(run, compiled, (1, 1, 4, 17, 23, 2, 10**6)))
