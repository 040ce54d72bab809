"""A plot's axis, with labels that neither overlap nor go missing at its ends."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.sketch import text_width

_LABEL_HEIGHT = 15
_LABEL_GAP = 6
_DIGITS = 5  # of a label, unless it takes more to tell it from its neighbors
_NARROW_LOG_SPAN = 0.9  # powers of ten. A log axis that spans less has evenly spaced numbers.
_LEAST_CATEGORY_WIDTH = 48  # a longer name may be shortened to this


def percent_label(share: float) -> str:
    return f"{number(100 * share, 4)}%"


def brief_number(value: float, digits: int = _DIGITS) -> str:
    """Return the number as a label, with k for thousands and M for millions."""
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if size <= abs(value) < 1e3 * size:
            return number(value / size, digits) + suffix
    return number(value, digits)


def _number_labels(numbers: list[float]) -> list[str]:
    """Return the ticks' labels, with enough digits to tell them apart."""
    largest = max(map(abs, numbers), default=0)
    gap = min((abs(second - first) for first, second in pairwise(numbers) if first != second), default=0)
    digits = _DIGITS
    if gap:
        numbers = [0 if abs(value) < 1e-6 * gap else value for value in numbers]  # a rounding error
        digits = min(max(digits, math.ceil(math.log10(largest / gap)) + 2), 12)
    if largest < 1e4:
        return [number(value, digits) for value in numbers]  # short enough, and a year stays a year
    return [brief_number(value, digits) for value in numbers]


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

    @property
    def least_span(self) -> float:
        """The shortest range that is sure to have two ticks."""
        return 2 if self._whole_numbers or self._categories else 0

    def widest_label(self, low: float, high: float, length: float) -> float:
        """Return the width that the numbers need on an axis of at most this length."""
        if self._categories or self._tickLevels is not None or not self.style["showValues"]:
            return 0
        levels = (self.tickValues(low, high, share * max(length, 40)) for share in (0.6, 1))
        labels = [label for level in levels if level for label in self.tickStrings(level[0][1])]
        return max(map(text_width, labels), default=0)

    def tickValues(self, low: float, high: float, length: float) -> Any:
        if not (self.logMode and 0 < high - low < _NARROW_LOG_SPAN):
            return super().tickValues(low, high, length)
        first, last = 10**low, 10**high
        spacing = super().tickSpacing(first, last, length / 2)[0][0]  # the highest ticks stand closest
        multiples = range(math.ceil(first / spacing), math.floor(last / spacing) + 1)
        return [(spacing, [math.log10(multiple * spacing) for multiple in multiples])]

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        """Move a label at either end of the bottom axis inward, if the widget's edge would cut it off."""
        specs = super().generateDrawSpecs(painter)
        if specs and self.orientation == "bottom":
            edges = self.mapRectFromScene(QRectF(self.getViewWidget().rect()))
            for rect, _, _ in specs[2]:
                rect.moveLeft(max(min(rect.left(), edges.right() - rect.width()), edges.left()))
        return specs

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
            if self._label_of is brief_number:
                return _number_labels(numbers)
            return [self._label_of(value) for value in numbers]
        if self.orientation == "bottom":
            room = spacing * self.geometry().width() / abs(self.range[1] - self.range[0])
        else:
            room = self.geometry().width()
        names = dict(enumerate(self._categories))
        metrics, width = theme.font_and_metrics(11, False)[1], room / theme.zoom - _LABEL_GAP
        whole = [names.get(round(value), "") for value in values]
        return [metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, width) for name in whole]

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
