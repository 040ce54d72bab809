"""A seeded random user, who works the real window offscreen: python -m benchmarks.random_user

It fails on a traceback, a warning, a hang or a leaked thread. The seed fixes the choices but not the pace of
the window's threads, so a second run may part from the first.
"""

import argparse
import faulthandler
import gc
import os
import random
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from types import TracebackType
from unittest.mock import patch

import numpy as np
from PIL import Image
from PySide6.QtCore import (
    QEvent,
    QMimeData,
    QPoint,
    QPointF,
    Qt,
    QThread,
    QTimer,
    QtMsgType,
    QUrl,
    qInstallMessageHandler,
)
from PySide6.QtGui import QAction, QContextMenuEvent, QDropEvent, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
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

from mlpsim.data import builtins
from mlpsim.data.dataset import no_report
from mlpsim.data.download import Download
from mlpsim.gui import theme
from mlpsim.gui.application import open_window, share_interpreter
from mlpsim.gui.views.card import Card
from mlpsim.gui.window import Window
from mlpsim.learning.threads import one_thread

STALL_SECONDS = 15  # of the window's own processor time, which a busy machine does not lengthen
HANG_SECONDS = 240

# Small numbers keep the actions quick. The huge ones are beyond what can be tried.
SENSIBLE = ["0", "1", "2", "3", "4", "5", "8", "12", "0.01", "0.1", "0.3", "0.5", "0.9", "2, 3", "0.1, 0.9"]
NONSENSE = [
    *("", " ", "-1", "-0.5", "1e-300", "1e30", "1e308", "1e999", "nan", "inf", "9" * 25, "0,5", "1/0", "50%"),
    *("abc", "none", "all", "²", "٣", "é☃", "<b>&", "{0}", "%s", "1,,2", "3x2", "0x0", "2..5", "x" * 300),
]
TABLES = ["a\tb\tc\n1\t2\tx\n3\t4\ty\n5\t1\tx\n2\t2\ty\n", "1,2\n3\n,,\n", "one", "x;y\n1,5;nan\n2;1e999", ""]
KEYS = [
    "Left",
    "Right",
    "Up",
    "Down",
    "Return",
    "Space",
    "Escape",
    "Delete",
    "Home",
    "End",
    "PageDown",
    "Plus",
]
LEFT, NO_BUTTON, NO_KEYS = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
MODIFIERS = [*[NO_KEYS] * 6, Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier]
_OFFSCREEN_NOISE = ("This plugin does not support", "QStandardPaths", "Fontconfig")

# An action yields its events rather than sending them, since one may open a dialog and not return till later.
Events = Iterator[Callable[[], object]]


