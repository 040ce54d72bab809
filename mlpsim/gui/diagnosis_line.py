"""The quiet line under the views that names what is wrong with a run."""

from mlpsim.gui.pages.page import Bar


class DiagnosisLine(Bar):
    def refresh(self) -> None:
        self.hide()
