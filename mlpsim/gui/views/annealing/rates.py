"""Shows each weight's own learning rate or step size: over the picture for images, or else as matrices."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.selection import Unit
from mlpsim.experiment.view_options.annealing import has_own_rates
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.annealing.log_scale import LogScale
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.drawing.sketch import RIGHT, Sketch, shortened, text_width, tile_rects
from mlpsim.gui.views.network.holes import removed_weights
from mlpsim.gui.views.network.tiles import cell_at
from mlpsim.learning import rule_memory
from mlpsim.network.activations import Floats

_FOOT = 40  # for the units' names
_NAME_PITCH = 11


class RatesView(Canvas):
    zoomable = True
    throttle_redraw = True

    def heading(self) -> tuple[str, str]:
        return self.frame.run.experiment.update_rule.rates_title, "one for each weight"

    @property
    def _noun(self) -> str:
        return self.frame.run.experiment.update_rule.rate_noun

    def draw(self, sketch: Sketch) -> None:
        run, area = self.frame.run, self.area
        if not has_own_rates(run):
            sketch.paragraph(area, "Only delta-bar-delta and Rprop give each weight a rate of its own.")
            return
        rates, layers = rule_memory.rates(run.state, run.experiment), run.state.network.layers
        colors = LogScale.around([each[~removed_weights(x)] for each, x in zip(rates, layers, strict=True)])
        colors.legend(sketch, QPointF(area.right() - 2, area.bottom() - 8), f"{self._noun}, log scale")
        room, matrices = area.adjusted(3, 3, -3, -20), list(range(len(rates)))
        if (size := run.problem.dataset.image_size) and run.problem.scaling.axes is None:
            matrices.pop(0)
            width = room.width() * (0.62 if matrices else 1)
            pictures = QRectF(room.left(), room.top(), width, room.height())
            self._draw_pictures(sketch, pictures, rates[0], size, colors)
            room.setLeft(pictures.right())
        names = [[*self.frame.evaluation.model.source_names(layer), "bias"] for layer in matrices]
        widest = 0.5 * room.width() / max(len(matrices), 1)
        margins = [min(max(text_width(name, 10) for name in each[-50:]) + 12, widest) for each in names]
        shares = [len(rates[layer]) ** 0.75 for layer in matrices]
        left, spare = room.left(), room.width() - sum(margins)
        for layer, margin, share in zip(matrices, margins, shares, strict=True):
            rect = QRectF(left + margin, room.top(), spare * share / sum(shares), room.height() - _FOOT)
            self._draw_matrix(sketch, rect, layer, rates[layer], margin, colors)
            left = rect.right()

    def _draw_pictures(
        self, sketch: Sketch, room: QRectF, rates: Floats, size: tuple[int, int], colors: LogScale
    ) -> None:
        dataset, names = self.frame.problem.dataset, self.frame.evaluation.model.unit_names(0)
        shape, holes = dataset.input_grid, removed_weights(self.frame.run.state.network.layers[0])
        caption, photo = 14 if len(rates) <= 20 else 0, scale.photo(self.frame.inputs, size)

        def about(unit: int, rect: QRectF, point: QPointF) -> str:
            source = int(np.ravel_multi_index(cell_at(rect, point, shape), shape))
            bias = f"\nits bias: {self._noun} {number(rates[unit, -1])}"
            return self._about(0, unit, source, dataset.input_names[source], rates) + bias

        for unit, rect in enumerate(tile_rects(len(rates), size[0] / size[1], room, caption)):
            sketch.image(rect, photo, smooth=True)
            sketch.painter.setOpacity(0.8)  # the example shows through, to say which pixels these are
            sketch.image(rect, colors.image(rates[unit, :-1].reshape(shape), holes[unit, :-1].reshape(shape)))
            sketch.painter.setOpacity(1)
            if caption:
                sketch.text(QRectF(rect.left(), rect.bottom() + 2, rect.width(), 13), names[unit], size=10)
            self.add_unit_spot(sketch, Unit(0, unit), rect, partial(about, unit, rect))

    def _draw_matrix(
        self, sketch: Sketch, room: QRectF, layer: int, rates: Floats, margin: float, colors: LogScale
    ) -> None:
        """Draw sources in rows and units in columns, as the Weights view has them."""
        model = self.frame.evaluation.model
        units, sources = model.unit_names(layer), [*model.source_names(layer), "bias"]
        holes = removed_weights(self.frame.run.state.network.layers[layer])
        wide, high = min(room.width() / len(units), 48), min(room.height() / len(sources), 40)
        if min(wide, high) <= 0:
            return
        rect = QRectF(room.left(), room.top(), wide * len(units), high * len(sources))
        sketch.image(rect, colors.image(rates.T, holes.T))
        for row in range(len(sources) - 1, -1, -math.ceil(_NAME_PITCH / high)):
            line = QRectF(rect.left() - margin, rect.top() + row * high, margin - 4, high)
            sketch.text(line, shortened(sources[row], line.width(), 10), RIGHT, size=10)
        if wide >= 26 and high >= 14:
            for (unit, row), rate in np.ndenumerate(rates):
                cell = QRectF(rect.left() + unit * wide, rect.top() + row * high, wide, high)
                if not holes[unit, row] and text_width(text := number(float(rate), 2), 10) < wide:
                    sketch.text(cell, text, color=scale.legible_on(colors.color(float(rate))), size=10)

        def about(unit: int, point: QPointF) -> str:
            row = cell_at(rect, point, rates.T.shape)[0]
            return self._about(layer, unit, row, sources[row], rates)

        for unit, name in enumerate(units):
            strip = QRectF(rect.left() + unit * wide, rect.top(), wide, rect.height())
            if unit and wide >= 6:
                sketch.line(strip.topLeft(), strip.bottomLeft(), theme.colors.card)
            if unit % math.ceil(12 / wide) == 0:
                sketch.slanted_text(QPointF(strip.center().x(), strip.bottom() + 4), name, _FOOT + 4, 10)
            self.add_unit_spot(sketch, Unit(layer, unit), strip, partial(about, unit))

    def _about(self, layer: int, unit: int, source: int, name: str, rates: Floats) -> str:
        own = self.frame.run.state.network.layers[layer]
        value = f"{self._noun} {number(rates[unit, source])}, weight {number(own.weights[unit, source])}"
        target = self.frame.evaluation.model.unit_names(layer)[unit]
        return f"{name} → {target}: {'removed' if removed_weights(own)[unit, source] else value}"
