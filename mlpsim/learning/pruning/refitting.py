"""Retrains networks whose own method cannot simply go on, such as a finished cascade."""

import numpy as np

from mlpsim.data.dataset import Report, no_report
from mlpsim.data.problem import Problem
from mlpsim.learning.pruning import flat
from mlpsim.learning.pruning.curvature import Objective
from mlpsim.learning.state import measure
from mlpsim.network import rule_arithmetic
from mlpsim.network.activations import Floats
from mlpsim.network.backprop import gradients
from mlpsim.network.network import Network

_FIRST_SIZE = 0.01  # the weights are nearly right already, and Rprop's usual first step would undo that


def refitted(
    network: Network,
    problem: Problem,
    objective: Objective,
    epochs: int,
    by_validation: bool,
    report: Report = no_report,
) -> Network:
    """Return the best network of `epochs` epochs of whole-batch Rprop on the weights that may learn."""
    weights, learns = flat.values(network), flat.learning(network)
    last: Floats = np.zeros(len(weights))
    size: Floats = np.full(len(weights), _FIRST_SIZE / np.sqrt(network.inputs))
    best, lowest = network, np.inf
    for epoch in range(epochs):
        report(epoch / epochs)
        slopes = flat.joined(gradients(flat.with_soft_ballots(network), *objective))
        step, last, size = rule_arithmetic.rprop(slopes * learns, last, size)
        weights = weights + step
        network = flat.with_values(network, weights)
        scores = measure(network, problem)
        if (error := scores.validation_error if by_validation else scores.train_error) < lowest:
            best, lowest = network, error
    return best
