"""Painting on the selected picture, shifting it and mirroring it. The data itself is never changed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from mlpsim.data.scaling import Floats
from mlpsim.errors import InputError
from mlpsim.experiment.selection import Probe
from mlpsim.experiment.workspace import Workspace

_INKS = {"dark": 0.0, "light": 1.0, "erase": np.nan}
_WIDTHS = {"fine": 0.0, "medium": 0.1, "broad": 0.2}  # of the picture's width


@dataclass(frozen=True, eq=False)
class Alteration:
    """Kept apart from the picture, so that erasing, or shifting back, loses nothing."""

    picture: Floats  # [row, column], or [row, column, channel]
    paint: Floats  # NaN where there is none; a picture wider on each side, and it moves with the picture
    right: int = 0
    down: int = 0
    mirrored: bool = False

    @classmethod
    def of(cls, picture: Floats) -> "Alteration":
        height, width, *channels = picture.shape
        return cls(picture, np.full((3 * height, 3 * width, *channels), np.nan, np.float32))

    @property
    def _on_show(self) -> tuple[slice, slice]:
        height, width = self.picture.shape[:2]
        return np.s_[height - self.down : 2 * height - self.down, width - self.right : 2 * width - self.right]

    @property
    def pixels(self) -> Floats:
        """A shift repeats the pixels at the edge that it uncovers."""
        height, width = self.picture.shape[:2]
        picture = self.picture[:, ::-1] if self.mirrored else self.picture
        margins = [(height, height), (width, width), (0, 0)]
        under = np.pad(picture, margins[: picture.ndim], "edge")
        return np.where(np.isnan(self.paint), under, self.paint)[self._on_show]

    @property
    def description(self) -> str:
        """Empty if nothing is altered."""
        parts = ["painted"] * bool(np.isfinite(self.paint).any()) + ["mirrored"] * self.mirrored
        for steps, ways in ((self.right, ("left", "right")), (self.down, ("up", "down"))):
            parts += [f"{abs(steps)} {ways[steps > 0]}"] * bool(steps)
        return ", ".join(parts)

    def painted(self, cells: Iterable[tuple[int, int]], ink: str, width: str) -> "Alteration":
        paint, reach = self.paint.copy(), brush_radius(width, self.picture.shape[1])
        rows, columns = np.indices(self.picture.shape[:2])
        for row, column in cells:
            paint[self._on_show][np.hypot(rows - row, columns - column) <= reach] = _INKS[ink]
        return replace(self, paint=paint)

    def shifted(self, right: int, down: int) -> "Alteration":
        height, width = self.picture.shape[:2]
        return replace(
            self,
            right=min(max(self.right + right, -width), width),
            down=min(max(self.down + down, -height), height),
        )

    def flipped(self) -> "Alteration":
        return replace(self, paint=self.paint[:, ::-1], right=-self.right, mirrored=not self.mirrored)


_made: WeakKeyDictionary[Probe, Alteration] = WeakKeyDictionary()  # how each probe came about


def brush_radius(width: str, picture_width: int) -> float:
    return max(_WIDTHS[width] * picture_width / 2, 0.5)


def described(probe: Probe | None) -> str:
    return "" if probe is None else _made[probe].description if probe in _made else "altered"


def paint(workspace: Workspace, cells: Iterable[tuple[int, int]]) -> None:
    """With the chosen brush, at these rows and columns of the picture as it is on show."""
    display = workspace.display
    _alter(workspace, lambda now: now.painted(cells, display.ink, display.ink_width))


def shift(workspace: Workspace, right: int, down: int) -> None:
    workspace.check_unlocked("shift-picture")
    _alter(workspace, lambda now: now.shifted(right, down))


def mirror(workspace: Workspace) -> None:
    workspace.check_unlocked("mirror-picture")
    _alter(workspace, Alteration.flipped)


def reset(workspace: Workspace) -> None:
    workspace.check_unlocked("reset-picture")
    workspace.alter_example(None)


def _alter(workspace: Workspace, change: Callable[[Alteration], Alteration]) -> None:
    dataset, row, probe = workspace.run.problem.dataset, workspace.example, workspace.probe
    if not dataset.image_size:
        raise InputError("Only a picture can be painted, shifted or mirrored.")
    inputs = probe.inputs if probe else dataset.inputs[row]
    known = _made.get(probe) if probe else None
    altered = change(known or Alteration.of(inputs.reshape(dataset.image_shape)))
    workspace.select_example(row)  # or the example would change under the paint when another split is shown
    if altered.description:
        workspace.alter_example(altered.pixels.ravel())
        assert workspace.probe
        _made[workspace.probe] = altered
