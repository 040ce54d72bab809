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
        self._writes = 0  # under way
        self._failed = False
        self.offered = False
        self._timer = QTimer(self, interval=round(1000 * SECONDS_BETWEEN))
        self._timer.timeout.connect(self._save_in_turn)
        self._timer.start()
        self.left_behind = [each for each in Recovery.all() if _lock_of(each).tryLock(0)]
        for useless in [each for each in self.left_behind if not each.saved_at or _is_old(each)]:
            self._forget(useless)

    def save(self, then: Callable[[], object] | None = None) -> None:
        """Brings the copy up to date, or removes it if there is nothing to lose."""
        workspace, recovery = self._own_work(), self._recovery
        project, path = workspace.project if workspace.has_work_to_lose else None, workspace.path
        if project is self._kept and not (self._failed or then):
            return
        self._kept = project
        if project and not self._lock.isLocked():
            with suppress(OSError):  # the save itself will say what is wrong
                recovery.folder.parent.mkdir(parents=True, exist_ok=True)
            self._lock.tryLock(0)

        def written(_: None) -> None:
            self._writes, self._failed = self._writes - 1, False
            if then:
                then()

        def failed(error: InputError) -> None:
            if not self._failed:
                self._session.notify(Notice(f"Autosave is not working, so save often. {error}"))
            self._writes, self._failed = self._writes - 1, True

        self._writes += 1
        write = partial(recovery.save, project, path) if project else recovery.clear
        self._session.tasks.write("", write, written).failed = failed

    def offer(self, recover: Callable[[Recovery], object]) -> bool:
        """One that was declined is not offered again, but stays in the File menu for a while."""
        self.offered = True
        for each in self.left_behind:
            if not (each.folder / _DECLINED).exists():
                text = f"mlpsim did not close properly. Your unsaved work of {when(each)} was kept."
                self._session.notify(
                    Notice(text, False, "Recover it", partial(recover, each), partial(_decline, each))
                )
                return True
        return False

    def read(self, recovery: Recovery, done: Callable[[tuple[Project, Path | None]], object]) -> None:
        def failed(error: InputError) -> None:
            _decline(recovery)  # or every launch would offer it again
            self._session.notify(Notice(str(error)))

        self._session.tasks.read("Recovering your work", lambda _: recovery.open(), done).failed = failed

    def take_over(self, recovery: Recovery) -> None:
        """Its work is open now. It goes only once this window has a copy of its own."""
        self.save(lambda: self._forget(recovery))

    def close(self, keep: bool = False) -> None:
        """For an orderly end, after the last write."""
        self._timer.stop()
        if not (keep and self._kept):
            self._recovery.discard()
        self._lock.unlock()

    def _save_in_turn(self) -> None:
        if not self._writes:  # on a slow disk they would pile up
            self.save()

    def _forget(self, recovery: Recovery) -> None:
        recovery.discard()
        self.left_behind = [each for each in self.left_behind if each is not recovery]


def when(recovery: Recovery) -> str:
    return f"{datetime.fromtimestamp(recovery.saved_at):%Y-%m-%d, %H:%M}"


def _is_old(recovery: Recovery) -> bool:
    """Work that was never declined is kept, however long ago it was lost."""
    try:
        return time.time() - (recovery.folder / _DECLINED).stat().st_mtime > _DAYS_KEPT * 86400
    except OSError:
        return False


def _decline(recovery: Recovery) -> None:
    with suppress(OSError):
        (recovery.folder / _DECLINED).touch()
