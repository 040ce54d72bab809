"""Holds what every compiled training loop does at the end of an epoch."""

import math
from typing import NamedTuple

import numpy as np
from numpy import float32 as f32
from numpy import uint64 as u64
from numpy.typing import NDArray

from mlpsim.network.kernels.backprop import TINY
from mlpsim.network.kernels.jit import Vector, inlined


class ExampleArrays(NamedTuple):
    inputs: NDArray[np.float32]
    targets: NDArray[np.float32]
    classes: NDArray[np.int32]


class StoppingRules(NamedTuple):
    """These say how each epoch is scored, and when to stop."""

    target_scale: Vector  # turns a difference at an output into the target's own units
    cut: f32
    slack: int  # classes by which an answer may miss
    last_epoch: int
    patience: int
    target_error: float
    target_accuracy: float
    diverged_error: float


class LoopProgress(NamedTuple):
    """`train` reads and updates these. Scores are training error and accuracy, then validation's."""

    place: NDArray[np.int64]  # epoch, position in it, best epoch
    best_scores: NDArray[np.float64]
    best_weights: Vector
    finite_weights: Vector  # as they were at the end of the last epoch
    scores: NDArray[np.float64]  # a row for each epoch that this call finishes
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
def close_epoch(
    weights: Vector, scores: NDArray[np.float64], stopping: StoppingRules, progress: LoopProgress
) -> bool:
    """Count the epoch and keep its weights. Return whether a stopping rule ends the run."""
    place = progress.place
    place[0], place[1] = place[0] + 1, 0
    copy(progress.finite_weights, u64(0), weights)
    if scores[2] < progress.best_scores[2]:
        place[2] = place[0]
        copy(progress.best_weights, u64(0), weights)
        for i in range(len(scores)):
            progress.best_scores[i] = scores[i]
    reached = scores[0] <= stopping.target_error or scores[3] >= stopping.target_accuracy
    return bool(reached or place[0] - place[2] >= stopping.patience)
