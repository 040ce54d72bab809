"""The confusion matrix."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.data.scaling import Floats
from mlpsim.experiment.examples.filter import ExampleFilter
from mlpsim.gui import theme
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import CENTER, LEFT, RIGHT, Sketch, text_width
from mlpsim.gui.views.network.tiles import cell_at

_LEAST_CELL = 11
_LEAST_TEXT = 8
_LEVEL_FOOT = 16


class ConfusionView(Canvas):
    throttle_redraw = True
    options = ("split",)

    def offers(self, option: str) -> bool:
        """Offer the choice of examples only once it includes the test set, since the header is narrow."""
        return "test" in self.frame.splits_on_offer

    @property
    def _filtered_cell(self) -> tuple[int, int] | None:
        return self.frame.example_filter.cell if self.frame.example_filter else None

    def heading(self) -> tuple[str, str]:
        return "Confusion", "true class in rows; click a cell to list its examples"

    def draw(self, sketch: Sketch) -> None:
        classes, counts = self.frame.problem.coding.classes, self.frame.evaluation.confusion
        longest = max(map(text_width, classes))
        margin = min(max(longest, text_width("said:", 9)) + 8, self.area.width() / 3)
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
        if foot:
            sketch.text(QRectF(0, rect.bottom() + 2, rect.left() - 6, 13), "said:", LEFT, size=9)
        if self._filtered_cell:
            sketch.ring(_cell(rect, len(classes), *self._filtered_cell).adjusted(1, 1, -1, -1))

    def _draw_heatmap(self, sketch: Sketch, rect: QRectF, shades: Floats) -> None:
        counts = self.frame.evaluation.confusion
        sketch.image(rect, scale.heatmap(shades, 0.8))
        self.spots.append(Spot("matrix", rect, lambda at: self._about(*cell_at(rect, at, counts.shape), at)))
        if rect.height() / len(counts) >= _LEAST_TEXT:
            for true, said in np.argwhere(counts).tolist():
                color = scale.legible_on(scale.color(float(shades[true, said]), 0.8))
                _draw_count(sketch, _cell(rect, len(counts), true, said), counts[true, said], color)

    def _draw_cells(self, sketch: Sketch, rect: QRectF, shades: Floats) -> None:
        for (true, said), count in np.ndenumerate(self.frame.evaluation.confusion):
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

    def move_pointer(self, way: QPointF) -> bool:
        """In a matrix that is drawn as one picture, go to the nearest cell this way that has examples."""
        spot = self.spot_at(self.pointer)
        if self.pointer is None or spot is None or spot.name != "matrix":
            return super().move_pointer(way)
        counts = self.frame.evaluation.confusion
        cells = np.argwhere(counts)
        steps = cells - cell_at(spot.rect, self.pointer, counts.shape)
        along, aside = steps @ [way.y(), way.x()], np.abs(steps @ [way.x(), way.y()])
        if not (along > 0).any():
            return False
        true, said = cells[np.where(along > 0, along + len(counts) * aside, np.inf).argmin()].tolist()
        self.point_at(_cell(spot.rect, len(counts), true, said).center(), by_keys=True)
        return True

    def escape(self) -> bool:
        return self.filter_examples(None)

    def click(self, point: QPointF) -> None:
        spot = self.spot_at(point)
        if spot and spot.name == "matrix":
            self._select(*cell_at(spot.rect, point, self.frame.evaluation.confusion.shape))
        else:
            super().click(point)

    def _about(self, true: int, said: int, _: QPointF) -> str:
        classes, counts = self.frame.problem.coding.classes, self.frame.evaluation.confusion
        share = f"{counts[true, said]:,} of the {counts[true].sum():,} in this row"
        return f"said: {classes[said]}, true: {classes[true]}\n{share}"

    def _select(self, true: int, said: int) -> None:
        """List the examples of this cell, or all examples if those are listed already."""
        is_listed = self._filtered_cell == (true, said)
        self.filter_examples(None if is_listed else ExampleFilter.of_cell(self.frame.problem, true, said))


def _foot_height(room: QRectF, classes: int, longest: float) -> float:
    """Return the room for the columns' names, which repeat the rows' names and so give way to the counts."""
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
    """Write the count in the largest size that fits, if any does."""
    for size, height in ((13, 26), (10, 11), (8, 6)):
        if cell.height() >= height and text_width(str(count), size) <= cell.width() + 1:
            sketch.text(cell.adjusted(-1, 0, 1, 0), str(count), CENTER, color, size)
            return
