"""One layer's update under the rules of rules.py. kernel_adaptive.py does the same fast."""

from typing import NamedTuple

import numpy as np

from mlpsim.network import rules
from mlpsim.network.activations import Floats
from mlpsim.network.backprop import Descent
from mlpsim.network.network import Layer

MOMENTUM, DELTA_BAR_DELTA, RPROP, QUICKPROP = range(4)
RULES = {"momentum": MOMENTUM, "delta-bar-delta": DELTA_BAR_DELTA, "rprop": RPROP, "quickprop": QUICKPROP}


class Adaptation(NamedTuple):
    """What the rules need beyond a Descent."""

    rule: int
    gain: float  # delta-bar-delta's κ
    damping: float  # of its steps, by averaged momentum
    slope_decay: float  # Rprop's and quickprop's


class Remembered(NamedTuple):
    """A number for each weight of a layer."""

    step: Floats
    slope: Floats  # the last one, or delta-bar-delta's running average
    rate: Floats  # or Rprop's step size


def adapt(
    layer: Layer, gradient: Floats, last: Remembered, descent: Descent, adaptation: Adaptation
) -> tuple[Floats, Remembered]:
    """The layer's new weights, and what the next update needs of this one."""
    shrinkable = layer.weights.astype(np.float64)
    shrinkable[:, -1] = 0  # neither decay nor the penalty touches a bias
    learns = 1.0 if layer.learns is None else layer.learns.astype(np.float64)
    slope, rate = learns * (gradient + 2 * descent.l2 * shrinkable), last.rate
    leashed = slope + learns * adaptation.slope_decay * layer.weights  # a bias can run away too
    if adaptation.rule == DELTA_BAR_DELTA:
        rate, kept = rules.delta_bar_delta(slope, last.slope, rate, adaptation.gain)
        step = -adaptation.damping * rate * slope + descent.momentum * last.step
    elif adaptation.rule == RPROP:
        step, kept, rate = rules.rprop(leashed, last.slope, rate)
    else:
        step, kept = rules.quickprop(leashed, last.slope, last.step, descent.rate), leashed
    return layer.weights + learns * (step - descent.decay * shrinkable), Remembered(learns * step, kept, rate)
