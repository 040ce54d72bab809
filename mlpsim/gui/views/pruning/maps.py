"""Draws every weight as a cell of a map, colored by its value or by its saliency."""

import math
import re
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from mlpsim.experiment import pruning
from mlpsim.experiment.run import Run
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import RIGHT, Sketch, first_that_fits, shortened, text_width, tile_rects
from mlpsim.gui.views.network.holes import cross_out, draw_removed_key
from mlpsim.gui.views.network.tiles import cell_at
from mlpsim.gui.views.pruning.analysis import analysis_for, say_waiting
from mlpsim.gui.views.pruning.blocks import UNCONNECTED, WeightBlock, blocks_of
from mlpsim.gui.views.pruning.saliency_scale import SaliencyScale
from mlpsim.learning.pruning import flat
from mlpsim.network.activations import Floats

_SAMPLE = 100_000  # weights enough to choose a color scale by
_LARGEST_CELL, _LINE, _GAP = 30, 10.5, 10
_NUMBERED_CELL = 44  # from this width on, a cell has its number in it


@lru_cache(maxsize=1)  # both maps of a frame share it
def _layout_of(run: Run) -> tuple[flat.Mask, list[WeightBlock]]:
    """Return which weights can be pruned at all, and the blocks that they are drawn in."""
    never_wired = pruning.never_wired(run)
    return ~never_wired, blocks_of(run.model(), never_wired)


