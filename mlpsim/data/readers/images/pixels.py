"""Reads one image file as gray or color values from 0 to 1, at the size that the network needs."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageOps, UnidentifiedImageError

from mlpsim.data.readers import file_formats  # noqa: F401  # which teaches Pillow to read HEIC
from mlpsim.data.readers.file import Unreadable
from mlpsim.data.readers.images.fitting import Pixels, fitted, fitted_in_color, gray_range, with_channels
from mlpsim.data.settings import COLORS, Fit

_GAP = rb"(?:\s|#[^\r\n]*+)++"
_PGM_HEADER = re.compile(rb"P([25])" + (_GAP + rb"(\d{1,9})") * 3 + rb"\s")
_DETAIL = 4  # decoded pixels along each final one, at least, so that averaging stays accurate
_LEAST_REDUCED_SIDE = 720  # reducing a smaller picture would save too little to be worth its rounding


def read_pixels(
    content: bytes, size: tuple[int, int], stored: bool = False, fit: Fit = "stretch", color: bool = False
) -> Pixels:
    """Return the picture as [row, column], or with `color` as [row, column, channel].

    Raises Unreadable with the reason if `content` is not an image.
    """
    pixels = decode(content, _DETAIL * max(size), stored, color)
    if pixels.ndim == 3:
        return fitted_in_color(pixels, size, fit)
    return with_channels(fitted(pixels, size, fit), len(COLORS) if color else 1)


def decode(content: bytes, detail: int, stored: bool = False, color: bool = False) -> Pixels:
    """Return the whole picture upright. A large one is reduced, to a short side of at least `detail` pixels.

    It has channels only if `color` is asked for and the file has them.
    """
    header = _PGM_HEADER.match(content)
    if header:
        return _decode_pgm(header, content[header.end() :], stored)
    return _decode_with_pillow(content, detail, color)


def check_image(stream: IO[bytes]) -> None:
    """Raise Unreadable unless the stream starts as an image does."""
    with _opened(stream):
        pass


def _decode_pgm(header: re.Match[bytes], body: bytes, stored: bool) -> Pixels:
    # Pillow hides the stored values, and is ten times slower on these when the maximum is not 255.
    kind, width, height, maximum = (int(field) for field in header.groups())
    try:
        if kind == 2:
            words = re.sub(rb"#[^\r\n]*", b"", body).split()[: width * height]
            with np.errstate(over="ignore"):
                values = np.array(words, np.float32)
        else:
            values = np.frombuffer(body, ">u2" if maximum > 255 else "u1", width * height).astype(np.float32)
        gray = values.reshape(height, width)
    except (ValueError, OverflowError):
        raise Unreadable("the image is cut short or damaged") from None
    if not (gray.size and maximum and np.isfinite(gray).all()):
        raise Unreadable("the image is empty or damaged")
    return _fractions(gray, 255 if stored and maximum < 256 else maximum)


@contextmanager
def _opened(stream: IO[bytes]) -> Iterator[Image.Image]:
    try:
        with Image.open(stream) as image:
            yield image
    except UnidentifiedImageError:
        raise Unreadable("it is not an image") from None
    except (Image.DecompressionBombError, MemoryError):
        raise Unreadable("the image is too large") from None
    except Exception:  # each of Pillow's decoders fails in its own way
        raise Unreadable("the image is cut short or damaged") from None


def _decode_with_pillow(content: bytes, detail: int, color: bool) -> Pixels:
    with _opened(io.BytesIO(content)) as image:
        mode = "RGB" if color and image.mode not in ("1", "L") else "L"
        image.draft(mode, (detail, detail))  # a JPEG is then decoded at as little as 1/8 scale
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith(("I", "F")):  # converting these to "L" would clip them
            return _high_precision_gray(image)
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        if image.mode == "LAB" and not color:
            return _fractions(image.getchannel("L"), 255)
        factor = max(min(image.size) // max(detail, _LEAST_REDUCED_SIDE), 1)
        return _fractions(image.convert(mode).reduce(factor), 255)


def _high_precision_gray(image: Image.Image) -> Pixels:
    values = np.nan_to_num(np.asarray(image), posinf=0, neginf=0).astype(np.float64)
    black, white = (0, 65535) if image.mode.startswith("I;16") else gray_range(values.min(), values.max())
    if "transparency" in image.info:
        values[values == image.info["transparency"]] = white
    return _fractions((values - black) / (white - black), 1)


def _fractions(values: ArrayLike | Image.Image, white: int) -> Pixels:
    return np.asarray(np.clip(np.asarray(values, np.float32) / white, 0, 1), np.float32)
