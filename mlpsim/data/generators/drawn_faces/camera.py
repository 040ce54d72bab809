"""Turns lit surfaces into pictures.

Points land in an oversampled buffer whose integers hold depth in their high bits and brightness in their
low bits. Keeping the largest therefore keeps the nearest, which removes hidden surfaces in one pass.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.generators.drawn_faces.surfaces import Floats, Surface, bump

DepthBuffer = NDArray[np.int32]  # [shot, row, column]

# The view, in half head heights. Other picture shapes stretch it, as resizing a photograph would.
VIEW_WIDTH, VIEW_HEIGHT, VIEW_TOP = 3.47, 3.25, 1.43
OVERSAMPLING = 3
FEWEST_BUFFER_ROWS = 90
WHITE = 1023
AMBIENT, MAIN_LAMP, FILL_LAMP = 0.27, 0.58, 0.24


@dataclass(frozen=True)
class Placement:
    """This says where a surface is in each shot."""

    rotation: Floats  # [shot, 3, 3], including the zoom
    offset: Floats  # [shot, 3]


class PortraitCamera:
    def __init__(self, size: tuple[int, int]) -> None:
        width, height = size
        finest = max(height, width * VIEW_HEIGHT / VIEW_WIDTH)
        self.rows = max(FEWEST_BUFFER_ROWS, math.ceil(OVERSAMPLING * finest))
        self._cells_per_unit = self.rows / VIEW_HEIGHT
        self.columns = round(VIEW_WIDTH * self._cells_per_unit)
        # Each point covers two by two cells, so a grid this fine has no holes however it is turned.
        self.spacing = 1.4 / self._cells_per_unit
        self._shrink_rows = _shrinking_matrix(self.rows, height)
        self._shrink_columns = _shrinking_matrix(self.columns, width).T / WHITE

    def blank_buffer(self, shot_count: int) -> DepthBuffer:
        """Return an empty buffer, with a margin to catch the points that fall outside the view."""
        return np.zeros((shot_count, self.rows + 3, self.columns + 3), dtype=np.int32)

    def project(
        self, buffer: DepthBuffer, surface: Surface, tones: Floats, placement: Placement, light: Floats
    ) -> None:
        """Add `surface` to each frame of `buffer`, with `tones` for every point or [shot, point]."""
        to_cells = np.array([self._cells_per_unit, -self._cells_per_unit, 1000], dtype=np.float32)
        origin = np.array([self.columns / 2 + 1.5, VIEW_TOP * self._cells_per_unit + 1.5, 5000], np.float32)
        projected = (to_cells[:, None] * placement.rotation) @ surface.points
        projected += (origin + to_cells * placement.offset)[:, :, None]
        column, row, depth = projected.astype(np.int32).transpose(1, 0, 2)

        frames, rows, columns = buffer.shape
        cell = row.clip(0, rows - 1) * columns + column.clip(0, columns - 1)
        cell += np.arange(frames, dtype=np.int32)[:, None] * (rows * columns)
        brightness = _illumination(surface, placement, light)
        brightness *= WHITE * tones
        packed = brightness.clip(0, WHITE, out=brightness).astype(np.int32)
        packed += depth * (WHITE + 1)
        np.maximum.at(buffer.reshape(-1), cell.ravel(), packed.ravel())

    def to_pictures(self, buffer: DepthBuffer, backdrops: Floats) -> Floats:
        """Return the finished pictures, with `backdrops` showing wherever the buffer is empty."""
        taller = np.maximum(buffer[:, 1:-2], buffer[:, 2:-1])
        nearest = np.maximum(taller[:, :, 1:-2], taller[:, :, 2:-1])
        brightness = np.where(nearest > 0, (nearest & WHITE).astype(np.float32), WHITE * backdrops)
        return self._shrink_rows @ brightness @ self._shrink_columns


def _illumination(surface: Surface, placement: Placement, light: Floats) -> Floats:
    """Return the light on each point, [shot, point], from the main lamp and a weaker one at the camera."""
    rotation = placement.rotation / np.linalg.norm(placement.rotation, axis=2, keepdims=True)
    # Turning two lamps into the surface's frame is cheaper than turning all of its normals.
    lamps = np.stack([MAIN_LAMP * np.einsum("si,sij->sj", light, rotation), FILL_LAMP * rotation[:, 2]], 1)
    facing = lamps @ surface.normals
    illumination: Floats = facing.clip(0, 1, out=facing).sum(axis=1)
    illumination += AMBIENT
    return illumination


def _shrinking_matrix(cells: int, pixels: int) -> Floats:
    """Return [pixel, cell] weights that average the buffer as a slightly soft lens would."""
    cell_centres = (np.arange(cells, dtype=np.float32) + 0.5) * (pixels / cells)
    weights = bump(cell_centres - (np.arange(pixels, dtype=np.float32)[:, None] + 0.5), 0.48)
    normalized: Floats = weights / weights.sum(axis=1, keepdims=True)
    return normalized
