"""Markers that move in every frame. Copying a small picture is several times as fast as filling a shape."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

from mlpsim.data.scaling import Floats
from mlpsim.gui.views.drawing.points import PointMarker

_REACH = 10  # from a marker's middle, which holds the largest


def draw_sprites(painter: QPainter, markers: Sequence[PointMarker], places: Floats) -> None:
    """Draw the markers to the nearest half pixel, since with whole pixels a slow point would jump."""
    scale = painter.deviceTransform().m11()
    margin = math.ceil(_REACH * scale)
    pixels, halves = np.divmod(np.rint(2 * scale * places).astype(int), 2)
    painter.save()
    painter.scale(1 / scale, 1 / scale)
    corners = (pixels - margin).tolist()
    for marker, (x, y), (right, down) in zip(markers, corners, halves.tolist(), strict=True):
        painter.drawImage(x, y, _sprite(marker, scale, right, down))
    painter.restore()


@lru_cache(2048)
def _sprite(marker: PointMarker, scale: float, right: int, down: int) -> QImage:
    margin = math.ceil(_REACH * scale)
    image = QImage(2 * margin, 2 * margin, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(margin + right / 2, margin + down / 2)
        painter.scale(scale, scale)
        marker.draw(painter, 0, 0)
    return image
