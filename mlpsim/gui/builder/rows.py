"""The builder's rows: a setting beside its name, and the fold that hides the rarer ones."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from mlpsim.data.settings import DataSettings
from mlpsim.errors import InputError
from mlpsim.experiment.conditions import why_unused
from mlpsim.experiment.run import Run
from mlpsim.gui.builder.editors import Editor
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import button, column, label, row, tip


class Row(QWidget):
    """Named by its setting's key, which is how walkthroughs and tests find it."""

    def __init__(self, session: Session, editor: Editor, titled: bool = True) -> None:
        super().__init__()
        self.setObjectName(editor.key)
        self.setToolTip(tip(editor.control.help))
        self._session, self.editor = session, editor
        self.title = label(editor.control.label, "field", wrap=True)  # some typefaces are wide
        self.complaint = label(role="complaint", wrap=True)
        line = row(self.title, editor, spacing=0) if titled else row(editor)
        line.setStretchFactor(editor, 1)
        column(line, self.complaint, on=self, spacing=2)
        self.complaint.hide()
        self.complained = 0.0  # when
        for child in editor.findChildren(QWidget):
            child.setAccessibleName(child.accessibleName() or editor.control.label)
        editor.edited.connect(self._apply)
        editor.refused.connect(self._complain)

    def applies(self, run: Run) -> bool:
        only_choice = len(self.editor.control.choices) == 1
        return why_unused(self.editor.key, run) is None and not only_choice

    def show_run(self, run: Run) -> None:
        self.complaint.hide()
        self.setVisible(self.applies(run))
        self.editor.show_run(run)

    def drop_complaint(self, older_than: float) -> None:
        if not self.complaint.isHidden() and time.monotonic() - self.complained > older_than:
            self.complaint.hide()

    def _apply(self, changes: Mapping[str, Any], gesture: object) -> None:
        try:
            self._session.change(changes, gesture)
        except InputError as error:
            self._complain(str(error))
        else:
            if not (self._session.tasks.current or self._session.under_hand.busy):
                self.show_run(self._session.workspace.run)

    def _complain(self, text: str) -> None:
        self.editor.show_run(self._session.workspace.run)
        self.complaint.setText(text)
        self.complaint.show()
        self.complained = time.monotonic()


class Fold(QWidget):
    def __init__(self, summary: str, rows: Sequence[Row]) -> None:
        super().__init__()
        self._usual = self._summary = summary
        self._rows = rows
        self.toggle = button("", lambda: self.set_open(self._body.isHidden()), "link")
        self._body = QWidget()
        column(*rows, on=self._body, spacing=4)
        column(self.toggle, self._body, on=self, spacing=4)
        self.set_open(False)

    @property
    def is_open(self) -> bool:
        return not self._body.isHidden()

    def show_run(self, run: Run) -> None:
        """The usual summary is of backpropagation's settings."""
        labels = [each.editor.control.label.lower() for each in self._rows if each.applies(run)]
        usual = run.experiment.method == "backprop" or self._rows[0].editor.key in DataSettings.controls()
        self._summary = self._usual if usual else ", ".join(labels[:2]) + ", …" * (len(labels) > 2)
        self.setVisible(bool(labels))
        self.set_open(self.is_open)

    def set_open(self, opened: bool) -> None:
        self._body.setVisible(opened)
        self.toggle.setText("▾ Fewer" if opened else f"▸ More: {self._summary}")
