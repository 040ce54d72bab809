"""The open project, with the edits that a user can make to it, Undo, and what is saved."""

import copy
import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from mlpsim.data.settings import WITHOUT_FILES
from mlpsim.experiment.examples.painting import erased, painted
from mlpsim.experiment.notebook import Notebook
from mlpsim.experiment.on_display import ProjectOnDisplay
from mlpsim.experiment.project import Partner, Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import PATH_KEYS, changed_run
from mlpsim.experiment.side_by_side.differences import data_difference
from mlpsim.experiment.side_by_side.lockstep import Lockstep
from mlpsim.experiment.side_by_side.other_side import partner_beside, shared_changes
from mlpsim.experiment.user_work import Saved, UserWork, followed_by
from mlpsim.settings import Effect

MOST_UNDOS = 50
_REVISIONS = itertools.count()  # shared, so that no two workspaces ever have the same revision


class _UndoStep(NamedTuple):
    """The project before an edit. Undoing a live one puts back the settings but leaves the training done."""

    project: Project
    live: bool
    gesture: object = None


def _with_findings_of(left: Project, project: Project) -> Project:
    """Return `project` with what Undo does not take back: looks at the test set, studies and other runs."""
    notebook, first_states = left.notebook, [run.restore_points[0].state for run in project.runs]
    ends_pair = left.partner is not None and project.partner is None
    for run in left.whole_runs:
        if run.state.epoch and (ends_pair or run.restore_points[0].state not in first_states):
            notebook = notebook.with_run(run)
    return replace(project, test_looks=max(project.test_looks, left.test_looks), notebook=notebook)


def _layout(project: Project) -> list[object]:
    """Return each run's examples, and the layer sizes of each of its networks that can be on display."""
    return [
        (run.problem, run.state.network.sizes, run.state.latest.network.sizes, run.state.best.network.sizes)
        for run in project.runs
    ]


