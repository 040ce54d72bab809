"""A label for a walkthrough's Markdown, whose formulas follow the theme and the zoom."""

import html
import math
from pathlib import Path

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QLabel, QSizePolicy

from mlpsim.gui import theme
from mlpsim.gui.files.figures import png_bytes
from mlpsim.walkthroughs.prose import data_address, to_html, typeset

_WIDEST_FORMULA = 268


def formula_tag(latex: str, inline: bool, ratio: float = 1) -> str:
    """Return an image tag for a formula. Qt centers it on the line, so it is padded to the baseline."""
    formula = typeset(latex, inline, theme.px(14.5 if inline else 16), theme.colors.text)
    shrink = min(theme.px(_WIDEST_FORMULA) / formula.width, 1)
    width, above, below = (shrink * n for n in (formula.width, formula.height - formula.depth, formula.depth))
    text = QFontMetricsF(theme.font(theme.px(theme.TEXT_SIZE)))
    lift = text.xHeight() / 2
    padded = max(2 * above - lift, 2 * below + lift, 2 * text.ascent() - lift)  # or the text moves the center
    size = math.ceil(width), math.ceil(padded if inline else above + below)
    image = QImage(round(size[0] * ratio), round(size[1] * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    top = (size[1] + lift) / 2 - above if inline else 0
    with QPainter(image) as painter:
        painter.scale(ratio, ratio)
        QSvgRenderer(formula.svg.encode()).render(painter, QRectF(0, top, width, above + below))
    source = data_address("image/png", png_bytes(image))
    return (
        f'<img src="{source}" width="{size[0]}" height="{size[1]}" alt="{html.escape(latex)}" '
        'style="vertical-align:middle">'
    )


class Prose(QLabel):
    def __init__(self) -> None:
        super().__init__(wordWrap=True, openExternalLinks=True, textFormat=Qt.TextFormat.RichText)
        self.markdown, self._folder = "", Path()
        self._rendered: tuple[object, ...] = ()
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def say(self, markdown: str, folder: Path) -> None:
        """Show some Markdown, or hide the label if that is empty."""
        self.markdown, self._folder = markdown, folder
        self._render()
        self.setVisible(bool(markdown))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._rendered:
            self._render()

    def _render(self) -> None:
        ratio = self.devicePixelRatioF()
        if self._rendered == (wanted := (self.markdown, theme.colors, theme.zoom, ratio)):
            return
        self._rendered = wanted
        body = to_html(self.markdown, self._folder, lambda latex, inline: formula_tag(latex, inline, ratio))
        gap = theme.px(7)
        self.setText(
            f"<style>p, ul, ol, table {{margin-top: {gap}px; margin-bottom: 0}} "
            f"li {{margin-top: {gap // 2}px}} "
            f"ul, ol {{-qt-list-indent: 0; margin-left: {theme.px(17)}px}} strong {{font-weight: 600}} "
            f"th {{text-align: left}} th, td {{padding: 2px {gap}px 2px 0}}</style>{body}"
        )
