"""Hinton diagrams: a square for each weight, its area the weight's size."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.backprop_steps.names import weight_name
from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.drawing.sketch import RIGHT, Sketch, square, text_width
from mlpsim.gui.views.network.holes import cross_out, draw_removed_key, removed_weights
from mlpsim.gui.views.network.inputs import LEAST_PITCH, draw_input_names, input_groups
from mlpsim.gui.views.network.tiles import cell_at

_LABELS_HEIGHT = 46
_MOST_LIVE = 300  # weights; nobody follows more than this from frame to frame
_MOST_SQUARES = 1200  # more are too small to have a size, and are drawn as colors


class HintonView(Canvas):
    zoomable = True

    def prepare(self, frame: Frame) -> None:
        self.throttle_redraw = sum(each.size for each in frame.evaluation.network.weights) > _MOST_LIVE

    def heading(self) -> tuple[str, str]:
        return "Weights", "area is size; solid is positive, hollow negative"

    def draw(self, sketch: Sketch) -> None:
        model, area = self.frame.evaluation.model, self.area
        layers = model.network.layers
        names = [[*model.source_names(index), "bias"] for index in range(len(layers))]
        margins = [max(map(text_width, each[-300:])) + 12 for each in names]
        # The inputs' names take what the squares can spare.
        spare = area.width() - sum(margins[1:]) - 7 * sum(layer.units for layer in layers)
        margins[0] = min(margins[0], max(spare, area.width() / 4), 170)
        shares = np.array([layer.units**0.75 for layer in layers])
        widths = (area.width() - sum(margins) - 2) * shares / shares.sum()
        limit = max(float(np.abs(layer.weights).max()) for layer in layers) or 1.0
        foot = min(0.87 * max(map(text_width, model.coding.output_names)) + 10, _LABELS_HEIGHT)
        left = 0.0
        for index, (margin, width) in enumerate(zip(margins, widths.tolist(), strict=True)):
            room = QRectF(left + margin, 2, width, area.height() - max(foot, 30) - 18)
            self._draw_layer(sketch, index, room, names[index], margin, limit)
            left = room.right()
        left = sketch.legend(QPointF(area.right() - 2, area.bottom() - 8), "weights", limit)
        if any(removed_weights(layer).any() for layer in layers):
            draw_removed_key(sketch, QPointF(left - 14, area.bottom() - 8))

    def _draw_layer(
        self, sketch: Sketch, layer: int, room: QRectF, sources: list[str], margin: float, limit: float
    ) -> None:
        """Draw the sources in rows, where their names can be read, and the units in columns."""
        model = self.frame.evaluation.model
        weights, units = model.network.weights[layer].T, model.unit_names(layer)
        removed = removed_weights(model.network.layers[layer]).T
        wide, high = min(room.width() / len(units), 30), min(room.height() / len(sources), 30)
        if min(wide, high) <= 0:
            return
        wide = min(wide, max(high, 14))
        rect = QRectF(room.left(), room.top(), wide * len(units), high * len(sources))
        if weights.size > _MOST_SQUARES or min(wide, high) < 5:
            sketch.image(rect, scale.heatmap(weights, scale.limit_of(weights), removed))
        else:
            sketch.box(rect, theme.colors.window, radius=3)
            for (row, column), weight in np.ndenumerate(weights):
                if removed[row, column]:
                    continue
                center = QPointF(rect.left() + (column + 0.5) * wide, rect.top() + (row + 0.5) * high)
                side = 0.86 * min(wide, high) * math.sqrt(abs(weight) / limit)
                color = scale.sign_color(float(weight))
                sketch.box(square(center, side), color if weight > 0 else theme.faded(color, 0.3), color)
            cross_out(sketch, rect, removed, scale.removed_color(), smallest=5)
        names = QRectF(rect.left() - margin + 2, rect.top(), margin - 6, rect.height() - high)
        rows = range(len(sources) - 1, -1, -math.ceil(LEAST_PITCH / high))
        if not layer:
            draw_input_names(sketch, self.frame, names)
            self._draw_dividers(sketch, rect, high)
        for row in rows if layer else rows[:1]:
            drop = 0 if layer else max(LEAST_PITCH - high, 0)  # clear of the last input's name
            line = QRectF(names.left(), rect.top() + row * high + drop, names.width(), high)
            sketch.text(line, sources[row], RIGHT, size=10)

        def about(column: int, point: QPointF) -> str:
            row = cell_at(rect, point, weights.shape)[0]
            value = "removed" if removed[row, column] else f"weight {number(weights[row, column])}"
            return f"{weight_name(model, Weight(layer, column, row))}: {value}"

        for column, name in enumerate(units):
            strip = QRectF(rect.left() + column * wide, rect.top(), wide, rect.height())
            if column % math.ceil(12 / wide) == 0:
                sketch.slanted_text(QPointF(strip.center().x(), strip.bottom() + 4), name, _LABELS_HEIGHT, 10)
            self.add_unit_spot(sketch, Unit(layer, column), strip, partial(about, column))

    def _draw_dividers(self, sketch: Sketch, rect: QRectF, high: float) -> None:
        """Draw lines around the inputs that were made from one category."""
        groups = [group.inputs for group in input_groups(self.frame) if len(group.inputs) > 1]
        tall_groups = [inputs for inputs in groups if len(inputs) * high >= 6]
        for row in {end for inputs in tall_groups for end in (inputs.start, inputs.stop)}:
            y = rect.top() + row * high
            sketch.line(QPointF(rect.left(), y), QPointF(rect.right(), y), theme.colors.card, 1.5)
