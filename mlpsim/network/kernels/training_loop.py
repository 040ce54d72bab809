"""Holds the kernels that train a network of any size: each presents batches in its own way, and scores."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy import float32 as f32
from numpy import uint64 as u64
from numpy.typing import NDArray

from mlpsim.network.kernels import wide_layer
from mlpsim.network.kernels.adaptive import Adapter, adapt
from mlpsim.network.kernels.backprop import BLOCK, KernelSettings, Net, backward, descend, forward, gather
from mlpsim.network.kernels.batches import MOST_EXAMPLES, BatchBuffers, gather_and_descend
from mlpsim.network.kernels.epochs import (
    NO_LOSS,
    ExampleArrays,
    LoopProgress,
    StoppingRules,
    copy,
    loss_of,
    training_kernel,
)
from mlpsim.network.kernels.jit import Vector, inlined, smaller
from mlpsim.network.kernels.presenting import present
from mlpsim.network.kernels.randomness import add_noise, draw, dropout_factor, mix
from mlpsim.network.randomness import DROPOUT, WEIGHT_NOISE


@inlined
def _add_weight_noise(net: Net, size: f32, pool: Vector, bits: u64) -> None:
    for index in range(len(net.layers)):
        layer = net.layers[index]
        for unit in range(layer.units):
            row, own_bits = layer.start + u64(unit) * layer.stride, mix(bits + layer.first_unit + u64(unit))
            add_noise(net.noisy, row, net.weights[row : row + layer.fan_in + u64(1)], pool, own_bits, size)


@inlined
def _choose_dropped(net: Net, kept: Vector, base: u64, bits: u64, dropout: float) -> None:
    """Write dropout's factor for each hidden unit into the row that begins at `base`."""
    first = net.layers[0].first_unit
    for unit in range(net.layers[len(net.layers) - 1].first_unit - first):
        kept[base + first + u64(unit)] = dropout_factor(bits + u64(unit), dropout)


@inlined
def _learn_batch(
    net: Net,
    adapter: Adapter | None,
    kept: Vector | None,
    data: ExampleArrays,
    settings: KernelSettings,
    pool: Vector,
    progress: LoopProgress,
    start: int,
    stop: int,
) -> None:
    """Learn from one batch. numba drops the branches that an argument of None rules out."""
    epoch, weights = progress.place[0], net.weights
    if settings.weight_noise:
        _add_weight_noise(net, settings.weight_noise, pool, draw(settings.seed, WEIGHT_NOISE, epoch, start))
        weights = net.noisy
    if adapter is not None or stop - start > 1:
        for i in range(len(net.gradient)):
            net.gradient[i] = 0
    for first in range(start, stop, BLOCK):
        rows = smaller(BLOCK, stop - first)
        for row in range(rows):
            base, x = u64(row) * net.width, data.inputs[progress.order[first + row]]
            present(net.values, base, x, settings, pool, epoch, first + row)
            if kept is not None and settings.dropout:
                bits = draw(settings.seed, DROPOUT, epoch, first + row)
                _choose_dropped(net, kept, base, bits, settings.dropout)
        forward(net, weights, rows, 0, kept)
        for row in range(rows):
            base, example = u64(row) * net.width, progress.order[first + row]
            backward(net, weights, base, data.targets[example], settings.cross_entropy, kept)
            if adapter is not None and len(data.weights):
                for place in range(base + net.layers[0].first_unit, base + net.width):
                    net.deltas[place] *= data.weights[example]
        if adapter is not None or stop - start > 1:
            gather(net, rows, 0)
    if adapter is None:
        descend(net, settings, stop - start, 0)
    else:
        adapt(net, settings, adapter, stop - start)


@inlined
def _learn_batches(
    net: Net,
    tools: tuple[Adapter, Vector] | tuple[None, None],
    data: ExampleArrays,
    settings: KernelSettings,
    pool: Vector,
    progress: LoopProgress,
    start: int,
    stop: int,
) -> None:
    """Learn by any rule with its adapter and dropout's factors, or by plain descent without them."""
    for first in range(start, stop, settings.batch):
        last = smaller(first + settings.batch, stop)
        _learn_batch(net, tools[0], tools[1], data, settings, pool, progress, first, last)


