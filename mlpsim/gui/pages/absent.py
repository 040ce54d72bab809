"""What a tab shows when it does not apply."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from mlpsim.experiment.setup.presets import presets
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
        self._row = row(STRETCH, STRETCH, spacing=10)
        column(STRETCH, self.why, self._row, STRETCH, on=self, spacing=14, margins=(90, 20, 90, 60))

    def present(self, absence: Absence) -> None:
        if absence != self._shown:
            self._shown = absence
            self.why.setText(absence.why)
            for old in self.buttons:
                old.hide()
                old.deleteLater()
            offered = {name: presets()[name] for name in absence.presets if name in presets()}
            self.buttons = [
                button(preset.title, partial(self._session.load_preset, name), "primary", preset.about)
                for name, preset in offered.items()
            ]
            for place, each in enumerate(self.buttons, start=1):
                self._row.insertWidget(place, each)
        for each in self.buttons:
            each.setEnabled("source" not in self._session.frame.locked)
