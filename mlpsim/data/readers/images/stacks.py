"""Reads pictures that come as one array, as in IDX and .npz files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import Dataset, Report, check_images, check_size
from mlpsim.data.faces.crops import Crop
from mlpsim.data.readers.file import Unreadable
from mlpsim.data.readers.images.color import COLOR_DISCARDED, has_color
from mlpsim.data.readers.images.cropping import FaceCropper
from mlpsim.data.readers.images.fitting import brightness, fitted, fitted_in_color, gray_range
from mlpsim.data.settings import COLORS, LONGEST_SIDE, USUAL_SIZE, DataSettings

Size = tuple[int, int]

_BLOCK = 2**20  # bytes or values between reports


def read_array(stream: IO[bytes], count: int, kind: np.dtype[Any], report: Report) -> NDArray[Any]:
    """Read `count` values. Memory grows with what the file holds, so a damaged header cannot claim it."""
    content, wanted = bytearray(), count * kind.itemsize
    while len(content) < wanted:
        report(len(content) / wanted)
        if not (block := stream.read(min(_BLOCK, wanted - len(content)))):
            raise Unreadable("it is cut short or damaged")
        content += block
    stream.read(1)  # at its end, a compressed stream tests its checksum
    return np.frombuffer(content, kind)


def picture_size(shape: Sequence[int]) -> Size | None:
    """Return the width and height, if an array of this shape is a stack of pictures."""
    if len(shape) == 3 or (len(shape) == 4 and shape[3] in (1, 3, 4)):
        return shape[2], shape[1]
    if len(shape) == 4 and shape[1] in (1, 3, 4):
        return shape[3], shape[2]
    return None


@dataclass(frozen=True)
class StackReader:
    """Turns stacks of pictures into examples without labels."""

    settings: DataSettings
    size: Size | None  # None leaves the pictures at their own size
    earlier: Dataset | None  # the same data as it was read before, whose faces are not sought again
    pixel_range: tuple[float, float] | None = None  # black and white; None judges them by the values

    def sized_for(self, title: str, count: int, own: Size) -> "StackReader":
        """Return the reader with the size that these pictures get. Refuse any past the limits."""
        size = self.size or USUAL_SIZE
        if self.size is None and 2 <= min(own) <= max(own) <= LONGEST_SIDE:
            size = own
        check_images(title, count, size)
        check_size(count, own[0] * own[1])
        return replace(self, size=size)

    def read(self, title: str, stack: NDArray[Any], report: Report) -> Dataset:
        settings, size = self.settings, self.size
        assert size
        if stack.ndim == 3:
            stack = stack[..., None]
        elif stack.shape[3] not in (1, 3, 4):
            stack = np.moveaxis(stack, 1, 3)
        low, high = float(stack.min()), float(stack.max())
        if not np.isfinite(high - low):
            raise Unreadable("some of its pixels are not finite numbers")
        black, white = self.pixel_range or gray_range(low, high)
        check_images(title, len(stack), size, settings.channels)
        inputs = np.empty((len(stack), size[0] * size[1] * settings.channels), np.float32)
        color_discarded = False
        cropper = FaceCropper(settings, size, self.earlier) if settings.fit == "face" else None
        crops: list[Crop] = []
        step = 1 if cropper else _BLOCK // max(stack[0].size, inputs.shape[1]) + 1
        for start in range(0, len(stack), step):
            report(start / len(stack))
            fractions = (stack[start : start + step].astype(float) - black) / (white - black)
            block = _on_white(np.asarray(fractions, np.float32))
            color_discarded = color_discarded or (not settings.color and has_color(block))
            if cropper:
                picture = block[0, ..., 0] if block.shape[3] == 1 else block[0]
                pictures, crop = cropper.crop(picture.tobytes(), picture.copy)
                crops.append(crop)
            elif settings.color:
                in_color = np.broadcast_to(block, (*block.shape[:3], len(COLORS)))
                pictures = fitted_in_color(in_color, size, settings.fit)
            else:
                gray = block[..., 0] if block.shape[3] == 1 else brightness(block)
                pictures = fitted(gray, size, settings.fit)
            inputs[start : start + step] = pictures.reshape(len(block), -1)
        notes = []
        if (black, white) not in ((0, 1), (0, 255)):
            notes.append(f"In {title}, {black:g} is taken as black and {white:g} as white.")
        if color_discarded:
            notes.append(COLOR_DISCARDED)
        names = [str(row + 1) for row in range(len(stack))]
        return Dataset(title, inputs, names, {}, image_size=size, notes=notes, crops=tuple(crops))


def _on_white(block: NDArray[np.float32]) -> NDArray[np.float32]:
    """Lay pictures that have a fourth channel, their opacity, on a white background."""
    if block.shape[3] < 4:
        return block
    return np.asarray(1 + (block[..., :3] - 1) * block[..., 3:], np.float32)
