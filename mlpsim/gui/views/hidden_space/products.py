"""Input × weight for each hidden unit: a picture for images, and named bars for other data."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.hidden_space.net_input_terms import Terms, terms
from mlpsim.experiment.hidden_space.unit_layers import UnitLayer, column_names, unit_layers
from mlpsim.gui import theme
from mlpsim.gui.numbers import number, unit_value
from mlpsim.gui.views.drawing import hints, scale
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch, fitted, text_width, tile_rects
from mlpsim.gui.views.hidden_space.term_table import TermTable
from mlpsim.gui.views.network.tiles import Tiles, cell_at

_MOST_CAPTIONED = 12
_MOST_CIRCLES = 60  # more are squares, which draw several times as fast
_COLUMN_WIDTH = 78
_LEAST_NAME_SPACING = 10  # a layer whose name would be nearer to the one above goes without it
_HINT = "click one to enlarge it"


class ProductsView(TermTable):
    zoomable = True
    options = ("weights",)
    _maps: tuple[Terms, Tiles]
    _map_spots: list[Spot]
    _map_layout: object = None

    def heading(self) -> tuple[str, str]:
        if self.frame.kind == "image":
            return "Pixel × weight", "blue excites, orange inhibits"
        scaled = "" if self.frame.problem.scaling.is_identity else "of the scaled inputs; "
        return "Input × weight", f"{scaled}each column adds up to a unit's net input"

    def draw(self, sketch: Sketch) -> None:
        frame, room = self.frame, self.area.adjusted(3, 3, -3, 0)
        layers = unit_layers(frame.evaluation)
        hidden = layers[:-1] or layers
        layer = next((each for each in hidden if self.selected in each.columns), hidden[0])
        sums = terms(frame.evaluation, frame.inputs, layer)
        self._names = column_names(frame.evaluation)
        place = int(np.argmax(sums.columns == self.selected))
        fitting = max(int(0.75 * room.width() // _COLUMN_WIDTH), 1)
        pictured = frame.kind == "image" and sums.of_inputs.size > 0
        if len(hidden) > 1 or (not pictured and len(sums.columns) > fitting):
            room.setTop(self._draw_units(sketch, room, hidden) + 6)
        if pictured:
            self._draw_maps(sketch, room, sums, place if self.selected in sums.columns else None)
        else:
            start = min(place // fitting * fitting, max(len(sums.columns) - fitting, 0))
            self.draw_terms(sketch, room, sums, np.arange(len(sums.columns))[start : start + fitting])

    def escape(self) -> bool:
        return self.frame.unit is not None and self.select_unit(None)

    def _draw_units(self, sketch: Sketch, room: QRectF, hidden: list[UnitLayer]) -> float:
        """Draw every hidden unit, to be clicked. Return their bottom edge."""
        values, top = np.nan_to_num(np.concatenate(self.frame.values)), room.top()
        margin = text_width(hidden[-1].name) + 8
        count, width = sum(len(layer.columns) for layer in hidden), room.width() - margin
        pitch = min(22, 0.3 * room.height() / len(hidden), math.sqrt(0.2 * room.height() * width / count))
        across = max(int(width // pitch), 1)
        free_for_name = top
        for layer in hidden:
            if top >= free_for_name:
                sketch.text(QRectF(room.left(), top, margin, pitch - 2), layer.name, LEFT)
                free_for_name = top + _LEAST_NAME_SPACING
            limit = max(float(np.abs(values[layer.columns]).max()), 1)
            for place, column in enumerate(layer.columns.tolist()):
                line, along = divmod(place, across)
                x, y = room.left() + margin + along * pitch, top + line * pitch
                rect = QRectF(x, y, 0.85 * pitch, 0.85 * pitch)
                if count <= _MOST_CIRCLES:
                    sketch.unit(rect, values[column], limit)
                else:
                    sketch.painter.fillRect(rect, scale.color(values[column], limit))
                if column == self.selected:
                    sketch.ring(rect, pitch if count <= _MOST_CIRCLES else 2)
                about = partial(lambda at, _: f"{self._names[at]}: {number(values[at])}", column)
                select = partial(self.select, column)
                self.spots.append(Spot(("unit", self._names[column]), rect, about, select))
            top += math.ceil(len(layer.columns) / across) * pitch
        return top

    def _draw_maps(self, sketch: Sketch, room: QRectF, sums: Terms, enlarged: int | None) -> None:
        width, height = self.frame.problem.dataset.image_size or (1, 1)
        # What a color pixel adds is the sum over its channels, so that blue still means "excites".
        products = sums.of_inputs.reshape(len(sums.columns), height, width, -1).sum(axis=-1)
        limit = scale.limit_of(products[:: len(sums.columns) // 32 + 1])
        tiles = Tiles(products, limit, True)
        self._maps, names = (sums, tiles), [self._names[column] for column in sums.columns.tolist()]
        end = sketch.legend(QPointF(room.right(), room.bottom() - 8), "pixel × weight", limit)
        if enlarged is None and text_width(_HINT) + 12 < end:
            sketch.text(QRectF(0, room.bottom() - 15, end, 14), hints.as_shown(_HINT), LEFT)
        room = room.adjusted(0, 0, 0, -20)
        if enlarged is not None:
            side = room.adjusted(0.42 * room.width(), 0, 0, 0)
            room = room.adjusted(0, 0, -side.width() - 10, 0)
            rect = fitted(tiles.aspect, side.adjusted(0, 0, 0, -32))
            tiles.draw(sketch, enlarged, rect)
            self.spots.append(self._map_spot("enlarged", rect, enlarged))
            for line, text in enumerate(self._sum_in_words(sums, enlarged)):
                at = QRectF(side.left(), rect.bottom() + 3 + 14 * line, side.width(), 14)
                sketch.text(at, text, color=theme.colors.text)
        below = 30 if enlarged is None and len(sums.columns) <= _MOST_CAPTIONED else 0
        layout = names, tiles.aspect, room, below
        if layout != self._map_layout:  # hundreds of spots take too long to make for every frame
            self._map_layout, cells = layout, tile_rects(len(names), tiles.aspect, room, below)
            self._map_spots = list(map(self._map_spot, names, cells, range(len(cells))))
        cells = [spot.rect for spot in self._map_spots]
        tiles.draw_all(sketch, cells)
        if enlarged is not None:
            sketch.ring(cells[enlarged])
        for place, rect in enumerate(cells if below else ()):
            under = QRectF(rect.left() - 3, rect.bottom() + 1, rect.width() + 6, 14)
            sketch.text(under, f"{names[place]}: {unit_value(sums.values[place])}", color=theme.colors.text)
            sketch.text(under.translated(0, 13), f"net {unit_value(sums.nets[place])}")
        self.spots += self._map_spots

    def _map_spot(self, name: str, rect: QRectF, place: int) -> Spot:
        """Return a picture's spot. It outlasts the frame, so it looks up the values when it is asked."""

        def about(point: QPointF) -> str:
            sums, tiles = self._maps
            row, column = cell_at(rect, point, tiles.values.shape[1:])
            here = f"row {row + 1} column {column + 1} adds {number(tiles.values[place, row, column])}"
            return "\n".join([*self._sum_in_words(sums, place), here])

        return Spot(name, rect, about, lambda: self.select(int(self._maps[0].columns[place])))

    def _sum_in_words(self, sums: Terms, place: int) -> tuple[str, str]:
        parts = {"units": sums.of_units[place].sum()} if sums.of_units[place].any() else {}
        added = "".join(
            f" {'−' if value < 0 else '+'} {name} {number(abs(value))}"
            for name, value in {**parts, "bias": sums.biases[place]}.items()
        )
        name, value = self._names[sums.columns[place]], number(sums.values[place])
        return (
            f"pixels {number(sums.of_inputs[place].sum())}{added}",
            f"= net {number(sums.nets[place])}, so {name} = {value}",
        )
