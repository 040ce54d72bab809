"""Defines a project: the open run, the one before it, and the notebook."""

from dataclasses import dataclass, field, replace

from mlpsim.data.problem import Score
from mlpsim.errors import InputError
from mlpsim.experiment.history import History
from mlpsim.experiment.notebook import Notebook
from mlpsim.experiment.rewinding import rewound
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment


@dataclass(frozen=True, eq=False)
class Ghost:
    """The settings and curves of the run before this one, which are drawn faintly behind its own."""

    experiment: Experiment
    history: History


@dataclass(frozen=True, eq=False)
class Project:
    run: Run
    ghost: Ghost | None = None
    test_looks: int = 0
    future: Run | None = None  # the whole run, while `run` is an earlier moment of it
    notebook: Notebook = field(default_factory=Notebook)
    # Stays until other data makes it another project.
    identity: object = field(default_factory=object, compare=False)

    @property
    def whole_run(self) -> Run:
        return self.future or self.run

    def at_epoch(self, epoch: int | None) -> "Project":
        """Return the project showing the run as it was at that epoch. None means the present."""
        whole = self.whole_run
        then = whole if epoch is None else rewound(whole, epoch, self.run)
        if then is self.run:
            return self
        return replace(self, run=then, future=None if then is whole else whole)

    def continued_with(self, run: Run) -> "Project":
        """Return the project with its run taken further or changed. From an earlier epoch, it forks."""
        if not self.future:
            return replace(self, run=run)
        ghost = Ghost(self.future.first_experiment, self.future.history)
        return replace(self, run=run, ghost=ghost, future=None, notebook=self.notebook.with_run(self.future))

    def followed_by(self, run: Run) -> "Project":
        """Return the project with a new run. The old one stays as a ghost if it learned the same thing."""
        if run.state is self.run.state and run.problem is not self.run.problem:  # only the test set is new
            return self.continued_with(run)
        old = self.whole_run
        if old.experiment.source != run.experiment.source:
            return Project(run)
        ghost = Ghost(old.first_experiment, old.history) if old.state.epoch else self.ghost
        same_target = old.experiment.target == run.experiment.target
        return Project(
            run,
            ghost if same_target else None,
            self.test_looks,
            notebook=self.notebook.with_run(old),
            identity=self.identity,
        )

    def tested(self) -> tuple["Project", Score]:
        """Return the project with one more look counted, and the test score."""
        score = self.run.score("test")
        if score is None:
            raise InputError("There are no test examples. Give the test set a share of the split.")
        return self.with_another_look(), score

    def with_another_look(self) -> "Project":
        """Return the project with one more look at the test set counted."""
        return replace(self, test_looks=self.test_looks + 1)
