"""Defines Hebb's rule, the perceptron rule and Adaline as methods. Each has one unit for each output."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from types import MappingProxyType
from typing import Any

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.learning.backprop import initial_state
from mlpsim.learning.method import Method
from mlpsim.learning.method_settings import MethodSettings
from mlpsim.learning.neurons import rules, training
from mlpsim.learning.neurons.rules import LastStep, Rule
from mlpsim.learning.state import Curves, State
from mlpsim.learning.threads import one_thread
from mlpsim.network.activations import Floats
from mlpsim.network.network import Network
from mlpsim.network.settings import first_network

_FEW_EXAMPLES = 100


class SingleNeurons(Method):
    views = "neurons"
    why_no_error_surface = ""
    neuron_rule: Rule
    name_in_messages: str  # as it begins a sentence
    uses = frozenset(
        {"rate", "decay", "shuffle", "first_weights", "weight_range", "seed"}
        | {"epochs", "keep", "patience", "target_error", "target_accuracy"}
    )
    own_meanings = frozenset({"rate", "epochs", "first_weights", "weight_range", "target_error"})

    def activation(self, outputs: int) -> str:
        return "linear"

    def hidden_sizes(self, settings: MethodSettings) -> list[int]:
        """Return the sizes of the fixed layers between the inputs and the units that learn."""
        return []

    def encode_targets(self, problem: Problem, settings: MethodSettings) -> Problem:
        if not problem.coding.classes and self.neuron_rule != rules.ADALINE:
            name, target = self.name_in_messages, problem.coding.target
            raise InputError(f"{name} learns classes, and {target} is a number. Adaline can fit one.")
        return problem.with_targets(0 if self.neuron_rule.thresholded else -1, 1, False)

    def first_state(self, problem: Problem, settings: MethodSettings) -> State:
        inputs, outputs = problem.train.inputs.shape[1], problem.train.targets.shape[1]
        alone = settings.updated({"hidden": 0, "output_activation": self.activation(outputs)})
        return initial_state(first_network(alone, inputs, outputs, settings.seed), problem)

    def restarted(self, first: State, problem: Problem, settings: MethodSettings) -> State:
        return initial_state(first.network, problem)

    def advance(
        self, state: State, problem: Problem, settings: MethodSettings, steps: int
    ) -> tuple[State, Curves]:
        curves = []
        with one_thread(), np.errstate(all="ignore"):  # overflow is how a run diverges
            while steps > 0 and not self.stop_reason(state, problem, settings):
                some, epoch = min(steps, len(problem.train) - state.position), state.epoch
                state = training.presented(self.neuron_rule, state, problem, settings, some)
                steps -= some
                if state.epoch > epoch:
                    curves.append(state.latest.scores)
        return state, np.array(curves).reshape(-1, 4)

    def with_network(
        self, state: State, network: Network, problem: Problem, settings: MethodSettings
    ) -> State:
        if len(network.layers) > 1 or network.layers[0].exists is not None:
            raise InputError(
                f"{self.name_in_messages} trains one whole layer, with no hidden units or pruned weights. "
                "Choose backpropagation as the method."
            )
        return super().with_network(state, network, problem, settings)

    def with_examples(self, state: State, problem: Problem, settings: MethodSettings) -> State:
        return replace(super().with_examples(state, problem, settings), memory={})

    def is_valid_state(self, state: State, problem: Problem, settings: MethodSettings) -> bool:
        networks = (state.network, state.latest.network, state.best.network)
        sizes = [problem.train.inputs.shape[1], *self.hidden_sizes(settings), problem.train.targets.shape[1]]
        shapes = [(units, sources + 1) for sources, units in pairwise(sizes)]
        try:
            last = LastStep.of(state)
            remembers = last is None or (
                last.before.shape == shapes[-1]
                and isinstance(last.place, int)
                and last.place >= 0
                and min(last.rate, last.decay) >= 0
            )
        except (TypeError, AttributeError):  # something is missing, or is of another kind
            return False
        return remembers and all([w.shape for w in each.weights] == shapes for each in networks)


class Hebb(SingleNeurons):
    neuron_rule = rules.HEBB
    name_in_messages = "Hebb's rule"
    # Uncentered inputs would teach it mostly their mean. Its error mostly measures its weights' size.
    defaults = MappingProxyType(
        {"hidden": 0, "scale": "standardize", "first_weights": "uniform", "weight_range": 0}
        | {"epochs": 10, "keep": "last"}
    )

    def defaults_for(self, problem: Problem, source: str) -> Mapping[str, Any]:
        """Return a rate at which an epoch, which adds up all examples, leaves outputs within about ±1."""
        return {"rate": _rounded(1 / (len(problem.train) * float(_squared_lengths(problem).mean())))}

    def ending(self, state: State, problem: Problem, settings: MethodSettings) -> str:
        if self.stop_reason(state, problem, settings) != "epochs" or settings.decay or state.epoch < 2:
            return ""
        return (
            f"Finished {state.epoch:,} epochs. Without decay Hebb's weights only grow, and in the end the "
            "error does too, so judge it by its accuracy."
        )


class Perceptron(SingleNeurons):
    neuron_rule = rules.PERCEPTRON
    name_in_messages = "The perceptron rule"
    why_unsolved = "the classes may not be linearly separable"
    defaults = MappingProxyType({"hidden": 0, "first_weights": "fan-in", "rate": 0.2, "epochs": 50})

    def activation(self, outputs: int) -> str:
        """Return softmax for several outputs, since of several threshold units none or two may fire."""
        return "threshold" if outputs == 1 else "softmax"

    def stop_reason(self, state: State, problem: Problem, settings: MethodSettings) -> str | None:
        right = state.epoch > 0 and not state.position and state.latest.scores.train_accuracy == 1
        return "solved" if right and not state.diverged else super().stop_reason(state, problem, settings)

    def epochs_to_solve(self, problem: Problem) -> int | None:
        """Return few epochs for a small problem, which is mostly solved long before its last one."""
        return 15 if len(problem.train) <= _FEW_EXAMPLES else None

    def ending(self, state: State, problem: Problem, settings: MethodSettings) -> str:
        epochs, kept = counted(state.epoch, "epoch"), ""
        if len(problem.validation) and settings.keep == "best" and state.best.epoch != state.epoch:
            kept = f" The weights of epoch {state.best.epoch:,} did best in validation, and are kept."
        reason = self.stop_reason(state, problem, settings)
        if reason == "solved" and not state.memory:  # the rule took no step to these weights
            return "Every training example is right."
        if reason == "solved":
            return f"Solved in {epochs}: every training example is right.{kept}"
        if reason == "epochs" and state.latest.scores.train_accuracy < 1:
            return f"Still making mistakes after {epochs}: {self.why_unsolved}.{kept}"
        return ""


class Adaline(SingleNeurons):
    neuron_rule = rules.ADALINE
    name_in_messages = "Adaline"
    defaults = MappingProxyType({"hidden": 0, "first_weights": "fan-in", "epochs": 50})

    def defaults_for(self, problem: Problem, source: str) -> Mapping[str, Any]:
        """Return a rate with η·|x|² ≤ 1. A step removes that share of the error, so above 2 it diverges."""
        squares = _squared_lengths(problem)
        share = 0.1 if len(squares) < 20 or problem.train.inputs.shape[1] > 20 else 0.02
        return {"rate": _rounded(min(share / float(squares.mean()), 1 / float(squares.max())))}


def _squared_lengths(problem: Problem) -> Floats:
    """Return |x|² of each training example, with the bias's input."""
    inputs = problem.train.inputs
    return np.asarray(1 + np.einsum("ij,ij->i", inputs, inputs, dtype=np.float64))


def _rounded(rate: float) -> float:
    return float(f"{rate:.1g}")
