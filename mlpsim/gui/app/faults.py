"""Handles an error that nobody foresaw, with a message, a log, and a copy of the work."""

import sys
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from mlpsim.gui.editor import Notice
from mlpsim.gui.files.autosave import Autosave
from mlpsim.gui.session import Session
from mlpsim.storage.folders import config_folder
from mlpsim.system import describe_system

_MOST_BYTES = 2**20


def log_path() -> Path:
    return config_folder() / "faults.log"


class FaultReporter:
    """Reports an uncaught exception. An instance is meant to be `sys.excepthook`."""

    def __init__(self, session: Session, autosave: Autosave) -> None:
        self._session, self._autosave = session, autosave
        self._last = ""

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        if details == self._last and self._session.notice:  # a fault in painting comes again with every frame
            return
        self._last = details
        if sys.stderr:  # Windows has none without a console
            sys.stderr.write(details)
        _write_log(details)
        self._session.trainer.pause()
        self._autosave.save()
        text = (
            f"mlpsim hit a fault of its own ({kind.__name__}). Your work is still open, and a copy is kept."
        )
        log = QUrl.fromLocalFile(log_path())
        self._session.notify(Notice(text, True, "Show the log", lambda: QDesktopServices.openUrl(log)))


def _write_log(details: str) -> None:
    path = log_path()
    heading = f"{datetime.now():%Y-%m-%d %H:%M:%S}, {describe_system()}"
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        full = path.exists() and path.stat().st_size > _MOST_BYTES
        with path.open("w" if full else "a", encoding="utf-8", errors="replace") as log:
            log.write(f"{heading}\n{details}\n")
