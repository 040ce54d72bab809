"""Input × weight for each hidden unit: a picture for images, and named bars for other data."""

import math
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent

from mlpsim.experiment.hidden_space.net_input_terms import Terms, terms
from mlpsim.experiment.hidden_space.unit_layers import UnitLayer, column_names, tiers
from mlpsim.gui import theme
from mlpsim.gui.numbers import number, unit_value
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch, fitted, text_width
from mlpsim.gui.views.hidden_space.ledger import LedgerCanvas
from mlpsim.gui.views.network.tiles import Tiles, cell_at

_MOST_CAPTIONED = 12
_MOST_CIRCLES = 60  # more are squares, which draw several times as fast
_COLUMN_WIDTH = 78
_HINT = "click one to enlarge it"


class ProductsView(LedgerCanvas):
    options = ("weights",)
    _maps: tuple[Terms, Tiles]
    _map_spots: tuple[object, list[Spot]] | None = None

    def heading(self) -> tuple[str, str]:
        if self.frame.kind == "image":
            return "Pixel × weight", "blue excites, orange inhibits"
        scaled = "" if self.frame.problem.scaling.is_identity else "of the scaled inputs; "
        return "Input × weight", f"{scaled}each column adds up to a unit's net input"

    def draw(self, sketch: Sketch) -> None:
        frame, room = self.frame, self.area.adjusted(3, 3, -3, 0)
        found = tiers(frame.evaluation)
        hidden = found[:-1] or found
        tier = next((each for each in hidden if self.selected in each.columns), hidden[0])
        own = terms(frame.evaluation, frame.inputs, tier)
        self._names = column_names(frame.evaluation)
        place = int(np.argmax(own.columns == self.selected))
        fitting = max(int(0.75 * room.width() // _COLUMN_WIDTH), 1)
        pictured = frame.kind == "image" and own.of_inputs.size > 0
        if len(hidden) > 1 or (not pictured and len(own.columns) > fitting):
            room.setTop(self._draw_units(sketch, room, hidden) + 6)
        if pictured:
            self._draw_maps(sketch, room, own, place if self.selected in own.columns else None)
        else:
            start = min(place // fitting * fitting, max(len(own.columns) - fitting, 0))
            self.draw_ledger(sketch, room, own, np.arange(len(own.columns))[start : start + fitting])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.select_unit(None)
        else:
            super().keyPressEvent(event)

    def _draw_units(self, sketch: Sketch, room: QRectF, hidden: list[UnitLayer]) -> float:
        """Every hidden unit as a mark to click. Returns where they end."""
        values, top = np.nan_to_num(np.concatenate(self.frame.values)), room.top()
        margin = text_width(hidden[-1].name) + 8
        count, width = sum(len(tier.columns) for tier in hidden), room.width() - margin
        pitch = min(22, 0.3 * room.height() / len(hidden), math.sqrt(0.2 * room.height() * width / count))
        across = max(int(width // pitch), 1)
        for tier in hidden:
            sketch.text(QRectF(room.left(), top, margin, pitch - 2), tier.name, LEFT)
            limit = max(float(np.abs(values[tier.columns]).max()), 1)
            for place, column in enumerate(tier.columns.tolist()):
                line, along = divmod(place, across)
                rect = QRectF(
                    room.left() + margin + along * pitch, top + line * pitch, 0.85 * pitch, 0.85 * pitch
                )
                if count <= _MOST_CIRCLES:
                    sketch.unit(rect, values[column], limit)
                else:
                    sketch.painter.fillRect(rect, scale.color(values[column], limit))
                if column == self.selected:
                    sketch.ring(rect, pitch if count <= _MOST_CIRCLES else 2)
                about = partial(lambda at, _: f"{self._names[at]}: {number(values[at])}", column)
                self.spots.append(
                    Spot(("unit", self._names[column]), rect, about, partial(self.select, column))
                )
            top += math.ceil(len(tier.columns) / across) * pitch
        return top

    def _draw_maps(self, sketch: Sketch, room: QRectF, own: Terms, enlarged: int | None) -> None:
        width, height = self.frame.problem.dataset.image_size or (1, 1)
        # What a color pixel adds is the sum over its channels, so that blue still means "excites".
        products = own.of_inputs.reshape(len(own.columns), height, width, -1).sum(axis=-1)
        limit = scale.limit_of(products[:: len(own.columns) // 32 + 1])
        tiles = Tiles(products, limit, True)
        self._maps, names = (own, tiles), [self._names[column] for column in own.columns.tolist()]
        end = sketch.legend(QPointF(room.right(), room.bottom() - 8), "pixel × weight", limit)
        if enlarged is None and text_width(_HINT) + 12 < end:
            sketch.text(QRectF(0, room.bottom() - 15, end, 14), _HINT, LEFT)
        room = room.adjusted(0, 0, 0, -20)
        if enlarged is not None:
            side = room.adjusted(0.42 * room.width(), 0, 0, 0)
            room = room.adjusted(0, 0, -side.width() - 10, 0)
            rect = fitted(tiles.aspect, side.adjusted(0, 0, 0, -32))
            tiles.draw(sketch, enlarged, rect)
            self.spots.append(self._map_spot("enlarged", rect, enlarged))
            for line, text in enumerate(self._sum(own, enlarged)):
                at = QRectF(side.left(), rect.bottom() + 3 + 14 * line, side.width(), 14)
                sketch.text(at, text, color=theme.colors.text)
        below = 30 * (enlarged is None and len(own.columns) <= _MOST_CAPTIONED)
        layout = len(names), tiles.aspect, (room.x(), room.y(), room.width(), room.height()), below
        cells = _cells(*layout)
        tiles.draw_all(sketch, cells)
        if enlarged is not None:
            sketch.ring(cells[enlarged])
        for place, rect in enumerate(cells if below else ()):
            under = QRectF(rect.left() - 3, rect.bottom() + 1, rect.width() + 6, 14)
            sketch.text(under, f"{names[place]}: {unit_value(own.values[place])}", color=theme.colors.text)
            sketch.text(under.translated(0, 13), f"net {unit_value(own.nets[place])}")
        if self._map_spots is None or self._map_spots[0] != (layout, names):
            self._map_spots = (layout, names), list(map(self._map_spot, names, cells, range(len(cells))))
        self.spots += self._map_spots[1]

    def _map_spot(self, name: str, rect: QRectF, place: int) -> Spot:
        """It outlasts the frame, so it looks up the maps when asked."""

        def about(point: QPointF) -> str:
            own, tiles = self._maps
            row, column = cell_at(rect, point, tiles.values.shape[1:])
            here = f"row {row + 1} column {column + 1} adds {number(tiles.values[place, row, column])}"
            return "\n".join([*self._sum(own, place), here])

        return Spot(name, rect, about, lambda: self.select(int(self._maps[0].columns[place])))

    def _sum(self, own: Terms, place: int) -> tuple[str, str]:
        parts = {"units": own.of_units[place].sum()} if own.of_units[place].any() else {}
        added = "".join(
            f" {'−' if value < 0 else '+'} {name} {number(abs(value))}"
            for name, value in {**parts, "bias": own.biases[place]}.items()
        )
        name, value = self._names[own.columns[place]], number(own.values[place])
        return (
            f"pixels {number(own.of_inputs[place].sum())}{added}",
            f"= net {number(own.nets[place])}, so {name} = {value}",
        )


@lru_cache(8)
def _cells(
    count: int, aspect: float, within: tuple[float, float, float, float], below: float
) -> list[QRectF]:
    """The largest that fit in reading order, with `below` left free under each."""
    room = QRectF(*within)

    def height(across: int) -> float:
        return min(room.width() / across / aspect, room.height() / math.ceil(count / across) - below) / 1.07

    across = max(range(1, count + 1), key=height)
    size = max(height(across), 0.5)
    right, down = 1.07 * size * aspect, 1.07 * size + below
    corner = room.center() - QPointF(across * right, math.ceil(count / across) * down) / 2
    return [
        QRectF(corner.x() + i % across * right, corner.y() + i // across * down, size * aspect, size)
        for i in range(count)
    ]
