"""Help: the keys, taken from the menus themselves, and a glossary."""

import html
import tomllib
from importlib.metadata import version
from importlib.resources import files

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QLineEdit, QMainWindow, QTabBar, QTextBrowser

from mlpsim.gui import theme
from mlpsim.gui.widgets import STRETCH, button, column, label, row

KEYS, GLOSSARY = range(2)
_IN_VIEWS = {
    "Go to the next control or view": "Tab",
    "In a view: point at the next part": "Arrow keys",
    "In a view: choose what is pointed at": "Enter or Space",
    "On the error curve: go back to the start, or return": "Home, End",
    "Copy or save a view's picture": "Menu key",
}


def glossary() -> dict[str, str]:
    return tomllib.loads(files("mlpsim_resources").joinpath("glossary.toml").read_text(encoding="utf-8"))


def shortcuts(window: QMainWindow) -> dict[str, str]:
    found = {
        action.text().replace("&", "").rstrip("…"): " or ".join(
            key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts()[:2]
        )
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
        self.search.textChanged.connect(self._show)
        footer = row(label(f"mlpsim {version('mlpsim')}", "muted"), STRETCH, button("Close", self.accept))
        column(
            row(self.pages, STRETCH, self.search), self.text, footer, on=self, spacing=8
        ).setContentsMargins(12, 8, 12, 12)
        self.resize((QSize(680, 580) * theme.zoom).boundedTo(window.size()))
        self.search.setFocus()
        self._show()

    def _show(self) -> None:
        wanted, entries = self.search.text().casefold().strip(), self._entries[self.pages.currentIndex()]
        terms = [term for term, text in entries.items() if wanted in f"{term} {text}".casefold()]
        terms.sort(key=lambda term: wanted not in term.casefold())
        lines = "".join(
            f"<tr><td><b>{html.escape(term)}</b></td><td>{html.escape(entries[term])}</td></tr>"
            for term in terms
        )
        self.text.setHtml(
            f'<table cellpadding="{theme.px(4)}">{lines}</table>' if terms else "Nothing matches."
        )
