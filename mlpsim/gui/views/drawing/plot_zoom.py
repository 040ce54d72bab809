"""Zooms a plot by narrowing the ranges of its axes."""

from typing import Literal, Protocol

from PySide6.QtCore import QPointF, QRectF

from mlpsim.gui.views.drawing.axis import Axis
from mlpsim.gui.views.drawing.zoom import LEAST_FACTOR, SizedView, Zoom, step_into

Range = tuple[float, float]
_MOST_FACTOR = 1000


class PlottedView(SizedView, Protocol):
    """What `PlotZoom` needs of a Plot."""

    left: Axis
    bottom: Axis
    whole_ranges: tuple[Range, Range]
    zoom_axes: Literal["x", "y", "xy"]

    @property
    def inside(self) -> QRectF: ...
    def graph_area(self) -> QRectF: ...
    def empty_text(self) -> str: ...
    def to_data(self, point: QPointF) -> QPointF: ...
    def to_canvas(self, x: float, y: float) -> QPointF: ...
    def shows_tooltip_at(self, point: QPointF) -> bool: ...
    def follow_zoom(self) -> None: ...


class PlotZoom(Zoom):
    """Holds the chosen ranges in the data's own units, so they stand still while the data change."""

    def __init__(self, plot: PlottedView) -> None:
        super().__init__(plot)
        self._plot = plot
        self._chosen: dict[str, Range] = {}  # by axis, "x" or "y"

    @property
    def ranges(self) -> tuple[Range, Range]:
        """The ends of the bottom and the left axis as they are shown."""
        return self._shown("x"), self._shown("y")

    @property
    def factor(self) -> float:
        factors = [_span(self._whole(axis)) / _span(ends) for axis, ends in self._chosen.items()]
        return max(factors, default=1.0)

    @property
    def is_active(self) -> bool:
        return bool(self._chosen)

    @property
    def viewport(self) -> QRectF:
        return self._plot.inside

    def zoom_by(self, factor: float, anchor: QPointF) -> None:
        if self._plot.empty_text():
            return
        place, axes = self._plot.to_data(anchor), self._axes_at(anchor)
        chosen = {axis: self._shown(axis) for axis in self._plot.zoom_axes}
        for axis in axes:
            chosen[axis] = self._scaled(axis, factor, place.x() if axis == "x" else place.y())
        if all(_span(ends) * LEAST_FACTOR >= _span(self._whole(axis)) for axis, ends in chosen.items()):
            chosen = {}
        self._chosen = chosen
        self._plot.follow_zoom()

    def pan_by(self, step: QPointF) -> None:
        shift = self._plot.to_data(QPointF()) - self._plot.to_data(step)
        for axis, (low, high) in self._chosen.items():
            self._chosen[axis] = self._placed(
                axis, low + (shift.x() if axis == "x" else shift.y()), high - low
            )
        self._plot.follow_zoom()

    def reveal(self, point: QPointF) -> QPointF:
        plot = self._plot
        if plot.shows_tooltip_at(point):
            return point
        place = plot.to_data(point)
        self.pan_by(step_into(plot.inside, point))
        return plot.to_canvas(place.x(), place.y())

    def reset(self) -> None:
        self._chosen = {}

    def _whole(self, axis: str) -> Range:
        return self._plot.whole_ranges["xy".index(axis)]

    def _shown(self, axis: str) -> Range:
        return self._chosen.get(axis, self._whole(axis))

    def _axes_at(self, anchor: QPointF) -> str:
        """Return the axes to zoom. Over the labels of one axis, that is the only one."""
        inside, axes = self._plot.inside, self._plot.zoom_axes
        if axes == "xy" and self._plot.graph_area().contains(anchor):
            if anchor.y() > inside.bottom():
                return "x"
            if anchor.x() < inside.left():
                return "y"
        return axes

    def _scaled(self, axis: str, factor: float, fixed: float) -> Range:
        """Return the axis's ends after zooming around the value `fixed`."""
        (low, high), whole = self._shown(axis), _span(self._whole(axis))
        ticks = self._plot.bottom if axis == "x" else self._plot.left
        span = min(max((high - low) / factor, whole / _MOST_FACTOR, ticks.least_span), whole)
        if span <= 0:
            return low, high
        fixed = min(max(fixed, low), high)
        if span == whole:
            return self._whole(axis)
        return self._placed(axis, fixed - (fixed - low) * span / (high - low), span)

    def _placed(self, axis: str, low: float, span: float) -> Range:
        """Return a range of this span that begins near `low`, and strays no farther from the data."""
        ends = *self._whole(axis), *self._shown(axis)
        low = max(min(low, max(ends) - span), min(ends))
        return low, low + span


def _span(ends: Range) -> float:
    return ends[1] - ends[0] or 1e-30
