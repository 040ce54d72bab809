"""A drawing on a blank canvas, and how it is made to look like the training pictures.

A dense network knows a shape only at the place, size and thickness at which it has seen it. So those are
measured on the training pictures, along with their ink and background, and the strokes are drawn to match.
"""

from dataclasses import dataclass

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.data.scaling import Floats
from mlpsim.data.strokes import ink_of
from mlpsim.memo import memo

Point = tuple[float, float]  # x and y, as shares of the canvas's height
ERASER_RADIUS = 0.07
_POINT_SPACING = 0.02
_SAMPLED_PICTURES = 300
_PLAIN, _LEAST_PLAIN_SHARE, _LEAST_PLAIN_BORDER = 0.12, 0.4, 0.6
_LEAST_USUAL_INK = 0.5
_PEN_WIDTHS = np.geomspace(0.04, 0.3, 10)  # as shares of the usual height of what is drawn


@dataclass(frozen=True, eq=False)
class Drawing:
    """Strokes as they were drawn. Each has a row of x and y for each of its closely spaced points."""

    strokes: tuple[Floats, ...] = ()

    def with_line(self, start: Point, end: Point) -> "Drawing":
        """Return the drawing with a line, which continues the last stroke if it starts where that ends."""
        points = _points_between(start, end)
        if self.strokes and np.allclose(self.strokes[-1][-1], start):
            return Drawing((*self.strokes[:-1], np.vstack([self.strokes[-1], points[1:]])))
        return Drawing((*self.strokes, points))

    def erased_along(self, start: Point, end: Point) -> "Drawing":
        """Return the drawing without what the eraser touches on this line. That may cut a stroke in two."""
        path, pieces = _points_between(start, end), []
        for stroke in self.strokes:
            is_kept = np.linalg.norm(stroke[:, None] - path, axis=2).min(axis=1) > ERASER_RADIUS
            cuts = np.flatnonzero(np.diff(is_kept)) + 1
            runs = zip(np.split(stroke, cuts), np.split(is_kept, cuts), strict=True)
            pieces += [piece for piece, kept in runs if kept[0]]
        return Drawing(tuple(pieces))


def _points_between(start: Point, end: Point) -> Floats:
    steps = int(np.ceil(np.hypot(end[0] - start[0], end[1] - start[1]) / _POINT_SPACING))
    return np.linspace(start, end, steps + 1)


@dataclass(frozen=True, eq=False)
class InkStyle:
    """What is usual in training pictures of ink on a plain background. Lengths are in pixels."""

    size: tuple[int, int]
    background: Floats  # a value for each channel
    ink: Floats
    height: float  # of what is drawn
    most_width: float
    center: Floats  # x and y
    is_centered_by_mass: bool  # or else by the middle of the box around the ink
    boldness: float

    def picture_of(self, drawing: Drawing) -> Floats:
        """Return the drawing as [row, column, channel], with the pen that matches the training pictures."""
        ink: Floats = np.zeros(self.size[::-1], np.float32)
        if drawing.strokes:
            tried = np.stack([self._ink_with(drawing, share * self.height) for share in _PEN_WIDTHS])
            ink = tried[np.argmin(np.abs(_boldness(tried) - self.boldness))]
        return np.asarray(self.background + ink[..., None] * (self.ink - self.background), np.float32)

    def _ink_with(self, drawing: Drawing, pen_width: float) -> Floats:
        """Return the ink of the drawing at the usual size, with its center at the usual place."""
        points = np.vstack(drawing.strokes)
        width, height = np.maximum(np.ptp(points, axis=0), 1e-3)
        room = np.maximum(np.array([self.most_width, self.height]) - pen_width, 1)
        down = min(room[1] / height, 2 * room[0] / width)  # a wide drawing is squeezed by at most a half
        across = min(down, room[0] / width)
        scale = np.array([across, down])
        strokes = [(stroke - points.min(axis=0)) * scale for stroke in drawing.strokes]
        extent = np.array([width, height]) * scale
        corner = (np.array(self.size) - extent) / 2
        trial = ink_of([stroke + corner for stroke in strokes], self.size, pen_width)
        play = np.maximum(corner - pen_width / 2, 0)  # how far it can move and stay within the picture
        corner += np.clip(self.center - _centers(trial[None], self.is_centered_by_mass)[0], -play, play)
        return ink_of([stroke + corner for stroke in strokes], self.size, pen_width)


