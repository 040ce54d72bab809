"""Projects a surface onto the canvas, and finds what it hides.

Everything is in the coordinates of a box: x and y run from −1 to 1, and z from −HALF_HEIGHT to HALF_HEIGHT.
The projection is parallel and z stays upright, so each column of the canvas is an upright cut through it.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.scaling import Floats

HALF_HEIGHT = 0.55
HALF_DIAGONAL = math.sqrt(2)
_SIGHT_SHARES = np.linspace(0, 1, 32) ** 1.5  # the samples of a line of sight, closer together near its start
_POINTER_SAMPLES = 600
_TOLERANCE = 0.006  # a line of sight may graze the surface by this much


@dataclass(frozen=True)
class Camera:
    """The direction from which the box is seen, in degrees."""

    turn: float
    tilt: float

    def moved(self, turn: float, tilt: float) -> "Camera":
        """Return the camera moved by these angles. It stops at the side view and at the view from above."""
        return Camera((self.turn + turn + 180) % 360 - 180, min(max(self.tilt + tilt, 0), 90))

    @cached_property
    def right(self) -> Floats:
        """The direction on the floor that points to the right of the canvas."""
        return np.array([math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))])

    @cached_property
    def away(self) -> Floats:
        """The direction on the floor that points away from the viewer."""
        return np.array([-self.right[1], self.right[0]])

    @property
    def rise_of_depth(self) -> float:
        """How far a point rises on the canvas when it moves away by one unit."""
        return math.sin(math.radians(self.tilt))

    @property
    def rise_of_height(self) -> float:
        """How far a point rises on the canvas when it is lifted by one unit."""
        return math.cos(math.radians(self.tilt))

    @property
    def half_span(self) -> float:
        """Half of the height that the box can take on the canvas at this tilt, however it is turned."""
        return HALF_DIAGONAL * self.rise_of_depth + HALF_HEIGHT * self.rise_of_height

    def depths_over_floor(self, across: Floats) -> tuple[Floats, Floats]:
        """Return the depths at which each cut enters and leaves the floor. They are reversed on a miss."""
        away = np.where(np.abs(self.away) < 1e-9, 1e-9, self.away)
        start = across[:, None] * self.right
        ends = np.stack([(-1 - start) / away, (1 - start) / away])
        return ends.min(axis=0).max(axis=1), ends.max(axis=0).min(axis=1)


@dataclass(frozen=True, eq=False)
class HeightField:
    heights: Floats  # a square grid of z, whose first row is at y = 1 and whose first column is at x = −1

    @cached_property
    def _flat(self) -> NDArray[np.float32]:
        return np.asarray(self.heights, np.float32).ravel()

    def at(self, x: Floats, y: Floats) -> Floats:
        """Return the heights at these places, by bilinear interpolation."""
        side = len(self.heights)
        half, last = (side - 1) / 2, side - 1.001
        column = np.clip(np.asarray(x, np.float32) * half + half, 0, last)
        row = np.clip(half - np.asarray(y, np.float32) * half, 0, last)
        left, top = np.floor(column), np.floor(row)
        index = (top * side + left).astype(np.intp)
        column -= left
        upper, lower = self._flat.take(index), self._flat[side:].take(index)
        upper += column * (self._flat[1:].take(index) - upper)
        lower += column * (self._flat[side + 1 :].take(index) - lower)
        return np.asarray(upper + (row - top) * (lower - upper))

    def lifted(self, places: Floats) -> Floats:
        """Return the points of the surface above rows of (x, y)."""
        return np.column_stack([places, self.at(places[:, 0], places[:, 1])])


class ScreenProjection(NamedTuple):
    """A surface as one camera shows it on the canvas."""

    field: HeightField
    camera: Camera
    center: tuple[float, float]  # of the box, on the canvas
    scale: float  # pixels for a unit of the box

    def to_canvas(self, points: Floats) -> Floats:
        """Return the canvas coordinates of rows of (x, y, z)."""
        camera, floor = self.camera, points[:, :2]
        up = floor @ camera.away * camera.rise_of_depth + points[:, 2] * camera.rise_of_height
        return np.asarray(self.center + self.scale * np.column_stack([floor @ camera.right, -up]))

    def sees(self, points: Floats) -> NDArray[np.bool_]:
        """Return for rows of (x, y, z) whether each is over the floor, and not hidden by the surface.

        A point is hidden if its line of sight runs both above and below the surface.
        """
        camera, floor = self.camera, points[:, :2]
        nearest, _ = camera.depths_over_floor(floor @ camera.right)
        way_out = np.clip(floor @ camera.away - nearest, 0, 2 * HALF_DIAGONAL)
        toward = way_out[:, None] * _SIGHT_SHARES
        surface = self.field.at(
            floor[:, :1] - toward * camera.away[0], floor[:, 1:] - toward * camera.away[1]
        )
        clearance = toward * camera.rise_of_depth + (points[:, 2:] - surface) * camera.rise_of_height
        is_hidden = (clearance.max(axis=1) > _TOLERANCE) & (clearance.min(axis=1) < -_TOLERANCE)
        return np.asarray(~is_hidden & (np.abs(floor).max(axis=1) <= 1.001))

    def place_under(self, x: float, y: float) -> Floats | None:
        """Return the (x, y) of the surface that shows at this place of the canvas, or None beside it."""
        across = (x - self.center[0]) / self.scale
        nearest, farthest = self.camera.depths_over_floor(np.array([across]))
        if nearest[0] >= farthest[0]:
            return None
        depths = np.linspace(nearest[0], farthest[0], _POINTER_SAMPLES)
        places = across * self.camera.right + depths[:, None] * self.camera.away
        offsets = self.to_canvas(self.field.lifted(places))[:, 1] - y
        crossings = np.flatnonzero(np.diff(offsets > 0))
        if not len(crossings):
            return None
        first = crossings[0]
        share = offsets[first] / (offsets[first] - offsets[first + 1])
        return np.asarray(places[first] + share * (places[first + 1] - places[first]))
