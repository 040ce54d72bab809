"""A table's cells, under a row that says what each column is to the network and lets the user change it."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QStyledItemDelegate, QTableView

from mlpsim.data.tables.columns import Column
from mlpsim.data.tables.table import Table, as_text
from mlpsim.data.tables.typed import Sheet
from mlpsim.data.words import counted
from mlpsim.gui import theme
from mlpsim.gui.icons import icon
from mlpsim.gui.widgets import Index, tip

Role, Key = Qt.ItemDataRole, Qt.Key
ENTER, _TABS = (Key.Key_Return, Key.Key_Enter), (Key.Key_Tab, Key.Key_Backtab)
_MOST_FITTED = 100  # columns; measuring more takes too long
NAME_ROW, KIND_ROW, FIRST_ROW = 0, 1, 2
_KINDS = {
    "target": "target",
    "number": "number",
    "category": "categories",
    "sequence": "letters",
    "ignored": "left out",
}
_ROLES = {
    "target": "The target",
    "another target": "Another target, too",
    "number": "An input: numbers",
    "category": "An input: categories",
    "use": "An input, of the kind that it looks like",
    "ignored": "Leave it out",
}


def _column_names(sheet: Sheet | None, table: Table | None) -> Sequence[str]:
    cells = sheet or table
    return cells.names if cells else ()


def _row_count(sheet: Sheet | None, table: Table | None) -> int:
    return FIRST_ROW + (len(sheet.rows) + 1 if sheet else len(table or ()))


class _CellModel(QAbstractTableModel):
    """Shows a sheet, with a blank row to type in, or else a table that is too large to edit."""

    typed = Signal(int, int, str)

    def __init__(self) -> None:
        super().__init__()
        self.sheet: Sheet | None = None
        self.table: Table | None = None
        self.schema: dict[str, Column] = {}

    @property
    def names(self) -> Sequence[str]:
        return _column_names(self.sheet, self.table)

    def take(self, sheet: Sheet | None, table: Table | None) -> None:
        rows, columns = _row_count(sheet, table), len(_column_names(sheet, table))
        # A reset closes the cell that is being typed in, so it is kept for when cells go or columns come.
        if columns != self.columnCount() or rows < self.rowCount():
            self.beginResetModel()
            self.sheet, self.table = sheet, table
            self.endResetModel()
        elif rows > self.rowCount():
            self.beginInsertRows(QModelIndex(), self.rowCount(), rows - 1)
            self.sheet, self.table = sheet, table
            self.endInsertRows()
        else:
            self.sheet, self.table = sheet, table

    def rowCount(self, parent: Index | None = None) -> int:
        return _row_count(self.sheet, self.table)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.names)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self.sheet and index.row() != KIND_ROW else flags

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        row = section - FIRST_ROW
        if orientation == Qt.Orientation.Horizontal:
            return section + 1
        if row < 0:
            return ("name", "used as")[section]
        if self.sheet and row == len(self.sheet.rows):
            return "+"
        return int(self.table.lines[row]) if self.table else row + 1

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = index.row(), self.schema.get(self.names[index.column()])
        kind = column.kind if column else ""
        if role in (Role.DisplayRole, Role.EditRole):
            return _KINDS.get(kind, "choose") if row == KIND_ROW else self._text(row, index.column())
        if role == Role.DecorationRole and row == KIND_ROW:
            return icon("unfolded", theme.colors.accent)
        if role == Role.FontRole and row == NAME_ROW:
            return theme.font(theme.px(theme.TEXT_SIZE), bold=True)
        if role == Role.ForegroundRole and (row == KIND_ROW or kind == "ignored"):
            return QColor(theme.colors.muted if kind == "ignored" else theme.colors.accent)
        if role == Role.BackgroundRole and kind == "target":
            return QColor(theme.colors.tint)
        if role == Role.ToolTipRole and row == KIND_ROW and column:
            made = f"It makes {counted(column.width, 'input')}. " if column.width else ""
            left_out = f"It is left out because {column.why}. " if column.why else ""
            return tip(f"{made}{left_out}Click to change.")
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if str(value) != self.data(index):
            self.typed.emit(index.row(), index.column(), str(value))
        return True

    def _text(self, row: int, place: int) -> str:
        if row == NAME_ROW:
            return self.names[place]
        row -= FIRST_ROW
        if self.sheet:
            return self.sheet.rows[row][place] if row < len(self.sheet.rows) else ""
        return str(as_text(self.table.cells[place][row : row + 1])[0]) if self.table else ""


class _CellDelegate(QStyledItemDelegate):
    """Leaves a cell at once. Qt's own way is queued, so that the next keys would land in the old cell."""

    def __init__(self, grid: "TableGrid") -> None:
        super().__init__(grid)
        self._grid = grid

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_key_press = event.type() == QEvent.Type.KeyPress
        if is_key_press and isinstance(event, QKeyEvent) and isinstance(watched, QLineEdit):
            at_end = watched.cursorPosition() == len(watched.text()) and not watched.hasSelectedText()
            is_paste = event.matches(QKeySequence.StandardKey.Paste)
            pastes_cells = is_paste and re.search("[\t\n]", QApplication.clipboard().text().strip())
            if pastes_cells or event.key() in (*ENTER, *_TABS) or (event.key() == Key.Key_Right and at_end):
                self._grid.finish_typing()
                QApplication.sendEvent(self._grid, event)
                return True
        return super().eventFilter(watched, event)


