"""Defines each activation function beside its slope."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

LEAK = 0.01  # the slope of a leaky ReLU below zero
LEAST_PROBABILITY = 1e-7  # cross-entropy counts a smaller one as this, since float32 cannot tell 1 − y from 0


@dataclass(frozen=True)
class Activation:
    label: str
    function: Callable[[Floats], Floats]
    slope: Callable[[Floats, Floats], Floats]  # of the net input and the output y
    targets: tuple[float, float]  # the usual values for "no" and "yes" at such an output


def _softmax(net: Floats) -> Floats:
    raised = np.exp(net - net.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))


def _winner(net: Floats) -> Floats:
    """Return 1 for the largest unit of a layer, or the first of several, and 0 for the rest."""
    return np.asarray(np.arange(net.shape[-1]) == net.argmax(axis=-1)[..., None], net.dtype)


# These only count a committee's votes: no setting offers them, and the kernels do not know them.
_UNLISTED = {"winner": Activation("winner", _winner, lambda net, y: np.zeros_like(y), (0, 1))}


class _Table(dict[str, Activation]):
    """This lists the activations that can be chosen and trained. A look-up finds the unlisted ones too."""

    def __missing__(self, name: str) -> Activation:
        return _UNLISTED[name]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in _UNLISTED


# A network with an activation that kernels/backprop.py does not list trains in NumPy.
_LISTED = {
    "sigmoid": Activation(
        "sigmoid",
        lambda net: 1 / (1 + np.exp(-np.clip(net, -40, 40))),
        lambda net, y: y * (1 - y),
        (0.1, 0.9),
    ),
    "tanh": Activation("tanh", np.tanh, lambda net, y: 1 - y * y, (-0.8, 0.8)),
    "linear": Activation("linear", lambda net: net, lambda net, y: np.ones_like(y), (0, 1)),
    "relu": Activation("ReLU", lambda net: np.maximum(net, 0), lambda net, y: np.heaviside(net, 0), (0, 1)),
    "leaky-relu": Activation(
        "leaky ReLU",
        lambda net: np.maximum(net, LEAK * net),
        lambda net, y: np.where(net > 0, 1.0, LEAK),
        (0, 1),
    ),
    "gaussian": Activation(
        "Gaussian", lambda net: np.exp(-net * net / 2), lambda net, y: -net * y, (0.1, 0.9)
    ),
    "threshold": Activation(
        "threshold", lambda net: np.heaviside(net, 1), lambda net, y: np.zeros_like(y), (0, 1)
    ),
    # Only an output's slope by its own net input: softmax always trains on cross-entropy, which needs none.
    "softmax": Activation("softmax", _softmax, lambda net, y: y * (1 - y), (0, 1)),
}
ACTIVATIONS = _Table(_LISTED)
