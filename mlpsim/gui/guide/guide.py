"""Runs a walkthrough in the window: sets the user's work aside, moves between steps, and keeps progress."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from mlpsim.data.dataset import Report
from mlpsim.data.download import CMU_FACES, DOWNLOADS
from mlpsim.errors import InputError
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.dropped_files import preset_run
from mlpsim.experiment.setup.presets import FIRST_PRESET
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.app.preferences import MOST_RECENT, Preferences
from mlpsim.gui.editor import Notice
from mlpsim.gui.guide.solution_player import SolutionPlayer
from mlpsim.gui.guide.watcher import FileWatcher
from mlpsim.gui.session import Session
from mlpsim.gui.tasks import Task
from mlpsim.storage.projects.project_file import SUFFIX, open_project, save_project
from mlpsim.walkthroughs.controls import lockable
from mlpsim.walkthroughs.course import TOUR, course
from mlpsim.walkthroughs.labs.lab_file import unpack_lab
from mlpsim.walkthroughs.player import Player, Preparation
from mlpsim.walkthroughs.progress import ProgressFile, load_progress, progress_path
from mlpsim.walkthroughs.reading import read_walkthrough
from mlpsim.walkthroughs.snapshots import SnapshotStore
from mlpsim.walkthroughs.staging import PreparedStep, StepPreparer, plain_id

_NOTICEABLE_SECONDS = 0.15
_TYPING_MILLISECONDS = 1000


class Guide(QObject):
    """Plays a walkthrough in the session's workspace, and holds the user's own work meanwhile."""

    # It comes before the work is copied or replaced, for what moves by a timer of its own.
    about_to_replace_work = Signal()

    def __init__(self, session: Session, preferences: Preferences) -> None:
        super().__init__(session)
        self._session, self._preferences, self._workspace = session, preferences, session.workspace
        self.player: Player | None = None
        self._own_work: Workspace | None = None  # the user's work, while a walkthrough has the workspace
        self._solution: SolutionPlayer | None = None
        self._watcher = FileWatcher(self._reload, self)
        self._observed: tuple[object, ...] = ()
        self._stored = ""
        self._file: ProgressFile | None = None
        self._store_timer = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._store_timer.timeout.connect(self._store)
        self._preparation: tuple[Task | None, float] = None, 0.0
        self.setting_up = False  # whether a step has been in preparation for a noticeable time
        session.polled.connect(self._observe)

    @property
    def spotlight(self) -> list[str]:
        """The names of the controls that the step points at, until its task is done."""
        player = self.player
        if not player or player.record.task.done:
            return []
        held_back = self._workspace.locked - player.step.locked  # until the prediction is made
        return [name for name in player.step.block.spotlight if name not in held_back]

    @property
    def controls_in_use(self) -> frozenset[str] | None:
        """The settings to which the builder folds down, or None if the step leaves most of them unlocked."""
        if not self.player:
            return None
        step, settings = self.player.step, frozenset(Experiment.controls())
        unlocked = settings - step.locked
        if 2 * len(unlocked) > len(settings) or "builder" in step.block.spotlight:
            return None
        return unlocked | (settings & {*step.block.spotlight})

    @property
    def needs_student_id(self) -> bool:
        """Whether the open lab waits for the id from which it draws its seeds."""
        player = self.player
        return player is not None and player.walkthrough.has_student_seeds and not player.progress.student_id

    def workspace_for(self, player: Player | None) -> Workspace:
        """Return the workspace that now has the work that was open under `player`, for a late save."""
        if player is self.player:
            return self._workspace
        return self._own_work if player is None and self._own_work else self._workspace.copy()

    def welcome(self) -> None:
        """Offer the tour at the first launch, and the real faces too if they are not at hand."""
        if self._preferences.welcomed:
            return
        text, faces = "New here? Press Train, or take a short tour of the window.", None
        if not DOWNLOADS[CMU_FACES].cached:
            text, faces = (
                f"{text} These faces are drawings, not photos.",
                ("Download real faces", self._download_faces),
            )
        tour = course()[TOUR].path
        self._session.notify(
            Notice(text, False, "Take the tour", lambda: self.start(tour), self._mark_welcomed, faces)
        )

    def open_lab(self, path: Path) -> None:
        """Unpack a lab, and open it where the student left off."""
        self._session.tasks.read(f"Unpacking {path.name}", lambda _: unpack_lab(path), self.start)

    def begin_as(self, student_id: str) -> None:
        """Begin the open lab with the seeds of this student."""
        if self.player and plain_id(student_id):
            self.start(self.player.walkthrough.path, afresh=True, student_id=student_id.strip())

    def start(self, path: Path, afresh: bool = False, student_id: str = "") -> None:
        """Open a walkthrough where the student left off, or with `afresh` at its beginning.

        A lab that draws its seeds from an id begins afresh with `student_id`, or else asks for the id again.
        """
        path = path.absolute()
        if self.player and self.player.walkthrough.path == path and not afresh:
            return
        own_run = self._session.real_faces
        is_open = self.player is not None and self.player.walkthrough.path == path
        # The file may lack the last moments of the open walkthrough, such as a press of Show me.
        latest = self.player.progress.model_copy(deep=True) if self.player and is_open else None
        self._mark_welcomed()
        self._watcher.watch(path, *([self.player.walkthrough.path] if self.player else []))

        def read(report: Report) -> tuple[ProgressFile, Player, PreparedStep]:
            stored = load_progress(path)
            file = ProgressFile(path, stored)
            walkthrough, progress = read_walkthrough(path), (latest or stored)
            if afresh:
                progress = progress.begun_afresh()
                if walkthrough.has_student_seeds:
                    progress.student_id = student_id
            snapshots = SnapshotStore(progress_path(path, ".snapshots"))
            snapshots.remove_old_files(in_use=stored.snapshots_in_use())
            preparer = StepPreparer.for_student(walkthrough, progress.student_id, own_run)
            # A player does not touch its workspace until it arrives at a step, on the window's thread.
            player = Player(preparer, self._workspace, progress, snapshots)
            if progress.saved_for == player.walkthrough.step_fingerprint(player.index):
                with suppress(InputError):  # the solutions lead to the step as well
                    saved = Workspace(open_project(progress_path(path, SUFFIX)))
                    return file, player, player.preparer.resumed(player.index, saved)
            return file, player, player.preparation_by_solutions(player.index)(report)

        def take(prepared: tuple[ProgressFile, Player, PreparedStep]) -> None:
            self._close_walkthrough()
            self._file, player, prepared_step = prepared
            self._stored = ""
            self._stop_moving()
            self._own_work = self._workspace.copy()
            self._watcher.watch(path)
            self._remember(path)
            self._enter_step(player, prepared_step)

        self._session.tasks.read("Opening the walkthrough", read, take)

    def leave(self) -> None:
        """Keep the student's place and work, and bring back what was open before."""
        self._watcher.watch()
        self._close_walkthrough()

    def finish(self) -> None:
        """Leave after the last step. A lab's student is reminded that this hands nothing in."""
        walkthrough = self.player.walkthrough if self.player else None
        self.leave()
        if walkthrough and walkthrough.is_student_copy:
            text = "Finishing does not hand the lab in. Save its hand-in, and give that file to your teacher."
            self._session.notify(Notice(text, False, "Back to the lab", lambda: self.start(walkthrough.path)))

    def go_to(self, index: int) -> None:
        player = self.player
        if not player or index == player.index or self.needs_student_id:
            return
        self._stop_moving()
        self._session.attempt(lambda: self._prepare_step(player, player.preparation_for(index)))

    def move(self, direction: int) -> None:
        """Go to the nearest step that is open, after this one (1) or before it (-1)."""
        player = self.player
        if not player or self.needs_student_id or (index := player.nearest_open_step(direction)) is None:
            return
        why_closed = player.why_closed(player.index + direction)

        def explain_skipped_steps() -> None:
            if why_closed:
                self._session.notify(Notice(why_closed, trouble=False))

        self._stop_moving()
        self._prepare_step(player, player.preparation_for(index), explain_skipped_steps)

    def reset_step(self) -> None:
        if player := self.player:
            self._prepare_step(player, player.fresh_preparation_for(player.index), player.reopen_task)

    def show_me(self) -> None:
        if not (player := self.player) or player.walkthrough.is_student_copy:
            return
        if player.waiting == "ask":
            self.act(player.show_answer)
        elif player.waiting == "task" and (task := player.step.task):

            def perform() -> None:
                player.begin_showing()
                self._solution = SolutionPlayer(self._session, task.solution)

            self._stop_moving()
            self._prepare_step(player, player.preparation_for_solution(), perform)

    def click_forward(self) -> None:
        """Do what comes next in a lecture. Whatever this settles is recorded as shown, not as passed."""
        player = self.player
        if not player or self._is_preparing or self.needs_student_id:
            return
        if player.walkthrough.is_student_copy:  # It has nothing to show, so the key only turns the page.
            self.move(1)
        elif player.waiting == "predict":
            self.act(player.pass_over_prediction)
        elif player.showing:
            self._skip_to_end_of_solution(player)
        elif player.waiting:
            self.show_me()
        else:
            self.move(1)

    def click_back(self) -> None:
        """Go to the step before this one, in a lecture."""
        self.move(-1)

    def check(self) -> None:
        if (player := self.player) and not self._solution:
            self.act(lambda: player.observe(asked=True))

    def act(self, command: Callable[[], object]) -> None:
        """Call a command that changes the student's record, and store the record."""
        locked = self._workspace.locked
        command()
        if self.needs_student_id:
            self._workspace.locked = frozenset(lockable())
        if self._workspace.locked != locked:  # a notice that something is locked would now be wrong
            self._session.notify(None)
        self._store()
        self._session.announce()

    def store_soon(self) -> None:
        """Store the student's record in a moment, so that typing does not write the file for each key."""
        if not self._store_timer.isActive():
            self._store_timer.start()

    @property
    def _is_preparing(self) -> bool:
        task = self._preparation[0]
        return task is not None and task is self._session.tasks.current

    def _skip_to_end_of_solution(self, player: Player) -> None:
        def settle_task() -> None:
            player.begin_showing()
            player.observe()

        self._stop_moving()
        self._prepare_step(player, player.solved_preparation_for(player.index), settle_task)

    def _close_walkthrough(self) -> None:
        player, own, session = self.player, self._own_work, self._session
        if not (player and own):
            return
        self._stop_moving()
        session.tasks.cancel()
        project, path = self._workspace.project, player.walkthrough.path
        player.progress.saved_for = player.walkthrough.step_fingerprint(player.index)
        self._store(lambda: save_project(project, progress_path(path, SUFFIX)))
        self.player, self._own_work, self._solution = None, None, None
        self._workspace.become(own)
        session.notify(None)
        session.say("Your progress is kept, and your own work is back as you left it.")
        session.announce()

    def _stop_moving(self) -> None:
        self._session.trainer.pause()
        self.about_to_replace_work.emit()

    def _download_faces(self) -> None:
        """Open the first preset on the real faces, and keep the tour on offer."""

        def fetch(report: Report) -> Run:
            DOWNLOADS[CMU_FACES].fetch(report)
            return preset_run(FIRST_PRESET, None)

        def announce(_: Run) -> None:
            self._session.announce_preset(FIRST_PRESET)
            self.welcome()

        self._session.load("Downloading the CMU faces", fetch, announce)

    def _mark_welcomed(self) -> None:
        self._preferences.welcomed = True

    def _remember(self, path: Path) -> None:
        if path not in (entry.path for entry in course().values()):
            others = [other for other in self._preferences.walkthroughs if other != path]
            self._preferences.walkthroughs = [path, *others][:MOST_RECENT]

    def _prepare_step(
        self, player: Player, preparation: Preparation, then: Callable[[], object] | None = None
    ) -> None:
        self._stop_solution()

        def take(prepared_step: PreparedStep) -> None:
            self._enter_step(player, prepared_step)
            if then:
                self.act(then)

        task = self._session.tasks.read("Setting up the step", preparation, take)
        self._preparation = task, time.monotonic()

    def _enter_step(self, player: Player, prepared_step: PreparedStep) -> None:
        self._stop_moving()
        self._session.notify(None)
        self.player, self._solution, self._observed = player, None, ()
        player.progress.saved_for = ""
        self.act(lambda: player.enter_step(prepared_step))

    def _stop_solution(self) -> None:
        self._solution = None
        if self.player:
            self.player.showing = False
            self._session.announce()

    def _observe(self) -> None:
        session, player = self._session, self.player
        slow = self._is_preparing and time.monotonic() - self._preparation[1] > _NOTICEABLE_SECONDS
        if slow != self.setting_up:
            self.setting_up = slow
            session.announce()
        if not player or session.trainer.running or session.tasks.reading or self.needs_student_id:
            return
        if self._solution:
            if self._solution.advance():
                return
            if self._solution.interrupted:
                self._stop_solution()
            self._solution, self._observed = None, ()
        if self._observed != self._workspace.fingerprint():
            self._observed = self._workspace.fingerprint()
            self.act(player.observe)

    def _store(self, also: Callable[[], None] | None = None) -> None:
        if not (self.player and self._file):
            return
        progress, file = self.player.progress.model_copy(deep=True), self._file
        if self._stored == (text := progress.model_dump_json()) and not also:
            return
        self._stored, snapshots = text, self.player.snapshots

        def write() -> None:
            snapshots.write_new()
            if also:
                file.save(progress.model_copy(update={"saved_for": ""}))  # in case it fails
                also()
            file.save(progress)

        self._session.tasks.write("", write, lambda _: None)

    def _reload(self, path: Path) -> None:
        """Open the edited file again. If it has a mistake, the last good version stays open."""
        old = self.player
        if not old or old.walkthrough.path != path:
            self.start(path)
            return
        progress, here = old.progress.model_copy(deep=True), self._workspace.copy()
        old_step, old_index = old.step, old.index
        old_setup = old.walkthrough.step_fingerprint(old_index)

        def prepare(report: Report) -> tuple[Player, PreparedStep]:
            walkthrough = read_walkthrough(path)
            if progress.step not in (step.key for step in walkthrough.steps):  # it was renamed
                progress.step = walkthrough.steps[min(old_index, len(walkthrough.steps) - 1)].key
            preparer = StepPreparer.for_student(walkthrough, progress.student_id, old.preparer.own_run)
            player = Player(preparer, self._workspace, progress, old.snapshots)
            texts = {step.key: step.text for step in old.walkthrough.steps}
            for step in walkthrough.steps:
                if step.key in progress.records and step.text != texts.get(step.key):
                    progress.records[step.key].text = ""
            edited = player.step.written != old_step.written
            if edited and not walkthrough.is_student_copy:  # An author wants to try the step again.
                progress.records[player.step.key] = player.record.begun_afresh()
            if not edited and walkthrough.step_fingerprint(player.index) == old_setup:
                return player, PreparedStep(player.index, here)
            return player, player.preparation_by_solutions(player.index)(report)

        self._session.tasks.read(f"Reloading {path.name}", prepare, lambda both: self._enter_step(*both))
