"""The descents' errors, step by step."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlpsim.experiment.error_surface.computation import SurfaceResult
from mlpsim.experiment.error_surface.descents import Stride, Track
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import error_text, number
from mlpsim.gui.views.drawing.axis import log_ticks
from mlpsim.gui.views.drawing.canvas import Canvas, Spot
from mlpsim.gui.views.drawing.sketch import LEFT, RIGHT, Sketch, text_width
from mlpsim.gui.views.error_surface.axes import BOTTOM_MARGIN, LEFT_MARGIN, draw_axes, round_ticks
from mlpsim.gui.views.error_surface.findings import survey_for
from mlpsim.gui.views.error_surface.strokes import draw_track, shown_tracks

_ROW = 18
_MOST_SPOTS = 50
_HEADROOM, _DEPTH = 30, 1e-8  # the axis ends at these multiples of the first error


class DescentsView(Canvas):
    survey: SurfaceResult | None = None

    def present(self, frame: Frame) -> None:
        super().present(frame)
        self.survey = survey_for(self, descending=True)

    def heading(self) -> tuple[str, str]:
        return "Descents", "within the plane; the network stays as it is"

    def draw(self, sketch: Sketch) -> None:
        survey, tracks = self.survey, shown_tracks(self.survey, self.frame.display)
        if survey is None or not survey.tracks:
            sketch.paragraph(self.area, "Descending…")
            return
        if not tracks:
            sketch.paragraph(self.area, "Switch on Plain, Momentum or Adaptive above.")
            return
        for row, (kind, track) in enumerate(tracks.items()):
            self._draw_key(sketch, 8 + _ROW * row, kind, track, survey.wish.stride)
        rect = self.area.adjusted(LEFT_MARGIN + 20, _ROW * len(tracks) + 12, -14, -BOTTOM_MARGIN)
        if min(rect.width(), rect.height()) >= 10:
            self._draw_curves(sketch, rect, tracks, survey.wish.steps)

    def _draw_key(self, sketch: Sketch, y: float, kind: str, track: Track, stride: Stride) -> None:
        own = {
            "plain": ("η", stride.rate),
            "momentum": ("α", stride.momentum),
            "adaptive": ("κ", stride.gain),
        }
        end, width = "diverged" if track.diverged else error_text(track.errors[-1]), self.area.width()
        draw_track(sketch, [QPointF(2, y), QPointF(26, y)], kind)
        name = f"{kind}, {own[kind][0]} = {number(own[kind][1])}"
        sketch.text(QRectF(38, y - 7, max(width - 48 - text_width(end), 0), 14), name, LEFT)
        sketch.text(QRectF(0, y - 7, width - 4, 14), end, RIGHT, theme.colors.text)

    def _draw_curves(self, sketch: Sketch, rect: QRectF, tracks: dict[str, Track], steps: int) -> None:
        errors = np.nan_to_num(np.concatenate([track.errors for track in tracks.values()]))
        first = max(float(errors[0]), 1e-20)
        low, high = np.log10(
            np.clip([errors.min(), errors.max()], _DEPTH * first, _HEADROOM * first)
        ).tolist()
        margin = max(0.04 * (high - low), 1e-3)
        low, high = low - margin, high + margin

        def x_of(step: float) -> float:
            return rect.left() + rect.width() * step / steps

        def y_of(error: float) -> float:
            share = (math.log10(max(error, _DEPTH * first)) - low) / (high - low)
            return rect.bottom() - rect.height() * min(share, 3)

        ticks = [10**tick for tick in log_ticks(low, high, rect.height())]
        if len(ticks) < 3:
            ticks = round_ticks(10**low, 10**high, 6)
        for tick in ticks:
            sketch.line(
                QPointF(rect.left(), y_of(tick)), QPointF(rect.right(), y_of(tick)), theme.colors.grid
            )
        across = {x_of(tick): number(tick) for tick in round_ticks(0, steps, rect.width() / 40)}
        up = {y_of(tick): number(tick, 4) for tick in ticks}
        draw_axes(sketch, rect.adjusted(-5, 0, 5, 0), across, up, ("step", "training error (log scale)"))
        sketch.painter.save()
        sketch.painter.setClipRect(rect.adjusted(-6, -3, 6, 3))
        for kind, track in tracks.items():
            points = [QPointF(x_of(step), y_of(error)) for step, error in enumerate(track.errors.tolist())]
            draw_track(sketch, points, kind, gap=26)
        sketch.painter.restore()
        stride = max(steps // _MOST_SPOTS, 1)
        for step in range(0, steps + 1, stride):
            strip = QRectF(x_of(step - stride / 2), rect.top(), rect.width() * stride / steps, rect.height())
            self.spots.append(Spot(step, strip, partial(_about, tracks, step)))
        if spot := self.spot_at(self.pointer):
            x = spot.rect.center().x()
            sketch.line(QPointF(x, rect.top()), QPointF(x, rect.bottom()), theme.colors.muted, 0.7)


def _about(tracks: dict[str, Track], step: int, _: QPointF) -> str:
    lines = [
        f"{kind}: {error_text(track.errors[step]) if step < len(track.errors) else 'diverged'}"
        for kind, track in tracks.items()
    ]
    return "\n".join([f"step {step:,}", *lines])