class Workspace(ProjectOnDisplay):
    """The open project with its Undo, selection and display options. Only one thread may change it.

    `revision` rises whenever what was drawn or computed earlier may refer to things that are gone: on
    opening, a new run, Undo, Redo and rewinding, and when the network's shape or the examples change.
    Plain training leaves it as it is.
    """

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        # Both go by a project's identity. They are replaced and never changed, so that copies can share them.
        self._saved: Mapping[object, Saved] = {}
        self._set_aside: Mapping[object, Project] = {}
        self.open(project)

    @property
    def lockstep(self) -> Lockstep:
        """The runs that train together. A step is one training example of the open run."""
        return Lockstep(self.project.runs, len(self.run.problem.train))

    @property
    def path(self) -> Path | None:
        """The project's file. Other data makes another project, which must not be saved over it unasked."""
        return self.work.saved.path

    @property
    def unsaved(self) -> bool:
        return self.project is not self.work.saved.project

    @property
    def work(self) -> UserWork:
        """The open project, and what its file holds of it."""
        return self._work_on(self.project)

    @property
    def set_aside(self) -> list[UserWork]:
        """The unsaved work that other data has replaced, the latest first."""
        works = map(self._work_on, reversed(list(self._set_aside.values())))
        return [work for work in works if work.unsaved]

    @property
    def unsaved_work(self) -> list[UserWork]:
        """All that closing the window would lose, beginning with the open project."""
        return [work for work in (self.work, *self.set_aside) if work.unsaved]

    @property
    def can_undo(self) -> bool:
        return bool(self._undos)

    @property
    def can_redo(self) -> bool:
        return bool(self._redos)

    def fingerprint(self) -> tuple[object, ...]:
        """Return a value that changes whenever there is something new to show."""
        return (
            self.revision,
            self.project,
            self.display,
            self._example,
            self.probe,
            self.example_filter,
            self.wants_test_curve,
            self.unit,
            self.path,
            self.unsaved,
            self.locked,
            self.can_undo,
        )

    def open(
        self, project: Project, path: Path | None = None, saved: bool = True, checksum: str | None = None
    ) -> None:
        """Replace the open project and its Undo. Work that was set aside stays so."""
        self.project, self.revision = project, next(_REVISIONS)
        self._saved = {key: each for key, each in self._saved.items() if key in self._set_aside}
        self._saved = {**self._saved, project.identity: Saved(project if saved else None, path, checksum)}
        self._discarded: Project | None = None
        self.forget_edits()
        self._forget_selection_and_looks()
        self.sought: int | None = None
        # A cut link's weight is zero in the network. What it was is kept here, in case it is joined again.
        self.weights_before_cut: dict[object, float] = {}

    def forget_edits(self) -> None:
        self._undos: list[_UndoStep] = []
        self._redos: list[_UndoStep] = []

    def copy(self) -> "Workspace":
        """Return a workspace with the same work, Undo and selection, to set aside or to try things on."""
        other = copy.copy(self)
        other.become(self)
        return other

    def become(self, other: "Workspace") -> None:
        """Take over everything that the other workspace holds."""
        own = {"revision": next(_REVISIONS), "_undos": [*other._undos], "_redos": [*other._redos]}
        vars(self).update(vars(other) | own)

    def holding_locked(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """Return `changes` with the locked settings added, so that those do not follow the data."""
        held = {
            key: value for key, value in self.run.experiment if key in self.locked - {*PATH_KEYS, "versus"}
        }
        return {**held, **changes}

    def mark_saved(self, project: Project, path: Path, checksum: str | None = None) -> None:
        """Record that the file holds this project, and therefore no other."""
        others = {key: each for key, each in self._saved.items() if each.path != path}
        self._saved = {**others, project.identity: Saved(project, path, checksum)}

    def allow_discarding(self) -> None:
        """Record the user's choice that the project, as it is, need not be kept when it is replaced."""
        self._discarded = self.project

    def return_to(self, work: UserWork) -> None:
        """Open work that was set aside, and set aside the open project in turn."""
        self._edit(work.project)
        self.revision = next(_REVISIONS)

    def effect_of(self, changes: Mapping[str, Any]) -> Effect:
        experiment = self.run.experiment
        return experiment.effect_of(experiment.updated(changes).differences(experiment))

    def change(self, changes: Mapping[str, Any], gesture: object = None) -> None:
        """Change settings. Successive changes with the same `gesture`, such as one drag, undo together."""
        live = self.effect_of(changes) == Effect.LIVE
        run = changed_run(self.run, self.holding_locked(changes))
        if run.experiment == self.run.experiment:
            return
        if live:
            runs = list(self.project.runs)
            if shared := shared_changes(self.project, run.experiment):
                runs = [changed_run(each, shared) for each in runs]
            runs[self.project.open_side] = run
            self._edit(self.project.continued_with_each(tuple(runs)), not self.project.is_rewound, gesture)
        else:
            self._edit(followed_by(self.project, run, partner_beside(self.project, run)), gesture=gesture)
            self.revision = next(_REVISIONS)

    def extend_runs(self, epochs: Sequence[int]) -> None:
        """Give each of the project's runs another last epoch, as one step to undo."""
        runs = zip(self.project.runs, epochs, strict=True)
        extended = tuple(changed_run(run, {"epochs": last}) for run, last in runs)
        self._edit(self.project.continued_with_each(extended), live=not self.project.is_rewound)

    def start(
        self, run: Run, gesture: object = None, is_new_table: bool = False, beside: Run | None = None
    ) -> None:
        """Take up a run that was prepared elsewhere. Each of one `gesture` replaces the one before it.

        Typed tables share one source, so only `is_new_table` tells that one begins another project.
        `beside` is the run for the other side. Without it, a pair ends.
        """
        again = gesture is not None and self._undos and self._undos[-1].gesture == gesture
        before = self._undos[-1].project if again else self._project_to_follow(run)
        self._edit(Project(run) if is_new_table else followed_by(before, run, beside), gesture=gesture)
        self.revision = next(_REVISIONS)

    def start_pair(self, first: Run, second: Run) -> None:
        """Put two runs side by side as A and B, open B, and show them."""
        self.check_unlocked("compare-with", *first.experiment.differences(self.run.experiment))
        project = followed_by(self.project, first, beside=second)
        self._edit(replace(project, partner=Partner(second, side=1)).with_open_side(1))
        self.revision, self._unit = next(_REVISIONS), None
        self.show({"tab": "train", "change_form": False})

    def open_side(self, side: int) -> None:
        """Make this side's run the open one, which the builder and the other tabs work on."""
        if side != self.project.open_side and self.project.partner:
            was_saved, self.revision = not self.unsaved, next(_REVISIONS)
            self._turn_to(side)
            if was_saved:
                self._count_as_saved()

    def on_side(self, side: int, command: Callable[["Workspace"], object]) -> None:
        """Open a side, and carry out a command on it."""
        self.open_side(side)
        command(self)

    def keep_side(self, side: int) -> None:
        """End the pair, and go on with the run of this side."""
        self.check_unlocked("keep-side")
        if self.project.partner:
            self.open_side(side)
            self._edit(self.project.without_partner())
            self.revision = next(_REVISIONS)

    def paint(self, brush: str, x: float, y: float, gesture: object = None) -> None:
        """Add a training example. Those of one `gesture`, such as a stroke, undo together."""
        self.check_unlocked("source")
        self._change_examples(lambda run: painted(run, brush, x, y), gesture)

    def erase(self, rows: Sequence[int], gesture: object = None) -> None:
        self.check_unlocked("source")
        self._change_examples(lambda run: erased(run, rows), gesture)

    def intervene(self, change: Callable[[Run], Run], gesture: object = None) -> None:
        """Change the run by hand, as one step to undo."""
        if (run := change(self.run)) is not self.run:
            self._edit(self.project.continued_with(run), gesture=gesture)
            self._revealed = None

    def note(self, change: Callable[[Notebook], Notebook]) -> None:
        """Change the list of runs or the studies."""
        self.project = replace(self.project, notebook=change(self.project.notebook))

    def rewind(self, epoch: int | None) -> None:
        """Show the run as it was at that epoch, or with None as it is. Nothing is lost until it forks."""
        self.sought = None
        self.show_moment(self.project.at_epoch(epoch))

    def seek(self, epoch: int) -> None:
        """Ask the window to rewind, which it does in the background."""
        self.sought = epoch

    def show_moment(self, moment: Project) -> None:
        """Show a result of `Project.at_epoch`, unless the run has become another meanwhile."""
        if moment.whole_runs == self.project.whole_runs and moment.runs != self.project.runs:
            was_saved, self.revision = not self.unsaved, next(_REVISIONS)
            moment = moment.with_open_side(self.project.open_side)
            self._set_project(
                replace(self.project, run=moment.run, future=moment.future, partner=moment.partner)
            )
            if was_saved:
                self._count_as_saved()

    def restart(self) -> None:
        self.check_unlocked("restart")
        if any(run.begun for run in self.project.whole_runs):
            run = self.run.restarted() if self.project.whole_run.begun else self.run
            self.start(run, beside=partner_beside(self.project, run))

    def new_weights(self) -> None:
        self.check_unlocked("new-weights")
        self.change({"seed": (self.run.experiment.seed + 1) % 2**32})

    def train(self, steps: int | None = None, watch: Callable[[Run], None] | None = None) -> None:
        """Train on this thread, for `steps` examples or until the runs stop. `watch` follows the latter."""
        base = self.lockstep
        self.commit_runs(base.runs, (base.finished(watch) if steps is None else base.advanced(steps)).runs)

    def commit(self, base: Run, advanced: Run) -> bool:
        """Take the training that went on from `base`. Return False if an edit has replaced that run."""
        runs = list(self.project.runs)
        runs[self.project.open_side] = advanced
        return self.run is base and self.commit_runs(self.project.runs, tuple(runs))

    def commit_runs(self, base: tuple[Run, ...], advanced: tuple[Run, ...]) -> bool:
        """Take the training of all the project's runs. Return False if an edit has replaced any of them."""
        if self.project.runs != base:
            return False
        if advanced != base and self.project.is_rewound:
            # Both sides fork, even one that has not moved yet, since it will.
            self._edit(self.project.on_each_side(lambda each: each.continued_with(advanced[each.open_side])))
        elif advanced != base:
            self._set_project(self.project.continued_with_each(advanced), is_training=True)
        return True

    def undo(self) -> None:
        self._undo_or_redo(self._undos, self._redos.append)

    def redo(self) -> None:
        self._undo_or_redo(self._redos, self._undos.append)

    def _count_as_saved(self) -> None:
        """Record that the project's file still holds it, after a change to what is on show alone."""
        moved = replace(self.work.saved, project=self.project)
        self._saved = {**self._saved, self.project.identity: moved}

    def _change_examples(self, change: Callable[[Run], Run], gesture: object) -> None:
        """Paint or erase examples, on both sides of a pair if they have the same ones."""
        runs = self.project.runs
        if len(runs) == 1 or data_difference(runs[0].problem, runs[1].problem):
            self.intervene(change, gesture)
        elif (changed := tuple(map(change, runs))) != runs:
            self._edit(self.project.continued_with_each(changed), gesture=gesture)
            self._revealed = None

    def _work_on(self, project: Project) -> UserWork:
        return UserWork(project, self._saved.get(project.identity, Saved()))

    def _project_to_follow(self, run: Run) -> Project:
        """Return the project that was set aside on the run's data, if it loses nothing, or the open one."""
        source = run.experiment.source
        if source not in (self.run.experiment.source, *WITHOUT_FILES):
            for work in self.set_aside:
                is_same_data = work.project.run.experiment.source == source
                if is_same_data and not (work.saved.path or work.effort_lost_to(run)):
                    return work.project
        return self.project

    def _edit(self, project: Project, live: bool = False, gesture: object = None) -> None:
        self.check_unlocked(*project.run.experiment.differences(self.run.experiment))
        if gesture is None or not self._undos or self._undos[-1].gesture != gesture:
            self._undos = [*self._undos, _UndoStep(self.project, live, gesture)][-MOST_UNDOS:]
        self._redos = []
        self._set_project(project)

    def _undo_or_redo(self, edits: list[_UndoStep], remember: Callable[[_UndoStep], None]) -> None:
        if not edits:
            return
        project, live, _ = edits.pop()
        if live:
            self.project = self.project.at_epoch(None)
        remember(_UndoStep(self.project, live))
        if live:
            runs = zip(self.project.runs, project.runs, strict=True)
            project = self.project.continued_with_each(
                tuple(now.with_live_settings(then.experiment) for now, then in runs)
            )
        elif project.identity is self.project.identity:
            project = _with_findings_of(self.project, project)
        elif self._set_aside.get(project.identity, project) is not project:
            project = _with_findings_of(self._set_aside[project.identity], project)
        self._set_project(project)
        self.revision = next(_REVISIONS)

    def _set_project(self, project: Project, is_training: bool = False) -> None:
        """Replace the project. Every change passes here, where work that it would lose is set aside."""
        if project.identity is not self.project.identity:
            set_aside = {key: each for key, each in self._set_aside.items() if key is not project.identity}
            if self.work.unsaved and self.project is not self._discarded:
                set_aside[self.project.identity] = self.project
            self._set_aside, self._discarded = set_aside, None
        old, new = self.run, project.run
        if new.problem.split is not old.problem.split:
            self._example, self._probe = None, None
        if _layout(project) != _layout(self.project):
            self.revision = next(_REVISIONS)
        if new.state.network.sizes != old.state.network.sizes and not is_training:
            self._unit = None
        self.project = project
