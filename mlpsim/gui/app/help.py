"""Help: the keys, taken from the menus themselves, and a glossary."""

import html
import re
from importlib.metadata import version

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QLineEdit, QMainWindow, QTabBar, QTextBrowser

from mlpsim.gui import theme
from mlpsim.gui.widgets import STRETCH, button, column, label, row
from mlpsim.walkthroughs.glossary import glossary

KEYS, GLOSSARY = range(2)
PAGE_KEYS = ("F1", "Ctrl+G")
_IN_VIEWS = {
    "Go to the next control or view": "Tab",
    "In a view: point at the next part": "Arrow keys",
    "In a view: choose what is pointed at": "Enter or Space",
    "On the error curve: go back to the start, or return": "Home, End",
    "Copy or save a view's picture": "Menu key",
    "In a table: leave it, or use the data": "F7, Ctrl+Enter",
    "Restore a maximized view, or leave a lecture": "Esc",
    "In a lecture: go on in the walkthrough, or go back": "Page Down, Page Up",
    "While the car moves: take the wheel, and steer": "← and →",
}
# Qt also binds keys that few keyboards have, such as Open, Zoom In and F14.
_USUAL_KEY = re.compile(r"((Ctrl|Shift|Alt|Meta)\+)*(.|F\d|F1[0-2]|Return|End)")
_SCROLLING = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def _keys_of(action: QAction) -> str:
    usual = [key for key in action.shortcuts() if _USUAL_KEY.fullmatch(key.toString())]
    return " or ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in usual[:2])


def shortcuts(window: QMainWindow) -> dict[str, str]:
    found = {
        action.text().replace("&", "").rstrip("…"): _keys_of(action)
        for action in window.menuBar().findChildren(QAction)
        if action.shortcuts()
    }
    return found | _IN_VIEWS


class HelpDialog(QDialog):
    def __init__(self, window: QMainWindow, page: int) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("mlpsim help")
        self._entries = shortcuts(window), glossary()
        self.pages, self.search, self.text = QTabBar(expanding=False), QLineEdit(), QTextBrowser()
        for title in ("Keys", "Glossary"):
            self.pages.addTab(title)
        self.pages.setCurrentIndex(page)
        self.search.setPlaceholderText("Search")
        for widget, name in ((self.pages, "Pages"), (self.search, "Search"), (self.text, "Help")):
            widget.setAccessibleName(name)
        self.pages.currentChanged.connect(self._show)
        self.search.textChanged.connect(self._search)
        footer = row(label(f"mlpsim {version('mlpsim')}", "muted"), STRETCH, button("Close", self.accept))
        header = row(self.pages, STRETCH, self.search)
        column(header, self.text, footer, on=self, spacing=8, margins=(12, 8, 12, 12))
        self.resize((QSize(680, 580) * theme.zoom).boundedTo(window.size()))
        self.search.setFocus()
        self._show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Handle the keys that the search field has no use for."""
        pressed = QKeySequence(event.keyCombination()).toString()
        if pressed in PAGE_KEYS:
            self.pages.setCurrentIndex(PAGE_KEYS.index(pressed))
        elif event.key() in _SCROLLING:
            self.text.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _matches(self, page: int) -> list[str]:
        wanted = self.search.text().casefold().strip()
        terms = [term for term, text in self._entries[page].items() if wanted in f"{term} {text}".casefold()]
        return sorted(terms, key=lambda term: wanted not in term.casefold())

    def _search(self) -> None:
        """Show the matches, and turn to the other page if only that has any."""
        page = self.pages.currentIndex()
        if not self._matches(page) and self._matches(1 - page):
            self.pages.setCurrentIndex(1 - page)
        self._show()

    def _show(self) -> None:
        entries, terms = self._entries[self.pages.currentIndex()], self._matches(self.pages.currentIndex())
        lines = "".join(
            f"<tr><td><b>{html.escape(term)}</b></td><td>{html.escape(entries[term])}</td></tr>"
            for term in terms
        )
        table = f'<table cellpadding="{theme.px(4)}">{lines}</table>'
        self.text.setHtml(table if terms else "Nothing matches.")
