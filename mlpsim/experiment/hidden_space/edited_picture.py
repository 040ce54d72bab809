"""A picture with what the user has done to it: paint, a shift, mirroring and a perturbation."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from mlpsim.data.scaling import Floats
from mlpsim.experiment.hidden_space.drawing import Drawing

_INKS = {"dark": 0.0, "light": 1.0, "erase": np.nan}
_WIDTHS = {"fine": 0.0, "medium": 0.1, "broad": 0.2}  # of the picture's width


@dataclass(frozen=True, eq=False)
class EditedPicture:
    """The edits are kept apart from the picture, so that erasing, or shifting back, loses nothing."""

    picture: Floats  # [row, column], or [row, column, channel]
    paint: Floats  # NaN where there is none; a picture wider on each side, and it moves with the picture
    right: int = 0
    down: int = 0
    mirrored: bool = False
    drawing: Drawing | None = None  # what `picture` was made from, unless it is an example
    signs: Floats | None = None  # of an adversarial perturbation, in one row; it is added last
    step: float = 0.0

    @classmethod
    def of(cls, picture: Floats) -> "EditedPicture":
        height, width, *channels = picture.shape
        return cls(picture, np.full((3 * height, 3 * width, *channels), np.nan, np.float32))

    @property
    def _visible(self) -> tuple[slice, slice]:
        height, width = self.picture.shape[:2]
        return np.s_[height - self.down : 2 * height - self.down, width - self.right : 2 * width - self.right]

    @property
    def pixels(self) -> Floats:
        """The picture with all its edits."""
        if self.signs is None:
            return self.unperturbed
        return perturbed(self.unperturbed, self.signs.reshape(self.picture.shape), self.step)

    @property
    def unperturbed(self) -> Floats:
        """The picture with the other edits. A shift repeats the pixels at the edge that it uncovers."""
        height, width = self.picture.shape[:2]
        picture = self.picture[:, ::-1] if self.mirrored else self.picture
        margins = [(height, height), (width, width), (0, 0)]
        under = np.pad(picture, margins[: picture.ndim], "edge")
        return np.where(np.isnan(self.paint), under, self.paint)[self._visible]

    @property
    def description(self) -> str:
        """The edits in words, which is empty if there are none."""
        applies = {
            "drawn": self.drawing is not None,
            "painted": np.isfinite(self.paint).any(),
            "mirrored": self.mirrored,
            f"{-self.right} left": self.right < 0,
            f"{self.right} right": self.right > 0,
            f"{-self.down} up": self.down < 0,
            f"{self.down} down": self.down > 0,
            f"perturbed by {self.step:.3f}": self.signs is not None,
        }
        return ", ".join(text for text in applies if applies[text])

    def painted(self, cells: Iterable[tuple[int, int]], ink: str, width: str) -> "EditedPicture":
        paint, reach = self.paint.copy(), brush_radius(width, self.picture.shape[1])
        rows, columns = np.indices(self.picture.shape[:2])
        for row, column in cells:
            paint[self._visible][np.hypot(rows - row, columns - column) <= reach] = _INKS[ink]
        return replace(self, paint=paint)

    def shifted(self, right: int, down: int) -> "EditedPicture":
        height, width = self.picture.shape[:2]
        right, down = min(max(self.right + right, -width), width), min(max(self.down + down, -height), height)
        return replace(self, right=right, down=down)

    def flipped(self) -> "EditedPicture":
        return replace(self, paint=self.paint[:, ::-1], right=-self.right, mirrored=not self.mirrored)


def perturbed(pixels: Floats, signs: Floats, step: float | Floats) -> Floats:
    """Return the pixels moved by `step` along their signs, but no further than black or white."""
    moved = pixels + np.asarray(step, pixels.dtype) * signs
    return np.clip(moved, np.minimum(pixels, 0), np.maximum(pixels, 1))


def brush_radius(width: str, picture_width: int) -> float:
    return max(_WIDTHS[width] * picture_width / 2, 0.5)
