"""Trains members by backpropagation, one after another, for restarts, committees and boosting."""

import itertools
from dataclasses import replace

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.errors import InputError
from mlpsim.learning import minimized_error
from mlpsim.learning.backprop import Backprop, initial_state
from mlpsim.learning.ensembles.state import EnsembleState, Member
from mlpsim.learning.method import Method
from mlpsim.learning.method_settings import MethodSettings
from mlpsim.learning.settings import MOST_EPOCHS
from mlpsim.learning.state import Checkpoint, Curves, Losses, Scores, State, measure, without_losses
from mlpsim.learning.threads import one_thread
from mlpsim.network.network import Network
from mlpsim.network.randomness import mix
from mlpsim.network.settings import MOST_WEIGHTS

BACKPROP = Backprop()
_NEVER_STOPPING = {"epochs": MOST_EPOCHS, "patience": None, "target_error": None, "target_accuracy": None}


class MemberTrainer:
    """This serves one call of `advance`. It may cache freely, since it does not outlive the call."""

    def __init__(self, ensemble: EnsembleState, problem: Problem, settings: MethodSettings) -> None:
        self.ensemble, self.problem, self.settings = ensemble, problem, settings

    def trained(self, learner: State, own: MethodSettings, steps: int) -> tuple[State, Curves]:
        """Return the learner after at most `steps`, and the run's curves for the epochs that it finished."""
        raise NotImplementedError

    def finish_member(self, kept: Checkpoint, end: int, last: bool) -> tuple[Member, Scores, Losses]:
        """Return the finished member, and the run's scores and losses with it."""
        raise NotImplementedError

    def state(self, ensemble: EnsembleState, scores: Scores | None = None) -> State:
        """Return the run's state with these members. Without `scores`, they are measured."""
        raise NotImplementedError

    def with_network(self, network: Network) -> EnsembleState:
        """Return the members as they are in an edited copy of the state's network."""
        raise NotImplementedError

    def assembled_state(
        self, ensemble: EnsembleState, now: Network, latest: Checkpoint, best: Checkpoint
    ) -> State:
        position, diverged = 0, False
        if ensemble.learner:
            position, diverged = ensemble.learner.position, ensemble.learner.diverged
        return State(now, [], position, latest, best, diverged, ensemble.memory())

    def kept(self, ensemble: EnsembleState, learner: State) -> Checkpoint:
        """Return the weights that the learner would keep if it stopped here."""
        early = self.settings.keep == "best" and len(self.problem.validation)
        own = learner.best if early else learner.latest
        return replace(own, epoch=ensemble.start + own.epoch)

    def edited(self, member: Member, network: Network) -> Member:
        return replace(member, kept=Checkpoint(member.kept.epoch, network, measure(network, self.problem)))


