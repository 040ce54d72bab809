"""Keeps a copy of unsaved work, and offers what a window that crashed left behind."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial

from PySide6.QtCore import QLockFile, QObject, QTimer

from mlpsim.errors import InputError
from mlpsim.experiment.importing.draft import Draft
from mlpsim.experiment.project import Project
from mlpsim.experiment.user_work import UserWork
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.editor import Notice
from mlpsim.gui.session import Session
from mlpsim.storage.projects.recovery import Recovery

SECONDS_BETWEEN = 10
SILENT_SECONDS = 35  # without a heartbeat, after which a window on another computer counts as gone
_DAY_SECONDS = 86400
_DAYS_KEPT = 30
_DECLINED = "declined"
_DRAFT = "draft"  # stands for the import dialog among the projects' identities


def _lock_of(recovery: Recovery) -> QLockFile:
    lock = QLockFile(str(recovery.lock_path))
    lock.setStaleLockTime(0)  # stale only once its process is gone, which only its own computer can tell
    return lock


class _OwnAutosave:
    """The autosave of one project or draft of this window."""

    def __init__(self) -> None:
        self.recovery = Recovery.new()
        self.lock = _lock_of(self.recovery)
        self.kept: Project | Draft | None = None

    def hold(self) -> None:
        """Mark it as in use. While this computer slept, another may have taken it and removed the lock."""
        if not self.recovery.lock_path.exists():
            with suppress(OSError):  # the save itself will say what is wrong
                self.recovery.folder.parent.mkdir(parents=True, exist_ok=True)
            self.lock.unlock()
            self.lock.tryLock(0)
            self.kept = None
        # On Windows the folder can go while the lock stays, since an open file cannot be removed.
        if not self.recovery.folder.exists():
            self.kept = None
        self.recovery.beat()

    def discard(self) -> None:
        self.lock.unlock()
        self.recovery.discard()


class _OtherAutosave:
    """Another window's autosave. Its silence is timed on this computer, since the two clocks may differ."""

    def __init__(self, recovery: Recovery) -> None:
        self.recovery = recovery
        self._heartbeat, self._heard_at = recovery.heartbeat, time.monotonic()

    def is_abandoned(self) -> bool:
        heartbeat = self.recovery.heartbeat
        if heartbeat != self._heartbeat:
            self._heartbeat, self._heard_at = heartbeat, time.monotonic()
        if heartbeat is None:  # a release without heartbeats wrote it
            return self.recovery.saved_at > 0 and time.time() - self.recovery.saved_at > _DAY_SECONDS
        return time.monotonic() - self._heard_at > SILENT_SECONDS


