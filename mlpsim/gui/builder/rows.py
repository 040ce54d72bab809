"""The builder's rows: a setting beside its name, and the fold that hides the rarer ones."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from mlpsim.data.settings import DataSettings
from mlpsim.errors import InputError
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.gui.app.focus import put_in_order
from mlpsim.gui.builder.editors import Editor
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import button, column, label, row, tip


class Row(QWidget):
    """Named by its setting's key, which is how walkthroughs and tests find it."""

    def __init__(self, session: Session, key: str, make_editor: Callable[[], Editor], titled: bool) -> None:
        super().__init__()
        self.key, self.control = key, Experiment.controls()[key]
        self.setObjectName(key)
        self.setToolTip(tip(self.control.help))
        self._session, self._make_editor, self._titled = session, make_editor, titled
        self.filled = False
        self.complained = 0.0  # when

    def fill(self) -> None:
        """Most rows are folded away, and making their widgets too would be a tenth of the launch."""
        self.filled = True
        self.editor = editor = self._make_editor()
        self.title = label(self.control.label, "field", wrap=True)  # some typefaces are wide
        self.complaint = label(role="complaint", wrap=True)
        line = row(self.title, editor, spacing=0) if self._titled else row(editor)
        line.setStretchFactor(editor, 1)
        column(line, self.complaint, on=self, spacing=2)
        self.complaint.hide()
        for child in editor.findChildren(QWidget):
            child.setAccessibleName(child.accessibleName() or self.control.label)
        editor.edited.connect(self._apply)
        editor.refused.connect(self._complain)

    def applies(self, run: Run) -> bool:
        only_choice = len(self.control.choices) == 1
        return why_unused(self.key, run) is None and not only_choice

    def show_run(self, run: Run) -> None:
        self.setVisible(self.applies(run))
        if self.filled:
            self.complaint.hide()
            self.editor.show_run(run)

    def drop_complaint(self, older_than: float) -> None:
        if self.filled and not self.complaint.isHidden() and time.monotonic() - self.complained > older_than:
            self.complaint.hide()

    def _apply(self, changes: Mapping[str, Any], gesture: object) -> None:
        try:
            self._session.change(changes, gesture)
        except InputError as error:
            self._complain(str(error))
        else:
            if not (self._session.tasks.keeps_user_waiting):
                self.show_run(self._session.workspace.run)

    def _complain(self, text: str) -> None:
        self.editor.show_run(self._session.workspace.run)
        self.complaint.setText(text)
        self.complaint.show()
        self.complained = time.monotonic()


class Fold(QWidget):
    def __init__(self, session: Session, summary: str, rows: Sequence[Row]) -> None:
        super().__init__()
        self._session = session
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
        labels = [each.control.label.lower() for each in self._rows if each.applies(run)]
        usual = run.method.follows_gradient or self._rows[0].key in DataSettings.controls()
        self._summary = self._usual if usual else ", ".join(labels[:2]) + ", …" * (len(labels) > 2)
        self.setVisible(bool(labels))
        self.set_open(self.is_open)

    def set_open(self, opened: bool) -> None:
        if opened and not self._rows[0].filled:
            for each in self._rows:
                each.fill()
                each.show_run(self._session.frame.run)
            put_in_order([self.toggle, *self._rows])
        self._body.setVisible(opened)
        self.toggle.setText("Fewer" if opened else f"More: {self._summary}")
        self.toggle.show_icon("unfolded" if opened else "folded")
