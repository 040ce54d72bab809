"""Backpropagation as a method: its first state, and the engine that takes a state further."""

from collections.abc import Callable
from functools import cache

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.learning import readable
from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import Checkpoint, Curves, State, measure
from mlpsim.learning.threads import one_thread
from mlpsim.network.network import Network
from mlpsim.network.settings import first_network

Engine = Callable[[State, Problem, BackpropSettings, int], tuple[State, Curves]]


def first_state(problem: Problem, settings: BackpropSettings) -> State:
    inputs, outputs = problem.train.inputs.shape[1], problem.train.targets.shape[1]
    return at_rest(first_network(settings, inputs, outputs, settings.seed), problem)


def at_rest(network: Network, problem: Problem) -> State:
    with one_thread():
        untrained = Checkpoint(0, network, measure(network, problem))
    return State(network, [np.zeros_like(w) for w in network.weights], 0, untrained, untrained)


@cache
def engine() -> Engine:
    """The compiled engine where numba is installed. It is imported late because that takes a while."""
    try:
        from mlpsim.learning import compiled
    except (ImportError, OSError):  # llvmlite raises the second if its library will not load
        return readable.advance
    return compiled.advance
