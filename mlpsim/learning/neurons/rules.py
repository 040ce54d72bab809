"""Defines three rules for a layer of single neurons. Each is Δw = η·δ·x, and they differ only in δ."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlpsim.learning.state import State
from mlpsim.network.activations import Floats


class Rule(NamedTuple):
    thresholded: bool  # whether y is 0 or 1, rather than the net input itself
    corrects: bool  # whether δ is t − y, rather than t alone

    def output(self, net: Floats) -> Floats:
        return (net >= 0).astype(net.dtype) if self.thresholded else net

    def delta(self, targets: Floats, net: Floats) -> Floats:
        return targets - self.output(net) if self.corrects else targets

    def stepper(self, inputs: int, rate: float, decay: float) -> Callable[[Floats, Floats, Floats], Floats]:
        """Return a function from weights, an example that ends in a 1, and its targets to new weights."""
        kept = np.full(inputs + 1, 1 - decay, np.float32)
        if self.corrects:  # nothing else would bound Hebb's bias
            kept[-1] = 1

        def step(weights: Floats, x: Floats, targets: Floats) -> Floats:
            change = (rate * self.delta(targets, weights @ x))[:, None] * x
            return np.asarray((weights * kept if decay else weights) + change, np.float32)

        return step


HEBB = Rule(thresholded=False, corrects=False)
PERCEPTRON = Rule(thresholded=True, corrects=True)
ADALINE = Rule(thresholded=False, corrects=True)


class LastStep(NamedTuple):
    """This is what `State.memory` keeps, so that the step's arithmetic can be shown."""

    place: int  # of the example, in the training part
    before: Floats
    rate: float
    decay: float

    @classmethod
    def of(cls, state: State) -> "LastStep | None":
        return cls(**state.memory) if state.memory else None
