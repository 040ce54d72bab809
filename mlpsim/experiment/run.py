"""One run of an experiment. Training makes a new Run and leaves the old one as it was."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from mlpsim.data.problem import Problem, Score
from mlpsim.errors import InputError
from mlpsim.experiment.experiment import Experiment
from mlpsim.experiment.history import History
from mlpsim.experiment.model import Model
from mlpsim.learning import backprop
from mlpsim.learning.state import State, limits, stop_reason
from mlpsim.network import randomness
from mlpsim.network.network import Network

MOST_EPOCHS_AT_ONCE = 100_000
# These decide where a run ends, not where it goes.
STOPPING_KEYS = ("epochs", "keep", "patience", "target_error", "target_accuracy")


class Change(NamedTuple):
    """A setting that was changed in the middle of a run."""

    epoch: int
    position: int
    key: str
    old: Any
    new: Any


@dataclass(frozen=True, eq=False)
class Run:
    experiment: Experiment
    problem: Problem
    state: State
    history: History
    changes: tuple[Change, ...] = ()

    @classmethod
    def start(cls, experiment: Experiment, problem: Problem) -> "Run":
        softmax = experiment.output_activation == "softmax"
        if experiment.cross_entropy and not problem.coding.classes:
            raise InputError("Softmax and cross-entropy need classes. A number needs linear outputs.")
        problem = problem.with_targets(*experiment.target_values, experiment.output_per_class or softmax)
        state = backprop.first_state(problem, experiment)
        return cls(experiment, problem, state, History.starting_at(state.latest.scores))

    @property
    def stop_reason(self) -> str | None:
        return stop_reason(self.state, limits(self.experiment, self.problem))

    @property
    def presented(self) -> int:
        """How many examples it has learned from, over all epochs."""
        return self.state.epoch * len(self.problem.train) + self.state.position

    @property
    def begun(self) -> bool:
        return self.presented > 0 or self.state.diverged

    @property
    def first_experiment(self) -> Experiment:
        """The settings it began with."""
        return self.experiment.updated({change.key: change.old for change in reversed(self.changes)})

    @property
    def keeps_best(self) -> bool:
        return self.experiment.keep == "best" and len(self.problem.validation) > 0

    @property
    def final_network(self) -> Network:
        """The one that is scored, exported and used to predict."""
        return self.state.best.network if self.keeps_best else self.state.network

    def model(self, network: Network | None = None) -> Model:
        problem, dataset = self.problem, self.problem.dataset
        network = network or self.final_network
        return Model(problem.scaling, network, problem.coding, dataset.input_names, dataset.image_size)

    def score(self, split: str) -> Score | None:
        part = self.problem.parts[split]
        return self.problem.score(part, self.final_network.outputs(part.inputs)) if len(part) else None

    def last_presented(self) -> int:
        """The dataset's row that the run learned from last."""
        rows = self.problem.train.rows
        epoch, position = divmod(max(self.presented - 1, 0), len(rows))
        if self.experiment.shuffle:
            position = randomness.shuffled(len(rows), self.experiment.seed, epoch)[position]
        return int(rows[position])

    def advanced(self, steps: int) -> "Run":
        """After `steps` more examples, rounded up to whole batches, or as far as it goes."""
        if self.stop_reason:
            return self
        steps = min(steps, MOST_EPOCHS_AT_ONCE * len(self.problem.train))
        state, curves = backprop.engine()(self.state, self.problem, self.experiment, steps)
        return replace(self, state=state, history=self.history.extended(curves))

    def finished(self, watch: Callable[["Run"], None] | None = None) -> "Run":
        """Trained until it stops. `watch` sees it about ten times a second."""
        run, steps = self, 100 * len(self.problem.train) if watch is None else len(self.problem.train)
        while run.stop_reason is None:
            began = time.perf_counter()
            run = run.advanced(steps)
            steps *= 4 if time.perf_counter() - began < 0.03 else 1
            if watch:
                watch(run)
        return run

    def with_live_settings(self, experiment: Experiment) -> "Run":
        """Goes on under other settings, and records where. Changes made at one place count as one."""
        changes, here = list(self.changes), (self.state.epoch, self.state.position)
        for key in experiment.differences(self.experiment) if self.begun else ():
            old, new = getattr(self.experiment, key), getattr(experiment, key)
            for earlier in [c for c in changes if (c.epoch, c.position, c.key) == (*here, key)]:
                changes.remove(earlier)
                old = earlier.old
            if old != new and key not in STOPPING_KEYS:
                changes.append(Change(*here, key, old, new))
        return replace(self, experiment=experiment, changes=tuple(changes))
