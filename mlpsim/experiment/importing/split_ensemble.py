"""Finds the members that a joined network was made from. A model's file holds only the joined one."""

from typing import Any, NamedTuple

import numpy as np

from mlpsim.data.coding import Coding
from mlpsim.data.problem import Problem
from mlpsim.experiment.settings import Experiment
from mlpsim.learning.ensembles import joining
from mlpsim.learning.ensembles.committees import Boosting, Committee
from mlpsim.learning.ensembles.settings import MOST_MEMBERS
from mlpsim.learning.ensembles.state import EnsembleState, Member
from mlpsim.learning.ensembles.vote_totals import VoteTotals
from mlpsim.learning.state import Checkpoint, State, measure
from mlpsim.network.network import Network


class EnsembleParts(NamedTuple):
    members: list[Network]
    shares: list[float]
    voting: bool

    @property
    def has_unequal_votes(self) -> bool:
        return self.voting and len(set(self.shares)) > 1

    @property
    def method(self) -> str:
        """The name of the method that makes such an ensemble."""
        return "boosting" if self.has_unequal_votes else "committee"

    @property
    def settings(self) -> dict[str, Any]:
        return {"members": len(self.members), "combine": "vote" if self.voting else "average"}


def split_ensemble(network: Network, coding: Coding) -> EnsembleParts | None:
    """Return the members that were joined into this very network, or None if it is no ensemble."""
    mean = network.layers[-1]
    count, rest = divmod(mean.fan_in, mean.units)
    if mean.activation != "linear" or rest or not 0 < count <= MOST_MEMBERS:
        return None
    shares = mean.weights[0, : -1 : mean.units].astype(float)
    if shares.min() < 0 or not shares.any():
        return None
    ways_of_voting = (False, True) if coding.classes else (False,)
    for voting in ways_of_voting:
        vote_layers = count if voting else 0
        depth, rest = divmod(len(network.layers) - 1 - vote_layers, count)
        if depth < 1 or rest:
            continue
        members = joining.split_members(network, count, depth)
        alike = len({tuple((x.weights.shape, x.activation) for x in each.layers) for each in members}) == 1
        parts = EnsembleParts(members, (shares / shares.sum()).tolist(), voting)
        votes = parts.shares if parts.has_unequal_votes else [1.0] * count
        if not (alike and members[0].is_layered):
            continue
        if _are_equal(joining.joined(members, votes, coding, voting), network):
            return parts
    return None


def ensemble_state_from(parts: EnsembleParts, problem: Problem, experiment: Experiment) -> State:
    """Return the state of an ensemble whose members have all been trained by epoch 0."""
    boosted, votes = parts.has_unequal_votes, [1.0] * len(parts.members)
    if boosted:  # the file holds shares, and later members must be weighed against whole votes
        totals, earned = VoteTotals(EnsembleState((), None), problem, experiment, True, True), 0.0
        for network in parts.members:
            vote = totals.score_with(network)[0]
            totals.add(network, vote)
            earned += vote
        votes = [share * (earned or 1.0) for share in parts.shares]
    members: list[Member] = []
    for network, vote in zip(parts.members, votes, strict=True):
        so_far = len(members) + 1
        whole = joining.joined(parts.members[:so_far], votes[:so_far], problem.coding, parts.voting)
        checkpoint = Checkpoint(0, network, measure(network, problem))
        members.append(Member(checkpoint, 0, vote, measure(whole, problem)))
    ensemble = EnsembleState(tuple(members), None, closed=True)
    method = Boosting() if boosted else Committee()
    return method.member_trainer(ensemble, problem, experiment).state(ensemble)


def _are_equal(one: Network, other: Network) -> bool:
    return all(
        (a.activation, a.first_source, a.weights.shape) == (b.activation, b.first_source, b.weights.shape)
        and np.allclose(a.weights, b.weights, rtol=1e-5, atol=1e-7)
        for a, b in zip(one.layers, other.layers, strict=True)
    )