@inlined
def _learn_wide(
    net: Net,
    has_options: Literal[True] | None,
    data: ExampleArrays,
    settings: KernelSettings,
    pool: Vector,
    progress: LoopProgress,
    start: int,
    stop: int,
) -> None:
    """Learn an example at a time. Shifted or noisy inputs take turns in rows two and three of values.

    `has_options` is None without shifts, noise, penalties, decay and frozen weights. numba then leaves
    their code out, so that the first run on faces is compiled sooner.
    """
    inputs = data.inputs[0]
    for position in range(start - 1, stop):
        coming = smaller(position + 1, stop - 1)
        following = data.inputs[progress.order[coming]]
        if has_options is not None and (settings.shift or settings.noise):
            base = u64(1 + (position + 1) % 2) * net.width
            present(net.values, base, following, settings, pool, progress.place[0], coming)
            following = net.values[base : base + u64(len(following))]
        if position < start:
            wide_layer.begin(net, following)
        else:
            wide_layer.finish(net, inputs, u64(0))
            forward(net, net.weights, 1, 1, None)
            targets = data.targets[progress.order[position]]
            backward(net, net.weights, u64(0), targets, settings.cross_entropy, None)
            descend(net, settings, 1, 1)
            later = data.inputs[progress.order[smaller(position + 2, stop - 1)]]
            wide_layer.descend_and_begin(net, settings, (inputs, following, later), has_options)
        inputs = following


@inlined
def _forward_wide(net: Net, x: NDArray[np.float32], first: int, rows: int) -> None:
    """Compute the values for a block of the rows of `x`. A missing example reads the last one's row."""
    last = first + rows - 1
    wide_layer.begin_four(net, x[first], x[smaller(first + 1, last)], x[smaller(first + 2, last)], x[last])
    for row in range(rows):
        wide_layer.finish(net, x[first + row], u64(row) * net.width)
    forward(net, net.weights, rows, 1, None)


@inlined
def _forward_any(net: Net, x: NDArray[np.float32], first: int, rows: int) -> None:
    """Compute the values for a block of the rows of `x`, whatever the network's shape."""
    for row in range(rows):
        copy(net.values, u64(row) * net.width, x[first + row])
    forward(net, net.weights, rows, 0, None)


@inlined
def _learn_wide_batch(
    net: Net,
    buffers: BatchBuffers,
    data: ExampleArrays,
    settings: KernelSettings,
    pool: Vector,
    progress: LoopProgress,
    start: int,
    stop: int,
) -> None:
    layer, inputs = net.layers[0], buffers.inputs
    for i in range(layer.units * layer.stride, u64(len(net.gradient))):
        net.gradient[i] = 0
    for begin in range(start, stop, MOST_EXAMPLES):
        examples = smaller(MOST_EXAMPLES, stop - begin)
        for example in range(examples):
            x = data.inputs[progress.order[begin + example]]
            present(inputs[example], u64(0), x, settings, pool, progress.place[0], begin + example)
        for first in range(0, examples, BLOCK):
            rows = smaller(BLOCK, examples - first)
            _forward_wide(net, inputs, first, rows)
            for row in range(rows):
                base, targets = u64(row) * net.width, data.targets[progress.order[begin + first + row]]
                backward(net, net.weights, base, targets, settings.cross_entropy, None)
                own = base + layer.first_unit
                copy(buffers.deltas, u64(first + row) * buffers.units, net.deltas[own : own + layer.units])
            gather(net, rows, 1)
        gather_and_descend(net, buffers, settings, examples, begin - start, stop - start)
    descend(net, settings, stop - start, 1)


@inlined
def _learn_wide_batches(
    net: Net,
    buffers: BatchBuffers,
    data: ExampleArrays,
    settings: KernelSettings,
    pool: Vector,
    progress: LoopProgress,
    start: int,
    stop: int,
) -> None:
    for first in range(start, stop, settings.batch):
        last = smaller(first + settings.batch, stop)
        _learn_wide_batch(net, buffers, data, settings, pool, progress, first, last)


def _scoring_with(forward_block: Callable[..., None]) -> Callable[..., tuple[float, float, float]]:
    """Return the part that scores a network, given the one that computes its values."""

    @inlined
    def score(net: Net, data: ExampleArrays, stopping: StoppingRules) -> tuple[float, float, float]:
        count, outputs = data.targets.shape
        error, right, loss = 0.0, 0.0, 0.0
        for first in range(0, count, BLOCK):
            rows = smaller(BLOCK, count - first)
            forward_block(net, data.inputs, first, rows)
            for row in range(rows):
                y = net.values[u64(row) * net.width + net.layers[len(net.layers) - 1].first_unit :]
                answer = 0
                for unit in range(outputs):
                    error += ((data.targets[first + row, unit] - y[unit]) * stopping.target_scale[unit]) ** 2
                    answer = unit if y[unit] > y[answer] else answer
                if outputs == 1:
                    answer = 1 if y[0] > stopping.cut else 0
                right += abs(answer - data.classes[first + row]) <= stopping.slack
                if stopping.loss != NO_LOSS:
                    loss += loss_of(y, data, first + row, stopping)
        return error / 2 / count, right / count, loss / count

    return score


_score_wide = _scoring_with(_forward_wide)
train_any = training_kernel("train_any", _learn_batches, _scoring_with(_forward_any))
# These two need a layered network with many inputs, and plain descent.
train_wide = training_kernel("train_wide", _learn_wide, _score_wide)
train_wide_batches = training_kernel("train_wide_batches", _learn_wide_batches, _score_wide)
