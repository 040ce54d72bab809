"""Typeset symbols for a drawn view. They hold no numbers, so each is typeset only once."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPicture
from PySide6.QtSvg import QSvgRenderer

from mlpsim.gui import theme
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.walkthroughs.prose import Formula, typeset

_SIZE = 16


def measured(latex: str) -> Formula:
    return typeset(latex, False, _SIZE, theme.colors.text)


@lru_cache(maxsize=128)
def _picture(formula: Formula) -> QPicture:
    """Return the formula as outlines, which stay sharp at any zoom and in an exported figure."""
    picture = QPicture()
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        QSvgRenderer(formula.svg.encode()).render(painter, QRectF(0, 0, formula.width, formula.height))
    return picture


def draw_symbols(sketch: Sketch, top_left: QPointF, formula: Formula) -> None:
    picture, device = _picture(formula), sketch.painter.device()
    sketch.painter.save()
    sketch.painter.translate(top_left)
    # Qt plays a picture back at the device's dots per inch, which would undo the layout.
    sketch.painter.scale(*[picture.logicalDpiX() / device.logicalDpiX()] * 2)
    sketch.painter.drawPicture(0, 0, picture)
    sketch.painter.restore()
