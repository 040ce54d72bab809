"""Defines the update rules, which turn a gradient into a change of weights, and their one table.

Each rule is one object that says what it remembers, how it steps, and which settings it reads.
"""

from typing import NamedTuple

import numpy as np

from mlpsim.errors import unknown_name
from mlpsim.network import backprop, rule_arithmetic
from mlpsim.network.activations import Floats
from mlpsim.network.backprop import Descent
from mlpsim.network.network import Layer


class Adaptation(NamedTuple):
    """These are the settings that the adaptive rules need beyond a Descent."""

    gain: float  # delta-bar-delta's κ
    damping: float  # the factor by which averaged momentum shortens the steps
    slope_decay: float  # the share of each weight that is added to its slope


class Remembered(NamedTuple):
    """This is what one update leaves for the next. Each array is shaped like the layer's weights."""

    step: Floats
    slope: Floats  # the last one, or delta-bar-delta's running average
    rate: Floats  # the weight's own learning rate, or Rprop's step size


class UpdateRule:
    """A rule turns slopes into steps. Other code asks for its attributes, and never for its name."""

    title: str
    remembers: tuple[str, ...] = ()  # which of "slopes" and "rates" it keeps in `State.memory`
    adaptive = True  # it gives each weight a step of its own, once an epoch
    has_rate = True  # it reads `rate`; a rule that does not sees only the signs of slopes
    has_momentum = False  # it reads `momentum`
    has_rate_gain = False  # it reads `rate_gain`
    has_slope_decay = False  # it reads `slope_decay`, since its steps can keep growing
    rate_noun = "rate"  # what each weight's own rate is called in a sentence
    rates_title = "Learning rates"  # and what they are called in a heading
    trains_cascades = False  # cascade correlation's engines know it too

    @property
    def has_own_rates(self) -> bool:
        """Return whether each weight has a rate or step size of its own, which can be shown."""
        return "rates" in self.remembers

    def first_rate(self, rate: float, fan_in: int) -> float:
        """Return the rate that each weight of a layer starts with, given the `rate` setting."""
        return rate

    def step(self, slope: Floats, last: Remembered, descent: Descent, adaptation: Adaptation) -> Remembered:
        """Return each weight's step, with the slope and rate to remember. `slope` includes the penalties."""
        raise NotImplementedError

    def update(
        self, layer: Layer, gradient: Floats, last: Remembered, descent: Descent, adaptation: Adaptation
    ) -> tuple[Floats, Remembered]:
        """Return the layer's new weights, and what the next update needs of this one."""
        shrinkable = layer.weights.astype(np.float64)
        shrinkable[:, -1] = 0  # neither decay nor the penalty touches a bias
        learns = 1.0 if layer.learns is None else layer.learns.astype(np.float64)
        slope = learns * (gradient + 2 * descent.l2 * shrinkable)
        if self.has_slope_decay:
            slope = slope + learns * adaptation.slope_decay * layer.weights  # a bias can run away too
        now = self.step(slope, last, descent, adaptation)
        weights = layer.weights + learns * (now.step - descent.decay * shrinkable)
        return weights, now._replace(step=learns * now.step)


class PlainDescent(UpdateRule):
    """All weights share one learning rate, and momentum adds a share of the last step."""

    title = "plain descent"
    adaptive = False
    has_momentum = trains_cascades = True

    def update(
        self, layer: Layer, gradient: Floats, last: Remembered, descent: Descent, adaptation: Adaptation
    ) -> tuple[Floats, Remembered]:
        weights, step = backprop.descend(layer, gradient, last.step, descent)
        return weights, last._replace(step=step)


class DeltaBarDelta(UpdateRule):
    """Each weight's own rate grows while its slope keeps its sign, and halves when the sign changes."""

    title = "delta-bar-delta"
    remembers = ("slopes", "rates")
    has_momentum = has_rate_gain = True

    def step(self, slope: Floats, last: Remembered, descent: Descent, adaptation: Adaptation) -> Remembered:
        rate, average = rule_arithmetic.delta_bar_delta(slope, last.slope, last.rate, adaptation.gain)
        return Remembered(-adaptation.damping * rate * slope + descent.momentum * last.step, average, rate)


class Rprop(UpdateRule):
    """Each weight moves downhill by its own step size, however steep the slope is."""

    title = "Rprop"
    remembers = ("slopes", "rates")
    has_rate = False
    has_slope_decay = trains_cascades = True
    rate_noun, rates_title = "step size", "Step sizes"

    def first_rate(self, rate: float, fan_in: int) -> float:
        # All of a unit's weights move at once, and 0.1 on each of 960 pixels would saturate it.
        return min(rule_arithmetic.FIRST_SIZE, 10.0 / fan_in)

    def step(self, slope: Floats, last: Remembered, descent: Descent, adaptation: Adaptation) -> Remembered:
        return Remembered(*rule_arithmetic.rprop(slope, last.slope, last.rate))


class Quickprop(UpdateRule):
    """Each weight jumps to the bottom of the parabola through its last two slopes."""

    title = "quickprop"
    remembers = ("slopes",)
    has_slope_decay = trains_cascades = True

    def step(self, slope: Floats, last: Remembered, descent: Descent, adaptation: Adaptation) -> Remembered:
        return Remembered(
            rule_arithmetic.quickprop(slope, last.slope, last.step, descent.rate), slope, last.rate
        )


# The `rule` setting takes these names. A rule that kernels/rules.py does not list trains in NumPy.
RULES: dict[str, UpdateRule] = {
    "momentum": PlainDescent(),
    "delta-bar-delta": DeltaBarDelta(),
    "rprop": Rprop(),
    "quickprop": Quickprop(),
}


def update_rule(name: str) -> UpdateRule:
    """Return the rule of that name, or raise InputError."""
    if name not in RULES:
        raise unknown_name("rule", name, RULES)
    return RULES[name]
