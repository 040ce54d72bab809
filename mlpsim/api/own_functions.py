"""Lets a script register its own activation function or update rule."""

import warnings
from collections.abc import Callable

import numpy as np

from mlpsim.experiment.backprop_steps.trace import NUDGE
from mlpsim.network.activations import Floats
from mlpsim.network.registering import TRIAL_NETS, StepFunction, add_activation, add_rule


def register_activation(
    name: str,
    function: Callable[[Floats], Floats],
    slope: Callable[[Floats], Floats],
    *,
    targets: tuple[float, float] = (0, 1),
) -> None:
    """Offer an activation function under this name, until the program ends.

    `function` and `slope` each take an array of net inputs, and return an array of the same shape.
    `targets` are the outputs wanted for no and yes, if it is used for output units.
    A wrong slope gets a warning and is registered, so that its effect can be watched.
    """
    activation = add_activation(name, function, slope, targets)
    nets = TRIAL_NETS.ravel()
    given = activation.slope(nets, activation.function(nets))
    nudged = (activation.function(nets + NUDGE) - activation.function(nets - NUDGE)) / (2 * NUDGE)
    if not np.allclose(given, nudged, rtol=1e-4, atol=1e-7):
        worst = np.abs(given - nudged).argmax()
        warnings.warn(
            f"The slope of '{name}' is {given[worst]:.5g} at a net input of {nets[worst]:.3g}, "
            f"but nudging the function there gives {nudged[worst]:.5g}. "
            "Inside › Step by step makes this check for any weight.",
            stacklevel=2,
        )


def register_rule(name: str, step: StepFunction, *, rate: float = 0.01) -> None:
    """Offer an update rule under this name, until the program ends.

    `step(slope, rate, memory)` returns what is added to a layer's weights, given the error's slope for each.
    `rate` is the learning rate that choosing the rule brings.
    """
    first_steps = add_rule(name, step, rate)
    if (first_steps * TRIAL_NETS).sum() > 0:
        warnings.warn(
            f"The rule '{name}' steps uphill. Its step is added to the weights, so it needs the opposite "
            "sign of the slope, as in -rate * slope.",
            stacklevel=2,
        )
