"""Holds the compiled training loop, which presents batches, scores each epoch and decides when to stop."""

import numpy as np
from numpy import float32 as f32
from numpy import uint64 as u64
from numpy.typing import NDArray

from mlpsim.network.kernels import epochs, wide_layer
from mlpsim.network.kernels.adaptive import Adapter, adapt
from mlpsim.network.kernels.backprop import BLOCK, KernelSettings, Net, backward, descend, forward, gather
from mlpsim.network.kernels.batches import MOST_EXAMPLES, BatchBuffers, gather_and_descend
from mlpsim.network.kernels.epochs import ExampleArrays, LoopProgress, StoppingRules, copy
from mlpsim.network.kernels.jit import Vector, compiled, inlined
from mlpsim.network.kernels.randomness import add_noise, arrange, copy_shifted, draw, mix
from mlpsim.network.randomness import INPUT_NOISE, SHIFT, WEIGHT_NOISE


@inlined
def _add_weight_noise(net: Net, size: f32, pool: Vector, bits: u64) -> None:
    for index in range(len(net.layers)):
        layer = net.layers[index]
        for unit in range(layer.units):
            row, own_bits = layer.start + u64(unit) * layer.stride, mix(bits + layer.first_unit + u64(unit))
            add_noise(net.noisy, row, net.weights[row : row + layer.fan_in + u64(1)], pool, own_bits, size)


@inlined
def _present(
    out: Vector, base: u64, x: Vector, settings: KernelSettings, pool: Vector, epoch: int, position: int
) -> None:
    if settings.shift:
        bits = draw(settings.seed, SHIFT, epoch, position)
        copy_shifted(out, base, x, settings.picture, bits, settings.shift)
        x = out[base : base + u64(len(x))]
    if settings.noise:
        add_noise(out, base, x, pool, draw(settings.seed, INPUT_NOISE, epoch, position), settings.noise)
    elif not settings.shift:
        copy(out, base, x)


@inlined
def _learn_batch(
    net: Net,
    data: ExampleArrays,
    settings: KernelSettings,
    adapter: Adapter | None,
    pool: Vector,
    progress: LoopProgress,
    start: int,
    stop: int,
) -> None:
    epoch, weights = progress.place[0], net.weights
    if settings.weight_noise:
        _add_weight_noise(net, settings.weight_noise, pool, draw(settings.seed, WEIGHT_NOISE, epoch, start))
        weights = net.noisy
    if adapter is not None or stop - start > 1:
        for i in range(len(net.gradient)):
            net.gradient[i] = 0
    for first in range(start, stop, BLOCK):
        rows = min(BLOCK, stop - first)
        for row in range(rows):
            x = data.inputs[progress.order[first + row]]
            _present(net.values, u64(row) * net.width, x, settings, pool, epoch, first + row)
        forward(net, weights, rows, 0)
        for row in range(rows):
            targets = data.targets[progress.order[first + row]]
            backward(net, weights, u64(row) * net.width, targets, settings.cross_entropy)
        if adapter is not None or stop - start > 1:
            gather(net, rows, 0)
    # numba compiles a kernel for each case. A test at run time would slow small networks by a third.
    if adapter is None:
        descend(net, settings, stop - start, 0)
    else:
        adapt(net, settings, adapter, stop - start)


@inlined
def _learn_wide(
    net: Net,
    data: ExampleArrays,
    settings: KernelSettings,
    pool: Vector,
    progress: LoopProgress,
    start: int,
    stop: int,
) -> None:
    """Learn an example at a time. Shifted or noisy inputs take turns in rows two and three of values."""
    inputs = data.inputs[0]
    for position in range(start - 1, stop):
        coming = min(position + 1, stop - 1)
        following = data.inputs[progress.order[coming]]
        if settings.shift or settings.noise:
            base = u64(1 + (position + 1) % 2) * net.width
            _present(net.values, base, following, settings, pool, progress.place[0], coming)
            following = net.values[base : base + u64(len(following))]
        if position < start:
            wide_layer.begin(net, following)
        else:
            wide_layer.finish(net, inputs, u64(0))
            forward(net, net.weights, 1, 1)
            backward(net, net.weights, u64(0), data.targets[progress.order[position]], settings.cross_entropy)
            descend(net, settings, 1, 1)
            later = data.inputs[progress.order[min(position + 2, stop - 1)]]
            wide_layer.descend_and_begin(net, settings, (inputs, following, later))
        inputs = following


