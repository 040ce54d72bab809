"""The staircase diagram of a cascade: each unit is a column that reads all the rows below it."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from mlpsim.experiment.cascade.phases import epoch_with, growth_of
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.editor import Editor
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import counted, number, pixel_text
from mlpsim.gui.views.cascade.bars import strongest
from mlpsim.gui.views.cascade.diagram import MOST_OUTPUTS, UnitColumn, columns_of, inputs_in_use, is_large
from mlpsim.gui.views.cascade.portraits import true_value
from mlpsim.gui.views.cascade.stairs import Stairs
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, shortened, square, text_width
from mlpsim.gui.views.network.tiles import cell_at
from mlpsim.learning.cascade.wiring import is_cascade
from mlpsim.network.activations import ACTIVATIONS

_BIAS, _ALL_INPUTS = -1, -2  # any other row is a source's place among the weights
_LEAST_ROW = 7  # inputs have a row each down to this pitch
_FEW_INPUTS = 4
_LEAST_FRAMED = 7  # a frame around anything narrower would hide it
_MOST_MARKED = 50  # units; with more there is no room for marks, and weights are shades
_LINE = 11  # of text


class CascadeView(Canvas):
    options = ("weights",)

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.columns: list[UnitColumn] = []
        self.rows: list[int] = []
        self.stairs: Stairs | None = None
        self._used = np.empty(0, np.int64)

    def present(self, frame: Frame) -> None:
        self.throttle_redraw = (
            is_large(frame) or frame.run.method.views == "c2fs"
        )  # which changes once a round
        super().present(frame)

    def heading(self) -> tuple[str, str]:
        altered = "the example is altered · " * bool(self.frame.probe)
        if self._shaded:
            return "Cascade", f"{altered}a cell for each weight · color compares within a unit"
        return "Cascade", f"{altered}squares: frozen weights · circles: weights still learning"

    def draw(self, sketch: Sketch) -> None:
        network, self.stairs = self.frame.evaluation.network, None
        if not is_cascade(network):
            sketch.paragraph(self.area, "This network has layers, and is no cascade.")
            return
        self.columns = columns_of(self.frame)
        stairs = self.stairs = self._lay_out()
        self._draw_rows(sketch, stairs)
        outputs = float(np.abs(network.weights[-1]).max())
        for place, column in enumerate(self.columns):
            if column.role != "later":
                limit = outputs if column.role == "output" else float(np.abs(column.weights).max())
                draw = self._draw_shades if self._shaded else self._draw_weights
                draw(sketch, stairs, place, limit or 1.0)
            self._draw_head(sketch, stairs.heads[place], place)
        self._draw_output_names(sketch, stairs)
        self._draw_key(sketch, stairs)

    def about(self, point: QPointF) -> str:
        crossing = self.stairs and self.stairs.crossing(point)
        if self.spot_at(point) or not (self.stairs and crossing):
            return super().about(point)
        source, column = self.rows[crossing[0]], self.columns[crossing[1]]
        if column.role == "later" or source >= column.layer.fan_in:
            return ""
        if source == _ALL_INPUTS:
            strip = self._strip(self.stairs, *crossing)
            source = int(self._used[cell_at(strip, point, (1, len(self._used)))[1]])
        link = f"{self._source_name(source)} → {column.name}"
        if not column.exists[source]:
            return f"{link}: no weight"
        state = "learning" if column.learns[source] else "frozen"
        return f"{link}: weight {number(column.weights[source])}, {state}"

    def look_back(self, units: int | None) -> None:
        """To when the network had this many hidden units, or with None to the present."""
        if session := getattr(self.window(), "session", None):
            session.trainer.pause()  # training on from the past would start a new branch
        self.workspace.rewind(None if units is None else epoch_with(self.workspace.project.whole_run, units))

    @property
    def _shaded(self) -> bool:
        return len(self.frame.project.whole_run.state.network.layers) - 1 > _MOST_MARKED

    def _lay_out(self) -> Stairs:
        frame, network = self.frame, self.frame.evaluation.network
        outputs = sum(column.role == "output" for column in self.columns)
        steps = len(self.columns) - outputs
        self._used = np.array(inputs_in_use(network), np.int64)
        count = len(self._used)
        spelled = count <= _FEW_INPUTS or (self.area.height() - 90) / (count + steps + 1) >= _LEAST_ROW
        base = [_BIAS, *(self._used.tolist() if spelled else [_ALL_INPUTS])]
        self.rows = [*base, *range(network.inputs, network.inputs + steps)]
        names = min(
            max(text_width(self._source_name(row)) for row in self.rows) + 8, 0.27 * self.area.width()
        )
        size = frame.problem.dataset.image_size
        aspect, largest = (size[0] / size[1], 92) if size else (1, 64 if frame.kind == "plane" else 34)

        def fitting(below: float) -> Stairs:
            room = self.area.adjusted(names, 2, -4, -below)
            heights = [1.5 if row == _ALL_INPUTS else 1.0 for row in base]
            return Stairs.fitting(room, heights, steps, outputs, aspect, largest)

        stairs = fitting(16)
        return fitting(min(self._longest_name(), 60) + 4) if self._slanted(stairs) else stairs

    def _source_name(self, source: int) -> str:
        inputs = self.frame.evaluation.network.inputs
        if source == _ALL_INPUTS:
            pixels = self.frame.kind == "image" and self.frame.problem.scaling.axes is None
            return counted(len(self._used), "pixel" if pixels else "input")
        if source == _BIAS or source >= inputs:
            return "bias" if source == _BIAS else f"h{source - inputs + 1}"
        return self.frame.evaluation.model.short_names[source]

    def _draw_rows(self, sketch: Sketch, stairs: Stairs) -> None:
        left, inputs, free = (
            stairs.xs[0] - stairs.pitches[0] / 2,
            self.frame.evaluation.network.inputs,
            math.inf,
        )
        size = 11 if stairs.row_pitch >= _LINE else 9
        for source, y in zip(self.rows, stairs.ys, strict=True):
            own = self.columns[source - inputs] if source >= inputs else None
            if own and own.role != "hidden":
                continue
            start = stairs.xs[source - inputs] if own else left
            if stairs.row_pitch >= _LINE:
                sketch.line(QPointF(left, y), QPointF(start, y), theme.colors.grid)
            if not self._shaded:
                sketch.line(QPointF(start, y), QPointF(stairs.right, y), theme.colors.border, 0.8)
            if y <= free:
                name = shortened(self._source_name(source), left - 5, size)
                sketch.text(QRectF(0, y - 7, left - 4, 14), name, RIGHT, size=size)
                free = y - size + 1

    def _draw_weights(self, sketch: Sketch, stairs: Stairs, place: int, limit: float) -> None:
        column, x = self.columns[place], stairs.xs[place]
        top, foot = QPointF(x, stairs.heads[place].bottom()), QPointF(x, stairs.ys[0])
        racing = column.role == "candidate"
        sketch.line(
            top, foot, theme.colors.accent if racing else theme.colors.border, 0.8 + 0.4 * racing, racing
        )
        largest = min(0.8 * stairs.pitches[place], 0.86 * stairs.row_pitch, 16)
        weights, exists, learns = column.weights, column.exists, column.learns
        for row, source in enumerate(self.rows):
            if source == _ALL_INPUTS:
                self._draw_strip(sketch, self._strip(stairs, row, place), column)
            elif source < column.layer.fan_in and exists[source]:
                weight = float(weights[source])
                side = largest * (0.3 + 0.7 * math.sqrt(abs(weight) / limit))
                _draw_weight(sketch, QPointF(x, stairs.ys[row]), side, weight, bool(learns[source]))

    def _draw_shades(self, sketch: Sketch, stairs: Stairs, place: int, limit: float) -> None:
        """The column as one picture, a cell for each row."""
        column, width = self.columns[place], stairs.pitches[place]
        rows = np.array(self.rows)
        rows = rows[rows < column.layer.fan_in]
        weights = column.weights[rows]
        if _ALL_INPUTS in rows:
            on_inputs = column.weights[self._used]
            weights[rows == _ALL_INPUTS] = on_inputs[np.abs(on_inputs).argmax()]
        top, foot = stairs.ys[len(rows) - 1] - stairs.row_pitch / 2, stairs.ys[0] + stairs.row_pitch / 2
        rect = QRectF(stairs.xs[place] - width / 2, top, width, foot - top)
        shades = np.sign(weights) * np.sqrt(np.abs(weights) / limit)  # like the marks' sides
        sketch.image(rect, scale.heatmap(shades[::-1, None], 1))

    def _strip(self, stairs: Stairs, row: int, place: int) -> QRectF:
        strip = QRectF(0, 0, 0.84 * stairs.pitches[place], min(1.2 * stairs.row_pitch, 20))
        strip.moveCenter(QPointF(stairs.xs[place], stairs.ys[row]))
        return strip

    def _draw_strip(self, sketch: Sketch, rect: QRectF, column: UnitColumn) -> None:
        """Its input weights side by side. Where they are too many, each stripe is the largest of some."""
        if not column.exists[self._used].any():
            return
        weights = column.weights[self._used]
        shown = weights[None, strongest(weights, rect.width() / 1.5)]
        sketch.image(rect, scale.heatmap(shown, float(np.abs(shown).max()) or 1.0))
        if rect.width() >= _LEAST_FRAMED:
            learning = bool(column.learns[self._used].any())
            sketch.box(rect, edge=theme.colors.muted, radius=4 * learning, width=0.8)

    def _draw_head(self, sketch: Sketch, rect: QRectF, place: int) -> None:
        column = self.columns[place]
        sketch.painter.setOpacity(0.25 if column.role == "later" else 1)
        if column.tiles:
            column.tiles.draw(sketch, column.tile, rect)
            if rect.width() >= _LEAST_FRAMED:
                sketch.box(rect, edge=theme.colors.muted, width=0.7)
        elif column.role == "later":
            sketch.box(rect, edge=theme.colors.text, radius=rect.width() / 2)
        elif (own := self._in_own_units(column)) is not None:
            _draw_number(sketch, rect, column.value, own)
        else:
            sketch.unit(rect, column.value, max(abs(column.value), 1))
        sketch.painter.setOpacity(1)
        hidden = len(self.frame.evaluation.network.layers) - 1
        unit = Unit(hidden, column.row) if column.role == "output" else Unit(place, 0)
        selected = column.role in ("hidden", "output") and unit == self.frame.unit
        if selected or column.role == "candidate" or (self.frame.project.future and place == hidden - 1):
            sketch.ring(rect, 2 if column.tiles else rect.width())
        about = partial(self._about_head, column, rect)
        if column.role == "candidate":
            self.spots.append(Spot("candidate", rect, about))
        elif column.role == "output":
            choose = partial(self.workspace.select_unit, None if selected else unit)
            self.spots.append(Spot(unit, rect, about, choose))
        else:
            self.spots.append(Spot(column.name, rect, about, partial(self.look_back, place + 1)))

    def _about_head(self, column: UnitColumn, rect: QRectF, point: QPointF) -> str:
        name, growth = column.name, growth_of(self.frame.run)
        if column.role == "candidate" and growth:
            name = f"The leading candidate, with S = {number(growth.race[-1].max())}"
        lines = [f"{name} ({ACTIVATIONS[column.layer.activation].label})"]
        if column.role != "later":
            own, which = self._in_own_units(column), "altered" if self.frame.probe else "selected"
            lines[0] += f": output {number(column.value if own is None else own)} for the {which} example"
            if own is not None:
                lines.append(f"that is {number(column.value)} standard deviations from the mean")
        if tiles := column.tiles:
            row, across = cell_at(rect, point, tiles.values.shape[1:])
            if tiles.are_weights:
                on_pixels = self.frame.problem.scaling.on_inputs(
                    column.weights[: self.frame.evaluation.network.inputs]
                )
                weight = on_pixels.reshape(tiles.values.shape[1:])[row, across]
                lines.append(f"weight at row {row + 1} column {across + 1}: {pixel_text(weight)}")
            elif column.layer.activation != "linear":
                value = true_value(tiles.values[column.tile, row, across], column.layer.activation)
                lines.append(f"here: {number(value)}")
        if column.role in ("hidden", "later"):
            lines.append("Click to see the network as it was then.")
        return "\n".join(lines)

    def _in_own_units(self, column: UnitColumn) -> float | None:
        """An output's value, if the network itself gives it standardized."""
        coding = self.frame.problem.coding
        if column.role != "output" or not coding.is_standardized:
            return None
        return coding.mean[column.row] + coding.spread[column.row] * column.value

    def _longest_name(self) -> float:
        return max(text_width(column.name) for column in self.columns if column.role == "output")

    def _slanted(self, stairs: Stairs) -> bool:
        return len(self.frame.problem.coding.output_names) > 1 and self._longest_name() > stairs.pitches[-1]

    def _draw_output_names(self, sketch: Sketch, stairs: Stairs) -> None:
        coding, top, free = self.frame.problem.coding, stairs.ys[0] + min(stairs.row_pitch / 2, 9), -math.inf
        if len(coding.output_names) == 1:
            width = min(text_width("output"), 60)
            left = min(stairs.xs[-1] - width / 2, self.area.right() - width)
            sketch.text(QRectF(left, top, width, 14), "output")
            return
        for column, x in zip(self.columns, stairs.xs, strict=True):
            if column.role != "output":
                continue
            if not self._slanted(stairs):
                sketch.text(QRectF(x - 50, top, 100, 14), column.name)
            elif x >= free:
                sketch.slanted_text(QPointF(x, top + 2), column.name, 62, 10)
                free = x + _LINE - 1

    def _draw_key(self, sketch: Sketch, stairs: Stairs) -> None:
        """In the corner that the stairs leave free."""
        frame = self.frame
        key = QRectF(0 if stairs.ys[-1] > 26 else stairs.xs[0], 0, 155, 18)  # clear of the top row's name
        if frame.project.future:
            text = f"Epoch {frame.run.state.epoch:,} · back to the end"
            rect = QRectF(0, 0, text_width(text) + 14, 19)
            sketch.box(rect, theme.colors.tint, theme.colors.accent, 5)
            sketch.text(rect, text, color=theme.colors.accent)
            back = partial(self.look_back, None)
            self.spots.append(Spot("end", rect, lambda _: "Nothing is lost by looking back.", back))
        elif not any(head.intersects(key) for head in stairs.heads):
            x = key.left() + 6
            for weight, name in ((-1, "negative"), (1, "positive")):
                _draw_weight(sketch, QPointF(x, 9), 10, weight, False)
                sketch.text(QRectF(x + 9, 2, 70, 14), name, LEFT)
                x += 76
        if (outputs := len(frame.problem.coding.output_names)) > MOST_OUTPUTS:
            text = f"the first {MOST_OUTPUTS} of {outputs:,} outputs"
            sketch.text(QRectF(0, 20, self.area.width(), 14), text, LEFT)


def _draw_number(sketch: Sketch, rect: QRectF, standardized: float, own: float) -> None:
    """Colored by how unusual it is, and written as the user knows it."""
    fill, text = scale.color(standardized, max(abs(standardized), 1)), number(own)
    sketch.box(rect, fill, theme.colors.muted, rect.width() / 2, 0.8)
    for size in [size for size in (11, 9, 7) if text_width(text, size) < rect.width()][:1]:
        sketch.text(rect.adjusted(-4, 0, 4, 0), text, color=scale.legible_on(fill), size=size)


def _draw_weight(sketch: Sketch, center: QPointF, side: float, weight: float, learns: bool) -> None:
    painter, rect = sketch.painter, square(center, side * (1 if learns else 0.9))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(scale.sign_color(weight)))
    painter.drawEllipse(rect) if learns else painter.drawRect(rect)
    if weight < 0 and side >= 6:  # color is never the only cue
        reach = QPointF(0.25 * side, 0)
        sketch.line(center - reach, center + reach, theme.colors.card, 1.1)
