"""Opening and saving, and making sure that neither loses work."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from mlpsim.data.builtins import builtin
from mlpsim.data.dataset import Report
from mlpsim.data.download import DOWNLOADS
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup import new_run
from mlpsim.gui.autosave import Autosave
from mlpsim.gui.dialogs import Answer, Dialogs
from mlpsim.gui.guide.guide import Guide
from mlpsim.gui.importing.imports import Imports
from mlpsim.gui.models import Models, is_photo
from mlpsim.gui.preferences import Preferences
from mlpsim.gui.session import Session
from mlpsim.storage.model_file import is_model
from mlpsim.storage.project_file import SUFFIX, is_project, open_project, save_project
from mlpsim.storage.recovery import Recovery
from mlpsim.walkthroughs.reading import is_walkthrough


class Files:
    def __init__(self, session: Session, guide: Guide, preferences: Preferences, window: QWidget) -> None:
        self._session, self._guide, self._preferences = session, guide, preferences
        self._workspace = session.workspace
        self.dialogs = Dialogs(preferences, window)
        self.models = Models(session, self.dialogs)
        self.imports = Imports(session, window, self.models.meet_new_data)
        self.autosave = Autosave(session, lambda: guide.workspace_for(None))
        session.unless_replacing_loses = self._unless_edits_are_lost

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

    def save(self, then: Callable[[], object] | None = None, ask: bool = False) -> None:
        path = self._workspace.path
        if ask or not path:
            stem = path.stem if path else "untitled"
            path = self.dialogs.where("Save the project", {SUFFIX: "mlpsim projects"}, stem)
        if path is None:
            return
        project, player = self._workspace.project, self._guide.player

        def saved(_: None) -> None:
            self._guide.workspace_for(player).mark_saved(project, path)
            self._preferences.remember(path)
            self._session.say(f"Saved {path}.")
            if then:
                then()

        self._session.tasks.write(f"Saving {path.name}", lambda: save_project(project, path), saved)

    def recover(self, recovery: Recovery) -> None:
        self.unless_work_is_lost(lambda: self.autosave.recover(recovery))

    def unless_work_is_lost(self, proceed: Callable[[], object]) -> None:
        """For what Undo cannot take back."""
        self._guide.leave()  # which keeps the walkthrough's work, and brings back the user's own
        self._ask_first(proceed) if self._workspace.has_work_to_lose else proceed()

    def _unless_edits_are_lost(self, proceed: Callable[[], object]) -> None:
        """Trying one preset after another should not ask each time, and Undo brings a plain run back."""
        at_stake = self._workspace.has_edits_to_lose and not self._guide.player
        self._ask_first(proceed) if at_stake else proceed()

    def _ask_first(self, proceed: Callable[[], object]) -> None:
        self._session.trainer.pause()
        answer = self.dialogs.save_first(
            self._workspace.path.name if self._workspace.path else "this project"
        )
        if answer == Answer.Save:
            self.save(proceed)
        elif answer == Answer.Discard:
            proceed()

    def _open_project(self, path: Path) -> None:
        def take(project: Project) -> None:
            self._session.trainer.pause()
            self._workspace.open(project, path.absolute())
            self._preferences.remember(path.absolute())
            self._session.notify(None)

        self.unless_work_is_lost(
            lambda: self._session.tasks.read(f"Opening {path.name}", lambda _: open_project(path), take)
        )
