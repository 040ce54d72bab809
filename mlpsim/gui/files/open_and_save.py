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
from mlpsim.experiment.importing.draft import Draft
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.user_work import UserWork
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.app.preferences import Preferences
from mlpsim.gui.editor import Notice
from mlpsim.gui.files.autosave import Autosave
from mlpsim.gui.files.dialogs import Answer, Dialogs, ask
from mlpsim.gui.guide.guide import Guide
from mlpsim.gui.importing.imports import Imports
from mlpsim.gui.prediction.models import Models
from mlpsim.gui.session import Session
from mlpsim.storage.model_file import is_model
from mlpsim.storage.projects.file_changes import FileChangedError, check_unchanged, checksum_of
from mlpsim.storage.projects.project_file import SUFFIX, is_project, open_project, save_project
from mlpsim.storage.projects.recovery import Recovery
from mlpsim.walkthroughs.labs.lab_file import is_lab
from mlpsim.walkthroughs.player import Player
from mlpsim.walkthroughs.reading import is_walkthrough

Action = Callable[[], object]


def _name_of(work: UserWork) -> str:
    return work.title if work.saved.path else f"your work on {work.title}"


class Files:
    """Opens and saves for the window, and asks before either would lose work."""

    def __init__(self, session: Session, guide: Guide, preferences: Preferences, window: QWidget) -> None:
        self._session, self._guide, self._preferences = session, guide, preferences
        self._workspace = session.workspace
        self.dialogs = Dialogs(preferences, window)
        self.models = Models(session, self.dialogs)
        self.imports = Imports(session, window, self.models.import_waiting_model, self.models.answer)
        self.autosave = Autosave(session, self._work_to_autosave)
        session.ask_before_losing = self._ask_before_losing
        session.polled.connect(self._offer_recovery)
        self._complaint: Notice | None = None  # about the last save
        # Checksums by project and file, for a save that begins before the workspace hears of the last one.
        self._last_written: dict[tuple[object, Path], str | None] = {}

    def open(self, paths: Sequence[Path]) -> None:
        """Open a project, a walkthrough, a trained network, photos to answer, or data in any form."""
        if is_walkthrough(paths[0]):
            self._guide.start(paths[0])
        elif is_lab(paths[0]):
            self._guide.open_lab(paths[0])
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
        """Open built-in data, or a download, which is fetched if it is not at hand."""
        source = builtin(name) or DOWNLOADS[name]
        download = DOWNLOADS.get(name)

        def work(report: Report) -> Run:
            if download and not download.cached:
                download.fetch(report)
            return new_run({"source": name}, report=report)

        verb = "Downloading the" if download and not download.cached else "Loading"
        self._session.load(f"{verb} {source.title}", work, lambda _: self.models.import_waiting_model())

    def choose_project(self) -> None:
        kinds = f"Projects, networks and labs (*{SUFFIX} *.npz *.json *.net *.safetensors *.zip)"
        if path := self.dialogs.file("Open a project", kinds):
            self.open([path])

    def choose_walkthrough(self) -> None:
        if path := self.dialogs.file("Open a walkthrough", "Walkthroughs and labs (*.md *.markdown *.zip)"):
            if path.suffix.lower() == ".zip":
                self._guide.open_lab(path)
            else:
                self._guide.start(path)

    def choose_folder(self) -> None:
        if path := self.dialogs.folder():
            self.open([path])

    def choose_files(self) -> None:
        if paths := self.dialogs.files("Open data"):
            self.open(paths)

    def choose_import(self) -> None:
        if paths := self.dialogs.files("Import data"):
            if is_lab(paths[0]):
                self.open(paths)
            else:
                self.imports.preview(paths)

    def save(self, ask_where: bool = False) -> None:
        path = self._workspace.path
        self._save(self._guide.player, self._workspace.work, as_name=path.stem if ask_where and path else "")

    def recover(self, recovery: Recovery) -> None:
        def take(work: UserWork) -> None:
            self._take(work.project, work.saved.path, work.saved.checksum, saved=False)
            self._session.say("Recovered. Save it to keep it.")
            self.autosave.take_over(recovery)

        def opened(found: UserWork | Draft) -> None:
            if isinstance(found, Draft):
                self._guide.leave()
                self.imports.reopen(found, partial(self.autosave.take_over, recovery))
            else:
                self._unless_project_is_lost(partial(take, found))

        self.autosave.read(recovery, opened)

    def return_to(self, work: UserWork) -> None:
        """Open work that was set aside when other data replaced it."""
        self._session.trainer.pause()
        self._workspace.return_to(work)

    def unless_work_is_lost(self, proceed: Action) -> None:
        """Go on once all unsaved work, open or set aside or being typed, is saved or discarded."""
        if self.imports.close_dialog():
            # The user may have worked on while it was saved, and other projects may be left to save.
            again = partial(self.unless_work_is_lost, proceed)
            self._ask_about(self._guide.workspace_for(None).unsaved_work, proceed, again)

    def _unless_project_is_lost(self, proceed: Action, after_saving: Action | None = None) -> None:
        """Go on to open another project, which Undo cannot take back. Work that is set aside stays so."""
        work = self._guide.workspace_for(None).work
        again = after_saving or partial(self._unless_project_is_lost, proceed)
        self._ask_about([work] if work.unsaved else [], proceed, again)

    def _ask_about(self, works: list[UserWork], proceed: Action, after_saving: Action) -> None:
        """Ask whether to save these works. A walkthrough keeps its own work, and ends only with `proceed`."""

        def go_on() -> None:
            self._guide.leave()
            proceed()

        if not works:
            go_on()
            return
        first, *others = works
        when = ", from before the walkthrough," if self._guide.player else ""
        question = f"Save {_name_of(first)}{when} first?\n\nNot saved: {', '.join(first.unsaved)}."
        if others:
            titles = ", ".join(work.title for work in others)
            question += f"\n\nDiscard also loses your unsaved work on: {titles}."
        self._ask_first(question, first, go_on, after_saving)

    def _ask_before_losing(self, lost: list[str], proceed: Action) -> None:
        if self._guide.player:  # the user's own work is not in the workspace
            proceed()
            return

        def discard() -> None:
            self._workspace.allow_discarding()
            proceed()

        work = self._workspace.work
        question = f"Save {_name_of(work)} first?\n\nThis would leave behind {', '.join(lost)}."
        self._ask_first(question, work, discard, proceed)

    def _ask_first(self, question: str, work: UserWork, discarded: Action, saved: Action) -> None:
        self._session.trainer.pause()
        answer = ask(self.dialogs.window, question, Answer.Save | Answer.Discard | Answer.Cancel, Answer.Save)
        if answer == Answer.Save:
            self._save(None, work, then=saved)
        elif answer == Answer.Discard:
            discarded()

    def _save(
        self, player: Player | None, work: UserWork, then: Action | None = None, as_name: str = ""
    ) -> None:
        """Save work of `player`'s walkthrough, or with None the user's own. Ask where if given `as_name`."""
        path = work.saved.path
        if as_name or not path:
            path = self.dialogs.where("Save the project", {SUFFIX: "mlpsim projects"}, as_name or "untitled")
        if path is not None:
            self._write(player, work, path, then)

    def _write(
        self,
        player: Player | None,
        work: UserWork,
        path: Path,
        then: Action | None,
        overwriting: str | None = None,
    ) -> None:
        """Write a project. `overwriting` is the checksum of changes that the user has agreed to lose."""
        session, open_work = self._session, self._guide.workspace_for(player).work
        if open_work.project.identity is work.project.identity:  # it may have trained on behind a dialog
            work = open_work
        project, own_file = work.project, work.saved.path
        key = project.identity, path

        def write() -> str | None:
            if own_file and path.resolve() == own_file.resolve():
                check_unchanged(path, work.saved.checksum, self._last_written.get(key), overwriting)
            save_project(project, path)
            self._last_written[key] = checksum_of(path)
            return self._last_written[key]

        def saved(checksum: str | None) -> None:
            self._guide.workspace_for(player).mark_saved(project, path, checksum)
            self.autosave.save()  # or a crash would offer work that is older than the file
            self._preferences.remember(path)
            if session.notice is self._complaint:
                session.notify(None)
            session.say(f"Saved {path}.")
            if then:
                then()

        def failed(error: InputError) -> None:
            save_elsewhere = partial(self._save, player, work, then, f"{path.stem} copy")
            if not isinstance(error, FileChangedError):
                self._complaint = Notice(str(error), True, "Save elsewhere…", save_elsewhere)
                session.notify(self._complaint)
                return
            question = f"{error} Overwriting it would lose those changes."
            texts = {Answer.Save: "Save elsewhere…", Answer.Yes: "Overwrite"}
            buttons = Answer.Save | Answer.Yes | Answer.Cancel
            answer = ask(self.dialogs.window, question, buttons, Answer.Save, texts)
            if answer == Answer.Save:
                save_elsewhere()
            elif answer == Answer.Yes:
                self._write(player, work, path, then, overwriting=error.checksum)

        session.tasks.write(f"Saving {path.name}", write, saved).failed = failed

    def _open_project(self, path: Path) -> None:
        """Read a project before asking, so that a damaged file costs nothing. After a Save, read it again."""

        def read(_: Report) -> tuple[str | None, Project]:
            return checksum_of(path), open_project(path)  # in this order, a change in between is noticed

        def take(checksum: str | None, project: Project) -> None:
            self._take(project, path.absolute(), checksum)
            self._preferences.remember(path.absolute())
            self.autosave.save()

        def confirm(opened: tuple[str | None, Project]) -> None:
            self._unless_project_is_lost(partial(take, *opened), partial(self._open_project, path))

        self._session.tasks.read(f"Opening {path.name}", read, confirm)

    def _take(self, project: Project, path: Path | None, checksum: str | None, saved: bool = True) -> None:
        self._session.trainer.pause()
        self._workspace.open(project, path, saved, checksum)
        self._session.notify(None)

    def _work_to_autosave(self) -> tuple[Workspace, Draft | None]:
        return self._guide.workspace_for(None), self.imports.unsaved_draft

    def _offer_recovery(self) -> None:
        """Offer lost work once the window is idle, since one that was started on a file shows that first."""
        if not (self.autosave.offered or self._session.notice) and self._session.tasks.idle:
            self.autosave.offer(self.recover)
