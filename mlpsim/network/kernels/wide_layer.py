"""Updates a wide first layer after each example, in one pass with the next example's net inputs.

A face network's time goes on moving that layer through memory, so one pass in place of two nearly halves it.
"""

from numpy import float32 as f32
from numpy import uint64 as u64

from mlpsim.network.kernels import lanes
from mlpsim.network.kernels.backprop import TINY, KernelSettings, Net, activate_layer, step_weight
from mlpsim.network.kernels.jit import Vector, inlined, smaller
from mlpsim.network.kernels.lanes import WIDTH, Lanes, load, spread, store, times_plus

STRIDE = 2 * WIDTH  # two sums at a time keep the processor busy
PLAIN, SHRINKING, MASKED = range(3)
Three = tuple[Lanes, Lanes, Lanes]
Upcoming = tuple[Vector, Vector, Vector]  # this example's inputs, the next one's, and those after


@inlined
def _bulk(net: Net) -> u64:
    """Return the number of inputs that fill whole strides."""
    return u64(net.layers[0].fan_in // u64(STRIDE) * u64(STRIDE))


@inlined
def begin(net: Net, inputs: Vector) -> None:
    """Compute the sums that `descend_and_begin` would have left, to the last bit."""
    layer = net.layers[0]
    for unit in range(layer.units):
        row, even, odd = layer.start + u64(unit) * layer.stride, spread(f32(0)), spread(f32(0))
        for block in range(_bulk(net) // u64(STRIDE)):
            i = u64(block) * u64(STRIDE)
            j = i + u64(WIDTH)
            even = times_plus(load(net.weights, row + i), load(inputs, i), even)
            odd = times_plus(load(net.weights, row + j), load(inputs, j), odd)
        net.nets[layer.first_unit + u64(unit)] = lanes.first(lanes.summed(even + odd))


@inlined
def _plus(sums: Three, weights: Three, x: Lanes) -> Three:
    return (
        times_plus(weights[0], x, sums[0]),
        times_plus(weights[1], x, sums[1]),
        times_plus(weights[2], x, sums[2]),
    )


@inlined
def begin_four(net: Net, a: Vector, b: Vector, c: Vector, d: Vector) -> None:
    """Compute the sums of a block of examples, for three units at a time. Twelve sums fill the registers."""
    layer, last = net.layers[0], net.layers[0].units - u64(1)
    for group in range((layer.units + u64(2)) // u64(3)):
        unit = u64(group) * u64(3)
        units = unit, smaller(unit + u64(1), last), smaller(unit + u64(2), last)
        rows = units[0] * layer.stride, units[1] * layer.stride, units[2] * layer.stride
        of_a = of_b = of_c = of_d = (spread(f32(0)), spread(f32(0)), spread(f32(0)))
        for block in range(_bulk(net) // u64(WIDTH)):
            i = u64(block) * u64(WIDTH)
            weights = (
                load(net.weights, rows[0] + i),
                load(net.weights, rows[1] + i),
                load(net.weights, rows[2] + i),
            )
            of_a, of_b = _plus(of_a, weights, load(a, i)), _plus(of_b, weights, load(b, i))
            of_c, of_d = _plus(of_c, weights, load(c, i)), _plus(of_d, weights, load(d, i))
        for example, sums in enumerate((of_a, of_b, of_c, of_d)):
            for member in range(3):
                place = u64(example) * net.width + layer.first_unit + units[member]
                net.nets[place] = lanes.first(lanes.summed(sums[member]))


@inlined
def finish(net: Net, inputs: Vector, base: u64) -> None:
    """Add the last few inputs and the bias, and leave the layer's values in the row at `base`."""
    layer = net.layers[0]
    for unit in range(layer.units):
        row, total = layer.start + u64(unit) * layer.stride, f32(0)
        for i in range(_bulk(net), layer.fan_in):
            total += net.weights[row + u64(i)] * inputs[i]
        net.nets[base + layer.first_unit + u64(unit)] += total + net.weights[row + layer.fan_in]
    activate_layer(net, 0, base)


@inlined
def _stepped(net: Net, at: u64, push: Lanes, settings: KernelSettings, kind: int) -> Lanes:
    weights = load(net.weights, at)
    step = times_plus(spread(settings.momentum), load(net.last_step, at), push)
    if kind == PLAIN:
        return store(
            net.weights, at, weights + store(net.last_step, at, lanes.zero_below(step, spread(TINY)))
        )
    step, decay = (
        times_plus(spread(f32(-2) * settings.rate * settings.l2), weights, step),
        spread(-settings.decay),
    )
    if kind == MASKED:
        step, decay = step * load(net.learns, at), decay * load(net.learns, at)
    store(net.last_step, at, lanes.zero_below(step, spread(TINY)))
    return store(net.weights, at, weights + times_plus(decay, weights, step))


@inlined
def _row(net: Net, settings: KernelSettings, row: u64, size: f32, examples: Upcoming, kind: int) -> f32:
    inputs, following, later = examples
    even, odd = spread(f32(0)), spread(f32(0))
    for block in range(_bulk(net) // u64(STRIDE)):
        i = u64(block) * u64(STRIDE)
        j = i + u64(WIDTH)
        lanes.prefetch(later, i)  # a shuffled order hides it from the processor
        weights = _stepped(net, row + i, spread(size) * load(inputs, i), settings, kind)
        even = times_plus(weights, load(following, i), even)
        weights = _stepped(net, row + j, spread(size) * load(inputs, j), settings, kind)
        odd = times_plus(weights, load(following, j), odd)
    return f32(lanes.first(lanes.summed(even + odd)))


@inlined
def descend_and_begin(
    net: Net, settings: KernelSettings, examples: Upcoming, has_options: bool | None
) -> None:
    inputs = examples[0]
    layer, masked, penalty = net.layers[0], len(net.learns) > 0, f32(2) * settings.rate * settings.l2
    for unit in range(layer.units):
        row, place = layer.start + u64(unit) * layer.stride, layer.first_unit + u64(unit)
        size = settings.rate * net.deltas[place]
        if has_options is None:  # decided outside the loop, so that each form is compiled on its own
            net.nets[place] = _row(net, settings, row, size, examples, PLAIN)
        elif masked:
            net.nets[place] = _row(net, settings, row, size, examples, MASKED)
        elif settings.decay or settings.l2:
            net.nets[place] = _row(net, settings, row, size, examples, SHRINKING)
        else:
            net.nets[place] = _row(net, settings, row, size, examples, PLAIN)
        for i in range(_bulk(net), layer.fan_in):
            push = size * inputs[i]
            step_weight(net, row + u64(i), push, settings.momentum, penalty, settings.decay, masked)
        step_weight(net, row + layer.fan_in, size, settings.momentum, f32(0), f32(0), masked)
