"""A row of controls that continues on further lines where the window is too narrow for it."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from mlpsim.gui import theme
from mlpsim.gui.widgets import column, row


def needed_width(widget: QWidget) -> int:
    """Return the width below which a widget would be cut off. It is zero for one that elides its text."""
    policy = widget.sizePolicy().horizontalPolicy()
    if widget.minimumWidth() or policy == QSizePolicy.Policy.Ignored:
        return widget.minimumWidth()
    can_shrink = policy.value & QSizePolicy.PolicyFlag.ShrinkFlag.value
    hint = widget.minimumSizeHint() if can_shrink else widget.sizeHint()
    return min(max(hint.width(), 0), widget.maximumWidth())


class WrappingRow(QWidget):
    """Lays widgets out from left to right, as `row` does, and begins another line when one is full."""

    def __init__(self, *items: QWidget, spacing: int = 6, grow: QWidget | None = None) -> None:
        super().__init__()
        self._spacing, self._grow = spacing, grow
        self._items: list[QWidget] = []
        self._lines: list[QBoxLayout] = []
        self._line_of: dict[QWidget, int] = {}
        self._column = column(on=self, spacing=5)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.set_items(*items)

    def set_items(self, *items: QWidget) -> None:
        """Lay out these widgets. The caller disposes of any earlier ones that are not among them."""
        self._items = list(items)
        self._place(dict.fromkeys(items, 0))
        self._wrap()

    def minimumSizeHint(self) -> QSize:
        widest = max((needed_width(item) for item in self._items if not item.isHidden()), default=0)
        return QSize(widest, super().minimumSizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self._wrap()
        return super().event(event)

    def _wrap(self) -> None:
        has_lent_items = any(item.parent() is not self for item in self._items)  # as to the control strip
        if has_lent_items or not self.isVisible():
            return
        line_of, line, used = {}, 0, 0
        for item in self._items:
            if not item.isHidden():
                width = needed_width(item)
                if used and used + width > self.width():
                    line, used = line + 1, 0
                used += width + theme.px(self._spacing)
            line_of[item] = line
        if line_of != self._line_of:
            self._place(line_of)

    def _place(self, line_of: dict[QWidget, int]) -> None:
        for item, line in self._line_of.items():
            self._lines[line].removeWidget(item)
        self._line_of = line_of
        for item, line in line_of.items():
            if line == len(self._lines):
                self._lines.append(row(spacing=self._spacing))
                self._lines[line].addStretch(0)
                self._column.addLayout(self._lines[line])
            layout = self._lines[line]
            layout.insertWidget(layout.count() - 1, item, int(item is self._grow))