class Autosave(QObject):
    """Copies unsaved work on a timer. `left_behind` lists the copies of windows that have gone."""

    def __init__(self, session: Session, own_work: Callable[[], tuple[Workspace, Draft | None]]) -> None:
        super().__init__(session)
        self._session, self._own_work = session, own_work
        self._copies: dict[object, _OwnAutosave] = {}
        self._writes_under_way = 0
        self._failed = False
        self.offered = False
        self._timer = QTimer(self, interval=round(1000 * SECONDS_BETWEEN))
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        found = Recovery.all()
        self.left_behind = [each for each in found if _lock_of(each).tryLock(0)]
        self._watched = [_OtherAutosave(each) for each in found if each not in self.left_behind]
        self._watch_other_windows()
        for useless in [each for each in self.left_behind if not each.saved_at or _is_old(each)]:
            self._forget(useless)

    def save(self, then: Callable[[], object] | None = None) -> None:
        """Bring the copies of all unsaved work up to date, and remove those of other work."""
        workspace, draft = self._own_work()
        unsaved: dict[object, UserWork | Draft] = {
            work.project.identity: work for work in reversed(workspace.unsaved_work)
        }
        if draft:
            unsaved[_DRAFT] = draft
        steps: list[Callable[[], None]] = []
        for key, work in unsaved.items():
            if key not in self._copies:
                self._copies[key] = _OwnAutosave()
            copy, content = self._copies[key], work if isinstance(work, Draft) else work.project
            copy.hold()
            if content is not copy.kept or self._failed:
                copy.kept = content
                steps.append(partial(_write, copy.recovery, work))
        for key in self._copies.keys() - unsaved.keys():
            copy = self._copies[key]
            if key is workspace.project.identity and copy.kept:
                steps.append(copy.recovery.clear)
            elif key is not workspace.project.identity:
                steps.append(self._copies.pop(key).discard)
            copy.kept = None
        if steps or then:
            self._write_in_background(steps, then)

    def offer(self, recover: Callable[[Recovery], object]) -> bool:
        """Offer to recover lost work, and return whether there is any. Declined work is only in the menu."""
        self.offered = True
        for each in self.left_behind:
            if not (each.folder / _DECLINED).exists():
                text = f"mlpsim did not close properly. Your unsaved work of {saved_time(each)} was kept."
                notice = Notice(text, False, "Recover it", partial(recover, each), partial(_decline, each))
                self._session.notify(notice)
                return True
        return False

    def read(self, recovery: Recovery, done: Callable[[UserWork | Draft], object]) -> None:
        def failed(error: InputError) -> None:
            _decline(recovery)  # or every launch would offer it again
            self._session.notify(Notice(str(error)))

        self._watch_other_windows()
        if recovery not in self.left_behind:
            self._session.notify(Notice("That work is open in another window, or was recovered there."))
            return
        self._session.tasks.read("Recovering your work", lambda _: recovery.open(), done).failed = failed

    def take_over(self, recovery: Recovery) -> None:
        """Remove an autosave whose work was recovered, once this window has a copy of its own."""
        self.save(lambda: self._forget(recovery))

    def close(self, keep: bool = False) -> None:
        """Remove this window's autosaves after the last write, or with `keep` leave them to be recovered."""
        self._timer.stop()
        for copy in self._copies.values():
            if keep and copy.kept:
                copy.lock.unlock()
            else:
                copy.discard()

    def _write_in_background(
        self, steps: list[Callable[[], None]], then: Callable[[], object] | None
    ) -> None:
        def write() -> None:
            for step in steps:
                step()

        def written(_: None) -> None:
            self._writes_under_way, self._failed = self._writes_under_way - 1, False
            if then:
                then()

        def failed(error: InputError) -> None:
            if not self._failed:
                self._session.notify(Notice(f"Autosave is not working, so save often. {error}"))
            self._writes_under_way, self._failed = self._writes_under_way - 1, True

        self._writes_under_way += 1
        self._session.tasks.write("", write, written).failed = failed

    def _tick(self) -> None:
        for copy in self._copies.values():
            copy.hold()
        self._watch_other_windows()
        if not self._writes_under_way:  # on a slow disk they would pile up
            self.save()

    def _watch_other_windows(self) -> None:
        """Offer the work of a window that has fallen silent, and take the offer back if it runs again."""
        for watched in self._watched:
            recovery = watched.recovery
            is_abandoned = watched.is_abandoned()
            if is_abandoned and not recovery.saved_at:
                self._forget(recovery)
            elif is_abandoned and recovery not in self.left_behind:
                self.left_behind.insert(0, recovery)
                self.offered = False
            elif not is_abandoned and recovery in self.left_behind:
                self.left_behind.remove(recovery)

    def _forget(self, recovery: Recovery) -> None:
        recovery.discard()
        self.left_behind = [each for each in self.left_behind if each is not recovery]
        self._watched = [each for each in self._watched if each.recovery is not recovery]


def _write(recovery: Recovery, work: UserWork | Draft) -> None:
    if isinstance(work, Draft):
        recovery.save_draft(work)
    else:
        recovery.save(work.project, work.saved.path, work.saved.checksum)


def saved_time(recovery: Recovery) -> str:
    return f"{datetime.fromtimestamp(recovery.saved_at):%Y-%m-%d, %H:%M}"


def _is_old(recovery: Recovery) -> bool:
    """Return whether it was declined long ago. Work that was never declined is kept."""
    try:
        return time.time() - (recovery.folder / _DECLINED).stat().st_mtime > _DAYS_KEPT * _DAY_SECONDS
    except OSError:
        return False


def _decline(recovery: Recovery) -> None:
    with suppress(OSError):
        (recovery.folder / _DECLINED).touch()