class _Maps(Canvas):
    """Subclasses say which weights are holes, and work out the shades of just the weights that are drawn."""

    zoomable = True
    throttle_redraw = True
    is_ready = True
    holes: flat.Mask

    def prepare(self, frame: Frame) -> None:
        self.analysis, self.network = analysis_for(self), frame.run.final_network
        self.wired, self.blocks = _layout_of(frame.run)
        self.saliencies = self.analysis.saliencies() if self.analysis.knows("saliencies") else None

    def shades(self, block: int, places: flat.Places) -> Floats:
        """Return a shade from −1 to 1 for each of these weights, which are of one block."""
        raise NotImplementedError

    def value(self, place: int) -> float:
        """Return the number that a weight's shade stands for."""
        raise NotImplementedError

    def draw_legend(self, sketch: Sketch, right: QPointF) -> float:
        raise NotImplementedError

    def draw(self, sketch: Sketch) -> None:
        if not self.is_ready:
            say_waiting(sketch, self.area)
            return
        room = self.area.adjusted(2, 2, -2, -22)
        has_pictures = self.blocks[0].image_size is not None
        shapes = [block.places.shape for block in self.blocks]
        # Beneath pictures or a wide first layer, the other blocks share a strip.
        if len(shapes) > 1 and (has_pictures or shapes[0][1] > 8):
            lines = max(rows for rows, _ in shapes[1:])
            share = 0.3 if has_pictures else min(max(lines / (lines + shapes[0][0]), 0.25), 0.5)
            strip = min(share * room.height(), 16 + lines * (12 if has_pictures else 24))
            rooms = [room.adjusted(0, 0, 0, -strip - 6)]
            rooms += _side_by_side(room.adjusted(0, room.height() - strip, 0, 0), shapes[1:])
        else:
            rooms = _side_by_side(room, shapes)
        for index, (block, own) in enumerate(zip(self.blocks, rooms, strict=True)):
            if min(own.width(), own.height()) > 2:
                (self._draw_pictures if block.image_size else self._draw_matrix)(sketch, index, block, own)
        left = self.draw_legend(sketch, QPointF(self.area.right() - 2, self.area.bottom() - 8))
        if (self.holes & self.wired).any() and left > 75:
            draw_removed_key(sketch, QPointF(left - 12, self.area.bottom() - 8))

    def _draw_pictures(self, sketch: Sketch, index: int, block: WeightBlock, room: QRectF) -> None:
        assert block.image_size
        aspect = block.image_size[0] / block.image_size[1]
        height, width = self.frame.problem.dataset.input_grid
        rects = tile_rects(len(block.units), aspect, room, 14)
        named = rects[0].width() >= 44
        rects = rects if named else tile_rects(len(block.units), aspect, room, 0)
        # A picture with far more pixels than the screen has room for is drawn from a sample of them.
        step = max(int(block.image_size[1] / (2 * rects[0].height() * theme.zoom * self.magnification)), 1)
        if self.frame.problem.dataset.channels == 3 and step % 3 == 0:  # or it would sample one color only
            step += 1
        places = block.places.reshape(-1, height, width)[:, ::step, ::step]
        _, rows, columns = places.shape
        sheet, holes = self._shaded(index, places.reshape(-1, columns))
        for row, rect in enumerate(rects):
            sketch.image(rect, sheet, QRectF(0, row * rows, columns, rows))
            cross_out(sketch, rect, holes[row * rows : (row + 1) * rows])
            if rect.width() > 20:
                sketch.box(rect, edge=theme.colors.border)
            if named:
                sketch.text(QRectF(rect.left(), rect.bottom() + 1, rect.width(), 13), block.unit_names[row])
            self._add_spot(sketch, index, row, rect, (height, width))

    def _draw_matrix(self, sketch: Sketch, index: int, block: WeightBlock, room: QRectF) -> None:
        rows, columns = block.places.shape
        longest_unit = max(text_width(name, 10) for name in block.unit_names[:300])
        margin = min(longest_unit + 5, max(0.5 * room.width(), 42))
        largest = min(_LARGEST_CELL * self.zoom.room, 1.5 * _NUMBERED_CELL)
        wide = min((room.width() - margin) / columns, largest)
        longest = max(text_width(name, 10) for name in block.source_names[:300])
        upright = longest <= wide or longest < 30
        foot = 13 if upright else min(0.87 * longest + 6, 0.5 * room.height(), 90)
        high = min((room.height() - foot) / rows, largest, max(2 * wide, 12))
        if min(wide, high) <= 0:
            return
        rect = QRectF(0, 0, wide * columns, high * rows)
        rect.moveCenter(room.center() + QPointF(margin / 2, -foot / 2))
        self._draw_cells(sketch, rect, index)
        lowest = max(rows - 1 - math.ceil(4 / high - 0.5), 0)  # a lower name would meet the columns' names
        rows_per_name = math.ceil(_LINE / high)
        name_size = 10 if rows_per_name * high >= 12 else 9  # or tall letters would touch the name above
        for row in range(rows):
            line = QRectF(rect.left(), rect.top() + row * high, rect.width(), high)
            if row <= lowest and (lowest - row) % rows_per_name == 0:
                name = _fitted_name(block.unit_names[row], margin - 3)
                beside = QRectF(line.left() - margin - 2, line.top(), margin - 1, high)
                sketch.text(beside, name, RIGHT, size=name_size)
            self._add_spot(sketch, index, row, line, (1, columns))
        for column in range(0, columns, math.ceil((longest + 2 if upright else 12) / wide - 0.05)):
            middle, name = rect.left() + (column + 0.5) * wide, block.source_names[column]
            if not upright:
                start, length = QPointF(middle, rect.bottom() + 3), foot / 0.87 - 4
                sketch.slanted_text(start, _fitted_name(name, length), length, 10)
            elif middle + text_width(name, 10) / 2 <= self.area.right() + 1:  # or its end would be cut off
                sketch.text(QRectF(middle - 20, rect.bottom() + 1, 40, 12), name, size=10)

    def _shaded(self, block: int, places: flat.Places) -> tuple[QImage, NDArray[np.bool_]]:
        """Return the picture of these weights, and its holes."""
        connected = places != UNCONNECTED
        holes = self.holes[places] & connected
        return scale.heatmap(self.shades(block, places) * connected, 1, holes), holes

    def _draw_cells(self, sketch: Sketch, rect: QRectF, block: int) -> None:
        places = self.blocks[block].places
        (picture, holes), connected = self._shaded(block, places), places != UNCONNECTED
        sketch.image(rect, picture)
        cross_out(sketch, rect, holes)
        wide, high = rect.width() / places.shape[1], rect.height() / places.shape[0]
        for row in np.flatnonzero(~connected.all(axis=1)).tolist():  # the stairs of a cascade
            for start, stop in np.flatnonzero(np.diff(np.r_[0, ~connected[row], 0])).reshape(-1, 2).tolist():
                gap = QRectF(rect.left() + start * wide, rect.top() + row * high, (stop - start) * wide, high)
                sketch.box(gap.adjusted(0, -0.5, 0.5, 0), theme.colors.card)
        if connected.all() and rect.width() > 20:
            sketch.box(rect, edge=theme.colors.border)
        if wide >= _NUMBERED_CELL and high >= 13:
            shades = self.shades(block, places)
            for row, column in np.argwhere(connected & ~holes).tolist():
                cell = QRectF(rect.left() + column * wide, rect.top() + row * high, wide, high)
                if cell.intersects(self.visible):
                    ink = scale.legible_on(scale.color(float(np.nan_to_num(shades[row, column]))))
                    sketch.text(cell, number(self.value(places[row, column]), 2), color=ink, size=10)

    def _add_spot(self, sketch: Sketch, index: int, row: int, rect: QRectF, shape: tuple[int, int]) -> None:
        block = self.blocks[index]
        unit: Unit = block.units[row]

        def about(point: QPointF) -> str:
            source = int(np.ravel_multi_index(cell_at(rect, point, shape), shape))
            place = int(block.places[row, source])
            if place == UNCONNECTED:
                return ""
            return f"{block.source_names[source]} → {block.unit_names[row]}\n{self._about_weight(place)}"

        if unit == self.frame.unit:
            sketch.ring(rect.adjusted(1, 1, -1, -1), 1)
        choose = partial(self.select_unit, None if unit == self.frame.unit else unit)
        self.spots.append(Spot((index, unit), rect, about, choose))

    def _about_weight(self, place: int) -> str:
        if not flat.existing(self.analysis.network)[place]:
            return "removed"
        text = f"weight {number(flat.values(self.network)[place])}"
        if not flat.existing(self.network)[place]:
            text = f"removed; it was {number(flat.values(self.analysis.network)[place])}"
        return text if self.saliencies is None else f"{text}, saliency {number(self.saliencies[place], 2)}"


