"""Turns examples and settings into the arrays and numbers that the kernels take."""

import numpy as np

from mlpsim.data.problem import Part, Problem
from mlpsim.learning import minimized_error
from mlpsim.learning.schedules import rate_factor
from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import Scores, limits, shift_reach
from mlpsim.network.kernels import epochs
from mlpsim.network.kernels.backprop import KernelSettings
from mlpsim.network.kernels.epochs import ExampleArrays, StoppingRules
from mlpsim.network.kernels.jit import Vector
from mlpsim.network.kernels.randomness import Picture

_VALIDATION_ERROR, _VALIDATION_LOSS = Scores._fields.index("validation_error"), len(Scores._fields) + 1


def example_arrays(part: Part, problem: Problem, settings: BackpropSettings) -> ExampleArrays:
    """Return the examples of one split."""
    classes = part.truth if problem.coding.classes else np.full(len(part), -1)
    weights = minimized_error.example_weights(part, problem, settings)
    if weights is None:
        weights = np.empty(0, np.float32)
    inputs, targets = np.ascontiguousarray(part.inputs), np.ascontiguousarray(part.targets)
    return ExampleArrays(inputs, targets, classes.astype(np.int32), weights)


def epoch_rates(settings: BackpropSettings, epochs_done: int, count: int) -> Vector:
    """Return the rate of the steps in each of the next `count` epochs."""
    factors = rate_factor(settings, np.arange(epochs_done, epochs_done + count))
    return (settings.descent.rate * factors).astype(np.float32)


def kernel_settings(settings: BackpropSettings, problem: Problem, epochs_done: int) -> KernelSettings:
    """Return the settings of the epoch after `epochs_done`."""
    return KernelSettings(
        rate=epoch_rates(settings, epochs_done, 1)[0],
        momentum=np.float32(settings.momentum),
        decay=np.float32(settings.decay),
        l2=np.float32(settings.l2),
        cross_entropy=settings.cross_entropy,
        batch=settings.batch_size(len(problem.train)),
        batch_mean=settings.batch_mean,
        shuffle=settings.shuffle,
        noise=np.float32(settings.noise),
        weight_noise=np.float32(settings.weight_noise),
        shift=shift_reach(settings, problem),
        picture=_picture(problem),
        seed=settings.seed,
        dropout=float(settings.dropout),
    )


def stopping_rules(settings: BackpropSettings, problem: Problem) -> StoppingRules:
    """Return how an epoch is scored, and when the run stops."""
    coding = problem.coding
    scale = np.full(len(coding.output_names), coding.spread, np.float32)
    watched = _VALIDATION_LOSS if minimized_error.decides_best(problem, settings) else _VALIDATION_ERROR
    loss = _kind_of_loss(settings, problem)
    return StoppingRules(
        scale, np.float32(coding.cut), coding.slack, loss, watched, *limits(settings, problem)
    )


def _kind_of_loss(settings: BackpropSettings, problem: Problem) -> int:
    if settings.output_activation == "softmax":
        return epochs.SOFTMAX_ENTROPY
    if settings.cross_entropy:
        return epochs.SIGMOID_ENTROPY
    return epochs.SQUARED if minimized_error.has_class_weights(problem, settings) else epochs.NO_LOSS


def _picture(problem: Problem) -> Picture:
    dataset, scaling = problem.dataset, problem.scaling
    mean, spread = (np.ascontiguousarray(values, np.float32) for values in (scaling.mean, scaling.spread))
    return Picture(dataset.image_size[0] if dataset.image_size else 1, dataset.channels, mean, spread)
