"""Summarizes an ensemble's members for display, the one in training included."""

from typing import NamedTuple

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.learning.ensembles import joining, samme
from mlpsim.learning.ensembles.restarts import winner
from mlpsim.learning.ensembles.state import EnsembleState
from mlpsim.learning.method_choice import LearningSettings
from mlpsim.learning.methods import METHODS
from mlpsim.learning.state import Scores, State, measure
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network


class MemberSummary(NamedTuple):
    network: Network
    scores: Scores
    share: float  # of the whole's answer; among restarts, 1 for the best so far
    vote: float | None  # None while it trains
    together: Scores | None  # of the ensemble when it had joined


def member_summaries(state: State, problem: Problem, settings: LearningSettings) -> list[MemberSummary]:
    ensemble = EnsembleState.of(state, settings)
    learner, count = ensemble.learner, len(ensemble.members) + bool(ensemble.learner)
    if METHODS[settings.method].keeps_best_member:
        shares: Floats = np.zeros(count)
        if ensemble.members:
            shares[winner([member.kept for member in ensemble.members], problem)] = 1
    else:
        last = state.network.layers[-1]
        shares = joining.shares(last.weights[0, : -1 : last.units].tolist())
    found = [
        MemberSummary(member.kept.network, member.kept.scores, float(share), member.vote, member.together)
        for member, share in zip(ensemble.members, shares, strict=False)
    ]
    if learner:
        resampled = METHODS[settings.method].weighs_examples
        scores = measure(learner.latest.network, problem) if resampled else learner.latest.scores
        found.append(MemberSummary(learner.network, scores, float(shares[-1]), None, None))
    return found


def emphasis(state: State, problem: Problem, settings: LearningSettings) -> Floats:
    """Return each training example's weight under boosting, as a multiple of the weight it began with."""
    ensemble = EnsembleState.of(state, settings)
    return samme.example_weights(ensemble.networks, ensemble.votes, problem) * len(problem.train)
