"""Each activation function beside its slope."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Activation:
    label: str
    function: Callable[[Floats], Floats]
    slope: Callable[[Floats, Floats], Floats]  # of the net input and the output y
    targets: tuple[float, float]  # the usual values for "no" and "yes" at such an output


def _softmax(net: Floats) -> Floats:
    raised = np.exp(net - net.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))


# The kernels know each activation by its place in this table.
ACTIVATIONS = {
    "sigmoid": Activation(
        "sigmoid",
        lambda net: 1 / (1 + np.exp(-np.clip(net, -40, 40))),
        lambda net, y: y * (1 - y),
        (0.1, 0.9),
    ),
    "tanh": Activation("tanh", np.tanh, lambda net, y: 1 - y * y, (-0.8, 0.8)),
    "linear": Activation("linear", lambda net: net, lambda net, y: np.ones_like(y), (0, 1)),
    "relu": Activation("ReLU", lambda net: np.maximum(net, 0), lambda net, y: np.heaviside(net, 0), (0, 1)),
    "gaussian": Activation(
        "Gaussian", lambda net: np.exp(-net * net / 2), lambda net, y: -net * y, (0.1, 0.9)
    ),
    "threshold": Activation(
        "threshold", lambda net: np.heaviside(net, 1), lambda net, y: np.zeros_like(y), (0, 1)
    ),
    # Only an output's slope by its own net input: softmax always trains on cross-entropy, which needs none.
    "softmax": Activation("softmax", _softmax, lambda net, y: y * (1 - y), (0, 1)),
}
