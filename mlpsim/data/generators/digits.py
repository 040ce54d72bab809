"""Draws digits with a simulated pen, each in another hand."""

import numpy as np

from mlpsim.data.dataset import Dataset, Report, check_images
from mlpsim.data.scaling import Floats
from mlpsim.data.strokes import ink_of

# The ways of writing each digit. A way lists its strokes, and a stroke the points that the pen passes.
# A point is two figures: x from the left and y from the top, on a grid 6 wide and 9 high.
_WAYS = {
    "0": ("30 11 04 06 18 39 58 66 63 51 30", "40 21 13 06 18 39 57 64 61 40 21"),
    "1": ("30 39", "40 29", "13 40, 40 49", "12 30, 30 39, 19 59"),
    "2": ("02 11 30 51 53 35 09, 09 69", "11 30 51 53 46 28 19 08 16 37 59 68", "01 20 41 43 08, 08 39 68"),
    "3": ("01 30 51 53 24, 24 55 67 58 39 08", "00 50, 50 24, 24 44 66 58 29 08"),
    "4": ("40 06, 06 66, 40 49", "10 05, 05 65, 50 49", "00 03 15 54, 50 59"),
    "5": ("60 10, 10 04, 04 33 55 57 39 08", "60 21, 21 14, 14 44 66 58 29 07"),
    "6": ("50 21 04 07 29 58 66 44 15 07", "40 13 06 18 39 57 55 35 17"),
    "7": ("00 60, 60 29", "00 60, 60 29, 25 65", "02 00, 00 50, 50 44 39"),
    "8": ("51 30 11 13 45 57 39 18 16 43 51", "30 11 13 34 53 51 30, 34 06 08 39 68 66 34"),
    "9": ("51 30 11 03 25 44 51, 51 49", "62 40 11 03 25 54 62, 61 65 58 39 18"),
}
_GRID = np.array([6.0, 9.0])
_HEIGHT = 0.66  # of the picture's
_STEPS = 4  # from one point of a stroke to the next


def draw_digits(
    title: str, count: int, size: tuple[int, int], noise: float, seed: int, report: Report
) -> Dataset:
    """Return light digits on black, with each digit about equally often."""
    check_images(title, count, size)
    random = np.random.default_rng([seed, 1])
    digits = np.resize(list(_WAYS), count)
    pictures = np.empty((count, size[0] * size[1]), np.float32)
    for row, digit in enumerate(digits):
        report(row / count)
        pen_width = random.uniform(0.06, 0.13) * min(size)
        ink = ink_of(_written(random.choice(_WAYS[digit]), size, random), size, pen_width).ravel()
        pictures[row] = np.clip(ink + random.normal(0, noise, len(ink)), 0, 1)
    names = [f"digit {row + 1}" for row in range(count)]
    return Dataset(title, pictures, names, {"digit": digits}, image_size=size, synthetic=True)


def _written(way: str, size: tuple[int, int], random: np.random.Generator) -> list[Floats]:
    """Return the strokes in pixels, with each point a little off, and the whole slanted and stretched."""
    unsteadiness = random.normal(0, 0.33, (7, 10, 2))  # by grid point, so that joined strokes stay joined
    strokes = []
    for stroke in way.split(","):
        x, y = np.array([[int(figure) for figure in point] for point in stroke.split()]).T
        strokes.append(_smoothed(np.column_stack([x, y]) + unsteadiness[x, y]) - _GRID / 2)
    slant, tilt = random.normal(-0.05, 0.16), random.normal(0, 0.08)
    distortion = np.array([[random.uniform(0.75, 1.25), tilt], [slant, random.uniform(0.92, 1.08)]])
    scale = _HEIGHT * min(size) / _GRID[1]
    middle = np.array(size) * random.normal(0.5, 0.02, 2)
    return [stroke @ distortion * scale + middle for stroke in strokes]


def _smoothed(points: Floats) -> Floats:
    """Return a Catmull-Rom curve through the points."""
    padded = np.vstack([points[:1], points, points[-1:]])
    before, start, end, after = (padded[offset : offset + len(points) - 1, None] for offset in range(4))
    t = (np.arange(_STEPS) / _STEPS)[:, None]
    square, cube = 2 * before - 5 * start + 4 * end - after, 3 * (start - end) + after - before
    curve = start + ((end - before) * t + square * t**2 + cube * t**3) / 2
    return np.vstack([curve.reshape(-1, 2), points[-1:]])
