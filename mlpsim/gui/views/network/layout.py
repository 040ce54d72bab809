"""Where a diagram puts a network's layers, units and links.

Each layer has a panel of its own under a caption. Its units stand in one column while they can be read
there. A wider layer is a block, filled row by row, and each of its units has a port on
either edge of the panel.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF

from mlpsim.experiment.backprop_steps.names import source_unit
from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.selection import Unit
from mlpsim.network.network import Network

CAPTION_HEIGHT = 17
NAME_HEIGHT = 13
_PADDING = 4  # between a panel's edge and its units
_LEAST_NAME_PITCH = 10
_TALL_CELL = 44  # from this height on, a name beside a cell stands at its top, clear of the links
_LEAST_NAMED_CELL = 44  # in a block, cells of this width have a name each
_NARROW_VIEW, _NARROW_GAP = 190, 24  # the panels keep this width together while the gaps are this wide
_NARROW_PANEL = 56  # a panel gives up width below this only if all panels must


class LayerShape(NamedTuple):
    """What a layer asks of the layout. The sizes are heights of one unit's cell."""

    units: int
    largest: float
    aspect: float = 1.0
    least_in_column: float = 0.0  # if a column's cells would be smaller, the layer becomes a block
    least_width: float = 0.0  # a cell in a column keeps this width, however flat it gets
    widest_block: float = 0.4  # as a share of the panel's height
    name_width: float = 0.0  # 0 if the view itself writes the names of a column
    label_height: float = NAME_HEIGHT + 1  # what a unit wants free above and below it together
    least_under_name: float = 27.0  # a cell shrinks to this size to have its name above it


@dataclass(frozen=True)
class LayerPlace:
    """Where a layer is. Its shapes are shared between frames, so they must not be changed."""

    panel: QRectF
    cells: list[QRectF]
    columns: int
    names: dict[int, QRectF]  # where to write the names of the units that have room for one
    names_are_beside: bool
    _ports: dict[tuple[int, bool, bool], QPointF] = field(default_factory=dict, init=False, compare=False)

    @property
    def is_block(self) -> bool:
        return self.columns > 1

    @property
    def pitch(self) -> float:
        """The distance from one row to the next."""
        if len(self.cells) <= self.columns:
            return self.panel.height()
        return self.cells[self.columns].top() - self.cells[0].top()

    def port(self, unit: int, leaving: bool, at_unit: bool = False) -> QPointF:
        """Return where a unit's links arrive or leave. With `at_unit` they go on into a block."""
        key = unit, leaving, at_unit
        if key not in self._ports:
            self._ports[key] = self._find_port(*key)
        return self._ports[key]

    def _find_port(self, unit: int, leaving: bool, at_unit: bool) -> QPointF:
        cell = self.cells[unit]
        x, y = cell.right() if leaving else cell.left(), cell.center().y()
        if self.is_block and not at_unit:
            y = cell.top() + cell.height() * (unit % self.columns + 0.5) / self.columns
            x = self.panel.right() if leaving else self.panel.left()
        elif not (leaving or self.is_block) and self.names_are_beside and cell.height() < _TALL_CELL:
            x = self.panel.left()  # so that it does not cross the name
        return QPointF(x, y)


@dataclass(frozen=True)
class NetworkLayout:
    layers: list[LayerPlace]  # the inputs first

    def cell(self, unit: Unit) -> QRectF:
        return self.layers[unit.layer + 1].cells[unit.number]

    def gap_before(self, layer: int) -> float:
        return self.layers[layer + 1].panel.left() - self.layers[layer].panel.right()

    def link(self, network: Network, at: Weight, to_units: bool = False) -> QLineF:
        """Return a link's line. It ends at a block's edge, or with `to_units` at the unit in the block."""
        source = source_unit(network, at)
        start = self.layers[source.layer + 1].port(source.number, True, to_units)
        return QLineF(start, self.layers[at.layer + 1].port(at.unit, False, to_units))