@memo
def ink_style(problem: Problem) -> InkStyle | None:
    """Return the style of the training pictures, or None unless they are ink on a plain background."""
    dataset, rows = problem.dataset, problem.train.rows
    if not dataset.image_size:
        return None
    width, height = dataset.image_size
    rows = np.random.default_rng(0).permutation(rows)[:_SAMPLED_PICTURES]
    pictures = dataset.inputs[rows].reshape(len(rows), height, width, -1)
    on_border = np.pad(np.zeros((height - 2, width - 2), np.bool_), 1, constant_values=True)
    # The corners tell the background even where the ink reaches the edges, as in tightly cropped digits.
    backgrounds = np.median(pictures[:, [0, 0, -1, -1], [0, -1, 0, -1]], axis=1)
    contrast = np.abs(pictures - backgrounds[:, None, None]).max(axis=3)
    strongest = contrast.max(axis=(1, 2))
    is_plain, has_ink = contrast < _PLAIN, strongest >= _PLAIN
    if is_plain.mean() < _LEAST_PLAIN_SHARE or is_plain[:, on_border].mean() < _LEAST_PLAIN_BORDER:
        return None
    if not has_ink.any():
        return None
    ink = np.where(is_plain, 0, contrast)[has_ink] / strongest[has_ink, None, None]
    if np.median(ink[ink > 0]) < _LEAST_USUAL_INK:  # a photo before a plain wall is mostly half tones
        return None
    widths, heights = (reach.sum(axis=1) for reach in _reaches(ink))
    # MNIST is centered by its mass, and other data by its boxes. The center that varies less was used.
    by_mass = bool(_centers(ink, True).var(axis=0).sum() < _centers(ink, False).var(axis=0).sum())
    return InkStyle(
        dataset.image_size,
        background=np.median(backgrounds, axis=0),
        ink=np.median(pictures[has_ink][ink > 0.9], axis=0),
        height=float(np.median(heights)),
        most_width=float(np.quantile(widths, 0.8)),
        center=np.median(_centers(ink, by_mass), axis=0),
        is_centered_by_mass=by_mass,
        boldness=float(np.median(_boldness(ink))),
    )


def _reaches(inks: Floats) -> list[Floats]:
    """Return how much of each column, and of each row, lies between the ends of each picture's ink.

    A faint end counts in part, which matters in a picture of 8 × 8.
    """
    reaches = []
    for profiles in (inks.max(axis=1), inks.max(axis=2)):
        from_start = np.maximum.accumulate(profiles, axis=1)
        from_end = np.maximum.accumulate(profiles[:, ::-1], axis=1)[:, ::-1]
        reaches.append(np.minimum(from_start, from_end))
    return reaches


def _centers(inks: Floats, by_mass: bool) -> Floats:
    """Return x and y of each picture's center of mass, or else of the middle of the box around its ink."""
    profiles = [inks.sum(axis=1), inks.sum(axis=2)] if by_mass else _reaches(inks)
    return np.column_stack(
        [each @ (np.arange(each.shape[1]) + 0.5) / (each.sum(axis=1) + 1e-9) for each in profiles]
    )


def _boldness(inks: Floats) -> Floats:
    """Return each picture's ink for each pixel of its length of stroke, which grows with the pen's width."""
    padded = np.pad(inks / (inks.max(axis=(1, 2), keepdims=True) + 1e-9), ((0, 0), (1, 1), (1, 1)))
    outline = sum(np.abs(np.diff(padded, axis=axis)).sum(axis=(1, 2)) for axis in (1, 2))
    return np.asarray(2 * inks.sum(axis=(1, 2)) / (outline + 1e-9))
