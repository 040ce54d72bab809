"""The confusion matrix."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.gui import theme
from mlpsim.gui.views import scale
from mlpsim.gui.views.canvas import Canvas, Spot
from mlpsim.gui.views.sketch import CENTER, RIGHT, Sketch, text_width
from mlpsim.gui.views.tiles import cell_at


class ConfusionView(Canvas):
    def heading(self) -> tuple[str, str]:
        return "Confusion", "true class in rows"

    def draw(self, sketch: Sketch) -> None:
        classes, counts = self.frame.problem.coding.classes, self.frame.reading.confusion
        longest = max(map(text_width, classes))
        margin = min(longest + 8, self.area.width() / 3)
        level = longest <= (self.area.width() - margin) / len(classes) + 4
        rect = self.area.adjusted(margin, 2, -2, -20 if level else -min(longest * 0.87 + 8, 44))
        wide, high = rect.width() / len(classes), rect.height() / len(classes)
        if min(wide, high) <= 0:
            return
        # The square root keeps a single mistake visible beside a full diagonal.
        shades = 0.8 * np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
        if min(wide, high) < 14:
            sketch.image(rect, scale.heatmap(shades, 0.8))
            self.spots.append(
                Spot("matrix", rect, lambda at: self._about(*cell_at(rect, at, counts.shape), at))
            )
        else:
            for (true, said), count in np.ndenumerate(counts):
                cell = QRectF(rect.left() + said * wide, rect.top() + true * high, wide, high)
                fill = scale.color(shades[true, said])
                sketch.box(cell.adjusted(1, 1, -1, -1), fill, radius=3)
                color = scale.legible_on(fill) if count else theme.colors.muted
                sketch.text(cell, str(count), CENTER, color, 13 if min(wide, high) > 26 else 10)
                self.spots.append(
                    Spot(
                        (true, said),
                        cell,
                        partial(self._about, true, said),
                        partial(self._select, true, said),
                    )
                )
        size = 11 if high > 13 else 9
        for index in range(0, len(classes), math.ceil(size / high)):
            sketch.text(
                QRectF(0, rect.top() + index * high, margin - 6, high), classes[index], RIGHT, size=size
            )
        for index in range(0, len(classes), math.ceil(size / wide)):
            below = QRectF(rect.left() + index * wide - 2, rect.bottom() + 4, wide + 4, 14)
            if level:
                sketch.text(below, classes[index])
            else:
                sketch.slanted_text(QPointF(below.center().x(), below.top()), classes[index], 44, size)

    def click(self, point: QPointF) -> None:
        spot = self.spot_at(point)
        if spot and spot.name == "matrix":
            self._select(*cell_at(spot.rect, point, self.frame.reading.confusion.shape))
        else:
            super().click(point)

    def _about(self, true: int, said: int, _: QPointF) -> str:
        classes, counts = self.frame.problem.coding.classes, self.frame.reading.confusion
        share = f"{counts[true, said]:,} of {counts[true].sum():,}"
        return f"{share} that are {classes[true]} were called {classes[said]}"

    def _select(self, true: int, said: int) -> None:
        """Each click goes on to the next example in the cell."""
        reading = self.frame.reading
        rows = reading.part.rows[(reading.part.truth == true) & (reading.answers == said)]
        if len(rows):
            self.workspace.select_example(
                int(rows[np.searchsorted(rows, self.frame.example, "right") % len(rows)])
            )