def lay_out(network: Network, shapes: Sequence[LayerShape], room: QRectF) -> NetworkLayout:
    """Place the inputs and then each layer in `room`, from left to right."""
    width, height = max(room.width(), 4 * len(shapes)), max(room.height(), 2 * CAPTION_HEIGHT)
    return _lay_out(tuple(shapes), network.is_layered, room.left(), room.top(), width, height)


def fits_in_column(shape: LayerShape, height: float) -> bool:
    """Return whether a layer is one column in a diagram of this height."""
    return _is_column(shape, height - CAPTION_HEIGHT - 2 * _PADDING)


@lru_cache(16)
def _lay_out(
    shapes: tuple[LayerShape, ...], is_layered: bool, left: float, top: float, width: float, height: float
) -> NetworkLayout:
    top, height = top + CAPTION_HEIGHT, height - CAPTION_HEIGHT
    inner_height = height - 2 * _PADDING
    has_blocks = not all(_is_column(shape, inner_height) for shape in shapes)
    wanted = [_wanted_width(shape, inner_height) + 2 * _PADDING for shape in shapes]
    in_narrow_view = min(width - _NARROW_GAP * (len(shapes) - 1), _NARROW_VIEW)
    widths = _shared(wanted, max(width * (0.72 if has_blocks else 0.68), in_narrow_view))
    grids = [_grid(shape, own, inner_height) for shape, own in zip(shapes, widths, strict=True)]
    gap = (width - sum(grid.panel_width for grid in grids)) / (len(grids) - 1)
    places = []
    for index, grid in enumerate(grids):
        panel, rise = QRectF(left, top, grid.panel_width, height), 0.0
        if not is_layered and 0 < index < len(grids) - 1 and grid.units == 1:
            # A cascade's units stand on an arc, so that a link does not run through the units that it skips.
            spare = max(inner_height - grid.cell_height, 0) / 2 - NAME_HEIGHT
            rise = max(spare, 0) * math.sin(math.pi * index / (len(grids) - 1))
        places.append(grid.placed(panel, rise))
        left = panel.right() + gap
    return NetworkLayout(places)


class _Grid(NamedTuple):
    """The sizes of a layer's cells and of the spaces between them."""

    units: int
    columns: int
    cell_width: float
    cell_height: float
    across: float  # from one column to the next
    down: float  # from one row to the next
    padding: float
    gutter: float = 0.0  # the width of the names beside the rows, if they are there
    names_are_above: bool = False

    @property
    def panel_width(self) -> float:
        return 2 * self.padding + self.gutter + self.across * (self.columns - 1) + self.cell_width

    def placed(self, panel: QRectF, rise: float) -> LayerPlace:
        rows = math.ceil(self.units / self.columns)
        top = panel.center().y() - (self.down * (rows - 1) + self.cell_height) / 2 - rise
        if self.names_are_above:
            top += min(NAME_HEIGHT / 2, max(panel.top() + NAME_HEIGHT + 1 - top, 0))
        first = QRectF(panel.left() + self.padding + self.gutter, top, self.cell_width, self.cell_height)
        places = (divmod(unit, self.columns) for unit in range(self.units))
        cells = [first.translated(column * self.across, row * self.down) for row, column in places]
        return LayerPlace(panel, cells, self.columns, self._names(panel, cells), self.gutter > 0)

    def _names(self, panel: QRectF, cells: list[QRectF]) -> dict[int, QRectF]:
        """Return the places of all names above their cells, or of the rows' first names beside them."""
        if self.names_are_above:
            reach = self.padding if self.columns == 1 else 0
            return {
                unit: QRectF(cell.left() - reach, cell.top() - NAME_HEIGHT, cell.width() + 2 * reach, 11)
                for unit, cell in enumerate(cells)
            }
        if not self.gutter:
            return {}
        drop = 7 if self.cell_height >= _TALL_CELL and self.columns == 1 else self.cell_height / 2
        every = self.columns * math.ceil(_LEAST_NAME_PITCH / self.down)
        left, width = panel.left() + 1, self.padding + self.gutter - 4
        return {
            unit: QRectF(left, cells[unit].top() + drop - 4.5, width, 9)
            for unit in range(0, self.units, every)
        }


