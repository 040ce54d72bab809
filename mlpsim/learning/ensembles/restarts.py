"""Defines restarts, which train the same network from several first weights and keep the best."""

from collections.abc import Sequence
from dataclasses import replace

from mlpsim.data.problem import Problem
from mlpsim.learning import minimized_error
from mlpsim.learning.ensembles.ensemble import BACKPROP, Ensemble, MemberTrainer
from mlpsim.learning.ensembles.state import EnsembleState, Member
from mlpsim.learning.method_settings import MethodSettings
from mlpsim.learning.state import Checkpoint, Curves, Losses, Scores, State
from mlpsim.network.network import Network


def winner(tries: Sequence[Checkpoint], problem: Problem) -> int:
    """Return the place of the lowest validation error, or of the lowest training error if there is none."""
    validated = len(problem.validation) > 0
    errors = [each.scores.validation_error if validated else each.scores.train_error for each in tries]
    return errors.index(min(errors))


class _RestartTrainer(MemberTrainer):
    """The run shows each try as it learns, and the winner once the last has ended."""

    def trained(self, learner: State, own: MethodSettings, steps: int) -> tuple[State, Curves]:
        return BACKPROP.advance(learner, self.problem, own, steps)

    def finish_member(self, kept: Checkpoint, end: int, last: bool) -> tuple[Member, Scores, Losses]:
        tries = [*(member.kept for member in self.ensemble.members), kept]
        best = tries[winner(tries, self.problem)]
        shown = best if last else kept
        losses = minimized_error.measure_losses(shown.network, self.problem, self.settings)
        return Member(kept, end, 1.0, best.scores), shown.scores, losses

    def state(self, ensemble: EnsembleState, scores: Scores | None = None) -> State:
        tries, learner = [member.kept for member in ensemble.members], ensemble.learner
        if learner:
            tries.append(self.kept(ensemble, learner))
        best = tries[winner(tries, self.problem)]
        shown = learner.latest if learner else tries[self._shown(ensemble)]
        now = learner.network if learner else shown.network
        return self.assembled_state(ensemble, now, replace(shown, epoch=ensemble.epoch), best)

    def with_network(self, network: Network) -> EnsembleState:
        ensemble = self.ensemble
        if ensemble.learner:
            learner = BACKPROP.with_network(ensemble.learner, network, self.problem, self.settings)
            return replace(ensemble, learner=learner)
        members, place = list(ensemble.members), self._shown(ensemble)
        members[place] = self.edited(members[place], network)
        return replace(ensemble, members=tuple(members))

    def _shown(self, ensemble: EnsembleState) -> int:
        if not ensemble.closed:
            return -1
        return winner([member.kept for member in ensemble.members], self.problem)


class Restarts(Ensemble):
    keeps_best_member = True
    noun = "try"

    def member_trainer(
        self, ensemble: EnsembleState, problem: Problem, settings: MethodSettings
    ) -> MemberTrainer:
        return _RestartTrainer(ensemble, problem, settings)

    def ending(self, state: State, problem: Problem, settings: MethodSettings) -> str:
        if self.stop_reason(state, problem, settings) != "members":
            return ""
        tries = [member.kept for member in EnsembleState.of(state, settings).members]
        error = "squared error" if minimized_error.differs_from_squared(problem, settings) else "error"
        return (
            f"Kept try {winner(tries, problem) + 1} of {len(tries)}, which had the lowest "
            f"{'validation' if len(problem.validation) else 'training'} {error}."
        )
