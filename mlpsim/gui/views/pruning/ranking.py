"""Ranks whole inputs and hidden units by the saliency of the weights that leave them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from mlpsim.data.words import counted
from mlpsim.experiment.selection import Unit
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, fitted, shortened, text_width
from mlpsim.gui.views.network.holes import cross_out
from mlpsim.gui.views.network.inputs import input_groups
from mlpsim.gui.views.network.tiles import cell_at
from mlpsim.gui.views.pruning.analysis import analysis_for, say_waiting
from mlpsim.gui.views.pruning.blocks import unit_names
from mlpsim.gui.views.pruning.saliency_scale import SaliencyScale
from mlpsim.learning.pruning import flat
from mlpsim.network.activations import Floats

_PITCH = 16


class RankedItem(NamedTuple):
    name: str
    saliency: float
    left: int  # of its weights
    unit: Unit | None = None

    def about(self, rank: int, count: int) -> str:
        left = f"{counted(self.left, 'weight')} left" if self.left else "all its weights are removed"
        return f"{self.name}: rank {rank + 1:,} of {count:,}\nsaliency {number(self.saliency, 2)}; {left}"


class RankingView(Canvas):
    zoomable = True
    options = ("ranked",)
    throttle_redraw = True

    def prepare(self, frame: Frame) -> None:
        analysis, network = analysis_for(self), frame.run.final_network
        self.entries: list[RankedItem] | None = None
        # Each pixel's saliency and weights left. They stay arrays, since a picture may have very many.
        self._pixels: tuple[Floats, NDArray[np.int64]] | None = None
        if not analysis.knows("saliencies"):
            return
        saliency = flat.by_source(analysis.network, analysis.saliencies())
        left = flat.fan_out(network).astype(int)
        if frame.display.ranked == "inputs":
            if frame.problem.dataset.image_size and frame.problem.scaling.axes is None:
                self._pixels = saliency[: network.inputs], left[: network.inputs]
                return
            self.entries = [
                RankedItem(group.name, float(saliency[group.inputs].sum()), int(left[group.inputs].sum()))
                for group in input_groups(frame)
            ]
            if len(self.entries) == 1:  # a sequence, whose places are what there is to rank
                names = frame.run.model().scaled_names
                self.entries = [
                    RankedItem(name, float(saliency[i]), int(left[i])) for i, name in enumerate(names)
                ]
            return
        units = [Unit(i, n) for i, layer in enumerate(network.layers[:-1]) for n in range(layer.units)]
        named = enumerate(zip(unit_names(frame.run.model()), units, strict=False), start=network.inputs)
        self.entries = [RankedItem(name, float(saliency[i]), int(left[i]), unit) for i, (name, unit) in named]

    def heading(self) -> tuple[str, str]:
        if self._pixels:
            gone = int((self._pixels[1] == 0).sum())
        else:
            gone = sum(not entry.left for entry in self.entries or ())
        return "Ranking", f"{gone:,} removed" if gone else ""

    def draw(self, sketch: Sketch) -> None:
        if self._pixels:
            self._draw_map(sketch, *self._pixels)
        elif self.entries is None:
            say_waiting(sketch, self.area)
        elif not self.entries:
            sketch.paragraph(self.area, "This network has no hidden units.")
        else:
            self._draw_bars(sketch, sorted(self.entries, key=lambda entry: (not entry.left, -entry.saliency)))

    def _draw_map(self, sketch: Sketch, saliency: Floats, left: NDArray[np.int64]) -> None:
        dataset = self.frame.problem.dataset
        assert dataset.image_size
        shape, aspect = dataset.input_grid, dataset.image_size[0] / dataset.image_size[1]
        holes = (left == 0).reshape(shape)
        colors = SaliencyScale.around(saliency)
        rect = fitted(aspect, self.area.adjusted(1, 1, -1, -20))
        sketch.image(rect, scale.heatmap(colors.shades(saliency).reshape(shape), 1, holes))
        cross_out(sketch, rect, holes)
        sketch.box(rect, edge=theme.colors.border)
        colors.draw_legend(sketch, self.area.bottomRight() - QPointF(2, 8))

        def about(point: QPointF) -> str:
            place = int(np.ravel_multi_index(cell_at(rect, point, shape), shape))
            entry = RankedItem(dataset.input_names[place], float(saliency[place]), int(left[place]))
            return entry.about(int((saliency > saliency[place]).sum()), len(saliency))

        self.spots.append(Spot("pixels", rect, about))

    def _draw_bars(self, sketch: Sketch, entries: list[RankedItem]) -> None:
        """Draw a bar for each entry or, where not all fit, for both ends of the ranking."""
        # Zooming makes room for more lines, each of which stays whole on the screen.
        area = QRectF(self.visible.left(), 0, self.visible.width(), self.area.height()).adjusted(2, 2, -2, 0)
        count = len(entries)
        fitting = max(int(area.height() // _PITCH), 3)
        last = (fitting - 1) // 3
        ranks = list(range(count))
        if count > fitting:
            ranks[fitting - 1 - last : count - last] = [-1]  # stands for those that are left out
        margin = min(max(text_width(entries[rank].name) for rank in ranks) + 6, 0.45 * area.width())
        reach, most = max(area.width() - margin - 50, 8), max(entry.saliency for entry in entries) or 1.0
        for place, rank in enumerate(ranks):
            line = QRectF(area.left(), area.top() + place * _PITCH, area.width(), _PITCH - 2)
            if rank < 0:
                sketch.text(line, f"… {count - len(ranks) + 1:,} more")
                continue
            entry, colors = entries[rank], theme.colors
            color = colors.text if entry.left else colors.muted
            sketch.text(line, shortened(entry.name, margin - 4), LEFT, color)
            length = max(reach * entry.saliency / most, 1)
            bar = QRectF(line.left() + margin, line.top() + 2, length, _PITCH - 6)
            sketch.box(bar, colors.positive if entry.left else scale.removed_color(), radius=1)
            sketch.text(line, number(entry.saliency, 2) if entry.left else "gone", RIGHT, size=10)
            choose: Callable[[], object] | None = None
            if entry.unit:
                choose = partial(self.select_unit, entry.unit)
                if entry.unit == self.frame.unit:
                    sketch.ring(line.adjusted(1, 1, -1, -1))
            self.spots.append(Spot(entry.name, line, entry.about(rank, count), choose))