def _spacing(pitch: float) -> float:
    return min(0.1 * pitch, 5)


def _column_cell(shape: LayerShape, height: float) -> tuple[float, bool]:
    """Return the height of a column's cells, and whether there is room for labels above and below them."""
    pitch = height / shape.units
    if pitch - shape.label_height >= min(shape.least_under_name, shape.largest):
        return min(shape.largest, pitch - shape.label_height), True
    return min(shape.largest, pitch - _spacing(pitch)), False


def _is_column(shape: LayerShape, height: float) -> bool:
    return shape.units <= 3 or _column_cell(shape, height)[0] >= shape.least_in_column


def _wanted_width(shape: LayerShape, height: float) -> float:
    if _is_column(shape, height):
        side, is_roomy = _column_cell(shape, height)
        return max(side * shape.aspect, shape.least_width) + (0 if is_roomy else shape.name_width)
    at_full_size = math.ceil(shape.units * shape.largest / height) * shape.largest * shape.aspect
    # A layer of more units gets more width, though less than in proportion.
    by_count = shape.widest_block * height * min((shape.units / 60) ** 0.3, 1.3)
    return min(at_full_size, by_count) + shape.name_width


def _shared(wanted: list[float], available: float) -> list[float]:
    """Return the wanted widths, or if those are too much, widths that take most from the widest."""
    if sum(wanted) <= available:
        return wanted
    least = [min(each, _NARROW_PANEL, available / len(wanted)) for each in wanted]
    share = (available - sum(least)) / (sum(wanted) - sum(least))
    return [low + share * (high - low) for low, high in zip(least, wanted, strict=True)]


def _grid(shape: LayerShape, panel_width: float, height: float) -> _Grid:
    padding = min(_PADDING, panel_width / 10)
    width = panel_width - 2 * padding
    if _is_column(shape, height):
        return _column_grid(shape, width, height, padding)
    named = _block_grid(shape, width, height, padding, NAME_HEIGHT)
    if named.cell_width >= _LEAST_NAMED_CELL:
        return named._replace(names_are_above=True)
    gutter = shape.name_width if width >= 6 * shape.name_width else 0
    return _block_grid(shape, width - gutter, height, padding, 0)._replace(gutter=gutter)


def _column_grid(shape: LayerShape, width: float, height: float, padding: float) -> _Grid:
    side, is_roomy = _column_cell(shape, height)
    wanted, gutter = max(side * shape.aspect, shape.least_width), 0.0
    # Cells that the width makes smaller may leave room for their names above them.
    under_name = height / shape.units - shape.label_height
    name_fits_above = 0 < shape.name_width <= min(width, under_name * shape.aspect)
    if name_fits_above and (width - shape.name_width) / shape.aspect <= under_name:
        side, is_roomy = min(side, under_name), True
        wanted = max(side * shape.aspect, shape.least_width)
    if not is_roomy and width - shape.name_width >= min(0.6 * wanted, 24):
        gutter = shape.name_width
    cell_width = min(wanted, width - gutter)
    side = min(side, cell_width / shape.aspect)
    down = min(height / shape.units, max(3.6 * side, 60))
    is_named_above = is_roomy and 0 < shape.name_width <= cell_width + 2 * padding + 4
    return _Grid(shape.units, 1, cell_width, side, 0, down, padding, gutter, is_named_above)


def _block_grid(shape: LayerShape, width: float, height: float, padding: float, name_height: float) -> _Grid:
    """Return the grid with the largest cells, of which each has `name_height` free above it."""

    def side(columns: int) -> float:
        rows = math.ceil(shape.units / columns)
        across, down = width / columns, height / rows - name_height
        return min(shape.largest, (across - _spacing(across)) / shape.aspect, down - _spacing(abs(down)))

    columns = max(range(1, min(shape.units, 200) + 1), key=side)
    size = max(side(columns), 0.1)
    spacing = _spacing(size * min(shape.aspect, 1))
    across, down = size * shape.aspect + spacing, size + spacing + name_height
    return _Grid(shape.units, columns, size * shape.aspect, size, across, down, padding)
