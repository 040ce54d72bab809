"""The present stage's formulas, in symbols and then with the numbers in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.backprop_steps.formulas import FormulaLine, figure, working
from mlpsim.gui import theme
from mlpsim.gui.views.backprop_steps.steps_canvas import StepsCanvas
from mlpsim.gui.views.backprop_steps.symbols import draw_symbols, measured
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch, text_width, wrapped

_SIZE, _ROW, _INDENT = 13, 20, 14
_SCALES = (1.15, 1.0, 0.92, 0.85, 0.78, 0.7, 0.6, 0.5)
DrawCommand = Callable[[Sketch], object]


class FormulaView(StepsCanvas):
    options = ("notation",)
    throttle_redraw = True

    def heading(self) -> tuple[str, str]:
        return "Formula", "in symbols, then in numbers"

    def draw(self, sketch: Sketch) -> None:
        """Draw the formulas as large as they fit, since one that is cut off says nothing."""
        lines, note = working(self.current)
        widest = max(measured(line.symbols).width for line in lines)
        for size in _SCALES:
            width, top, strokes, blocks = self.area.width() / size, 0.0, list[DrawCommand](), []
            if (widest > width or (size > 1 and width < 380)) and size > _SCALES[-1]:
                continue
            for line in lines:
                bottom = _lay_out(line, top, width, strokes)
                blocks.append(QRectF(0, top * size, width * size, (bottom - top) * size))
                top = bottom + 10
            for row in wrapped(note, width - 2) if note else ():
                strokes.append(partial(_write, QRectF(0, top, width, 15), row, theme.colors.muted, 11, False))
                top += 15
            if top * size <= self.area.height():
                break
        sketch.painter.save()
        sketch.painter.scale(size, size)
        for stroke in strokes:
            stroke(sketch)
        sketch.painter.restore()
        self.spots += [Spot(n, rect, partial(_about, lines[n])) for n, rect in enumerate(blocks)]


def _about(line: FormulaLine, _: QPointF) -> str:
    return f"{line.caption} = {figure(line.value, 7)}"


def _write(rect: QRectF, text: str, color: str, size: float, bold: bool, sketch: Sketch) -> None:
    sketch.text(rect, text, LEFT, color, size, bold)


def _lay_out(line: FormulaLine, top: float, width: float, strokes: list[DrawCommand]) -> float:
    """Add the drawing commands for a line to `strokes`, and return its bottom."""
    colors, formula = theme.colors, measured(line.symbols)
    for row in wrapped(line.caption, width - 2):
        strokes.append(partial(_write, QRectF(0, top, width, 15), row, colors.muted, 11, False))
        top += 15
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
