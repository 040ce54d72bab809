"""The builder's rows: a setting beside its name, and the fold that hides the rarer ones."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from mlpsim.data.settings import DataSettings
from mlpsim.errors import InputError
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.gui.app.focus import put_in_order
from mlpsim.gui.builder.editors import SettingEditor
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import button, column, label, named, row, show_unless_empty


class Row(QWidget):
    """One setting's label, editor and complaint. Walkthroughs and tests find it by the setting's key."""

    def __init__(self, session: Session, key: str, make_editor: Callable[[], SettingEditor]) -> None:
        super().__init__()
        self.key, self.control = key, Experiment.controls()[key]
        named(self, key, about=self.control.help)
        self._session, self._make_editor = session, make_editor
        self.setProperty("is_setting", True)
        self.filled = False
        self.is_put_away = False  # by a walkthrough's step that does not use it
        self.complained_at = 0.0

    def fill(self) -> None:
        """Make the row's widgets. Folded rows put this off, which saves a tenth of the launch."""
        self.filled = True
        self.editor = editor = self._make_editor()
        self.title = label(self.control.label, "field", wrap=True)  # some typefaces are wide
        self.complaint = label(role="complaint", wrap=True)
        parts = [editor] if self.key == "hidden" else [self.title, editor]  # each layer has its own title
        column(row(*parts, spacing=0, grow=editor), self.complaint, on=self, spacing=2)
        self.complaint.hide()
        for child in editor.findChildren(QWidget):
            child.setAccessibleName(child.accessibleName() or self.control.label)
        editor.edited.connect(self._apply)
        editor.refused.connect(self._complain)

    def applies(self, run: Run) -> bool:
        only_choice = len(self.control.choices) == 1
        return why_unused(self.key, run) is None and not only_choice

    def show_run(self, run: Run) -> None:
        self.setVisible(self.applies(run) and not self.is_put_away)
        if self.filled:
            self.complaint.hide()
            self.editor.show_run(run)

    def drop_complaint(self, older_than: float) -> None:
        if self.filled and time.monotonic() - self.complained_at > older_than:
            self.complaint.hide()

    def _apply(self, changes: Mapping[str, Any], gesture: object) -> None:
        try:
            self._session.change(changes, gesture)
        except InputError as error:
            self._complain(str(error))
        else:
            if not self._session.tasks.keeps_user_waiting:
                self.show_run(self._session.frame.run)

    def _complain(self, text: str) -> None:
        self.editor.show_run(self._session.frame.run)
        show_unless_empty(self.complaint, text)
        self.complained_at = time.monotonic()


class Fold(QWidget):
    """A More link, and the rarer rows that it shows and hides."""

    def __init__(self, session: Session, summary: str, rows: Sequence[Row]) -> None:
        super().__init__()
        self._session = session
        self._usual_summary = self._summary = summary
        self._rows = rows
        self._is_open = self._is_reduced = False
        self.toggle = button("", lambda: self.set_open(not self.is_open), "link")
        self._body = QWidget()
        column(*rows, on=self._body, spacing=4)
        column(self.toggle, self._body, on=self, spacing=4)
        self.set_open(False)

    @property
    def is_open(self) -> bool:
        return self._is_open

    def show_run(self, run: Run) -> None:
        labels = [each.control.label.lower() for each in self._rows if each.applies(run)]
        if run.method.follows_gradient or self._rows[0].key in DataSettings.controls():
            self._summary = self._usual_summary  # which names backpropagation's settings
        else:
            self._summary = ", ".join(labels if len(labels) <= 2 else [*labels[:2], "…"])
        self.setVisible(any(each.applies(run) and not each.is_put_away for each in self._rows))
        self.set_open(self.is_open)

    def set_reduced(self, is_reduced: bool) -> None:
        """While the builder is folded down, show the rows in use without the link that would hide them."""
        self._is_reduced = is_reduced
        self.toggle.setVisible(not is_reduced)

    def fill(self, rows: Collection[Row]) -> None:
        """Make the widgets of those of its rows that are among `rows`, unless they have them."""
        empty = [each for each in self._rows if each in rows and not each.filled]
        for each in empty:
            each.fill()
            each.show_run(self._session.frame.run)
        if empty:
            put_in_order([self.toggle, *(each for each in self._rows if self.isAncestorOf(each))])

    def set_open(self, opened: bool) -> None:
        if opened:
            self.fill(self._rows)
        self._is_open = opened
        self._body.setVisible(opened or self._is_reduced)
        self.toggle.setText("Fewer" if opened else f"More: {self._summary}")
        self.toggle.show_icon("unfolded" if opened else "folded")
