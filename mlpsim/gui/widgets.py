"""Small widgets that the whole window shares. Every label is plain text, since users name things."""

import html
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDropEvent,
    QFont,
    QFontMetrics,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionButton,
    QStyleOptionComboBox,
    QVBoxLayout,
    QWidget,
)

from mlpsim.experiment.view_options.display import Display
from mlpsim.gui import theme
from mlpsim.gui.icons import SIZE, IconName, draw_icon

STRETCH = None  # in a row or column, the space that is left over
Index = QModelIndex | QPersistentModelIndex
_Item = QWidget | QBoxLayout | None
_Margins = tuple[int, ...]  # left, top, right and bottom
_FLUSH = (0, 0, 0, 0)
_LENGTHS = "unzoomed_lengths"  # the property in which a layout keeps its spacing and margins
_Widget = TypeVar("_Widget", bound=QWidget)


def tip(text: str) -> str:
    """Return a tooltip that wraps, and shows `text` as it is."""
    return f"<p>{html.escape(text)}</p>"


def named(widget: _Widget, name: str, title: str = "", about: str = "") -> _Widget:
    """Give a widget its name in walkthroughs, its title for screen readers, and its tooltip."""
    widget.setObjectName(name)
    widget.setAccessibleName(title)
    widget.setToolTip(tip(about) if about else "")
    return widget


def for_option(widget: _Widget, key: str) -> _Widget:
    """Name a widget after the display option that it sets."""
    control = Display.controls()[key]
    return named(widget, f"show-{key}", control.label, control.help)


def option_list(key: str) -> "Chooser":
    """Make a drop-down list that is named after the display option that it sets."""
    return for_option(Chooser("chip"), key)


def show_unless_empty(widget: QLabel | QPushButton, text: str) -> None:
    """Show the text on the widget, or hide the widget if there is none."""
    widget.setText(text)
    widget.setVisible(bool(text))


def dropped_paths(event: QDropEvent) -> list[Path]:
    """Return the files and folders that are being dragged or dropped."""
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


class Button(QPushButton):
    """A button whose icon is drawn before its text, or alone in its middle, in the colors of the moment."""

    icon_name: IconName | None = None

    def show_icon(self, name: IconName | None) -> None:
        self.icon_name = name
        restyle(self, "beside_icon", bool(name and self.text()))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.icon_name:
            return
        center = self.rect().toRectF().center()
        if self.text():
            center.setX(theme.px(10 if self.property("role") == "chip" else 5))
        color = theme.colors.accent if self.isChecked() else theme.colors.muted
        with QPainter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else 0.55)
            draw_icon(painter, self.icon_name, center, color, theme.px(SIZE))


class IconLabel(QLabel):
    """A line of plain text with an optional icon before it, in the text's color."""

    def __init__(self, role: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.icon_name: IconName | None = None

    def say(self, text: str, icon: IconName | None = None) -> None:
        self.setText(text)
        indent = theme.px(16) if icon else 0
        if (icon, indent) != (self.icon_name, self.indent()):  # setting the indent lays the window out again
            self.icon_name = icon
            self.setIndent(indent)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.icon_name:
            center, color = QPointF(theme.px(6), self.height() / 2), self.palette().windowText().color()
            with QPainter(self) as painter:
                draw_icon(painter, self.icon_name, center, color, theme.px(11))


def button(
    text: str, clicked: Callable[[], object], role: str = "", about: str = "", icon: IconName | None = None
) -> Button:
    """Make a button. The style sheet goes by its `role`, and `about` is its tooltip."""
    made = Button(text, autoDefault=False)
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon:
        made.show_icon(icon)
    made.clicked.connect(lambda: clicked())
    if about:
        made.setToolTip(tip(about))
    if role == "sign":
        made.setAccessibleName(about)
    return made


def styled_frame(role: str) -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    return made


def row(
    *items: _Item, on: QWidget | None = None, spacing: int = 6, grow: _Item = None, margins: _Margins = _FLUSH
) -> QBoxLayout:
    """Lay the items out from left to right. The item `grow` takes the room that is left over."""
    return _filled(QHBoxLayout(on) if on else QHBoxLayout(), items, spacing, grow, margins)


def column(
    *items: _Item, on: QWidget | None = None, spacing: int = 6, grow: _Item = None, margins: _Margins = _FLUSH
) -> QBoxLayout:
    """Lay the items out from top to bottom, as `row` does from left to right."""
    return _filled(QVBoxLayout(on) if on else QVBoxLayout(), items, spacing, grow, margins)


def _filled(
    layout: QBoxLayout, items: tuple[_Item, ...], spacing: int, grow: _Item, margins: _Margins
) -> QBoxLayout:
    layout.setProperty(_LENGTHS, [spacing, *margins])
    _scale(layout)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item, stretch=int(item is grow))
        else:
            layout.addLayout(item, stretch=int(item is grow))
    return layout


def _scale(layout: QBoxLayout) -> None:
    if lengths := layout.property(_LENGTHS):
        spacing, *margins = map(theme.px, lengths)
        layout.setSpacing(spacing)
        layout.setContentsMargins(*margins)


