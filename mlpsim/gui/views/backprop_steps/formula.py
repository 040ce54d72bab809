"""The present stage's formulas, in symbols and then with the numbers in."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from mlpsim.experiment.backprop_steps.formula_lines import ROW_BREAK, FormulaLine, figure
from mlpsim.experiment.backprop_steps.formulas import working
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.backprop_steps.steps_canvas import StepsCanvas
from mlpsim.gui.views.backprop_steps.symbols import draw_symbols, measured
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch, text_width, wrapped

_SIZE, _ROW, _INDENT = 13, 20, 14
_USUAL_SCALE = 1.12  # less than one step of the window's zoom above 1, so that each step enlarges the text
_SMALLEST_SCALE = 0.75  # while the window is not zoomed in
_SCALE_STEP = 0.94
_HEIGHT_FOR_SCALE_1 = 380  # of a window that the view fills, in pixels
_BAR_WIDTH = 8
DrawCommand = Callable[[Sketch], object]


class _Page(NamedTuple):
    """The formulas as they are laid out, before they are scaled."""

    strokes: list[DrawCommand]
    blocks: list[tuple[FormulaLine, QRectF]]
    height: float


class FormulaView(StepsCanvas):
    """Draws the formulas as large as they fit. They scroll rather than become small."""

    options = ("notation",)
    throttle_redraw = True

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.text_scale = 1.0
        self._page: _Page | None = None
        self.bar = QScrollBar(Qt.Orientation.Vertical, self)
        self.bar.setSingleStep(_ROW)
        self.bar.valueChanged.connect(lambda: self.update())

    def heading(self) -> tuple[str, str]:
        return "Formula", "in symbols, then in numbers"

    def prepare(self, frame: Frame) -> None:
        if self._page and frame.display.stage != self.current.display.stage:
            self.bar.setValue(0)
        super().prepare(frame)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._page:
            self._fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.bar.event(event)

    def move_pointer(self, way: QPointF) -> bool:
        self.bar.setValue(self.bar.value() + round(way.y()) * self.bar.pageStep() // 2)
        return super().move_pointer(way)

    def draw(self, sketch: Sketch) -> None:
        assert self._page
        size, scrolled = self.text_scale, self.bar.value()
        with sketch.clipped(self.area):
            sketch.painter.translate(0, -scrolled)
            sketch.painter.scale(size, size)
            for stroke in self._page.strokes:
                stroke(sketch)
        for index, (line, block) in enumerate(self._page.blocks):
            rect = QRectF(block.topLeft() * size, block.size() * size).translated(0, -scrolled)
            if rect.intersects(self.area):
                self.spots.append(Spot(index, rect.intersected(self.area), partial(_about, line)))

    def _fit(self) -> None:
        """Lay the formulas out at the largest scale at which they fit, or else at the smallest one."""
        lines, note = working(self.current)
        area, window = self.area, self.window()
        size, smallest = _USUAL_SCALE, 1.0 if theme.zoom > 1 else _SMALLEST_SCALE
        if self.width() > 0.6 * window.width():
            size = max(size, window.height() / _HEIGHT_FOR_SCALE_1 / theme.zoom)
        width = max(area.width() - _BAR_WIDTH, 1)
        widest = max(measured(part).width for line in lines for part in line.symbols.split(ROW_BREAK))
        size = min(size, width / widest)  # symbols that are cut off would say nothing
        page = _page(lines, note, width / size)
        while page.height * size > area.height() and size > smallest:
            size = max(size * _SCALE_STEP, smallest)
            page = _page(lines, note, width / size)
        self._page, self.text_scale = page, size
        self.bar.setGeometry(self.width() - theme.px(_BAR_WIDTH), 0, theme.px(_BAR_WIDTH), self.height())
        self.bar.setRange(0, max(math.ceil(page.height * size - area.height()), 0))
        self.bar.setPageStep(int(area.height()))
        self.bar.setVisible(self.bar.maximum() > 0)


def _page(lines: list[FormulaLine], note: str, width: float) -> _Page:
    strokes: list[DrawCommand] = []
    blocks, top = [], 0.0
    for line in lines:
        bottom = _lay_out(line, top, width, strokes)
        blocks.append((line, QRectF(0, top, width, bottom - top)))
        top = bottom + 8
    for row in wrapped(note, width - 2) if note else ():
        strokes.append(partial(_write, QRectF(0, top, width, 15), row, theme.colors.muted, 11, False))
        top += 15
    return _Page(strokes, blocks, top)


def _about(line: FormulaLine, _: QPointF) -> str:
    return f"{line.caption} = {figure(line.value, 7)}"


def _write(rect: QRectF, text: str, color: str, size: float, bold: bool, sketch: Sketch) -> None:
    sketch.text(rect, text, LEFT, color, size, bold)


def _lay_out(line: FormulaLine, top: float, width: float, strokes: list[DrawCommand]) -> float:
    """Add the drawing commands for a line to `strokes`, and return its bottom."""
    colors, formula = theme.colors, measured(line.symbols.replace(ROW_BREAK, ""))
    for row in wrapped(line.caption, width - 2):
        strokes.append(partial(_write, QRectF(0, top, width, 15), row, colors.muted, 11, False))
        top += 15
    if formula.width > width:
        *upper_rows, formula = map(measured, line.symbols.split(ROW_BREAK))
        for upper in upper_rows:
            strokes.append(partial(draw_symbols, top_left=QPointF(0, top + 3), formula=upper))
            top += upper.height + 3
    strokes.append(partial(draw_symbols, top_left=QPointF(0, top + 3), formula=formula))
    pieces = [*(f"= {term}" for term in line.terms[:1]), *line.terms[1:], f"= {figure(line.value)}"]
    widths = [text_width(piece, _SIZE, place == len(line.terms)) for place, piece in enumerate(pieces)]
    left, below = formula.width + 6, top + formula.height + 5
    if left + sum(widths) + 5 * len(widths) <= width:
        top += 3 + formula.height - formula.depth - 14.5  # on the symbols' baseline
    else:
        left, top = _INDENT, below
    for place, (piece, length) in enumerate(zip(pieces, widths, strict=True)):
        if left + length > width and left > _INDENT:
            left, top = _INDENT, top + _ROW
        rect, last = QRectF(left, top, length + 2, _ROW), place == len(line.terms)
        if place == line.lit:
            strokes.append(partial(Sketch.box, rect=rect.adjusted(-2, 1, 0, -1), fill=colors.tint, radius=4))
        strokes.append(partial(_write, rect, piece, colors.accent if last else colors.text, _SIZE, last))
        left += length + 4
    return max(top + _ROW, below)
