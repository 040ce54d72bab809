"""What restarts, committees and boosting share: members trained by backpropagation, one after another."""

import itertools
from dataclasses import replace

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.errors import InputError
from mlpsim.learning.all_settings import LearningSettings
from mlpsim.learning.backprop import Backprop, at_rest
from mlpsim.learning.ensembles.state import EnsembleState, Member
from mlpsim.learning.method import Method
from mlpsim.learning.settings import MOST_EPOCHS
from mlpsim.learning.state import Checkpoint, Curves, Scores, State, measure
from mlpsim.learning.threads import one_thread
from mlpsim.network.network import Network
from mlpsim.network.randomness import mix
from mlpsim.network.settings import MOST_WEIGHTS

BACKPROP = Backprop()
_NEVER_STOPPING = {"epochs": MOST_EPOCHS, "patience": None, "target_error": None, "target_accuracy": None}


class MemberTrainer:
    """One call of `advance`. It may keep what it works out, since none of that outlives the call."""

    def __init__(self, roster: EnsembleState, problem: Problem, settings: LearningSettings) -> None:
        self.roster, self.problem, self.settings = roster, problem, settings

    def trained(self, learner: State, own: LearningSettings, steps: int) -> tuple[State, Curves]:
        """The learner after at most `steps`, and the run's scores for each epoch that it finished."""
        raise NotImplementedError

    def seated(self, kept: Checkpoint, end: int, last: bool) -> tuple[Member, Scores]:
        """A finished member, and the run's scores now that it has joined."""
        raise NotImplementedError

    def state(self, roster: EnsembleState, scores: Scores | None = None) -> State:
        """Without `scores`, they are measured."""
        raise NotImplementedError

    def with_network(self, network: Network) -> EnsembleState:
        """With the members as they are in an edited copy of the state's network."""
        raise NotImplementedError

    def made(self, roster: EnsembleState, now: Network, latest: Checkpoint, best: Checkpoint) -> State:
        position, diverged = (
            (roster.learner.position, roster.learner.diverged) if roster.learner else (0, False)
        )
        return State(now, [], position, latest, best, diverged, roster.memory())

    def kept(self, roster: EnsembleState, learner: State) -> Checkpoint:
        """The weights that the learner would join with."""
        early = self.settings.keep == "best" and len(self.problem.validation)
        own = learner.best if early else learner.latest
        return replace(own, epoch=roster.start + own.epoch)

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

    def sitting(self, roster: EnsembleState, problem: Problem, settings: LearningSettings) -> MemberTrainer:
        raise NotImplementedError

    def encode_targets(self, problem: Problem, settings: LearningSettings) -> Problem:
        return BACKPROP.encode_targets(problem, settings)

    def first_state(self, problem: Problem, settings: LearningSettings) -> State:
        learner = BACKPROP.first_state(problem, settings)
        if settings.members > (most := _most_members(problem, settings)):
            raise InputError(
                f"{settings.members} such networks would have over {MOST_WEIGHTS:,} weights together. "
                f"Use at most {most}, or fewer units."
            )
        return self._state(EnsembleState((), learner), problem, settings)

    def restarted(self, first: State, problem: Problem, settings: LearningSettings) -> State:
        roster = EnsembleState.of(first, settings)
        if roster.closed and not first.epoch:  # imported whole
            return self._state(roster, problem, settings)
        network = roster.networks[0] if roster.members or not roster.learner else roster.learner.network
        return self._state(EnsembleState((), at_rest(network, problem)), problem, settings)

    def advance(
        self, state: State, problem: Problem, settings: LearningSettings, steps: int
    ) -> tuple[State, Curves]:
        if steps <= 0 or self.stop_reason(state, problem, settings):
            return state, np.empty((0, 4))
        roster, count, wanted = (
            EnsembleState.of(state, settings),
            len(problem.train),
            _wanted(problem, settings),
        )
        stretches = []
        with one_thread():
            sitting = self.sitting(roster, problem, settings)
            while steps > 0:
                own = settings.model_copy(update={"seed": member_seed(settings.seed, len(roster.members))})
                before = roster.learner or BACKPROP.first_state(problem, own)
                if BACKPROP.stop_reason(before, problem, own):  # it still ends on an epoch of the curve
                    unlimited = own.model_copy(update=_NEVER_STOPPING)
                    learner, curves = sitting.trained(before, unlimited, min(steps, count - before.position))
                else:
                    learner, curves = sitting.trained(before, own, steps)
                steps -= (learner.epoch - before.epoch) * count + learner.position - before.position
                stretches.append(curves)
                roster = EnsembleState(roster.members, learner)
                if learner.diverged:
                    break
                if len(curves) and not learner.position and BACKPROP.stop_reason(learner, problem, own):
                    last = len(roster.members) + 1 >= wanted
                    member, curves[-1] = sitting.seated(sitting.kept(roster, learner), roster.epoch, last)
                    sitting.roster = roster = EnsembleState((*roster.members, member), None, last)
                    if last:
                        break
            curves = np.concatenate(stretches)
            scores = Scores(*curves[-1].tolist()) if len(curves) else state.latest.scores
            after = sitting.state(roster, scores)
        return after if len(curves) else replace(after, latest=state.latest, best=state.best), curves

    def stop_reason(self, state: State, problem: Problem, settings: LearningSettings) -> str | None:
        if state.diverged:
            return "diverged"
        if state.memory["closed"] and len(state.memory["votes"]) >= _wanted(problem, settings):
            return "members"
        return None if settings.epochs else "epochs"

    def with_network(
        self, state: State, network: Network, problem: Problem, settings: LearningSettings
    ) -> State:
        if [w.shape for w in network.weights] != [w.shape for w in state.network.weights]:
            raise InputError("An ensemble can only go on from a network of its own shape.")
        with one_thread():
            roster = self.sitting(EnsembleState.of(state, settings), problem, settings).with_network(network)
            now = Checkpoint(state.epoch, network, measure(network, problem))
        return State(network, [], state.position, now, now, False, roster.memory())

    def with_examples(self, state: State, problem: Problem, settings: LearningSettings) -> State:
        """The members keep the votes that they earned."""
        roster = EnsembleState.of(state, settings)
        with one_thread():
            sitting = self.sitting(roster, problem, settings)
            members = tuple(sitting.edited(member, member.kept.network) for member in roster.members)
        learner = roster.learner and BACKPROP.with_examples(roster.learner, problem, settings)
        return self._state(EnsembleState(members, learner, roster.closed), problem, settings)

    def is_valid_state(self, state: State, problem: Problem, settings: LearningSettings) -> bool:
        sizes = _sizes(problem, settings)
        shapes = [(units, fan_in + 1) for fan_in, units in itertools.pairwise(sizes)]
        try:
            roster = EnsembleState.of(state, settings)
            learner, networks = roster.learner, roster.networks
            networks += [learner.network] if learner else []
            return (
                bool(networks)
                and all(_has_shapes(network, shapes) for network in networks)
                and roster.epoch == state.epoch
                and all(0 <= vote < np.inf for vote in roster.votes)
                and (BACKPROP.is_valid_state(learner, problem, settings) if learner else not state.position)
            )
        except (LookupError, TypeError, AttributeError, ValueError):  # missing, or of the wrong kind
            return False

    def expected_epochs(self, problem: Problem, settings: LearningSettings) -> int:
        return settings.members * settings.epochs

    def status_text(self, state: State, problem: Problem, settings: LearningSettings) -> str:
        number = len(state.memory["votes"]) + 1
        return f"Training {self.noun} {number} of {max(settings.members, number)}."

    def milestones(self, state: State) -> list[tuple[int, str]]:
        """Where each member after the first began."""
        ends = state.memory["ends"].tolist()
        return [(end, str(place + 2)) for place, end in enumerate(ends) if end < state.epoch]

    def _state(self, roster: EnsembleState, problem: Problem, settings: LearningSettings) -> State:
        with one_thread():
            return self.sitting(roster, problem, settings).state(roster)


def member_seed(seed: int, place: int) -> int:
    """The first member is the plain run of this seed. Runs of neighboring seeds share no member."""
    return mix(mix(seed) + place) >> 32 if place else seed


def _sizes(problem: Problem, settings: LearningSettings) -> list[int]:
    return [problem.train.inputs.shape[1], *settings.hidden, problem.train.targets.shape[1]]


def _most_members(problem: Problem, settings: LearningSettings) -> int:
    sizes = _sizes(problem, settings)
    own = sum((fan_in + 1) * units for fan_in, units in itertools.pairwise(sizes))
    return max(MOST_WEIGHTS // (own + 2 * sizes[-1] * (sizes[-1] + 1)), 1)  # with its ballot and its share


def _wanted(problem: Problem, settings: LearningSettings) -> int:
    """`members` is live, so it may be raised past the limit after the run began."""
    return min(settings.members, _most_members(problem, settings))


def _has_shapes(network: Network, shapes: list[tuple[int, int]]) -> bool:
    return all(
        layer.weights.dtype.kind == "f"
        and all(x is None or x.shape == shape for x in (layer.weights, layer.learns, layer.exists))
        for layer, shape in zip(network.layers, shapes, strict=True)
    )
