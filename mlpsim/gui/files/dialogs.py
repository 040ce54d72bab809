"""The dialogs that ask where a file is, where one should go, and whether to save first."""

import os
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from mlpsim.data.download import program_folder
from mlpsim.gui.app.preferences import Preferences

Answer = QMessageBox.StandardButton
ANY_FILE = "All files (*)"


def ask(
    parent: QWidget,
    question: str,
    buttons: Answer,
    default: Answer,
    texts: Mapping[Answer, str] | None = None,
) -> Answer:
    """Return the button that the user pressed. `texts` replaces the usual words on some of them."""
    box = QMessageBox(QMessageBox.Icon.Question, "mlpsim", question, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(default)
    for button, text in (texts or {}).items():
        box.button(button).setText(text)
    answer = Answer(box.exec())
    box.deleteLater()
    return answer


def may_discard(parent: QWidget, question: str) -> bool:
    return ask(parent, question, Answer.Discard | Answer.Cancel, Answer.Cancel) == Answer.Discard


def starting_folder() -> Path:
    """Return the working folder if it is a place for the user's files, and otherwise the home folder.

    A double-click starts the application in its own folder, which an upgrade deletes, or in a read-only one.
    """
    folder = Path.cwd()
    if folder == program_folder() or not os.access(folder, os.W_OK):
        return Path.home()
    return folder


class Dialogs:
    def __init__(self, preferences: Preferences, window: QWidget) -> None:
        self.preferences, self.window = preferences, window
        self._last_folder_written: Path | None = None

    def folder(self) -> Path | None:
        name = QFileDialog.getExistingDirectory(self.window, "Choose a folder of images", self._first_folder)
        return Path(name) if name else None

    def file(self, title: str = "Choose a file", kinds: str = ANY_FILE) -> Path | None:
        name, _ = QFileDialog.getOpenFileName(self.window, title, self._first_folder, kinds)
        return Path(name) if name else None

    def files(self, title: str) -> list[Path]:
        names, _ = QFileDialog.getOpenFileNames(self.window, title, self._first_folder, ANY_FILE)
        return [Path(name) for name in names]

    def where(self, title: str, formats: Mapping[str, str], stem: str) -> Path | None:
        """Ask for a file to write, in one of `formats`, which maps suffixes to their names."""
        filters = {f"{name} (*{suffix})": suffix for suffix, name in formats.items()}
        folder = self._last_folder_written or self._first_folder
        dialog = QFileDialog(self.window, title, str(folder), ";;".join(filters))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(stem)
        path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        suffix = filters[dialog.selectedNameFilter()]
        dialog.deleteLater()
        if path is None:
            return None
        self._last_folder_written = path.parent
        if path.suffix.lower() in formats:
            return path
        path = Path(f"{path}{suffix}")  # the dot in "rate 0.3" begins no suffix
        if not os.path.lexists(path):
            return path
        question = f"{path.name} already exists. Replace it?"
        return path if ask(self.window, question, Answer.Yes | Answer.No, Answer.No) == Answer.Yes else None

    @property
    def _first_folder(self) -> str:
        recent = self.preferences.recent
        return str(recent[0].parent if recent and recent[0].parent.is_dir() else starting_folder())
