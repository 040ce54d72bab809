"""Runs a walkthrough in the window: sets the user's work aside, moves between steps, and keeps progress."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from mlpsim.data.dataset import Report
from mlpsim.errors import InputError
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.app.preferences import MOST_RECENT, Preferences
from mlpsim.gui.editor import Notice
from mlpsim.gui.guide.performer import SolutionPlayer
from mlpsim.gui.guide.watcher import FileWatcher
from mlpsim.gui.session import Session
from mlpsim.gui.tasks import Task
from mlpsim.storage.projects.project_file import SUFFIX, open_project, save_project
from mlpsim.walkthroughs.course import TOUR, course
from mlpsim.walkthroughs.player import Player, Preparation
from mlpsim.walkthroughs.progress import Progress, ProgressFile, load_progress, progress_path
from mlpsim.walkthroughs.reading import read_walkthrough
from mlpsim.walkthroughs.staging import PreparedStep, StepPreparer

_BLINK_SECONDS = 0.15
_TYPING_MILLISECONDS = 1000


class Guide(QObject):
    halting = Signal()  # before the work is copied or replaced, for what moves by a timer of its own

    def __init__(self, session: Session, preferences: Preferences) -> None:
        super().__init__(session)
        self._session, self._preferences, self._workspace = session, preferences, session.workspace
        self.player: Player | None = None
        self._own: Workspace | None = None  # the user's work, while a walkthrough has the workspace
        self._performer: SolutionPlayer | None = None
        self._watcher = FileWatcher(self._reload, self)
        self._observed: tuple[object, ...] = ()
        self._stored = ""
        self._file: ProgressFile | None = None
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._typing.timeout.connect(self._store)
        self._journey: tuple[Task | None, float] = None, 0.0
        self.setting_up = False  # for longer than a blink
        session.polled.connect(self._follow)

    @property
    def spotlight(self) -> list[str]:
        """Until the step's task is done."""
        player = self.player
        if not player or player.record.task.done:
            return []
        held_back = self._workspace.locked - player.step.locked  # until the prediction is made
        return [name for name in player.step.block.spotlight if name not in held_back]

    def workspace_for(self, player: Player | None) -> Workspace:
        """Where the work is now that was open under `player`, for a save that ends later."""
        if player is self.player:
            return self._workspace
        return self._own if player is None and self._own else self._workspace.copy()

    def welcome(self) -> None:
        if not self._preferences.welcomed:
            text = "New here? Press Train, or take a three-minute tour of the window."
            tour = course()[TOUR].path
            self._session.notify(
                Notice(text, False, "Take the tour", lambda: self.start(tour), self._welcomed)
            )

    def start(self, path: Path, afresh: bool = False) -> None:
        """Goes on where the student left off."""
        path = path.absolute()
        if self.player and self.player.walkthrough.path == path and not afresh:
            return
        own_run = self._session.real_faces
        self._welcomed()
        self._watcher.watch(path, *([self.player.walkthrough.path] if self.player else []))

        def read(report: Report) -> tuple[ProgressFile, Player, PreparedStep]:
            progress = load_progress(path)
            return ProgressFile(path, progress), *prepare(progress, report)

        def prepare(progress: Progress, report: Report) -> tuple[Player, PreparedStep]:
            progress = Progress(student=progress.student) if afresh else progress
            player = Player(StepPreparer(read_walkthrough(path), own_run), self._workspace, progress)
            if progress.saved_for == player.walkthrough.staging_mark(player.index):
                with suppress(InputError):  # the solutions lead to the step as well
                    saved = Workspace(open_project(progress_path(path, SUFFIX)))
                    return player, player.stagehand.resumed(player.index, saved)
            return player, player.replayed_way_to(player.index)(report)

        def take(prepared: tuple[ProgressFile, Player, PreparedStep]) -> None:
            self._put_away()
            self._file, player, stage = prepared
            self._stored = ""
            self._halt()
            self._own = self._workspace.copy()
            self._watcher.watch(path)
            self._remember(path)
            self._arrive(player, stage)

        self._session.tasks.read("Opening the walkthrough", read, take)

    def leave(self) -> None:
        """Keeps the student's place and work, and brings back what was open before."""
        self._watcher.watch()
        self._put_away()

    def go_to(self, index: int) -> None:
        if self.player and index != self.player.index:
            self._halt()
            self._travel(self.player, self.player.way_to(index))

    def reset_step(self) -> None:
        if player := self.player:
            self._travel(player, player.fresh_way_to(player.index), player.reopen_task)

    def show_me(self) -> None:
        if not (player := self.player):
            return
        if player.waiting == "ask":
            self.act(player.show_answer)
        elif player.waiting == "task" and (task := player.step.task):

            def perform() -> None:
                player.begin_showing()
                self._performer = SolutionPlayer(self._session, task.solution)

            self._halt()
            self._travel(player, player.way_to_solution(), perform)

    def check(self) -> None:
        if (player := self.player) and not self._performer:
            self.act(lambda: player.observe(asked=True))

    def act(self, command: Callable[[], object]) -> None:
        """For whatever changes the student's record."""
        locked = self._workspace.locked
        command()
        if self._workspace.locked != locked:  # a notice that something is locked would now be wrong
            self._session.notify(None)
        self._store()
        self._session.announce()

    def store_soon(self) -> None:
        """Store the student's record in a moment, so that typing does not write the file for each key."""
        if not self._typing.isActive():
            self._typing.start()

    def _put_away(self) -> None:
        player, own, session = self.player, self._own, self._session
        if not (player and own):
            return
        self._halt()
        session.tasks.cancel()
        project, path = self._workspace.project, player.walkthrough.path
        player.progress.saved_for = player.walkthrough.staging_mark(player.index)
        self._store(lambda: save_project(project, progress_path(path, SUFFIX)))
        self.player, self._own, self._performer = None, None, None
        self._workspace.become(own)
        session.notify(None)
        session.say("Your progress is kept, and your own work is back as you left it.")
        session.announce()

    def _halt(self) -> None:
        self._session.trainer.pause()
        self.halting.emit()

    def _welcomed(self) -> None:
        self._preferences.welcomed = True

    def _remember(self, path: Path) -> None:
        if path not in (entry.path for entry in course().values()):
            others = [other for other in self._preferences.walkthroughs if other != path]
            self._preferences.walkthroughs = [path, *others][:MOST_RECENT]

    def _travel(self, player: Player, way: Preparation, then: Callable[[], object] | None = None) -> None:
        self._stop_performing()

        def take(stage: PreparedStep) -> None:
            self._arrive(player, stage)
            if then:
                self.act(then)

        self._journey = self._session.tasks.read("Setting up the step", way, take), time.monotonic()

    def _arrive(self, player: Player, stage: PreparedStep) -> None:
        self._halt()
        self._session.notify(None)
        self.player, self._performer, self._observed = player, None, ()
        player.progress.saved_for = ""
        self.act(lambda: player.arrive(stage))

    def _stop_performing(self) -> None:
        self._performer = None
        if self.player:
            self.player.showing = False
            self._session.announce()

    def _follow(self) -> None:
        session, player = self._session, self.player
        task, began = self._journey
        slow = (
            task is not None and task is session.tasks.current and time.monotonic() - began > _BLINK_SECONDS
        )
        if slow != self.setting_up:
            self.setting_up = slow
            session.announce()
        if not player or session.trainer.running or session.tasks.reading:
            return
        if self._performer:
            if self._performer.advance():
                return
            if self._performer.interrupted:
                self._stop_performing()
            self._performer, self._observed = None, ()
        if self._observed != self._workspace.fingerprint():
            self._observed = self._workspace.fingerprint()
            self.act(player.observe)

    def _store(self, also: Callable[[], None] | None = None) -> None:
        if not (self.player and self._file):
            return
        progress, file = self.player.progress.model_copy(deep=True), self._file
        if self._stored == (text := progress.model_dump_json()) and not also:
            return
        self._stored = text

        def write() -> None:
            if also:
                file.save(progress.model_copy(update={"saved_for": ""}))  # in case it fails
                also()
            file.save(progress)

        self._session.tasks.write("", write, lambda _: None)

    def _reload(self, path: Path) -> None:
        """A mistake in the file leaves the last good version open, and the next save is tried again."""
        old = self.player
        if not old or old.walkthrough.path != path:
            self.start(path)
            return
        progress, here = old.progress.model_copy(deep=True), self._workspace.copy()
        was, mark = old.walkthrough, old.walkthrough.staging_mark(old.index)

        def prepare(report: Report) -> tuple[Player, PreparedStep]:
            walkthrough = read_walkthrough(path)
            if progress.step not in (step.title for step in walkthrough.steps):  # it was renamed
                progress.step = walkthrough.steps[min(old.index, len(walkthrough.steps) - 1)].title
            player = Player(StepPreparer(walkthrough, old.stagehand.own_run), self._workspace, progress)
            texts = {step.title: step.text for step in was.steps}
            for step in walkthrough.steps:
                if step.title in progress.records and step.text != texts.get(step.title):
                    progress.records[step.title].text = ""
            edited = player.step.written != was.steps[old.index].written
            if edited:
                progress.records.pop(player.step.title, None)
            if not edited and walkthrough.staging_mark(player.index) == mark:
                return player, PreparedStep(player.index, here)
            return player, player.replayed_way_to(player.index)(report)

        self._session.tasks.read(f"Reloading {path.name}", prepare, lambda both: self._arrive(*both))
