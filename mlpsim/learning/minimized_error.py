"""Measures the error that backpropagation minimizes, which is called the loss here to tell it from the other.

The scores of every method hold the squared error. Under cross-entropy or class weights the loss differs from
it, so it is recorded too, and can decide which epoch is best. Like the scores, it leaves out penalties, noise
and dropout.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.problem import Part, Problem
from mlpsim.errors import InputError
from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import Losses, State
from mlpsim.learning.threads import one_thread
from mlpsim.network.activations import LEAST_PROBABILITY, Floats
from mlpsim.network.network import Network

# `State.memory` holds the best epoch's validation loss under one of these keys, while that decides the best.
_LOWEST_ENTROPY, _LOWEST_SQUARES = MEMORY_KEYS = ("lowest_cross_entropy", "lowest_weighted_squares")


def has_class_weights(problem: Problem, settings: BackpropSettings) -> bool:
    """Return whether some classes count more than others."""
    return settings.class_weights is not None and bool(problem.coding.classes)


def differs_from_squared(problem: Problem, settings: BackpropSettings) -> bool:
    """Return whether the loss is anything but the squared error of the scores."""
    return settings.cross_entropy or has_class_weights(problem, settings)


def loss_name(problem: Problem, settings: BackpropSettings) -> str:
    """Return what the loss is called in a sentence, such as "weighted cross-entropy"."""
    name = "cross-entropy" if settings.cross_entropy else "squared error"
    return f"weighted {name}" if has_class_weights(problem, settings) else name


def class_weights(problem: Problem, settings: BackpropSettings) -> NDArray[np.float32] | None:
    """Return how much an example of each class counts, or None if all count alike."""
    if not has_class_weights(problem, settings):
        return None
    classes = problem.coding.classes
    if settings.class_weights == "balanced":
        counts = np.bincount(problem.labels[problem.split == 0], minlength=len(classes))
        balanced = counts.sum() / np.count_nonzero(counts) / np.maximum(counts, 1)
        return np.where(counts, balanced, 1).astype(np.float32)
    weights = np.array(settings.class_weights, np.float32)
    if len(weights) != len(classes):
        raise InputError(
            f"There are {len(weights)} class weights, but {problem.coding.target} has {len(classes)} "
            f"classes. Give one for each, from '{classes[0]}' to '{classes[-1]}', or balanced or equal."
        )
    return weights


def example_weights(part: Part, problem: Problem, settings: BackpropSettings) -> NDArray[np.float32] | None:
    """Return how much each of these examples counts, or None if all count alike."""
    weights = class_weights(problem, settings)
    return None if weights is None else weights[part.truth]


def loss(outputs: Floats, part: Part, problem: Problem, settings: BackpropSettings) -> float:
    """Return the mean loss of these outputs on the examples of `part`."""
    if not differs_from_squared(problem, settings):
        return problem.score(part, outputs).error
    targets = part.targets.astype(np.float64)
    if settings.cross_entropy:
        terms = -targets * np.log(np.maximum(outputs, LEAST_PROBABILITY))
        if settings.output_activation != "softmax":
            terms -= (1 - targets) * np.log(np.maximum(1 - outputs, LEAST_PROBABILITY))
    else:
        terms = (targets - outputs) ** 2 / 2
    each, weights = terms.sum(axis=1), example_weights(part, problem, settings)
    return float(np.mean(each if weights is None else each * weights))


def measure_losses(network: Network, problem: Problem, settings: BackpropSettings) -> Losses:
    """Return the network's losses on the training and validation examples."""
    values = [math.nan, math.nan]
    for place, part in enumerate((problem.train, problem.validation)):
        if len(part) and differs_from_squared(problem, settings):
            values[place] = loss(network.outputs(part.inputs), part, problem, settings)
    return Losses(*values)


def decides_best(problem: Problem, settings: BackpropSettings) -> bool:
    """Return whether early stopping goes by the validation loss rather than the squared error."""
    is_chosen = settings.best_by == "minimized"
    return is_chosen and differs_from_squared(problem, settings) and len(problem.validation) > 0


def lowest_so_far(state: State, problem: Problem, settings: BackpropSettings) -> float:
    """Return the validation error that an epoch must beat to become the best."""
    squared = state.best.scores.validation_error
    if not decides_best(problem, settings) or squared == math.inf:  # any epoch is to beat an infinite one
        return squared
    if (stored := state.memory.get(_memory_key(settings))) is not None:
        return float(stored[0])
    part = problem.validation
    with one_thread():
        return loss(state.best.network.outputs(part.inputs), part, problem, settings)


def remembered(lowest: float, problem: Problem, settings: BackpropSettings) -> dict[str, Any]:
    """Return the memory from which `lowest_so_far` reads this number back."""
    return {_memory_key(settings): np.array([lowest])} if decides_best(problem, settings) else {}


def forgotten(memory: Mapping[str, Any]) -> dict[str, Any]:
    """Return the memory without the lowest loss, which is then measured again."""
    return {key: value for key, value in memory.items() if key not in MEMORY_KEYS}


def is_valid(memory: Mapping[str, Any]) -> bool:
    """Return whether the lowest loss in a memory from a file is one number, if it is there."""
    return all(np.shape(memory[key]) == (1,) for key in MEMORY_KEYS if key in memory)


def _memory_key(settings: BackpropSettings) -> str:
    return _LOWEST_ENTROPY if settings.cross_entropy else _LOWEST_SQUARES
