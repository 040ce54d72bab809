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
from mlpsim.network.rule_arithmetic import EPSILON, running_average


class Adaptation(NamedTuple):
    """These are the settings that the adaptive rules need beyond a Descent."""

    gain: float  # delta-bar-delta's κ
    cut: float  # delta-bar-delta's ψ
    damping: float  # the factor by which averaged momentum shortens the steps
    slope_decay: float  # the share of each weight that is added to its slope
    slope_averaging: float  # delta-bar-delta's θ, or Adam's β₁
    square_averaging: float  # RMSprop's ρ, or Adam's β₂
    update: int  # the number of this update, from 1 on, if the rule counts them


class Remembered(NamedTuple):
    """This is what one update leaves for the next. Each array is shaped like the layer's weights."""

    step: Floats
    slope: Floats  # the last one, or a running average
    rate: Floats  # the weight's own learning rate, or Rprop's step size
    square: Floats  # the running average of the slope's square


class UpdateRule:
    """A rule turns slopes into steps. Other code asks for its attributes, and never for its name."""

    title: str
    remembers: tuple[str, ...] = ()  # which of "slopes", "rates" and "squares" it keeps in `State.memory`
    remembers_steps = True  # it keeps its last steps in `State.last_steps`
    counts_updates = False  # it needs `Adaptation.update`
    adaptive = True  # it gives each weight a step of its own
    whole_batch = True  # it updates once an epoch, whatever `batch` says
    rate_is_step_size = False  # it divides each slope by its usual size, so it needs a far smaller rate
    usual_rate: float | None = None  # its default rate, if that does not follow from the network
    has_rate = True  # it reads `rate`; a rule that does not sees only the signs of slopes
    has_momentum = False  # it reads `momentum`
    has_rate_gain = False  # it reads `rate_gain`, `rate_cut` and `slope_averaging`
    has_betas = False  # it reads `beta1` and `beta2`
    has_square_averaging = False  # it reads `square_averaging`
    has_slope_decay = False  # it reads `slope_decay`, since its steps can keep growing
    rate_noun = "rate"  # what each weight's own rate is called in a sentence
    rates_title = "Learning rates"  # and what they are called in a heading
    trains_cascades = False  # cascade correlation's engines know it too

    @property
    def has_own_rates(self) -> bool:
        """Return whether each weight has a rate or step size of its own, which can be shown."""
        return "rates" in self.remembers

    @property
    def has_schedule(self) -> bool:
        """Return whether all weights share one rate, which a schedule can change."""
        return self.has_rate and not self.has_own_rates

    def first_rate(self, rate: float, fan_in: int) -> float:
        """Return the rate that each weight of a layer starts with, given the `rate` setting."""
        return rate

    def step(self, slope: Floats, last: Remembered, descent: Descent, adaptation: Adaptation) -> Remembered:
        """Return each weight's step, with the slope and rate to remember. `slope` includes the penalties."""
        raise NotImplementedError

    def working(
        self, slope: Floats, last: Remembered, descent: Descent, adaptation: Adaptation
    ) -> dict[str, Floats]:
        """Return the numbers that lead from the slope to the step, by name and in order."""
        now = self.step(slope, last, descent, adaptation)
        own = {self.rate_noun: now.rate} if self.has_own_rates else {}
        return {"slope": slope, **own, "step": now.step}

    def slope(self, layer: Layer, gradient: Floats, descent: Descent, adaptation: Adaptation) -> Floats:
        """Return the slope that the rule is given: the gradient with the penalties, where weights learn."""
        slope = backprop.with_penalties(gradient, backprop.without_biases(layer), descent)
        if self.has_slope_decay:
            slope = slope + adaptation.slope_decay * layer.weights.astype(
                np.float64
            )  # a bias can run away too
        return slope if layer.learns is None else slope * layer.learns

    def update(
        self, layer: Layer, gradient: Floats, last: Remembered, descent: Descent, adaptation: Adaptation
    ) -> tuple[Floats, Remembered]:
        """Return the layer's new weights, and what the next update needs of this one."""
        learns = 1.0 if layer.learns is None else layer.learns.astype(np.float64)
        now = self.step(self.slope(layer, gradient, descent, adaptation), last, descent, adaptation)
        change = backprop.move(now.step, last.step, descent) - descent.decay * backprop.without_biases(layer)
        step = learns * now.step if self.remembers_steps else last.step
        return layer.weights + learns * change, now._replace(step=step)


