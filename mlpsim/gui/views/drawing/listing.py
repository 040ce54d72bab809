"""A gallery that can be a table: an example on each line, under headers, and scrolled sideways if wide."""

import re
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QScrollBar

from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.icons import IconName
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.gallery import Gallery
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, shortened, text_width
from mlpsim.gui.views.examples.fields import ListColumn

LINE_HEIGHT = 20
_PADDING = 5
_WIDEST = 130
_GUTTER = 16  # between tables that stand side by side
_BAR = 8


class Listing(Gallery):
    """A table whose first fields stay in place while the others scroll."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.side_bar = QScrollBar(Qt.Orientation.Horizontal, self)
        self.side_bar.valueChanged.connect(lambda: self.update())
        self.side_bar.hide()
        self.fields: list[ListColumn] = []
        self._pinned = 0
        self._widths: dict[ListColumn, float] = {}

    def list_fields(self, pinned: list[ListColumn], scrolled: list[ListColumn]) -> None:
        self.fields, self._pinned = [*pinned, *scrolled], len(pinned)
        self.header_height = LINE_HEIGHT if self.fields else 0
        self._widths = {field: self._widths.get(field) or _width(field) for field in self.fields}

    def cell_size(self) -> tuple[float, float]:
        return sum(self._widths.values()) + _GUTTER, LINE_HEIGHT

    def draw_header(self, sketch: Sketch, rect: QRectF) -> None:
        for field, cell in self._cells(rect):
            name = shortened(field.name, cell.width() - 2 * _PADDING)
            _write(sketch, field, cell, name, theme.colors.muted)
            sketch.underline(cell)

    def draw_line(self, sketch: Sketch, row: int, rect: QRectF, wrong: bool) -> QRectF:
        """Draw an example's line, and return the part of `rect` that it fills."""
        filled = QRectF()
        for field, cell in self._cells(rect):
            if field.shade and np.isfinite(shade := field.shade(row)):
                sketch.box(cell.adjusted(1, 1, -1, -1), scale.color(np.clip(shade, -2.5, 2.5), 5), radius=2)
            if wrong and field is self.fields[0]:
                _write(sketch, field, cell, field.text(row), theme.colors.wrong, "cross")
            else:
                _write(sketch, field, cell, field.text(row), theme.colors.text)
            filled = filled.united(cell)
        return filled

    def move_pointer(self, way: QPointF) -> bool:
        if way.x() and self.side_bar.maximum():
            self.side_bar.setValue(self.side_bar.value() + round(way.x()))
            return True
        return super().move_pointer(way)

    def wheelEvent(self, event: QWheelEvent) -> None:
        sideways = abs(event.angleDelta().x()) > abs(event.angleDelta().y())
        (self.side_bar if sideways else self.bar).event(event)

    def fit_bars(self) -> None:
        widths = list(self._widths.values())
        room = self.area.width() - 10 - sum(widths[: self._first_scrolled])
        scrolled = widths[self._first_scrolled :]
        fitting = max(int((np.cumsum(scrolled[::-1]) <= room).sum()), 1)
        self.side_bar.setRange(0, max(len(scrolled) - fitting, 0))
        self.side_bar.setPageStep(fitting)
        thickness = theme.px(_BAR)
        self.side_bar.setGeometry(0, self.height() - thickness, self.width() - theme.px(10), thickness)
        self.side_bar.setVisible(self.side_bar.maximum() > 0)
        self.footer_height = _BAR if self.side_bar.maximum() else 0
        super().fit_bars()

    @property
    def _first_scrolled(self) -> int:
        """The first field that scrolls. None stays in place if that would leave the rest no room."""
        pinned = sum(self._widths[field] for field in self.fields[: self._pinned])
        return self._pinned if pinned < self.area.width() - 70 else 0

    def _cells(self, rect: QRectF) -> Iterator[tuple[ListColumn, QRectF]]:
        left, first = rect.left() + 1, self._first_scrolled
        for place, field in enumerate([*self.fields[:first], *self.fields[first + self.side_bar.value() :]]):
            width, room = self._widths[field], rect.right() + 1 - left
            if width > room and place > first:
                return
            yield field, QRectF(left, rect.top(), min(width, room), rect.height())
            left += width


def _width(field: ListColumn) -> float:
    widest = re.sub(r"\d", "4", field.widest)  # digits differ in width
    return min(max(text_width(field.name), text_width(widest) + 3), _WIDEST) + 2 * _PADDING


def _write(
    sketch: Sketch, field: ListColumn, cell: QRectF, text: str, color: str, icon: IconName | None = None
) -> None:
    align = RIGHT if field.numeric else LEFT
    sketch.text(cell.adjusted(_PADDING, 0, -_PADDING, 0), text, align, color, icon=icon)
