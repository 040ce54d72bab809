"""Paints on, shifts, mirrors or perturbs the selected picture, or draws another. The data never changes."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from mlpsim.data.dataset import Dataset
from mlpsim.errors import InputError
from mlpsim.experiment.hidden_space.adversarial import STEPS, Attack
from mlpsim.experiment.hidden_space.drawing import Drawing, Point, ink_style
from mlpsim.experiment.hidden_space.edited_picture import EditedPicture
from mlpsim.experiment.selection import Probe
from mlpsim.experiment.workspace import Workspace

WHY_NO_DRAWING = (
    "Drawing needs training pictures of ink on a plain background, such as digits. "
    "The preset Draw a digit has them."
)
WHY_NO_ATTACK = "An adversarial picture flips the class that is answered, and this network has no classes."


def described(probe: Probe | None) -> str:
    """Return what was done to the selected example in words, or nothing if it is unaltered."""
    if probe is None:
        return ""
    return probe.edits.description if probe.edits else "altered"


def edited_picture(dataset: Dataset, example: int, probe: Probe | None) -> EditedPicture:
    """Return the selected picture with whatever has been done to it."""
    if not dataset.image_size:
        raise InputError("Only a picture can be painted, shifted, mirrored or perturbed.")
    if probe and probe.edits:
        return probe.edits
    return EditedPicture.of((probe.inputs if probe else dataset.inputs[example]).reshape(dataset.image_shape))


def drawing_in(probe: Probe | None) -> Drawing | None:
    """Return the drawing that stands in the place of the selected picture, if one does."""
    return probe.edits.drawing if probe and probe.edits else None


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


def show_drawing(workspace: Workspace, drawing: Drawing) -> None:
    """Put a drawing in the place of the selected picture, prepared to look like the training pictures."""
    workspace.check_unlocked("blank-canvas")
    problem = workspace.run.problem
    if (style := ink_style(problem)) is None:
        raise InputError(WHY_NO_DRAWING)
    picture = EditedPicture.of(style.picture_of(drawing).reshape(problem.dataset.image_shape))
    _alter(workspace, lambda _: replace(picture, drawing=drawing))


def blank_canvas(workspace: Workspace) -> None:
    """Begin a drawing, or clear it, with the pen in hand."""
    show_drawing(workspace, Drawing())
    workspace.show({"eraser": False})


def draw_line(workspace: Workspace, start: Point, end: Point) -> None:
    """Move the pen or the eraser, whichever is chosen, across the drawing."""
    drawing = drawing_in(workspace.probe) or Drawing()
    move = drawing.erased_along if workspace.display.eraser else drawing.with_line
    show_drawing(workspace, move(start, end))


def attack_on(workspace: Workspace) -> Attack:
    """Return the attack on the selected picture, as it is without any earlier perturbation."""
    problem = workspace.run.problem
    picture = edited_picture(problem.dataset, workspace.example, workspace.probe)
    if not problem.coding.classes:
        raise InputError(WHY_NO_ATTACK)
    return Attack(workspace.evaluation, picture.unperturbed.ravel())


def perturb(workspace: Workspace, step: float) -> None:
    """Move each pixel by `step`, along the sign of the gradient of the weights on display."""
    workspace.check_unlocked("adversarial-step")
    signs = attack_on(workspace).signs
    _alter(workspace, lambda picture: replace(picture, signs=signs if step else None, step=step))


def flip_answer(workspace: Workspace) -> None:
    """Perturb the picture by the smallest step that changes the answer."""
    workspace.check_unlocked("flip-answer")
    attack = attack_on(workspace)
    if (step := attack.smallest_flip(attack.signs)) is None:
        raise InputError(f"No step up to {STEPS[-1]:g} changes the answer to this picture. Try another.")
    perturb(workspace, step)


def _alter(workspace: Workspace, change: Callable[[EditedPicture], EditedPicture]) -> None:
    """Change the picture. An earlier perturbation ends, since it was made for the picture as it was."""
    row = workspace.example
    picture = edited_picture(workspace.run.problem.dataset, row, workspace.probe)
    altered = change(replace(picture, signs=None, step=0.0))
    workspace.select_example(row)  # or the example would change under the paint when another split is shown
    if altered.description:
        workspace.alter_example(altered.pixels.ravel(), altered)
