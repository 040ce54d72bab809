"""A plot's axis, with labels that neither overlap nor go missing at its ends."""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF

from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.sketch import text_width

_LABEL_PITCH = 15


def log_ticks(low: float, high: float, length: float) -> list[float]:
    """The logarithms of as many round numbers as have room along `length` pixels."""
    decade, powers = length / max(high - low, 1e-9), range(math.floor(low), math.ceil(high) + 1)
    steps = (1, 2, 5) if decade * math.log10(2) >= _LABEL_PITCH else (1, 3) if decade >= 32 else (1,)
    stride = math.ceil(_LABEL_PITCH / max(decade, 1e-9))
    ticks = [power + math.log10(step) for power in powers if power % stride == 0 for step in steps]
    return [tick for tick in ticks if low <= tick <= high]


def _brief(value: float) -> str:
    for size, mark in ((1e6, "M"), (1e3, "k")):
        if max(size, 1e4) <= abs(value) < 1e3 * size:
            return number(value / size, 5) + mark
    return number(value, 5)


class Axis(pg.AxisItem):  # type: ignore[misc]
    def tickValues(self, low: float, high: float, length: float) -> Any:
        if self.logMode:
            return [(1.0, log_ticks(min(low, high), max(low, high), length / theme.zoom))]
        levels = super().tickValues(low, high, length)
        if self.orientation != "bottom" or not levels or not levels[0][1]:
            return levels
        spacing, values = levels[0]
        needed = (max(map(text_width, self.tickStrings(values))) + 6) * theme.zoom
        stride = math.ceil(needed / max(length * spacing / abs(high - low), 1))
        return [(spacing * stride, [value for value in values if round(value / spacing) % stride == 0])]

    def tickStrings(self, values: list[float], *_: object) -> list[str]:
        return [_brief(10**value if self.logMode else value) for value in values]

    def boundingRect(self) -> QRectF:
        """pyqtgraph drops a label that sticks out of this, as those at the ends do."""
        reach = theme.px(24)
        return QRectF(super().boundingRect().adjusted(-reach, -reach, reach, reach))
