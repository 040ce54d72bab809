"""The committee that a joined network was made from. A model's file holds only the joined one."""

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
    def method(self) -> str:
        return "boosting" if self.voting and len(set(self.shares)) > 1 else "committee"

    @property
    def settings(self) -> dict[str, Any]:
        return {"members": len(self.members), "combine": "vote" if self.voting else "average"}


def split_ensemble(network: Network, coding: Coding) -> EnsembleParts | None:
    """None unless joining the members again gives this very network."""
    mean = network.layers[-1]
    count, rest = divmod(mean.fan_in, mean.units)
    if mean.activation != "linear" or rest or not 0 < count <= MOST_MEMBERS:
        return None
    shares = mean.weights[0, : -1 : mean.units].astype(float)
    if shares.min() < 0 or not shares.any():
        return None
    for voting in (False, True)[: 1 + bool(coding.classes)]:
        depth, rest = divmod(len(network.layers) - 1 - count * voting, count)
        if depth < 1 or rest:
            continue
        members = joining.parted(network, count, depth)
        alike = len({tuple((x.weights.shape, x.activation) for x in each.layers) for each in members}) == 1
        seating = EnsembleParts(members, (shares / shares.sum()).tolist(), voting)
        votes = seating.shares if seating.method == "boosting" else [1.0] * count
        if alike and members[0].is_layered and _same(joining.joined(members, votes, coding, voting), network):
            return seating
    return None


def ensemble_state_from(seating: EnsembleParts, problem: Problem, experiment: Experiment) -> State:
    """As if all the members had been trained by epoch 0."""
    boosted, votes = seating.method == "boosting", [1.0] * len(seating.members)
    if boosted:  # the file holds shares, and later members must be weighed against whole votes
        tally, earned = VoteTotals(EnsembleState((), None), problem, True, True), 0.0
        for network in seating.members:
            vote = tally.tried(network)[0]
            tally.add(network, vote)
            earned += vote
        votes = [share * (earned or 1.0) for share in seating.shares]
    members: list[Member] = []
    for network, vote in zip(seating.members, votes, strict=True):
        so_far = len(members) + 1
        whole = joining.joined(seating.members[:so_far], votes[:so_far], problem.coding, seating.voting)
        members.append(
            Member(Checkpoint(0, network, measure(network, problem)), 0, vote, measure(whole, problem))
        )
    roster = EnsembleState(tuple(members), None, closed=True)
    return (Boosting() if boosted else Committee()).sitting(roster, problem, experiment).state(roster)


def _same(one: Network, other: Network) -> bool:
    return all(
        (a.activation, a.first_source, a.weights.shape) == (b.activation, b.first_source, b.weights.shape)
        and np.allclose(a.weights, b.weights, rtol=1e-5, atol=1e-7)
        for a, b in zip(one.layers, other.layers, strict=True)
    )
