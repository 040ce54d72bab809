"""Works the import dialog through its widgets."""

from contextlib import contextmanager
from unittest.mock import patch

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mlpsim.gui.importing.dialog import PREVIEW, ImportDialog
from mlpsim.gui.importing.grid import FIRST_ROW, KIND_ROW
from tests.gui.user import LEFT

XOR = "0\t0\t0\n0\t1\t1\n1\t0\t1\n1\t1\t0\n"
_KEYS = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}


class Importer:
    def __init__(self, user):
        self.user = user

    @property
    def dialog(self):
        return next((each for each in self.user.window.findChildren(ImportDialog) if each.isVisible()), None)

    @property
    def summary(self):
        return self.dialog.summary.text()

    @property
    def trouble(self):
        return self.dialog.trouble.text() if self.dialog.trouble.isVisible() else ""

    @property
    def names(self):
        return self.row(0)

    @property
    def kinds(self):
        return self.row(KIND_ROW)

    @property
    def rows(self):
        return [self.row(row) for row in range(FIRST_ROW, self.dialog.grid.cells.rowCount() - 1)]

    def row(self, row):
        cells = self.dialog.grid.cells
        return [cells.index(row, place).data() for place in range(cells.columnCount())]

    def field(self, key):
        """What a row of the form shows, or None if it is hidden."""
        field = self.dialog.form.fields[key]
        if not field.isVisible():
            return None
        return field.currentText() if hasattr(field, "offer") else field.text() or field.placeholderText()

    @contextmanager
    def answering(self, *answers):
        """As the user's, for every dialog but this one."""
        active = QApplication.activeModalWidget

        def other():
            return None if isinstance(active(), ImportDialog) else active()

        with patch.object(QApplication, "activeModalWidget", other), self.user.answering(*answers):
            yield

    def open(self, entry, *answers):
        with self.answering(*answers):
            self.user.menu(entry)
        self.settle()

    def preview(self, path):
        self.open("Import with a preview", path)

    def new(self, *answers):
        self.open("Type a new table", *answers)

    def review(self):
        self.open("Review or edit the data")

    def set(self, key, value):
        field = self.dialog.form.fields[key]
        (self.user.choose if hasattr(field, "offer") else self.user.type)(field, value)
        self.settle()

    def click(self, button):
        self.user.click(getattr(self.dialog, button))
        self.settle()

    def click_cell(self, row, place):
        grid = self.dialog.grid
        index = grid.cells.index(row, place)
        grid.scrollTo(index)
        QTest.mouseClick(grid.viewport(), LEFT, pos=grid.visualRect(index).center())

    def give_role(self, place, text):
        self.click_cell(KIND_ROW, place)
        menu = self.dialog.grid.roles
        action = next(each for each in menu.actions() if each.text() == text)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.settle()

    def keys(self, text, between=lambda: None):
        """With no pause at all, unless `between` makes one."""
        for letter in text:
            QTest.keyClick(self.dialog.focusWidget(), _KEYS.get(letter, letter))
            between()

    def press(self, *chords):
        for chord in chords:
            key = QKeySequence(chord)[0]
            target = QApplication.activePopupWidget() or self.dialog.focusWidget()
            QTest.keyClick(target, key.key(), key.keyboardModifiers())
        self.settle()

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.press("Ctrl+V")

    def use(self):
        self.click("use")
        assert not self.dialog, self.trouble

    def settle(self):
        QApplication.processEvents()
        self.user.wait_until(lambda: not self.user.session.tasks.is_busy(PREVIEW))
        self.user.settle()
