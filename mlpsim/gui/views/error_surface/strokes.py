"""Draws each descent with its own color, dashes and shape, so that any one of them tells it apart."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPen

from mlpsim.experiment.error_surface.computation import SurfaceResult
from mlpsim.experiment.error_surface.descents import KINDS, TrialDescent
from mlpsim.experiment.view_options.display import Display
from mlpsim.gui import theme
from mlpsim.gui.icons import SHAPES, IconName, placed
from mlpsim.gui.views.drawing.plot import Plot
from mlpsim.gui.views.drawing.sketch import Sketch, square
from mlpsim.network.activations import Floats

LAST_STEP_RADIUS = 4.5
_FARTHEST = 15  # widths of the plot; Qt takes forever to dash a line that goes much further


class Stroke(NamedTuple):
    light: str
    dark: str
    dashes: tuple[float, ...]
    shape: IconName

    @property
    def color(self) -> str:
        return self.dark if theme.colors is theme.DARK else self.light


STROKES = {
    "plain": Stroke("#c8401a", "#ff9466", (), "circle"),
    "momentum": Stroke("#1459c7", "#7db4ff", (4, 1.5), "square"),
    "adaptive": Stroke("#a3179a", "#f3dc4e", (1.2, 1.2), "triangle"),
}


def shown_tracks(surface: SurfaceResult | None, display: Display) -> dict[str, TrialDescent]:
    tracks = surface.tracks if surface else {}
    return {kind: tracks[kind] for kind in KINDS if kind in tracks and getattr(display, f"{kind}_descent")}


def canvas_points(plot: Plot, points: Floats) -> list[QPointF]:
    """Return where rows of (x, y) lie on the canvas. Points far outside the plot are brought nearer."""
    ranges, inside = np.array(plot.graph.viewRange()), plot.inside
    away = (points - ranges.mean(axis=1)) / np.ptp(ranges, axis=1)
    away /= np.maximum(np.abs(away).max(axis=-1, keepdims=True) / _FARTHEST, 1)
    pixels = away * (inside.width(), -inside.height()) + (inside.center().x(), inside.center().y())
    return [QPointF(x, y) for x, y in pixels.tolist()]


def draw_line(sketch: Sketch, points: list[QPointF], color: QColor | str, width: float) -> None:
    """Draw segment by segment, which is far faster than a wide path that crosses itself."""
    sketch.painter.setPen(QPen(QColor(color), width, c=Qt.PenCapStyle.RoundCap))
    sketch.painter.drawLines([QLineF(start, end) for start, end in pairwise(points)])


def draw_track(sketch: Sketch, points: list[QPointF], kind: str, gap: float = 7) -> None:
    """Draw a descent, with a shape at each step that is `gap` or more from the last one drawn."""
    draw_stroke(sketch, points, kind)
    draw_steps(sketch, points[:-1], kind, gap)
    draw_shape(sketch, points[-1], kind, LAST_STEP_RADIUS)


def draw_stroke(sketch: Sketch, points: list[QPointF], kind: str) -> None:
    stroke = STROKES[kind]
    pen = QPen(QColor(stroke.color), 1.6, c=Qt.PenCapStyle.FlatCap)
    if stroke.dashes:
        pen.setDashPattern(list(stroke.dashes))
    sketch.painter.setPen(pen)
    sketch.painter.drawPolyline(points)


def draw_steps(sketch: Sketch, points: list[QPointF], kind: str, gap: float = 7) -> None:
    for point in spaced(points, gap):
        draw_shape(sketch, point, kind, 2.8)


def spaced(points: list[QPointF], gap: float = 7) -> list[QPointF]:
    """Return the points after the first that are `gap` or more from the last one returned."""
    kept = points[:1]
    for point in points[1:]:
        if (point - kept[-1]).manhattanLength() >= gap:
            kept.append(point)
    return kept[1:]


def draw_epochs(sketch: Sketch, points: list[QPointF]) -> None:
    for point in spaced(points):
        sketch.box(square(point, 4), theme.colors.training, radius=2)


def draw_first_weights(sketch: Sketch, center: QPointF) -> None:
    sketch.box(square(center, 7), theme.colors.card, theme.colors.training, 3.5, 1.4)


def draw_present_weights(sketch: Sketch, center: QPointF) -> None:
    sketch.box(square(center, 11), theme.colors.card, theme.colors.text, 5.5, 1.6)
    sketch.box(square(center, 4.5), theme.colors.text, radius=2.25)


def draw_descent_start(sketch: Sketch, center: QPointF) -> None:
    for way in (QPointF(4, 4), QPointF(4, -4)):
        sketch.line(center - way, center + way, theme.colors.text, 2)


def draw_shape(sketch: Sketch, center: QPointF, kind: str, radius: float) -> None:
    stroke, painter = STROKES[kind], sketch.painter
    painter.setPen(QPen(QColor(theme.colors.card), 0.7))
    painter.setBrush(QColor(stroke.color))
    painter.drawPolygon(placed(SHAPES[stroke.shape].filled, center, 2.2 * radius))
