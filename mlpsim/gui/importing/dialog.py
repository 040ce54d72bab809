"""Shows what an import would give, and follows each change at once."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QIcon, QKeyEvent, QPixmap
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QPlainTextEdit, QProgressBar, QWidget

from mlpsim.data.columns import some
from mlpsim.data.typed import Sheet
from mlpsim.errors import InputError
from mlpsim.experiment.importing import Draft, Preview, preview
from mlpsim.experiment.run import Run
from mlpsim.gui import theme
from mlpsim.gui.importing.form import Form
from mlpsim.gui.importing.grid import FIRST_ROW, Grid
from mlpsim.gui.numbers import counted
from mlpsim.gui.tasks import Tasks
from mlpsim.gui.views import scale
from mlpsim.gui.widgets import STRETCH, button, column, label, row, tip

_MOST_PICTURES = 60
_MOST_SKIPPED = 50


def summary(run: Run) -> str:
    problem, classes = run.problem, run.problem.coding.classes
    examples = counted(sum(map(len, problem.parts.values())), "example")
    kind = f"{len(classes):,} classes ({some(classes, 4)})" if classes else "a number"
    inputs = counted(problem.dataset.inputs.shape[1], "input")
    return f"{examples} of {inputs}. The target is {problem.coding.target}: {kind}."


class ImportDialog(QDialog):
    def __init__(self, draft: Draft, take: Callable[[Run], object], parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setObjectName("import")
        name = (
            draft.sheet.title
            if draft.sheet
            else "Pasted table"
            if draft.text
            else Path(draft.chosen["source"]).name
        )
        self.setWindowTitle(f"Import – {name}")
        self._draft, self._take = draft, take
        self.shown = Preview(draft, None, None)
        self.tasks = Tasks()
        self._accepting = False

        self.form, self.grid = Form(self._change), Grid(self._edit, self._set_role)
        self.form.setFixedWidth(theme.px(270))
        self.pictures = QListWidget()
        self.pictures.setViewMode(QListWidget.ViewMode.IconMode)
        self.pictures.setAccessibleName("A sample of the pictures, with their labels")
        self.pictures.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.pictures.setMovement(QListWidget.Movement.Static)
        self.pictures.setIconSize(QSize(64, 64) * theme.zoom)
        self.pictures.setGridSize(QSize(84, 92) * theme.zoom)
        self._tools = QWidget()
        self.add_column = button("Add a column", self.grid.add_column, "chip")
        self.remove_rows = button("Remove rows", self.grid.remove_rows, "chip", "Removes the selected rows.")
        self.remove_column = button(
            "Remove column", self.grid.remove_column, "chip", "Removes the current column."
        )
        note = label("Type or paste in any cell. Your file is never changed.", "muted")
        row(self.add_column, self.remove_rows, self.remove_column, STRETCH, note, on=self._tools)
        self.summary, self.trouble = label(role="heading", wrap=True), label(role="complaint", wrap=True)
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setAccessibleName("Notes on the data")
        self.notes.setFixedHeight(theme.px(84))
        self._progress = QProgressBar(textVisible=False)
        self.use = button("Use this data", self._accept, "primary", "Starts a new run on it (Ctrl+Enter).")
        self.cancel = button("Cancel", self.reject)

        body = row(self.form, column(self.grid, self._tools, self.pictures), spacing=14)
        body.setStretch(1, 1)
        footer = row(self._progress, STRETCH, self.cancel, self.use)
        layout = column(body, self.summary, self.trouble, self.notes, footer, on=self, spacing=8)
        layout.setContentsMargins(14, 12, 14, 12)
        layout.setStretch(0, 1)
        self.resize((QSize(1060, 620) * theme.zoom).boundedTo(parent.size()))
        self._timer = QTimer(self, interval=25)
        self._timer.timeout.connect(self.poll)
        self._timer.start()
        self._show(self.shown)
        self._follow(draft)
        if draft.sheet:
            self.grid.setFocus()
            self.grid.setCurrentIndex(self.grid.cells.index(FIRST_ROW, 0))

    def poll(self) -> None:
        self.tasks.deliver()
        task = self.tasks.current
        self._progress.setVisible(task is not None and task.fraction > 0)
        self._progress.setValue(round(100 * task.fraction) if task else 0)
        if self._accepting and not task:
            self._accepting = False
            if self.shown.run:
                self._take(self.shown.run)
                self.accept()

    def done(self, result: int) -> None:
        self._timer.stop()
        self.tasks.close()
        super().done(result)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and event.modifiers() & Qt.KeyboardModifier.ControlModifier
        ):
            self._accept()
        elif event.key() != Qt.Key.Key_Escape or not self._draft.sheet:  # a stray Esc must not cost typing
            super().keyPressEvent(event)

    def _accept(self) -> None:
        """Once the preview has caught up with whatever was typed last."""
        self.use.setFocus()
        self._accepting = True

    def _change(self, key: str, value: str) -> None:
        self._attempt(lambda: self._draft.changed({key: value}))

    def _set_role(self, place: int, role: str) -> None:
        self._attempt(lambda: self._draft.with_role(self.shown.run, place, role))

    def _edit(self, edit: Callable[[Sheet], Sheet], renamed: dict[str, str | None]) -> None:
        if sheet := self.grid.cells.sheet:
            self._attempt(lambda: self._draft.edited(edit(sheet), renamed))

    def _attempt(self, change: Callable[[], Draft]) -> None:
        try:
            self._follow(change())
        except InputError as error:
            self.form.present(self.shown)
            self.trouble.setText(str(error))
            self.trouble.show()

    def _follow(self, draft: Draft) -> None:
        self._draft = draft
        if draft.sheet:
            self.grid.present(draft.sheet, None, tuple(self.grid.cells.schema.values()))
        self.tasks.read("Reading", lambda report: preview(draft, report), self._show)

    def _show(self, shown: Preview) -> None:
        self.shown, self._draft = shown, shown.draft
        dataset, run, sheet = shown.dataset, shown.run, shown.draft.sheet
        table = None if sheet or not dataset else dataset.table
        self.form.present(shown)
        self.grid.present(sheet, table, dataset.schema if dataset and run else ())
        pictured = bool(dataset and dataset.image_size)
        self.grid.setVisible(bool(sheet or table) or not pictured)
        self._tools.setVisible(self.grid.cells.sheet is not None)
        self.pictures.setVisible(pictured)
        self._show_pictures(shown)
        self.summary.setText(summary(run) if run else "" if shown.trouble else "Reading…")
        self.trouble.setText(shown.trouble)
        self.trouble.setVisible(bool(shown.trouble))
        skipped = run.problem.skipped if run else []
        lines = [
            *(run.problem.notes if run else []),
            *(f"Skipped {w}: {r}." for w, r in skipped[:_MOST_SKIPPED]),
        ]
        lines += [f"{len(skipped) - _MOST_SKIPPED:,} more were skipped."] * (len(skipped) > _MOST_SKIPPED)
        self.notes.setPlainText("\n".join(lines) or "Nothing was left out, filled in or skipped." * bool(run))
        self.use.setEnabled(run is not None)

    def _show_pictures(self, shown: Preview) -> None:
        self.pictures.clear()
        dataset, problem = shown.dataset, shown.run and shown.run.problem
        if not (dataset and dataset.image_size):
            return
        for example in np.sort(np.random.default_rng(0).permutation(len(dataset))[:_MOST_PICTURES]):
            photo = scale.photo(dataset.inputs[example], dataset.image_size)
            photo = photo.scaled(self.pictures.iconSize(), Qt.AspectRatioMode.KeepAspectRatio)
            labeled = problem and problem.split[example] >= 0
            text = problem.coding.describe(problem.truth[example]) if problem and labeled else "no label"
            item = QListWidgetItem(QIcon(QPixmap.fromImage(photo)), text, self.pictures)
            item.setToolTip(tip(dataset.names[example]))
