"""Pictures that come as one array, as in IDX and .npz files."""

from collections.abc import Sequence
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
    """Grows with what the file holds, so a damaged header cannot claim the memory."""
    content, wanted = bytearray(), count * kind.itemsize
    while len(content) < wanted:
        report(len(content) / wanted)
        if not (block := stream.read(min(_BLOCK, wanted - len(content)))):
            raise Unreadable("it is cut short or damaged")
        content += block
    stream.read(1)  # at its end, a compressed stream tests its checksum
    return np.frombuffer(content, kind)


def picture_size(shape: Sequence[int]) -> Size | None:
    """Width and height, if an array of this shape is a stack of pictures."""
    if len(shape) == 3 or (len(shape) == 4 and shape[3] in (1, 3, 4)):
        return shape[2], shape[1]
    return (shape[3], shape[2]) if len(shape) == 4 and shape[1] in (1, 3, 4) else None


def checked_size(title: str, count: int, own: Size, wanted: Size | None) -> Size:
    """The size to bring the pictures to, once they are known to be within the limits."""
    size = wanted or (own if 2 <= min(own) <= max(own) <= LONGEST_SIDE else USUAL_SIZE)
    check_images(title, count, size)
    check_size(count, own[0] * own[1])
    return size


def stack_dataset(
    title: str,
    stack: NDArray[Any],
    size: Size,
    settings: DataSettings,
    report: Report,
    earlier: Dataset | None = None,
) -> Dataset:
    """Examples without labels."""
    if stack.ndim == 3:
        stack = stack[..., None]
    elif stack.shape[3] not in (1, 3, 4):
        stack = np.moveaxis(stack, 1, 3)
    low, high = float(stack.min()), float(stack.max())
    if not np.isfinite(high - low):
        raise Unreadable("some of its pixels are not finite numbers")
    black, white = gray_range(low, high)
    check_images(title, len(stack), size, settings.channels)
    inputs = np.empty((len(stack), size[0] * size[1] * settings.channels), np.float32)
    color_discarded = False
    cropper = FaceCropper(settings, size, earlier) if settings.fit == "face" else None
    crops: list[Crop] = []
    step = 1 if cropper else _BLOCK // max(stack[0].size, inputs.shape[1]) + 1
    for start in range(0, len(stack), step):
        report(start / len(stack))
        block = np.asarray((stack[start : start + step].astype(float) - black) / (white - black), np.float32)
        block = _on_white(block)
        color_discarded = color_discarded or (not settings.color and has_color(block))
        if cropper:
            picture = block[0, ..., 0] if block.shape[3] == 1 else block[0]
            pictures, crop = cropper.crop(picture.tobytes(), picture.copy)
            crops.append(crop)
        elif settings.color:
            in_color = np.broadcast_to(block, (*block.shape[:3], len(COLORS)))
            pictures = fitted_in_color(in_color, size, settings.fit)
        else:
            pictures = fitted(_gray(block), size, settings.fit)
        inputs[start : start + step] = pictures.reshape(len(block), -1)
    names = [str(row + 1) for row in range(len(stack))]
    usual = black == 0 and white in (1, 255)
    notes = [] if usual else [f"In {title}, {black:g} is taken as black and {white:g} as white."]
    if color_discarded:
        notes.append(COLOR_DISCARDED)
    return Dataset(title, inputs, names, {}, image_size=size, notes=notes, crops=tuple(crops))


def _on_white(block: NDArray[np.float32]) -> NDArray[np.float32]:
    """Lay pictures that have a fourth channel, their opacity, on a white background."""
    if block.shape[3] < 4:
        return block
    return np.asarray(1 + (block[..., :3] - 1) * block[..., 3:], np.float32)


def _gray(block: NDArray[np.float32]) -> NDArray[np.float32]:
    return block[..., 0] if block.shape[3] == 1 else brightness(block)