class PlainDescent(UpdateRule):
    """All weights share one learning rate, and momentum adds a share of the last step."""

    title = "plain descent"
    adaptive = whole_batch = False
    has_momentum = trains_cascades = True

    def step(self, slope: Floats, last: Remembered, descent: Descent, adaptation: Adaptation) -> Remembered:
        return last._replace(step=-descent.rate * slope + descent.momentum * last.step)

    def update(
        self, layer: Layer, gradient: Floats, last: Remembered, descent: Descent, adaptation: Adaptation
    ) -> tuple[Floats, Remembered]:
        weights, step = backprop.descend(layer, gradient, last.step, descent)
        return weights, last._replace(step=step)


class DeltaBarDelta(UpdateRule):
    """Each weight's own rate grows while its slope keeps its sign, and is cut when the sign changes."""

    title = "delta-bar-delta"
    remembers = ("slopes", "rates")
    has_momentum = has_rate_gain = True

    def step(self, slope: Floats, last: Remembered, descent: Descent, adaptation: Adaptation) -> Remembered:
        rate, average = rule_arithmetic.delta_bar_delta(
            slope, last.slope, last.rate, adaptation.gain, adaptation.cut, adaptation.slope_averaging
        )
        step = -adaptation.damping * rate * slope + descent.momentum * last.step
        return last._replace(step=step, slope=average, rate=rate)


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
        return Remembered(*rule_arithmetic.rprop(slope, last.slope, last.rate), last.square)


class Quickprop(UpdateRule):
    """Each weight jumps to the bottom of the parabola through its last two slopes."""

    title = "quickprop"
    remembers = ("slopes",)
    has_slope_decay = trains_cascades = True

    def step(self, slope: Floats, last: Remembered, descent: Descent, adaptation: Adaptation) -> Remembered:
        step = rule_arithmetic.quickprop(slope, last.slope, last.step, descent.rate)
        return last._replace(step=step, slope=slope)


class RmsProp(UpdateRule):
    """Each slope is divided by its own recent root mean square, so that all weights move about equally."""

    title = "RMSprop"
    remembers = ("squares",)
    whole_batch = remembers_steps = False
    rate_is_step_size = has_square_averaging = True

    def working(
        self, slope: Floats, last: Remembered, descent: Descent, adaptation: Adaptation
    ) -> dict[str, Floats]:
        square = running_average(last.square, slope * slope, adaptation.square_averaging)
        return {
            "slope": slope,
            "mean square": square,
            "step": -descent.rate * slope / (np.sqrt(square) + EPSILON),
        }

    def step(self, slope: Floats, last: Remembered, descent: Descent, adaptation: Adaptation) -> Remembered:
        numbers = self.working(slope, last, descent, adaptation)
        return last._replace(step=numbers["step"], square=numbers["mean square"])


class Adam(UpdateRule):
    """This is RMSprop on a running mean of the slope, with both averages corrected for beginning at zero."""

    title = "Adam"
    remembers = ("slopes", "squares")
    whole_batch = remembers_steps = False
    rate_is_step_size = has_betas = counts_updates = True

    def working(
        self, slope: Floats, last: Remembered, descent: Descent, adaptation: Adaptation
    ) -> dict[str, Floats]:
        beta1, beta2 = adaptation.slope_averaging, adaptation.square_averaging
        mean = running_average(last.slope, slope, beta1)
        square = running_average(last.square, slope * slope, beta2)
        corrected_mean = mean / (1 - beta1**adaptation.update)
        corrected_square = square / (1 - beta2**adaptation.update)
        return {
            "slope": slope,
            "mean slope": mean,
            "mean square": square,
            "corrected mean slope": corrected_mean,
            "corrected mean square": corrected_square,
            "step": -descent.rate * corrected_mean / (np.sqrt(corrected_square) + EPSILON),
        }

    def step(self, slope: Floats, last: Remembered, descent: Descent, adaptation: Adaptation) -> Remembered:
        numbers = self.working(slope, last, descent, adaptation)
        return Remembered(numbers["step"], numbers["mean slope"], last.rate, numbers["mean square"])


# The `rule` setting takes these names. A rule that kernels/rules.py does not list trains in NumPy.
RULES: dict[str, UpdateRule] = {
    "momentum": PlainDescent(),
    "adam": Adam(),
    "rmsprop": RmsProp(),
    "delta-bar-delta": DeltaBarDelta(),
    "rprop": Rprop(),
    "quickprop": Quickprop(),
}


def update_rule(name: str) -> UpdateRule:
    """Return the rule of that name, or raise InputError."""
    if name not in RULES:
        raise unknown_name("rule", name, RULES)
    return RULES[name]
