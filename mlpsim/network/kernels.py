"""Backpropagation compiled by numba: the arithmetic of backprop.py, in float32 and without the GIL.

It is one file because numba's cache does not notice edits to a second one. Nothing here allocates,
which spares the reference counting that would cost more than a small network's arithmetic.
Offsets are unsigned, since the test for negative indices keeps a loop from being vectorized.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy import float32 as f32
from numpy import uint64 as u64
from numpy.typing import NDArray

from mlpsim.network.randomness import INPUT_NOISE, ORDER, SHIFT, WEIGHT_NOISE, WINDOWS

Vector = NDArray[np.float32]
Function = TypeVar("Function", bound=Callable[..., Any])

SIGMOID, TANH, LINEAR, RELU, GAUSSIAN, THRESHOLD, SOFTMAX = range(7)
BLOCK = 4  # examples that share one pass over the weights
TINY = f32(1e-20)  # anything smaller becomes zero before it can turn denormal, which is very slow
LAYER = np.dtype(
    [(name, u64) for name in ("first_source", "fan_in", "first_unit", "units", "start", "stride", "kind")]
)


class Net(NamedTuple):
    """A network as flat arrays. A unit's weights begin at `start + unit * stride`, with the bias last."""

    layers: NDArray[Any]
    weights: Vector
    last_step: Vector
    learns: Vector  # 1 or 0 for each weight; empty when all learn
    gradient: Vector
    noisy: Vector
    nets: Vector  # these three hold BLOCK rows of `width`
    values: Vector
    deltas: Vector
    width: u64


class Examples(NamedTuple):
    inputs: NDArray[np.float32]
    targets: NDArray[np.float32]
    classes: NDArray[np.int32]


class Recipe(NamedTuple):
    rate: f32
    momentum: f32
    decay: f32
    l2: f32
    cross_entropy: bool
    batch: int
    batch_mean: bool
    shuffle: bool
    noise: f32
    weight_noise: f32
    shift: int
    image_width: int
    seed: int


class Judge(NamedTuple):
    """How each epoch is scored, and when to stop."""

    target_scale: Vector  # turns a difference at an output into the target's own units
    cut: f32
    last_epoch: int
    patience: int
    target_error: float
    target_accuracy: float
    diverged_error: float


class Progress(NamedTuple):
    """What `train` reads and updates. Scores are training error and accuracy, then validation's."""

    place: NDArray[np.int64]  # epoch, position in it, best epoch
    best_scores: NDArray[np.float64]
    best_weights: Vector
    finite_weights: Vector  # as they were at the end of the last epoch
    scores: NDArray[np.float64]  # a row for each epoch that this call finishes
    order: NDArray[np.int64]


def compiled(function: Function) -> Function:
    # Full fastmath would assume that nothing is NaN, and so never see a run diverge.
    # Its reciprocals would make 49 right out of 49 an accuracy just short of 1.
    flags = {"reassoc", "contract", "nsz"}
    options = {"fastmath": flags, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
    if function.__name__.startswith("_"):
        return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **options)(function))
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **options)(function))
    except RuntimeError:  # no folder for the cache can be written, so it is compiled at each start
        return cast(Function, numba.njit(nogil=True, **options)(function))


@compiled
def _mix(number: u64) -> u64:
    z = number + u64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> u64(27))) * u64(0x94D049BB133111EB)
    return z ^ (z >> u64(31))


@compiled
def _draw(seed: int, stream: int, epoch: int, position: int) -> u64:
    return _mix(_mix(_mix(u64(seed * 4 + stream)) + u64(epoch)) + u64(position))


@compiled
def _add_noise(out: Vector, start: u64, count: u64, pool: Vector, bits: u64, size: f32) -> None:
    first, second = bits % u64(WINDOWS), (bits >> u64(32)) % u64(WINDOWS)
    for i in range(count):
        out[start + u64(i)] += size * (pool[first + u64(i)] - pool[second + u64(i)])


@compiled
def _copy(out: Vector, start: u64, source: Vector) -> None:
    for i in range(u64(len(source))):
        out[start + u64(i)] = source[i]


