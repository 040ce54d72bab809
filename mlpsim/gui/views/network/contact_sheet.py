"""Every unit's picture on one page."""

import math

from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment import unit_pictures
from mlpsim.gui.frame import Frame
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.views.drawing.class_colors import output_tiles
from mlpsim.gui.views.drawing.sketch import RIGHT, Sketch, fitted
from mlpsim.gui.views.network.holes import cross_out, draw_removed_key

_GAP, _LABEL, _LEGEND = 8, 16, 22


class ContactSheet(Canvas):
    """Draws each layer on a scale of its own, since their weights differ in size."""

    def prepare(self, frame: Frame) -> None:
        evaluation = frame.evaluation
        if frame.kind == "image":
            self._layers = unit_pictures.weight_pictures(evaluation)
            self._removed = unit_pictures.unreached_pixels(evaluation)
        else:
            self._layers = unit_pictures.responses(evaluation, 64)[1:]
            self._removed = [None] * len(self._layers)
        counts = [len(layer) for layer in self._layers]
        self._columns = min(max(counts), max(6, math.ceil(math.sqrt(1.5 * sum(counts)))))
        self._side = max(min(128, 1100 // self._columns), 44)  # room for a name such as h2.1000
        rows = sum(math.ceil(len(layer) / self._columns) for layer in self._layers)
        width = max(self._columns * (self._side + _GAP) - _GAP, 340)
        self.resize(width, rows * (self._side + _LABEL + _GAP) + _LEGEND * len(self._layers))

    def heading(self) -> tuple[str, str]:
        what = "weights on the pixels" if self.frame.kind == "image" else "response to the inputs"
        return "Units", f"each one's {what}, at epoch {self.frame.evaluation.checkpoint.epoch:,}"

    def draw(self, sketch: Sketch) -> None:
        top, step = 0.0, self._side + _GAP
        for index, layer in enumerate(self._layers):
            limit = scale.limit_of(layer)
            is_output, coding = (
                index == len(self.frame.evaluation.network.layers) - 1,
                self.frame.problem.coding,
            )
            removed, by_class = self._removed[index], None
            if is_output and coding.classes and self.frame.kind != "image":
                by_class = output_tiles(layer, coding)
                sketch.text(QRectF(0, top + 2, self.area.width(), 14), "outputs, in class colors", RIGHT)
            else:
                title, end = "outputs" if is_output else f"layer {index + 1}", self.area.right()
                left = sketch.legend(QPointF(end, top + 9), title, limit, in_color=layer.ndim == 4)
                if removed is not None and removed.any():
                    draw_removed_key(sketch, QPointF(left - 12, top + 9))
            top += _LEGEND
            names = self.frame.evaluation.model.unit_names(index)
            for place, (name, picture) in enumerate(zip(names, layer, strict=True)):
                row, column = divmod(place, self._columns)
                cell = QRectF(column * step, top + row * (step + _LABEL), self._side, self._side)
                aspect = picture.shape[1] / picture.shape[0] if len(picture) > 1 else 1
                rect, removed_here = fitted(aspect, cell), None if removed is None else removed[place]
                if by_class is None:
                    sketch.image(rect, scale.heatmap(picture, limit, removed_here))
                else:
                    sketch.image(rect, by_class, QRectF(0, place * len(picture), *picture.shape[::-1]))
                if removed_here is not None:
                    cross_out(sketch, rect, removed_here)
                sketch.text(QRectF(cell.left(), cell.bottom(), self._side, _LABEL), name)
            top += math.ceil(len(layer) / self._columns) * (step + _LABEL)