class Ensemble(Method):
    views = "ensembles"
    why_no_error_surface = (
        "Each member has its own weights and its own path, so together they have no one error surface."
    )
    uses = BACKPROP.uses | {"members"}
    epochs_each = True  # `epochs` and the other stopping rules end a member, and not the run
    noun = "member"

    def member_trainer(
        self, ensemble: EnsembleState, problem: Problem, settings: MethodSettings
    ) -> MemberTrainer:
        raise NotImplementedError

    def encode_targets(self, problem: Problem, settings: MethodSettings) -> Problem:
        return BACKPROP.encode_targets(problem, settings)

    def first_state(self, problem: Problem, settings: MethodSettings) -> State:
        learner = BACKPROP.first_state(problem, settings)
        if settings.members > (most := _most_members(problem, settings)):
            raise InputError(
                f"{settings.members} such networks would have over {MOST_WEIGHTS:,} weights together. "
                f"Use at most {most}, or fewer units."
            )
        return self._state(EnsembleState((), learner), problem, settings)

    def restarted(self, first: State, problem: Problem, settings: MethodSettings) -> State:
        ensemble = EnsembleState.of(first, settings)
        if ensemble.closed and not first.epoch:  # imported whole
            return self._state(ensemble, problem, settings)
        if ensemble.learner and not ensemble.members:
            network = ensemble.learner.network
        else:
            network = ensemble.networks[0]
        return self._state(EnsembleState((), initial_state(network, problem)), problem, settings)

    def advance(
        self, state: State, problem: Problem, settings: MethodSettings, steps: int
    ) -> tuple[State, Curves]:
        if steps <= 0 or self.stop_reason(state, problem, settings):
            return state, np.empty((0, 4))
        ensemble = EnsembleState.of(state, settings)
        count, wanted = len(problem.train), _wanted(problem, settings)
        has_losses = self.records_losses(settings) and minimized_error.differs_from_squared(problem, settings)
        pieces = []
        with one_thread():
            trainer = self.member_trainer(ensemble, problem, settings)
            while steps > 0:
                own = settings.model_copy(update={"seed": member_seed(settings.seed, len(ensemble.members))})
                before = ensemble.learner or BACKPROP.first_state(problem, own)
                if BACKPROP.stop_reason(before, problem, own):  # it still ends on an epoch of the curve
                    unlimited = own.model_copy(update=_NEVER_STOPPING)
                    learner, curves = trainer.trained(before, unlimited, min(steps, count - before.position))
                else:
                    learner, curves = trainer.trained(before, own, steps)
                steps -= (learner.epoch - before.epoch) * count + learner.position - before.position
                if not has_losses:
                    curves = without_losses(curves)
                if len(curves):
                    pieces.append(curves)
                ensemble = EnsembleState(ensemble.members, learner)
                if learner.diverged:
                    break
                if len(curves) and not learner.position and BACKPROP.stop_reason(learner, problem, own):
                    last = len(ensemble.members) + 1 >= wanted
                    kept = trainer.kept(ensemble, learner)
                    member, scores, losses = trainer.finish_member(kept, ensemble.epoch, last)
                    curves[-1] = (*scores, *losses) if has_losses else scores
                    trainer.ensemble = ensemble = EnsembleState((*ensemble.members, member), None, last)
                    if last:
                        break
            curves = np.concatenate(pieces) if pieces else np.empty((0, 4))
            scores = Scores(*without_losses(curves)[-1].tolist()) if len(curves) else state.latest.scores
            after = trainer.state(ensemble, scores)
        if not len(curves):
            after = replace(after, latest=state.latest, best=state.best)
        return after, curves

    def stop_reason(self, state: State, problem: Problem, settings: MethodSettings) -> str | None:
        if state.diverged:
            return "diverged"
        if state.memory["closed"] and len(state.memory["votes"]) >= _wanted(problem, settings):
            return "members"
        return None if settings.epochs else "epochs"

    def with_network(
        self, state: State, network: Network, problem: Problem, settings: MethodSettings
    ) -> State:
        if [w.shape for w in network.weights] != [w.shape for w in state.network.weights]:
            raise InputError("An ensemble can only go on from a network of its own shape.")
        with one_thread():
            trainer = self.member_trainer(EnsembleState.of(state, settings), problem, settings)
            ensemble = trainer.with_network(network)
            now = Checkpoint(state.epoch, network, measure(network, problem))
        return State(network, [], state.position, now, now, False, ensemble.memory())

    def with_examples(self, state: State, problem: Problem, settings: MethodSettings) -> State:
        """Score the members on the new examples. They keep the votes that they earned."""
        ensemble = EnsembleState.of(state, settings)
        with one_thread():
            trainer = self.member_trainer(ensemble, problem, settings)
            members = tuple(trainer.edited(member, member.kept.network) for member in ensemble.members)
        learner = ensemble.learner and BACKPROP.with_examples(ensemble.learner, problem, settings)
        return self._state(EnsembleState(members, learner, ensemble.closed), problem, settings)

    def is_valid_state(self, state: State, problem: Problem, settings: MethodSettings) -> bool:
        sizes = _sizes(problem, settings)
        shapes = [(units, fan_in + 1) for fan_in, units in itertools.pairwise(sizes)]
        try:
            ensemble = EnsembleState.of(state, settings)
            learner, networks = ensemble.learner, ensemble.networks
            if learner:
                networks.append(learner.network)
            return (
                bool(networks)
                and all(_has_shapes(network, shapes) for network in networks)
                and ensemble.epoch == state.epoch
                and all(0 <= vote < np.inf for vote in ensemble.votes)
                and (BACKPROP.is_valid_state(learner, problem, settings) if learner else not state.position)
            )
        except (LookupError, TypeError, AttributeError, ValueError):  # missing, or of the wrong kind
            return False

    def expected_epochs(self, problem: Problem, settings: MethodSettings) -> int:
        return settings.members * settings.epochs

    def status_text(self, state: State, problem: Problem, settings: MethodSettings) -> str:
        number = len(state.memory["votes"]) + 1
        return f"Training {self.noun} {number} of {max(settings.members, number)}."

    def milestones(self, state: State) -> list[tuple[int, str]]:
        """Return the epoch at which each member after the first began."""
        ends = state.memory["ends"].tolist()
        return [(end, str(place + 2)) for place, end in enumerate(ends) if end < state.epoch]

    def _state(self, ensemble: EnsembleState, problem: Problem, settings: MethodSettings) -> State:
        with one_thread():
            return self.member_trainer(ensemble, problem, settings).state(ensemble)


def member_seed(seed: int, place: int) -> int:
    """Return a member's seed. The first has the run's own, and neighboring seeds share no member."""
    return mix(mix(seed) + place) >> 32 if place else seed


def _sizes(problem: Problem, settings: MethodSettings) -> list[int]:
    return [problem.train.inputs.shape[1], *settings.hidden, problem.train.targets.shape[1]]


def _most_members(problem: Problem, settings: MethodSettings) -> int:
    sizes = _sizes(problem, settings)
    own = sum((fan_in + 1) * units for fan_in, units in itertools.pairwise(sizes))
    return max(MOST_WEIGHTS // (own + 2 * sizes[-1] * (sizes[-1] + 1)), 1)  # with its ballot and its share


def _wanted(problem: Problem, settings: MethodSettings) -> int:
    """Return how many members to train. `members` may be raised past the limit after the run began."""
    return min(settings.members, _most_members(problem, settings))


def _has_shapes(network: Network, shapes: list[tuple[int, int]]) -> bool:
    return all(
        layer.weights.dtype.kind == "f"
        and all(x is None or x.shape == shape for x in (layer.weights, layer.learns, layer.exists))
        for layer, shape in zip(network.layers, shapes, strict=True)
    )
