"""Shows the manual: its contents or the search results on the left, and a page on the right."""

import html
from collections.abc import Sequence
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from PySide6.QtCore import QEvent, Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence, QResizeEvent, QTextCharFormat
from PySide6.QtWidgets import QSplitter, QTextBrowser, QTextEdit, QTreeWidget, QTreeWidgetItem, QWidget

from mlpsim.gui import theme
from mlpsim.gui.app.manual import (
    INDEX,
    manual_folder,
    manual_parser,
    page_groups,
    page_sections,
    page_tokens,
    search_manual,
)
from mlpsim.gui.guide.pictures import picture_tag
from mlpsim.gui.widgets import button, column

if TYPE_CHECKING:
    from markdown_it.token import Token

_ADDRESS = Qt.ItemDataRole.UserRole
_MARGIN = 20
_REDRAW_MILLISECONDS = 100  # after the last change of size or theme
_MOST_HIGHLIGHTS = 300  # of one word on a page


class ManualPage(QTextBrowser):
    """Draws one page in the present theme and zoom, with its pictures fitted to the width."""

    def __init__(self) -> None:
        self._redraw_timer = QTimer(singleShot=True, interval=_REDRAW_MILLISECONDS)
        super().__init__(openLinks=False)
        self.setAccessibleName("Page of the manual")
        self.page = ""
        self._highlighted_words: list[str] = []
        self._drawn_for: tuple[object, ...] = ()
        self._redraw_timer.setParent(self)
        self._redraw_timer.timeout.connect(self._redraw)

    def show_address(self, address: str) -> None:
        """Show a page such as `reference/data.md`, scrolled to the `#anchor` that may follow its name."""
        self.page, _, anchor = address.partition("#")
        self._draw()
        self.verticalScrollBar().setValue(0)
        if anchor:
            self.scrollToAnchor(anchor)

    def highlight(self, words: list[str]) -> None:
        """Mark these words on this page, and on the pages that are shown later."""
        self._highlighted_words = words
        look = QTextCharFormat()
        look.setBackground(theme.faded(theme.colors.negative, 0.35))
        selections: list[QTextEdit.ExtraSelection] = []
        for word in words:
            cursor = self.document().find(word)
            while not cursor.isNull() and len(selections) < _MOST_HIGHLIGHTS * len(words):
                selection = QTextEdit.ExtraSelection()
                selection.cursor, selection.format = cursor, look  # type: ignore[attr-defined,unused-ignore]
                selections.append(selection)
                cursor = self.document().find(word, cursor)
        self.setExtraSelections(selections)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._redraw_timer.start()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self._redraw_timer.start()

    def _redraw(self) -> None:
        """Draw the page for a new width or theme, and keep the reader's place in it."""
        bar = self.verticalScrollBar()
        share_above = bar.value() / max(bar.maximum(), 1)
        if self.page and self._draw():
            bar.setValue(round(share_above * bar.maximum()))

    def _draw(self) -> bool:
        """Draw the page unless it is already drawn in this way, and return whether it was drawn."""
        wanted = (self.page, self.width(), theme.colors, theme.zoom)
        if wanted == self._drawn_for:
            return False
        self._drawn_for = wanted
        self.document().setDefaultStyleSheet(_style_sheet())
        self.document().setDocumentMargin(theme.px(_MARGIN))
        self.setHtml(self._html())
        self.document().size()  # This lays out the whole page, which gives the scroll bar its range.
        self.highlight(self._highlighted_words)
        return True

    def _html(self) -> str:
        folder = (manual_folder() / self.page).parent
        widest = max(
            self.width() - self.verticalScrollBar().sizeHint().width() - theme.px(2 * _MARGIN + 8), 1
        )

        def image(_: object, tokens: Sequence["Token"], place: int, *__: object) -> str:
            path = folder / str(tokens[place].attrs["src"])
            return picture_tag(path, tokens[place].content, widest, self.devicePixelRatioF())

        def code_block(_: object, tokens: Sequence["Token"], place: int, *__: object) -> str:
            # Qt pads only the cells of a table.
            code = html.escape(tokens[place].content.rstrip())
            return f'<table width="100%"><tr><td class="code"><pre>{code}</pre></td></tr></table>'

        parser = manual_parser()
        parser.add_render_rule("image", image)
        parser.add_render_rule("fence", code_block)
        return str(parser.renderer.render(page_tokens(self.page), parser.options, {}))


