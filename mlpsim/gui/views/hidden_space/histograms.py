"""Histograms of activations and of gradients, a row for each layer."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from mlpsim.data.scaling import Floats
from mlpsim.experiment.hidden_space.projection import bounds, sample_of
from mlpsim.experiment.hidden_space.unit_layers import tiers
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing import scale
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import CENTER, LEFT, RIGHT, Sketch, text_width

_BINS = 30
_MOST_VALUES = 20_000
_DECADES = (-9, 1)  # fixed, so that gradients can be seen to shrink
_FLAT_END = 0.05  # of a squashing function's range


class Histogram(NamedTuple):
    name: str
    values: Floats  # along the axis
    note: str


class _Histograms(Canvas):
    """The rows share one axis, so that layers can be compared."""

    throttle_redraw = True

    def histograms(self) -> tuple[list[Histogram], float, float]:
        """And the ends of the axis."""
        raise NotImplementedError

    def label(self, place: float) -> str:
        return number(place, 2)

    def ticks(self, low: float, high: float) -> list[float]:
        return [low, 0 if low < 0 < high else (low + high) / 2, high]

    def color(self, place: float) -> str:
        return scale.sign_color(place)

    def draw(self, sketch: Sketch) -> None:
        rows, low, high = self.histograms()
        room = self.area.adjusted(2, 0, -2, -16)
        pitch, edges = room.height() / len(rows), np.linspace(low, high, _BINS + 1)
        for index, row in enumerate(rows):
            rect = QRectF(room.left(), room.top() + index * pitch, room.width(), pitch - 2)
            places = ((row.values - low) * (_BINS / (high - low))).clip(0, _BINS - 1).astype(int)
            shares = np.bincount(places, minlength=_BINS) / max(len(places), 1)
            self._draw_bars(sketch, rect.adjusted(0, 15 * (pitch > 30), 0, 0), shares, edges)
            line = QRectF(rect.left(), rect.top(), rect.width(), 14)
            sketch.text(line, row.name, LEFT, theme.colors.text)
            sketch.text(line.adjusted(text_width(row.name) + 8, 0, 0, 0), row.note, RIGHT)
            self.spots.append(Spot(row.name, rect, partial(self._about, row, rect, shares, edges)))
        for tick in self.ticks(low, high):
            x, width = (
                room.left() + room.width() * (tick - low) / (high - low),
                text_width(self.label(tick)) + 2,
            )
            left = min(max(x - width / 2, 0), self.area.right() - width)
            sketch.text(QRectF(left, room.bottom() + 1, width, 14), self.label(tick), CENTER)

    def _draw_bars(self, sketch: Sketch, rect: QRectF, shares: Floats, edges: Floats) -> None:
        width, heights = rect.width() / _BINS, (rect.height() * shares / (shares.max() or 1)).tolist()
        sketch.line(rect.bottomLeft(), rect.bottomRight(), theme.colors.border)
        for place in np.flatnonzero(shares).tolist():
            height = max(heights[place], 1)
            bar = QRectF(rect.left() + place * width, rect.bottom() - height, 0.86 * width, height)
            sketch.painter.fillRect(bar, QColor(self.color((edges[place] + edges[place + 1]) / 2)))

    def _about(self, row: Histogram, rect: QRectF, shares: Floats, edges: Floats, point: QPointF) -> str:
        place = min(int((point.x() - rect.left()) / rect.width() * _BINS), _BINS - 1)
        start = "up to" if place == 0 else f"from {self.label(edges[place])} to"
        end = "any size" if place == _BINS - 1 and row.values.max(initial=0) > edges[-1] else ""
        return f"{row.name}: {row.note}\n{shares[place]:.1%} {start} {end or self.label(edges[place + 1])}"


class ActivationsView(_Histograms):
    def heading(self) -> tuple[str, str]:
        return "Activations", "over units and examples"

    def histograms(self) -> tuple[list[Histogram], float, float]:
        evaluation, rows = self.frame.evaluation, []
        ends: list[float] = []
        for tier in tiers(evaluation):
            values = sample_of(evaluation).values[: max(_MOST_VALUES // len(tier.columns), 20), tier.columns]
            limits, kinds = (
                bounds(evaluation.network, tier),
                {evaluation.network.layers[i].activation for i in tier.layers},
            )
            note = f"mean {number(values.mean(), 2)}"
            if limits and kinds <= {"sigmoid", "tanh"}:
                flat = np.abs(values - np.mean(limits)) > (0.5 - _FLAT_END) * np.ptp(limits)
                note = f"{flat.mean():.0%} saturated"
            elif kinds == {"relu"}:
                note = f"{np.mean(values == 0):.0%} off"
            rows.append(Histogram(tier.name, values.ravel(), note))
            ends += limits or [float(np.floor(values.min())), float(np.ceil(values.max()))]
        return rows, min(*ends, 0), max(*ends, 1)


class GradientsView(_Histograms):
    def heading(self) -> tuple[str, str]:
        return "Gradients", "|∂E/∂w| for single examples"

    def histograms(self) -> tuple[list[Histogram], float, float]:
        rows, sample = [], sample_of(self.frame.evaluation)
        for tier in tiers(self.frame.evaluation):
            sizes = np.abs(sample.gradients(tier))
            some = sizes[sizes > 0]
            note = f"median {number(float(np.median(some)), 2)}" if len(some) else "all zero"
            if 0 < len(some) < 0.95 * len(sizes):
                note += f", {1 - len(some) / len(sizes):.0%} zero"
            rows.append(Histogram(tier.name, np.log10(some), note))
        return rows, *_DECADES

    def label(self, place: float) -> str:
        return number(10**place, 2).replace("e−0", "e−")

    def ticks(self, low: float, high: float) -> list[float]:
        return [-9, -6, -3, 0]

    def color(self, place: float) -> str:
        return theme.colors.muted  # a size has no sign
