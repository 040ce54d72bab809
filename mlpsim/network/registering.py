"""Adds a student's own activation function or update rule to the tables of the built-in ones.

Such a function lives in the running program alone. Files hold only its name, so opening one never runs code.
"""

import re
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mlpsim.errors import InputError
from mlpsim.network.activations import ACTIVATIONS, Activation, Floats
from mlpsim.network.backprop import Descent
from mlpsim.network.update_rules import RULES, Adaptation, Remembered, UpdateRule

_NAME = re.compile(r"[a-z][a-z0-9_-]{0,29}")
# Net inputs on which a new activation is tried. None is a round number, where a function may have a corner.
TRIAL_NETS = np.linspace(-3.97, 4.03, 24).reshape(4, 6)


class RegisteredActivation(Activation):
    """This activation computes its values and slopes with a script's functions."""


@dataclass(slots=True)
class RuleMemory:
    """This is what a rule keeps between updates. Each array is shaped like the slope, and begins at zero."""

    mean: Floats  # for the rule to set as it likes, as for a running mean of the slope
    square: Floats  # likewise, as for a running mean of its square
    last_step: Floats  # what the rule returned the last time
    update: int  # the number of this update, from 1 on


StepFunction = Callable[[Floats, float, RuleMemory], Floats]


class RegisteredRule(UpdateRule):
    """This rule takes its steps from a script's function, at any batch size."""

    remembers = ("slopes", "squares")
    whole_batch = False
    counts_updates = rate_is_step_size = True

    def __init__(self, name: str, step: StepFunction, rate: float) -> None:
        self.title, self._step, self.usual_rate = name, step, rate

    def step(self, slope: Floats, last: Remembered, descent: Descent, adaptation: Adaptation) -> Remembered:
        # The function gets copies, so that it cannot change a run that is kept for Undo.
        mean, square, last_step = (
            np.array(each, np.float64) for each in (last.slope, last.square, last.step)
        )
        memory, what = RuleMemory(mean, square, last_step, adaptation.update), f"The rule '{self.title}'"
        step = _called(what, self._step, np.array(slope, np.float64), descent.rate, memory)
        return last._replace(
            step=_checked_result(f"{what} must return", step, slope.shape),
            slope=_checked_result(f"{what} must set memory.mean to", memory.mean, slope.shape),
            square=_checked_result(f"{what} must set memory.square to", memory.square, slope.shape),
        )


def is_registered(activation: str) -> bool:
    """Return whether a script has added this activation, so that nothing is known of its shape."""
    return isinstance(ACTIVATIONS[activation], RegisteredActivation)


def unknown_units(activation: str) -> InputError:
    """Return the reason why a file with this activation cannot be opened."""
    return InputError(
        f"it has units of a kind that mlpsim does not know, '{activation}'. "
        "If that is a function of your own, a script must first call mlpsim.register_activation"
    )


def add_activation(
    name: str,
    function: Callable[[Floats], Floats],
    slope: Callable[[Floats], Floats],
    targets: tuple[float, float],
) -> Activation:
    """Try an activation and its slope, and add them to ACTIVATIONS. Raise InputError if they fail."""
    name = _checked_name(name)
    if name in ACTIVATIONS and not is_registered(name):
        raise InputError(f"'{name}' is a built-in activation. Give yours another name.")
    if np.shape(targets) != (2,) or not -np.inf < targets[0] < targets[1] < np.inf:
        raise InputError("The targets must be the outputs for no and for yes, in rising order, as in (0, 1).")
    value_of = _guarded(f"The activation '{name}'", function)
    slope_of = _guarded(f"The slope of '{name}'", slope)
    _try_on_nets(f"The activation '{name}'", value_of)
    _try_on_nets(f"The slope of '{name}'", slope_of)
    low, high = map(float, targets)
    ACTIVATIONS[name] = RegisteredActivation(name, value_of, lambda net, y: slope_of(net), (low, high))
    return ACTIVATIONS[name]


