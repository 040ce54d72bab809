"""Draws each choice of a drop-down list with its description under it."""

from PySide6.QtCore import QMargins, QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from mlpsim.gui import theme
from mlpsim.gui.widgets import Index

DESCRIPTION_ROLE = Qt.ItemDataRole.AccessibleDescriptionRole
_WIDTH, _TITLE_HEIGHT, _DESCRIPTION_SIZE = 440, 18, 11
_PADDING = QMargins(8, 3, 8, 5)
_WRAPPED = Qt.TextFlag.TextWordWrap


class DescriptionDelegate(QStyledItemDelegate):
    """Draws an item's text as a title, and below it the text that the item has under `DESCRIPTION_ROLE`."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        metrics = QFontMetrics(theme.font(theme.px(_DESCRIPTION_SIZE)))
        room = QRect(0, 0, theme.px(_WIDTH), 0)
        height = metrics.boundingRect(room, _WRAPPED, index.data(DESCRIPTION_ROLE)).height()
        return QSize(room.width(), theme.px(_TITLE_HEIGHT) + height).grownBy(_PADDING * theme.zoom)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, theme.colors.tint)
        inside = option.rect.marginsRemoved(_PADDING * theme.zoom)
        painter.setPen(theme.colors.text)
        painter.setFont(theme.font(theme.px(theme.TEXT_SIZE), bold=True))
        painter.drawText(inside, Qt.AlignmentFlag.AlignTop, index.data())
        painter.setPen(theme.colors.muted)
        painter.setFont(theme.font(theme.px(_DESCRIPTION_SIZE)))
        painter.drawText(
            inside.adjusted(0, theme.px(_TITLE_HEIGHT), 0, 0), _WRAPPED, index.data(DESCRIPTION_ROLE)
        )
        painter.restore()
