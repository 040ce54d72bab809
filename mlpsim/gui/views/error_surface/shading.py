"""Colors the bands of error. The colors are muted, so that paths stand out, and unlike the weights'."""

from functools import cache

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage

from mlpsim.experiment.error_surface.contour_grid import BANDS, ContourGrid
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch, text_width

_LIGHT, _DARK = ("#fffdeb", "#c5e0cf", "#7fa3b0"), ("#101317", "#24433f", "#587485")


@cache
def _colors(colors: theme.Colors) -> list[QColor]:
    color_map = pg.ColorMap(None, _DARK if colors is theme.DARK else _LIGHT)
    return list(color_map.getLookupTable(nPts=BANDS, mode=pg.ColorMap.QCOLOR))


def shaded(contours: ContourGrid, pixels: int) -> QImage:
    fills = _colors(theme.colors)
    lines = [fill.lighter(165) if theme.colors is theme.DARK else fill.darker(128) for fill in fills]
    side = len(contours.picture)
    image = QImage(contours.picture.data, side, side, side, QImage.Format.Format_Indexed8)
    image.setColorTable([color.rgb() for color in (*fills, *lines)])
    return image.convertToFormat(QImage.Format.Format_RGB32).scaled(
        pixels, pixels, mode=Qt.TransformationMode.SmoothTransformation
    )


def draw_key(sketch: Sketch, left: QPointF, contours: ContourGrid) -> float:
    """Draw the scale of errors, and return where it ends."""
    low, high = f"error  {number(contours.levels[0])}", number(contours.levels[-1])
    sketch.text(QRectF(left.x(), left.y() - 7, 200, 14), low, LEFT)
    bar = QRectF(left.x() + text_width(low) + 4, left.y() - 4, 5 * BANDS, 8)
    for band, color in enumerate(_colors(theme.colors)):
        sketch.painter.fillRect(bar.adjusted(5 * band, 0, 0, 0), color)
    sketch.box(bar, edge=theme.colors.border)
    sketch.text(QRectF(bar.right() + 4, left.y() - 7, 200, 14), high, LEFT)
    return bar.right() + 4 + text_width(high)