def rescale_layouts(window: QWidget) -> None:
    """Make the spacing and margins of all rows and columns follow a change of the zoom."""
    for layout in window.findChildren(QBoxLayout):
        _scale(layout)


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet selects by."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def _wrapped(text: str, metrics: QFontMetrics, room: int, most_lines: int) -> list[str]:
    """Return the text in lines that are narrower than `room`. The last line takes whatever is left."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and (len(lines) == most_lines or metrics.horizontalAdvance(f"{lines[-1]} {word}") < room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


class ElidedLabel(QLabel):
    """A label that never widens the window.

    Where its text does not fit on one line, it shows a shorter wording if it has one, and continues on
    further lines. Only a text that is too long for `most_lines` ends in an ellipsis.
    """

    def __init__(self, role: str = "muted", most_lines: int = 3) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._shorter, self._most_lines = "", most_lines
        self._line_count = 1
        self._measured: tuple[object, int] = None, 0

    @property
    def shown(self) -> str:
        """The text as it is painted, with its line breaks."""
        metrics, mode = self.fontMetrics(), Qt.TextElideMode.ElideRight
        return "\n".join(metrics.elidedText(line, mode, self.width()) for line in self._lines())

    @property
    def is_cut(self) -> bool:
        """Whether an ellipsis stands for a part of the text."""
        return self.shown != "\n".join(self._lines())

    @property
    def least_width(self) -> int:
        """The width that it needs to show a text on one line."""
        text, font = self._shorter or self.text(), self.font()
        if (text, font) != self._measured[0]:  # a card asks in every frame
            self._measured = (text, QFont(font)), self.fontMetrics().horizontalAdvance(text) + 1
        return self._measured[1]

    def say(self, text: str, shorter: str = "") -> None:
        """Show `text`, or `shorter` where that does not fit on one line."""
        if (text, shorter) != (self.text(), self._shorter):
            self._shorter = shorter
            self.setText(text)
            self.setToolTip(tip(text) if text else "")
            self._count_lines()

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(0, (self._line_count - 1) * self.fontMetrics().lineSpacing())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._count_lines()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._count_lines()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, self.shown)

    def _lines(self) -> list[str]:
        if self.fontMetrics().horizontalAdvance(self.text()) < self.width():
            return [self.text()]
        return _wrapped(self._shorter or self.text(), self.fontMetrics(), self.width(), self._most_lines)

    def _count_lines(self) -> None:
        if (count := len(self._lines())) != self._line_count:
            self._line_count = count
            self.updateGeometry()


class Chooser(QComboBox):
    """A drop-down list of named choices. It emits `chosen` only when the user picks one."""

    chosen = Signal(str)

    def __init__(self, role: str = "") -> None:
        super().__init__(maxVisibleItems=24)
        self._choices: dict[str, str] = {}
        self.setProperty("role", role)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        if role == "chip":
            self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        else:
            self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.activated.connect(lambda index: self.chosen.emit(self.itemData(index)))

    def offer(self, choices: Mapping[str, str], current: str | None) -> None:
        if list(choices.items()) != list(self._choices.items()):
            self._choices = dict(choices)
            self.clear()
            for name, text in choices.items():
                self.addItem(text, name)
        self.setCurrentIndex(self.findData(current))

    def offer_unless_open(self, choices: Mapping[str, str], current: str | None) -> None:
        """Offer the choices, but leave a list as it is while the user is picking from it."""
        if not self.view().isVisible():
            self.offer(choices, current)

    def explain(self, name: str, about: str) -> None:
        self.setItemData(self.findData(name), tip(about), Qt.ItemDataRole.ToolTipRole)

    def sizeHint(self) -> QSize:
        hint = super().sizeHint()
        return QSize(min(hint.width() + theme.px(4), theme.px(190)), hint.height())

    def minimumSizeHint(self) -> QSize:
        """A chip needs all its width. Qt would keep the least width that the first choices had."""
        return self.sizeHint() if self.property("role") == "chip" else super().minimumSizeHint()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + theme.px(16), theme.px(480)))
        self.view().setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)  # Fusion turns it off
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the panel must not change what passes under the pointer

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(self.width() - theme.px(10), self.height() / 2)
            painter.scale(theme.zoom, theme.zoom)
            painter.setPen(QPen(QColor(theme.colors.muted), 1.2))
            painter.drawPolyline([QPointF(-3, -1.5), QPointF(0, 1.5), QPointF(3, -1.5)])


class WrappingChooser(Chooser):
    """A drop-down list that grows in height to show the whole of a long choice."""

    _ROOM_BESIDE_TEXT = 32  # for the padding, the arrow and the gap after an icon

    def __init__(self) -> None:
        super().__init__()
        self.currentTextChanged.connect(self.updateGeometry)

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        super().initStyleOption(option)
        option.currentText = "\n".join(self._lines())

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(0, (len(self._lines()) - 1) * self.fontMetrics().lineSpacing())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()

    def _lines(self) -> list[str]:
        room = self.width() - theme.px(self._ROOM_BESIDE_TEXT) - self.iconSize().width()
        return _wrapped(self.currentText(), self.fontMetrics(), room, most_lines=3)


class GrowingField(QLineEdit):
    """A text field that asks for the width of its text, up to a limit."""

    _NARROWEST, _WIDEST = 90, 400

    def __init__(self) -> None:
        super().__init__()
        self.textChanged.connect(self.updateGeometry)

    def minimumSizeHint(self) -> QSize:
        hint = super().minimumSizeHint()
        width = self.fontMetrics().horizontalAdvance(self.text()) + theme.px(20)
        width = min(max(width, theme.px(self._NARROWEST)), theme.px(self._WIDEST))
        return hint.expandedTo(QSize(width, 0))


class CheckBox(QCheckBox):
    """A check box that draws its own tick, since Qt's is lost on a dark card and a styled one has none."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.isChecked():
            return
        option = QStyleOptionButton()
        self.initStyleOption(option)
        box = self.style().subElementRect(QStyle.SubElement.SE_CheckBoxIndicator, option, self)
        with QPainter(self) as painter:
            draw_icon(painter, "tick", box.toRectF().center(), theme.colors.on_accent, theme.px(SIZE))


class Slider(QSlider):
    def __init__(self, last: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, last)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
