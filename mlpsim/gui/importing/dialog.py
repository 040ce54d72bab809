"""Shows what an import would give, and follows each change at once."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QProgressBar, QWidget

from mlpsim.data.tables.columns import first_few
from mlpsim.data.tables.typed import Sheet
from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.experiment.importing.draft import Draft, Preview, preview
from mlpsim.experiment.run import Run
from mlpsim.gui import theme
from mlpsim.gui.files.dialogs import may_discard
from mlpsim.gui.importing.crop_review import CropReview
from mlpsim.gui.importing.form import ImportForm
from mlpsim.gui.importing.grid import ENTER, TableGrid
from mlpsim.gui.importing.sample import PicturePreview
from mlpsim.gui.session import Session
from mlpsim.gui.tasks import Task
from mlpsim.gui.widgets import STRETCH, ElidedLabel, button, column, label, row, show_unless_empty

PREVIEW = "preview"  # the key of the task that reads the draft
_MOST_SKIPPED = 50
_MOST_UNDOS = 200
_HOW_TO_TYPE = (
    "Each row is an example. Tab goes to the next cell, Enter to the next row, and Ctrl+Z takes a step back. "
    "Type over a column's name to change it, and click the word under it to say what the column is for."
)


def summary(run: Run) -> str:
    problem, classes = run.problem, run.problem.coding.classes
    examples = counted(sum(map(len, problem.parts.values())), "example")
    kind = f"{len(classes):,} classes ({first_few(classes, 4)})" if classes else "a number"
    if problem.coding.reconstructs:
        kind = "an autoencoder learns to give back each picture"
    elif problem.coding.numbers:
        kind = counted(len(problem.coding.numbers), "number")
    inputs = counted(problem.dataset.inputs.shape[1], "input")
    return f"{examples} of {inputs}. The target is {problem.coding.target}: {kind}."


class ImportDialog(QDialog):
    """Edits a draft, previews each version of it in the background, and gives the last run to `take`."""

    def __init__(
        self,
        session: Session,
        draft: Draft,
        take: Callable[[Run], object],
        parent: QWidget,
        is_recovered: bool,
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setObjectName("import")
        self.setWindowTitle(f"Import – {draft.title}")
        self._draft, self._take = draft, take
        self._first_sheet, self._first_crops = draft.sheet, draft.settings.crops
        if is_recovered:  # all that it holds is unsaved
            self._first_sheet, self._first_crops = None, None
        self._undos: list[Draft] = []
        self._redos: list[Draft] = []
        self.shown = Preview(draft, sheet=draft.sheet)
        self._tasks = session.tasks
        self._reading: Task | None = None
        self._accepting = False  # the user has pressed Use, and the preview has yet to catch up

        self.form, self.grid = ImportForm(self._change), TableGrid(self._edit, self._set_role)
        self.form.setFixedWidth(theme.px(270))
        self.pictures, self.crops = PicturePreview(), CropReview(partial(self._change, "crops"))
        self._tools = QWidget()
        self.add_column = button("Add a column", self._add_column, "chip")
        self.remove_rows = button("Remove rows", self.grid.remove_rows, "chip", "Removes the selected rows.")
        about = "Removes the current column."
        self.remove_column = button("Remove column", self.grid.remove_column, "chip", about)
        self._tools_note = label(role="muted")
        row(self.add_column, self.remove_rows, self.remove_column, STRETCH, self._tools_note, on=self._tools)
        self.summary, self.trouble = label(role="heading", wrap=True), label(role="complaint", wrap=True)
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setAccessibleName("Notes on the data")
        self.notes.setFixedHeight(theme.px(66))
        self._progress = QProgressBar(textVisible=False)
        self.effect = label(role="muted")
        self.use = button("Use this data", self._accept, "primary", "Ctrl+Enter")
        self.cancel = button("Cancel", self.reject)

        examples = column(self.grid, self._tools, self.pictures, self.crops)
        body = row(self.form, examples, spacing=14, grow=examples)
        self.keys = ElidedLabel()
        footer = row(self.keys, self._progress, self.effect, self.cancel, self.use, grow=self.keys)
        parts = body, self.summary, self.trouble, self.notes, footer
        column(*parts, on=self, spacing=8, grow=body, margins=(14, 12, 14, 12))
        self.resize((QSize(1140, 640) * theme.zoom).boundedTo(parent.size()))
        session.polled.connect(self._follow_reading)
        self._show(self.shown)
        self._read(draft)
        self.grid.setFocus()

    @property
    def unsaved_draft(self) -> Draft | None:
        """The draft, if it holds cells or crops that closing the dialog would lose."""
        return self._draft if self._question_before_closing() else None

    def reject(self) -> None:
        self._accepting = False  # or a slow preview would hand the data over behind the question
        self.grid.finish_typing()
        question = self._question_before_closing()
        if not question:
            super().reject()
        elif may_discard(self, question):
            super().reject()
            if parent := self.parentWidget():  # with two dialogs gone at once, nothing may have the keyboard
                parent.activateWindow()

    def done(self, result: int) -> None:
        self._tasks.cancel_key(PREVIEW)
        super().done(result)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._accept()
        elif event.matches(QKeySequence.StandardKey.Undo):
            self._restore_from(self._undos, self._redos)
        elif event.matches(QKeySequence.StandardKey.Redo):
            self._restore_from(self._redos, self._undos)
        else:
            super().keyPressEvent(event)

    def _question_before_closing(self) -> str:
        """Return what to ask if closing would lose the user's work, and otherwise nothing."""
        sheet = self._draft.sheet
        if sheet and sheet != self._first_sheet and not sheet.is_blank:
            return "Discard what you typed?"
        if self._draft.settings.crops != self._first_crops:
            return "Discard the crops that you fixed?"
        return ""

    def _accept(self) -> None:
        """Use the data once the preview has caught up, unless what was typed last is refused."""
        self._accepting = True
        self.grid.finish_typing()
        self.form.finish_typing()

    def _follow_reading(self) -> None:
        is_reading = self._tasks.is_busy(PREVIEW)
        fraction = self._reading.fraction if self._reading and is_reading else 0
        self._progress.setVisible(fraction > 0)
        self._progress.setValue(round(100 * fraction))
        if self._accepting and not is_reading:
            self._accepting = False
            if self.shown.run:
                self._hand_over(self.shown.run)

    def _hand_over(self, run: Run) -> None:
        try:
            self._take(run)
        except InputError as error:
            show_unless_empty(self.trouble, str(error))
        else:
            self.accept()

    def _change(self, key: str, value: str) -> None:
        self._attempt(lambda: self._draft.changed({key: value}))

    def _set_role(self, place: int, role: str) -> None:
        def change() -> Draft:
            draft, sheet = self._draft, self.shown.sheet
            if sheet and draft.read and not draft.read.table:  # a built-in has columns only as a table
                draft = draft.edited(sheet, sheet)
            return draft.with_role(self.shown.columns, place, role)

        if place < len(self.shown.columns):
            self._attempt(change)

    def _add_column(self) -> None:
        self._draft = self._draft.with_target_kept(self.shown.columns)
        self.grid.add_column()

    def _edit(self, edit: Callable[[Sheet], Sheet]) -> None:
        def change(old: Sheet) -> Draft:
            new = edit(old)
            return self._draft if new == old else self._draft.edited(old, new)

        if sheet := self.shown.sheet:
            self._attempt(lambda: change(sheet))

    def _attempt(self, change: Callable[[], Draft]) -> None:
        try:
            draft = change()
        except InputError as error:
            self._accepting = False
            self.form.present(self.shown)
            show_unless_empty(self.trouble, str(error))
            return
        if draft is not self._draft:
            self._undos, self._redos = [*self._undos, self._draft][-_MOST_UNDOS:], []
            self._read(draft)

    def _restore_from(self, source: list[Draft], other: list[Draft]) -> None:
        if source:
            other.append(self._draft)
            self._read(source.pop())

    def _read(self, draft: Draft) -> None:
        before, self._draft = self.shown.sheet, draft
        if draft.sheet:  # the next key must find the cells as this one left them
            if before and before.names == draft.sheet.names:
                self.shown = replace(self.shown, sheet=draft.sheet)
            else:
                self.shown = Preview(draft, sheet=draft.sheet)
            self.grid.present(draft.sheet, None, self.shown.columns)
        # It has no label, since the session holds back the results of labeled tasks while a dialog is open.
        self._reading = self._tasks.begin("", partial(preview, draft), self._show, PREVIEW)

    def _show(self, shown: Preview) -> None:
        self.shown, self._draft = shown, shown.draft
        draft, dataset, run = shown.draft, shown.dataset, shown.run
        table = dataset.table if dataset and not (draft.is_typed and shown.sheet) else None
        has_pictures, has_crops = bool(dataset and dataset.image_size), bool(dataset and dataset.crops)
        self.form.present(shown)
        self.crops.setVisible(has_crops)
        self.crops.present(shown)
        if has_crops and self.focusWidget() is self.grid:
            self.crops.list.setFocus()
        self.grid.present(shown.sheet, table, shown.columns)
        self.grid.setVisible(bool(shown.sheet or table) or not has_pictures)
        leaving = "" if self.grid.isHidden() else "F7 leaves the table. "
        self.keys.say(f"{leaving}Ctrl+Enter uses the data.")
        self._tools.setVisible(shown.sheet is not None)
        promise = " Your file is never changed." if table and draft.text is None else ""
        self._tools_note.setText(f"Type or paste in any cell.{promise}")
        self.pictures.setVisible(has_pictures and not has_crops)
        self.pictures.present(shown)
        heading, trouble = "" if shown.trouble else "Reading…", shown.trouble
        if draft.sheet and not dataset:  # too few rows are no mistake yet
            heading, trouble = shown.trouble, ""
        self.summary.setText(summary(run) if run else heading)
        show_unless_empty(self.trouble, trouble)
        self.notes.setPlainText(_notes(shown))
        self.effect.setText(_effect(shown))
        self.use.setEnabled(run is not None or draft.sheet is not None)  # the cell being typed may mend it


def _notes(shown: Preview) -> str:
    if not (run := shown.run):
        return _HOW_TO_TYPE if shown.draft.sheet else ""
    skipped = run.problem.skipped
    lines = [*run.problem.notes, *(f"Skipped {what}: {why}." for what, why in skipped[:_MOST_SKIPPED])]
    if len(skipped) > _MOST_SKIPPED:
        lines.append(f"{len(skipped) - _MOST_SKIPPED:,} more were skipped.")
    return "\n".join(lines) or "Nothing was left out, filled in or skipped."


def _effect(shown: Preview) -> str:
    if not (shown.run and shown.draft.base and shown.draft.base.begun):
        return ""
    if shown.keeps_the_run:
        return "Your training is kept."
    return "Starts a new run. Undo brings back the old one."