@compiled
def _copy_shifted(out: Vector, start: u64, image: Vector, width: int, bits: u64, reach: int) -> None:
    choices, height = u64(2 * reach + 1), len(image) // width
    down: Any = np.int64(bits % choices) - reach
    right: Any = np.int64((bits >> u64(32)) % choices) - reach
    for y in range(height):
        row = min(max(y - down, 0), height - 1) * width
        for x in range(width):
            out[start + u64(y * width + x)] = image[u64(row + min(max(x - right, 0), width - 1))]


@compiled
def _activate(kind: u64, net: f32) -> f32:
    if kind == SIGMOID:
        return f32(1) / (f32(1) + f32(math.exp(-min(max(net, f32(-40)), f32(40)))))
    if kind == TANH:
        return f32(math.tanh(net))
    if kind == RELU:
        return f32(0) if net < 0 else net
    if kind == GAUSSIAN:
        return f32(math.exp(-min(net * net * f32(0.5), f32(40))))
    if kind == THRESHOLD:
        return f32(net >= 0)
    return net


@compiled
def _slope(kind: u64, net: f32, y: f32) -> f32:
    if kind == SIGMOID:
        return y * (f32(1) - y)
    if kind == TANH:
        return f32(1) - y * y
    if kind == RELU:
        return f32(net > 0)
    if kind == GAUSSIAN:
        return -net * y
    return f32(kind == LINEAR)


@compiled
def _softmax(values: Vector, start: u64, count: u64) -> None:
    largest, total = values[start], f32(0)
    for i in range(start, start + count):
        largest = max(largest, values[i])
    for i in range(start, start + count):
        values[i] = math.exp(max(values[i] - largest, f32(-40)))
        total += values[i]
    for i in range(start, start + count):
        values[i] /= total


@compiled
def _forward(net: Net, weights: Vector, rows: int) -> None:
    """Fills in the first `rows` rows of nets and values from the inputs already there."""
    values, nets, width = net.values, net.nets, net.width
    for index in range(len(net.layers)):
        layer = net.layers[index]
        count, first = layer.fan_in, layer.first_source
        for unit in range(layer.units):
            row, place = layer.start + u64(unit) * layer.stride, layer.first_unit + u64(unit)
            bias = weights[row + count]
            if rows == BLOCK:
                a = b = c = d = f32(0)
                for i in range(count):
                    weight, source = weights[row + u64(i)], first + u64(i)
                    a += weight * values[source]
                    b += weight * values[source + width]
                    c += weight * values[source + u64(2) * width]
                    d += weight * values[source + u64(3) * width]
                nets[place], nets[place + width] = a + bias, b + bias
                nets[place + u64(2) * width], nets[place + u64(3) * width] = c + bias, d + bias
                continue
            for example in range(rows):
                base, total = u64(example) * width, f32(0)
                for i in range(count):
                    total += weights[row + u64(i)] * values[base + first + u64(i)]
                nets[base + place] = total + bias
        for example in range(rows):
            start = u64(example) * width + layer.first_unit
            for place in range(start, start + layer.units):
                values[place] = _activate(layer.kind, nets[place])
            if layer.kind == SOFTMAX:
                _softmax(values, start, layer.units)


@compiled
def _backward(net: Net, weights: Vector, base: u64, targets: Vector, cross_entropy: bool) -> None:
    """Fills in the row of deltas that begins at `base`."""
    values, deltas, last = net.values, net.deltas, len(net.layers) - 1
    inputs, outputs = net.layers[0].first_unit, base + net.layers[last].first_unit
    for place in range(base + inputs, outputs):
        deltas[place] = 0
    for unit in range(u64(len(targets))):
        deltas[outputs + u64(unit)] = targets[unit] - values[outputs + u64(unit)]
    for index in range(last, -1, -1):
        layer = net.layers[index]
        sources = base + layer.first_source
        skipped = min(max(inputs, layer.first_source) - layer.first_source, layer.fan_in)  # inputs have no δ
        for unit in range(layer.units):
            row, place = layer.start + u64(unit) * layer.stride, base + layer.first_unit + u64(unit)
            delta = deltas[place]
            if not (cross_entropy and index == last):
                delta *= _slope(layer.kind, net.nets[place], values[place])
            delta = deltas[place] = f32(0) if abs(delta) < TINY else delta
            for i in range(skipped, layer.fan_in):
                deltas[sources + u64(i)] += delta * weights[row + u64(i)]


