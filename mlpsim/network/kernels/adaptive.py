"""Does the arithmetic of network/update_rules.py for the compiled kernel, on flat arrays."""

import math
from typing import NamedTuple

import numpy as np
from numpy import float32 as f32
from numpy import float64 as f64
from numpy import uint64 as u64
from numpy.typing import NDArray

from mlpsim.network.kernels import lanes, rules
from mlpsim.network.kernels.backprop import TINY, KernelSettings, Net
from mlpsim.network.kernels.jit import Vector, inlined
from mlpsim.network.kernels.lanes import WIDTH, Lanes, if_below, load, spread, store, times_plus, zero_below
from mlpsim.network.kernels.rules import ADAM, DELTA_BAR_DELTA, PLAIN, QUICKPROP, RMSPROP, RPROP
from mlpsim.network.rule_arithmetic import EPSILON

_SMALLEST_SQUARED = f32(1e-15)  # the share of a smaller slope's square in an average could be denormal
_TINY_SQUARE = f32(1e-35)


class Adapter(NamedTuple):
    """This is a rule's number and its settings, with its memory laid out like the weights.

    An array that the rule does not need is empty.
    """

    rule: int
    gain: float
    cut: float
    damping: float
    slope_decay: float
    slope_averaging: float
    square_averaging: float
    l1: f32
    nesterov: bool
    slopes: Vector
    rates: Vector
    squares: Vector
    updates: NDArray[np.int64]  # one number: how many were made


@inlined
def _flushed(number: float) -> f32:
    return f32(0) if abs(number) < TINY else f32(number)


@inlined
def _step(net: Net, settings: KernelSettings, adapter: Adapter, at: u64, slope: float) -> float:
    # In float64, since products of two small slopes would underflow.
    last_step, last_slope = f64(net.last_step[at]), f64(adapter.slopes[at])
    rate = f64(adapter.rates[at]) if len(adapter.rates) else 0.0
    decayed = slope + adapter.slope_decay * float(net.weights[at])
    step: float
    if adapter.rule == DELTA_BAR_DELTA:
        rate, kept = rules.delta_bar_delta(
            slope, last_slope, rate, adapter.gain, adapter.cut, adapter.slope_averaging
        )
        step = -adapter.damping * rate * slope + float(settings.momentum) * last_step
    elif adapter.rule == RPROP:
        step, kept, rate = rules.rprop(decayed, last_slope, rate)
    elif adapter.rule == QUICKPROP:
        step, kept = rules.quickprop(decayed, last_slope, last_step, f64(settings.rate)), decayed
    else:
        raise ValueError("The kernel has no step for this update rule.")
    net.last_step[at], adapter.slopes[at] = _flushed(step), _flushed(kept)
    if len(adapter.rates):
        adapter.rates[at] = _flushed(rate)
    if adapter.nesterov:
        return float(step + settings.momentum * (step - last_step))
    return float(step)


@inlined
def _update_one_by_one(
    net: Net, settings: KernelSettings, adapter: Adapter, index: int, unit: u64, share: float
) -> None:
    """Update a unit's weights by one of the whole-batch rules, whose steps branch too much for lanes."""
    layer = net.layers[index]
    for i in range(layer.fan_in + u64(1)):
        at = layer.start + unit * layer.stride + u64(i)
        if len(net.learns) and not net.learns[at]:
            net.last_step[at] = adapter.slopes[at] = 0
            continue
        shrinkable = net.weights[at] if u64(i) < layer.fan_in else f32(0)
        slope = 2 * settings.l2 * shrinkable - share * net.gradient[at]
        if adapter.l1:
            slope += adapter.l1 * rules.sign(f64(shrinkable))
        net.weights[at] += _step(net, settings, adapter, at, slope) - settings.decay * shrinkable


@inlined
def corrections(adapter: Adapter, update: int) -> tuple[f32, f32]:
    """Return the factors that correct Adam's mean and root mean square for having begun at zero."""
    if adapter.rule != ADAM:
        return f32(1), f32(1)
    of_mean = 1 - math.pow(adapter.slope_averaging, f64(update))
    of_square = 1 - math.pow(adapter.square_averaging, f64(update))
    return f32(1 / of_mean), f32(1 / math.sqrt(of_square))


@inlined
def _averaged(averages: Vector, at: u64, newest: Lanes, averaging: float, tiny: f32) -> Lanes:
    average = times_plus(spread(f32(averaging)), load(averages, at), spread(f32(1 - averaging)) * newest)
    return store(averages, at, zero_below(average, spread(tiny)))


@inlined
def update_unit(
    net: Net,
    settings: KernelSettings,
    adapter: Adapter,
    index: int,
    unit: u64,
    gradient: tuple[Vector, u64, f32],
    corrected: tuple[f32, f32],
) -> None:
    """Update a unit's weights by plain descent, Adam or RMSprop.

    `gradient` is an array of sums of δ·x, where the unit's begin, and the share of them that counts.
    """
    (sums, first, share), layer = gradient, net.layers[index]
    row, fan_in, masked = layer.start + unit * layer.stride, spread(f32(layer.fan_in)), len(net.learns) > 0
    shrinks = settings.l2 != 0 or adapter.l1 != 0 or settings.decay != 0
    zero, l1, momentum = spread(f32(0)), spread(adapter.l1), spread(settings.momentum)
    for block in range(layer.stride // u64(WIDTH)):
        i = u64(block) * u64(WIDTH)
        at = row + i
        weights, slope, decay = load(net.weights, at), load(sums, first + i) * spread(-share), zero
        if shrinks:
            shrinkable = if_below(
                lanes.lane_numbers() + spread(f32(i)), fan_in, weights, zero
            )  # not the bias
            by_sign = if_below(zero, shrinkable, l1, if_below(shrinkable, zero, zero - l1, zero))
            slope = times_plus(spread(f32(2) * settings.l2), shrinkable, slope + by_sign)
            decay = spread(settings.decay) * shrinkable
        learns = load(net.learns, at) if masked else spread(f32(1))
        if masked:
            slope = slope * learns
        if adapter.rule == PLAIN:
            push = spread(-settings.rate) * slope
            step = times_plus(momentum, load(net.last_step, at), push) * learns
            store(net.last_step, at, zero_below(step, spread(TINY)))
            if adapter.nesterov:
                step = times_plus(momentum, step, push)
        else:
            size = zero_below(slope, spread(_SMALLEST_SQUARED))
            square = _averaged(adapter.squares, at, size * size, adapter.square_averaging, _TINY_SQUARE)
            if adapter.rule == ADAM:
                slope = _averaged(adapter.slopes, at, slope, adapter.slope_averaging, TINY)
            root = times_plus(lanes.square_root(square), spread(corrected[1]), spread(f32(EPSILON)))
            step = spread(-settings.rate * corrected[0]) * slope / root
        store(net.weights, at, zero_below(times_plus(learns, step - decay, weights), spread(TINY)))


@inlined
def adapt(net: Net, settings: KernelSettings, adapter: Adapter, examples: int) -> None:
    """Make one update from the gathered gradient."""
    share = 1 / examples if settings.batch_mean else 1.0
    adapter.updates[0] += 1
    corrected = corrections(adapter, adapter.updates[0])
    for index in range(len(net.layers)):
        layer = net.layers[index]
        for unit in range(layer.units):
            if adapter.rule in (PLAIN, ADAM, RMSPROP):
                gradient = net.gradient, layer.start + u64(unit) * layer.stride, f32(share)
                update_unit(net, settings, adapter, index, u64(unit), gradient, corrected)
            else:
                _update_one_by_one(net, settings, adapter, index, u64(unit), share)
