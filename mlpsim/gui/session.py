"""What the window's parts share: the workspace, the threads that work on it, and the status text."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from mlpsim.data.dataset import Report
from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.experiment import pace
from mlpsim.experiment.outcome import caution, check_learns, first_step, outcome, safer_rate
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.sealed_test import TestCurve, compute_test_curve, have_same_past
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.experiment.setup.dropped_files import on_real_faces, preset_run
from mlpsim.experiment.setup.new_run import changed_run
from mlpsim.experiment.setup.new_test_set import with_test_examples
from mlpsim.experiment.setup.presets import preset
from mlpsim.experiment.side_by_side.differences import pair_status
from mlpsim.experiment.side_by_side.other_side import partner_beside
from mlpsim.experiment.what_if import is_instant, retrained
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.editor import Command, Editor, Notice
from mlpsim.gui.tasks import DRAG, Task, Tasks
from mlpsim.gui.trainer import Trainer
from mlpsim.learning.settings import MOST_EPOCHS
from mlpsim.settings import Effect

POLL_MILLISECONDS = 15
TRAINING_MILLISECONDS = 30  # more frames than this would only take time from the training


def preparation_label(changes: Mapping[str, Any]) -> str:
    """Return what the status line says while the data is prepared for these changes."""
    return "Finding the faces" if changes.get("fit") == "face" else "Preparing the data"


def _has_used_up_its_epochs(run: Run) -> bool:
    """Return whether more epochs would let the run go on. A committee's epochs are each member's."""
    return run.stop_reason == "epochs" and (run.method.grows or run.expected_epochs == run.experiment.epochs)


class Session(Editor, QObject):
    """The window's editor, with the threads that train, read and write.

    Those threads never change the workspace. On a timer, `poll` collects what they have done. It then emits
    `polled`, for controllers that work on the workspace in turn, and `changed` if there is news to show.
    """

    changed = Signal()
    polled = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        QObject.__init__(self, parent)
        Editor.__init__(self, workspace)
        self.trainer = Trainer(workspace)
        self.tasks = Tasks()
        self._status: tuple[str, Run | None] = ("", None)
        self._preset: tuple[str, Experiment] | None = None
        self._pending: tuple[Task, dict[str, Any]] | None = None
        # The window puts its question here. It gets the names of the work at stake, and how to go on.
        self.ask_before_losing: Callable[[list[str], Callable[[], object]], object] = lambda _, go_on: go_on()
        self.questions_asked = 0  # after one, a control may show a choice that the user took back
        self.real_faces: Run | None = None  # the latest run on any, for presets to go back to
        self._what_if: tuple[object, Run] | None = None  # the drag that what-if follows, and its latest run
        self._replay: tuple[Task, Run] | None = None  # the work on a test curve, and the run that it is of
        self._more_epochs = 0
        self._closed = False
        self._followed = workspace.run
        self._announced: tuple[object, ...] = ()
        self._timer = QTimer(self, interval=POLL_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.poll)

    def start(self) -> None:
        self.trainer.start()
        self._timer.start()

    def close(self) -> None:
        self._closed = True
        self._timer.stop()
        self.trainer.close()
        self.tasks.close()

    def poll(self) -> None:
        if failure := self.trainer.failure:
            self.trainer.failure = None
            if not isinstance(failure, InputError):
                raise failure
            self.notify(Notice(str(failure)))  # a script's own function has failed
        self.trainer.commit()
        self.attempt(partial(self.tasks.deliver, asking=QApplication.activeModalWidget() is not None))
        if self._closed:  # by what was delivered, such as the save before quitting
            return
        self._seek()
        self._work_on_test_curve()
        self.polled.emit()
        self.refresh_frame()
        running = self.trainer.running
        if (interval := TRAINING_MILLISECONDS if running else POLL_MILLISECONDS) != self._timer.interval():
            self._timer.setInterval(interval)
        task = self.tasks.current
        state = (
            self.frame,
            running,
            self.trainer.compiling,
            self.trainer.speed,
            self.tasks.is_busy(DRAG),
            self.notice,
            self._status,
            self.questions_asked,
        )
        if (*state, task, task and task.fraction) != self._announced:
            self._announced = (*state, task, task and task.fraction)
            self.changed.emit()

    @property
    def status(self) -> str:
        run, (news, about) = self.frame.run, self._status
        if self.trainer.running:
            if self.trainer.compiling:
                return "Compiling the fast engine. This takes a few seconds, the first time only."
            if self.frame.partner:
                return caution(run) or pair_status(self.frame.project.runs, is_training=True)
            doing = run.method.status_text(run.state, run.problem, run.experiment)
            return caution(run) or doing or f"Training. {pace.describe(self.trainer.speed, run)}."
        if about is run:
            return news
        if self.frame.project.is_rewound:
            epoch = max(each.state.epoch for each in self.frame.project.runs)
            return f"Looking back at epoch {epoch:,}. Train to branch off here, or return to the end."
        if "train" in self.workspace.locked:
            return "Training is locked until the walkthrough asks for it."
        if self.frame.partner:
            return caution(run) or pair_status(self.frame.project.runs, is_training=False)
        waiting = f"Paused at epoch {run.state.epoch:,}." if run.begun else "Ready. Press Train."
        return caution(run) or outcome(run) or waiting

    @property
    def preset(self) -> str | None:
        """The preset that the settings are those of."""
        return self._preset[0] if self._preset and self._preset[1] == self.frame.run.experiment else None

    @property
    def has_ended(self) -> bool:
        """Whether training has come to its end, on both sides if there is a pair."""
        return all(run.stop_reason and run.begun for run in self.frame.project.runs)

    @property
    def can_train_more(self) -> bool:
        runs = self.workspace.lockstep
        is_used_up = not runs.going and any(map(_has_used_up_its_epochs, runs.runs))
        return is_used_up and "epochs" not in self.workspace.locked

    def say(self, text: str) -> None:
        """Show a text in the status line, until the run changes."""
        self._status = text, self.workspace.run

    def notify(self, notice: Notice | None) -> None:
        super().notify(notice)
        if notice:  # even the same one again, since a control may show the value that was refused
            self.announce()

    def refresh_frame(self) -> None:
        """Take a new frame, and have the trainer go on from whatever was edited."""
        self.trainer.commit()
        if self.workspace.run is not self._followed:
            before, self._followed = self._followed, self.workspace.run
            self._react_to_training(before, self._followed)
        super().refresh_frame()

    def edit_latest(self, command: Command) -> bool:
        """Carry out a command that does not depend on which frame the user saw."""
        self.refresh_frame()
        return self.edit(self.frame, command)

    def write_file(self, path: Path, write: Callable[[], object], news: str = "") -> None:
        """Write a file in the background, and then say `news`, or else that it is saved."""
        self.tasks.write(f"Writing {path.name}", write, lambda _: self.say(news or f"Saved {path}."))

    def announce(self) -> None:
        """Have the window refreshed for a change that the session cannot see."""
        self._announced = ()

    def change(self, changes: Mapping[str, Any], gesture: object = None) -> None:
        """Change settings. A bad value raises InputError at once, and data is prepared in the background."""
        if self.workspace.effect_of(changes) < Effect.PREPARE:
            if gesture is not None and self._retrains_on_drag(gesture):
                self._retrain_for_drag(changes, gesture)
                return
            self.trainer.commit()
            self.workspace.change(changes, gesture)
            self.refresh_frame()
            self.notify(None)
            return
        project, base, changes = (
            self.workspace.project,
            self.workspace.run,
            self.workspace.holding_locked(changes),
        )
        if self._pending and self._pending[0] is self.tasks.current:
            changes = {**self._pending[1], **changes}

        def prepare(report: Report) -> tuple[Run, Run | None]:
            run = changed_run(base, changes, report)
            return run, None if run.state is base.state else partner_beside(project, run, report)

        def take(prepared: tuple[Run, Run | None]) -> None:
            run, beside = prepared
            self.workspace.open_side(project.open_side)
            if run.state is base.state and self.workspace.project.whole_run.problem is base.problem:
                self._take_test_examples(run)
                return
            meanwhile = self.workspace.run.experiment.differences(base.experiment)
            self.replace_run(
                changed_run(run, meanwhile), beside=beside if self.workspace.project.partner else None
            )

        task = self.tasks.read(preparation_label(changes), prepare, take)
        self._pending = task, dict(changes)

    def load(
        self,
        label: str,
        work: Callable[[Report], Run],
        then: Callable[[Run], object] | None = None,
        failed: Callable[[InputError], object] | None = None,
        asking: bool = True,
    ) -> None:
        """Prepare a run in the background, and replace the open one with it, as `replace_run` does."""
        self.tasks.read(label, work, lambda run: self.take_data(run, then, asking)).failed = failed

    def take_data(
        self,
        run: Run,
        then: Callable[[Run], object] | None = None,
        asking: bool = True,
        is_new_table: bool = False,
    ) -> None:
        """Replace the open run, and say what data the new one has."""

        def tell(run: Run) -> None:
            dataset, skipped = run.problem.dataset, len(run.problem.skipped)
            left_out = ""
            if skipped:
                left_out = f" {skipped:,} {'was' if skipped == 1 else 'were'} skipped: the Data tab says why."
            self.say(f"{dataset.title}: {len(dataset):,} examples.{left_out} {first_step(run)}")
            if then:
                then(run)

        self.replace_run(run, tell, asking, is_new_table)

    def replace_run(
        self,
        run: Run,
        then: Callable[[Run], object] | None = None,
        asking: bool = True,
        is_new_table: bool = False,
        beside: Run | None = None,
    ) -> None:
        """Ask first if the user's effort would be left behind. Other unsaved work is set aside."""
        workspace = self.workspace
        workspace.check_unlocked(*run.experiment.differences(workspace.run.experiment))

        def take() -> None:
            self.trainer.pause()
            before = workspace.project
            workspace.start(run, is_new_table=is_new_table, beside=beside)
            self._more_epochs = 0
            self.notify(None)
            if before.partner and not beside and before.identity is workspace.project.identity:
                self.notify(Notice("This run is on its own. Undo brings back the two side by side.", False))
            if then:
                then(run)
            for work in workspace.set_aside:
                if work.project is before and (before.notebook.records or work.unsaved_effort):
                    news = self._status[0] if self._status[1] is run else ""
                    self.say(f"{news} Your work on {work.title} is under File › Open recent.".strip())

        self.unless_losing(workspace.work.effort_lost_to(run) if asking else [], take)

    def load_pair(self, work: Callable[[Report], tuple[Run, Run]]) -> Task:
        """Prepare two runs in the background, and put them side by side."""

        def take(runs: tuple[Run, Run]) -> None:
            self.trainer.pause()
            self.workspace.start_pair(*runs)
            self._more_epochs = 0
            self.notify(None)

        self.workspace.check_unlocked("compare-with")
        return self.tasks.read("Preparing the two networks", work, take)

    def unless_losing(self, work: list[str], proceed: Callable[[], object]) -> None:
        """Go on if no work is named, and otherwise once the user has saved or discarded it."""
        if work:
            self.ask_before_losing(work, proceed)
            self.questions_asked += 1
        else:
            proceed()

    def load_preset(self, name: str) -> None:
        work = partial(preset_run, name, self.real_faces)
        self.load(f"Loading {preset(name).title}", work, lambda _: self.announce_preset(name))

    def announce_preset(self, name: str) -> None:
        self._preset = name, self.workspace.run.experiment
        self.say(f"{preset(name).about} {first_step(self.workspace.run)}")

    def train_or_pause(self) -> None:
        if self.trainer.running:
            self.trainer.pause()
        else:
            self.workspace.check_unlocked("train")
            self._prepare_to_train()
            self.trainer.train()

    def step(self, one_example: bool = False) -> None:
        self.workspace.check_unlocked("step")
        self._prepare_to_train(by=1)
        runs = self.workspace.lockstep
        by_example = one_example or pace.goes_by_example(self.trainer.speed, self.workspace.run)
        self.trainer.train(1 if by_example else runs.epoch_steps - runs.position)

    def step_until(self, done: Callable[[Run], bool]) -> None:
        """Train epoch by epoch at full speed, until `done` holds or the run ends."""
        self.workspace.check_unlocked("step")
        self.notify(None)
        self.trainer.train(until=done)

    def _seek(self) -> None:
        workspace = self.workspace
        if (epoch := workspace.sought) is None:
            return
        self.trainer.pause()
        workspace.sought, project, gesture = None, workspace.project, self._last_drag[0]

        def show(moment: Project) -> None:
            is_still_dragging = self._last_drag == (gesture, workspace.revision)
            workspace.show_moment(moment)
            if is_still_dragging:  # the rewinding is that drag's own edit, which only took a while
                self._last_drag = gesture, workspace.revision

        self.tasks.follow(DRAG, lambda _: project.at_epoch(epoch), show)

    def _work_on_test_curve(self) -> None:
        """Begin the work on a test curve that the user has asked for, or end work that is of no more use."""
        workspace = self.workspace
        if self._replay:
            task, run = self._replay
            is_outdated = not have_same_past(run, workspace.project.whole_run)
            if task.cancelled or is_outdated or not workspace.wants_test_curve:
                self.tasks.cancel_task(task)
                self._replay, workspace.wants_test_curve = None, False
        elif workspace.wants_test_curve and self.trainer.running:
            self.trainer.pause()
        elif workspace.wants_test_curve:
            run = workspace.project.whole_run
            work = partial(compute_test_curve, run)
            self._replay = self.tasks.begin("Computing the test curve", work, self._take_test_curve), run

    def _take_test_curve(self, curve: TestCurve) -> None:
        self._replay = None
        self.workspace.look_at_test_curve(curve)
        if curve.missing_epochs:
            missing = counted(curve.missing_epochs, "epoch")
            self.say(f"The test curve leaves out {missing} that could not be trained again exactly.")

    def _retrains_on_drag(self, gesture: object) -> bool:
        """Return whether this drag retrains the whole run. Once it does, it goes on doing so."""
        workspace = self.workspace
        allowed = workspace.display.what_if and "train" not in workspace.locked and not self.trainer.running
        return allowed and (is_instant(workspace.project) or self._what_if == (gesture, workspace.run))

    def _retrain_for_drag(self, changes: Mapping[str, Any], gesture: object) -> None:
        base = self.workspace.run
        self.workspace.check_unlocked(*changes)
        self._what_if = gesture, base

        def take(run: Run) -> None:
            if self._what_if == (gesture, self.workspace.run):  # or something else was done meanwhile
                partner = self.workspace.project.partner  # it stays as it is, to compare with
                self.workspace.start(run, gesture, beside=partner.whole_run if partner else None)
                self._what_if = gesture, run
                self.notify(None)

        self.tasks.follow(DRAG, partial(retrained, base, changes), take)

    def _take_test_examples(self, retested: Run) -> None:
        """Give the whole run the new test examples. It may have trained on while they were read."""
        self.workspace.rewind(None)
        self.workspace.intervene(lambda run: with_test_examples(run, retested.problem, retested.experiment))
        examples = counted(len(retested.problem.parts["test"]), "example")
        self.notify(Notice(f"The trained network is kept. The test set has {examples}.", trouble=False))

    def _prepare_to_train(self, by: int | None = None) -> None:
        """Once all runs have stopped, give more epochs to those that used them up, or else restart."""
        run = self.workspace.run
        check_learns(run)
        if self.workspace.display.split == "test":  # its weights would stay on show while others are trained
            self.workspace.show({"split": "validation"})
        if self.can_train_more:
            self._more_epochs = self._more_epochs or run.experiment.epochs or 100
            last_epochs = [
                min(each.state.epoch + (by or self._more_epochs), MOST_EPOCHS)
                if _has_used_up_its_epochs(each)
                else each.experiment.epochs
                for each in self.workspace.project.runs
            ]
            self.workspace.extend_runs(last_epochs)
        elif not self.workspace.lockstep.going:
            self.workspace.restart()
        self.notify(None)

    def _react_to_training(self, old: Run, new: Run) -> None:
        if on_real_faces(new):
            self.real_faces = new
        is_alone = self.workspace.project.partner is None  # of a pair, the table says which side diverged
        if is_alone and new.state.diverged and not old.state.diverged:
            rate = safer_rate(new)
            cure = "" if why_unused("rate", new) else f"Restart at rate {rate:g}"
            self.notify(Notice(outcome(new), True, cure, lambda: self._retry_at(rate)))
        one_by_one = new.presented == old.presented + 1 or pace.goes_by_example(self.trainer.speed, new)
        if one_by_one and new.presented > old.presented and new.problem is old.problem:
            self.workspace.select_example(new.last_presented())

    def _retry_at(self, rate: float) -> None:
        self.workspace.restart()
        self.change({"rate": rate})
        self.trainer.train()
