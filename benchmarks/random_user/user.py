"""Where in the window the random user turns next."""

import faulthandler
import os
import threading
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import (
    QMimeData,
    QPointF,
    Qt,
    QThread,
    QTimer,
    QUrl,
)
from PySide6.QtGui import QAction, QDropEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QScrollBar,
    QSplitterHandle,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from benchmarks.random_user.faults import Faults
from benchmarks.random_user.hand import LEFT, NO_KEYS, TABLES, Events, Hand
from mlpsim.gui.app.launch import open_window
from mlpsim.gui.views.drawing.card import Card
from mlpsim.gui.window import Window

STALL_SECONDS = 15  # of the window's own processor time, which a busy machine does not lengthen
HANG_SECONDS = 240


class RandomUser(Hand):
    def __init__(self, seed: int, folder: Path, faults: Faults, verbose: bool) -> None:
        super().__init__(seed)
        self.folder, self.faults, self.verbose = folder, faults, verbose
        self.done = 0
        self.places: Counter[str] = Counter()
        self.beat = time.monotonic()
        self.wanted: Callable[[], bool] = lambda: True
        self._events: Events = iter(())
        self._target: QWidget | None = None
        self._modal: QWidget | None = None
        self._sending: list[int] = []  # the depth of event loops at each event that has not returned
        self._worked = time.thread_time()
        threading.Thread(target=_watch, args=[self], daemon=True).start()
        self._threads = set(threading.enumerate())
        self.window: Window = open_window([])

    def tick(self) -> None:
        """One event. The timer is set first, so that it goes on inside a dialog's own event loop."""
        QTimer.singleShot(1, self.tick)
        depth = QThread.currentThread().loopLevel()
        if self._sending[-1:] == [depth]:
            return
        self.beat, worked, self._worked = time.monotonic(), self._worked, time.thread_time()
        if self._worked - worked > STALL_SECONDS:
            self.faults.add(f"The window stood still for {self._worked - worked:.0f} s")
        event = next(self._events, None) if self._can_go_on() else None
        if event is None:
            self._events, self._target, self._modal = self._choose(), None, QApplication.activeModalWidget()
            event = next(self._events, None)
        self._sending.append(depth)
        try:
            if event:
                event()
        finally:
            self._sending.pop()

    def _can_go_on(self) -> bool:
        target = self._target
        there = target is None or (isValid(target) and target.isVisible() and target.isEnabled())
        return there and QApplication.activeModalWidget() is self._modal

    def _note(self, text: str, target: QWidget | None = None) -> None:
        self.done += 1
        self._target = target
        frame = self.window.session.frame
        display, settings = frame.display, frame.run.experiment
        place = f"inside/{display.inside}" if display.tab == "inside" else display.tab
        self.places[place] += 1
        about = f"{place}, {settings.method}, {Path(settings.source).name}, epoch {frame.run.state.epoch}"
        self.faults.recent.append(line := f"{self.done} [{about}] {text} {_name(target) if target else ''}")
        if self.verbose:
            print(line, flush=True)

    def _choose(self) -> Events:
        modal, popup = QApplication.activeModalWidget(), QApplication.activePopupWidget()
        if not self.wanted():  # `reject` might ask about typed work, and be refused for ever
            return iter([partial(modal.done, 0) if isinstance(modal, QDialog) else self._finish])
        if popup:
            return self._pick_from(popup) if isinstance(popup, QMenu) else iter([popup.close])
        if isinstance(modal, QMessageBox):
            return self._click(self.random.choice(modal.buttons()))
        if isinstance(modal, QFileDialog):
            return self._name_a_file(modal)
        if not self.window.isVisible():
            return self._reopen()
        if dialog := modal or next((d for d in self.window.findChildren(QDialog) if d.isVisible()), None):
            return self._dismiss(dialog) if self.random.random() < 0.1 else self._work(dialog)
        window, menu = self.window, self._from_menu
        weighted = [
            (28, partial(self._work, window.tabs)),
            (12, self._use_view),
            (14, partial(self._work, window.builder)),
            (5, partial(self._work, window.run_bar)),
            (12 * window.panel.isVisible(), partial(self._work, window.panel)),
            (1, partial(self._work, window.status)),
            (5, partial(self._work_named, "tab", "section")),
            (3, partial(self._work_named, "preset", "source", "method")),
            (7, partial(self._work_named, "train")),
            (4, self._wait),
            (3, partial(menu, "&File")),
            (3, partial(menu, "&Edit")),
            (4, partial(menu, "&Run")),
            (0.5, partial(menu, "&View")),
            (0.5, partial(menu, "&Walkthroughs")),
            (0.1, partial(menu, "&Help")),
            (0.6, self._drop),
            (0.5, self._resize),
            (0.1, partial(self._dismiss, window)),
        ]
        weights, actions = zip(*weighted, strict=True)
        return self.random.choices(actions, weights)[0]()

    def _work_named(self, *names: str) -> Events:
        return self._work(self.window.findChild(QWidget, self.random.choice(names)) or self.window.run_bar)

    def _work(self, part: QWidget) -> Events:
        """Any control on show in it."""
        ways = (
            (QAbstractButton, self._click),
            (QComboBox, self._pick),
            (QLineEdit | QPlainTextEdit, self._type),
            (QAbstractSlider, self._slide),
            (QTabBar, self._turn_to),
            (QAbstractItemView, self._use_list),
            (QSplitterHandle, self._drag),
        )
        found = [
            partial(way, widget)
            for widget in (part, *part.findChildren(QWidget))
            if widget.isVisible() and widget.isEnabled()
            for kind, way in ways
            if isinstance(widget, kind)
            and (not isinstance(widget, QSplitterHandle | QScrollBar) or self.random.random() < 0.2)
        ]
        # Views that no control above stands for get their share of the tab too.
        if part is self.window.tabs and found and self.random.random() < 3 / (3 + len(found)):
            return self._use_view()
        return self.random.choice(found)() if found else self._wait()

    def _use_view(self) -> Events:
        cards: list[Card] = list(self.window.tabs.cards.values())
        if not (cards and self.window.tabs.isEnabled()):
            return self._work_named("tab")
        view = self.random.choice(cards).view
        if hasattr(view, "viewport"):
            view = view.viewport()
        ways = [self._point, self._drag, self._press_keys, self._scroll, self._ask_for_menu]
        return self.random.choices(ways, [10, 5, 4, 1.5, 0.4])[0](view)

    def _from_menu(self, title: str) -> Events:
        return self._pick_from(
            next(m for m in self.window.menuBar().findChildren(QMenu) if m.title() == title)
        )

    def _pick_from(self, menu: QMenu) -> Events:
        menu.aboutToShow.emit()
        entries = [each for each in menu.actions() if _may_trigger(each)]
        entry = self.random.choice(entries) if entries else None
        inner = entry and next((m for m in menu.findChildren(QMenu) if m.menuAction() is entry), None)
        menu.close()
        if inner:
            yield from self._pick_from(inner)
        elif entry:
            self._note(f"menu {entry.text()!r}")
            if "Paste" in entry.text():
                QApplication.clipboard().setText(self.random.choice(TABLES))
            yield entry.trigger

    def _any_file(self) -> Path:
        return self.random.choice(sorted(self.folder.iterdir()))

    def _name_a_file(self, dialog: QFileDialog) -> Events:
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            kind = self.random.choice(dialog.nameFilters())
            dialog.selectNameFilter(kind)
            dialog.filterSelected.emit(kind)
            path = self.folder / self.random.choice(["saved", "saved", "rate 0.3", "é ☃", "no/such"])
        elif dialog.fileMode() == QFileDialog.FileMode.Directory:
            path = self.folder / self.random.choice(["photos", "photos", "empty"])
        else:
            path = self._any_file()
        cancels = self.random.random() < 0.25
        self._note(f"{'cancel' if cancels else 'name ' + path.name} in {dialog.windowTitle()!r}", dialog)
        if not cancels:
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        yield dialog.reject if cancels else dialog.accept

    def _drop(self) -> Events:
        paths, data = [self._any_file() for _ in range(self.random.choice([1, 1, 1, 2]))], QMimeData()
        self._note(f"drop {[path.name for path in paths]}")
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        event = QDropEvent(QPointF(400, 300), Qt.DropAction.CopyAction, data, LEFT, NO_KEYS)
        yield partial(self.window.dropEvent, event)

    def _resize(self) -> Events:
        size = self.random.choice([(1, 1), (1024, 600), (1366, 768), (1366, 768), (700, 1000), (1700, 500)])
        self._note(f"resize to {size}")
        yield partial(self.window.resize, *size)

    def _wait(self) -> Events:
        """Long enough for most loads and short runs to end, which a hasty user would never see."""
        self._note("wait")
        session = self.window.session
        for turn in range(40):
            if session.tasks.keeps_user_waiting or turn < 1 + 4 * session.trainer.running:
                yield partial(time.sleep, 0.01)

    def _dismiss(self, window: QWidget) -> Events:
        self._note("close", window)
        yield window.close

    def _reopen(self) -> Events:
        paths = [str(self._any_file())] * (self.random.random() < 0.3)
        self._note(f"launch on {[Path(path).name for path in paths]}")
        self._count_threads()
        closed, self.window = self.window, open_window(paths)
        yield closed.deleteLater

    def _finish(self) -> None:
        self.window.close_without_asking()
        self._count_threads()
        QApplication.exit()

    def _count_threads(self) -> None:
        for thread in set(threading.enumerate()) - self._threads:
            self.faults.add(f"The thread {thread.name} outlived the window")


def _may_trigger(entry: QAction) -> bool:
    return (
        entry.isEnabled() and entry.isVisible() and not entry.isSeparator() and "Download" not in entry.text()
    )


def _name(widget: QWidget) -> str:
    named = widget
    while not (named.objectName() or named.accessibleName()) and (parent := named.parentWidget()):
        named = parent
    return f"({type(widget).__name__} {named.objectName() or named.accessibleName()})"


def _watch(user: RandomUser) -> None:
    while time.monotonic() - user.beat < HANG_SECONDS:
        time.sleep(1)
    user.faults.add(f"No answer for {HANG_SECONDS} s")
    faulthandler.dump_traceback()
    os._exit(1)
