"""Units' net inputs as sums: a column for each unit, and a named bar for each term."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from mlpsim.data.scaling import Floats
from mlpsim.experiment.hidden_space.net_input_terms import Terms, strongest
from mlpsim.experiment.hidden_space.unit_layers import column_names, column_of, unit_at
from mlpsim.gui import theme
from mlpsim.gui.numbers import number, unit_value
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import CENTER, LEFT, RIGHT, Sketch, shortened, text_width

_LEAST_PITCH, _MOST_PITCH = 15, 26
_MOST_WIDTH = 170
_NUMBER_WIDTH = 36
_NUMBERED = 70  # a narrower column has bars alone


class TermTable(Canvas):
    @property
    def selected(self) -> int | None:
        """The selected unit's column."""
        return column_of(self.frame.evaluation.network, self.frame.unit)

    def select(self, column: int) -> None:
        """Select the unit, or none if it is selected already."""
        network = self.frame.evaluation.network
        self.select_unit(None if column == self.selected else unit_at(network, column))

    def draw_terms(self, sketch: Sketch, room: QRectF, terms: Terms, units: NDArray[np.int64]) -> None:
        """Draw a column for each of `units`, which are rows of `terms`."""
        names = column_names(self.frame.evaluation)
        lines = self._lines(terms, units, names, max(int(room.height() // _LEAST_PITCH) - 4, 2))
        limit = max(float(np.abs(values).max()) for _, _, values in lines) or 1.0
        sums = [("net input", None, terms.nets[units]), ("output", None, terms.values[units])]
        margin = min(max(text_width(name) for name, _, _ in [*lines, *sums]) + 6, 0.36 * room.width())
        width = min((room.width() - margin) / len(units), _MOST_WIDTH)
        pitch = min(room.height() / (len(lines) + 3), _MOST_PITCH)
        left, top = room.left() + margin, room.top()

        def cell(line: int, place: int) -> QRectF:
            return QRectF(left + place * width, top + line * pitch, width, pitch)

        heads = [names[column] for column in terms.columns[units]]
        for place, column in enumerate(terms.columns[units].tolist()):
            if place % 2 == 0:  # or a number could be read with the next column's bar
                band = cell(0, place).united(cell(len(lines) + 2, place))
                sketch.box(band, theme.faded(theme.colors.grid, 0.55), radius=3)
            self._draw_name(sketch, cell(0, place), heads[place], column, CENTER)
        for line, (name, source, values) in enumerate([*lines, *sums], start=1):
            rect, is_term = QRectF(room.left(), cell(line, 0).top(), margin, pitch), line <= len(lines)
            self._draw_name(sketch, rect, name, source, LEFT)
            for place, value in enumerate(values.tolist()):
                rect = cell(line, place)
                if is_term:
                    _draw_bar(sketch, rect, value, limit)
                else:
                    _draw_sum(sketch, rect, value, bold=name == "output")
                text = f"{name} → {heads[place]}" if is_term else f"{heads[place]}, {name}"
                self.spots.append(Spot((name, heads[place]), rect, f"{text}: {number(value, 4)}"))
        rule = cell(len(lines) + 1, len(units)).topLeft()
        sketch.line(QPointF(room.left(), rule.y()), rule, theme.colors.muted, 0.8)

    def _lines(
        self, terms: Terms, units: NDArray[np.int64], names: list[str], most: int
    ) -> list[tuple[str, int | None, Floats]]:
        """Return each term's name, its source unit and its values. Those without room are summed."""
        dataset, of_inputs = self.frame.problem.dataset, terms.of_inputs[units]
        inputs = dataset.columns[: of_inputs.shape[1]]
        if dataset.image_size and of_inputs.size:
            inputs, of_inputs = ["pixels"], of_inputs.sum(axis=1, keepdims=True)
        sources: list[int | None] = [*[None] * len(inputs), *terms.sources.tolist()]
        labels = [*inputs, *(names[column] for column in terms.sources.tolist())]
        products = np.hstack([of_inputs, terms.of_units[units]]).T
        first = sources.index(self.selected) if self.selected in terms.sources else None
        shown = strongest(np.abs(products).max(axis=1), most - (len(products) > most), first)
        lines = [(labels[place], sources[place], products[place]) for place in shown]
        if rest := len(products) - len(shown):
            lines.append((f"{rest} others", None, np.delete(products, shown, axis=0).sum(axis=0)))
        return [*lines, ("bias", None, terms.biases[units])]

    def _draw_name(
        self, sketch: Sketch, rect: QRectF, name: str, column: int | None, align: Qt.AlignmentFlag
    ) -> None:
        chosen = column is not None and column == self.selected
        color = theme.colors.accent if chosen else theme.colors.text
        text = name if len(name) < 5 else shortened(name, rect.width() - 1)
        sketch.text(rect, text, align, color, bold=chosen)
        if column is not None:
            self.spots.append(Spot(name, rect, name, partial(self.select, column)))


def _draw_bar(sketch: Sketch, cell: QRectF, value: float, limit: float) -> None:
    numbered = cell.width() >= _NUMBERED
    room = cell.adjusted(3, 0, -3 - (_NUMBER_WIDTH if numbered else 0), 0)
    zero, height = room.center().x(), min(cell.height() - 5, 12)
    bar = QRectF(zero, cell.center().y() - height / 2, room.width() / 2 * value / limit, height)
    sketch.painter.fillRect(QRectF(zero - 0.5, cell.top(), 1, cell.height()), QColor(theme.colors.border))
    sketch.painter.fillRect(bar.normalized(), QColor(scale.sign_color(value)))
    if numbered:
        sketch.text(cell.adjusted(0, 0, -5, 0), _short(value), RIGHT, size=10)


def _draw_sum(sketch: Sketch, cell: QRectF, value: float, bold: bool) -> None:
    numbered = cell.width() >= _NUMBERED
    room, align = (cell.adjusted(0, 0, -5, 0), RIGHT) if numbered else (cell, CENTER)
    sketch.text(room, _short(value), align, theme.colors.text, bold=bold)


def _short(value: float) -> str:
    """Write a value, with three digits above 10 too, or a column would seem not to add up."""
    return unit_value(value) if abs(value) < 10 else number(value)