class TableGrid(QTableView):
    """Shows a table's cells. For each change it calls `edit` with a function that changes the sheet."""

    def __init__(
        self, edit: Callable[[Callable[[Sheet], Sheet]], object], set_role: Callable[[int, str], object]
    ) -> None:
        super().__init__()
        self._edit, self._set_role = edit, set_role
        self._first_tab_column: int | None = None  # the column in which a run of Tabs started
        self.cells = _CellModel()
        self.cells.setParent(self)
        self.setModel(self.cells)
        self.setItemDelegate(_CellDelegate(self))
        self.setAccessibleName("The table")
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setDefaultSectionSize(theme.px(92))
        self.horizontalHeader().setResizeContentsPrecision(20)
        self.verticalHeader().setDefaultSectionSize(theme.px(26))
        self.cells.typed.connect(self._enter_text)
        self.clicked.connect(self._offer_roles)
        self.pressed.connect(self._forget_tabs)
        self.roles = QMenu(self)

    def present(self, sheet: Sheet | None, table: Table | None, columns: Sequence[Column]) -> None:
        cells, names, current = self.cells, self.cells.names, self.currentIndex()
        row, place = (current.row(), current.column()) if current.isValid() else (FIRST_ROW, 0)
        cells.schema = {column.name: column for column in columns}
        cells.take(sheet, table)
        if not self.currentIndex().isValid():
            row, place = min(row, cells.rowCount() - 1), min(place, len(cells.names) - 1)
            self.setCurrentIndex(cells.index(row, place))
        if names != cells.names and len(cells.names) <= _MOST_FITTED:
            for place in range(len(cells.names)):
                wanted = self.sizeHintForColumn(place) + theme.px(6)
                self.setColumnWidth(place, min(max(wanted, theme.px(84)), theme.px(220)))
        self.viewport().update()
        self.verticalHeader().viewport().update()

    def finish_typing(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            if self.indexWidget(self.currentIndex()):
                self.closeEditor(editor, QStyledItemDelegate.EndEditHint.NoHint)

    def add_column(self) -> None:
        self.finish_typing()
        self._edit(Sheet.with_column)
        self.setCurrentIndex(self.cells.index(NAME_ROW, self.cells.columnCount() - 1))
        self.setFocus()

    def remove_rows(self) -> None:
        self.finish_typing()
        rows = {row for row, _ in self._selected()}
        self._edit(lambda sheet: sheet.without_rows(rows))

    def remove_column(self) -> None:
        self.finish_typing()
        if (place := self.currentIndex().column()) >= 0:
            self._edit(lambda sheet: sheet.without_column(place))

    def event(self, event: QEvent) -> bool:
        """Move through a typed table's cells with Tab, and leave it at either end, with Ctrl or with F7.

        macOS keeps the keys that Qt calls Ctrl+Tab for switching applications.
        """
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() == Key.Key_F7
        ):
            self.finish_typing()
            self.focusNextPrevChild(not event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            return True
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _TABS:
            onward = event.key() == Key.Key_Tab and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            typed = self.cells.sheet is not None and self.cells.table is None
            if not typed or event.modifiers() & Qt.KeyboardModifier.ControlModifier or not self._tab(onward):
                self.focusNextPrevChild(onward)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index, entering = self.currentIndex(), event.key() in ENTER
        if entering and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.ignore()  # for the dialog
        elif index.row() == KIND_ROW and (entering or event.key() == Key.Key_Space):
            self._offer_roles(index)
        elif entering:
            self._next_row()
        elif event.matches(QKeySequence.StandardKey.Paste):
            top = -1 if index.row() == NAME_ROW else max(index.row() - FIRST_ROW, 0)
            text = QApplication.clipboard().text()
            self._edit(lambda sheet: sheet.with_pasted(top, max(index.column(), 0), text))
        elif event.key() in (Key.Key_Delete, Key.Key_Backspace):
            self._edit(lambda sheet: sheet.cleared(self._selected()))
        else:
            super().keyPressEvent(event)
            if self.currentIndex() != index:
                self._forget_tabs()

    def _selected(self) -> set[tuple[int, int]]:
        indexes = self.selectedIndexes() or [self.currentIndex()]
        return {(index.row() - FIRST_ROW, index.column()) for index in indexes}

    def _tab(self, onward: bool) -> bool:
        index, width = self.currentIndex(), self.cells.columnCount()
        row, place = divmod(index.row() * width + index.column() + (1 if onward else -1), width)
        if row == KIND_ROW != index.row():
            row = FIRST_ROW if onward else NAME_ROW
        if not 0 <= row < self.cells.rowCount():
            return False
        began = index.column() if self._first_tab_column is None else self._first_tab_column
        self._first_tab_column = began if row == index.row() else None
        self._go_to(row, place)
        return True

    def _next_row(self) -> None:
        """Go to the next row as a spreadsheet does, under the cell at which the Tabs began."""
        index = self.currentIndex()
        row = min(max(index.row() + 1, FIRST_ROW), self.cells.rowCount() - 1)
        self._go_to(row, index.column() if self._first_tab_column is None else self._first_tab_column)
        self._forget_tabs()

    def _go_to(self, row: int, place: int) -> None:
        selection = self.selectionModel()  # the view's own way would extend the selection on Shift+Tab
        selection.setCurrentIndex(self.cells.index(row, place), selection.SelectionFlag.ClearAndSelect)

    def _forget_tabs(self) -> None:
        self._first_tab_column = None

    def _enter_text(self, row: int, place: int, text: str) -> None:
        if row == NAME_ROW:
            self._edit(lambda sheet: sheet.renamed(place, text))
        else:
            self._edit(lambda sheet: sheet.with_block(row - FIRST_ROW, place, [[text]]))

    def _offer_roles(self, index: QModelIndex) -> None:
        if index.row() == KIND_ROW:
            self.roles.clear()
            for role, text in _ROLES.items():
                self.roles.addAction(text, partial(self._set_role, index.column(), role))
            self.roles.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))
