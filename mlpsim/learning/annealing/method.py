"""Defines simulated annealing as a method, with backpropagation to finish if that is asked for."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.learning.annealing import memory
from mlpsim.learning.annealing.settings import AnnealingSettings
from mlpsim.learning.annealing.walk import walk
from mlpsim.learning.backprop import Backprop, engine
from mlpsim.learning.method_settings import MethodSettings
from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import Checkpoint, Curves, State, measure, without_losses, zero_steps
from mlpsim.learning.threads import one_thread
from mlpsim.network.network import Network
from mlpsim.network.settings import NetworkSettings

MANY_WEIGHTS = 1000
_SHARED = frozenset(
    {*NetworkSettings.controls(), "rate", "momentum", "l2", "seed"}
    | {"epochs", "keep", "patience", "target_error", "target_accuracy"}
) - {"error"}


class Annealing(Backprop):
    """It has the networks and stopping rules of backpropagation, but moves by random steps."""

    views = "annealing"
    trains_in_numpy = True
    has_backward_steps = has_diagnosis = follows_gradient = retrains_itself = learns_while_driving = False
    trains_autoencoders = False
    uses = _SHARED | frozenset(AnnealingSettings.controls())
    own_meanings = frozenset({"epochs"})

    def defaults_for(self, problem: Problem, source: str) -> Mapping[str, Any]:
        return {"epochs": 200}  # what the usual cooling takes, however long backpropagation would need

    def advance(
        self, state: State, problem: Problem, settings: MethodSettings, steps: int
    ) -> tuple[State, Curves]:
        rows = []
        with one_thread(), np.errstate(all="ignore"):
            while steps > 0 and anneals(state, settings) and not self.stop_reason(state, problem, settings):
                state = _annealed(state, problem, settings)
                rows.append(state.latest.scores)
                steps -= len(problem.train)
        curves = np.array(rows).reshape(-1, 4)
        if steps <= 0 or self.stop_reason(state, problem, settings):
            return state, curves
        # Settings that annealing hides must not act through the engine.
        plain = BackpropSettings().updated({key: getattr(settings, key) for key in _SHARED})
        finished, more = engine()(replace(state, memory={}), problem, plain, steps)
        return replace(finished, memory=memory.without_walker(state)), np.concatenate(
            [curves, without_losses(more)]
        )

    def with_network(
        self, state: State, network: Network, problem: Problem, settings: MethodSettings
    ) -> State:
        edited = super().with_network(state, network, problem, settings)
        return replace(edited, memory=memory.without_walker(state))

    def is_valid_state(self, state: State, problem: Problem, settings: MethodSettings) -> bool:
        return super().is_valid_state(replace(state, memory={}), problem, settings) and memory.is_valid(state)

    def status_text(self, state: State, problem: Problem, settings: MethodSettings) -> str:
        if not anneals(state, settings):
            return "Backpropagation is finishing from the best weights that annealing found."
        return warning(state) or "Annealing. The network shown is the best one found so far."

    def ending(self, state: State, problem: Problem, settings: MethodSettings) -> str:
        only_annealed = state.epoch <= (settings.backprop_after or state.epoch) and not state.diverged
        if only_annealed and state.epoch and warning(state):
            text = f"Stopped at epoch {state.epoch:,}."
            if len(problem.validation):
                text += f" Validation error was lowest at epoch {state.best.epoch:,}."
            return f"{text} {warning(state)}"
        return ""

    def milestones(self, state: State) -> list[tuple[int, str]]:
        trace = memory.trace(state)
        if len(trace) and trace[-1, 0] < state.epoch:
            return [(int(trace[-1, 0]), "backprop")]
        return []


def anneals(state: State, settings: MethodSettings) -> bool:
    """Return whether the next epoch is annealing's, rather than backpropagation's."""
    return settings.backprop_after is None or state.epoch < settings.backprop_after


def temperature(state: State, settings: MethodSettings) -> float:
    """Return the next epoch's temperature. Changing the setting in mid-run scales it, and so reheats."""
    return settings.temperature * memory.cooled(state)


def warning(state: State) -> str:
    count = state.network.weight_count
    text = f"Random steps suit {count:,} weights poorly: backpropagation is far quicker, and usually better."
    return text if count > MANY_WEIGHTS else ""


def _annealed(state: State, problem: Problem, settings: MethodSettings) -> State:
    heat = temperature(state, settings)
    done = walk(memory.walker(state), state.network, problem.train, settings, heat, state.epoch)
    latest = Checkpoint(state.epoch + 1, done.best, measure(done.best, problem))
    shares = done.accepted / settings.trials, done.uphill / settings.trials
    errors = measure(done.walker, problem).train_error, latest.scores.train_error
    status = memory.AnnealingStatus(latest.epoch, heat, *shares, *errors)
    kept = memory.after_epoch(state, done.walker, settings.cooling, status)
    best = latest if latest.scores.validation_error < state.best.scores.validation_error else state.best
    return State(done.best, zero_steps(done.best), 0, latest, best, memory=kept)
