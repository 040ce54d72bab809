"""One run of an experiment. Training makes a new Run and leaves the old one as it was."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from mlpsim.data.problem import Problem, Score
from mlpsim.errors import InputError
from mlpsim.experiment.examples.edits import with_edit_noted
from mlpsim.experiment.history import History
from mlpsim.experiment.prediction.model import Model
from mlpsim.experiment.prediction.provenance import Provenance, RunProvenance
from mlpsim.experiment.restore_points import RestorePoint, added
from mlpsim.experiment.settings import Experiment
from mlpsim.learning import minimized_error, stopwatch
from mlpsim.learning.method import Method
from mlpsim.learning.methods import METHODS
from mlpsim.learning.state import Curves, State
from mlpsim.learning.threads import one_thread
from mlpsim.network import randomness
from mlpsim.network.network import Network

MOST_EPOCHS_AT_ONCE = 100_000
# These decide where a run ends, not where it goes.
STOPPING_KEYS = ("epochs", "keep", "patience", "target_error", "target_accuracy")
NEVER_STOPPING = {"patience": None, "target_error": None, "target_accuracy": None}  # before the last epoch
EXAMPLES_CHANGED = "examples changed"  # the one intervention that leaves the weights alone


class Change(NamedTuple):
    """A setting that was changed in the middle of a run."""

    epoch: int
    position: int
    key: str
    old: Any
    new: Any


class Intervention(NamedTuple):
    """Something else that the user did in the middle of a run."""

    epoch: int
    position: int
    text: str


class TrainedStretch(NamedTuple):
    """What one call of training gives."""

    state: State
    curves: Curves
    time_taken: stopwatch.TimeTaken


Train = Callable[[State, Problem, Experiment, int], TrainedStretch]


def train_here(state: State, problem: Problem, experiment: Experiment, steps: int) -> TrainedStretch:
    """Train for `steps` examples in this thread."""
    processor_time, began = stopwatch.now(), time.perf_counter()
    after, curves = METHODS[experiment.method].advance(state, problem, experiment, steps)
    taken = stopwatch.TimeTaken(stopwatch.now() - processor_time, time.perf_counter() - began)
    return TrainedStretch(after, curves, taken)


@dataclass(frozen=True, eq=False)
class Run:
    experiment: Experiment
    problem: Problem
    state: State
    history: History
    changes: tuple[Change, ...]
    interventions: tuple[Intervention, ...]
    restore_points: tuple[RestorePoint, ...]
    seconds: float = 0.0  # spent on training, pauses and compiling aside
    inherited: Provenance | None = None  # what the model file with the first weights remembers of its data

    @classmethod
    def start(cls, experiment: Experiment, problem: Problem) -> "Run":
        method = METHODS[experiment.method]
        if problem.coding.reconstructs and not method.trains_autoencoders:
            raise InputError(
                f"{method.title} cannot train an autoencoder. Use backpropagation, or a label as the target."
            )
        problem = method.encode_targets(problem, experiment)
        return cls.start_from(experiment, problem, method.first_state(problem, experiment))

    @classmethod
    def start_from(
        cls, experiment: Experiment, problem: Problem, state: State, inherited: Provenance | None = None
    ) -> "Run":
        first = RestorePoint(state, experiment, problem, forced=True)
        losses = None
        if METHODS[experiment.method].records_losses(experiment):
            with one_thread():
                losses = minimized_error.measure_losses(state.latest.network, problem, experiment)
        history = History.starting_at(state.latest.scores, losses)
        return cls(experiment, problem, state, history, (), (), (first,), inherited=inherited)

    @property
    def method(self) -> Method:
        return METHODS[self.experiment.method]

    @property
    def stop_reason(self) -> str | None:
        return self.method.stop_reason(self.state, self.problem, self.experiment)

    @property
    def expected_epochs(self) -> int:
        expected = self.method.expected_epochs(self.problem, self.experiment)
        return min(expected, self.experiment.epochs) if self.method.grows else expected

    @property
    def features(self) -> list[str] | None:
        """The inputs that the kept network uses, if the method chooses among them."""
        chosen = self.method.chosen_inputs(self.state, self.final_network)
        return None if chosen is None else [self.model().scaled_names[place] for place in chosen]

    @property
    def place(self) -> tuple[int, int]:
        """The epoch that the run has reached, and its position in the next one."""
        return self.state.epoch, self.state.position

    @property
    def presented(self) -> int:
        """How many examples the run has learned from, over all epochs."""
        return self.state.epoch * len(self.problem.train) + self.state.position

    @property
    def begun(self) -> bool:
        return self.presented > 0 or self.state.diverged

    @property
    def has_weights_set_by_hand(self) -> bool:
        """Whether the user edited, wired, pruned or taught the weights, which no settings repeat."""
        return any(intervention.text != EXAMPLES_CHANGED for intervention in self.interventions)

    @property
    def first_experiment(self) -> Experiment:
        """The settings that the run began with."""
        first = {change.key: change.old for change in reversed(self.changes)}
        return self.experiment.updated(first) if first else self.experiment

    @property
    def has_own_loss(self) -> bool:
        """Whether training minimizes another error than the squared one, and so records `History.losses`."""
        differs = minimized_error.differs_from_squared(self.problem, self.experiment)
        return self.method.records_losses(self.experiment) and differs

    @property
    def loss_name(self) -> str:
        """The name of the error that `Evaluation.loss` gives, such as "cross-entropy"."""
        return (
            minimized_error.loss_name(self.problem, self.experiment) if self.has_own_loss else "squared error"
        )

    @property
    def keeps_best(self) -> bool:
        return self.experiment.keep == "best" and len(self.problem.validation) > 0

    @property
    def final_network(self) -> Network:
        """The network that is scored, exported and used to predict."""
        return self.state.best.network if self.keeps_best else self.state.network

    def model(self, network: Network | None = None) -> Model:
        problem, dataset = self.problem, self.problem.dataset
        return Model(
            problem.scaling,
            network or self.final_network,
            problem.coding,
            dataset.input_names,
            dataset.image_size,
            dataset.schema,
            header=dataset.table is None or dataset.table.header,
            settings=dict(self.experiment),
            provenance=RunProvenance(
                problem, self.inherited, has_learned=self.begun or bool(self.interventions)
            ),
        )

    def score(self, split: str) -> Score | None:
        part = self.problem.parts[split]
        return self.problem.score(part, self.final_network.outputs(part.inputs)) if len(part) else None

    def last_presented(self) -> int:
        """Return the dataset's row that the run learned from last."""
        rows = self.problem.train.rows
        epoch, position = divmod(max(self.presented - 1, 0), len(rows))
        if self.experiment.shuffle:
            position = randomness.shuffled(len(rows), self.experiment.seed, epoch)[position]
        return int(rows[position])

    def advanced(self, steps: int, train: Train = train_here) -> "Run":
        """Return the run after `steps` more examples, rounded up to whole batches, or where it stops."""
        if self.stop_reason:
            return self
        steps = min(steps, MOST_EPOCHS_AT_ONCE * len(self.problem.train))
        state, curves, time_taken = train(self.state, self.problem, self.experiment, steps)
        restore_points = self.restore_points
        if state.epoch > restore_points[-1].state.epoch and not state.diverged:
            restore_points = added(restore_points, RestorePoint(state, self.experiment, self.problem))
        return replace(
            self,
            state=state,
            history=self.history.extended(curves),
            restore_points=restore_points,
            seconds=time_taken.added_to(self.seconds),
        )

    def finished(self, watch: Callable[["Run"], None] | None = None) -> "Run":
        """Return the run trained until it stops. `watch` is called with it many times a second."""
        run, steps = self, len(self.problem.train)
        while run.stop_reason is None:
            began = time.perf_counter()
            run = run.advanced(steps)
            took = time.perf_counter() - began
            if took < 0.008:  # each stretch leaves a restore point, so short ones rewind quickly
                steps *= 8 if took < 0.001 else 2
            if watch:
                watch(run)
        return run

    def with_live_settings(self, experiment: Experiment) -> "Run":
        """Return the run under other settings, and record where. Changes at one place count as one."""
        changes = list(self.changes)
        for key in experiment.differences(self.experiment) if self.begun else ():
            old, new = getattr(self.experiment, key), getattr(experiment, key)
            for earlier in [c for c in changes if (c.epoch, c.position, c.key) == (*self.place, key)]:
                changes.remove(earlier)
                old = earlier.old
            if old != new and key not in STOPPING_KEYS:
                changes.append(Change(*self.place, key, old, new))
        run = replace(self, experiment=experiment, changes=tuple(changes))
        if not self.begun and experiment.cross_entropy != self.experiment.cross_entropy:
            # The curve's first point is measured again, by the error that is now to be minimized.
            run = replace(run, history=Run.start_from(experiment, self.problem, self.state).history)
        if experiment.differences(self.experiment).keys() <= {*STOPPING_KEYS}:
            return run
        return run._with_restore_points(self)

    def restarted(self) -> "Run":
        """Return a new run from the same first weights, even if they were imported or set by hand."""
        state = self.method.restarted(self.restore_points[0].state, self.problem, self.experiment)
        return Run.start_from(self.experiment, self.problem, state, self.inherited)

    def with_examples(self, problem: Problem) -> "Run":
        """Return the run going on with other examples, which are scaled and coded as before."""
        problem = replace(problem, dataset=with_edit_noted(self.problem.dataset, problem.dataset))
        state = self.method.with_examples(self.state, problem, self.experiment)
        return self.intervened(EXAMPLES_CHANGED, state, problem)

    def with_network(self, text: str, network: Network) -> "Run":
        """Return the run going on from pruned or edited weights."""
        state = self.method.with_network(self.state, network, self.problem, self.experiment)
        return self.intervened(text, state)

    def intervened(self, text: str, state: State, problem: Problem | None = None) -> "Run":
        """Return the run going on from a state that the user made, and record where."""
        problem = problem or self.problem
        intervention = Intervention(state.epoch, state.position, text)
        interventions = self.interventions
        if intervention not in interventions:
            interventions += (intervention,)
        if not self.begun:
            fresh = Run.start_from(self.experiment, problem, state, self.inherited)
            return replace(fresh, interventions=interventions)
        after = replace(self, problem=problem, state=state, interventions=interventions)
        return after._with_restore_points(self)

    def _with_restore_points(self, before: "Run") -> "Run":
        """Return the run with restore points just before and just after what the user did."""
        points = self.restore_points
        if points[-1].place != before.place and not before.state.position:
            points = added(points, RestorePoint(before.state, before.experiment, before.problem))
        points = added(points, RestorePoint(self.state, self.experiment, self.problem, forced=True))
        return replace(self, restore_points=points)
