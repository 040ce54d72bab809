"""Plots each candidate's score S by epoch, beside the candidates' pictures."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.cascade.phases import growth_of
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import number
from mlpsim.gui.views.cascade.signed_bars import draw_bars, largest_in_groups
from mlpsim.gui.views.cascade.unit_pictures import candidate_tiles
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.plot import Plot, pen
from mlpsim.gui.views.drawing.sketch import Sketch, tile_rects
from mlpsim.learning.cascade.growth import CANDIDATES, Growth
from mlpsim.network.activations import ACTIVATIONS, Floats

_MOST_CAPTIONS, _MOST_BARS, _MOST_POINTS = 16, 24, 300


class PoolView(Plot):
    def build(self) -> None:
        self._others, self._leader = self.add_curve(), self.add_curve()
        self._candidate_rects: list[QRectF] = []

    def prepare(self, frame: Frame) -> None:
        self._growth = growth_of(frame.run)

    def heading(self) -> tuple[str, str]:
        if not (growth := self._growth) or not len(growth.pool):
            return "Candidate pool", "score S"
        if growth.phase == CANDIDATES:
            return "Candidate pool", f"score S of the candidates for h{growth.units + 1}"
        return "Candidate pool", f"score S of the candidates that competed for h{growth.units}"

    def empty_text(self) -> str:
        if self._growth is None:
            return "Only cascade correlation has a candidate pool."
        if len(self._growth.pool):
            return ""
        if self.frame.run.stop_reason == "solved":
            return "No new unit was needed."
        return "When the error stops falling, candidates for a new hidden unit are trained here."

    def axis_names(self) -> tuple[str, str]:
        return "epoch", ""

    def graph_area(self) -> QRectF:
        return self.area.adjusted(0, 0, -0.52 * self.area.width(), 0)

    def plot(self) -> None:
        assert self._growth
        race, count = self._growth.race, len(self._growth.pool)
        epochs = np.arange(0, len(race), len(race) // _MOST_POINTS + 1)
        with_gaps = np.vstack([race[epochs], np.full(count, np.nan)])  # so that one item draws them all
        faint = pen(theme.flattened(theme.faded(theme.colors.muted, 0.45)))
        self._others.setData(np.tile(np.append(epochs, 0), count), with_gaps.T.ravel(), pen=faint)
        self._leader.setData(epochs, race[epochs, self._growth.leader], pen=pen(theme.colors.accent, 2))
        last = max(10 * math.ceil((len(race) - 1) / 10), 20)
        self.set_ranges((0, last), (0, float(f"{1.1 * race.max():.2g}") or 1.0))

    def annotate(self, sketch: Sketch) -> None:
        growth, hovered = self._growth, self._hovered_candidate()
        assert growth
        if hovered is not None and hovered != growth.leader:
            points = [self.to_canvas(*point) for point in enumerate(growth.race[:, hovered].tolist())]
            sketch.polyline(points, theme.colors.text, 1)
        self.spots.append(Spot("race", self.inside, partial(self._about_epoch, growth.race)))

    def draw_margins(self, sketch: Sketch) -> None:
        growth, run = self._growth, self.frame.run
        assert growth
        tiles, count = candidate_tiles(growth, run.state.network, run.problem), len(growth.pool)
        room = self.area.adjusted(self.graph_area().right(), 3, -3, 0)
        caption, self._candidate_rects = 15 if count <= _MOST_CAPTIONS else 0, []
        for unit, rect in enumerate(tile_rects(count, tiles.aspect if tiles else 1, room, caption)):
            if tiles:
                tiles.draw(sketch, unit, rect)
            else:
                _draw_weights(sketch, rect, growth.pool[unit, :-1])
            if leads := unit == growth.leader:
                sketch.ring(rect, 2)
            if caption:
                below = QRectF(rect.left() - 5, rect.bottom() + 3, rect.width() + 10, 13)
                score = number(growth.race[-1, unit], 3 if rect.width() > 44 else 2)
                color = theme.colors.accent if leads else None
                sketch.text(below, score, color=color, size=11 if rect.width() > 36 else 9, bold=leads)
            self.spots.append(Spot(unit, rect, partial(_about_candidate, growth, unit)))
            self._candidate_rects.append(rect)

    def _hovered_candidate(self) -> int | None:
        assert self._growth
        for unit, rect in enumerate(self._candidate_rects[: len(self._growth.pool)]):
            if self.pointer is not None and rect.contains(self.pointer):
                return unit
        return None

    def _about_epoch(self, race: Floats, point: QPointF) -> str:
        epoch = min(max(round(self.to_data(point).x()), 0), len(race) - 1)
        return f"candidate epoch {epoch:,}\nS from {number(race[epoch].min())} to {number(race[epoch].max())}"


def _about_candidate(growth: Growth, unit: int, _: QPointF) -> str:
    kind = ACTIVATIONS[growth.activation(unit)].label
    text = f"candidate {unit + 1} ({kind}): S = {number(growth.race[-1, unit], 4)}"
    if unit == growth.leader:
        text += ", the best so far" if growth.phase == CANDIDATES and not growth.over else ", the winner"
    return text


def _draw_weights(sketch: Sketch, rect: QRectF, weights: Floats) -> None:
    """Draw a candidate's weights as bars, for inputs that make no picture."""
    shown = weights[largest_in_groups(weights, _MOST_BARS)]
    sketch.box(rect, edge=theme.colors.border)
    draw_bars(sketch, rect.adjusted(2, 0, -2, 0), shown / (np.abs(shown).max() or 1.0))