@inlined
def _forward_wide(net: Net, x: NDArray[np.float32], first: int, rows: int) -> None:
    """Compute the first layer for a block of the rows of `x`. A missing example reads the last one's row."""
    last = first + rows - 1
    wide_layer.begin_four(net, x[first], x[min(first + 1, last)], x[min(first + 2, last)], x[last])
    for row in range(rows):
        wide_layer.finish(net, x[first + row], u64(row) * net.width)


@inlined
def _learn_wide_batch(
    net: Net,
    data: ExampleArrays,
    settings: KernelSettings,
    buffers: BatchBuffers,
    pool: Vector,
    progress: LoopProgress,
    start: int,
    stop: int,
) -> None:
    layer, inputs = net.layers[0], buffers.inputs
    for i in range(layer.units * layer.stride, u64(len(net.gradient))):
        net.gradient[i] = 0
    for begin in range(start, stop, MOST_EXAMPLES):
        examples = min(MOST_EXAMPLES, stop - begin)
        for example in range(examples):
            x = data.inputs[progress.order[begin + example]]
            _present(inputs[example], u64(0), x, settings, pool, progress.place[0], begin + example)
        for first in range(0, examples, BLOCK):
            rows = min(BLOCK, examples - first)
            _forward_wide(net, inputs, first, rows)
            forward(net, net.weights, rows, 1)
            for row in range(rows):
                base, targets = u64(row) * net.width, data.targets[progress.order[begin + first + row]]
                backward(net, net.weights, base, targets, settings.cross_entropy)
                own = base + layer.first_unit
                copy(buffers.deltas, u64(first + row) * buffers.units, net.deltas[own : own + layer.units])
            gather(net, rows, 1)
        gather_and_descend(net, buffers, settings, examples, begin - start, stop - start)
    descend(net, settings, stop - start, 1)


@inlined
def _score(net: Net, data: ExampleArrays, stopping: StoppingRules, wide: bool) -> tuple[float, float]:
    """Return the error and the accuracy, which are NaN without examples."""
    count, outputs = data.targets.shape
    error, right = 0.0, 0.0
    for first in range(0, count, BLOCK):
        rows = min(BLOCK, count - first)
        if wide:
            _forward_wide(net, data.inputs, first, rows)
        for row in range(0 if wide else rows):
            copy(net.values, u64(row) * net.width, data.inputs[first + row])
        forward(net, net.weights, rows, int(wide))
        for row in range(rows):
            y = net.values[u64(row) * net.width + net.layers[len(net.layers) - 1].first_unit :]
            answer = 0
            for unit in range(outputs):
                error += ((data.targets[first + row, unit] - y[unit]) * stopping.target_scale[unit]) ** 2
                answer = unit if y[unit] > y[answer] else answer
            if outputs == 1:
                answer = int(y[0] > stopping.cut)
            right += abs(answer - data.classes[first + row]) <= stopping.slack
    return error / 2 / count, right / count


@compiled
def train(
    net: Net,
    training: ExampleArrays,
    validation: ExampleArrays,
    settings: KernelSettings,
    adapter: Adapter | None,
    buffers: BatchBuffers | None,
    stopping: StoppingRules,
    progress: LoopProgress,
    pool: Vector,
    steps: int,
) -> bool:
    """Present `steps` examples in whole batches, or fewer if a rule stops it. Return False if it diverged."""
    place, count, finished = progress.place, len(training.inputs), 0
    while steps > 0 and place[0] < stopping.last_epoch:
        arrange(progress.order, settings.shuffle, settings.seed, place[0])
        if adapter is None and buffers is None and settings.wide and settings.batch == 1:
            stop = min(place[1] + steps, count)
            _learn_wide(net, training, settings, pool, progress, place[1], stop)
            steps, place[1] = steps - (stop - place[1]), stop
        while steps > 0 and place[1] < count:
            stop = min(place[1] + settings.batch, count)
            if buffers is None:
                _learn_batch(net, training, settings, adapter, pool, progress, place[1], stop)
            else:
                _learn_wide_batch(net, training, settings, buffers, pool, progress, place[1], stop)
            steps -= stop - place[1]
            place[1] = stop
        if not epochs.all_finite(net.weights):
            return False
        if place[1] < count:
            break

        epochs.flush_tiny(net.weights)
        scores, finished = progress.scores[finished], finished + 1
        for part in range(2):
            scores[2 * part], scores[2 * part + 1] = _score(
                net, validation if part else training, stopping, settings.wide
            )
        if not scores[0] < stopping.diverged_error:
            return False
        if epochs.close_epoch(net.weights, scores, stopping, progress):
            break
    return True
