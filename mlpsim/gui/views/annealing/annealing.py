"""Annealing by epoch, in three strips: the temperature, the steps accepted, and the walk's error."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen

from mlpsim.gui import theme
from mlpsim.gui.numbers import number
from mlpsim.gui.views.drawing.axis import log_ticks
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, text_width
from mlpsim.learning.annealing import memory
from mlpsim.learning.annealing.method import warning
from mlpsim.network.activations import Floats

_MARGIN, _TITLE, _FOOT = 48, 21, 20


class _AnnealingCurve(NamedTuple):
    name: str
    values: Floats
    color: str
    width: float = 1.2


class _Strip(NamedTuple):
    title: str
    lines: list[_AnnealingCurve]
    low: float
    high: float
    ticks: Callable[[float], dict[float, str]]  # their labels, for a strip this high


class AnnealingView(Canvas):
    throttle_redraw = True

    def heading(self) -> tuple[str, str]:
        return "Annealing", "the colder, the fewer steps uphill"

    def draw(self, sketch: Sketch) -> None:
        run, area = self.frame.run, self.area
        if run.method.views != "annealing":
            sketch.paragraph(area, "Only annealing has a temperature. Choose it as the method.")
            return
        trace = memory.trace(run.state)
        if not len(trace):
            text = "Press Train. Each epoch tries random steps, and accepts fewer bad ones as it cools."
            sketch.paragraph(area.adjusted(20, 0, -20, 0), f"{text}\n\n{warning(run.state)}".strip())
            return
        planned = min(run.experiment.epochs, run.experiment.backprop_after or run.experiment.epochs)
        last = max(planned, int(trace[-1, 0]))
        whole = area.adjusted(_MARGIN, 0, -8, -_FOOT)
        xs = whole.left() + whole.width() * trace[:, 0] / last
        pitch = whole.height() / 3
        for place, strip in enumerate(self._strips(trace, last)):
            rect = QRectF(whole.left(), place * pitch + _TITLE, whole.width(), max(pitch - _TITLE - 4, 1))
            _draw_strip(sketch, rect, strip, xs)
        foot = QRectF(whole.left(), whole.bottom() + 2, whole.width(), 14)
        sketch.text(foot, "0", LEFT)
        sketch.text(foot, "epoch")
        sketch.text(foot, f"{last:,}", RIGHT)

        def nearest(point: QPointF) -> int:
            return int(np.abs(xs - point.x()).argmin())

        if self.pointer is not None and whole.contains(self.pointer):
            x = float(xs[nearest(self.pointer)])
            sketch.line(QPointF(x, _TITLE), QPointF(x, whole.bottom()), theme.colors.muted, 0.8)
        for tenth in range(10):  # stops for the arrow keys
            part = QRectF(whole.left() + tenth * whole.width() / 10, 0, whole.width() / 10, whole.height())
            self.spots.append(
                Spot(tenth, part, lambda at: _about(memory.AnnealingStatus(*trace[nearest(at)])))
            )

    def _strips(self, trace: Floats, last: int) -> list[_Strip]:
        colors, (epochs, heat, accepted, uphill, walker, best) = theme.colors, trace.T
        logs = np.log10(heat)
        # Room for the cooling to come keeps the axis still while the run goes on.
        to_come = max((last - epochs[-1]) * math.log10(self.frame.run.experiment.cooling), -12)
        low, high = float(min(logs.min(), logs[-1] + to_come)) - 0.2, float(logs.max()) + 0.2
        top = float(f"{1.05 * max(walker.max(), best.max()):.2g}") or 1.0
        faint = theme.flattened(theme.faded(colors.muted, 0.65))
        return [
            _Strip(
                f"temperature {number(heat[-1], 2)}",
                [_AnnealingCurve("", logs, colors.accent, 2)],
                low,
                high,
                lambda height: {
                    tick: number(10**tick, 2) for tick in log_ticks(low, high, height) or [float(logs[0])]
                },
            ),
            _Strip(
                "steps accepted",
                [
                    _AnnealingCurve("all", accepted, faint),
                    _AnnealingCurve("uphill", uphill, colors.accent, 1.6),
                ],
                0,
                1,
                lambda _: {0: "0", 1: "100%"},
            ),
            _Strip(
                "training error",
                [_AnnealingCurve("walk", walker, faint), _AnnealingCurve("best", best, colors.training, 2)],
                0,
                top,
                lambda _: {0: "0", top: number(top, 2)},
            ),
        ]


def _draw_strip(sketch: Sketch, rect: QRectF, strip: _Strip, xs: Floats) -> None:
    stretch = rect.height() / (strip.high - strip.low)
    for tick, label in strip.ticks(rect.height()).items():
        y = rect.bottom() - (tick - strip.low) * stretch
        sketch.line(QPointF(rect.left(), y), QPointF(rect.right(), y), theme.colors.grid)
        sketch.text(QRectF(0, y - 7, rect.left() - 5, 14), label, RIGHT, size=10)
    title = QRectF(rect.left(), rect.top() - 17, rect.width(), 14)
    sketch.text(title, strip.title, LEFT, theme.colors.text)
    x = title.left() + text_width(strip.title) + 12
    for line in strip.lines:
        ys = rect.bottom() - (line.values - strip.low) * stretch
        points = list(map(QPointF, xs.tolist(), ys.tolist()))
        sketch.painter.setPen(
            QPen(QColor(line.color), line.width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap)
        )
        # Stroking a long, jagged path as a whole is far slower.
        sketch.painter.drawLines(list(map(QLineF, points, [*points[1:], points[-1] + QPointF(0.5, 0)])))
        if line.name:
            y = title.center().y()
            sketch.line(QPointF(x, y), QPointF(x + 12, y), line.color, line.width + 0.4)
            sketch.text(QRectF(x + 16, title.top(), 60, 14), line.name, LEFT)
            x += text_width(line.name) + 25


def _about(reading: memory.AnnealingStatus) -> str:
    return (
        f"epoch {reading.epoch:,.0f}: temperature {number(reading.temperature)}\n"
        f"{reading.accepted:.0%} of the steps accepted, {reading.uphill:.0%} uphill\n"
        f"error {number(reading.walker_error)}, best so far {number(reading.best_error)}"
    )
