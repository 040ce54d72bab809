"""Defines where a run stands, as plain data that can be saved, and taken further by either engine."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.problem import Problem
from mlpsim.learning.settings import BackpropSettings
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network

Curves = NDArray[np.float64]  # a row of Scores for each epoch; backpropagation may add Losses to each row


class Scores(NamedTuple):
    """A score is NaN where there is no validation data, and for the accuracy of a regression."""

    train_error: float
    train_accuracy: float
    validation_error: float
    validation_accuracy: float


class Losses(NamedTuple):
    """These give the error that training minimizes, or NaN where that is the squared error of Scores."""

    train_loss: float
    validation_loss: float


CURVES_WITH_LOSSES = len(Scores._fields) + len(Losses._fields)  # columns


def without_losses(curves: Curves) -> Curves:
    """Return only the Scores of each epoch."""
    return curves[:, : len(Scores._fields)]


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """This is the network at the end of an epoch, with its scores."""

    epoch: int
    network: Network
    scores: Scores


@dataclass(frozen=True, eq=False)
class State:
    network: Network
    last_steps: list[Floats]  # momentum's memory, shaped like the weights
    position: int  # examples presented since `latest`
    latest: Checkpoint
    best: Checkpoint  # by validation error or loss; the first weights if there is none
    diverged: bool = False
    # Whatever else the method must remember: arrays, finite numbers and text. Never changed in place.
    memory: Mapping[str, Any] = field(default_factory=dict)

    @property
    def epoch(self) -> int:
        return self.latest.epoch


class Limits(NamedTuple):
    """These are the stopping rules as numbers. A rule that is off gets a limit that is never reached."""

    last_epoch: int
    patience: int
    target_error: float
    target_accuracy: float
    diverged_error: float


def limits(settings: BackpropSettings, problem: Problem) -> Limits:
    patience = settings.patience if len(problem.validation) else None
    return Limits(
        settings.epochs,
        patience or 2**62,
        -1.0 if settings.target_error is None else settings.target_error,
        settings.target_accuracy or 2.0,
        1e12 * max(problem.coding.spread) ** 2,
    )


def stop_reason(state: State, limit: Limits) -> str | None:
    """Return why the run goes no further, or None while it can."""
    scores = state.latest.scores
    if state.diverged:
        return "diverged"
    if scores.train_error <= limit.target_error or scores.validation_accuracy >= limit.target_accuracy:
        return "target"
    if state.epoch - state.best.epoch >= limit.patience:
        return "patience"
    return "epochs" if state.epoch >= limit.last_epoch else None


def zero_steps(network: Network) -> list[Floats]:
    """Return the last steps of a network that has no momentum yet."""
    return [np.zeros_like(weights) for weights in network.weights]


def diverged_state(latest: Checkpoint, best: Checkpoint) -> State:
    """Return the state of a run that diverged, which is the end of its last finite epoch."""
    return State(latest.network, zero_steps(latest.network), 0, latest, best, True)


def shift_reach(settings: BackpropSettings, problem: Problem) -> int:
    """Return how far pictures are shifted. They are not once the inputs are principal components."""
    return settings.shift if problem.dataset.image_size and problem.scaling.axes is None else 0


def measure(network: Network, problem: Problem) -> Scores:
    """Return the network's error and accuracy on the training and validation examples."""
    values = [np.nan] * 4
    for place, part in enumerate((problem.train, problem.validation)):
        if len(part):
            score = problem.score(part, network.outputs(part.inputs))
            values[2 * place] = score.error
            values[2 * place + 1] = np.nan if score.accuracy is None else score.accuracy
    return Scores(*values)
