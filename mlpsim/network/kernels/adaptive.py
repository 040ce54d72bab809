"""Does the arithmetic of network/update_rules.py for the compiled kernel, on flat arrays."""

from typing import NamedTuple

from numpy import float32 as f32
from numpy import float64 as f64
from numpy import uint64 as u64

from mlpsim.network.kernels.backprop import TINY, KernelSettings, Net
from mlpsim.network.kernels.jit import Vector, inlined
from mlpsim.network.kernels.rules import DELTA_BAR_DELTA, QUICKPROP, RPROP, delta_bar_delta, quickprop, rprop


class Adapter(NamedTuple):
    """This is a rule's number and its Adaptation, with its memory laid out like the weights."""

    rule: int
    gain: float
    damping: float
    slope_decay: float
    slopes: Vector
    rates: Vector


@inlined
def _flushed(number: float) -> f32:
    return f32(0) if abs(number) < TINY else f32(number)


@inlined
def _step(net: Net, settings: KernelSettings, adapter: Adapter, at: u64, slope: float) -> float:
    # In float64, since products of two small slopes would underflow.
    last_step, last_slope, rate = f64(net.last_step[at]), f64(adapter.slopes[at]), float(adapter.rates[at])
    decayed = slope + adapter.slope_decay * float(net.weights[at])
    step: float
    if adapter.rule == DELTA_BAR_DELTA:
        rate, kept = delta_bar_delta(slope, last_slope, rate, adapter.gain)
        step = -adapter.damping * rate * slope + float(settings.momentum) * last_step
    elif adapter.rule == RPROP:
        step, kept, rate = rprop(decayed, last_slope, rate)
    elif adapter.rule == QUICKPROP:
        step, kept = quickprop(decayed, last_slope, last_step, f64(settings.rate)), decayed
    else:
        raise ValueError("The kernel has no step for this update rule.")
    net.last_step[at], adapter.slopes[at], adapter.rates[at] = _flushed(step), _flushed(kept), _flushed(rate)
    return float(step)


@inlined
def adapt(net: Net, settings: KernelSettings, adapter: Adapter, examples: int) -> None:
    """Make one update from the gathered gradient."""
    share = 1 / examples if settings.batch_mean else 1.0
    for index in range(len(net.layers)):
        layer = net.layers[index]
        for unit in range(layer.units):
            row = layer.start + u64(unit) * layer.stride
            for i in range(layer.fan_in + u64(1)):
                at = row + u64(i)
                if len(net.learns) and not net.learns[at]:
                    net.last_step[at] = adapter.slopes[at] = 0
                    continue
                shrinkable = net.weights[at] if u64(i) < layer.fan_in else f32(0)
                slope = 2 * settings.l2 * shrinkable - share * net.gradient[at]
                net.weights[at] += _step(net, settings, adapter, at, slope) - settings.decay * shrinkable
