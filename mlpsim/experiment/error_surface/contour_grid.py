"""Measures a square of the plane on a grid, and cuts it into bands of error."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import Report
from mlpsim.experiment.error_surface.error_function import ErrorFunction
from mlpsim.network.activations import Floats

BANDS = 14
_HEIGHTS_SIDE = 160


class Detail(NamedTuple):
    work: float  # activations that the grid may cost
    fewest: int  # points along a side
    most: int
    pixels: int


ROUGH, FINE = Detail(6e6, 13, 41, 448), Detail(1.5e8, 33, 101, 1024)


class Extent(NamedTuple):
    """The part of the plane on show. It is square, so that downhill is at right angles to the contours."""

    u: float
    v: float
    half: float

    @classmethod
    def around(cls, points: Floats, least: float) -> "Extent":
        """Return a square around the points, in round numbers so that it seldom changes as a path grows."""
        low, high = points.min(axis=0), points.max(axis=0)
        half = 2 ** (math.ceil(3 * math.log2(max(0.68 * float((high - low).max()), least))) / 3)
        u, v = (np.round((low + high) / 2 / (half / 4)) * (half / 4)).tolist()
        return cls(u, v, half)

    def holds(self, point: tuple[float, float]) -> bool:
        return max(abs(point[0] - self.u), abs(point[1] - self.v)) <= 1.01 * self.half

    def grid(self, side: int) -> Floats:
        """Return a grid's points as [row, column], from the top left."""
        line = np.linspace(-self.half, self.half, side)
        return np.stack(np.meshgrid(self.u + line, self.v - line), axis=-1)


@dataclass(frozen=True, eq=False)
class ContourGrid:
    extent: Extent
    errors: Floats  # at the extent's grid
    levels: Floats  # the bands' edges
    picture: NDArray[np.uint8]  # each pixel's band, plus BANDS on a contour line
    heights: Floats  # the errors interpolated to a finer grid, for the view in three dimensions


@lru_cache(8)
def interpolation(points: int, pixels: int, cubic: bool) -> Floats:
    """Return the matrix that takes evenly spaced values to the pixels, by a not-a-knot spline or by lines.

    SciPy has this, but importing it holds up the window, even from another thread.
    """
    whole, ahead = np.divmod((np.arange(pixels) + 0.5) / pixels * (points - 1), 1)
    left, ahead, behind, values = whole.astype(int), ahead[:, None], 1 - ahead[:, None], np.eye(points)
    lines: Floats = behind * values[left] + ahead * values[left + 1]
    if not cubic:
        return lines
    second = np.diff(values, 2, axis=0)
    # The slope is unbroken at each inner point, and the third derivative too next to each end.
    knots = np.vstack([second + 6 * values[1:-1], second[[0, -1]]])
    bends = np.linalg.solve(knots, np.vstack([second, np.zeros((2, points))]))
    return np.asarray(lines + (behind**3 - behind) * bends[left] + (ahead**3 - ahead) * bends[left + 1])


def contour_grid_of(
    error_function: ErrorFunction, extent: Extent, detail: Detail, report: Report
) -> ContourGrid:
    side = min(max(math.isqrt(int(detail.work / error_function.work)), detail.fewest), detail.most)
    errors = error_function.errors(extent.grid(side).reshape(-1, 2), report).reshape(side, side)
    # A cubic follows a narrow valley between the points, but would ring beside a threshold's cliff.
    cliffs = any(layer.activation == "threshold" for layer in error_function.plane.network.layers)
    spread = interpolation(side, detail.pixels, cubic=not cliffs)
    finite = np.nan_to_num(errors, nan=1e100).clip(0, 1e100)
    smooth = spread @ finite @ spread.T
    low, high = float(finite.min()), float(finite.max())
    to_heights = interpolation(side, _HEIGHTS_SIDE, cubic=not cliffs)
    heights = (to_heights @ finite @ to_heights.T).clip(low, high)
    if high - low <= 1e-9 * high:
        return ContourGrid(extent, errors, np.full(BANDS + 1, low), np.zeros(smooth.shape, np.uint8), heights)
    # The bands narrow toward the bottom, as far as it takes for each to cover some ground.
    middle = min(max((float(np.median(finite)) - low) / (high - low), 1e-6), 0.5)
    levels = low + (high - low) * np.linspace(0, 1, BANDS + 1) ** min(max(math.log(middle, 0.65), 1.5), 5)
    bands = np.searchsorted(levels[1:-1], smooth).astype(np.uint8)
    lines = np.zeros(bands.shape, bool)
    lines[1:] = bands[1:] != bands[:-1]
    lines[:, 1:] |= bands[:, 1:] != bands[:, :-1]
    return ContourGrid(extent, errors, levels, np.where(lines, bands + np.uint8(BANDS), bands), heights)
