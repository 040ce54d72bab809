"""The candidates' race: each one's score S by epoch, beside its picture."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.cascade.phases import growth_of
from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.cascade.bars import draw_bars, strongest
from mlpsim.gui.views.cascade.portraits import candidate_portraits
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import RIGHT, Sketch, text_width
from mlpsim.learning.cascade.growth import CANDIDATES, Growth
from mlpsim.network.activations import ACTIVATIONS, Floats

_CAPTION = 15
_MOST_BARS = 24


class PoolView(Canvas):
    def heading(self) -> tuple[str, str]:
        growth, caption = growth_of(self.frame.run), "score S"
        if growth and len(growth.pool):
            racing = growth.phase == CANDIDATES
            caption += (
                f" in the race for h{growth.units + 1}"
                if racing
                else f" in the race that h{growth.units} won"
            )
        return "Candidate pool", caption

    def draw(self, sketch: Sketch) -> None:
        growth = growth_of(self.frame.run)
        if growth is None:
            sketch.paragraph(self.area, "Only cascade correlation has a candidate pool.")
        elif not len(growth.pool):
            text = "When the outputs stall, candidates race here to follow the remaining error."
            solved = self.frame.run.stop_reason == "solved"
            sketch.paragraph(self.area.adjusted(20, 0, -20, 0), "No new unit was needed." if solved else text)
        else:
            left = self._draw_candidates(sketch, growth)
            self._draw_race(sketch, growth, QRectF(0, 0, left - 14, self.area.height()))

    def _draw_race(self, sketch: Sketch, growth: Growth, room: QRectF) -> None:
        race, colors = growth.race, theme.colors
        top = 1.06 * float(race.max()) or 1.0
        power = 10 ** math.floor(math.log10(top))
        tick = top // power * power
        plot = room.adjusted(text_width(number(tick)) + 6, 4, 0, -32)
        last = max(10 * math.ceil((len(race) - 1) / 10), 20)
        xs = (plot.left() + plot.width() * np.arange(len(race)) / last).tolist()
        for level in (0, tick):
            y = plot.bottom() - plot.height() * level / top
            sketch.line(QPointF(plot.left(), y), QPointF(plot.right(), y), colors.grid)
            sketch.text(QRectF(0, y - 7, plot.left() - 5, 14), number(level), RIGHT)
        for epoch, x in ((0, plot.left()), (last, plot.right())):
            sketch.text(QRectF(x - 20, plot.bottom() + 3, 40, 14), f"{epoch:,}")
        sketch.text(QRectF(plot.left() - 10, room.bottom() - 15, plot.width() + 20, 14), "candidate epoch")
        pointed = spot.name if (spot := self.spot_at(self.pointer)) else None
        for unit in sorted(range(race.shape[1]), key=lambda unit: (unit == pointed, unit == growth.leader)):
            ys = (plot.bottom() - plot.height() * race[:, unit] / top).tolist()
            faint = colors.text if unit == pointed else theme.flattened(theme.faded(colors.muted, 0.45))
            leads = unit == growth.leader
            points = [QPointF(x, y) for x, y in zip(xs, ys, strict=True)][:: len(xs) // 300 + 1]
            sketch.polyline(points, colors.accent if leads else faint, 2 if leads else 1)

        def about(point: QPointF) -> str:
            epoch = min(max(round((point.x() - plot.left()) / plot.width() * last), 0), len(race) - 1)
            scores = race[epoch]
            return f"candidate epoch {epoch:,}\nS from {number(scores.min())} to {number(scores.max())}"

        self.spots.append(Spot("race", plot, about))

    def _draw_candidates(self, sketch: Sketch, growth: Growth) -> float:
        """Returns where they begin."""
        tiles = candidate_portraits(growth, self.frame.run.state.network, self.frame.problem)
        count, aspect, area = (
            len(growth.pool),
            tiles.aspect if tiles else 1.0,
            self.area.adjusted(0, 3, -3, 0),
        )
        caption = _CAPTION if count <= 16 else 0

        def side(across: int) -> float:
            tall = area.height() / math.ceil(count / across) - caption - 4
            return min(0.56 * area.width() / across - 6, tall * aspect, 96)

        across = max(range(1, count + 1), key=lambda across: (round(side(across)), -across))
        width = max(side(across), 2)
        pitch = width / aspect + caption + 4
        left = area.right() - across * (width + 6) + 6
        top = area.center().y() - pitch * math.ceil(count / across) / 2
        for unit in range(count):
            rect = QRectF(
                left + unit % across * (width + 6), top + unit // across * pitch, width, width / aspect
            )
            if tiles:
                tiles.draw(sketch, unit, rect)
            else:
                _draw_weights(sketch, rect, growth.pool[unit, :-1])
            leads, color = unit == growth.leader, theme.colors.accent
            if leads:
                sketch.ring(rect, 2)
            if caption:
                below = QRectF(rect.left() - 5, rect.bottom() + 3, width + 10, 13)
                score = number(growth.race[-1, unit], 3 if width > 44 else 2)
                sketch.text(
                    below, score, color=color if leads else None, size=11 if width > 36 else 9, bold=leads
                )
            self.spots.append(Spot(unit, rect, partial(_about, growth, unit)))
        return left


def _about(growth: Growth, unit: int, _: QPointF) -> str:
    kind = ACTIVATIONS[growth.activation(unit)].label
    standing = ", in the lead" if growth.phase == CANDIDATES and not growth.over else ", the winner"
    return f"candidate {unit + 1} ({kind}): S = {number(growth.race[-1, unit], 4)}" + standing * (
        unit == growth.leader
    )


def _draw_weights(sketch: Sketch, rect: QRectF, weights: Floats) -> None:
    """Its weights, where the inputs make no picture. Of many, each bar is the largest of some."""
    shown = weights[strongest(weights, _MOST_BARS)]
    sketch.box(rect, edge=theme.colors.border)
    draw_bars(sketch, rect.adjusted(2, 0, -2, 0), shown / (np.abs(shown).max() or 1.0))
