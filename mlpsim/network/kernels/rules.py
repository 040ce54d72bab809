"""Does the arithmetic of network/rule_arithmetic.py for one weight at a time, for the compiled kernels."""

from mlpsim.network.kernels.jit import inlined, larger, smaller
from mlpsim.network.rule_arithmetic import LARGEST_SIZE, MOST_GROWTH, SMALLEST_SIZE

# These are the rules that the kernels know, each by its place.
NAMES = ("momentum", "delta-bar-delta", "rprop", "quickprop", "adam", "rmsprop")
PLAIN, DELTA_BAR_DELTA, RPROP, QUICKPROP, ADAM, RMSPROP = range(len(NAMES))


@inlined
def sign(number: float) -> float:
    if number > 0:
        return 1.0
    return -1.0 if number < 0 else 0.0


@inlined
def quickprop(slope: float, last_slope: float, last_step: float, rate: float) -> float:
    step = -rate * slope if last_step == 0 or slope * last_step < 0 else 0.0
    near = last_slope * MOST_GROWTH / (1 + MOST_GROWTH)
    if (slope >= near if last_step < 0 else slope <= near) or last_slope == slope:
        return step + MOST_GROWTH * last_step
    return step + last_step * slope / (last_slope - slope)


@inlined
def rprop(slope: float, last_slope: float, size: float) -> tuple[float, float, float]:
    agreement = sign(slope) * sign(last_slope)
    if agreement < 0:
        return 0.0, 0.0, larger(size * 0.5, SMALLEST_SIZE)
    grown = smaller(size * (1.2 if agreement > 0 else 1.0), LARGEST_SIZE)
    return -sign(slope) * grown, slope * 1.0, grown


@inlined
def delta_bar_delta(
    slope: float, average: float, rate: float, gain: float, cut: float, averaging: float
) -> tuple[float, float]:
    agreement = sign(slope) * sign(average)
    shrunk = rate * (cut if agreement < 0 else 1.0)
    changed = rate + gain if agreement > 0 else shrunk
    return changed, averaging * average + (1 - averaging) * slope
