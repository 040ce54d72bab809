"""Notices when a file is saved. It polls, since editors that save by renaming defeat QFileSystemWatcher."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

Stamp = tuple[int, int] | None


class FileWatcher(QObject):
    def __init__(self, saved: Callable[[Path], None], parent: QObject) -> None:
        super().__init__(parent)
        self._saved = saved
        self._stamps: dict[Path, Stamp] = {}
        self._timer = QTimer(self, interval=300)
        self._timer.timeout.connect(self._check_files)
        self._timer.start()

    def watch(self, *paths: Path) -> None:
        """Watch these files and no others. One that was watched already misses no save."""
        self._stamps = {path: self._stamps.get(path, _stamp(path)) for path in paths}

    def _check_files(self) -> None:
        for path, seen in self._stamps.items():
            if (stamp := _stamp(path)) and stamp != seen:
                self._stamps[path] = stamp
                self._saved(path)
                return


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
