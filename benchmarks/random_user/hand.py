"""What can be done to one control or view, sensible or not."""

import random
from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import (
    QEvent,
    QPoint,
    QPointF,
    Qt,
)
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from mlpsim.gui import theme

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

# An action yields its events rather than sending them, since one may open a dialog and not return till later.
Events = Iterator[Callable[[], object]]


class Hand:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def _note(self, text: str, target: QWidget | None = None) -> None:
        """Called as each action begins."""
        raise NotImplementedError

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
                # Either event may choose. QTest would send the second even to a list that has closed.
                for kind in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress):
                    if isValid(chooser) and chooser.view().isVisible():
                        QApplication.sendEvent(chooser.view(), QKeyEvent(kind, Qt.Key.Key_Return, NO_KEYS))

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


def _move(view: QWidget, place: QPoint, held: Qt.MouseButton) -> None:
    _send_mouse(QEvent.Type.MouseMove, view, place, NO_BUTTON, held)


def _send_mouse(
    kind: QEvent.Type, view: QWidget, place: QPoint, button: Qt.MouseButton, held: Qt.MouseButton
) -> None:
    point = QPointF(place)
    QApplication.sendEvent(view, QMouseEvent(kind, point, view.mapToGlobal(point), button, held, NO_KEYS))
