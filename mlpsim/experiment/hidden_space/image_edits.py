"""Painting on the selected picture, shifting it and mirroring it. The data itself is never changed."""

from collections.abc import Callable, Iterable

from mlpsim.errors import InputError
from mlpsim.experiment.hidden_space.edited_picture import EditedPicture
from mlpsim.experiment.selection import Probe
from mlpsim.experiment.workspace import Workspace


def described(probe: Probe | None) -> str:
    """Return what was done to the selected example in words, or nothing if it is unaltered."""
    if probe is None:
        return ""
    return probe.edits.description if probe.edits else "altered"


def paint(workspace: Workspace, cells: Iterable[tuple[int, int]]) -> None:
    """Paint with the chosen brush, at these rows and columns of the picture as it is displayed."""
    display = workspace.display
    _alter(workspace, lambda picture: picture.painted(cells, display.ink, display.ink_width))


def shift(workspace: Workspace, right: int, down: int) -> None:
    workspace.check_unlocked("shift-picture")
    _alter(workspace, lambda picture: picture.shifted(right, down))


def mirror(workspace: Workspace) -> None:
    workspace.check_unlocked("mirror-picture")
    _alter(workspace, EditedPicture.flipped)


def reset(workspace: Workspace) -> None:
    workspace.check_unlocked("reset-picture")
    workspace.alter_example(None)


def _alter(workspace: Workspace, change: Callable[[EditedPicture], EditedPicture]) -> None:
    dataset, row, probe = workspace.run.problem.dataset, workspace.example, workspace.probe
    if not dataset.image_size:
        raise InputError("Only a picture can be painted, shifted or mirrored.")
    inputs = probe.inputs if probe else dataset.inputs[row]
    known = probe.edits if probe else None
    altered = change(known or EditedPicture.of(inputs.reshape(dataset.image_shape)))
    workspace.select_example(row)  # or the example would change under the paint when another split is shown
    if altered.description:
        workspace.alter_example(altered.pixels.ravel(), altered)
