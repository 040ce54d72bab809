"""Defines committees that average or vote, and boosting, whose members earn their votes."""

from dataclasses import replace
from functools import cached_property
from types import MappingProxyType

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.errors import InputError
from mlpsim.learning.ensembles import joining, samme
from mlpsim.learning.ensembles.ensemble import BACKPROP, Ensemble, MemberTrainer
from mlpsim.learning.ensembles.state import EnsembleState, Member
from mlpsim.learning.ensembles.vote_totals import VoteTotals
from mlpsim.learning.method_settings import MethodSettings
from mlpsim.learning.state import Checkpoint, Curves, Losses, Scores, State, measure
from mlpsim.network.network import Network


class _CommitteeTrainer(MemberTrainer):
    """The member in training already counts in the committee, with the vote of its last whole epoch."""

    def __init__(
        self, ensemble: EnsembleState, problem: Problem, settings: MethodSettings, boosted: bool
    ) -> None:
        super().__init__(ensemble, problem, settings)
        self.boosted = boosted
        self.voting = boosted or (settings.combine == "vote" and bool(problem.coding.classes))

    @cached_property
    def totals(self) -> VoteTotals:
        return VoteTotals(self.ensemble, self.problem, self.settings, self.voting, self.boosted)

    def trained(self, learner: State, own: MethodSettings, steps: int) -> tuple[State, Curves]:
        problem = self.problem
        if self.boosted:
            problem = samme.resampled(problem, self.totals.example_weights, own.seed, learner.epoch)
        steps = min(steps, len(problem.train) - learner.position)
        learner, curves = BACKPROP.advance(learner, problem, own, steps)
        if len(curves):
            _, scores, losses = self.totals.score_with(learner.latest.network)
            curves = np.array([[*scores, *losses]])
        return learner, curves

    def finish_member(self, kept: Checkpoint, end: int, last: bool) -> tuple[Member, Scores, Losses]:
        if self.boosted:  # its own training scores are of the examples that were drawn
            kept = replace(kept, scores=measure(kept.network, self.problem))
        vote, together, losses = self.totals.score_with(kept.network)
        self.totals.add(kept.network, vote)
        return Member(kept, end, vote, together), together, losses

    def state(self, ensemble: EnsembleState, scores: Scores | None = None) -> State:
        learner, networks, votes = ensemble.learner, ensemble.networks, ensemble.votes
        if learner:
            votes.append(self.totals.score_with(learner.latest.network)[0] if self.boosted else 1.0)
            networks.append(learner.latest.network)
        whole = joining.joined(networks, votes, self.problem.coding, self.voting)
        # Early stopping chooses each member's weights. The whole is always all the members.
        latest = Checkpoint(ensemble.epoch, whole, scores or measure(whole, self.problem))
        return self.assembled_state(ensemble, whole, latest, latest)

    def with_network(self, network: Network) -> EnsembleState:
        ensemble, learner = self.ensemble, self.ensemble.learner
        parts = joining.split_members(
            network, len(ensemble.members) + bool(learner), len(self.settings.activations)
        )
        members = tuple(map(self.edited, ensemble.members, parts))
        learner = learner and BACKPROP.with_network(learner, parts[-1], self.problem, self.settings)
        return EnsembleState(members, learner, ensemble.closed)


class Committee(Ensemble):
    joins_members = trains_in_numpy = True
    uses = Ensemble.uses | {"combine"}

    def member_trainer(
        self, ensemble: EnsembleState, problem: Problem, settings: MethodSettings
    ) -> MemberTrainer:
        return _CommitteeTrainer(ensemble, problem, settings, self.weighs_examples)

    def records_losses(self, settings: MethodSettings) -> bool:
        """Return whether the members are averaged. Shares of a vote have no cross-entropy to speak of."""
        return not self.weighs_examples and settings.combine == "average"

    def advance(
        self, state: State, problem: Problem, settings: MethodSettings, steps: int
    ) -> tuple[State, Curves]:
        """Train by whole epochs, since joining the members costs far more than learning from one example."""
        return super().advance(state, problem, settings, steps + -steps % len(problem.train))

    def ending(self, state: State, problem: Problem, settings: MethodSettings) -> str:
        if self.stop_reason(state, problem, settings) != "members":
            return ""
        alone = [member.kept.scores for member in EnsembleState.of(state, settings).members]
        if len(alone) == 1:
            return "Trained 1 member. Raise Members to add more."
        split = "validation" if len(problem.validation) else "train"
        what, style = ("accuracy", ".1%") if problem.coding.classes else ("error", ".3g")
        together, *each = (getattr(scores, f"{split}_{what}") for scores in (state.latest.scores, *alone))
        return (
            f"Trained {len(alone)} members. Their {split.replace('train', 'training')} {what} is "
            f"{together:{style}} together, and on average {np.mean(each):{style}} alone."
        )


class Boosting(Committee):
    uses = Ensemble.uses
    # The validation examples have no weights, so they would favor a member that ignores its own.
    defaults = MappingProxyType({"keep": "last"})
    weighs_examples = True

    def encode_targets(self, problem: Problem, settings: MethodSettings) -> Problem:
        if not problem.coding.classes:
            raise InputError(
                "Boosting counts wrong answers, so it needs classes. For a number, use a committee."
            )
        return super().encode_targets(problem, settings)

    def status_text(self, state: State, problem: Problem, settings: MethodSettings) -> str:
        text = super().status_text(state, problem, settings)
        if len(state.memory["votes"]):
            text += " Examples that earlier members got wrong are drawn more often."
        return text
