"""Computes boosting by SAMME: each member's vote, each example's weight, and examples drawn by weight."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.problem import Part, Problem
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network

_LEAST_ERROR = 1e-10  # a faultless member's vote must be finite


def mistakes(outputs: Floats, problem: Problem) -> NDArray[np.bool_]:
    """Return which training examples these outputs answer wrongly."""
    return np.asarray(problem.coding.answers(outputs) != problem.train.truth)


def vote(weighted_error: float, classes: int) -> float:
    """Return a member's vote, which is zero if it does no better than chance."""
    error = min(max(weighted_error, _LEAST_ERROR), 1 - _LEAST_ERROR)
    return max(float(np.log((1 - error) / error) + np.log(classes - 1)), 0.0)


def normalized(blame: Floats) -> Floats:
    """Return weights that add up to 1, from each example's sum of the votes of the members that missed it."""
    weights = np.exp(blame - blame.max())
    return np.asarray(weights / weights.sum())


def example_weights(members: Sequence[Network], votes: Sequence[float], problem: Problem) -> Floats:
    """Return the examples' weights. They follow from the members alone, so examples can change in mid-run."""
    blame = np.zeros(len(problem.train))
    for member, its_vote in zip(members, votes, strict=True):
        blame += its_vote * mistakes(member.outputs(problem.train.inputs), problem)
    return normalized(blame)


@dataclass(frozen=True, eq=False)
class _Resampled(Problem):
    drawn: Part
    held_out: Part

    @property
    def train(self) -> Part:
        return self.drawn

    @property
    def validation(self) -> Part:
        return self.held_out


def resampled(problem: Problem, weights: Floats, seed: int, epoch: int) -> Problem:
    """Return the problem with as many training examples as before, drawn by weight with replacement."""
    train = problem.train
    places = np.random.default_rng([seed, epoch, 1]).choice(len(train), len(train), p=weights)
    drawn = Part(train.rows[places], train.inputs[places], train.targets[places], train.truth[places])
    same = {field.name: getattr(problem, field.name) for field in fields(Problem)}
    return _Resampled(**same, drawn=drawn, held_out=problem.validation)
