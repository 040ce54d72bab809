"""A label for a walkthrough's Markdown. It follows the theme and the zoom, and defines glossary terms."""

import html
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, QUrl
from PySide6.QtGui import QCursor, QDesktopServices, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolTip, QWidget

from mlpsim.gui import theme
from mlpsim.gui.guide.pictures import formula_tag, picture_tag
from mlpsim.walkthroughs.glossary import glossary
from mlpsim.walkthroughs.prose import to_html

_TERM_SCHEME = "glossary:"
_NARROWEST = 60  # A label that has not been laid out yet may have no width at all.


class Prose(QLabel):
    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.markdown, self._folder = "", Path()
        self._rendered: tuple[object, ...] = ()
        self._has_images = False
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.linkHovered.connect(self._hover_over_link)
        self.linkActivated.connect(self._follow_link)

    def say(self, markdown: str, folder: Path) -> None:
        """Show some Markdown, or hide the label if that is empty."""
        self.markdown, self._folder = markdown, folder
        self._render()
        self.setVisible(bool(markdown))

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.DevicePixelRatioChange) and self.text():
            self._render()
        return handled

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._has_images:
            self._render()

    def _render(self) -> None:
        if theme.is_restyling:  # A new text would destroy the label's document, which Qt has on its list.
            QTimer.singleShot(0, self, self._render)
            return
        ratio, widest = self.devicePixelRatioF(), max(self.contentsRect().width() - 2, _NARROWEST)
        if self._rendered == (
            wanted := (self.markdown, self._folder, theme.colors, theme.zoom, ratio, widest)
        ):
            return
        self._rendered = wanted
        formula = partial(formula_tag, widest=widest, ratio=ratio)
        picture = partial(picture_tag, widest=widest, ratio=ratio)
        body = to_html(self.markdown, self._folder, formula, picture, _term_tag)
        self._has_images = "<img" in body
        interaction = Qt.TextInteractionFlag.LinksAccessibleByMouse
        if "<a href" in body:  # Only a text with links is a stop for the Tab key.
            interaction |= Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        self.setTextInteractionFlags(interaction)
        gap = theme.px(8)
        self.setText(
            f"<style>p, ul, ol, table {{margin-top: {gap}px; margin-bottom: 0}} "
            f"li {{margin-top: {gap // 2}px}} "
            f"ul, ol {{-qt-list-indent: 0; margin-left: {theme.px(17)}px}} strong {{font-weight: 600}} "
            f"th {{text-align: left}} th, td {{padding: 2px {gap}px 2px 0}}</style>{body}"
        )

    def _hover_over_link(self, address: str) -> None:
        if address.startswith(_TERM_SCHEME):
            QToolTip.showText(QCursor.pos(), _definition(address), self)
        else:
            QToolTip.hideText()

    def _follow_link(self, address: str) -> None:
        if not address.startswith(_TERM_SCHEME):
            QDesktopServices.openUrl(QUrl(address))
            return
        QToolTip.hideText()
        seen, place = self.visibleRegion().boundingRect(), self.mapFromGlobal(QCursor.pos())
        if not seen.contains(place):  # The link was chosen with the keyboard.
            place = seen.topLeft()
        DefinitionPopup(_definition(address), self).show_below(self.mapToGlobal(QPoint(0, place.y())))


class DefinitionPopup(QLabel):
    """Shows a term's definition over the text until the next click or key, so that nothing scrolls."""

    def __init__(self, definition: str, parent: QWidget) -> None:
        super().__init__(definition, parent, Qt.WindowType.Popup, wordWrap=True, margin=theme.px(9))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "notice")
        self.setFixedWidth(min(parent.width(), theme.px(320)))

    def show_below(self, point: QPoint) -> None:
        """Show the popup under a point of the screen, or above it where there is no room."""
        self.ensurePolished()
        self.setFixedHeight(self.heightForWidth(self.width()))
        gap = theme.px(14)
        top = point.y() + gap
        if top + self.height() > self.screen().availableGeometry().bottom():
            top = point.y() - gap - self.height()
        self.move(point.x(), top)
        self.show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.close()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.close()


def _term_tag(term: str, words: str) -> str:
    style = f"color:{theme.colors.accent}; text-decoration:none"
    return f'<a href="{_TERM_SCHEME}{html.escape(term)}" style="{style}">{html.escape(words)}</a>'


def _definition(address: str) -> str:
    term = address.removeprefix(_TERM_SCHEME)
    return f"<p><b>{html.escape(term)}</b><br>{html.escape(glossary()[term])}</p>"
