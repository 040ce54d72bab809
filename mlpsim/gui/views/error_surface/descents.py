"""Plots the error of each descent, step by step."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import error_text, number
from mlpsim.gui.views.drawing.canvas import Spot
from mlpsim.gui.views.drawing.plot import Plot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, text_width
from mlpsim.gui.views.error_surface.controller import surface_for
from mlpsim.gui.views.error_surface.strokes import canvas_points, draw_track, shown_tracks

_ROW_HEIGHT, _MOST_SPOTS = 18, 50
_LOWEST, _HIGHEST = 1e-8, 30  # the axis ends at these multiples of the first error


class DescentsView(Plot):
    def prepare(self, frame: Frame) -> None:
        self.surface = surface_for(self, frame, descending=True)
        self._tracks = shown_tracks(self.surface, frame.display)
        curves = [track.errors for track in self._tracks.values()]
        errors = np.nan_to_num(np.concatenate(curves or [np.ones(1)]))
        first = max(float(errors[0]), 1e-20)
        self._low, self._high = np.clip([errors.min(), errors.max()], _LOWEST * first, _HIGHEST * first)
        self._is_log = bool(self._high > 10 * self._low)  # or a log axis would have too few ticks

    def heading(self) -> tuple[str, str]:
        return "Descents", "within the plane; the network stays as it is"

    def empty_text(self) -> str:
        if self.surface is None or not self.surface.tracks:
            return "Descending…"
        return "" if self._tracks else "Switch on Plain, Momentum or Adaptive above."

    def axis_names(self) -> tuple[str, str]:
        return "step", "training error (log scale)" if self._is_log else "training error"

    def left_axis_width(self) -> float:
        return 68 if self._is_log else 84  # errors that are close together need many digits

    def graph_area(self) -> QRectF:
        return self.area.adjusted(0, _ROW_HEIGHT * len(self._tracks) + 4, 0, 0)

    def plot(self) -> None:
        assert self.surface
        low, high = np.log10([self._low, self._high]) if self._is_log else (self._low, self._high)
        margin = max(0.04 * (high - low), 1e-3 * abs(high))
        self.left.configure(log=self._is_log)
        self.bottom.configure(whole_numbers=True)
        self.set_ranges((0, self.surface.request.steps), (low - margin, high + margin))

    def draw_margins(self, sketch: Sketch) -> None:
        assert self.surface
        settings, width = self.surface.request.stride, self.area.width()
        names = {
            "plain": f"plain, η = {number(settings.rate)}",
            "momentum": f"momentum, α = {number(settings.momentum)}",
            "adaptive": f"adaptive, κ = {number(settings.gain)}",
        }
        for row, (kind, track) in enumerate(self._tracks.items()):
            y, end = 8 + _ROW_HEIGHT * row, "diverged" if track.diverged else error_text(track.errors[-1])
            draw_track(sketch, [QPointF(2, y), QPointF(26, y)], kind)
            sketch.text(QRectF(38, y - 7, max(width - 48 - text_width(end), 0), 14), names[kind], LEFT)
            sketch.text(QRectF(0, y - 7, width - 4, 14), end, RIGHT, theme.colors.text)

    def annotate(self, sketch: Sketch) -> None:
        assert self.surface
        steps = self.surface.request.steps
        with sketch.clipped(self.inside.adjusted(-6, -3, 6, 3)):
            for kind, track in self._tracks.items():
                heights = np.clip(np.nan_to_num(track.errors), self._low, None)
                if self._is_log:
                    heights = np.log10(heights)
                points = np.column_stack([range(len(heights)), heights])
                draw_track(sketch, canvas_points(self, points), kind, gap=26)
        stride = max(steps // _MOST_SPOTS, 1)
        for step in range(0, steps + 1, stride):
            strip = self.rect_to_canvas((step - stride / 2, step + stride / 2), self.graph.viewRange()[1])
            self.spots.append(Spot(step, strip, partial(self._about, step)))
        if spot := self.spot_at(self.pointer):
            self.draw_vertical_line(sketch, spot.rect.center().x(), theme.colors.muted, 0.7)

    def _about(self, step: int, _: QPointF) -> str:
        lines = [f"step {step:,}"]
        for kind, track in self._tracks.items():
            error = error_text(track.errors[step]) if step < len(track.errors) else "diverged"
            lines.append(f"{kind}: {error}")
        return "\n".join(lines)
