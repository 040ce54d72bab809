"""The dialog that lists the collected figures, and saves them as one report."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QSignalBlocker, QSize
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QPlainTextEdit

from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.gui import theme
from mlpsim.gui.files.dialogs import Dialogs, may_discard
from mlpsim.gui.files.figure_preview import FigurePreview
from mlpsim.gui.widgets import STRETCH, button, column, label, named, restyle, row, show_unless_empty
from mlpsim.storage.figure_collection import (
    DEFAULT_TITLE,
    CollectedFigure,
    FigureCollection,
    origins,
)
from mlpsim.storage.report import write_collection_report

_HOW_TO_BEGIN = (
    "There are no figures yet. Right-click any view and choose Add to the collected figures, "
    "or use File › Collect a view. They stay here while you go on to other experiments."
)


class CollectionDialog(QDialog):
    """Stays open beside the window. Whatever is typed or moved in it is stored at once."""

    def __init__(self, collection: FigureCollection, dialogs: Dialogs) -> None:
        super().__init__(dialogs.window)
        self.setWindowTitle("Collected figures")
        self._collection, self._dialogs = collection, dialogs
        self._figures: list[CollectedFigure] = []

        self._title = named(QLineEdit(placeholderText=DEFAULT_TITLE), "collection-title", "Report title")
        self.list = named(QListWidget(), "collection-list", "Collected figures")
        self.list.setSpacing(theme.px(3))
        self.preview = FigurePreview()
        self.about = label(role="muted", wrap=True)
        self.sentence = named(QPlainTextEdit(tabChangesFocus=True), "collection-sentence", "Your sentence")
        self.sentence.setPlaceholderText("What does this figure show?")
        self.sentence.setMaximumHeight(theme.px(70))
        self.message = label(role="muted", wrap=True)
        self._up = named(button("Move up", lambda: self._move(-1)), "collection-up")
        self._down = named(button("Move down", lambda: self._move(1)), "collection-down")
        self._remove = named(button("Remove", self._remove_selected), "collection-remove")
        self._remove_all = named(button("Remove all", self._remove_every_figure), "collection-remove-all")
        self._save = named(button("Save as one report…", self._save_report, "primary"), "collection-save")

        left = column(self.list, row(self._up, self._down, self._remove))
        right = column(self.preview, self.about, self.sentence, grow=self.preview)
        middle = row(left, right, spacing=12, grow=right)
        top = row(label("Report title"), self._title)
        bottom = row(self._remove_all, STRETCH, button("Close", self.close), self._save)
        column(top, middle, self.message, bottom, on=self, spacing=10, grow=middle, margins=(12, 12, 12, 12))
        self.resize(QSize(theme.px(900), theme.px(560)).boundedTo(self.screen().availableSize() * 0.9))

        self._title.textEdited.connect(self._store_title)
        self.list.currentRowChanged.connect(self._show_selected)
        self.sentence.textChanged.connect(self._store_sentence)

    def reload(self, select_last: bool = False) -> None:
        """List the figures as they are stored, which another window may have changed."""
        selected = self._selected
        self._figures = self._collection.figures()
        names = [figure.name for figure in self._figures]
        if select_last:
            place = len(names) - 1
        elif selected and selected.name in names:
            place = names.index(selected.name)
        else:
            place = min(max(self.list.currentRow(), 0), len(names) - 1)
        with QSignalBlocker(self.list):
            self.list.clear()
            for number, figure in enumerate(self._figures, start=1):
                self.list.addItem("\n".join([f"{number}. {figure.title}", *origins(figure, self._figures)]))
            self.list.setCurrentRow(place)
        if self._title.text() != (title := self._collection.title()):
            self._title.setText(title)
        self._say("")
        if unreadable := self._collection.unreadable_count():
            text = f"{counted(unreadable, 'figure')} in {self._collection.folder} could not be read."
            self._say(text, "complaint")
        self._show_selected()

    def changeEvent(self, event: QEvent) -> None:
        is_activated = event.type() == QEvent.Type.ActivationChange and self.isActiveWindow()
        if is_activated and self._collection.figures() != self._figures:
            self.reload()
        super().changeEvent(event)

    @property
    def _selected(self) -> CollectedFigure | None:
        place = self.list.currentRow()
        return self._figures[place] if 0 <= place < len(self._figures) else None

    def _show_selected(self) -> None:
        figure, place = self._selected, self.list.currentRow()
        for control in (self.sentence, self._remove, self._remove_all, self._save):
            control.setEnabled(figure is not None)
        self._up.setEnabled(place > 0)
        self._down.setEnabled(0 <= place < len(self._figures) - 1)
        self.about.setText(_description(figure) if figure else _HOW_TO_BEGIN)
        with QSignalBlocker(self.sentence):
            self.sentence.setPlainText(figure.sentence if figure else "")
        self.preview.show_png(None)
        if figure:
            with self._showing_errors():
                self.preview.show_png(self._collection.png(figure))

    def _store_title(self, title: str) -> None:
        with self._showing_errors():
            self._collection.set_title(title)

    def _store_sentence(self) -> None:
        if figure := self._selected:
            with self._showing_errors():
                changed = self._collection.set_sentence(figure, self.sentence.toPlainText())
                self._figures[self.list.currentRow()] = changed

    def _move(self, places: int) -> None:
        if figure := self._selected:
            with self._showing_errors():
                self._collection.move(figure, self.list.currentRow() + places)
                self.reload()

    def _remove_selected(self) -> None:
        if figure := self._selected:
            self._remove_if_confirmed([figure], f"Remove {figure.title} and its sentence?")

    def _remove_every_figure(self) -> None:
        self._remove_if_confirmed(self._figures, "Remove all the figures and their sentences?")

    def _remove_if_confirmed(self, figures: list[CollectedFigure], question: str) -> None:
        if may_discard(self, f"{question} This cannot be undone."):
            with self._showing_errors():
                for figure in figures:
                    self._collection.remove(figure)
                self.reload()

    def _save_report(self) -> None:
        with self._showing_errors():
            collected = [(figure, self._collection.png(figure)) for figure in self._figures]
            if path := self._dialogs.where("Save the report", {".html": "Web page"}, "report"):
                write_collection_report(collected, path, self._title.text().strip() or DEFAULT_TITLE)
                self._say(f"Saved {path}.")

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._say(str(error), "complaint")

    def _say(self, text: str, role: str = "muted") -> None:
        restyle(self.message, "role", role)
        show_unless_empty(self.message, text)


def _description(figure: CollectedFigure) -> str:
    experiments = [run.experiment for run in figure.runs]
    facts = [f"{each.network}, after {counted(each.epochs, 'epoch')}" for each in experiments]
    return "\n".join([figure.caption, *facts]).strip()
