"""The ways in which data comes into the window. Files load at once, and the dialog is one click away."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from mlpsim.data.settings import TYPED
from mlpsim.data.typed import Sheet
from mlpsim.errors import InputError
from mlpsim.experiment.importing import Draft
from mlpsim.experiment.opening import on_real_faces, run_on_files, sources_among
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.gui.importing.dialog import ImportDialog, summary
from mlpsim.gui.numbers import counted
from mlpsim.gui.session import Notice, Session


class Imports:
    def __init__(self, session: Session, window: QWidget, claimed: Callable[[], bool]) -> None:
        """`claimed` hears of new data, and says whether it has taken over."""
        self._session, self._window, self._claimed = session, window, claimed

    def load(self, paths: Sequence[Path]) -> None:
        current = self._session.workspace.run

        def failed(error: InputError) -> None:
            cure = "Import options…" * (len(paths) == 1 and paths[0].is_file())
            self._session.notify(Notice(str(error), True, cure, lambda: self.preview(paths)))

        self._session.load(
            f"Reading {paths[0].name}",
            lambda report: run_on_files(paths, current, report),
            self._tell,
            failed,
        )

    def preview(self, paths: Sequence[Path]) -> None:
        draft = Draft({key: str(path.resolve()) for key, path in sources_among(paths).items()})
        self._session.unless_replacing_loses(lambda: self._open(draft))

    def review(self) -> None:
        self._session.workspace.check_unlocked("source")
        self._session.trainer.pause()  # first, so that the run under review is the one that stays open
        run = self._session.workspace.run
        self._session.tasks.read("Opening the data", lambda _: Draft.of(run), self._open)

    def type_table(self) -> None:
        self._session.unless_replacing_loses(lambda: self._open(Draft.typed(Sheet.new())))

    def paste_table(self) -> None:
        text = QApplication.clipboard().text()
        if not text.strip():
            raise InputError("There is no text to paste. Copy the cells in your spreadsheet first.")
        self._session.unless_replacing_loses(lambda: self._open(Draft.typed(text=text)))

    def _open(self, draft: Draft) -> None:
        self._session.workspace.check_unlocked("source")
        self._session.trainer.pause()
        ImportDialog(draft, partial(self._take, draft.base), self._window).open()

    def _take(self, reviewed: Run | None, run: Run) -> None:
        """Raises InputError while the dialog, and what was typed in it, is still there."""
        workspace = self._session.workspace
        if run is reviewed:
            return
        workspace.check_unlocked(*run.experiment.differences(workspace.run.experiment))

        def taken(_: Run) -> None:
            # Typed tables share one source, so the new one would be saved over the last one's project.
            if not reviewed and run.experiment.source == TYPED and workspace.path:
                workspace.open(Project(run), saved=False)
            self._claimed()

        self._session.load("Preparing the data", lambda _: run, taken, asking=False)

    def _tell(self, run: Run) -> None:
        """What was guessed. The faces' own labels leave nothing to guess."""
        if not (self._claimed() or on_real_faces(run)):
            notes = run.problem.notes
            more = (
                f" {notes[0]}"
                if len(notes) == 1
                else f" There are {counted(len(notes), 'note')}." * bool(notes)
            )
            self._session.notify(Notice(summary(run) + more, False, "Review…", self.review))
