"""The ways in which data comes into the window. Files load at once, and the dialog is one click away."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from mlpsim.data.faces.crops import SMALL_FACES, crop_notes
from mlpsim.data.readers.images.color import COLOR_DISCARDED
from mlpsim.data.settings import TYPED
from mlpsim.data.tables.typed import Sheet
from mlpsim.errors import InputError
from mlpsim.experiment.importing.draft import Draft
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.dropped_files import could_test, on_real_faces, run_on_files, sources_among
from mlpsim.gui.editor import Notice
from mlpsim.gui.importing.dialog import ImportDialog, summary
from mlpsim.gui.session import Session

_CROPPED = "The photos are cropped to their faces."
# For a note on the data: what the notice says, its button, and the settings it changes. The best is first.
_OFFERS: dict[str, tuple[str, str, dict[str, object]]] = {
    SMALL_FACES: ("Most of the photos hold one small face.", "Crop to the faces", {"fit": "face"}),
    COLOR_DISCARDED: (
        "The pictures are in color, but only their brightness is used.",
        "Use color",
        {"color": True},
    ),
}


class Imports:
    """Loads dropped files, opens the import dialog, and says what was guessed."""

    def __init__(
        self,
        session: Session,
        window: QWidget,
        import_waiting_model: Callable[[], bool],
        answer: Callable[[Sequence[Path]], object],
    ) -> None:
        """`import_waiting_model` is called on new data, and returns whether a network was waiting for it."""
        self._session, self._window = session, window
        self._import_waiting_model, self._answer = import_waiting_model, answer
        self._last_run = session.frame.run
        session.changed.connect(self._announce_cropping)

    @property
    def unsaved_draft(self) -> Draft | None:
        """What the user has typed or fixed in the open dialog."""
        return self._dialog.unsaved_draft if self._dialog else None

    @property
    def _dialog(self) -> ImportDialog | None:
        return next((each for each in self._window.findChildren(ImportDialog) if each.isVisible()), None)

    def close_dialog(self) -> bool:
        """Close the dialog, which asks about what was typed in it. Return False if it stays open."""
        if dialog := self._dialog:
            dialog.reject()
        return self._dialog is None

    def reopen(self, draft: Draft, opened: Callable[[], object]) -> None:
        """Show a draft that was recovered from an autosave."""

        def show() -> None:
            self._open(draft, is_recovered=True)
            opened()

        self._open_other_data(show)

    def load(self, paths: Sequence[Path]) -> None:
        current = self._session.workspace.run

        def failed(error: InputError) -> None:
            cure = "Import options…" if len(paths) == 1 and paths[0].is_file() else ""
            self._session.notify(Notice(str(error), True, cure, lambda: self.preview(paths)))

        self._session.load(
            f"Reading {paths[0].name}",
            lambda report: run_on_files(paths, current, report),
            partial(self._announce_data, paths, current),
            failed,
        )

    def preview(self, paths: Sequence[Path]) -> None:
        draft = Draft({key: str(path.resolve()) for key, path in sources_among(paths).items()})
        self._open_other_data(partial(self._open, draft))

    def review(self) -> None:
        self._session.workspace.check_unlocked("source")
        self._session.trainer.pause()  # first, so that the run under review is the one that stays open
        run = self._session.workspace.run
        self._session.tasks.read("Opening the data", lambda _: Draft.of(run), self._open)

    def type_table(self) -> None:
        self._open_other_data(partial(self._open, Draft.typed(Sheet.new())))

    def paste_table(self) -> None:
        text = QApplication.clipboard().text()
        if not text.strip():
            raise InputError("There is no text to paste. Copy the cells in your spreadsheet first.")
        self._open_other_data(partial(self._open, Draft.typed(text=text)))

    def _open_other_data(self, open_dialog: Callable[[], object]) -> None:
        """Ask before the dialog opens, since cancelling afterwards would lose what was typed in it."""
        self._session.unless_losing(self._session.workspace.work.unsaved_effort, open_dialog)

    def _open(self, draft: Draft, is_recovered: bool = False) -> None:
        self._session.workspace.check_unlocked("source")
        self._session.trainer.pause()
        ImportDialog(self._session, draft, partial(self._take, draft.base), self._window, is_recovered).open()

    def _take(self, reviewed: Run | None, run: Run) -> None:
        """Open the dialog's data. An InputError reaches the dialog while it still holds what was typed."""
        if run is not reviewed:
            is_new_table = reviewed is None and run.experiment.source == TYPED
            self._session.take_data(run, lambda _: self._import_waiting_model(), False, is_new_table)

    def _announce_data(self, paths: Sequence[Path], before: Run, run: Run) -> None:
        """Say what was guessed. The CMU faces' own labels leave nothing to guess."""
        if self._import_waiting_model():
            return
        if len(paths) == 1 and could_test(run, before):
            self._session.notify(self._offer_to_test(paths[0], run))
        elif not on_real_faces(run):
            self._session.notify(self._notice(run))

    def _offer_to_test(self, path: Path, run: Run) -> Notice:
        """Return a notice that offers the data of `run` to the trained network that it has replaced."""
        session = self._session

        def bring_back_network() -> None:
            if session.workspace.run is not run:
                raise InputError(f"The run has changed since {path.name} was opened. Use Edit › Undo.")
            session.workspace.undo()

        def use_as_test_set() -> None:
            bring_back_network()
            session.change({"test": str(path.resolve())})

        def answer() -> None:
            bring_back_network()
            self._answer([path])

        text = (
            f"{path.name} is open as new data to learn from. Undo brings back your trained network, "
            "and so do these buttons, which try it on this data."
        )
        return Notice(text, False, "Use as the test set", use_as_test_set, other=("Answer it", answer))

    def _announce_cropping(self) -> None:
        """Say how the search for faces went once the open photos are cropped, until that is undone."""
        session, before, run = self._session, self._last_run, self._session.frame.run
        self._last_run = run
        was_cropped, is_cropped = bool(before.problem.dataset.crops), bool(run.problem.dataset.crops)
        if run.experiment.source != before.experiment.source:
            return
        took_color = run.experiment.color and not before.experiment.color
        if took_color and not session.notice and SMALL_FACES in run.problem.dataset.notes:
            session.notify(self._notice(run))  # the offer to crop still stands
        if was_cropped == is_cropped:
            return
        if is_cropped and not session.notice:
            session.notify(self._notice(run))
        elif was_cropped and session.notice and session.notice.text.startswith(_CROPPED):
            session.notify(None)

    def _notice(self, run: Run) -> Notice:
        """Return a summary of the data, with the two most useful next steps on buttons."""
        notes, crops = run.problem.notes, run.problem.dataset.crops
        sentences = [_CROPPED] if crops else []
        buttons: list[tuple[str, Callable[[], object]]] = []
        has_doubtful_crops = any(crop.is_doubtful for crop in crops)
        if has_doubtful_crops:
            sentences += crop_notes(run.problem.dataset.names, run.problem.dataset.crops, most_named=3)
            buttons.append(("Fix crops…", self.review))
        else:
            sentences.append(summary(run))
        for note, (finding, offer, changes) in _OFFERS.items():
            if note in notes:
                sentences.append(finding)
                buttons.append((offer, partial(self._session.change, changes)))
        if not has_doubtful_crops:
            others = [note for note in notes if note not in _OFFERS]
            sentences += [f"There are {len(others):,} notes."] if len(others) > 1 else others
            buttons.append(("Review…", self.review))
        label, command = buttons[0]
        return Notice(" ".join(sentences), False, label, command, other=buttons[1] if buttons[1:] else None)
