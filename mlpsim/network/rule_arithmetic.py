"""Does the arithmetic of the rules that give each weight a step of its own.

They work on arrays of any shape. The kernels have the same, and are tested against this.
"""

import numpy as np

from mlpsim.network.activations import Floats

MOST_GROWTH = 2.0  # quickprop's μ
FIRST_SIZE, SMALLEST_SIZE, LARGEST_SIZE = 0.1, 1e-6, 50.0  # of Rprop's steps
AVERAGING, RATE_CUT = 0.7, 0.5  # delta-bar-delta's usual θ and ψ
EPSILON = 1e-8  # keeps Adam and RMSprop from dividing by zero


def quickprop(slope: Floats, last_slope: Floats, last_step: Floats, rate: float) -> Floats:
    """Return the step to the bottom of the parabola through the last two slopes, which include any decay."""
    downhill = np.where((last_step == 0) | (slope * last_step < 0), -rate * slope, 0)
    near = last_slope * MOST_GROWTH / (1 + MOST_GROWTH)
    too_far = np.where(last_step < 0, slope >= near, slope <= near) | (last_slope == slope)
    leap = last_step * slope / np.where(too_far, 1, last_slope - slope)
    return np.asarray(downhill + np.where(too_far, MOST_GROWTH * last_step, leap))


def rprop(slope: Floats, last_slope: Floats, size: Floats) -> tuple[Floats, Floats, Floats]:
    """Return iRprop−'s step, the slope to remember, and the new step size. Only the slope's sign counts."""
    agreement = np.sign(slope) * np.sign(last_slope)
    size = np.clip(
        size * np.select([agreement > 0, agreement < 0], [1.2, 0.5], 1), SMALLEST_SIZE, LARGEST_SIZE
    )
    slope = np.where(agreement < 0, 0, slope)
    return -np.sign(slope) * size, slope, size


def delta_bar_delta(
    slope: Floats,
    average: Floats,
    rate: Floats,
    gain: float,
    cut: float = RATE_CUT,
    averaging: float = AVERAGING,
) -> tuple[Floats, Floats]:
    """Return each weight's new learning rate, and its new running average of the slope."""
    agreement = np.sign(slope) * np.sign(average)
    rate = np.select([agreement > 0, agreement < 0], [rate + gain, rate * cut], rate)
    return rate, running_average(average, slope, averaging)


def running_average(average: Floats, newest: Floats, averaging: float) -> Floats:
    """Return the average that keeps the share `averaging` of the old one."""
    return averaging * average + (1 - averaging) * newest
