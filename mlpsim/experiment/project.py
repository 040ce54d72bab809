"""Defines a project: the open run, the one before it, any run beside it, and the notebook."""

from collections.abc import Callable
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
class Partner:
    """The run that trains side by side with the open one."""

    run: Run
    side: int  # 0 for A, on the left, and 1 for B
    future: Run | None = None  # as in Project

    @property
    def whole_run(self) -> Run:
        return self.future or self.run


@dataclass(frozen=True, eq=False)
class Project:
    run: Run
    ghost: Ghost | None = None
    test_looks: int = 0
    future: Run | None = None  # the whole run, while `run` is an earlier moment of it
    notebook: Notebook = field(default_factory=Notebook)
    partner: Partner | None = None
    # Stays until other data makes it another project.
    identity: object = field(default_factory=object, compare=False)

    @property
    def whole_run(self) -> Run:
        return self.future or self.run

    @property
    def open_side(self) -> int:
        """The place of the open run among `runs`."""
        return 1 - self.partner.side if self.partner else 0

    @property
    def runs(self) -> tuple[Run, ...]:
        """The open run alone, or the runs of sides A and B."""
        return self._by_side(self.run, self.partner.run) if self.partner else (self.run,)

    @property
    def whole_runs(self) -> tuple[Run, ...]:
        return self._by_side(self.whole_run, self.partner.whole_run) if self.partner else (self.whole_run,)

    @property
    def is_rewound(self) -> bool:
        """Whether an earlier epoch is on show. A side that had stopped by then is at its end all the same."""
        return self.runs != self.whole_runs

    def with_open_side(self, side: int) -> "Project":
        """Return the project in which the run of this side is the open one."""
        if self.partner is None or side == self.open_side:
            return self
        partner = Partner(self.run, self.open_side, self.future)
        return replace(self, run=self.partner.run, future=self.partner.future, partner=partner)

    def on_each_side(self, change: Callable[["Project"], "Project"]) -> "Project":
        """Return the project after a change to its open run has been made to each side in turn."""
        project = change(self)
        if project.partner is None:
            return project
        turned = project.with_open_side(project.partner.side)
        changed = change(turned)
        return project if changed is turned else changed.with_open_side(self.open_side)

    def without_partner(self) -> "Project":
        """Return the project with the open side alone. The other becomes the ghost and a listed run."""
        if self.partner is None:
            return self
        other, ghost = self.partner.whole_run, self.ghost
        if other.state.epoch and other.experiment.target == self.run.experiment.target:
            ghost = Ghost(other.first_experiment, other.history)
        notebook = self.notebook.with_run(other, needs_weights=True)
        return replace(self, partner=None, ghost=ghost, notebook=notebook)

    def at_epoch(self, epoch: int | None) -> "Project":
        """Return the project showing its runs as they were at that epoch. None means the present."""
        return self.on_each_side(lambda project: project._with_open_run_at(epoch))

    def _with_open_run_at(self, epoch: int | None) -> "Project":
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

    def continued_with_each(self, runs: tuple[Run, ...]) -> "Project":
        """Return the project with each of its runs continued, as `continued_with` does for the open one."""

        def continued(project: Project) -> Project:
            run = runs[project.open_side]
            return project if run is project.run else project.continued_with(run)

        return self.on_each_side(continued)

    def followed_by(self, run: Run, beside: Run | None = None) -> "Project":
        """Return the project with a new run. The old one stays as a ghost if it learned the same thing.

        `beside` is the run for the other side. Without it, a pair ends.
        """
        if run.state is self.run.state and run.problem is not self.run.problem:  # only the test set is new
            return self.continued_with(run)
        old = self.whole_run
        if old.experiment.source != run.experiment.source:
            return Project(run)
        ghost = Ghost(old.first_experiment, old.history) if old.state.epoch else self.ghost
        same_target = old.experiment.target == run.experiment.target
        notebook = self.notebook
        for left in self.whole_runs:
            if left is not beside:
                notebook = notebook.with_run(left)
        return replace(
            self,
            run=run,
            ghost=ghost if same_target else None,
            future=None,
            notebook=notebook,
            partner=Partner(beside, 1 - self.open_side) if beside else None,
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

    def _by_side(self, own: Run, other: Run) -> tuple[Run, Run]:
        return (other, own) if self.open_side else (own, other)
