"""Simulated annealing as a method, with backpropagation to finish if that is asked for."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.learning.all_settings import LearningSettings
from mlpsim.learning.annealing import memory
from mlpsim.learning.annealing.settings import AnnealingSettings
from mlpsim.learning.annealing.walk import walk
from mlpsim.learning.backprop import Backprop, engine
from mlpsim.learning.settings import BackpropSettings
from mlpsim.learning.state import Checkpoint, Curves, State, measure
from mlpsim.learning.threads import one_thread
from mlpsim.network.network import Network
from mlpsim.network.settings import NetworkSettings

MANY_WEIGHTS = 1000
_SHARED = frozenset(
    {*NetworkSettings.controls(), "rate", "momentum", "l2", "seed"}
    | {"epochs", "keep", "patience", "target_error", "target_accuracy"}
) - {"error"}


class Annealing(Backprop):
    """The same networks and stopping rules as backpropagation, and another way to move."""

    views = "annealing"
    has_backward_steps = has_diagnosis = follows_gradient = retrains_itself = learns_while_driving = False
    uses = _SHARED | frozenset(AnnealingSettings.controls())
    own_meanings = frozenset({"epochs"})

    def defaults_for(self, problem: Problem, source: str) -> Mapping[str, Any]:
        return {"epochs": 200}  # what the usual cooling takes, however long backpropagation would need

    def advance(
        self, state: State, problem: Problem, settings: LearningSettings, steps: int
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
        return replace(finished, memory=memory.without_walker(state)), np.concatenate([curves, more])

    def with_network(
        self, state: State, network: Network, problem: Problem, settings: LearningSettings
    ) -> State:
        edited = super().with_network(state, network, problem, settings)
        return replace(edited, memory=memory.without_walker(state))

    def is_valid_state(self, state: State, problem: Problem, settings: LearningSettings) -> bool:
        return super().is_valid_state(replace(state, memory={}), problem, settings) and memory.fits(state)

    def status_text(self, state: State, problem: Problem, settings: LearningSettings) -> str:
        if not anneals(state, settings):
            return "Backpropagation is finishing from the best weights that annealing found."
        return warning(state) or "Annealing. The network on show is the best that the walk has met."

    def ending(self, state: State, problem: Problem, settings: LearningSettings) -> str:
        only_annealed = state.epoch <= (settings.backprop_after or state.epoch) and not state.diverged
        if only_annealed and state.epoch and warning(state):
            best = f" Validation error was lowest at epoch {state.best.epoch:,}."
            return f"Stopped at epoch {state.epoch:,}.{best * bool(len(problem.validation))} {warning(state)}"
        return ""

    def milestones(self, state: State) -> list[tuple[int, str]]:
        last = [int(epoch) for epoch in memory.trace(state)[-1:, 0]]
        return [(epoch, "backprop") for epoch in last if epoch < state.epoch]


def anneals(state: State, settings: LearningSettings) -> bool:
    """Whether the next epoch is annealing's, rather than backpropagation's."""
    return settings.backprop_after is None or state.epoch < settings.backprop_after


def temperature(state: State, settings: LearningSettings) -> float:
    """That of the next epoch. Changing the setting in mid-run scales it, which is how to reheat."""
    return settings.temperature * memory.cooled(state)


def warning(state: State) -> str:
    count = state.network.weight_count
    text = f"Blind steps suit {count:,} weights poorly: backpropagation is far quicker, and usually better."
    return text if count > MANY_WEIGHTS else ""


def _annealed(state: State, problem: Problem, settings: LearningSettings) -> State:
    heat = temperature(state, settings)
    done = walk(memory.walker(state), state.network, problem.train, settings, heat, state.epoch)
    latest = Checkpoint(state.epoch + 1, done.best, measure(done.best, problem))
    shares = done.accepted / settings.trials, done.uphill / settings.trials
    errors = measure(done.walker, problem).train_error, latest.scores.train_error
    return State(
        done.best,
        [np.zeros_like(weights) for weights in done.best.weights],
        0,
        latest,
        latest if latest.scores.validation_error < state.best.scores.validation_error else state.best,
        memory=memory.after_epoch(
            state, done.walker, settings.cooling, memory.AnnealingStatus(latest.epoch, heat, *shares, *errors)
        ),
    )
