"""Draws a cascade as a staircase: each unit is a column that reads all the rows below it."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.data.words import counted
from mlpsim.experiment.cascade.phases import epoch_with, growth_of
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number, pixel_text
from mlpsim.gui.views.cascade.columns import MOST_OUTPUTS, UnitColumn, columns_of, inputs_in_use, is_large
from mlpsim.gui.views.cascade.layout import CascadeLayout
from mlpsim.gui.views.cascade.unit_pictures import true_value
from mlpsim.gui.views.cascade.weight_marks import WeightMark, draw_marks, strip_image
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, shortened, text_width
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
    zoomable = True
    options = ("weights",)
    places: CascadeLayout | None = None
    columns: list[UnitColumn]
    rows: list[int]

    def prepare(self, frame: Frame) -> None:
        # A network of C2FS changes only once a round.
        self.throttle_redraw = is_large(frame) or frame.run.method.views == "c2fs"

    def heading(self) -> tuple[str, str]:
        altered = "the example is altered · " if self.frame.probe else ""
        if self._draws_shades:
            return "Cascade", f"{altered}a cell for each weight · color compares within a unit"
        return "Cascade", f"{altered}squares: frozen weights · circles: weights still learning"

    def draw(self, sketch: Sketch) -> None:
        network, self.places = self.frame.evaluation.network, None
        if not is_cascade(network):
            sketch.paragraph(self.area, "This network was not grown as a cascade.")
            return
        self.columns = columns_of(self.frame)
        places = self.places = self._lay_out()
        self._draw_rows(sketch, places)
        outputs = float(np.abs(network.weights[-1]).max())
        for place, column in enumerate(self.columns):
            if column.role != "later":
                limit = outputs if column.role == "output" else float(np.abs(column.weights).max())
                draw = self._draw_shades if self._draws_shades else self._draw_weights
                draw(sketch, places, place, limit or 1.0)
            self._draw_head(sketch, places.heads[place], place)
        self._draw_output_names(sketch, places)
        self._draw_key(sketch, places)

    def about(self, point: QPointF) -> str:
        crossing = self.places and self.places.crossing(point)
        if self.spot_at(point) or not (self.places and crossing):
            return super().about(point)
        source, column = self.rows[crossing[0]], self.columns[crossing[1]]
        if column.role == "later" or source >= column.layer.fan_in:
            return ""
        if source == _ALL_INPUTS:
            strip = self._strip(self.places, *crossing)
            source = int(self._used_inputs[cell_at(strip, point, (1, len(self._used_inputs)))[1]])
        link = f"{self._source_name(source)} → {column.name}"
        if not column.exists[source]:
            return f"{link}: no weight"
        state = "learning" if column.learns[source] else "frozen"
        return f"{link}: weight {number(column.weights[source])}, {state}"

    def look_back(self, units: int | None) -> None:
        """Rewind to when the network had this many hidden units, or with None return to the present."""
        epoch = None if units is None else epoch_with(self.frame.project.whole_run, units)
        self.edit(lambda workspace: workspace.rewind(epoch))

    @property
    def _draws_shades(self) -> bool:
        return len(self.frame.project.whole_run.state.network.layers) - 1 > _MOST_MARKED

    def _lay_out(self) -> CascadeLayout:
        frame, network = self.frame, self.frame.evaluation.network
        outputs = sum(column.role == "output" for column in self.columns)
        steps = len(self.columns) - outputs
        self._used_inputs = np.array(inputs_in_use(network), np.int64)
        count = len(self._used_inputs)
        row_for_each = count <= _FEW_INPUTS or (self.area.height() - 90) / (count + steps + 1) >= _LEAST_ROW
        base = [_BIAS, *(self._used_inputs.tolist() if row_for_each else [_ALL_INPUTS])]
        self.rows = [*base, *range(network.inputs, network.inputs + steps)]
        longest = max(text_width(self._source_name(row)) for row in self.rows)
        names = min(longest + 8, 0.27 * self.area.width())
        size = frame.problem.dataset.image_size
        aspect = size[0] / size[1] if size else 1
        largest = {"image": 92, "plane": 64, "named": 34}[frame.kind]

        def fitting(below: float) -> CascadeLayout:
            room = self.area.adjusted(names, 2, -4, -below)
            heights = [1.5 if row == _ALL_INPUTS else 1.0 for row in base]
            return CascadeLayout.fitting(room, heights, steps, outputs, aspect, largest)

        places = fitting(16)
        return fitting(min(self._longest_name(), 60) + 4) if self._slants_names(places) else places

    def _source_name(self, source: int) -> str:
        inputs = self.frame.evaluation.network.inputs
        if source == _ALL_INPUTS:
            pixels = self.frame.kind == "image" and self.frame.problem.scaling.axes is None
            return counted(len(self._used_inputs), "pixel" if pixels else "input")
        if source == _BIAS:
            return "bias"
        if source >= inputs:
            return f"h{source - inputs + 1}"
        return self.frame.evaluation.model.short_names[source]

    def _draw_rows(self, sketch: Sketch, places: CascadeLayout) -> None:
        left, inputs = places.xs[0] - places.pitches[0] / 2, self.frame.evaluation.network.inputs
        free = math.inf  # a name above this height is clear of the last one
        size = 11 if places.row_pitch >= _LINE else 9
        for source, y in zip(self.rows, places.ys, strict=True):
            own = self.columns[source - inputs] if source >= inputs else None
            if own and own.role != "hidden":
                continue
            start = places.xs[source - inputs] if own else left
            if places.row_pitch >= _LINE:
                sketch.line(QPointF(left, y), QPointF(start, y), theme.colors.grid)
            if not self._draws_shades:
                sketch.line(QPointF(start, y), QPointF(places.right, y), theme.colors.border, 0.8)
            if y <= free:
                name = shortened(self._source_name(source), left - 5, size)
                sketch.text(QRectF(0, y - 7, left - 4, 14), name, RIGHT, size=size)
                free = y - size + 1

    def _draw_weights(self, sketch: Sketch, places: CascadeLayout, place: int, limit: float) -> None:
        column, x = self.columns[place], places.xs[place]
        top, foot = QPointF(x, places.heads[place].bottom()), QPointF(x, places.ys[0])
        if column.role == "candidate":
            sketch.line(top, foot, theme.colors.accent, 1.2, dashed=True)
        else:
            sketch.line(top, foot, theme.colors.border, 0.8)
        largest = min(0.8 * places.pitches[place], 0.86 * places.row_pitch, 16)
        weights, exists, learns, marks = column.weights, column.exists, column.learns, []
        fan_in = column.layer.fan_in
        for row, source in enumerate(self.rows):
            if source == _ALL_INPUTS:
                self._draw_strip(sketch, self._strip(places, row, place), column)
            elif source < fan_in and exists[source]:
                weight = float(weights[source])
                side = largest * (0.3 + 0.7 * math.sqrt(abs(weight) / limit))
                marks.append(WeightMark(x, places.ys[row], side, weight < 0, bool(learns[source])))
        draw_marks(sketch, marks)

    def _draw_shades(self, sketch: Sketch, places: CascadeLayout, place: int, limit: float) -> None:
        """Draw the column as one picture, with a cell for each row."""
        column, width = self.columns[place], places.pitches[place]
        rows = np.array(self.rows)
        rows = rows[rows < column.layer.fan_in]
        weights = column.weights[rows]
        if _ALL_INPUTS in rows:
            on_inputs = column.weights[self._used_inputs]
            weights[rows == _ALL_INPUTS] = on_inputs[np.abs(on_inputs).argmax()]
        top, foot = places.ys[len(rows) - 1] - places.row_pitch / 2, places.ys[0] + places.row_pitch / 2
        rect = QRectF(places.xs[place] - width / 2, top, width, foot - top)
        shades = np.sign(weights) * np.sqrt(np.abs(weights) / limit)  # like the marks' sides
        sketch.image(rect, scale.heatmap(shades[::-1, None], 1))

    def _strip(self, places: CascadeLayout, row: int, place: int) -> QRectF:
        strip = QRectF(0, 0, 0.84 * places.pitches[place], min(1.2 * places.row_pitch, 20))
        strip.moveCenter(QPointF(places.xs[place], places.ys[row]))
        return strip

    def _draw_strip(self, sketch: Sketch, rect: QRectF, column: UnitColumn) -> None:
        """Draw the input weights side by side. Of too many, each stripe is the largest of a group."""
        if not column.exists[self._used_inputs].any():
            return
        weights = column.weights[self._used_inputs]
        sketch.image(rect, strip_image(weights, int(rect.width() / 1.5)))
        if rect.width() >= _LEAST_FRAMED:
            learning = bool(column.learns[self._used_inputs].any())
            sketch.box(rect, edge=theme.colors.muted, radius=4 if learning else 0, width=0.8)

    def _draw_head(self, sketch: Sketch, rect: QRectF, place: int) -> None:
        """Draw the unit itself at the top of its column, and make it clickable."""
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
            choose = partial(self.select_unit, None if selected else unit)
            self.spots.append(Spot(unit, rect, about, choose))
        else:
            self.spots.append(Spot(column.name, rect, about, partial(self.look_back, place + 1)))

    def _about_head(self, column: UnitColumn, rect: QRectF, point: QPointF) -> str:
        name, growth = column.name, growth_of(self.frame.run)
        if column.role == "candidate" and growth:
            name = f"The best candidate, with S = {number(growth.race[-1].max())}"
        lines = [f"{name} ({ACTIVATIONS[column.layer.activation].label})"]
        if column.role != "later":
            own, which = self._in_own_units(column), "altered" if self.frame.probe else "selected"
            lines[0] += f": output {number(column.value if own is None else own)} for the {which} example"
            if own is not None:
                lines.append(f"that is {number(column.value)} standard deviations from the mean")
        if tiles := column.tiles:
            row, across = cell_at(rect, point, tiles.values.shape[1:])
            if tiles.are_weights:
                on_inputs = column.weights[: self.frame.evaluation.network.inputs]
                on_pixels = self.frame.problem.scaling.on_inputs(on_inputs)
                weight = on_pixels.reshape(tiles.values.shape[1:])[row, across]
                lines.append(f"weight at row {row + 1} column {across + 1}: {pixel_text(weight)}")
            elif tiles.coding:
                lines.append(f"here: {number(tiles.values[column.tile, row, across])}")
            elif column.layer.activation != "linear":
                value = true_value(tiles.values[column.tile, row, across], column.layer.activation)
                lines.append(f"here: {number(value)}")
        if column.role in ("hidden", "later"):
            lines.append("Click to see the network as it was then.")
        return "\n".join(lines)

    def _in_own_units(self, column: UnitColumn) -> float | None:
        """Return an output's value in the target's units, if the network gives it standardized."""
        coding = self.frame.problem.coding
        if column.role != "output" or not coding.is_standardized:
            return None
        return coding.mean[column.row] + coding.spread[column.row] * column.value

    def _longest_name(self) -> float:
        return max(text_width(column.name) for column in self.columns if column.role == "output")

    def _slants_names(self, places: CascadeLayout) -> bool:
        return len(self.frame.problem.coding.output_names) > 1 and self._longest_name() > places.pitches[-1]

    def _draw_output_names(self, sketch: Sketch, places: CascadeLayout) -> None:
        coding, top, free = self.frame.problem.coding, places.ys[0] + min(places.row_pitch / 2, 9), -math.inf
        if len(coding.output_names) == 1:
            width = min(text_width("output"), 60)
            left = min(places.xs[-1] - width / 2, self.area.right() - width)
            sketch.text(QRectF(left, top, width, 14), "output")
            return
        for column, x in zip(self.columns, places.xs, strict=True):
            if column.role != "output":
                continue
            if not self._slants_names(places):
                sketch.text(QRectF(x - 50, top, 100, 14), column.name)
            elif x >= free:
                sketch.slanted_text(QPointF(x, top + 2), column.name, 62, 10)
                free = x + _LINE - 1

    def _draw_key(self, sketch: Sketch, places: CascadeLayout) -> None:
        """Draw the key, or the way back to the present, in the corner that the staircase leaves free."""
        frame = self.frame
        key = QRectF(0 if places.ys[-1] > 26 else places.xs[0], 0, 155, 18)  # clear of the top row's name
        if frame.project.future:
            text = f"Epoch {frame.run.state.epoch:,} · back to the end"
            rect = QRectF(0, 0, text_width(text) + 14, 19)
            sketch.box(rect, theme.colors.tint, theme.colors.accent, 5)
            sketch.text(rect, text, color=theme.colors.accent)
            back = partial(self.look_back, None)
            self.spots.append(Spot("end", rect, "Nothing is lost by looking back.", back))
        elif not any(head.intersects(key) for head in places.heads):
            x = key.left() + 6
            for is_negative, name in ((True, "negative"), (False, "positive")):
                draw_marks(sketch, [WeightMark(x, 9, 10, is_negative, learns=False)])
                sketch.text(QRectF(x + 9, 2, 70, 14), name, LEFT)
                x += 76
        if (outputs := len(frame.problem.coding.output_names)) > MOST_OUTPUTS:
            text = f"the first {MOST_OUTPUTS} of {outputs:,} outputs"
            sketch.text(QRectF(0, 20, self.area.width(), 14), text, LEFT)


def _draw_number(sketch: Sketch, rect: QRectF, standardized: float, own: float) -> None:
    """Draw an output that is colored by how unusual it is, and written in the target's own units."""
    fill, text = scale.color(standardized, max(abs(standardized), 1)), number(own)
    sketch.box(rect, fill, theme.colors.muted, rect.width() / 2, 0.8)
    if sizes := [size for size in (11, 9, 7) if text_width(text, size) < rect.width()]:
        sketch.text(rect.adjusted(-4, 0, 4, 0), text, color=scale.legible_on(fill), size=sizes[0])
