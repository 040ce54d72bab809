"""A table's cells, under a row that says what each column is to the network and lets the user change it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QTableView

from mlpsim.data.columns import Column
from mlpsim.data.table import Table, as_text
from mlpsim.data.typed import Sheet, pasted_block
from mlpsim.experiment.importing import is_editable
from mlpsim.gui import theme
from mlpsim.gui.widgets import tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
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


class _Cells(QAbstractTableModel):
    """Shows a sheet, with a blank row to type in, or else a table that is too large to edit."""

    typed = Signal(int, int, str)

    def __init__(self) -> None:
        super().__init__()
        self.sheet: Sheet | None = None
        self.table: Table | None = None
        self.schema: dict[str, Column] = {}

    @property
    def names(self) -> list[str]:
        return list(self.sheet.names if self.sheet else self.table.names if self.table else ())

    def rowCount(self, parent: Index | None = None) -> int:
        return FIRST_ROW + (len(self.sheet.rows) + 1 if self.sheet else len(self.table or ()))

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
            return f"{_KINDS.get(kind, 'choose')} ▾" if row == KIND_ROW else self._text(row, index.column())
        if role == Role.FontRole and row == NAME_ROW:
            return theme.font(theme.px(theme.TEXT_SIZE), bold=True)
        if role == Role.ForegroundRole and (row == KIND_ROW or kind == "ignored"):
            return QColor(theme.colors.muted if kind == "ignored" else theme.colors.accent)
        if role == Role.BackgroundRole and kind == "target":
            return QColor(theme.colors.tint)
        if role == Role.ToolTipRole and row == KIND_ROW and column:
            made = f"It makes {column.width:,} input{'s' * (column.width != 1)}. " * bool(column.width)
            return tip(
                made + f"It is left out because {column.why}. " * bool(column.why) + "Click to change."
            )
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


class Grid(QTableView):
    """`edit` gets a function of the sheet, and any columns that it renames or removes."""

    def __init__(
        self,
        edit: Callable[[Callable[[Sheet], Sheet], dict[str, str | None]], object],
        set_role: Callable[[int, str], object],
    ) -> None:
        super().__init__()
        self._edit, self._set_role = edit, set_role
        self.cells = _Cells()
        self.cells.setParent(self)
        self.setModel(self.cells)
        self.setAccessibleName("The table")
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.horizontalHeader().setDefaultSectionSize(theme.px(112))
        self.verticalHeader().setDefaultSectionSize(theme.px(23))
        self.cells.typed.connect(self._take)
        self.clicked.connect(self._offer_roles)
        self.roles = QMenu(self)

    def present(self, sheet: Sheet | None, table: Table | None, schema: tuple[Column, ...]) -> None:
        cells, before = self.cells, (self.cells.rowCount(), self.cells.columnCount())
        if table is not None and table is not cells.table and is_editable(table):
            sheet = Sheet.of(table)
        elif table is not None and table is cells.table:
            sheet = cells.sheet
        # A reset would close the cell that is being typed in, so it is kept for a change of shape.
        cells.sheet, cells.table, cells.schema = sheet, table, {column.name: column for column in schema}
        if before != (cells.rowCount(), cells.columnCount()):
            current = self.currentIndex()
            place = current.row(), current.column()
            cells.modelReset.emit()
            self.setCurrentIndex(cells.index(*place))
        self.viewport().update()
        self.verticalHeader().viewport().update()

    def add_column(self) -> None:
        self._edit(Sheet.with_column, {})

    def remove_rows(self) -> None:
        rows = {index.row() - FIRST_ROW for index in self.selectedIndexes()}
        self._edit(lambda sheet: sheet.without_rows(rows), {})

    def remove_column(self) -> None:
        if (place := self.currentIndex().column()) >= 0:
            self._edit(lambda sheet: sheet.without_column(place), {self.cells.names[place]: None})

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index, entering = self.currentIndex(), event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if index.row() == KIND_ROW and (entering or event.key() == Qt.Key.Key_Space):
            self._offer_roles(index)
        elif entering and self.cells.sheet:  # on to the next row, as in a spreadsheet
            self.setCurrentIndex(index.siblingAtRow(min(index.row() + 1, self.cells.rowCount() - 1)))
        elif event.matches(QKeySequence.StandardKey.Paste) and self.cells.sheet:
            block = pasted_block(QApplication.clipboard().text())
            top, left = max(index.row() - FIRST_ROW, 0), max(index.column(), 0)
            self._edit(lambda sheet: sheet.with_block(top, left, block), {})
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.cells.sheet:
            self._edit(
                partial(_cleared, [(i.row() - FIRST_ROW, i.column()) for i in self.selectedIndexes()]), {}
            )
        else:
            super().keyPressEvent(event)

    def _take(self, row: int, place: int, text: str) -> None:
        if row == NAME_ROW:
            self._edit(lambda sheet: sheet.renamed(place, text), {self.cells.names[place]: text.strip()})
        else:
            self._edit(lambda sheet: sheet.with_block(row - FIRST_ROW, place, [[text]]), {})

    def _offer_roles(self, index: QModelIndex) -> None:
        if index.row() == KIND_ROW:
            self.roles.clear()
            for role, text in _ROLES.items():
                self.roles.addAction(text, partial(self._set_role, index.column(), role))
            self.roles.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))


def _cleared(places: list[tuple[int, int]], sheet: Sheet) -> Sheet:
    chosen = set(places)
    rows = [
        ["" if (r, c) in chosen else cell for c, cell in enumerate(row)] for r, row in enumerate(sheet.rows)
    ]
    return sheet.with_block(0, 0, rows)
