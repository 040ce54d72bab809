"""The last step of a single neuron's rule, worked out again in parts."""

from typing import NamedTuple

import numpy as np

from mlpsim.experiment.run import Run
from mlpsim.learning.neurons.learners import SingleNeurons
from mlpsim.learning.neurons.rules import LastStep
from mlpsim.network.activations import Floats


class UpdateCalculation(NamedTuple):
    """`x` ends in the bias's 1. The other arrays have an entry or a row for each unit."""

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


def last_working(run: Run) -> UpdateCalculation | None:
    """None before the first example, and after the weights or examples were changed by hand."""
    method, train = run.method, run.problem.train
    if (
        not isinstance(method, SingleNeurons)
        or not (last := LastStep.of(run.state))
        or last.place >= len(train)
    ):
        return None
    x, target = np.append(train.inputs[last.place], np.float32(1)), train.targets[last.place]
    net = last.before @ x
    return UpdateCalculation(
        int(train.rows[last.place]),
        x,
        net,
        method.rule.output(net),
        target,
        method.rule.delta(target, net),
        last.before,
        run.state.network.weights[0],
        last.rate,
        last.decay,
    )