class HolesView(_Maps):
    def prepare(self, frame: Frame) -> None:
        super().prepare(frame)
        self._weights, before = flat.joined(self.network.weights), flat.joined(self.analysis.network.weights)
        self.holes = ~flat.existing(self.network)
        # Each block has its own scale, from before the cut, so that dragging does not recolor the rest.
        self.limits = [scale.limit_of(before[_sample_of(block)]) for block in self.blocks]

    def shades(self, block: int, places: flat.Places) -> Floats:
        return np.asarray(self._weights[places].astype(np.float64) / self.limits[block])

    def value(self, place: int) -> float:
        return float(self._weights[place])

    def heading(self) -> tuple[str, str]:
        total = pruning.original(self.frame.run)
        return (
            "Weights",
            f"{total - pruning.removed(self.frame.run):,} of {total:,} left, not counting biases",
        )

    def draw_legend(self, sketch: Sketch, right: QPointF) -> float:
        return sketch.legend(right, "first layer" if len(self.blocks) > 1 else "", self.limits[0], 50)


class SaliencyView(_Maps):
    """Gives each block its own scale, since the few weights of a later layer each matter far more."""

    def prepare(self, frame: Frame) -> None:
        super().prepare(frame)
        self.holes, self.is_ready = ~flat.existing(self.analysis.network), self.saliencies is not None
        if self.saliencies is not None:
            self.scales = [SaliencyScale.around(self.saliencies[_sample_of(block)]) for block in self.blocks]

    def shades(self, block: int, places: flat.Places) -> Floats:
        assert self.saliencies is not None
        return self.scales[block].shades(self.saliencies[places])

    def value(self, place: int) -> float:
        assert self.saliencies is not None
        return float(self.saliencies[place])

    def heading(self) -> tuple[str, str]:
        own_scales = "; each map has its own scale" if len(self.blocks) > 1 else ""
        return "Saliency", f"h·w²/2: the rise in error without each weight{own_scales}"

    def draw_legend(self, sketch: Sketch, right: QPointF) -> float:
        """Draw every block's scale in the blocks' order or, without room, that of the block pointed at."""
        titles = (
            [f"map {place}" for place in range(1, len(self.blocks) + 1)] if len(self.blocks) > 1 else [""]
        )
        shown = list(zip(self.scales, titles, strict=True))
        if sum(colors.legend_width(title) + _GAP for colors, title in shown) > self.area.width():
            spot = self.spot_at(self.pointer)
            shown = [shown[spot.name[0] if spot and isinstance(spot.name, tuple) else 0]]
        left = right.x() + _GAP
        for colors, title in reversed(shown):
            left = colors.draw_legend(sketch, QPointF(left - _GAP, right.y()), title)
        return left


def _sample_of(block: WeightBlock) -> flat.Places:
    """Return enough of the block's weights to choose a color scale by."""
    sample = block.places[:, :: block.places.size // _SAMPLE + 1]
    return np.asarray(sample[sample != UNCONNECTED])


def _side_by_side(room: QRectF, shapes: list[tuple[int, ...]]) -> list[QRectF]:
    needs = np.array([columns + 2.0 for _, columns in shapes]) ** 0.8
    rooms, left = [], room.left()
    for width in (needs / needs.sum() * (room.width() - _GAP * (len(shapes) - 1))).tolist():
        rooms.append(QRectF(left, room.top(), width, room.height()))
        left += width + _GAP
    return rooms


def _fitted_name(name: str, width: float) -> str:
    """Return the name as it fits the width. That of a pixel, "row 3 column 6", becomes "3, 6"."""
    brief = re.sub(r"^row (\d+) column (\d+)$", r"\1, \2", name)
    return first_that_fits([name, brief], width, 10) or shortened(name, width, 10)
