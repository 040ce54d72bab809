"""The last step of a single neuron's rule, worked out again in parts."""

from typing import NamedTuple

import numpy as np

from mlpsim.experiment.neurons.decision_line import has_single_neurons
from mlpsim.experiment.run import Run
from mlpsim.learning.neurons.rules import LastStep
from mlpsim.network.activations import Floats


class UpdateCalculation(NamedTuple):
    """One step of a rule. `x` ends in the bias's 1, and other arrays have an entry or row for each unit."""

    row: int  # of the example, in the dataset
    x: Floats
    net: Floats
    output: Floats
    target: Floats
    delta: Floats
    before: Floats
    after: Floats
    rate: float
    decay: float


def last_calculation(run: Run) -> UpdateCalculation | None:
    """Return the last step, or None before the first one and after the run was changed by hand."""
    rule, train = run.method.neuron_rule, run.problem.train
    if rule is None or not has_single_neurons(run):
        return None
    if not (last := LastStep.of(run.state)) or last.place >= len(train):
        return None
    x, target = np.append(train.inputs[last.place], np.float32(1)), train.targets[last.place]
    net, row, after = last.before @ x, int(train.rows[last.place]), run.state.network.weights[0]
    output, delta = rule.output(net), rule.delta(target, net)
    return UpdateCalculation(row, x, net, output, target, delta, last.before, after, last.rate, last.decay)
