"""The size of a figure and of its text, as the user types them."""

import math
import re
from typing import NamedTuple

from mlpsim.errors import InputError

LABEL_SIZE = 11  # of a view's labels, in the pixels that the view is laid out in
SMALLEST = (320, 240)  # in which a view can be laid out with labels of that size
LONGEST_SIDE = 8000
TEXT_SIZES = (8, 200)
NAMED_SIZES = {"slide": "1920x1080", "half-slide": "960x1080", "page": "1800x1100", "column": "1000x800"}
_USUAL_AREA = 816 * 418  # a figure that is laid out in this area reads well however it is then scaled


class FigureSize(NamedTuple):
    """The size of a whole figure and of its labels, in pixels, or for a PDF in points."""

    width: int
    height: int
    text: float

    @property
    def scale(self) -> float:
        """The figure's pixels for each pixel that its view is laid out in."""
        return self.text / LABEL_SIZE


def parse_figure_size(size: str, text_size: str = "") -> FigureSize:
    """Read a size such as "1920x1080" or "slide". Without a text size, one is chosen that suits it."""
    width, height = _width_and_height(size)
    largest = math.floor(LABEL_SIZE * min(width / SMALLEST[0], height / SMALLEST[1]))
    if not text_size.strip():
        suitable = round(LABEL_SIZE * math.sqrt(width * height / _USUAL_AREA))
        return FigureSize(width, height, min(max(suitable, LABEL_SIZE), largest))
    low, high = TEXT_SIZES
    match = re.fullmatch(r"(\d+([.,]\d+)?)\s*(px)?", text_size.strip().lower())
    text = float(match[1].replace(",", ".")) if match else 0
    if not low <= text <= high:
        raise InputError(f"The text size must be a number of pixels from {low} to {high}, such as 24.")
    if text > largest:
        raise InputError(
            f"Text of size {text:g} leaves no room to draw in {width}x{height}. "
            f"Choose a text size of at most {largest}, or a larger figure."
        )
    return FigureSize(width, height, text)


def _width_and_height(size: str) -> tuple[int, int]:
    typed = size.strip().lower()
    match = re.fullmatch(r"(\d{1,20})\s*[x×*]\s*(\d{1,20})\s*(px)?", NAMED_SIZES.get(typed, typed))
    if not match:
        raise InputError(
            "A figure's size is its width and height in pixels, such as 1920x1080, "
            f"or one of: {', '.join(NAMED_SIZES)}."
        )
    width, height = int(match[1]), int(match[2])
    if width < SMALLEST[0] or height < SMALLEST[1]:
        raise InputError(
            f"A figure must be at least {SMALLEST[0]}x{SMALLEST[1]} pixels, and {width}x{height} is not. "
            "This is the size of the whole figure, and not that of the data's images."
        )
    if max(width, height) > LONGEST_SIDE:
        raise InputError(f"A figure's width and height can each be at most {LONGEST_SIDE:,} pixels.")
    return width, height
