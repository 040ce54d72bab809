"""A plot's axis, with labels that neither overlap nor go missing at its ends."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF

from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.sketch import shortened, text_width

_LABEL_HEIGHT = 15
_LABEL_GAP = 6
_LEAST_CATEGORY_WIDTH = 48  # a longer name may be shortened to this


def brief_number(value: float) -> str:
    """Return the number as a label, with k for thousands and M for millions."""
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if size <= abs(value) < 1e3 * size:
            return number(value / size, 5) + suffix
    return number(value, 5)


class Axis(pg.AxisItem):  # type: ignore[misc]
    """pyqtgraph chooses the ticks, and this class leaves out those whose labels have no room."""

    logMode: bool

    def __init__(self, side: str) -> None:
        self._whole_numbers, self._categories = False, tuple[str, ...]()
        self._label_of: Callable[[float], str] = brief_number
        super().__init__(side)
        self.enableAutoSIPrefix(False)

    def configure(
        self,
        log: bool = False,
        whole_numbers: bool = False,
        categories: Sequence[str] = (),
        label_of: Callable[[float], str] = brief_number,
    ) -> None:
        """Say what the axis measures. This is cheap enough to do for every frame.

        On a `log` axis, all coordinates are logarithms to base 10. The `categories` stand at 0, 1, 2, ...
        """
        wanted = log, whole_numbers, tuple(categories), label_of
        if wanted != (self.logMode, self._whole_numbers, self._categories, self._label_of):
            self.logMode, self._whole_numbers, self._categories, self._label_of = wanted
            self.picture = None
            self.update()

    def tickSpacing(self, low: float, high: float, length: float) -> Any:
        levels = super().tickSpacing(low, high, length)
        if not levels:
            return levels
        spacing, pixels_per_unit = levels[0][0], length / theme.zoom / (high - low)
        if self.logMode:
            for factors in ((1, 2, 5), (1, 3)):
                if pixels_per_unit * math.log10(factors[1]) >= self._label_room(low, high, 1):
                    return [(1, math.log10(factor)) for factor in factors]
        if self._categories:
            spacing = 1
        elif self.logMode or self._whole_numbers:
            spacing = max(spacing, 1)
        stride = math.ceil(self._label_room(low, high, spacing) / (spacing * pixels_per_unit))
        return [(spacing * stride, 0)]

    def logTickValues(self, low: float, high: float, length: float, levels: Any) -> Any:
        """Join the levels, since pyqtgraph would hide the labels of all but the first."""
        return [(1, sorted(tick for _, ticks in levels for tick in ticks if tick <= high))]

    def tickStrings(self, values: list[float], scale: float = 1, spacing: float = 1) -> list[str]:
        if not self._categories:
            numbers = [10**value if self.logMode else value for value in values]
            if self._label_of is brief_number and max(map(abs, numbers), default=0) < 1e4:
                return [number(value, 5) for value in numbers]  # short enough, and a year stays a year
            return [self._label_of(value) for value in numbers]
        if self.orientation == "bottom":
            room = spacing * self.geometry().width() / abs(self.range[1] - self.range[0])
        else:
            room = self.geometry().width()
        names = dict(enumerate(self._categories))
        return [shortened(names.get(round(value), ""), room / theme.zoom - _LABEL_GAP) for value in values]

    def boundingRect(self) -> QRectF:
        """Return wider bounds, since pyqtgraph drops a label that sticks out, as those at the ends do."""
        reach = theme.px(24)
        return QRectF(super().boundingRect().adjusted(-reach, -reach, reach, reach))

    def _label_room(self, low: float, high: float, spacing: float) -> float:
        """Return the pixels that one label needs along the axis."""
        if self.orientation != "bottom":
            return _LABEL_HEIGHT
        if self._categories:
            return min(max(map(text_width, self._categories)), _LEAST_CATEGORY_WIDTH) + _LABEL_GAP
        first, last = math.ceil(low / spacing), math.floor(high / spacing)
        outermost = [spacing * multiple for multiple in (first, first + 1, last - 1, last)]
        return max(map(text_width, self.tickStrings(outermost))) + _LABEL_GAP
