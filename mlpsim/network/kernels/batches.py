"""Computes a wide first layer's mini-batch gradient, as a matrix product that keeps its sums in registers."""

from typing import NamedTuple

import numpy as np
from numpy import float32 as f32
from numpy import uint64 as u64
from numpy.typing import NDArray

from mlpsim.network.kernels.backprop import KernelSettings, Net, descend_unit
from mlpsim.network.kernels.jit import Vector, inlined, smaller
from mlpsim.network.kernels.lanes import WIDTH, Lanes, load, spread, store, times_plus

MOST_EXAMPLES = 32  # at a time, so that their inputs stay in the processor's cache
GROUP = 6  # units at a time: twelve sums, two inputs and a delta fill the registers


class BatchBuffers(NamedTuple):
    inputs: NDArray[np.float32]  # a row for each example, laid out like a unit's weights, with 1 for the bias
    deltas: Vector  # a row for each example, with zeros up to a whole group
    units: u64  # the length of those rows


@inlined
def _plus(sums: tuple[Lanes, Lanes], delta: f32, left: Lanes, right: Lanes) -> tuple[Lanes, Lanes]:
    return times_plus(spread(delta), left, sums[0]), times_plus(spread(delta), right, sums[1])


@inlined
def _gather_group(
    net: Net, buffers: BatchBuffers, examples: int, unit: u64, start: u64, adding: bool
) -> None:
    """Compute `deltas[:, group].T @ inputs` for six units, whose running sums are `a` to `f`."""
    stride, total = net.layers[0].stride, net.gradient
    count = smaller(net.layers[0].units - unit, u64(GROUP))
    for block in range(stride // u64(2 * WIDTH)):
        column = u64(block) * u64(2 * WIDTH)
        a = b = c = d = e = f = (spread(f32(0)), spread(f32(0)))
        for example in range(examples):
            x, at, deltas = (
                u64(example) * stride + column,
                u64(example) * buffers.units + unit,
                buffers.deltas,
            )
            left, right = load(buffers.inputs, x), load(buffers.inputs, x + u64(WIDTH))
            a, b = _plus(a, deltas[at], left, right), _plus(b, deltas[at + u64(1)], left, right)
            c, d = _plus(c, deltas[at + u64(2)], left, right), _plus(d, deltas[at + u64(3)], left, right)
            e, f = _plus(e, deltas[at + u64(4)], left, right), _plus(f, deltas[at + u64(5)], left, right)
        for member, (left, right) in enumerate((a, b, c, d, e, f)):
            if u64(member) < count:
                at = start + u64(member) * stride + column
                store(total, at, load(total, at) + left if adding else left)
                store(total, at + u64(WIDTH), load(total, at + u64(WIDTH)) + right if adding else right)


@inlined
def gather_and_descend(
    net: Net, buffers: BatchBuffers, settings: KernelSettings, examples: int, before: int, batch: int
) -> None:
    """Add up the buffered `examples`, which follow `before` others, and step at the batch's end."""
    layer, rate = net.layers[0], settings.rate / f32(batch) if settings.batch_mean else settings.rate
    for group in range(buffers.units // u64(GROUP)):
        unit = u64(group) * u64(GROUP)
        # A gradient that is used at once can reuse the same few rows, which are still in the cache.
        start = u64(0) if examples == batch else unit * layer.stride
        _gather_group(net, buffers, examples, unit, start, before > 0)
        for member in range(
            smaller(layer.units - unit, u64(GROUP)) if before + examples == batch else u64(0)
        ):
            own = start + u64(member) * layer.stride
            descend_unit(
                net,
                settings,
                0,
                unit + u64(member),
                net.gradient,
                own,
                rate,
                net.gradient[own + layer.fan_in],
            )
