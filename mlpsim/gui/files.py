"""Opening and saving, and making sure that neither loses work."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from mlpsim.data.builtins import builtin
from mlpsim.data.dataset import Report
from mlpsim.data.download import DOWNLOADS
from mlpsim.data.readers.file_formats import is_photo
from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup import new_run
from mlpsim.gui.autosave import Autosave
from mlpsim.gui.dialogs import Answer, Dialogs
from mlpsim.gui.guide.guide import Guide
from mlpsim.gui.importing.imports import Imports
from mlpsim.gui.models import Models
from mlpsim.gui.preferences import Preferences
from mlpsim.gui.session import Notice, Session
from mlpsim.storage.model_file import is_model
from mlpsim.storage.project_file import SUFFIX, is_project, open_project, save_project
from mlpsim.storage.recovery import Recovery
from mlpsim.walkthroughs.player import Player
from mlpsim.walkthroughs.reading import is_walkthrough

Command = Callable[[], object]


class Files:
    def __init__(self, session: Session, guide: Guide, preferences: Preferences, window: QWidget) -> None:
        self._session, self._guide, self._preferences = session, guide, preferences
        self._workspace = session.workspace
        self.dialogs = Dialogs(preferences, window)
        self.models = Models(session, self.dialogs)
        self.imports = Imports(session, window, self.models.meet_new_data)
        self.autosave = Autosave(session, lambda: guide.workspace_for(None))
        session.unless_replacing_loses = self._unless_edits_are_lost
        session.polled.connect(self._offer_recovery)
        self._complaint: Notice | None = None  # about the last save

    def open(self, paths: Sequence[Path]) -> None:
        """A project, a walkthrough, a trained network, photos to answer, or data in any form."""
        if is_walkthrough(paths[0]):
            self._guide.start(paths[0])
        elif is_project(paths[0]):
            self._open_project(paths[0])
        elif is_model(paths[0]):
            self.models.open(paths[0])
        elif all(map(is_photo, paths)):
            self.models.answer(paths)
        else:
            self.imports.load(paths)
            if len(paths) == 1:
                self._preferences.remember(paths[0].absolute())

    def open_named(self, name: str) -> None:
        """A built-in, or a download, which is fetched if it is not at hand."""
        source = builtin(name) or DOWNLOADS[name]
        download = DOWNLOADS.get(name)

        def work(report: Report) -> Run:
            if download and not download.cached:
                download.fetch(report)
            return new_run({"source": name}, report=report)

        verb = "Downloading the" if download and not download.cached else "Loading"
        self._session.load(f"{verb} {source.title}", work, lambda _: self.models.meet_new_data())

    def choose_project(self) -> None:
        if path := self.dialogs.file(
            "Open a project", f"Projects and networks (*{SUFFIX} *.npz *.json *.net)"
        ):
            self.open([path])

    def choose_walkthrough(self) -> None:
        if path := self.dialogs.file("Open a walkthrough", "Walkthroughs (*.md *.markdown)"):
            self._guide.start(path)

    def choose_folder(self) -> None:
        if path := self.ask_folder():
            self.open([path])

    def choose_files(self) -> None:
        if paths := self.dialogs.files("Open data"):
            self.open(paths)

    def choose_import(self) -> None:
        if paths := self.dialogs.files("Import data"):
            self.imports.preview(paths)

    def ask_folder(self) -> Path | None:
        return self.dialogs.folder()

    def ask_file(self) -> Path | None:
        return self.dialogs.file()

    def save(self, ask: bool = False) -> None:
        path = self._workspace.path
        self._save(self._guide.player, as_name=path.stem if ask and path else "")

    def recover(self, recovery: Recovery) -> None:
        def take(project: Project, path: Path | None) -> None:
            self._take(project, path, saved=False)
            self._session.say("Recovered. Save it to keep it.")
            self.autosave.take_over(recovery)

        self.autosave.read(recovery, lambda opened: self.unless_work_is_lost(partial(take, *opened)))

    def unless_work_is_lost(self, proceed: Command, after_saving: Command | None = None) -> None:
        """For what Undo cannot take back. A walkthrough keeps its own work, and ends only with `proceed`."""

        def go_on() -> None:
            self._guide.leave()
            proceed()

        if self._guide.workspace_for(None).has_work_to_lose:
            # The user may have worked on while it was saved.
            self._ask_first(go_on, after_saving or partial(self.unless_work_is_lost, proceed))
        else:
            go_on()

    def _unless_edits_are_lost(self, proceed: Command) -> None:
        """Trying one preset after another should not ask each time, and Undo brings a plain run back."""
        at_stake = self._workspace.has_edits_to_lose and not self._guide.player
        self._ask_first(proceed, proceed) if at_stake else proceed()

    def _ask_first(self, discarded: Command, saved: Command) -> None:
        self._session.trainer.pause()
        path = self._guide.workspace_for(None).path
        name = path.name if path else "your project"
        answer = self.dialogs.save_first(name + ", from before the walkthrough," * bool(self._guide.player))
        if answer == Answer.Save:
            self._save(None, then=saved)
        elif answer == Answer.Discard:
            discarded()

    def _save(self, player: Player | None, then: Command | None = None, as_name: str = "") -> None:
        """The work in `player`'s walkthrough, or with None the user's own. It asks if given `as_name`."""
        session, path = self._session, self._guide.workspace_for(player).path
        if as_name or not path:
            stem = as_name or "untitled"
            path = self.dialogs.where("Save the project", {SUFFIX: "mlpsim projects"}, stem)
        if path is None:
            return
        project = self._guide.workspace_for(player).project

        def saved(_: None) -> None:
            self._guide.workspace_for(player).mark_saved(project, path)
            self.autosave.save()  # or a crash would offer work that is older than the file
            self._preferences.remember(path)
            if session.notice is self._complaint:
                session.notify(None)
            session.say(f"Saved {path}.")
            if then:
                then()

        def failed(error: InputError) -> None:
            self._complaint = Notice(
                str(error), True, "Save elsewhere…", partial(self._save, player, then, f"{path.stem} copy")
            )
            session.notify(self._complaint)

        session.tasks.write(
            f"Saving {path.name}", partial(save_project, project, path), saved
        ).failed = failed

    def _open_project(self, path: Path) -> None:
        """Reads before it asks, so that a damaged file costs nothing. A Save may change this very file."""

        def take(project: Project) -> None:
            self._take(project, path.absolute())
            self._preferences.remember(path.absolute())
            self.autosave.save()

        def ask(project: Project) -> None:
            self.unless_work_is_lost(partial(take, project), partial(self._open_project, path))

        self._session.tasks.read(f"Opening {path.name}", lambda _: open_project(path), ask)

    def _take(self, project: Project, path: Path | None, saved: bool = True) -> None:
        self._session.trainer.pause()
        self._workspace.open(project, path, saved)
        self._session.notify(None)

    def _offer_recovery(self) -> None:
        """A window that was started on a file has that to show first."""
        if not (self.autosave.offered or self._session.notice) and self._session.tasks.idle:
            self.autosave.offer(self.recover)
