"""Crops pictures to their faces, and judges whether photos would gain by it."""

import hashlib
import io
from collections.abc import Callable, Iterable

import numpy as np

from mlpsim.data.dataset import Dataset
from mlpsim.data.faces.crops import Crop, fixed_crops, left_out_photos
from mlpsim.data.faces.detector import as_image, cut_out, find_faces
from mlpsim.data.readers.file import Unreadable
from mlpsim.data.readers.images.fitting import Pixels, with_channels
from mlpsim.data.settings import DataSettings

_LEAST_DETAIL = 720  # pixels that are decoded along the short side, at least
_FACES_ACROSS = 10  # a face of a tenth of the short side still has a pixel for each input
_THUMBNAIL = (480, 480)
_DIGEST_LENGTH = 16
_LARGEST_PREPARED = 128  # pictures no larger, such as CMU's, were framed for learning already
_SMALL_FACE = 0.3  # as a share of the picture's area
SAMPLE = 5  # the number of photos by which a folder is judged


def detail_for(size: tuple[int, int]) -> int:
    """Return how many pixels of a photo's short side to decode, for crops of this size."""
    return max(_LEAST_DETAIL, _FACES_ACROSS * max(size))


class FaceCropper:
    """This crops the pictures of one source. It may be called from several threads.

    What is known of a photo from the `earlier` dataset is not worked out again: its faces and, unless its
    crop or the settings have changed, its inputs.
    """

    def __init__(self, settings: DataSettings, size: tuple[int, int], earlier: Dataset | None) -> None:
        self._size, self._channels = size, settings.channels
        self._read_as = f"{size[0]}x{size[1]}x{settings.channels} {settings.pixels}"
        self._fixed = fixed_crops(settings.crops)
        self._left_out = left_out_photos(settings.crops)
        pairs = zip(earlier.crops, earlier.inputs, strict=False) if earlier else ()
        self._known = {crop.photo: (crop, inputs) for crop, inputs in pairs}

    def crop(self, content: bytes, decode: Callable[[], Pixels]) -> tuple[Pixels, Crop]:
        """Return the inputs and the crop of the picture that `content` identifies and `decode` gives."""
        photo = hashlib.sha256(content).hexdigest()[:_DIGEST_LENGTH]
        if photo in self._left_out:
            raise Unreadable("it was left out by hand when the crops were fixed")
        fixed = self._fixed.get(photo)
        if photo in self._known:
            known, inputs = self._known[photo]
            crop = known._replace(fixed=fixed, read_as=self._read_as)
            if crop == known:
                return inputs, crop
            pixels = decode()
        else:
            pixels = decode()
            crop = Crop(photo, tuple(find_faces(pixels)), fixed, self._read_as, _thumbnail(pixels))
        return with_channels(cut_out(pixels, crop.box, self._size), self._channels).ravel(), crop


def hold_small_faces(sample: Iterable[Pixels]) -> bool:
    """Return whether most of SAMPLE photos hold one small face. No more are taken than decide it."""
    verdicts = []
    for pixels in sample:
        verdicts.append(_holds_one_small_face(pixels))
        if verdicts.count(verdicts[-1]) > SAMPLE / 2:
            return verdicts[-1]
    return False


def _holds_one_small_face(pixels: Pixels) -> bool:
    short, long = sorted(np.shape(pixels)[:2])
    if short <= _LARGEST_PREPARED:
        return False
    faces = find_faces(pixels)
    return len(faces) == 1 and faces[0].side ** 2 * short / long < _SMALL_FACE


def _thumbnail(pixels: Pixels) -> bytes:
    image = as_image(pixels)
    image.thumbnail(_THUMBNAIL)
    image.save(stream := io.BytesIO(), "JPEG", quality=70)
    return stream.getvalue()
