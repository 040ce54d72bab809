"""Holds the compiled loop over epochs, which scores each one and decides when to stop."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy import float32 as f32
from numpy import uint64 as u64
from numpy.typing import NDArray

from mlpsim.network.activations import LEAST_PROBABILITY
from mlpsim.network.kernels.backprop import TINY, KernelSettings
from mlpsim.network.kernels.jit import Vector, compiled, inlined, larger, smaller
from mlpsim.network.kernels.randomness import arrange

# The kinds of loss. None is measured where training minimizes the plain squared error.
NO_LOSS, SQUARED, SIGMOID_ENTROPY, SOFTMAX_ENTROPY = range(4)


class ExampleArrays(NamedTuple):
    inputs: NDArray[np.float32]
    targets: NDArray[np.float32]
    classes: NDArray[np.int32]
    weights: Vector  # the weight of each example's class; empty when all count alike


class StoppingRules(NamedTuple):
    """These say how each epoch is scored, and when to stop."""

    target_scale: Vector  # turns a difference at an output into the target's own units
    cut: f32
    slack: int  # classes by which an answer may miss
    loss: int  # its kind
    watched: int  # the place of the score that decides which epoch is best
    last_epoch: int
    patience: int
    target_error: float
    target_accuracy: float
    diverged_error: float


class LoopProgress(NamedTuple):
    """`train` reads and updates these. Scores are as in a row of the curves: Scores and then Losses."""

    place: NDArray[np.int64]  # epoch, position in it, best epoch
    best_scores: NDArray[np.float64]
    best_weights: Vector
    finite_weights: Vector  # as they were at the end of the last epoch
    scores: NDArray[np.float64]  # a row for each epoch that this call finishes
    rates: Vector  # the learning rate of each of those epochs
    order: NDArray[np.int64]


@inlined
def copy(out: Vector, start: u64, source: Vector) -> None:
    for i in range(u64(len(source))):
        out[start + u64(i)] = source[i]


@inlined
def all_finite(weights: Vector) -> bool:
    finite = True
    for i in range(len(weights)):
        finite &= math.isfinite(weights[i])
    return finite


@inlined
def flush_tiny(weights: Vector) -> None:
    for i in range(len(weights)):
        weights[i] = f32(0) if abs(weights[i]) < TINY else weights[i]


@inlined
def loss_of(y: Vector, data: ExampleArrays, example: int, stopping: StoppingRules) -> float:
    """Return the error that training minimizes, for one example with the outputs `y`."""
    loss, least = 0.0, f32(LEAST_PROBABILITY)
    for unit in range(len(stopping.target_scale)):
        target = data.targets[example, unit]
        if stopping.loss == SQUARED:
            loss += (target - y[unit]) * (target - y[unit]) / 2
            continue
        if target != 0:
            loss -= target * math.log(larger(y[unit], least))
        if target != 1 and stopping.loss == SIGMOID_ENTROPY:
            loss -= (1 - target) * math.log(larger(f32(1) - y[unit], least))
    return loss * data.weights[example] if len(data.weights) else loss


@inlined
def close_epoch(
    weights: Vector, scores: NDArray[np.float64], stopping: StoppingRules, progress: LoopProgress
) -> bool:
    """Count the epoch and keep its weights. Return whether a stopping rule ends the run."""
    place = progress.place
    place[0], place[1] = place[0] + 1, 0
    copy(progress.finite_weights, u64(0), weights)
    if scores[stopping.watched] < progress.best_scores[stopping.watched]:
        place[2] = place[0]
        copy(progress.best_weights, u64(0), weights)
        for i in range(len(scores)):
            progress.best_scores[i] = scores[i]
    reached = scores[0] <= stopping.target_error or scores[3] >= stopping.target_accuracy
    return bool(reached or place[0] - place[2] >= stopping.patience)


def training_kernel(
    name: str, learn: Callable[..., None], score: Callable[..., tuple[float, float, float]]
) -> Callable[..., bool]:
    """Return the kernel that trains with these two parts. Each is compiled only when a run needs it.

    `learn` presents the examples between two positions in an epoch, with any `tools` of its own.
    `score` returns the error, the accuracy and the loss of some examples, which are NaN if there are none.
    """

    def train(
        net: Any,
        tools: Any,
        training: ExampleArrays,
        validation: ExampleArrays,
        settings: KernelSettings,
        stopping: StoppingRules,
        progress: LoopProgress,
        pool: Vector,
        steps: int,
    ) -> bool:
        """Present `steps` examples in whole batches, or fewer if it stops. Return False if it diverged."""
        place, count, finished = progress.place, len(training.inputs), 0
        while steps > 0 and place[0] < stopping.last_epoch:
            arrange(progress.order, settings.shuffle, settings.seed, place[0])
            start, stop = place[1], count
            if start + steps < count:
                stop = smaller(start + (steps + settings.batch - 1) // settings.batch * settings.batch, count)
            scheduled = KernelSettings(progress.rates[finished], *settings[1:])
            learn(net, tools, training, scheduled, pool, progress, start, stop)
            steps, place[1] = steps - (stop - start), stop
            if not all_finite(net.weights):
                return False
            if stop < count:
                break

            flush_tiny(net.weights)
            scores, finished = progress.scores[finished], finished + 1
            for part in range(2):
                error, accuracy, loss = score(net, validation if part else training, stopping)
                scores[2 * part], scores[2 * part + 1], scores[4 + part] = error, accuracy, loss
            if not scores[0] < stopping.diverged_error:
                return False
            if close_epoch(net.weights, scores, stopping, progress):
                break
        return True

    train.__qualname__ = name
    return compiled(train)
