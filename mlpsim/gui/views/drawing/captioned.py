"""Pictures in a row or a column, each above its caption."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from mlpsim.gui import theme
from mlpsim.gui.views.drawing.sketch import Sketch, tile_rects

_LINE = 15
_GAP = 4


class Captioned(NamedTuple):
    image: QImage
    caption: str
    detail: str = ""  # a second line, in bold
    is_alarming: bool = False


def draw_captioned(sketch: Sketch, room: QRectF, pictures: Sequence[Captioned]) -> list[QRectF]:
    """Draw pictures of one shape as large as they fit, and return their rectangles."""
    lines = 2 if any(picture.detail for picture in pictures) else 1
    size = pictures[0].image.size()
    rects = tile_rects(len(pictures), size.width() / size.height(), room, _GAP + lines * _LINE)
    is_column = all(rect.left() == rects[0].left() for rect in rects)
    for picture, rect in zip(pictures, rects, strict=True):
        sketch.image(rect, picture.image)
        sketch.box(rect, edge=theme.colors.border)
        across = room if is_column else rect.adjusted(-2, 0, 2, 0)
        line = QRectF(across.left(), rect.bottom() + _GAP, across.width(), _LINE)
        sketch.text(line, picture.caption)
        color = theme.colors.wrong if picture.is_alarming else theme.colors.text
        sketch.text(line.translated(0, _LINE), picture.detail, color=color, size=12, bold=True)
    return rects
