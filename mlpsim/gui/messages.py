"""The window's messages: a notice above the tabs for trouble, and the status line for the rest."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar

from mlpsim.gui.editor import Notice
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import ElidedLabel, button, label, restyle, row, show_unless_empty


class NoticeBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.setProperty("role", "notice")
        self._session = session
        self._notice = Notice("")
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.cure = button("", lambda: self._close(self._notice.apply_cure), "chip")
        self.other = button("", lambda: self._close(self._notice.other and self._notice.other[1]), "chip")
        dismiss = button("", lambda: self._close(self._notice.dismissed), "sign", "Dismiss", "cross")
        buttons = self.cure, self.other, dismiss
        row(self.text, *buttons, on=self, spacing=10, grow=self.text, margins=(12, 5, 8, 5))

    def refresh(self) -> None:
        notice = self._session.notice
        self.setVisible(notice is not None)
        if notice:
            self._notice = notice
            restyle(self, "trouble", notice.trouble)
            self.text.setText(notice.text)
            show_unless_empty(self.cure, notice.cure)
            show_unless_empty(self.other, notice.other[0] if notice.other else "")

    def _close(self, command: Callable[[], object] | None) -> None:
        """Take the notice away and carry out its button's command, unless it has been withdrawn already."""
        if self._notice is self._session.notice:
            self._session.notify(None)
            if command:
                self._session.attempt(command)


class StatusLine(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("status")
        self._session = session
        self._about_network = ""  # what the line said when the network was last on show
        self.text = ElidedLabel()
        self.progress = QProgressBar(textVisible=False)
        self.cancel = button("Cancel", session.tasks.cancel, "link")
        parts = self.text, self.progress, self.cancel
        row(*parts, on=self, spacing=10, grow=self.text, margins=(12, 2, 12, 2))
        policy = self.cancel.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.cancel.setSizePolicy(policy)

    def refresh(self, shows_network: bool) -> None:
        """Show the status. On a tab without the network, advice such as "Press Train" is left out."""
        task, status = self._session.tasks.current, self._session.status
        if shows_network:
            self._about_network = status
        elif status == self._about_network and not self._session.trainer.running:
            status = ""
        self.text.say(f"{task.label}…" if task else status)
        self.progress.setVisible(task is not None)
        self.cancel.setVisible(task is not None and task.cancellable)
        if task:
            self.progress.setMaximum(100 if task.fraction else 0)
            self.progress.setValue(round(100 * task.fraction))