@compiled
def _gather(net: Net, rows: int) -> None:
    """Adds δ·x, which is minus the gradient, for the first `rows` examples of the block."""
    values, deltas, total, width = net.values, net.deltas, net.gradient, net.width
    # A missing example reads the first one's row: its own may hold a stale infinity, and 0·∞ is NaN.
    second = width if rows > 1 else u64(0)
    third = u64(2) * width if rows > 2 else u64(0)
    fourth = u64(3) * width if rows > 3 else u64(0)
    for index in range(len(net.layers)):
        layer = net.layers[index]
        for unit in range(layer.units):
            row, place = layer.start + u64(unit) * layer.stride, layer.first_unit + u64(unit)
            a = deltas[place]
            b = deltas[place + second] if rows > 1 else f32(0)
            c = deltas[place + third] if rows > 2 else f32(0)
            d = deltas[place + fourth] if rows > 3 else f32(0)
            for i in range(layer.fan_in):
                source = layer.first_source + u64(i)
                total[row + u64(i)] += (
                    a * values[source]
                    + b * values[source + second]
                    + c * values[source + third]
                    + d * values[source + fourth]
                )
            total[row + layer.fan_in] += a + b + c + d


@compiled
def _step(net: Net, at: u64, push: f32, momentum: f32, penalty: f32, decay: f32, masked: bool) -> None:
    weight = net.weights[at]
    step = push + momentum * net.last_step[at] - penalty * weight
    if masked:
        step, decay = step * net.learns[at], decay * net.learns[at]
    net.last_step[at] = f32(0) if abs(step) < TINY else step
    net.weights[at] = weight + (step - decay * weight)


@compiled
def _descend(net: Net, recipe: Recipe, examples: int) -> None:
    """One update. A single example needs no gathered gradient: its δ·x is used as it is computed."""
    momentum, decay, penalty = recipe.momentum, recipe.decay, f32(2) * recipe.rate * recipe.l2
    rate = recipe.rate / f32(examples) if recipe.batch_mean else recipe.rate
    masked, single = len(net.learns) > 0, examples == 1
    pushes = net.values if single else net.gradient
    for index in range(len(net.layers)):
        layer = net.layers[index]
        count = layer.fan_in
        for unit in range(layer.units):
            row = layer.start + u64(unit) * layer.stride
            size = rate * net.deltas[layer.first_unit + u64(unit)] if single else rate
            first = layer.first_source if single else row
            if masked:  # decided outside the loop, so that each form is vectorized
                for i in range(count):
                    _step(net, row + u64(i), size * pushes[first + u64(i)], momentum, penalty, decay, True)
            else:
                for i in range(count):
                    _step(net, row + u64(i), size * pushes[first + u64(i)], momentum, penalty, decay, False)
            push = size if single else size * net.gradient[row + count]
            _step(net, row + count, push, momentum, f32(0), f32(0), masked)


@compiled
def _shake(net: Net, size: f32, pool: Vector, bits: u64) -> None:
    _copy(net.noisy, u64(0), net.weights)
    for index in range(len(net.layers)):
        layer = net.layers[index]
        for unit in range(layer.units):
            row, own_bits = layer.start + u64(unit) * layer.stride, _mix(bits + layer.first_unit + u64(unit))
            _add_noise(net.noisy, row, layer.fan_in + u64(1), pool, own_bits, size)


@compiled
def _present(net: Net, base: u64, x: Vector, recipe: Recipe, pool: Vector, epoch: int, position: int) -> None:
    if recipe.shift:
        bits = _draw(recipe.seed, SHIFT, epoch, position)
        _copy_shifted(net.values, base, x, recipe.image_width, bits, recipe.shift)
    else:
        _copy(net.values, base, x)
    if recipe.noise:
        bits = _draw(recipe.seed, INPUT_NOISE, epoch, position)
        _add_noise(net.values, base, u64(len(x)), pool, bits, recipe.noise)


