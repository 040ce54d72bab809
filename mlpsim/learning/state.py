"""Where a run stands: plain data that can be saved, and taken further by either engine."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.problem import Problem
from mlpsim.learning.settings import BackpropSettings
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network

Curves = NDArray[np.float64]  # a row of Scores for each epoch


class Scores(NamedTuple):
    """NaN where there is no validation data, and for the accuracy of a regression."""

    train_error: float
    train_accuracy: float
    validation_error: float
    validation_accuracy: float


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """The network at the end of an epoch."""

    epoch: int
    network: Network
    scores: Scores


@dataclass(frozen=True, eq=False)
class State:
    network: Network
    last_steps: list[Floats]  # momentum's memory, shaped like the weights
    position: int  # examples presented since `latest`
    latest: Checkpoint
    best: Checkpoint  # by validation error; the first weights if there is none
    diverged: bool = False
    # Whatever else the method must remember: arrays, finite numbers and text. Never changed in place.
    memory: Mapping[str, Any] = field(default_factory=dict)

    @property
    def epoch(self) -> int:
        return self.latest.epoch


class Limits(NamedTuple):
    """The stopping rules as plain numbers. A rule that is off gets a limit that is never reached."""

    last_epoch: int
    patience: int
    target_error: float
    target_accuracy: float
    diverged_error: float


def limits(settings: BackpropSettings, problem: Problem) -> Limits:
    validated = len(problem.validation) > 0
    return Limits(
        settings.epochs,
        (validated and settings.patience) or 2**62,
        -1.0 if settings.target_error is None else settings.target_error,
        settings.target_accuracy or 2.0,
        1e12 * max(problem.coding.spread) ** 2,
    )


def stop_reason(state: State, limit: Limits) -> str | None:
    """Why the run goes no further, or None while it can."""
    scores = state.latest.scores
    if state.diverged:
        return "diverged"
    if scores.train_error <= limit.target_error or scores.validation_accuracy >= limit.target_accuracy:
        return "target"
    if state.epoch - state.best.epoch >= limit.patience:
        return "patience"
    return "epochs" if state.epoch >= limit.last_epoch else None


def fallen_back(latest: Checkpoint, best: Checkpoint) -> State:
    """What is left of a run that diverged: the end of its last sound epoch."""
    return State(latest.network, [np.zeros_like(w) for w in latest.network.weights], 0, latest, best, True)


def shift_reach(settings: BackpropSettings, problem: Problem) -> int:
    """Return how far pictures are shifted. They are not once the inputs are principal components."""
    return settings.shift if problem.dataset.image_size and problem.scaling.axes is None else 0


def measure(network: Network, problem: Problem) -> Scores:
    values: list[float] = []
    for part in (problem.train, problem.validation):
        score = problem.score(part, network.outputs(part.inputs)) if len(part) else None
        values += (
            [score.error, np.nan if score.accuracy is None else score.accuracy] if score else [np.nan] * 2
        )
    return Scores(*values)
