"""Moves the keyboard focus along the controls with Tab, and from pane to pane."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def _tab_stops(part: QWidget) -> list[QWidget]:
    """Return the widgets that Tab can reach in `part`. An open drop-down list is a window of its own."""
    return [
        each
        for each in (part, *part.findChildren(QWidget))
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not each.focusProxy()
        and each.window() is part.window()
    ]


def put_in_order(parts: Iterable[QWidget]) -> None:
    """Make Tab go through the parts in order. Qt would put whatever was made late at the end."""
    for first, second in pairwise(each for part in parts for each in _tab_stops(part)):
        QWidget.setTabOrder(first, second)


def go_to_pane(panes: Sequence[QWidget], direction: int) -> None:
    """Focus the first control of the next pane, or with a `direction` of −1 of the one before.

    A pane that has a focus proxy is entered there instead.
    """
    firsts = {}
    for pane in panes:
        if usable := [each for each in _tab_stops(pane) if each.isVisible() and each.isEnabled()]:
            firsts[pane] = next((each for each in usable if each is pane.focusProxy()), usable[0])
    if firsts:
        focused = panes[0].window().focusWidget()
        here = next((i for i, pane in enumerate(firsts) if focused and pane.isAncestorOf(focused)), 0)
        list(firsts.values())[(here + direction) % len(firsts)].setFocus(Qt.FocusReason.TabFocusReason)