@compiled
def _learn_batch(
    net: Net, data: Examples, recipe: Recipe, pool: Vector, progress: Progress, start: int, stop: int
) -> None:
    epoch, weights = progress.place[0], net.weights
    if recipe.weight_noise:
        _shake(net, recipe.weight_noise, pool, _draw(recipe.seed, WEIGHT_NOISE, epoch, start))
        weights = net.noisy
    if stop - start > 1:
        for i in range(len(net.gradient)):
            net.gradient[i] = 0
    for first in range(start, stop, BLOCK):
        rows = min(BLOCK, stop - first)
        for row in range(rows):
            x = data.inputs[progress.order[first + row]]
            _present(net, u64(row) * net.width, x, recipe, pool, epoch, first + row)
        _forward(net, weights, rows)
        for row in range(rows):
            targets = data.targets[progress.order[first + row]]
            _backward(net, weights, u64(row) * net.width, targets, recipe.cross_entropy)
        if stop - start > 1:
            _gather(net, rows)
    _descend(net, recipe, stop - start)


@compiled
def _score(net: Net, data: Examples, judge: Judge) -> tuple[float, float]:
    """Error and accuracy; NaN without examples."""
    count, outputs = data.targets.shape
    error, right = 0.0, 0.0
    for first in range(0, count, BLOCK):
        rows = min(BLOCK, count - first)
        for row in range(rows):
            _copy(net.values, u64(row) * net.width, data.inputs[first + row])
        _forward(net, net.weights, rows)
        for row in range(rows):
            y = net.values[u64(row) * net.width + net.layers[len(net.layers) - 1].first_unit :]
            answer = 0
            for unit in range(outputs):
                error += ((data.targets[first + row, unit] - y[unit]) * judge.target_scale[unit]) ** 2
                answer = unit if y[unit] > y[answer] else answer
            if outputs == 1:
                answer = int(y[0] > judge.cut)
            right += answer == data.classes[first + row]
    return error / 2 / count, right / count


@compiled
def _arrange(order: NDArray[np.int64], recipe: Recipe, epoch: int) -> None:
    for i in range(len(order)):
        order[i] = i
    if recipe.shuffle:
        for last in range(len(order) - 1, 0, -1):
            other = (_draw(recipe.seed, ORDER, epoch, last) >> u64(32)) * u64(last + 1) >> u64(32)
            order[last], order[other] = order[other], order[last]


@compiled
def _all_finite(weights: Vector) -> bool:
    finite = True
    for i in range(len(weights)):
        finite &= math.isfinite(weights[i])
    return finite


@compiled
def train(
    net: Net,
    training: Examples,
    validation: Examples,
    recipe: Recipe,
    judge: Judge,
    progress: Progress,
    pool: Vector,
    steps: int,
) -> bool:
    """Presents `steps` examples, in whole batches, or fewer if a rule stops it. False if it diverged."""
    place, count, finished = progress.place, len(training.inputs), 0
    while steps > 0 and place[0] < judge.last_epoch:
        _arrange(progress.order, recipe, place[0])
        while steps > 0 and place[1] < count:
            stop = min(place[1] + recipe.batch, count)
            _learn_batch(net, training, recipe, pool, progress, place[1], stop)
            steps -= stop - place[1]
            place[1] = stop
        if not _all_finite(net.weights):
            return False
        if place[1] < count:
            break

        for i in range(len(net.weights)):
            net.weights[i] = f32(0) if abs(net.weights[i]) < TINY else net.weights[i]
        scores = progress.scores[finished]
        for part in range(2):
            scores[2 * part], scores[2 * part + 1] = _score(net, validation if part else training, judge)
        if not scores[0] < judge.diverged_error:
            return False
        place[0], place[1], finished = place[0] + 1, 0, finished + 1
        _copy(progress.finite_weights, u64(0), net.weights)
        if scores[2] < progress.best_scores[2]:
            place[2] = place[0]
            _copy(progress.best_weights, u64(0), net.weights)
            for i in range(len(scores)):
                progress.best_scores[i] = scores[i]
        reached = scores[0] <= judge.target_error or scores[3] >= judge.target_accuracy
        if reached or place[0] - place[2] >= judge.patience:
            break
    return True
