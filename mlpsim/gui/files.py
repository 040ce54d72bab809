"""Opening, saving, exporting and downloading, with the dialogs that ask where."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from mlpsim.data.builtins import builtin
from mlpsim.data.dataset import Report
from mlpsim.data.download import DOWNLOADS
from mlpsim.experiment.opening import run_on_files
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup import new_run
from mlpsim.gui.figures import report_figures
from mlpsim.gui.guide.guide import Guide
from mlpsim.gui.preferences import Preferences
from mlpsim.gui.session import Session
from mlpsim.storage.exporters import FORMATS, export_model
from mlpsim.storage.project_file import SUFFIX, is_project, open_project, save_project
from mlpsim.storage.report import write_report
from mlpsim.walkthroughs.hand_in import hand_in
from mlpsim.walkthroughs.reading import is_walkthrough

_PROJECTS = f"mlpsim projects (*{SUFFIX})"
_WALKTHROUGHS = "Walkthroughs (*.md *.markdown)"
_DATA = "Archives and lists (*.zip *.tar *.gz *.tgz *.bz2 *.xz *.list);;All files (*)"


class Files:
    def __init__(self, session: Session, guide: Guide, preferences: Preferences, window: QWidget) -> None:
        self._guide = guide
        self._session, self._preferences, self._window = session, preferences, window
        self._workspace = session.workspace

    def open(self, paths: Sequence[Path]) -> None:
        """A project, a walkthrough, or data in any form."""
        if is_walkthrough(paths[0]):
            self._guide.start(paths[0])
            return
        if is_project(paths[0]):
            self.unless_work_is_lost(lambda: self._open_project(paths[0]))
            return
        current = self._workspace.run
        self._session.load(f"Reading {paths[0].name}", lambda report: run_on_files(paths, current, report))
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
        self._session.load(f"{verb} {source.title}", work)

    def choose_project(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._window, "Open a project", str(self._folder), _PROJECTS)
        if name:
            self.open([Path(name)])

    def choose_walkthrough(self) -> None:
        name, _ = QFileDialog.getOpenFileName(
            self._window, "Open a walkthrough", str(self._folder), _WALKTHROUGHS
        )
        if name:
            self._guide.start(Path(name))

    def choose_folder(self) -> None:
        if path := self.ask_folder():
            self.open([path])

    def choose_files(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self._window, "Open data", str(self._folder), _DATA)
        if names:
            self.open([Path(name) for name in names])

    def ask_folder(self) -> Path | None:
        name = QFileDialog.getExistingDirectory(self._window, "Choose a folder of images", str(self._folder))
        return Path(name) if name else None

    def ask_file(self) -> Path | None:
        name, _ = QFileDialog.getOpenFileName(self._window, "Choose a file", str(self._folder), _DATA)
        return Path(name) if name else None

    def ask_where(self, title: str, formats: Mapping[str, str], stem: str = "") -> Path | None:
        """A file to write, in one of `formats`, which maps suffixes to their names."""
        filters = {f"{name} (*{suffix})": suffix for suffix, name in formats.items()}
        stem = stem or (self._workspace.path.stem if self._workspace.path else "untitled")
        dialog = QFileDialog(self._window, title, str(self._folder), ";;".join(filters))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(next(iter(formats)))
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
        dialog.selectFile(stem)
        path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        suffix = filters[dialog.selectedNameFilter()]
        dialog.deleteLater()
        if path and path.suffix.lower() not in formats and not Path(f"{path}{suffix}").exists():
            return Path(f"{path}{suffix}")  # the dot in "rate 0.3" begins no suffix
        return path

    def save(self, then: Callable[[], object] | None = None, ask: bool = False) -> None:
        path = None if ask else self._workspace.path
        path = path or self.ask_where("Save the project", {SUFFIX: "mlpsim projects"})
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

    def export_weights(self) -> None:
        path = self.ask_where("Export the weights", {suffix: form.title for suffix, form in FORMATS.items()})
        if path is None:
            return
        run = self._workspace.run
        which = f"best weights, of epoch {run.state.best.epoch:,}," if run.keeps_best else "weights"
        self._session.tasks.write(
            f"Exporting {path.name}",
            lambda: export_model(run.model(), path),
            lambda _: self._session.say(f"Exported the {which} to {path}."),
        )

    def save_report(self) -> None:
        """During a walkthrough it is the hand-in, with the answers and checks."""
        player = self._guide.player
        stem = f"{player.walkthrough.name} hand-in" if player else ""
        path = self.ask_where("Save the hand-in" if player else "Save a report", {".html": "Web page"}, stem)
        if path is None:
            return
        workspace = self._workspace.copy()  # which holds still while training goes on
        figures = report_figures(workspace)
        title = player.walkthrough.title if player else None
        sections = hand_in(player.walkthrough, player.progress) if player else []
        self._session.tasks.write(
            f"Writing {path.name}",
            lambda: write_report(workspace.project, path, figures, sections, title, workspace.test_score),
            lambda _: self._session.say(f"Saved {path}."),
        )

    def unless_work_is_lost(self, proceed: Callable[[], object]) -> None:
        """Asks first if there is training, or a change to a project file, that is not saved."""
        self._guide.leave()  # which keeps the walkthrough's work, and brings back the user's own
        workspace = self._workspace
        if not (workspace.unsaved and (workspace.path or workspace.run.begun or workspace.project.ghost)):
            proceed()
            return
        self._session.trainer.pause()
        answers = QMessageBox.StandardButton
        name = workspace.path.name if workspace.path else "this project"
        buttons = answers.Save | answers.Discard | answers.Cancel
        box = QMessageBox(QMessageBox.Icon.Question, "mlpsim", f"Save {name} first?", buttons, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        answer = box.exec()
        box.deleteLater()
        if answer == answers.Save:
            self.save(proceed)
        elif answer == answers.Discard:
            proceed()

    @property
    def _folder(self) -> Path:
        recent = self._preferences.recent
        return recent[0].parent if recent and recent[0].parent.is_dir() else Path.cwd()

    def _open_project(self, path: Path) -> None:
        def take(project: Project) -> None:
            self._session.trainer.pause()
            self._workspace.open(project, path.absolute())
            self._preferences.remember(path.absolute())
            self._session.notify(None)

        self._session.tasks.read(f"Opening {path.name}", lambda _: open_project(path), take)
