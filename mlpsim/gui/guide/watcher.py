"""Notices when a file is saved. It polls, since editors that save by renaming defeat QFileSystemWatcher."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer


class Watcher(QObject):
    def __init__(self, saved: Callable[[Path], None], parent: QObject) -> None:
        super().__init__(parent)
        self._saved = saved
        self._path: Path | None = None
        self._stamp: tuple[int, int] | None = None
        self._timer = QTimer(self, interval=300)
        self._timer.timeout.connect(self._look)

    def watch(self, path: Path | None) -> None:
        self._path = path
        self._stamp = self._read_stamp()
        self._timer.start() if path else self._timer.stop()

    def _look(self) -> None:
        stamp = self._read_stamp()
        if self._path and stamp and stamp != self._stamp:
            self._stamp = stamp
            self._saved(self._path)

    def _read_stamp(self) -> tuple[int, int] | None:
        try:
            status = self._path.stat() if self._path else None
        except OSError:
            return None
        return status and (status.st_mtime_ns, status.st_size)
