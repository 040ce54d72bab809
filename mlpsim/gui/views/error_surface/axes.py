"""Ticks and names around a drawn chart."""

import math
from collections.abc import Mapping

from PySide6.QtCore import QRectF

from mlpsim.gui.views.drawing.sketch import RIGHT, Sketch, shortened, text_width

LEFT_MARGIN, BOTTOM_MARGIN = 52, 33


def round_ticks(low: float, high: float, most: float) -> list[float]:
    least = (high - low) / max(most, 2)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= least)
    return [step * count for count in range(math.ceil(low / step), math.floor(high / step) + 1)]


def draw_axes(
    sketch: Sketch, rect: QRectF, across: Mapping[float, str], up: Mapping[float, str], names: tuple[str, str]
) -> None:
    """The ticks' labels are given by their places on the canvas."""
    for x, text in across.items():
        sketch.text(QRectF(x - 30, rect.bottom() + 2, 60, 14), text)
    for y, text in up.items():
        sketch.text(QRectF(rect.left() - 64, y - 7, 60, 14), text, RIGHT)
    sketch.text(QRectF(rect.left(), rect.bottom() + 18, rect.width(), 14), shortened(names[0], rect.width()))
    sketch.painter.rotate(-90)
    margin = max([LEFT_MARGIN, *(text_width(text) + 20 for text in up.values())])
    line = QRectF(-rect.bottom(), max(rect.left() - margin, 0), rect.height(), 14)
    sketch.text(line, shortened(names[1], rect.height()))
    sketch.painter.rotate(90)