def add_rule(name: str, step: StepFunction, rate: float) -> Floats:
    """Try an update rule and add it to RULES. Return its first steps for the slopes in TRIAL_NETS."""
    name = _checked_name(name)
    if name in RULES and not isinstance(RULES[name], RegisteredRule):
        raise InputError(f"'{name}' is a built-in rule. Give yours another name.")
    if not 0 < rate <= 1000:
        raise InputError(f"A rule's usual rate must be above 0 and at most 1000, not {rate}.")
    rule, zeros = RegisteredRule(name, step, rate), np.zeros_like(TRIAL_NETS)
    nothing_yet = Remembered(zeros, zeros, zeros, zeros)
    first_update = Adaptation(*[0] * len(Adaptation._fields))._replace(update=1)
    steps, steps_on_level_ground = (
        rule.step(slopes, nothing_yet, Descent(rate), first_update).step for slopes in (TRIAL_NETS, zeros)
    )
    if not np.isfinite([steps, steps_on_level_ground]).all():
        raise InputError(
            f"The rule '{name}' gives a first step that is not a finite number. A slope can be negative or "
            "zero, so add a small number such as 1e-8 to what you divide by."
        )
    RULES[name] = rule
    return steps


def _checked_name(name: object) -> str:
    if not (isinstance(name, str) and _NAME.fullmatch(name.lower())):
        raise InputError(f"{name!r} cannot be a name. Give one word of up to 30 letters, digits and hyphens.")
    if re.search(r"(?<![a-z])x", name.lower()):  # a list of settings is split there, as in 32x30
        raise InputError(f"'{name}' cannot be a name, since an x must follow a letter.")
    return name.lower()


def _guarded(what: str, function: Callable[[Floats], Floats]) -> Callable[[Floats], Floats]:
    """Return the function so that it cannot change its argument, and so that its faults are explained."""

    def call(nets: Floats) -> Floats:
        result = _called(what, function, np.array(nets, np.float64, ndmin=1))
        return _checked_result(f"{what} must return", result, np.shape(nets) or (1,)).reshape(np.shape(nets))

    return call


def _called(what: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """Return what the student's function returns, or raise InputError with its error and the line."""
    try:
        with np.errstate(all="ignore"):  # an overflow shows as a run that diverges
            return function(*arguments)
    except Exception as error:
        where = ""
        if own_frames := traceback.extract_tb(error.__traceback__)[1:]:
            where = f" in line {own_frames[0].lineno} of {Path(own_frames[0].filename).name}"
        advice = ""
        if "truth value of an array" in str(error) or "converted to Python scalars" in str(error):
            advice = " It gets a whole array, so use np.where for if, np.maximum for max, and so on."
        raise InputError(
            f"{what} failed{where}: {type(error).__name__}: {str(error).rstrip('.')}.{advice}"
        ) from error


def _checked_result(demand: str, result: Any, shape: tuple[int, ...]) -> Floats:
    if isinstance(result, np.ndarray) and result.shape == shape and result.dtype.kind in "biuf":
        return result.astype(np.float64)
    found = "None" if result is None else f"one {type(result).__name__}"
    if isinstance(result, np.ndarray):
        found = f"an array of {result.dtype.name} with the shape {result.shape}"
    raise InputError(
        f"{demand} an array of numbers with the shape {shape}, like the one it is given, not {found}."
    )


def _try_on_nets(what: str, function: Callable[[Floats], Floats]) -> None:
    values = function(TRIAL_NETS)
    if not np.isfinite(values).all():
        net = TRIAL_NETS[~np.isfinite(values)][0]
        raise InputError(f"{what} gives no finite number for a net input of {net:.3g}.")
    one_by_one = [function(np.array([[net]]))[0, 0] for net in TRIAL_NETS.flat]
    if not np.allclose(values.ravel(), one_by_one):
        raise InputError(
            f"{what} must give each value from its own net input alone, and the same every time."
        )
