"""The help dialog, which has the manual, the keys as the menus themselves give them, and the glossary."""

import html
import re
from importlib.metadata import version

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QLineEdit, QMainWindow, QStackedWidget, QTabBar, QTextBrowser

from mlpsim.gui import theme
from mlpsim.gui.app.manual import search_manual
from mlpsim.gui.app.manual_browser import ManualBrowser
from mlpsim.gui.widgets import STRETCH, button, column, label, row
from mlpsim.walkthroughs.glossary import glossary

MANUAL, KEYS, GLOSSARY = range(3)
PAGE_KEYS = ("F1", "Ctrl+/", "Ctrl+G")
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
    """Has a tab each for the manual, the keys and the glossary, and one search field for all three."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("mlpsim help")
        self._entries = {KEYS: shortcuts(window), GLOSSARY: glossary()}
        self.pages, self.search, self.text = QTabBar(expanding=False), QLineEdit(), QTextBrowser()
        self.manual = ManualBrowser()
        self._stack = QStackedWidget()
        self._stack.addWidget(self.manual)
        self._stack.addWidget(self.text)
        for title in ("Manual", "Keys", "Glossary"):
            self.pages.addTab(title)
        self.search.setPlaceholderText("Search")
        self.search.setClearButtonEnabled(True)
        for widget, name in ((self.pages, "Pages"), (self.search, "Search"), (self.text, "Help")):
            widget.setAccessibleName(name)
        self.pages.currentChanged.connect(self._show)
        self.search.textChanged.connect(self._search)
        footer = row(label(f"mlpsim {version('mlpsim')}", "muted"), STRETCH, button("Close", self.accept))
        header = row(self.pages, STRETCH, self.manual.back, self.search)
        column(header, self._stack, footer, on=self, spacing=8, margins=(12, 8, 12, 12))
        self.resize((QSize(1080, 680) * theme.zoom).boundedTo(window.size()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Handle the keys that the search field has no use for."""
        pressed = QKeySequence(event.keyCombination()).toString()
        is_on_manual = self.pages.currentIndex() == MANUAL
        if pressed in PAGE_KEYS:
            self.pages.setCurrentIndex(PAGE_KEYS.index(pressed))
        elif event.key() in _SCROLLING:
            (self.manual.text if is_on_manual else self.text).keyPressEvent(event)
        elif pressed in ("Return", "Num+Enter") and is_on_manual and self.search.hasFocus():
            self.manual.open_next_item()
        else:
            super().keyPressEvent(event)

    def _matching_terms(self, page: int) -> list[str]:
        wanted = self.search.text().casefold().strip()
        terms = [term for term, text in self._entries[page].items() if wanted in f"{term} {text}".casefold()]
        return sorted(terms, key=lambda term: wanted not in term.casefold())

    def _has_matches(self, page: int) -> bool:
        return bool(search_manual(self.search.text()) if page == MANUAL else self._matching_terms(page))

    def _search(self) -> None:
        """Show the matches, and turn to another tab if the open one has none."""
        self.manual.search(self.search.text())
        for page in (self.pages.currentIndex(), GLOSSARY, KEYS, MANUAL):
            if self._has_matches(page):
                self.pages.setCurrentIndex(page)
                break
        self._show()

    def _show(self) -> None:
        page = self.pages.currentIndex()
        self._stack.setCurrentWidget(self.manual if page == MANUAL else self.text)
        self.manual.back.setVisible(page == MANUAL)
        if page == MANUAL:
            return
        entries, terms = self._entries[page], self._matching_terms(page)
        lines = "".join(
            f"<tr><td><b>{html.escape(term)}</b></td><td>{html.escape(entries[term])}</td></tr>"
            for term in terms
        )
        table = f'<table cellpadding="{theme.px(4)}">{lines}</table>'
        self.text.setHtml(table if terms else "Nothing matches.")


def open_help(window: QMainWindow, page: int) -> HelpDialog:
    """Show a tab of the help. If the help is already open, it comes to the front and keeps its place."""
    open_dialogs = [dialog for dialog in window.findChildren(HelpDialog) if dialog.isVisible()]
    dialog = open_dialogs[0] if open_dialogs else HelpDialog(window)
    dialog.pages.setCurrentIndex(page)
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()
    dialog.search.setFocus()
    return dialog
