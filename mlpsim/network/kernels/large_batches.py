"""Trains a large layered network on mini-batches, by matrix products that several threads share.

A batch takes two phases. First each task takes a panel of 16 examples forward and backward through the
network. A panel has a line for each unit and a lane for each example, so the weights are used as they lie.
The values and deltas are then turned into a row for each example. In the second phase each task computes the
gradient of six units from those rows, and updates their weights while it is still in the cache.

In a row or a panel, each layer's sources are laid out like its weights, with a 1 for the bias.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32 as f32
from numpy import uint64 as u64
from numpy.typing import NDArray

from mlpsim.network.kernels import lanes
from mlpsim.network.kernels.adaptive import Adapter, corrections, update_unit
from mlpsim.network.kernels.backprop import SOFTMAX, TINY, KernelSettings, Net
from mlpsim.network.kernels.epochs import ExampleArrays, copy
from mlpsim.network.kernels.jit import Vector, compiled, inlined, smaller
from mlpsim.network.kernels.lane_activations import exp, value_and_slope
from mlpsim.network.kernels.lanes import WIDTH, Lanes, load, spread, store, times_plus
from mlpsim.network.kernels.presenting import present
from mlpsim.network.kernels.randomness import arrange, draw, dropout_factor
from mlpsim.network.kernels.teamwork import Teammate, claim, end_phase, task_in_turn
from mlpsim.network.randomness import DROPOUT

PANEL = 2 * WIDTH  # examples
GROUP = 6  # units at a time: twelve sums, two lines and a factor fill the registers
MOST_EXAMPLES = 128  # at a time, so that their rows stay in the processor's cache
_W, _PANEL, _GROUP = u64(WIDTH), u64(PANEL), u64(GROUP)
Pair = tuple[Lanes, Lanes]
Lines = tuple[Vector, u64, u64]  # an array, where the first line begins, and the distance to the next


class ThreadBuffers(NamedTuple):
    """These belong to one thread. The first three are panels."""

    values: Vector
    slopes: Vector
    deltas: Vector
    gradient: Vector  # of one group of units


@inlined
def _plus(sums: Pair, factor: f32, line: Pair) -> Pair:
    return times_plus(spread(factor), line[0], sums[0]), times_plus(spread(factor), line[1], sums[1])


@inlined
def _multiply(left: Lines, step: u64, count: u64, right: Lines, depth: u64, out: Lines, adding: bool) -> None:
    """Multiply `count` lines of `left`, at most six, by `depth` lines of 16 numbers in `right`.

    The numbers of a line of `left` lie `step` apart. A missing line repeats the last one.
    """
    (factors, start, distance), last = left, count - u64(1)
    at_b, at_c = start + smaller(u64(1), last) * distance, start + smaller(u64(2), last) * distance
    at_d, at_e = start + smaller(u64(3), last) * distance, start + smaller(u64(4), last) * distance
    at_f = start + last * distance
    a = b = c = d = e = f = (spread(f32(0)), spread(f32(0)))
    for k in range(depth):
        i, j = u64(k) * step, right[1] + u64(k) * right[2]
        line = load(right[0], j), load(right[0], j + _W)
        a, b = _plus(a, factors[start + i], line), _plus(b, factors[at_b + i], line)
        c, d = _plus(c, factors[at_c + i], line), _plus(d, factors[at_d + i], line)
        e, f = _plus(e, factors[at_e + i], line), _plus(f, factors[at_f + i], line)
    _put(out, u64(0), count, a, adding)
    _put(out, u64(1), count, b, adding)
    _put(out, u64(2), count, c, adding)
    _put(out, u64(3), count, d, adding)
    _put(out, u64(4), count, e, adding)
    _put(out, u64(5), count, f, adding)


@inlined
def _put(out: Lines, line: u64, count: u64, sums: Pair, adding: bool) -> None:
    if line < count:
        at = out[1] + line * out[2]
        store(out[0], at, load(out[0], at) + sums[0] if adding else sums[0])
        store(out[0], at + _W, load(out[0], at + _W) + sums[1] if adding else sums[1])


@inlined
def _transpose(source: Lines, out: Lines, lines: u64, length: u64) -> None:
    """Turn `lines` lines of `length` numbers into `length` lines. Both are rounded up to whole lanes."""
    for down in range((lines + _W - u64(1)) // _W):
        for across in range((length + _W - u64(1)) // _W):
            i, j = u64(down) * _W, u64(across) * _W
            start, out_start = source[1] + i * source[2] + j, out[1] + j * out[2] + i
            lanes.transpose(source[0], start, source[2], out[0], out_start, out[2])


@inlined
def _softmax(values: Vector, start: u64, units: u64) -> None:
    """Replace the net inputs of eight examples by their softmax."""
    largest, total = load(values, start), spread(f32(0))
    for unit in range(units):
        net = load(values, start + u64(unit) * _PANEL)
        largest = lanes.if_below(largest, net, net, largest)
    for unit in range(units):
        at = start + u64(unit) * _PANEL
        exponent = lanes.clipped(load(values, at) - largest, spread(f32(-40)), spread(f32(0)))
        total = total + store(values, at, exp(exponent))
    for unit in range(units):
        at = start + u64(unit) * _PANEL
        store(values, at, load(values, at) / total)


@inlined
def _forward_layer(net: Net, own: ThreadBuffers, index: int) -> None:
    """Fill in the panel's values and slopes of one layer."""
    layer = net.layers[index]
    sources, start = (own.values, layer.first_source * _PANEL, _PANEL), layer.first_unit * _PANEL
    for group in range((layer.units + _GROUP - u64(1)) // _GROUP):
        unit = u64(group) * _GROUP
        weights = net.weights, layer.start + unit * layer.stride, layer.stride
        count, out = smaller(_GROUP, layer.units - unit), (own.values, start + unit * _PANEL, _PANEL)
        _multiply(weights, u64(1), count, sources, layer.fan_in + u64(1), out, False)
    if layer.kind == SOFTMAX:
        for half in range(2):
            _softmax(own.values, start + u64(half) * _W, layer.units)
        return
    for block in range(layer.units * u64(2)):
        at = start + u64(block) * _W
        value, slope = value_and_slope(layer.kind, load(own.values, at))
        store(own.values, at, value)
        store(own.slopes, at, slope)


@inlined
def _drop_units(own: ThreadBuffers, start: u64, units: u64, bits: u64, dropout: float) -> None:
    """Apply dropout to one example's units, of which the first is at `start`."""
    for unit in range(units):
        at, factor = start + u64(unit) * _PANEL, dropout_factor(bits + u64(unit), dropout)
        own.values[at] *= factor
        own.slopes[at] *= factor


@inlined
def _backward(net: Net, own: ThreadBuffers, base: u64, cross_entropy: bool) -> None:
    """Pass the outputs' misses back, and leave each layer's deltas and values in the rows from `base` on."""
    last = len(net.layers) - 1
    for index in range(last, -1, -1):
        layer = net.layers[index]
        start, in_rows = layer.first_unit * _PANEL, base + layer.first_unit
        for block in range(layer.units * u64(2)):
            at = start + u64(block) * _W
            delta = load(own.deltas, at)
            if not (cross_entropy and index == last):
                delta = delta * load(own.slopes, at)
            store(own.deltas, at, lanes.zero_below(delta, spread(TINY)))
        deltas = own.deltas, start, _PANEL
        _transpose(deltas, (net.deltas, in_rows, net.width), layer.units, _PANEL)
        _transpose((own.values, start, _PANEL), (net.values, in_rows, net.width), layer.units, _PANEL)
        if index > 0:  # inputs have no δ
            for group in range((layer.fan_in + _GROUP - u64(1)) // _GROUP):
                source = u64(group) * _GROUP
                columns, count = (
                    (net.weights, layer.start + source, u64(1)),
                    smaller(_GROUP, layer.fan_in - source),
                )
                out = own.deltas, (layer.first_source + source) * _PANEL, _PANEL
                _multiply(columns, layer.stride, count, deltas, layer.units, out, False)


@inlined
def _learn_panel(
    net: Net,
    own: ThreadBuffers,
    data: ExampleArrays,
    settings: KernelSettings,
    pool: Vector,
    examples: NDArray[np.int64],
    place: tuple[int, int],
    base: u64,
) -> None:
    """Compute the rows from `base` on for these examples, of which the first is at this place in the run."""
    (epoch, position), last = place, len(net.layers) - 1
    for lane in range(len(examples)):
        x = data.inputs[examples[lane]]
        present(net.values, base + u64(lane) * net.width, x, settings, pool, epoch, position + lane)
    _transpose((net.values, base, net.width), (own.values, u64(0), _PANEL), _PANEL, net.layers[0].fan_in)
    earlier_units = u64(0)
    for index in range(last + 1):
        _forward_layer(net, own, index)
        layer = net.layers[index]
        if settings.dropout and index < last:
            for lane in range(len(examples)):
                bits = draw(settings.seed, DROPOUT, epoch, position + lane) + earlier_units
                _drop_units(own, layer.first_unit * _PANEL + u64(lane), layer.units, bits, settings.dropout)
        earlier_units += layer.units
    for lane in range(len(examples)):
        weight = data.weights[examples[lane]] if len(data.weights) else f32(1)
        for unit in range(net.layers[last].units):
            at = (net.layers[last].first_unit + u64(unit)) * _PANEL + u64(lane)
            own.deltas[at] = weight * (data.targets[examples[lane], unit] - own.values[at])
    _backward(net, own, base, settings.cross_entropy)


@inlined
def _gather_group(net: Net, index: int, unit: u64, examples: int, out: Lines, adding: bool) -> None:
    """Add up δ·x, which is minus the gradient, for the group of units that begins with `unit`."""
    layer = net.layers[index]
    deltas, count = (net.deltas, layer.first_unit + unit, u64(1)), smaller(_GROUP, layer.units - unit)
    for block in range(layer.stride // _PANEL):
        column = u64(block) * _PANEL
        sources = net.values, layer.first_source + column, net.width
        _multiply(deltas, net.width, count, sources, u64(examples), (out[0], out[1] + column, out[2]), adding)


@compiled
def learn_large_batches(
    me: Teammate,
    own: ThreadBuffers,
    net: Net,
    groups: NDArray[np.int64],
    data: ExampleArrays,
    settings: KernelSettings,
    adapter: Adapter,
    pool: Vector,
    order: NDArray[np.int64],
    epoch: int,
    start: int,
    stop: int,
) -> None:
    """Learn from the batches between two positions in the epoch. A row of `groups` is a layer and a unit."""
    phase, done, update = 1, 0, adapter.updates[0]
    if claim(me, 0, phase):
        arrange(order, settings.shuffle, settings.seed, epoch)
        done = 1
    end_phase(me, done, phase)
    for batch_start in range(start, stop, settings.batch):
        batch, update = smaller(settings.batch, stop - batch_start), update + 1
        share = f32(1 / batch if settings.batch_mean else 1.0)
        corrected = corrections(adapter, update)
        for before in range(0, batch, MOST_EXAMPLES):
            examples = smaller(MOST_EXAMPLES, batch - before)
            panels = (examples + PANEL - 1) // PANEL
            phase, done = phase + panels, 0
            for turn in range(panels):
                task = task_in_turn(me, turn, panels)
                if claim(me, task, phase):
                    row = task * PANEL
                    first = batch_start + before + row
                    chosen = order[first : first + smaller(PANEL, examples - row)]
                    _learn_panel(net, own, data, settings, pool, chosen, (epoch, first), u64(row) * net.width)
                    done += 1
            end_phase(me, done, phase)

            phase, done = phase + len(groups), 0
            for turn in range(len(groups)):
                task = task_in_turn(me, turn, len(groups))
                if claim(me, task, phase):
                    index, unit = groups[task, 0], u64(groups[task, 1])
                    layer = net.layers[index]
                    sums = own.gradient, u64(0), layer.stride
                    if examples < batch:  # the sums must last until the batch's other examples are added
                        sums = net.gradient, layer.start + unit * layer.stride, layer.stride
                    _gather_group(net, index, unit, examples, sums, before > 0)
                    if before + examples == batch:
                        for member in range(smaller(_GROUP, layer.units - unit)):
                            gradient = sums[0], sums[1] + u64(member) * layer.stride, share
                            update_unit(
                                net, settings, adapter, index, unit + u64(member), gradient, corrected
                            )
                    done += 1
            end_phase(me, done, phase)


@compiled
def compute_outputs(
    me: Teammate, own: ThreadBuffers, net: Net, inputs: NDArray[np.float32], outputs: NDArray[np.float32]
) -> None:
    """Fill in a row of `outputs` for each row of `inputs`. Each thread has 16 of the net's rows to itself."""
    panels, done = (len(inputs) + PANEL - 1) // PANEL, 0
    base, last = u64(me.number * PANEL) * net.width, net.layers[len(net.layers) - 1]
    for turn in range(panels):
        task = task_in_turn(me, turn, panels)
        if claim(me, task, panels):
            first = task * PANEL
            examples = smaller(PANEL, len(inputs) - first)
            for lane in range(examples):
                copy(net.values, base + u64(lane) * net.width, inputs[first + lane])
            _transpose(
                (net.values, base, net.width), (own.values, u64(0), _PANEL), _PANEL, net.layers[0].fan_in
            )
            for index in range(len(net.layers)):
                _forward_layer(net, own, index)
            for lane in range(examples):
                for unit in range(last.units):
                    outputs[first + lane, unit] = own.values[
                        (last.first_unit + u64(unit)) * _PANEL + u64(lane)
                    ]
            done += 1
    end_phase(me, done, panels)
