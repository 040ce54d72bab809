"""The training loop compiled by numba: it presents batches, scores each epoch and decides when to stop."""

import math
from typing import NamedTuple

import numpy as np
from numpy import float32 as f32
from numpy import uint64 as u64
from numpy.typing import NDArray

from mlpsim.network.jit import Vector, compiled, inlined
from mlpsim.network.kernel_adaptive import Adapter, adapt
from mlpsim.network.kernel_backprop import BLOCK, LAYER, TINY, Net, Recipe, backward, descend, forward, gather
from mlpsim.network.kernel_randomness import add_noise, arrange, copy_shifted, draw, mix
from mlpsim.network.randomness import INPUT_NOISE, SHIFT, WEIGHT_NOISE

__all__ = ["BLOCK", "LAYER", "Adapter", "Examples", "Judge", "Net", "Progress", "Recipe", "Vector", "train"]


class Examples(NamedTuple):
    inputs: NDArray[np.float32]
    targets: NDArray[np.float32]
    classes: NDArray[np.int32]


class Judge(NamedTuple):
    """How each epoch is scored, and when to stop."""

    target_scale: Vector  # turns a difference at an output into the target's own units
    cut: f32
    slack: int  # classes by which an answer may miss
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


@inlined
def _copy(out: Vector, start: u64, source: Vector) -> None:
    for i in range(u64(len(source))):
        out[start + u64(i)] = source[i]


@inlined
def _shake(net: Net, size: f32, pool: Vector, bits: u64) -> None:
    _copy(net.noisy, u64(0), net.weights)
    for index in range(len(net.layers)):
        layer = net.layers[index]
        for unit in range(layer.units):
            row, own_bits = layer.start + u64(unit) * layer.stride, mix(bits + layer.first_unit + u64(unit))
            add_noise(net.noisy, row, layer.fan_in + u64(1), pool, own_bits, size)


@inlined
def _present(net: Net, base: u64, x: Vector, recipe: Recipe, pool: Vector, epoch: int, position: int) -> None:
    if recipe.shift:
        bits = draw(recipe.seed, SHIFT, epoch, position)
        copy_shifted(net.values, base, x, recipe.image_width, bits, recipe.shift)
    else:
        _copy(net.values, base, x)
    if recipe.noise:
        bits = draw(recipe.seed, INPUT_NOISE, epoch, position)
        add_noise(net.values, base, u64(len(x)), pool, bits, recipe.noise)


@inlined
def _learn_batch(
    net: Net,
    data: Examples,
    recipe: Recipe,
    adapter: Adapter | None,
    pool: Vector,
    progress: Progress,
    start: int,
    stop: int,
) -> None:
    epoch, weights = progress.place[0], net.weights
    if recipe.weight_noise:
        _shake(net, recipe.weight_noise, pool, draw(recipe.seed, WEIGHT_NOISE, epoch, start))
        weights = net.noisy
    if adapter is not None or stop - start > 1:
        for i in range(len(net.gradient)):
            net.gradient[i] = 0
    for first in range(start, stop, BLOCK):
        rows = min(BLOCK, stop - first)
        for row in range(rows):
            x = data.inputs[progress.order[first + row]]
            _present(net, u64(row) * net.width, x, recipe, pool, epoch, first + row)
        forward(net, weights, rows)
        for row in range(rows):
            targets = data.targets[progress.order[first + row]]
            backward(net, weights, u64(row) * net.width, targets, recipe.cross_entropy)
        if adapter is not None or stop - start > 1:
            gather(net, rows)
    # numba compiles a kernel for each case. A test at run time would slow small networks by a third.
    if adapter is None:
        descend(net, recipe, stop - start)
    else:
        adapt(net, recipe, adapter, stop - start)


@inlined
def _score(net: Net, data: Examples, judge: Judge) -> tuple[float, float]:
    """Error and accuracy; NaN without examples."""
    count, outputs = data.targets.shape
    error, right = 0.0, 0.0
    for first in range(0, count, BLOCK):
        rows = min(BLOCK, count - first)
        for row in range(rows):
            _copy(net.values, u64(row) * net.width, data.inputs[first + row])
        forward(net, net.weights, rows)
        for row in range(rows):
            y = net.values[u64(row) * net.width + net.layers[len(net.layers) - 1].first_unit :]
            answer = 0
            for unit in range(outputs):
                error += ((data.targets[first + row, unit] - y[unit]) * judge.target_scale[unit]) ** 2
                answer = unit if y[unit] > y[answer] else answer
            if outputs == 1:
                answer = int(y[0] > judge.cut)
            right += abs(answer - data.classes[first + row]) <= judge.slack
    return error / 2 / count, right / count


@inlined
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
    adapter: Adapter | None,
    judge: Judge,
    progress: Progress,
    pool: Vector,
    steps: int,
) -> bool:
    """Presents `steps` examples, in whole batches, or fewer if a rule stops it. False if it diverged."""
    place, count, finished = progress.place, len(training.inputs), 0
    while steps > 0 and place[0] < judge.last_epoch:
        arrange(progress.order, recipe.shuffle, recipe.seed, place[0])
        while steps > 0 and place[1] < count:
            stop = min(place[1] + recipe.batch, count)
            _learn_batch(net, training, recipe, adapter, pool, progress, place[1], stop)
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
