"""One unit enlarged, beside the others of its layer and the weights that leave it."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from mlpsim.data.scaling import Floats
from mlpsim.experiment.backprop_steps.names import unit_names
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing import hints, scale
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, fitted, shortened, text_width
from mlpsim.gui.views.network.descriptions import about_unit
from mlpsim.gui.views.network.holes import removed_weights
from mlpsim.gui.views.network.tiles import TileGrid, Tiles, outgoing_tiles, unit_tiles

_BAR_PITCH = 19


class UnitView(Canvas):
    options = ("weights",)
    zoomable = True

    @property
    def _unit(self) -> Unit:
        assert self.frame.unit
        return self.frame.unit

    def heading(self) -> tuple[str, str]:
        return "Network", about_unit(self.frame, self._unit)

    def draw(self, sketch: Sketch) -> None:
        unit, model, area = self._unit, self.frame.evaluation.model, self.area.adjusted(3, 24, -2, -4)
        layers, tiles = model.network.layers, unit_tiles(self.frame, 64)[unit.layer + 1]
        back = QRectF(0, 0, 150, 20)
        sketch.text(back, hints.as_shown("‹ Whole network (Esc)"), LEFT, theme.colors.accent, 12)
        self.spots.append(Spot("back", back, "", partial(self.select_unit, None)))
        left = self._draw_layer(sketch, tiles, area) + 18
        side = QRectF(area.right() - 0.29 * area.width(), area.top(), 0.29 * area.width(), area.height())
        middle = QRectF(left, area.top(), side.left() - 16 - left, area.height())
        layer, row = layers[unit.layer], np.s_[unit.number, :-1]
        incoming = model.source_names(unit.layer), layer.weights[row], removed_weights(layer)[row]
        if tiles:
            title = "sum of the pictures in" if unit.layer else "weights"
            self._draw_picture(sketch, tiles, middle, title if tiles.are_weights else "output")
        else:
            self._draw_bars(sketch, middle, "weights in", *incoming)
        if model.coding.reconstructs and unit.layer + 2 == len(layers):
            self._draw_picture(sketch, outgoing_tiles(self.frame), side, "weights out", "picture out")
        elif unit.layer + 1 < len(layers):
            next_layer, column = layers[unit.layer + 1], np.s_[:, unit.number]
            outgoing = next_layer.weights[column], removed_weights(next_layer)[column]
            self._draw_bars(sketch, side, "weights out", unit_names(model, unit.layer + 1), *outgoing)
        elif tiles and (unit.layer or not tiles.are_weights):
            self._draw_bars(sketch, side, "weights in", *incoming)

    def escape(self) -> bool:
        return self.select_unit(None)

    def _draw_layer(self, sketch: Sketch, tiles: Tiles | None, area: QRectF) -> float:
        """Draw all units of the layer, to click through. Return their right edge."""
        layer, values = self._unit.layer, self.frame.values[self._unit.layer + 1]
        aspect, largest = (tiles.aspect, 52) if tiles else (1, 35)
        grid = TileGrid.fitting(len(values), aspect, area.width() / 4, area.height(), largest)
        cells = grid.cells(area.left(), area.center().y())
        for index, rect in enumerate(cells):
            if tiles:
                tiles.draw(sketch, index, rect)
            else:
                sketch.unit(rect, values[index], max(float(np.abs(values).max()), 1))
            unit = Unit(layer, index)
            about = partial(lambda unit, _: about_unit(self.frame, unit), unit)
            self.spots.append(Spot(unit, rect, about, partial(self.select_unit, unit)))
        sketch.ring(cells[self._unit.number], 3 if tiles else 20)
        return area.left() + grid.span

    def _draw_picture(
        self, sketch: Sketch, tiles: Tiles, room: QRectF, title: str, name: str = "picture"
    ) -> None:
        rect, unit = fitted(tiles.aspect, room.adjusted(0, 0, 0, -22)), self._unit
        tiles.draw(sketch, unit.number, rect)
        if tiles.coding:
            sketch.text(QRectF(room.left(), rect.bottom() + 7, room.width(), 14), "output, in class colors")
        else:
            end = QPointF(rect.right(), rect.bottom() + 14)
            sketch.legend(end, title, tiles.limit, in_color=tiles.in_color)
        self.spots.append(Spot(name, rect, partial(tiles.about, unit.number, rect)))

    def _draw_bars(
        self,
        sketch: Sketch,
        room: QRectF,
        title: str,
        names: Sequence[str],
        weights: Floats,
        removed: NDArray[np.bool_],
    ) -> None:
        most = max(int(room.height() // _BAR_PITCH) - 1, 1)
        shown = np.sort(np.argsort(-np.abs(weights))[:most])
        top = room.center().y() - _BAR_PITCH * (len(shown) + 1) / 2
        strongest = f", the strongest {len(shown)}" if len(shown) < len(weights) else ""
        sketch.text(QRectF(room.left(), top, room.width(), 14), title + strongest, LEFT)
        margin = min(max(text_width(names[index]) for index in shown) + 6, 0.52 * room.width())
        limit, reach = float(np.abs(weights).max()) or 1.0, max(room.width() - margin - 44, 8) / 2
        for place, index in enumerate(shown, start=1):
            line = QRectF(room.left(), top + place * _BAR_PITCH, room.width(), 14)
            weight = float(weights[index])
            zero = line.left() + margin + reach
            sketch.text(line, shortened(names[index], margin - 4), LEFT, theme.colors.text)
            bar = QRectF(zero, line.top() + 2, reach * weight / limit, 10).normalized()
            sketch.box(bar, scale.sign_color(weight), radius=1)
            sketch.line(QPointF(zero, line.top() - 2), QPointF(zero, line.bottom() + 3), theme.colors.border)
            sketch.text(line, "removed" if removed[index] else number(weight, 2), RIGHT)
            value = "removed" if removed[index] else number(weight, 4)
            self.spots.append(Spot((title, index), line, f"{names[index]}: {value}"))
