"""Notices that pictures have color, so that the user can be told when it is discarded."""

import numpy as np

from mlpsim.data.readers.images.fitting import Pixels

COLOR_DISCARDED = (
    "The pictures are in color, but only their brightness is used. "
    "To use the color too, switch on Color, or give --color."
)
_VISIBLE_DIFFERENCE = 0.04  # between channels; compression tints a gray picture by less


def has_color(pixels: Pixels) -> bool:
    """Return whether any pixel is not gray. The last axis holds red, green and blue."""
    return bool(np.ptp(pixels, axis=-1).max() > _VISIBLE_DIFFERENCE)
