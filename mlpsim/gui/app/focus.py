"""Where the keyboard goes: along the controls with Tab, and from pane to pane."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def stops(part: QWidget) -> list[QWidget]:
    """What Tab can reach in `part`. An open drop-down list is a window of its own."""
    return [
        each
        for each in (part, *part.findChildren(QWidget))
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not each.focusProxy()
        and each.window() is part.window()
    ]


def put_in_order(parts: Iterable[QWidget]) -> None:
    """Qt puts whatever was made late at the end of the window's tab order."""
    for first, second in pairwise(each for part in parts for each in stops(part)):
        QWidget.setTabOrder(first, second)


def go_to_pane(panes: Sequence[QWidget], way: int) -> None:
    """To the first control of the next pane, or with a `way` of −1 the one before."""
    firsts = {
        pane: usable[0]
        for pane in panes
        if (usable := [each for each in stops(pane) if each.isVisible() and each.isEnabled()])
    }
    if firsts:
        focused = panes[0].window().focusWidget()
        here = next((i for i, pane in enumerate(firsts) if focused and pane.isAncestorOf(focused)), 0)
        list(firsts.values())[(here + way) % len(firsts)].setFocus(Qt.FocusReason.TabFocusReason)
