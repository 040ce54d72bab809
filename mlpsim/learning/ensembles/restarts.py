"""Restarts: the same network from several first weights, of which the best is kept."""

from collections.abc import Sequence
from dataclasses import replace

from mlpsim.data.problem import Problem
from mlpsim.learning.all_settings import LearningSettings
from mlpsim.learning.ensembles.ensemble import BACKPROP, Ensemble, MemberTrainer
from mlpsim.learning.ensembles.state import EnsembleState, Member
from mlpsim.learning.state import Checkpoint, Curves, Scores, State
from mlpsim.network.network import Network


def winner(tries: Sequence[Checkpoint], problem: Problem) -> int:
    """The place of the lowest validation error, or of the lowest training error if there is none."""
    validated = len(problem.validation) > 0
    errors = [each.scores.validation_error if validated else each.scores.train_error for each in tries]
    return errors.index(min(errors))


class _RestartTrainer(MemberTrainer):
    """The run shows each try as it learns, and the winner once the last has ended."""

    def trained(self, learner: State, own: LearningSettings, steps: int) -> tuple[State, Curves]:
        return BACKPROP.advance(learner, self.problem, own, steps)

    def seated(self, kept: Checkpoint, end: int, last: bool) -> tuple[Member, Scores]:
        tries = [*(member.kept for member in self.roster.members), kept]
        best = tries[winner(tries, self.problem)]
        return Member(kept, end, 1.0, best.scores), best.scores if last else kept.scores

    def state(self, roster: EnsembleState, scores: Scores | None = None) -> State:
        tries, learner = [member.kept for member in roster.members], roster.learner
        tries += [self.kept(roster, learner)] if learner else []
        best = tries[winner(tries, self.problem)]
        shown = learner.latest if learner else tries[self._shown(roster)]
        now = learner.network if learner else shown.network
        return self.made(roster, now, replace(shown, epoch=roster.epoch), best)

    def with_network(self, network: Network) -> EnsembleState:
        roster = self.roster
        if roster.learner:
            learner = BACKPROP.with_network(roster.learner, network, self.problem, self.settings)
            return replace(roster, learner=learner)
        members, place = list(roster.members), self._shown(roster)
        members[place] = self.edited(members[place], network)
        return replace(roster, members=tuple(members))

    def _shown(self, roster: EnsembleState) -> int:
        return winner([member.kept for member in roster.members], self.problem) if roster.closed else -1


class Restarts(Ensemble):
    keeps_best_member = True
    noun = "try"

    def sitting(self, roster: EnsembleState, problem: Problem, settings: LearningSettings) -> MemberTrainer:
        return _RestartTrainer(roster, problem, settings)

    def ending(self, state: State, problem: Problem, settings: LearningSettings) -> str:
        if self.stop_reason(state, problem, settings) != "members":
            return ""
        tries = [member.kept for member in EnsembleState.of(state, settings).members]
        return (
            f"Kept try {winner(tries, problem) + 1} of {len(tries)}, which had the lowest "
            f"{'validation' if len(problem.validation) else 'training'} error."
        )
