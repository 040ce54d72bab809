"""The confusion matrix."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.data.scaling import Floats
from mlpsim.gui import theme
from mlpsim.gui.views import scale
from mlpsim.gui.views.canvas import Canvas, Spot
from mlpsim.gui.views.sketch import CENTER, RIGHT, Sketch, text_width
from mlpsim.gui.views.tiles import cell_at

_LEAST_CELL = 11
_LEAST_TEXT = 8
_LEVEL_FOOT = 16


class ConfusionView(Canvas):
    calm = True

    def heading(self) -> tuple[str, str]:
        return "Confusion", "true class in rows"

    def draw(self, sketch: Sketch) -> None:
        classes, counts = self.frame.problem.coding.classes, self.frame.reading.confusion
        longest = max(map(text_width, classes))
        margin = min(longest + 8, self.area.width() / 3)
        rect = self.area.adjusted(margin, 2, -2, 0)
        foot = _foot_height(rect, len(classes), longest)
        rect.adjust(0, 0, 0, -foot)
        if rect.isEmpty():
            return
        # The square root keeps a single mistake visible beside a full diagonal.
        shades = 0.8 * np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
        if min(rect.width(), rect.height()) / len(classes) < _LEAST_CELL and len(classes) > 6:
            self._draw_heatmap(sketch, rect, shades)
        else:
            self._draw_cells(sketch, rect, shades)
        self._draw_names(sketch, rect, foot)

    def _draw_heatmap(self, sketch: Sketch, rect: QRectF, shades: Floats) -> None:
        counts = self.frame.reading.confusion
        sketch.image(rect, scale.heatmap(shades, 0.8))
        self.spots.append(Spot("matrix", rect, lambda at: self._about(*cell_at(rect, at, counts.shape), at)))
        if rect.height() / len(counts) >= _LEAST_TEXT:
            for true, said in np.argwhere(counts).tolist():
                color = scale.legible_on(scale.color(float(shades[true, said]), 0.8))
                _draw_count(sketch, _cell(rect, len(counts), true, said), counts[true, said], color)

    def _draw_cells(self, sketch: Sketch, rect: QRectF, shades: Floats) -> None:
        for (true, said), count in np.ndenumerate(self.frame.reading.confusion):
            cell, fill = _cell(rect, len(shades), true, said), scale.color(float(shades[true, said]))
            gap = 1 if cell.height() >= 16 else 0.3
            sketch.box(cell.adjusted(gap, gap, -gap, -gap), fill, radius=3 * gap)
            _draw_count(sketch, cell, int(count), scale.legible_on(fill) if count else theme.colors.muted)
            about, select = partial(self._about, true, said), partial(self._select, true, said)
            self.spots.append(Spot((true, said), cell, about, select))

    def _draw_names(self, sketch: Sketch, rect: QRectF, foot: float) -> None:
        classes = self.frame.problem.coding.classes
        wide, high = rect.width() / len(classes), rect.height() / len(classes)
        size = 11 if high > 13 else 9
        for index in range(0, len(classes), math.ceil(_LEAST_TEXT / high)):
            line = QRectF(0, rect.top() + index * high, rect.left() - 6, high)
            sketch.text(line, classes[index], RIGHT, size=size)
        for index in range(0, len(classes) if foot else 0, math.ceil(size / wide)):
            below = QRectF(rect.left() + index * wide - 2, rect.bottom() + 2, wide + 4, 13)
            if foot == _LEVEL_FOOT:
                sketch.text(below, classes[index], size=size)
            else:
                sketch.slanted_text(QPointF(below.center().x(), below.top() + 2), classes[index], 44, size)

    def click(self, point: QPointF) -> None:
        spot = self.spot_at(point)
        if spot and spot.name == "matrix":
            self._select(*cell_at(spot.rect, point, self.frame.reading.confusion.shape))
        else:
            super().click(point)

    def _about(self, true: int, said: int, _: QPointF) -> str:
        classes, counts = self.frame.problem.coding.classes, self.frame.reading.confusion
        share = f"{counts[true, said]:,} of {counts[true].sum():,}"
        return f"{share} that are {classes[true]} were called {classes[said]}"

    def _select(self, true: int, said: int) -> None:
        """Each click goes on to the next example in the cell."""
        reading = self.frame.reading
        rows = reading.part.rows[(reading.part.truth == true) & (reading.answers == said)]
        if len(rows):
            self.workspace.select_example(
                int(rows[np.searchsorted(rows, self.frame.example, "right") % len(rows)])
            )


def _foot_height(room: QRectF, classes: int, longest: float) -> float:
    """For the columns' names. They repeat the rows' names, so they give way to those and to the counts."""
    wide, slanted = room.width() / classes, min(longest * 0.87 + 8, 44)
    if longest <= wide + 4:
        return _LEVEL_FOOT
    if (room.height() - slanted) / classes >= (14 if wide >= 24 else _LEAST_TEXT + 1):
        return max(slanted, _LEVEL_FOOT + 1)
    return _LEVEL_FOOT if wide >= 24 and (room.height() - _LEVEL_FOOT) / classes >= _LEAST_TEXT else 0


def _cell(rect: QRectF, classes: int, true: int, said: int) -> QRectF:
    wide, high = rect.width() / classes, rect.height() / classes
    return QRectF(rect.left() + said * wide, rect.top() + true * high, wide, high)


def _draw_count(sketch: Sketch, cell: QRectF, count: int, color: str) -> None:
    """In the largest size that fits, if any does."""
    for size, height in ((13, 26), (10, 11), (8, 6)):
        if cell.height() >= height and text_width(str(count), size) <= cell.width() + 1:
            sketch.text(cell.adjusted(-1, 0, 1, 0), str(count), CENTER, color, size)
            return
