"""An ensemble's members as a user meets them, the one in training included."""

from typing import NamedTuple

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.learning.all_settings import LearningSettings
from mlpsim.learning.ensembles import joining, samme
from mlpsim.learning.ensembles.restarts import winner
from mlpsim.learning.ensembles.state import EnsembleState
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
    roster = EnsembleState.of(state, settings)
    learner, count = roster.learner, len(roster.members) + bool(roster.learner)
    if settings.method == "restarts":
        shares: Floats = np.zeros(count)
        if roster.members:
            shares[winner([member.kept for member in roster.members], problem)] = 1
    else:
        last = state.network.layers[-1]
        shares = joining.shares(last.weights[0, : -1 : last.units].tolist())
    found = [
        MemberSummary(member.kept.network, member.kept.scores, float(share), member.vote, member.together)
        for member, share in zip(roster.members, shares, strict=False)
    ]
    if learner:
        resampled = settings.method == "boosting"
        scores = measure(learner.latest.network, problem) if resampled else learner.latest.scores
        found.append(MemberSummary(learner.network, scores, float(shares[-1]), None, None))
    return found


def emphasis(state: State, problem: Problem, settings: LearningSettings) -> Floats:
    """Each training example's weight under boosting, as a multiple of the even weight it began with."""
    roster = EnsembleState.of(state, settings)
    return samme.example_weights(roster.networks, roster.votes, problem) * len(problem.train)
