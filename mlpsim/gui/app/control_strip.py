"""A strip of chosen controls above the views, for a lecture or for a window without room for the builder.

The strip borrows the controls themselves, so their owners go on refreshing them, and they keep their names.
"""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QAbstractButton, QComboBox, QFrame, QLineEdit, QSizePolicy, QSlider, QWidget

from mlpsim.gui import theme
from mlpsim.gui.app.focus import put_in_order
from mlpsim.gui.run_bar import Readout
from mlpsim.gui.widgets import ElidedLabel, column, label, row
from mlpsim.gui.wrapping_row import WrappingRow

_SETTING_WIDTH = 270


class Pinnable(NamedTuple):
    """A control that can be pinned."""

    name: str
    title: str
    widget: QWidget
    owner: QWidget  # the bar or panel in which it usually stands


class _Loan(QWidget):
    """Holds one borrowed control, while a placeholder keeps its usual place."""

    def __init__(self, control: Pinnable, parent: QWidget) -> None:
        super().__init__(parent)
        self.control, widget = control, control.widget
        home = widget.parentWidget()
        assert home is not None
        self._home, self._placeholder = home, QWidget(home)
        self._placeholder.hide()
        self._placeholder.stackUnder(widget)  # the order of the children is the order for the Tab key
        was_hidden = widget.isHidden()
        self._replace_at_home(widget, self._placeholder)
        needs_title = isinstance(widget, QComboBox | QLineEdit | QSlider)
        row(*([label(control.title, "muted")] if needs_title else []), widget, on=self, grow=widget)
        widget.setHidden(was_hidden)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def refresh(self) -> None:
        """Show and enable the control only if it would be so in its usual place."""
        widget, owner = self.control.widget, self.control.owner
        self.setVisible(not widget.isHidden() and (self._home is owner or self._applies_at_home()))
        self.setEnabled(self._home is owner or self._home.isEnabledTo(owner))
        if isinstance(widget, Readout):
            self.setMinimumWidth(widget.needed_width)
        elif isinstance(widget, QSlider | ElidedLabel):
            self.setMinimumWidth(min(theme.px(_SETTING_WIDTH), widget.maximumWidth() + theme.px(50)))
        elif widget.property("is_setting"):
            self.setFixedWidth(theme.px(_SETTING_WIDTH))

    def give_back(self) -> None:
        widget, was_hidden = self.control.widget, self.control.widget.isHidden()
        widget.setParent(self._home)
        self._replace_at_home(self._placeholder, widget)
        widget.stackUnder(self._placeholder)
        widget.setHidden(was_hidden)
        self.hide()
        self._placeholder.deleteLater()
        self.deleteLater()

    def _applies_at_home(self) -> bool:
        """A setting applies even while its fold is closed. Any other control is hidden with its group."""
        return bool(self.control.widget.property("is_setting")) or self._home.isVisibleTo(self.control.owner)

    def _replace_at_home(self, old: QWidget, new: QWidget) -> None:
        layout = self._home.layout()
        assert layout is not None
        layout.replaceWidget(old, new)


class ControlStrip(QFrame):
    """Shows the borrowed controls, and after them the `commands` of lecture mode."""

    def __init__(self, commands: QWidget) -> None:
        super().__init__()
        self.setObjectName("control-strip")
        self.setAccessibleName("Controls in use")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._commands = commands
        self._loans: list[_Loan] = []
        self._row = WrappingRow(commands, spacing=10, grow=commands)
        column(self._row, on=self, margins=(12, 5, 12, 5))

    @property
    def controls(self) -> list[Pinnable]:
        """The controls that are borrowed."""
        return [loan.control for loan in self._loans]

    def show_controls(self, controls: Sequence[Pinnable]) -> None:
        """Borrow these controls, and give back all others."""
        widgets = [control.widget for control in controls]
        if widgets != [control.widget for control in self.controls]:
            kept = {loan.control.widget: loan for loan in self._loans}
            ended = [loan for widget, loan in kept.items() if widget not in widgets]
            self._loans = [kept.get(each.widget) or _Loan(each, self._row) for each in controls]
            self._row.set_items(*self._loans, self._commands)
            for loan in ended:
                loan.give_back()
            put_in_order(dict.fromkeys(loan.control.owner for loan in ended))
            put_in_order([*self._loans, self._commands])
        for loan in self._loans:
            loan.refresh()
        self.setVisible(any(not each.isHidden() for each in (*self._loans, self._commands)))


def controls_in(bar: QWidget) -> list[Pinnable]:
    """Return the controls of a tab's bar: its outermost widgets that have a name."""
    found = []

    def search(parent: QWidget) -> None:
        for child in parent.children():
            if not isinstance(child, QWidget) or child.isWindow():
                continue
            if name := child.objectName():
                text = child.text() if isinstance(child, QAbstractButton) else ""
                title = child.accessibleName() or text or name.removeprefix("show-").replace("-", " ")
                found.append(Pinnable(name, title[0].upper() + title[1:], child, bar))
            else:
                search(child)

    search(bar)
    return found
