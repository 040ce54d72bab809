"""One image file as gray values from 0 to 1, at the size the network wants."""

import io
import re
import struct

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from mlpsim.errors import InputError

Pixels = NDArray[np.float32]

_GAP = rb"(?:\s|#[^\r\n]*+)++"
_PGM_HEADER = re.compile(rb"P([25])" + (_GAP + rb"(\d{1,9})") * 3 + rb"\s")


def read_pixels(content: bytes, size: tuple[int, int], stored: bool = False) -> Pixels:
    """Raises InputError with the reason if `content` is not an image."""
    header = _PGM_HEADER.match(content)
    gray = _pgm(header, content[header.end() :], stored) if header else _any_image(content)
    return _area_average(gray, size)


def _pgm(header: re.Match[bytes], body: bytes, stored: bool) -> Pixels:
    # Pillow hides the stored values, and is ten times slower on these when the maximum is not 255.
    kind, width, height, maximum = (int(field) for field in header.groups())
    try:
        if kind == 2:
            values = np.array(re.sub(rb"#[^\r\n]*", b"", body).split()[: width * height], np.float32)
        else:
            values = np.frombuffer(body, ">u2" if maximum > 255 else "u1", width * height).astype(np.float32)
        gray = values.reshape(height, width)
    except (ValueError, OverflowError):
        raise InputError("the image is cut short or damaged") from None
    if not (gray.size and maximum and np.isfinite(gray).all()):
        raise InputError("the image is empty or damaged")
    return _fractions(gray, 255 if stored and maximum < 256 else maximum)


def _any_image(content: bytes) -> Pixels:
    try:
        with Image.open(io.BytesIO(content)) as opened:
            image = ImageOps.exif_transpose(opened)
            if image.mode.startswith("I"):  # converting 16 bits to "L" would clip them to white
                return _fractions(image, 65535)
            if image.has_transparency_data:
                image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
            return _fractions(image.convert("L"), 255)
    except UnidentifiedImageError:
        raise InputError("it is not an image") from None
    except Image.DecompressionBombError:
        raise InputError("the image is too large") from None
    except (OSError, ValueError, SyntaxError, TypeError, EOFError, struct.error):
        raise InputError("the image is cut short or damaged") from None


def _fractions(values: ArrayLike | Image.Image, white: int) -> Pixels:
    return np.asarray(np.clip(np.asarray(values, np.float32) / white, 0, 1), np.float32)


def _area_average(gray: Pixels, size: tuple[int, int]) -> Pixels:
    if gray.shape == size[::-1]:
        return gray
    return _overlaps(size[1], gray.shape[0]) @ gray @ _overlaps(size[0], gray.shape[1]).T


def _overlaps(new: int, old: int) -> Pixels:
    """The share of each new pixel that each old one covers. Pillow's box filter rounds these to 0 or 1."""
    edges = np.linspace(0, old, new + 1)[:, None]
    covered = np.diff(np.clip(edges - np.arange(old), 0, 1), axis=0)
    return np.asarray(covered * new / old, np.float32)
