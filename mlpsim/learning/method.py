"""Defines what a learning method offers. It advances a state, and knows nothing of threads, Qt or files."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from mlpsim.data.problem import Problem
from mlpsim.learning.method_settings import MethodSettings
from mlpsim.learning.neurons.rules import Rule
from mlpsim.learning.state import Checkpoint, Curves, State, limits, measure, stop_reason, zero_steps
from mlpsim.learning.threads import one_thread
from mlpsim.network.network import Network

ViewSubject = Literal["", "annealing", "c2fs", "cascade", "ensembles", "neurons", "wiring"]


class Method:
    """A way of learning. However `advance` is cut into calls or saved between them, the run is the same."""

    uses: frozenset[str] = frozenset()  # the learning settings that it reads
    defaults: Mapping[str, Any] = {}  # settings that suit it on any data, such as the split
    # The settings that mean something else to it than to backpropagation, or need values of another size.
    own_meanings: frozenset[str] = frozenset()
    epochs_each = False  # whether `epochs` is for each of several members, rather than where the run ends
    grows = False  # whether it decides the network's size, and so how long it runs

    # Its capabilities. Code outside this package asks for these, and never for a method's name or class.
    views: ViewSubject = ""  # the subject whose views it adds; empty for the usual views alone
    has_backward_steps = False  # Step by step can follow an example's deltas and weight changes
    has_diagnosis = False  # its curves can be judged as those of gradient descent
    why_no_error_surface = "This method does not move one set of weights, so it has no error surface."
    follows_gradient = False  # it descends the chosen error by the chosen rule, and so needs slopes
    retrains_itself = False  # after pruning it trains on; other networks are refitted by a stand-in
    learns_while_driving = False  # it can go on from its weights while the examples keep changing
    trains_autoencoders = False  # it learns a whole picture as its target, through hidden layers
    trains_in_numpy = False  # its many short calls gain by a process of their own while the window draws
    keeps_best_member = False  # an ensemble that answers with its best member alone
    joins_members = False  # an ensemble whose members answer together
    weighs_examples = False  # an ensemble that gives each training example a weight
    neuron_rule: Rule | None = None  # the rule by which its single neurons learn, if it trains such

    def __init__(self, title: str = "") -> None:
        self.title = title  # as the builder offers it

    @property
    def trains_by_backprop(self) -> bool:
        """Return whether its network, or each of its members, descends by whichever rule is chosen."""
        return self.follows_gradient or self.keeps_best_member or self.joins_members

    def records_losses(self, settings: MethodSettings) -> bool:
        """Return whether its curves hold the minimized error too, where that is not the squared one."""
        return self.trains_by_backprop

    def defaults_for(self, problem: Problem, source: str) -> Mapping[str, Any]:
        """Return the default settings that depend on the data. They cannot change how it is prepared."""
        return {}

    def encode_targets(self, problem: Problem, settings: MethodSettings) -> Problem:
        """Return the problem with its training targets, or raise InputError if it cannot be learned."""
        raise NotImplementedError

    def first_state(self, problem: Problem, settings: MethodSettings) -> State:
        raise NotImplementedError

    def advance(
        self, state: State, problem: Problem, settings: MethodSettings, steps: int
    ) -> tuple[State, Curves]:
        """Train for `steps` examples, rounded up to what it does at once. Return a row of Scores an epoch."""
        raise NotImplementedError

    def stop_reason(self, state: State, problem: Problem, settings: MethodSettings) -> str | None:
        """Return why the run goes no further, or None while it can."""
        return stop_reason(state, limits(settings, problem))

    def restarted(self, first: State, problem: Problem, settings: MethodSettings) -> State:
        """Return the state to start again from. The user may have set the weights of `first`."""
        return self.first_state(problem, settings)

    def with_network(
        self, state: State, network: Network, problem: Problem, settings: MethodSettings
    ) -> State:
        """Go on from weights that the user pruned or edited. The best weights and the memory are reset."""
        with one_thread():
            now = Checkpoint(state.epoch, network, measure(network, problem))
        return State(network, zero_steps(network), state.position, now, now)

    def with_examples(self, state: State, problem: Problem, settings: MethodSettings) -> State:
        """Go on after examples were added or erased."""
        with one_thread():
            latest, best = (
                replace(c, scores=measure(c.network, problem)) for c in (state.latest, state.best)
            )
        return replace(state, position=min(state.position, len(problem.train) - 1), latest=latest, best=best)

    def is_valid_state(self, state: State, problem: Problem, settings: MethodSettings) -> bool:
        """Return whether a state from a file is safe to advance. The kernels check no bounds."""
        raise NotImplementedError

    def expected_epochs(self, problem: Problem, settings: MethodSettings) -> int:
        """Return about how long a run is, if nothing stops it early."""
        return settings.epochs

    def epochs_to_solve(self, problem: Problem) -> int | None:
        """Return the epochs in which it mostly solves this problem, if it should be paced by those."""
        return None

    def status_text(self, state: State, problem: Problem, settings: MethodSettings) -> str:
        """Return a sentence for the status line on what it is doing, or "" if that is always the same."""
        return ""

    def ending(self, state: State, problem: Problem, settings: MethodSettings) -> str:
        """Return a sentence on why it stopped, or "" if the usual words will do."""
        return ""

    def milestones(self, state: State) -> list[tuple[int, str]]:
        """Return the epochs to mark on the error curve, each with a short name."""
        return []

    def chosen_inputs(self, state: State, network: Network) -> list[int] | None:
        """Return the inputs that `network` uses, in the order chosen, or None if it chooses none."""
        return None
