"""Defines cascade correlation as a method: when it stops, its defaults, and what it says of itself."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.learning.cascade import growing, wiring
from mlpsim.learning.cascade.growth import CANDIDATES, Growth
from mlpsim.learning.cascade.phases import RULES
from mlpsim.learning.cascade.settings import CascadeSettings
from mlpsim.learning.method import Method
from mlpsim.learning.method_settings import MethodSettings
from mlpsim.learning.state import Curves, State
from mlpsim.learning.threads import one_thread
from mlpsim.network.network import Layer, Network

_SPIRALS = {"output_rate": 1, "candidate_rate": 100, "output_patience": 12, "unit_patience": None}
_EPOCHS_A_UNIT = 110
_MANY_EXAMPLES = 500
_LARGE_INPUTS = 12  # their mean squared length


class Cascade(Method):
    views = "cascade"
    why_no_error_surface = "This network gains weights as it grows, so its path lies on no one error surface."
    uses = frozenset({*CascadeSettings.controls(), "rule", "epochs", "keep", "seed"})
    defaults = MappingProxyType({"rule": "quickprop", "epochs": 100_000})
    own_meanings = frozenset({"rule", "epochs"})
    grows = True

    def defaults_for(self, problem: Problem, source: str) -> Mapping[str, Any]:
        if source in ("two-spirals", "xor") or source.startswith("parity-"):
            return _SPIRALS
        defaults: dict[str, float] = {}
        # At the published rate these candidates would seem to stall before they had begun to move.
        if len(problem.train) > _MANY_EXAMPLES or not problem.coding.classes:
            defaults["candidate_rate"] = 100
        if not problem.coding.classes:
            defaults["tolerance"] = 0.05
            # Nothing squashes a linear output, so a step too long for large inputs diverges.
            power = float(np.square(problem.train.inputs, dtype=np.float64).sum(axis=1).mean())
            if power > _LARGE_INPUTS:
                defaults["output_rate"] = float(f"{1 / power:.1g}")
        return defaults

    def encode_targets(self, problem: Problem, settings: MethodSettings) -> Problem:
        if settings.rule not in RULES:
            raise InputError(
                f"Cascade correlation cannot use {settings.rule}. "
                "Choose quickprop, Rprop or plain descent as the rule."
            )
        return problem.with_targets(0, 1, False)

    def first_state(self, problem: Problem, settings: MethodSettings) -> State:
        inputs, outputs = problem.train.inputs.shape[1], problem.train.targets.shape[1]
        weights = growing.drawn_weights((outputs, inputs + 1), inputs, settings, 0).astype(np.float32)
        layer = Layer(weights, "sigmoid" if problem.coding.classes else "linear", 0)
        with one_thread():
            return growing.state_from_network(Network(inputs, (layer,)), problem, settings, None)

    def restarted(self, first: State, problem: Problem, settings: MethodSettings) -> State:
        with one_thread():
            return growing.state_from_network(first.network, problem, settings, None)

    def advance(
        self, state: State, problem: Problem, settings: MethodSettings, steps: int
    ) -> tuple[State, Curves]:
        last = min(state.epoch - (-steps // len(problem.train)), settings.epochs)
        curves = [np.empty((0, 4))]
        with one_thread(), np.errstate(over="ignore", invalid="ignore"):
            while state.epoch < last and not self.stop_reason(state, problem, settings):
                state, more = growing.trained(state, problem, settings, last - state.epoch)
                curves.append(more)
        return state, np.concatenate(curves)

    def stop_reason(self, state: State, problem: Problem, settings: MethodSettings) -> str | None:
        growth = Growth.of(state)
        if state.diverged:
            return "diverged"
        if growth.worst < settings.tolerance:
            return "solved"
        if growth.stalled:
            idle = growth.units - _units(state.best.network)
            if len(problem.validation) and settings.unit_patience and idle >= settings.unit_patience:
                return "patience"
            if growth.units >= settings.max_units:
                return "max_units"
        return "epochs" if state.epoch >= settings.epochs else None

    def with_network(
        self, state: State, network: Network, problem: Problem, settings: MethodSettings
    ) -> State:
        """Train the outputs again, since any candidates were following an error that is gone."""
        if not wiring.is_cascade(network):
            raise InputError("Cascade correlation can only go on from a cascade of single units.")
        with one_thread():
            return growing.state_from_network(network, problem, settings, state)

    def with_examples(self, state: State, problem: Problem, settings: MethodSettings) -> State:
        """Train the outputs again. Earlier networks do not count as best, since they never met these."""
        return self.with_network(state, state.network, problem, settings)

    def is_valid_state(self, state: State, problem: Problem, settings: MethodSettings) -> bool:
        try:
            fitting = Growth.of(state).is_valid(state.network)
        except (TypeError, AttributeError, ValueError):  # something is missing, or of the wrong kind
            return False
        return fitting and wiring.is_cascade(state.network) and not state.position and settings.rule in RULES

    def expected_epochs(self, problem: Problem, settings: MethodSettings) -> int:
        return _EPOCHS_A_UNIT * (min(settings.max_units, 4 if len(problem.validation) else 14) + 1)

    def status_text(self, state: State, problem: Problem, settings: MethodSettings) -> str:
        growth = Growth.of(state)
        if growth.phase == CANDIDATES:
            who = f"{len(growth.pool)} candidates" if len(growth.pool) > 1 else "a candidate"
            winner = "The best" if len(growth.pool) > 1 else "It"
            return (
                f"Training {who} to covary with the remaining error. "
                f"{winner} becomes hidden unit {growth.units + 1}."
            )
        if not growth.units:
            return "Training the outputs on the inputs alone, until the error stalls."
        return f"Training the outputs until the error stalls, with {_counted(growth.units)} frozen."

    def ending(self, state: State, problem: Problem, settings: MethodSettings) -> str:
        units, best, kept = _counted(_units(state.network)), state.best, ""
        if len(problem.validation) and settings.keep == "best" and best.epoch != state.epoch:
            kept = f" The network of epoch {best.epoch:,}, with {_counted(_units(best.network))}, is kept."
        match self.stop_reason(state, problem, settings):
            case "solved":
                took = f" in {counted(state.epoch, 'epoch')}" if state.epoch else ""
                return (
                    f"Solved with {units}{took}: every training output is within "
                    f"{tolerance_text(problem, settings)} of its target.{kept}"
                )
            case "max_units":
                return f"Stopped at {units}. Raise Most units to grow on.{kept}"
            case "patience":
                idle = _counted(_units(state.network) - _units(best.network))
                return f"Stopped at {units}, since the last {idle} did not lower the validation error.{kept}"
            case "diverged":
                return (
                    f"Training diverged in epoch {state.epoch + 1:,}, so the weights of epoch "
                    f"{state.epoch:,} were kept. Try a lower output rate, standardized inputs or Rprop."
                )
        return ""

    def milestones(self, state: State) -> list[tuple[int, str]]:
        return [(epoch, f"h{unit + 1}") for unit, epoch in enumerate(Growth.of(state).installed.tolist())]


def tolerance_text(problem: Problem, settings: MethodSettings) -> str:
    """Return the tolerance in words. For a standardized number it is in standard deviations."""
    tolerance, spread = settings.tolerance, problem.coding.spread
    if not problem.coding.is_standardized:
        return f"{tolerance:g}"
    text = "1 standard deviation" if tolerance == 1 else f"{tolerance:g} standard deviations"
    if len(spread) == 1:
        text += f" ({tolerance * spread[0]:.3g} in {problem.coding.target})"
    return text


def _units(network: Network) -> int:
    return len(network.layers) - 1


def _counted(units: int) -> str:
    return counted(units, "hidden unit")
