"""Defines backpropagation as a method, and chooses the engine that takes its state further."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from mlpsim.data.problem import Problem
from mlpsim.errors import InputError
from mlpsim.learning import minimized_error, readable, rule_memory
from mlpsim.learning.method import Method
from mlpsim.learning.method_settings import MethodSettings
from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import Checkpoint, Curves, State, measure, zero_steps
from mlpsim.learning.stopwatch import importing_kernels
from mlpsim.learning.threads import one_thread
from mlpsim.network.network import Network
from mlpsim.network.settings import first_network

Engine = Callable[[State, Problem, BackpropSettings, int], tuple[State, Curves]]


class Backprop(Method):
    """This is gradient descent on a layered network, by whichever update rule is chosen."""

    uses = frozenset(BackpropSettings.controls())
    has_backward_steps = has_diagnosis = follows_gradient = retrains_itself = learns_while_driving = True
    trains_autoencoders = True
    why_no_error_surface = ""

    def encode_targets(self, problem: Problem, settings: MethodSettings) -> Problem:
        if settings.cross_entropy and not problem.coding.classes:
            raise InputError("Softmax and cross-entropy need classes. A number needs linear outputs.")
        if "class_weights" in self.uses:
            minimized_error.class_weights(problem, settings)  # which checks that each class has one
        per_class = settings.output_per_class or settings.output_activation == "softmax"
        return problem.with_targets(*settings.target_values, per_class)

    def first_state(self, problem: Problem, settings: MethodSettings) -> State:
        inputs, outputs = problem.train.inputs.shape[1], problem.train.targets.shape[1]
        return initial_state(first_network(settings, inputs, outputs, settings.seed), problem)

    def restarted(self, first: State, problem: Problem, settings: MethodSettings) -> State:
        return initial_state(first.network, problem)

    def advance(
        self, state: State, problem: Problem, settings: MethodSettings, steps: int
    ) -> tuple[State, Curves]:
        return engine()(state, problem, settings, steps)

    def with_examples(self, state: State, problem: Problem, settings: MethodSettings) -> State:
        scored = super().with_examples(state, problem, settings)
        return replace(scored, memory=minimized_error.forgotten(scored.memory))

    def is_valid_state(self, state: State, problem: Problem, settings: MethodSettings) -> bool:
        shapes = [weights.shape for weights in state.network.weights]
        others = (state.latest.network.weights, state.best.network.weights, state.last_steps)
        same = all(shapes == [array.shape for array in arrays] for arrays in others)
        return (
            same
            and len(shapes) == len(settings.hidden) + 1
            and minimized_error.is_valid(state.memory)
            and rule_memory.is_valid(minimized_error.forgotten(state.memory), state.network.weights, settings)
        )


def initial_state(network: Network, problem: Problem) -> State:
    """Return the state at epoch 0 of a run that begins with this network."""
    with one_thread():
        untrained = Checkpoint(0, network, measure(network, problem))
    return State(network, zero_steps(network), 0, untrained, untrained)


@cache
def engine() -> Engine:
    """Return the compiled engine if numba loads. It is imported late because that takes a while."""
    try:
        with importing_kernels():
            from mlpsim.learning import compiled
    except (ImportError, OSError):  # llvmlite raises the second if its library will not load
        return readable.advance
    return compiled.advance
