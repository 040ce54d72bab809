"""Turns pen strokes into pixels."""

from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw

from mlpsim.data.scaling import Floats

_FINE_SIDE = 112  # the pen draws on a grid of at least this many cells a side, which are then averaged


def ink_of(strokes: Iterable[Floats], size: tuple[int, int], pen_width: float) -> Floats:
    """Return how much of each pixel a round pen covers, from 0 to 1, as [row, column].

    Each stroke is a row of x and y for each of its points. Those and the pen's width are in pixels.
    """
    factor = -(-_FINE_SIDE // min(size))
    image = Image.new("L", (size[0] * factor, size[1] * factor))
    pen, width = ImageDraw.Draw(image), max(round(pen_width * factor), 1)
    radius = (width - 1) / 2
    for stroke in strokes:
        points = stroke * factor
        pen.line(points.ravel().tolist(), 255, width)
        for x, y in points.tolist():
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), 255)
    return np.asarray(image.reduce(factor), np.float32) / np.float32(255)
