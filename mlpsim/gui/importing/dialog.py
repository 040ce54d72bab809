"""Shows what an import would give, and follows each change at once."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QProgressBar, QWidget

from mlpsim.data.tables.columns import some
from mlpsim.data.tables.typed import Sheet
from mlpsim.errors import InputError
from mlpsim.experiment.importing.draft import Draft, Preview, preview
from mlpsim.experiment.run import Run
from mlpsim.gui import theme
from mlpsim.gui.files.dialogs import may_discard
from mlpsim.gui.importing.crop_review import CropReview
from mlpsim.gui.importing.form import Form
from mlpsim.gui.importing.grid import ENTER, TableGrid
from mlpsim.gui.importing.sample import PicturePreview
from mlpsim.gui.numbers import counted
from mlpsim.gui.tasks import Tasks
from mlpsim.gui.widgets import STRETCH, ElidedLabel, button, column, label, row

_MOST_SKIPPED = 50
_MOST_UNDOS = 200
_HOW_TO_TYPE = (
    "Each row is an example. Tab goes to the next cell, Enter to the next row, and Ctrl+Z takes a step back. "
    "Type over a column's name to change it, and click the word under it to say what the column is for."
)


def summary(run: Run) -> str:
    problem, classes = run.problem, run.problem.coding.classes
    examples = counted(sum(map(len, problem.parts.values())), "example")
    kind = f"{len(classes):,} classes ({some(classes, 4)})" if classes else "a number"
    if problem.coding.numbers:
        kind = counted(len(problem.coding.numbers), "number")
    inputs = counted(problem.dataset.inputs.shape[1], "input")
    return f"{examples} of {inputs}. The target is {problem.coding.target}: {kind}."


class ImportDialog(QDialog):
    def __init__(
        self, draft: Draft, take: Callable[[Run], object], parent: QWidget, is_recovered: bool = False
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
        self.tasks = Tasks()
        self._accepting = self._refused = False

        self.form, self.grid = Form(self._change), TableGrid(self._edit, self._set_role)
        self.form.setFixedWidth(theme.px(270))
        self.pictures, self.crops = PicturePreview(), CropReview(partial(self._change, "crops"))
        self._tools = QWidget()
        self.add_column = button("Add a column", self._add_column, "chip")
        self.remove_rows = button("Remove rows", self.grid.remove_rows, "chip", "Removes the selected rows.")
        self.remove_column = button(
            "Remove column", self.grid.remove_column, "chip", "Removes the current column."
        )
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

        body = row(self.form, column(self.grid, self._tools, self.pictures, self.crops), spacing=14)
        body.setStretch(1, 1)
        self.keys = ElidedLabel()
        footer = row(self.keys, self._progress, self.effect, self.cancel, self.use)
        footer.setStretch(0, 1)
        layout = column(body, self.summary, self.trouble, self.notes, footer, on=self, spacing=8)
        layout.setContentsMargins(14, 12, 14, 12)
        layout.setStretch(0, 1)
        self.resize((QSize(1140, 640) * theme.zoom).boundedTo(parent.size()))
        self._timer = QTimer(self, interval=25)
        self._timer.timeout.connect(self.poll)
        self._timer.start()
        self._show(self.shown)
        self._follow(draft)
        self.grid.setFocus()

    @property
    def unsaved_draft(self) -> Draft | None:
        """The draft, if it holds cells or crops that closing the dialog would lose."""
        return self._draft if self._question_before_closing() else None

    def poll(self) -> None:
        self.tasks.deliver()
        task = self.tasks.current
        self._progress.setVisible(task is not None and task.fraction > 0)
        self._progress.setValue(round(100 * task.fraction) if task else 0)
        self._accepting, self._refused = self._accepting and not self._refused, False
        if self._accepting and not task:
            self._accepting = False
            if self.shown.run:
                self._hand_over(self.shown.run)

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
        self._timer.stop()
        self.tasks.cancel()
        super().done(result)
        self.tasks.close()  # once it is out of sight, since a reader may take a moment to stop

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._accept()
        elif event.matches(QKeySequence.StandardKey.Undo):
            self._travel(self._undos, self._redos)
        elif event.matches(QKeySequence.StandardKey.Redo):
            self._travel(self._redos, self._undos)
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
        """Once the preview has caught up with whatever was typed last."""
        self.grid.finish_typing()
        self.form.finish_typing()
        self._accepting = True

    def _hand_over(self, run: Run) -> None:
        try:
            self._take(run)
        except InputError as error:
            self._complain(str(error))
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
            self._refused = True
            self.form.present(self.shown)
            self._complain(str(error))
            return
        if draft is not self._draft:
            self._undos, self._redos = [*self._undos, self._draft][-_MOST_UNDOS:], []
            self._follow(draft)

    def _travel(self, source: list[Draft], other: list[Draft]) -> None:
        if source:
            other.append(self._draft)
            self._follow(source.pop())

    def _follow(self, draft: Draft) -> None:
        before, self._draft = self.shown.sheet, draft
        if draft.sheet:  # the next key must find the cells as this one left them
            if before and before.names == draft.sheet.names:
                self.shown = replace(self.shown, sheet=draft.sheet)
            else:
                self.shown = Preview(draft, sheet=draft.sheet)
            self.grid.present(draft.sheet, None, self.shown.columns)
        self.tasks.read("Reading", lambda report: preview(draft, report), self._show)

    def _complain(self, text: str) -> None:
        self.trouble.setText(text)
        self.trouble.setVisible(bool(text))

    def _show(self, shown: Preview) -> None:
        self.shown, self._draft = shown, shown.draft
        draft, dataset, run = shown.draft, shown.dataset, shown.run
        table = None if not dataset or (draft.is_typed and shown.sheet) else dataset.table
        pictured = bool(dataset and dataset.image_size)
        beginning = bool(draft.sheet and not dataset)  # too few rows are no mistake yet
        self.form.present(shown)
        cropped = bool(dataset and dataset.crops)
        self.crops.setVisible(cropped)
        self.crops.present(shown)
        if cropped and self.focusWidget() is self.grid:
            self.crops.list.setFocus()
        self.grid.present(shown.sheet, table, shown.columns)
        self.grid.setVisible(bool(shown.sheet or table) or not pictured)
        leaving = "Ctrl+Tab leaves the table. " * (not self.grid.isHidden())
        self.keys.say(f"{leaving}Ctrl+Enter uses the data.")
        self._tools.setVisible(shown.sheet is not None)
        from_file = table and draft.text is None
        self._tools_note.setText(
            "Type or paste in any cell." + " Your file is never changed." * bool(from_file)
        )
        self.pictures.setVisible(pictured and not cropped)
        self.pictures.present(shown)
        waiting = shown.trouble if beginning else "" if shown.trouble else "Reading…"
        self.summary.setText(summary(run) if run else waiting)
        self._complain("" if beginning else shown.trouble)
        self.notes.setPlainText(_notes(run) if run else _HOW_TO_TYPE * bool(draft.sheet))
        self.effect.setText(_effect(shown))
        self.use.setEnabled(run is not None or draft.sheet is not None)  # the cell being typed may mend it


def _notes(run: Run) -> str:
    skipped = run.problem.skipped
    lines = [*run.problem.notes, *(f"Skipped {what}: {why}." for what, why in skipped[:_MOST_SKIPPED])]
    if len(skipped) > _MOST_SKIPPED:
        lines.append(f"{len(skipped) - _MOST_SKIPPED:,} more were skipped.")
    return "\n".join(lines) or "Nothing was left out, filled in or skipped."


def _effect(shown: Preview) -> str:
    if not (shown.run and shown.draft.base and shown.draft.base.begun):
        return ""
    return (
        "Your training is kept." if shown.keeps_the_run else "Starts a new run. Undo brings back the old one."
    )
