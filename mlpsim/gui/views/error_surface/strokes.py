"""How each descent is drawn: by color, dashes and a shape, so that any one of them tells it apart."""

from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPen

from mlpsim.experiment.error_surface.computation import SurfaceResult
from mlpsim.experiment.error_surface.descents import KINDS, Track
from mlpsim.experiment.view_options.display import Display
from mlpsim.gui import theme
from mlpsim.gui.icons import SHAPES, IconName, placed
from mlpsim.gui.views.drawing.sketch import Sketch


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


def shown_tracks(survey: SurfaceResult | None, display: Display) -> dict[str, Track]:
    tracks = survey.tracks if survey else {}
    return {kind: tracks[kind] for kind in KINDS if kind in tracks and getattr(display, f"{kind}_descent")}


def draw_line(sketch: Sketch, points: list[QPointF], color: QColor | str, width: float) -> None:
    """Segment by segment, which is far faster than a wide path that crosses itself."""
    sketch.painter.setPen(QPen(QColor(color), width, c=Qt.PenCapStyle.RoundCap))
    sketch.painter.drawLines([QLineF(start, end) for start, end in pairwise(points)])


def draw_track(sketch: Sketch, points: list[QPointF], kind: str, gap: float = 7) -> None:
    """A shape stands at each step that is `gap` or more from the last one drawn."""
    stroke = STROKES[kind]
    pen = QPen(QColor(stroke.color), 1.6, c=Qt.PenCapStyle.FlatCap)
    if stroke.dashes:
        pen.setDashPattern(list(stroke.dashes))
    sketch.painter.setPen(pen)
    sketch.painter.drawPolyline(points)
    last = points[0]
    for point in points[1:-1]:
        if (point - last).manhattanLength() >= gap:
            draw_shape(sketch, point, kind, 2.8)
            last = point
    draw_shape(sketch, points[-1], kind, 4.5)


def draw_shape(sketch: Sketch, center: QPointF, kind: str, radius: float) -> None:
    stroke, painter = STROKES[kind], sketch.painter
    painter.setPen(QPen(QColor(theme.colors.card), 0.7))
    painter.setBrush(QColor(stroke.color))
    painter.drawPolygon(placed(SHAPES[stroke.shape].filled, center, 2.2 * radius))
