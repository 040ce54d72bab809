"""What a tab shows when it does not apply."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from mlpsim.experiment.setup.presets import preset
from mlpsim.gui.pages.page import Absence
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import STRETCH, button, column, label, row


class AbsentView(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session = session
        self._shown: Absence | None = None
        self.why = label(wrap=True)
        self.why.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.buttons: list[QPushButton] = []
        self._offers: list[QWidget] = []
        self._row = row(spacing=20)
        column(STRETCH, self.why, self._row, STRETCH, on=self, spacing=14, margins=(60, 20, 60, 40))

    def present(self, absence: Absence) -> None:
        if absence != self._shown:
            self._shown = absence
            self.why.setText(absence.why)
            for old in self._offers:
                old.hide()
                old.deleteLater()
            self._offers, self.buttons = [], []
            for name in absence.presets:
                self._add_offer(name)
        for each in self.buttons:
            each.setEnabled("source" not in self._session.frame.locked)

    def _add_offer(self, name: str) -> None:
        """Add a button that loads the preset, with its description below."""
        offered, offer = preset(name), QWidget()
        load = button(offered.title, partial(self._session.load_preset, name), "primary")
        load.setAccessibleDescription(offered.about)
        about = label(offered.about, "muted", wrap=True)
        about.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        column(row(STRETCH, load, STRETCH), about, on=offer, grow=about)
        self._row.addWidget(offer, 1)
        self._offers.append(offer)
        self.buttons.append(load)
