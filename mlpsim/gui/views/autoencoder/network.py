"""An autoencoder's diagram, from the selected picture through the code to its reconstruction."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.data.words import counted
from mlpsim.experiment.autoencoder.codes import code_layer, reconstructed
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.views.autoencoder.reconstructions import photo_of, pixel_spot
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.drawing.sketch import Sketch, first_that_fits, fitted, tile_rects
from mlpsim.gui.views.network.descriptions import about_unit
from mlpsim.gui.views.network.tiles import Tiles, outgoing_tiles, unit_tiles

_GAP, _TITLE_HEIGHT, _FOOT_HEIGHT = 16, 18, 20
_PICTURE_SHARE, _WEIGHTS_SHARE, _UNITS_SHARE = 1.0, 1.9, 0.6
_LARGEST_UNIT = 38


class AutoencoderView(Canvas):
    """Draws the weights that touch the pixels as pictures, on both sides of the hidden units."""

    options = ("weights",)
    zoomable = True
    clicks_only_select = True

    def heading(self) -> tuple[str, str]:
        sizes = "-".join(map(str, self.frame.evaluation.network.sizes))
        return "Network", f"a {sizes} autoencoder; click a unit to enlarge it"

    def draw(self, sketch: Sketch) -> None:
        frame, network = self.frame, self.frame.evaluation.network
        hidden = range(len(network.layers) - 1)
        inner = [_WEIGHTS_SHARE, *(_UNITS_SHARE for _ in hidden), _WEIGHTS_SHARE] if hidden else []
        first, *rooms, last = self._draw_arrows(sketch, [_PICTURE_SHARE, *inner, _PICTURE_SHARE])
        self._draw_picture(sketch, first, "altered" if frame.probe else "input", frame.inputs)
        self._draw_picture(sketch, last, "output", reconstructed(frame.evaluation, frame.inputs))
        if not hidden:
            return
        incoming = unit_tiles(frame)[1]
        assert incoming
        self._draw_weights(sketch, rooms[0], "weights in", hidden[0], incoming)
        self._draw_weights(sketch, rooms[-1], "weights out", hidden[-1], outgoing_tiles(frame))
        for layer, room in zip(hidden, rooms[1:-1], strict=True):
            self._draw_units(sketch, room, layer)

    def _draw_arrows(self, sketch: Sketch, shares: list[float]) -> list[QRectF]:
        """Divide the view into columns of these shares, draw an arrow between each two, and return them."""
        area = self.area.adjusted(2, _TITLE_HEIGHT, -2, -_FOOT_HEIGHT)
        gap = min(_GAP, 0.3 * area.width() / len(shares))
        unit_width, left = (area.width() - gap * (len(shares) - 1)) / sum(shares), area.left()
        rooms: list[QRectF] = []
        for share in shares:
            if rooms:
                sketch.icon(QPointF(left - gap / 2, area.center().y()), "right")
            rooms.append(QRectF(left, area.top(), share * unit_width, area.height()))
            left += share * unit_width + gap
        return rooms

    def _draw_title(self, sketch: Sketch, room: QRectF, top: float, title: str, bold: bool = False) -> None:
        line = QRectF(room.left() - 7, top - _TITLE_HEIGHT, room.width() + 14, 14)
        sketch.text(line, title, color=theme.colors.text, bold=bold)

    def _draw_picture(self, sketch: Sketch, room: QRectF, title: str, pixels: np.ndarray) -> None:
        photo = photo_of(self.frame, pixels)
        rect = fitted(photo.width() / photo.height(), room)
        sketch.image(rect, photo)
        sketch.box(rect, edge=theme.colors.border)
        self._draw_title(sketch, room, rect.top(), title)
        below = QRectF(room.left() - 7, rect.bottom() + 4, room.width() + 14, 14) & self.area
        wordings = counted(len(pixels), "value"), f"{len(pixels):,}"
        sketch.text(below, first_that_fits(wordings, below.width()))
        self.spots.append(pixel_spot(self.frame, title, rect, pixels))

    def _draw_weights(self, sketch: Sketch, room: QRectF, title: str, layer: int, tiles: Tiles) -> None:
        rects = tile_rects(len(tiles.values), tiles.aspect, room, 0)
        tiles.draw_all(sketch, rects)
        self._draw_title(sketch, room, rects[0].top(), title)
        end = QPointF(room.center().x() + 50, rects[-1].bottom() + 12)
        sketch.legend(end, "", tiles.limit, 36, tiles.in_color)

        def about(index: int, point: QPointF) -> str:
            return f"{about_unit(self.frame, Unit(layer, index))}\n{tiles.about(index, rects[index], point)}"

        for index, rect in enumerate(rects):
            self.add_unit_spot(sketch, Unit(layer, index), rect, partial(about, index))
            self.spots[-1] = self.spots[-1]._replace(name=(title, index))  # the unit has a circle too

    def _draw_units(self, sketch: Sketch, room: QRectF, layer: int) -> None:
        values = np.nan_to_num(self.frame.values[layer + 1])
        narrowed = max(room.width() - _LARGEST_UNIT, 0) / 2 if len(values) <= 4 else 0
        rects = tile_rects(len(values), 1, room.adjusted(narrowed, 0, -narrowed, 0), 0)
        is_code = layer == code_layer(self.frame.evaluation.network)
        self._draw_title(sketch, room, rects[0].top(), "code" if is_code else "hidden", bold=is_code)
        limit = max(float(np.abs(values).max()), 1)
        for index, (rect, value) in enumerate(zip(rects, values.tolist(), strict=True)):
            if rect.width() > 6:
                sketch.unit(rect, value, limit)
            else:
                sketch.painter.fillRect(rect, scale.color(value, limit))
            unit = Unit(layer, index)
            self.add_unit_spot(sketch, unit, rect, partial(lambda at, _: about_unit(self.frame, at), unit))
