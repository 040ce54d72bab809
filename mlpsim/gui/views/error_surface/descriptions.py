"""What both views of the error surface say about it: its axes, its key, its note and its tooltip."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from mlpsim.experiment.error_surface.computation import SurfaceResult
from mlpsim.gui import theme
from mlpsim.gui.frame import Frame
from mlpsim.gui.numbers import error_text, number
from mlpsim.gui.views.drawing import hints
from mlpsim.gui.views.drawing.sketch import LEFT, Sketch, first_that_fits, text_width, wrapped
from mlpsim.gui.views.error_surface import shading
from mlpsim.gui.views.error_surface.strokes import draw_line, draw_present_weights, shown_tracks
from mlpsim.learning.pruning import flat
from mlpsim.network.activations import Floats

MEASURING = "Measuring the surface…"
_NEAR = 5  # pixels within which the pointer is on a point of a path
_LINE_HEIGHT = 14


def axis_names(frame: Frame, surface: SurfaceResult) -> tuple[str, str]:
    (across, up), plane = _direction_names(frame, surface), surface.plane
    if plane.pair:
        return across, up
    return f"{across} ({plane.shares[0]:.1%})", f"{up} ({plane.shares[1]:.1%})"


def present_point(frame: Frame, surface: SurfaceResult) -> Floats:
    """Return the frame's weights in the plane. They keep up with training while the contours lag."""
    return surface.plane.project(flat.joined(frame.evaluation.network.weights))


def points_passed(frame: Frame, surface: SurfaceResult) -> int:
    """Return how many points of the path lie at or before the epoch on show."""
    return max(int((surface.weight_path.epochs <= frame.evaluation.checkpoint.epoch).sum()), 1)


def draw_key(sketch: Sketch, line: QRectF, frame: Frame, surface: SurfaceResult) -> None:
    """Draw the scale of errors, and the symbols of the run that have room, from the left of `line`."""
    y = line.center().y()
    x = shading.draw_key(sketch, QPointF(line.left(), y), surface.contours) + 16
    if x + 19 + text_width("the run") > line.right():
        return
    draw_line(sketch, [QPointF(x, y), QPointF(x + 14, y)], theme.colors.training, 1.8)
    sketch.text(QRectF(x + 19, y - 7, 60, 14), "the run", LEFT)
    x += 19 + text_width("the run") + 16
    room = line.right() - x - 10
    if name := first_that_fits([_epoch_name(frame), "now"], room):
        draw_present_weights(sketch, QPointF(x, y))
        sketch.text(QRectF(x + 10, y - 7, room, 14), name, LEFT)


def note_height(surface: SurfaceResult | None, width: float) -> float:
    """Return the room for the note. It has two lines at least, so that the view seldom changes its size."""
    return 4 + _LINE_HEIGHT * max(len(_note_lines(surface, width)) if surface else 0, 2)


def draw_note(sketch: Sketch, top_left: QPointF, width: float, surface: SurfaceResult) -> None:
    for row, line in enumerate(_note_lines(surface, width)):
        sketch.text(QRectF(top_left.x(), top_left.y() + 4 + _LINE_HEIGHT * row, width, _LINE_HEIGHT), line)


def about_point(
    frame: Frame,
    surface: SurfaceResult,
    point: Floats,
    pointer: QPointF,
    on_canvas: Callable[[Floats], list[QPointF]],
) -> str:
    """Return the tooltip for a point of the plane. `on_canvas` says where rows of such points are drawn."""

    def nearest(points: Floats) -> int | None:
        distances = np.array([QLineF(pointer, place).length() for place in on_canvas(points)])
        return int(distances.argmin()) if distances.min() <= _NEAR else None

    names = _direction_names(frame, surface)
    with np.errstate(all="ignore"):
        lines = [f"training error {error_text(surface.error_function.errors(point[None])[0])}"]
    lines += [f"{name}: {number(value)}" for name, value in zip(names, point.tolist(), strict=True)]
    if nearest(present_point(frame, surface)[None]) is not None:
        error = frame.evaluation.checkpoint.scores.train_error
        lines.append(f"the run at {_epoch_name(frame)}: error {error_text(error)}")
    elif (place := nearest(surface.path)) is not None:
        epoch, error = surface.weight_path.epochs[place], surface.weight_path.errors[place]
        lines.append(f"the run at epoch {epoch:,}: error {error_text(error)}")
    for kind, track in shown_tracks(surface, frame.display).items():
        if (step := nearest(track.points)) is not None:
            lines.append(f"{kind}, step {step:,}: error {error_text(track.errors[step])}")
    return "\n".join(lines)


def _direction_names(frame: Frame, surface: SurfaceResult) -> tuple[str, str]:
    if pair := surface.plane.pair:
        return pair[0].name(frame.evaluation.model), pair[1].name(frame.evaluation.model)
    return "first direction", "second direction"


def _epoch_name(frame: Frame) -> str:
    return f"epoch {frame.evaluation.checkpoint.epoch:,}"


def _note_lines(surface: SurfaceResult, width: float) -> list[str]:
    plane, error_function, others = surface.plane, surface.error_function, len(surface.plane.origin) - 2
    if not plane.pair:
        note = f"The plane holds {sum(plane.shares):.1%} of the path."
        if sum(plane.shares) < 0.9995:
            note += " The rest lies off it, where the error differs."
    elif surface.request.along_path:
        note = "There is no path yet, so two weights are shown. Press Train."
    elif others:
        held = "weight is held as it is" if others == 1 else f"{others:,} weights are held as they are"
        note = f"The other {held} now."
    else:
        note = "These are all the weights, so this is the whole surface."
    if surface.contours.levels[0] == surface.contours.levels[-1]:
        ending = "." if surface.request.along_path else ": try other weights."
        note += f" The error is the same all over{ending}"
    if error_function.examples < error_function.available:
        used, available = error_function.examples, error_function.available
        note += f" Measured on {used:,} of the {available:,} training examples."
    return wrapped(hints.as_shown(note), width - 4)
