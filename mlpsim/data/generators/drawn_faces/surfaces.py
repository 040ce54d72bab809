"""Defines surfaces as dense clouds of points, and the soft shapes that model and paint them.

x runs to the right of the picture, y up and z towards the camera, in half head heights from the middle
of the head. A `spacing` is the widest gap between points that the camera can still close.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Always float32 in practice, but NumPy's stubs lose the precision in arithmetic with Python floats.
Floats = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Surface:
    points: Floats  # [3, point]
    normals: Floats  # [3, point]
    tones: Floats  # [point], or [expression, point] for a face


def grid_surface(points: Floats, tones: Floats) -> Surface:
    """Return the surface through a [3, row, column] grid that, seen from outside, runs down and right."""
    return Surface(
        points.reshape(3, -1), grid_normals(points).reshape(3, -1), tones.reshape(*tones.shape[:-2], -1)
    )


def grid_normals(points: Floats) -> Floats:
    down, across = np.gradient(points, axis=(1, 2))
    normals = np.cross(down, across, axis=0)
    unit_normals: Floats = normals / (np.linalg.norm(normals, axis=0) + 1e-12)
    return unit_normals


def join(surfaces: Sequence[Surface]) -> Surface:
    return Surface(
        np.hstack([surface.points for surface in surfaces]),
        np.hstack([surface.normals for surface in surfaces]),
        np.hstack([surface.tones for surface in surfaces]),
    )


def vectors(x: Floats, y: Floats, z: Floats) -> Floats:
    return np.stack(np.broadcast_arrays(x, y, z))


def steps(start: float, stop: float, step: float) -> Floats:
    """Return evenly spread values, with both ends included, that are at most `step` apart."""
    return np.linspace(start, stop, max(3, math.ceil(abs(stop - start) / step) + 1), dtype=np.float32)


def unit_sphere(spacing: float) -> Floats:
    longitude = steps(-math.pi, math.pi, spacing)
    latitude = steps(1.55, -1.55, spacing)[:, None]
    return vectors(
        np.cos(latitude) * np.sin(longitude), np.sin(latitude), np.cos(latitude) * np.cos(longitude)
    )


def curve(at: Floats, knots: Sequence[float], values: Sequence[float]) -> Floats:
    """Interpolate linearly between `values` at the rising `knots`."""
    return np.asarray(np.interp(at, knots, values), dtype=np.float32)


def ramp(value: Floats, width: float) -> Floats:
    """Return a step from 0 to 1 where `value` passes zero, softened over `width`."""
    return (value / width + 0.5).clip(0, 1)


def bump(offset: Floats, radius: float | Floats) -> Floats:
    """Return a bell curve that is 1 where `offset` is zero."""
    # The cap keeps the tail clear of denormal numbers, which are very slow.
    bell: Floats = np.exp(-np.minimum(np.square(offset / radius), 20))
    return bell


def oval(x: Floats, y: Floats, half_width: float, half_height: float, softness: float = 0.4) -> Floats:
    return ramp(1 - np.sqrt(np.square(x / half_width) + np.square(y / half_height)), softness)


def paint(tones: Floats, tone: float | Floats, cover: Floats) -> Floats:
    return tones + (tone - tones) * cover
