"""Keeps a copy of unsaved work, and offers what a window that crashed left behind."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.session import Notice, Session
from mlpsim.storage.recovery import Recovery

SECONDS_BETWEEN = 10
_DAYS_KEPT = 30
_DECLINED = "declined"


def _lock_of(recovery: Recovery) -> QLockFile:
    lock = QLockFile(str(recovery.folder.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process is gone
    return lock


class Autosave(QObject):
    def __init__(self, session: Session, own_work: Callable[[], Workspace]) -> None:
        super().__init__(session)
        self._session, self._own_work = session, own_work
        self._recovery = Recovery.new()
        self._lock = _lock_of(self._recovery)
        self._kept: Project | None = None
        self._warned = False
        self._timer = QTimer(self, interval=1000 * SECONDS_BETWEEN)
        self._timer.timeout.connect(self.save)
        self._timer.start()
        self.left_behind = [each for each in Recovery.all() if _lock_of(each).tryLock(0)]
        for old in [each for each in self.left_behind if _is_old(each)]:
            self._forget(old)

    def save(self, then: Callable[[], object] | None = None) -> None:
        workspace, recovery = self._own_work(), self._recovery
        project, path = workspace.project if workspace.has_work_to_lose else None, workspace.path
        if project is self._kept or not (self._session.tasks.idle or then):
            return
        self._kept = project
        if project and not self._lock.isLocked():
            with suppress(OSError):  # the save itself will say what is wrong
                recovery.folder.mkdir(parents=True, exist_ok=True)
            self._lock.tryLock(0)

        def write() -> InputError | None:
            try:
                recovery.save(project, path) if project else recovery.discard()
            except InputError as error:
                return error
            return None

        def written(error: InputError | None) -> None:
            if error and not self._warned:
                self._warned = True
                self._session.notify(Notice(f"Autosave is not working, so save often. {error}"))
            if then and not error:
                then()

        self._session.tasks.write("", write, written)

    def offer(self, recover: Callable[[Recovery], object]) -> bool:
        """One that was declined is not offered again, but stays in the File menu for a while."""
        for each in self.left_behind:
            if not (each.folder / _DECLINED).exists():
                text = f"mlpsim did not close properly. Your unsaved work of {when(each)} was kept."
                self._session.notify(
                    Notice(text, False, "Recover it", partial(recover, each), partial(_decline, each))
                )
                return True
        return False

    def recover(self, recovery: Recovery) -> None:
        def take(opened: tuple[Project, Path | None]) -> None:
            self._session.trainer.pause()
            self._session.workspace.open(*opened, saved=False)
            self._session.notify(None)
            self._session.say("Recovered. Save it to keep it.")
            self.save(lambda: self._forget(recovery))

        self._session.tasks.read("Recovering your work", lambda _: recovery.open(), take)

    def close(self) -> None:
        """For an orderly end, after the last write."""
        self._timer.stop()
        self._recovery.discard()
        self._lock.unlock()

    def _forget(self, recovery: Recovery) -> None:
        recovery.discard()
        self.left_behind = [each for each in self.left_behind if each is not recovery]


def when(recovery: Recovery) -> str:
    return f"{datetime.fromtimestamp(recovery.saved_at):%Y-%m-%d, %H:%M}"


def _is_old(recovery: Recovery) -> bool:
    """Work that was never offered is kept, however long ago it was lost."""
    return (recovery.folder / _DECLINED).exists() and time.time() - recovery.saved_at > _DAYS_KEPT * 86400


def _decline(recovery: Recovery) -> None:
    with suppress(OSError):
        (recovery.folder / _DECLINED).touch()
