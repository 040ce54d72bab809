"""Draws a lit surface into pixels, by the floating-horizon method.

Each column of pixels is a cut through the surface, which is followed from near to far. A sample shows its
upper side where it rises above all nearer ones, and its underside where it sinks below them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from mlpsim.gui import theme
from mlpsim.gui.views.relief.geometry import ScreenProjection

_FORMAT = QImage.Format.Format_ARGB32_Premultiplied
_LIGHT_FROM_LEFT, _LIGHT_FROM_FRONT, _LIGHT_FROM_ABOVE = 0.62, 0.25, 0.74


class RasterDetail(NamedTuple):
    most_columns: int
    samples: int  # along each cut
    texture_side: int
    columns_per_pixel: int  # more than one smooths the outline


MOVING, STILL = RasterDetail(520, 160, 256, 1), RasterDetail(1700, 520, 900, 2)


def surface_image(
    projection: ScreenProjection, colors: QImage, rect: QRectF, zoom: float, detail: RasterDetail
) -> QImage:
    """Return the part of the canvas within `rect`, which is transparent beside the surface.

    `colors` is the surface as seen from above, and `zoom` is the device's pixels for one of the canvas.
    """
    camera = projection.camera
    columns = max(min(round(rect.width() * zoom * detail.columns_per_pixel), detail.most_columns), 1)
    rows = max(min(round(columns * rect.height() / rect.width()), detail.most_columns), 1)
    on_canvas = rect.left() + (np.arange(columns) + 0.5) * rect.width() / columns
    across = (on_canvas - projection.center[0]) / projection.scale
    nearest, farthest = np.clip(camera.depths_over_floor(across), -2, 2).astype(np.float32)
    shares = np.linspace(0, 1, detail.samples, dtype=np.float32)
    depths = nearest[:, None] + np.maximum(farthest - nearest, 0)[:, None] * shares
    x, y = (
        (across * right).astype(np.float32)[:, None] + depths * away
        for right, away in zip(camera.right.tolist(), camera.away.tolist(), strict=True)
    )
    up = depths * camera.rise_of_depth + projection.field.at(x, y) * camera.rise_of_height
    rows_per_pixel = rows / rect.height()
    middle_row = (projection.center[1] - rect.top()) * rows_per_pixel + 0.5
    sample_rows = np.clip(middle_row - up * (projection.scale * rows_per_pixel), 0, rows).astype(np.int32)

    side = detail.texture_side
    texture_column = np.clip((x + 1) * (side / 2), 0, side - 1).astype(np.int32)
    texture_row = np.clip((1 - y) * (side / 2), 0, side - 1).astype(np.int32)
    sample_colors = _lit_texture(projection, colors, side).take(texture_row * side + texture_column)
    pixels = np.ascontiguousarray(_filled_columns(sample_rows, sample_colors, rows).T)
    return QImage(pixels.data, columns, rows, 4 * columns, _FORMAT).copy()


def _filled_columns(
    sample_rows: NDArray[np.int32], colors: NDArray[np.uint32], rows: int
) -> NDArray[np.uint32]:
    """Return the pixels as [column, row], given each sample's row and color as [column, near to far]."""
    upper_horizon = np.minimum.accumulate(sample_rows, axis=1)
    lower_horizon = np.maximum.accumulate(sample_rows, axis=1)
    # Undersides usually show only at the near end, so the samples beyond the last of them are left out.
    sinking = np.flatnonzero((lower_horizon[:, 1:] != lower_horizon[:, :-1]).any(axis=0))
    below = slice(1, sinking.max(initial=0) + 2)
    margin = np.zeros((len(colors), 1), np.int32)
    # From the top, a column has background, upper sides from far to near, undersides, and background again.
    edges = np.hstack([margin, upper_horizon[:, ::-1], lower_horizon[:, below], margin + rows])
    undersides = ((colors[:, below] >> 1) & 0x7F7F7F) + np.uint32(0xFF242628)  # darker and grayer
    background = margin.view(np.uint32)
    fills = np.hstack([background, colors[:, :0:-1], undersides, background])
    return np.repeat(fills.ravel(), np.diff(edges, axis=1).ravel()).reshape(len(colors), rows)


def _lit_texture(projection: ScreenProjection, colors: QImage, side: int) -> NDArray[np.uint32]:
    """Return the colors with light and shade on them, row after row. The light moves with the viewer."""
    heights, camera = projection.field.heights, projection.camera
    slope_down_rows, slope_x = np.gradient(heights, 2 / (len(heights) - 1))
    light_x, light_y = -_LIGHT_FROM_LEFT * camera.right - _LIGHT_FROM_FRONT * camera.away
    facing = _LIGHT_FROM_ABOVE - slope_x * light_x + slope_down_rows * light_y
    brighter = facing / np.sqrt(1 + slope_x**2 + slope_down_rows**2) - _LIGHT_FROM_ABOVE  # than level ground
    # Level ground must differ from the card, and on a dark card it needs brightness to lose in the shade.
    brighter = 0.5 * brighter + (0.16 if theme.colors is theme.DARK else -0.08)
    opacity = (255 * np.clip(np.abs(brighter), 0, 0.6)).astype(np.uint32)
    veil = np.where(brighter > 0, opacity * np.uint32(0x01010101), opacity << 24)  # of white or of black
    texture = colors.scaled(side, side, mode=Qt.TransformationMode.SmoothTransformation).convertToFormat(
        _FORMAT
    )
    with QPainter(texture) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(texture.rect(), QImage(veil.data, len(veil), len(veil), 4 * len(veil), _FORMAT))
    return np.frombuffer(texture.constBits(), np.uint32).copy()