class ManualBrowser(QWidget):
    """Follows the manual's links, and remembers the way back. The help dialog places `back`."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ManualPage()
        self.contents = QTreeWidget()
        self.contents.setHeaderHidden(True)
        self.contents.setIndentation(theme.px(14))
        self.contents.setAccessibleName("Contents of the manual")
        self.contents.setStyleSheet(f"QTreeView::item {{ padding: {theme.px(2)}px }}")
        self.back = button("Back", self._go_back, about="Returns to the place where you were before.")
        self.back.setShortcut(QKeySequence(QKeySequence.StandardKey.Back))
        self.back.setEnabled(False)
        self._earlier_places: list[tuple[str, int]] = []  # Each is a page, and how far it was scrolled.
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(self.contents)
        splitter.addWidget(self.text)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([theme.px(250), theme.px(700)])
        column(splitter, on=self)
        self.text.anchorClicked.connect(self._follow_link)
        self.contents.currentItemChanged.connect(self._open_item)
        self.contents.itemClicked.connect(self._open_item)
        self._list_contents()
        self.open(INDEX)

    def open(self, address: str) -> None:
        """Go to a page, or to a section such as `reference/data.md#splits`."""
        before = self._place()
        self.text.show_address(address)
        if before[0] and before != self._place():
            self._earlier_places.append(before)
            self.back.setEnabled(True)
        self._mark_page_in_contents()

    def search(self, query: str) -> None:
        """List the sections that hold the query's words, or the contents if it has none."""
        self.text.highlight(query.split())
        self.contents.clear()
        if not query.split():
            self._list_contents()
            self._mark_page_in_contents()
            return
        for section in search_manual(query):
            title = section.title
            if section.level > 1:
                title += f"\n    in {page_sections(section.page)[0].title}"
            _add_item(self.contents, title, section.address)
        if not self.contents.topLevelItemCount():
            _add_item(self.contents, "Nothing matches.", "").setDisabled(True)

    def open_next_item(self) -> None:
        """Open the next line of the list on the left, or the first one after the last."""
        current = self.contents.currentItem()
        following = (current and self.contents.itemBelow(current)) or self.contents.topLevelItem(0)
        if following:
            self.contents.setCurrentItem(following)

    def _list_contents(self) -> None:
        _add_item(self.contents, "Contents", INDEX)
        for heading, pages in page_groups().items():
            group = _add_item(self.contents, heading, "")
            group.setFont(0, theme.font(theme.px(theme.TEXT_SIZE), bold=True))
            group.setExpanded(True)
            for page in pages:
                first, *others = page_sections(page)
                item = _add_item(group, first.title, page)
                for section in others:
                    if section.level == 2:
                        _add_item(item, section.title, section.address)

    def _mark_page_in_contents(self) -> None:
        """Select the open page in the list, unless the selected line already belongs to it."""
        current = self.contents.currentItem()
        if current and current.data(0, _ADDRESS).partition("#")[0] == self.text.page:
            return
        for item in self.contents.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive):
            if item.data(0, _ADDRESS) == self.text.page:
                self.contents.blockSignals(True)
                self.contents.setCurrentItem(item)
                self.contents.blockSignals(False)

    def _open_item(self, item: QTreeWidgetItem | None) -> None:
        if item and (address := item.data(0, _ADDRESS)):
            self.open(address)

    def _follow_link(self, link: QUrl) -> None:
        if link.isRelative():
            self.open(urljoin(self.text.page, link.toString()))
        else:
            QDesktopServices.openUrl(link)

    def _place(self) -> tuple[str, int]:
        return self.text.page, self.text.verticalScrollBar().value()

    def _go_back(self) -> None:
        page, scrolled = self._earlier_places.pop()
        self.text.show_address(page)
        self.text.verticalScrollBar().setValue(scrolled)
        self.back.setEnabled(bool(self._earlier_places))
        self._mark_page_in_contents()


def _add_item(parent: QTreeWidget | QTreeWidgetItem, title: str, address: str) -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, [title])
    item.setData(0, _ADDRESS, address)
    item.setToolTip(0, title)
    return item


def _style_sheet() -> str:
    colors, gap = theme.colors, theme.px(8)
    return f"""
        h2, h3, h4 {{ margin-top: {3 * gap}px; margin-bottom: {gap // 2}px }}
        p, ul, ol, table {{ margin-top: {gap}px; margin-bottom: {gap}px }}
        li {{ margin-top: {gap // 2}px }}
        ul, ol {{ -qt-list-indent: 0; margin-left: {3 * gap}px }}
        a {{ color: {colors.accent}; text-decoration: none }}
        code {{ background-color: {colors.grid} }}
        pre {{ white-space: pre-wrap; margin: 0 }}
        table {{ border-collapse: collapse }}
        th {{ text-align: left; background-color: {colors.window} }}
        th, td {{ padding: {gap // 2}px {gap}px; border: 1px solid {colors.border} }}
        td.code {{ padding: {gap}px; background-color: {colors.window} }}
    """
