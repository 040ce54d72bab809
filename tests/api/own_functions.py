"""A student's functions, and a way to register them for one test alone."""

from contextlib import contextmanager
from unittest.mock import patch

import numpy as np

import mlpsim
from mlpsim.network.activations import ACTIVATIONS
from mlpsim.network.update_rules import RULES


def softsign(net):
    return net / (1 + np.abs(net))


def softsign_slope(net):
    return 1 / (1 + np.abs(net)) ** 2


def adagrad(slope, rate, memory):
    memory.square += slope**2
    return -rate * slope / (np.sqrt(memory.square) + 1e-8)


@contextmanager
def registered():
    with patch.dict(ACTIVATIONS), patch.dict(RULES):
        mlpsim.register_activation("softsign", softsign, softsign_slope, targets=(-0.8, 0.8))
        mlpsim.register_rule("adagrad", adagrad, rate=0.2)
        yield
