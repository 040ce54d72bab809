"""Computes the activation functions and their slopes for eight net inputs at once."""

from numpy import float32 as f32

from mlpsim.network.activations import LEAK
from mlpsim.network.kernels import lanes
from mlpsim.network.kernels.backprop import GAUSSIAN, LEAKY_RELU, LINEAR, RELU, SIGMOID, TANH, THRESHOLD
from mlpsim.network.kernels.jit import inlined
from mlpsim.network.kernels.lanes import Lanes, if_below, spread, times_plus

SMOOTH_KINDS = (SIGMOID, TANH, LINEAR)


@inlined
def exp(x: Lanes) -> Lanes:
    """Return eˣ to float32's precision for x from −40 to 40, as 2ⁿ·eʳ with r small enough for a series."""
    n = lanes.rounded(x * spread(f32(1.44269504)))
    r = times_plus(n, spread(f32(2.12194440e-4)), times_plus(n, spread(f32(-0.693359375)), x))
    square = r * r
    low = times_plus(square, times_plus(r, spread(f32(1 / 6)), spread(f32(1 / 2))), r + spread(f32(1)))
    high = times_plus(square, spread(f32(1 / 720)), times_plus(r, spread(f32(1 / 120)), spread(f32(1 / 24))))
    return times_plus(square * square, high, low) * lanes.two_to_the(n)


@inlined
def smooth_value(kind: int, net: Lanes) -> Lanes:
    """Return the value of a unit that is of one of the SMOOTH_KINDS."""
    if kind == LINEAR:
        return net
    one, top = spread(f32(1)), spread(f32(2 if kind == TANH else 1))  # tanh is a sigmoid, stretched
    exponent = lanes.clipped(net * spread(f32(-2 if kind == TANH else -1)), spread(f32(-40)), spread(f32(40)))
    return top / (one + exp(exponent)) - (top - one)


@inlined
def smooth_slope(kind: int, y: Lanes) -> Lanes:
    """Return the slope of a unit that is of one of the SMOOTH_KINDS, given its value."""
    one = spread(f32(1))
    if kind == LINEAR:
        return one
    return one - y * y if kind == TANH else y * (one - y)


@inlined
def value_and_slope(kind: int, net: Lanes) -> tuple[Lanes, Lanes]:
    """Return the value and the slope of a unit of any kind but softmax."""
    zero, one = spread(f32(0)), spread(f32(1))
    if kind == RELU:
        return if_below(net, zero, zero, net), if_below(zero, net, one, zero)
    if kind == LEAKY_RELU:
        slope = if_below(zero, net, one, spread(f32(LEAK)))
        return slope * net, slope
    if kind == THRESHOLD:
        return if_below(net, zero, zero, one), zero
    if kind == GAUSSIAN:
        y = exp(lanes.clipped(net * net * spread(f32(-0.5)), spread(f32(-40)), zero))
        return y, zero - net * y
    y = smooth_value(kind, net)
    return y, smooth_slope(kind, y)