class Faults:
    """Each distinct fault is printed once, with the actions that led to it."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.recent: deque[str] = deque(maxlen=15)

    def add(self, name: str, details: str = "") -> None:
        self.counts[name] += 1
        if self.counts[name] == 1:
            print(f"\nFAULT {name}\n{details}After:", *list(self.recent), sep="\n  ", flush=True)

    def raised(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        frames = traceback.extract_tb(trace)
        ours = [each for each in frames if "site-packages" not in each.filename] or frames
        place = f"{Path(ours[-1].filename).name}:{ours[-1].lineno}" if ours else "Qt"
        self.add(f"{kind.__name__} at {place}", "".join(traceback.format_exception(kind, error, trace)))

    def listen(self) -> None:
        def from_qt(kind: QtMsgType, context: object, message: str) -> None:
            if not message.startswith(_OFFSCREEN_NOISE):
                self.add(f"Qt: {message[:50]}", message + "\n" + "".join(traceback.format_stack(limit=6)))

        def warned(message: object, kind: type, file: str, line: int, *_: object) -> None:
            self.add(f"{message} at {Path(file).name}:{line}", "".join(traceback.format_stack(limit=8)))

        sys.excepthook = self.raised
        threading.excepthook = sys.unraisablehook = lambda it: self.raised(
            it.exc_type, it.exc_value, it.exc_traceback
        )
        warnings.showwarning = warned
        qInstallMessageHandler(from_qt)


class RandomUser:
    def __init__(self, seed: int, folder: Path, faults: Faults, verbose: bool) -> None:
        self.random, self.folder, self.faults, self.verbose = random.Random(seed), folder, faults, verbose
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
        if not self.wanted():
            return iter([modal.reject if isinstance(modal, QDialog) else self._finish])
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
        return self.random.choices([action for _, action in weighted], [weight for weight, _ in weighted])[
            0
        ]()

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

    def _click(self, button: QAbstractButton) -> Events:
        if "Download" not in button.text():
            self._note(f"click {button.text()!r}", button)
            yield button.setFocus
            yield partial(QTest.mouseClick, button, LEFT, pos=QPoint(8, button.height() // 2))

    def _pick(self, chooser: QComboBox) -> Events:
        index = self.random.randrange(chooser.count() or 1)
        item, text = chooser.model().index(index, 0), chooser.itemText(index)
        if item.flags() & Qt.ItemFlag.ItemIsEnabled and "Download" not in text:
            self._note(f"choose {text!r}", chooser)

            def pick() -> None:  # at one go, since the list may be filled anew at any moment
                chooser.showPopup()
                chooser.view().setCurrentIndex(item)
                QTest.keyClick(chooser.view(), Qt.Key.Key_Return)

            yield pick

    def _type(self, field: QLineEdit | QPlainTextEdit) -> Events:
        text = self.random.choice(self.random.choice([SENSIBLE, SENSIBLE, NONSENSE]))
        if isinstance(field, QPlainTextEdit):
            text = self.random.choice(TABLES)
        if field.isReadOnly():
            return
        self._note(f"type {text[:30]!r}", field)
        yield field.setFocus
        yield field.selectAll
        yield partial(field.insert if isinstance(field, QLineEdit) else field.insertPlainText, text)
        if self.random.random() < 0.9:
            yield partial(QTest.keyClick, field, Qt.Key.Key_Return)

    def _slide(self, slider: QAbstractSlider) -> Events:
        shares = [self.random.choice([0, 1, *[self.random.random()] * 4]) for _ in range(2)]
        self._note(f"slide to {shares[0]:.2f} and {shares[1]:.2f}", slider)
        yield partial(slider.setSliderDown, True)
        for share in shares:
            yield partial(
                slider.setSliderPosition, round(slider.minimum() * (1 - share) + slider.maximum() * share)
            )
        yield partial(slider.setSliderDown, False)

    def _turn_to(self, tabs: QTabBar) -> Events:
        index = self.random.randrange(tabs.count())
        self._note(f"turn to {tabs.tabText(index)}", tabs)
        yield partial(QTest.mouseClick, tabs, LEFT, pos=tabs.tabRect(index).center())

    def _use_list(self, view: QAbstractItemView) -> Events:
        yield from self._point(view.viewport())
        yield partial(QTest.keyClick, view, self.random.choice("017x"))

    def _use_view(self) -> Events:
        cards: list[Card] = list(self.window.tabs.cards.values())
        if not (cards and self.window.tabs.isEnabled()):
            return self._work_named("tab")
        view = self.random.choice(cards).view
        if hasattr(view, "viewport"):
            view = view.viewport()
        ways = [self._point, self._drag, self._press_keys, self._scroll, self._ask_for_menu]
        return self.random.choices(ways, [10, 5, 4, 1.5, 0.4])[0](view)

    def _place(self, view: QWidget) -> QPoint:
        """Mostly on one of the parts that it draws."""
        spots = getattr(view, "spots", None)
        if spots and self.random.random() < 0.7:
            return (self.random.choice(spots).rect.center() * theme.zoom).toPoint()
        return QPoint(self.random.randint(1, view.width() + 1), self.random.randint(1, view.height() + 1))

    def _point(self, view: QWidget) -> Events:
        place, clicks = self._place(view), self.random.choice([0, 1, 1, 1, 2])
        self._note(f"{('hover', 'click', 'double-click')[clicks]} at {place.toTuple()}", view)
        yield partial(_move, view, place, NO_BUTTON)
        if clicks:
            yield partial(QTest.mouseClick, view, LEFT, self.random.choice(MODIFIERS), place)
        if clicks == 2:
            yield partial(QTest.mouseDClick, view, LEFT, NO_KEYS, place)

    def _drag(self, view: QWidget) -> Events:
        start = self._place(view)
        path = [start + QPoint(*(round(self.random.gauss(0, far)) for _ in "xy")) for far in (20, 150)]
        self._note(f"drag from {start.toTuple()} to {path[-1].toTuple()}", view)
        yield partial(QTest.mousePress, view, LEFT, NO_KEYS, start)
        for place in path:
            yield partial(_move, view, place, LEFT)
        yield partial(_send_mouse, QEvent.Type.MouseButtonRelease, view, path[-1], LEFT, NO_BUTTON)

    def _press_keys(self, view: QWidget) -> Events:
        keys = self.random.choices(KEYS, k=3)
        self._note(f"press {keys}", view)
        yield partial(view.setFocus, Qt.FocusReason.TabFocusReason)
        for key in keys:
            yield partial(QTest.keyClick, view, Qt.Key[f"Key_{key}"], self.random.choice(MODIFIERS))

    def _scroll(self, view: QWidget) -> Events:
        place, turn = QPointF(self._place(view)), QPoint(0, 120 * self.random.choice([-9, -1, 1, 9]))
        self._note(f"scroll by {turn.y()}", view)
        phase = Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(place, view.mapToGlobal(place), QPoint(), turn, NO_BUTTON, NO_KEYS, phase, False)
        yield partial(QApplication.sendEvent, view, event)

    def _ask_for_menu(self, view: QWidget) -> Events:
        place = self._place(view)
        self._note("right-click", view)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, view.mapToGlobal(place))
        yield partial(QApplication.sendEvent, view, event)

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
            if session.tasks.current or session.under_hand.busy or turn < 1 + 4 * session.trainer.running:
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


def _move(view: QWidget, place: QPoint, held: Qt.MouseButton) -> None:
    _send_mouse(QEvent.Type.MouseMove, view, place, NO_BUTTON, held)


def _send_mouse(
    kind: QEvent.Type, view: QWidget, place: QPoint, button: Qt.MouseButton, held: Qt.MouseButton
) -> None:
    point = QPointF(place)
    QApplication.sendEvent(view, QMouseEvent(kind, point, view.mapToGlobal(point), button, held, NO_KEYS))


def _furnish(folder: Path) -> None:
    """Files to open, sound and not. What the user saves joins them."""
    noise = np.random.default_rng(0)
    (folder / "empty").mkdir(parents=True)
    for kind in ("cats", "dogs", "owls"):
        (folder / "photos" / kind).mkdir(parents=True)
        for number in range(6):
            photo = Image.fromarray(noise.integers(0, 256, (6, 8, 3), dtype=np.uint8))
            photo.save(folder / "photos" / kind / f"{number}.png")
    photo.save(folder / "photo.png")
    rows = noise.normal(size=(40, 3)).round(2)
    texts = {
        "classes.csv": "a,b,c,kind\n"
        + "".join(f"{a},{b},{'uv'[int(c > 0)]},{'xy'[int(a > b)]}\n" for a, b, c in rows),
        "curve.csv": "x,y\n" + "".join(f"{a},{a * a + b / 9:.3f}\n" for a, b, _ in rows),
        "gaps.csv": "a;b;same;kind\n1,5;?;1;x\n;2;1;y\n3;4;1;x\n5;6;1;z\n7;8;1;\n",
        "two.csv": "0,0\n1,1\n",
        "nothing.txt": "",
        "damaged.mlpsim": "PK\x03\x04 and no more",
        "notes.md": "# Not a walkthrough\n",
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")


def _watch(user: RandomUser) -> None:
    while time.monotonic() - user.beat < HANG_SECONDS:
        time.sleep(1)
    user.faults.add(f"No answer for {HANG_SECONDS} s")
    faulthandler.dump_traceback()
    os._exit(1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--minutes", type=float, default=float("inf"), help="stop after this long")
    parser.add_argument("--keep-going", action="store_true", help="go on after a fault, and list them all")
    parser.add_argument("--verbose", action="store_true", help="print every action, which a crash would lose")
    options = parser.parse_args()
    faulthandler.enable()
    faults, deadline, began_in = Faults(), time.monotonic() + 60 * options.minutes, Path.cwd()
    draw = cache(builtins.draw_faces)  # drawing the same faces again would be much of the time
    with (
        tempfile.TemporaryDirectory() as scratch,
        one_thread(),
        patch.object(builtins, "draw_faces", lambda *how: draw(*how[:-1], no_report)),
        patch.object(Download, "fetch", side_effect=AssertionError("The random user must not download.")),
    ):
        home = Path(scratch)
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        for name in ("MLPSIM_CONFIG", "MLPSIM_CACHE", "XDG_CONFIG_HOME"):  # Qt's file dialog keeps a history
            os.environ[name] = str(home / name.lower())
        _furnish(home / "files")
        os.chdir(home / "files")
        application = QApplication(["mlpsim"])
        application.setQuitOnLastWindowClosed(False)
        faults.listen()
        gc.disable()
        user = RandomUser(options.seed, home / "files", faults, options.verbose)
        user.wanted = lambda: (
            user.done < options.actions
            and time.monotonic() < deadline
            and (options.keep_going or not faults.counts)
        )
        share_interpreter(application)
        QTimer.singleShot(0, user.tick)
        application.exec()
        os.chdir(began_in)
    print(f"\n{user.done:,} actions with seed {options.seed}, {len(faults.counts)} distinct faults.")
    print(", ".join(f"{place} {count:,}" for place, count in user.places.most_common()))
    for name, count in faults.counts.most_common():
        print(f"{count:6} × {name}")
    return 1 if faults.counts else 0


if __name__ == "__main__":
    sys.exit(main())
