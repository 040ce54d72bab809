"""A layer's units as pictures, and how a number of them are fitted into a space."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from mlpsim.data.coding import Coding
from mlpsim.data.scaling import Floats
from mlpsim.experiment import unit_pictures
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import pixel_text
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.class_colors import output_tiles
from mlpsim.gui.views.drawing.sketch import Sketch
from mlpsim.gui.views.network.holes import cross_out

_NARROWEST_DETAILED, _FLATTEST_DETAILED = 28, 14  # below either, a tile is color alone


@dataclass(frozen=True, eq=False)
class Tiles:
    values: Floats  # [unit, row, column], with a last axis for the channels of color weights
    limit: float
    are_weights: bool
    holes: NDArray[np.bool_] | None = None  # [unit, row, column]
    coding: Coding | None = None  # of a classifier's outputs, which are drawn in their classes' colors

    @property
    def aspect(self) -> float:
        return self.values.shape[2] / self.values.shape[1] if self.are_weights else 1.0

    @property
    def in_color(self) -> bool:
        return self.values.ndim == 4

    @cached_property
    def _sheet(self) -> QImage:
        if self.coding:
            return output_tiles(self.values, self.coding)
        holes = None if self.holes is None else self.holes.reshape(-1, self.values.shape[2])
        return scale.heatmap(self.values.reshape(-1, *self.values.shape[2:]), self.limit, holes)

    def draw(self, sketch: Sketch, unit: int, rect: QRectF) -> None:
        height, width = self.values.shape[1:3]
        if height == 1 and not self.are_weights and _is_detailed(rect):
            self._draw_curve(sketch, unit, rect)
        else:
            sketch.image(rect, self._sheet, QRectF(0, unit * height, width, height))
        if self.holes is not None:
            cross_out(sketch, rect, self.holes[unit])
        elif self.are_weights and rect.width() > 70 and not self.values[unit].any():
            sketch.paragraph(rect.adjusted(6, 0, -6, 0), "all zero until it learns")
        if _is_detailed(rect):
            sketch.box(rect, edge=theme.colors.border)

    def draw_all(self, sketch: Sketch, rects: list[QRectF]) -> None:
        if not _is_detailed(rects[0]):
            sketch.images(rects, self._sheet)
        else:
            for unit, rect in enumerate(rects):
                self.draw(sketch, unit, rect)

    def about(self, unit: int, rect: QRectF, point: QPointF) -> str:
        row, column = cell_at(rect, point, self.values.shape[1:])
        is_removed = self.holes is not None and self.holes[unit, row, column]
        value = "removed" if is_removed else pixel_text(self.values[unit, row, column])
        place = f"weight at row {row + 1} column {column + 1}" if self.are_weights else "here"
        return f"{place}: {value}"

    def _draw_curve(self, sketch: Sketch, unit: int, rect: QRectF) -> None:
        values = self.values[unit, 0]
        sketch.image(rect, self._sheet.copy(0, unit, len(values), 1), smooth=True)
        sketch.box(rect, theme.faded(theme.colors.card, 0.55))  # so that the curve stands out
        heights = rect.center().y() - 0.42 * rect.height() * (values / self.limit).clip(-1.15, 1.15)
        step = rect.width() / (len(values) - 1)
        points = [QPointF(rect.left() + i * step, y) for i, y in enumerate(heights.tolist())]
        sketch.polyline(points, theme.colors.text)


def _is_detailed(rect: QRectF) -> bool:
    return rect.width() >= _NARROWEST_DETAILED and rect.height() >= _FLATTEST_DETAILED


def cell_at(rect: QRectF, point: QPointF, shape: tuple[int, ...]) -> tuple[int, int]:
    row = int((point.y() - rect.top()) / rect.height() * shape[0])
    column = int((point.x() - rect.left()) / rect.width() * shape[1])
    return min(max(row, 0), shape[0] - 1), min(max(column, 0), shape[1] - 1)


def unit_tiles(frame: Frame, steps: int = 32) -> list[Tiles | None]:
    """Return the pictures of the inputs and then each layer, or None where they would mean nothing."""
    if frame.kind == "image":
        pictures = unit_pictures.weight_pictures(frame.evaluation)
        layers = zip(pictures, unit_pictures.unreached_pixels(frame.evaluation), strict=True)
        tiles = [Tiles(each, scale.limit_of(each), True, holes) for each, holes in layers]
        return [None, *tiles, *[None] * (len(frame.evaluation.network.layers) - len(tiles))]
    if frame.kind == "plane":
        steps = steps if sum(frame.evaluation.network.sizes) < 120 else steps // 2
        responses = unit_pictures.responses(frame.evaluation, steps)
        *inner, outputs = (Tiles(each, max(float(abs(each).max()), 1.0), False) for each in responses)
        coding = frame.problem.coding
        return [*inner, replace(outputs, coding=coding) if coding.classes else outputs]
    return [None] * len(frame.evaluation.network.sizes)


def outgoing_tiles(frame: Frame) -> Tiles:
    """Return, for each unit of an autoencoder's last hidden layer, its weights to the output pixels."""
    layer, shape = frame.evaluation.network.layers[-1], frame.problem.dataset.image_shape
    weights = layer.weights[:, :-1].T.reshape(-1, *shape)
    holes: NDArray[np.bool_] | None = None
    if layer.exists is not None:
        holes = np.asarray(~layer.exists[:, :-1].T.reshape(layer.fan_in, *shape[:2], -1).any(axis=-1))
    return Tiles(weights, scale.limit_of(weights), True, holes)


@dataclass(frozen=True)
class TileGrid:
    """Cells of one size in columns, filled from the top."""

    count: int
    rows: int
    width: float  # of a cell
    height: float
    pitch: float  # from one row to the next

    @classmethod
    @lru_cache(64)
    def fitting(cls, count: int, aspect: float, width: float, height: float, largest: float) -> "TileGrid":
        """Return one column while that is readable, since links can reach it, or else the largest cells."""

        def side(rows: int) -> float:
            return min(largest, height / rows * 0.91, width / math.ceil(count / rows) / 1.09 / aspect)

        rows = count if side(count) >= min(0.3 * largest, 30) else max(range(count, 0, -1), key=side)
        rows = math.ceil(count / math.ceil(count / rows))
        size = max(side(rows), 0.5)
        pitch = min(height / rows, 2 * size) if rows == count else size * 1.09
        return cls(count, rows, size * aspect, size, pitch)

    @property
    def span(self) -> float:
        return self.width * (1.09 * (math.ceil(self.count / self.rows) - 1) + 1)

    def cells(self, left: float, middle: float) -> list[QRectF]:
        top = middle - (self.pitch * (self.rows - 1) + self.height) / 2
        first = QRectF(left, top, self.width, self.height)
        places = (divmod(index, self.rows) for index in range(self.count))
        return [first.translated(column * self.width * 1.09, row * self.pitch) for column, row in places]
