"""Paints blurred rooms as backgrounds. They are dim, because bright inputs saturate logistic units."""

import numpy as np

from mlpsim.data.generators.drawn_faces.surfaces import Floats, bump, ramp, steps

ROOM_COUNT = 7


class _Wall:
    """This is a picture being painted, with coordinates from 0 to 1 across and down."""

    def __init__(self, width: int, height: int, tone: float) -> None:
        self.x = np.linspace(0, 1, width, dtype=np.float32)
        self.y = np.linspace(0, 1, height, dtype=np.float32)[:, None]
        self.tones = np.full((height, width), tone, dtype=np.float32)

    def box(self, left: float, top: float, width: float, height: float, tone: float) -> None:
        blur = 0.014
        across = ramp(width / 2 - np.abs(self.x - left - width / 2), blur)
        down = ramp(height / 2 - np.abs(self.y - top - height / 2), blur)
        self.tones += (tone - self.tones) * (across * down)


def paint_rooms(width: int, height: int, rng: np.random.Generator) -> Floats:
    """Return [room, height, width] pictures, each with something on either side of the person."""
    furnishings = (_bookcase, _window, _pictures, _door, _desk)
    rooms = []
    for _ in range(ROOM_COUNT):
        wall = _Wall(width, height, rng.uniform(0.21, 0.27))
        for left, choice in zip((0.02, 0.66), rng.permutation(len(furnishings)), strict=False):
            furnishings[choice](wall, left, rng)
        lamplight = bump(wall.x - rng.uniform(0.35, 0.65), 0.5) * bump(wall.y - 0.3, 0.6)
        rooms.append(wall.tones * (0.5 + 0.6 * lamplight))
    return np.stack(rooms)


def _bookcase(wall: _Wall, left: float, rng: np.random.Generator) -> None:
    wall.box(left, 0, 0.32, 1, 0.1)
    for shelf in (0.24, 0.46, 0.68):
        for book in steps(left + 0.01, left + 0.27, 0.045).tolist():
            height = rng.uniform(0.09, 0.17)
            wall.box(book, shelf - height, 0.035, height, rng.uniform(0.1, 0.38))
        wall.box(left, shelf, 0.32, 0.025, 0.3)


def _window(wall: _Wall, left: float, rng: np.random.Generator) -> None:
    top, dusk = rng.uniform(0.04, 0.14), rng.uniform(0.3, 0.4)
    wall.box(left, top, 0.32, 0.5, 0.12)
    for across in (0.02, 0.17):
        wall.box(left + across, top + 0.02, 0.13, 0.22, dusk)
        wall.box(left + across, top + 0.26, 0.13, 0.22, 0.85 * dusk)


def _pictures(wall: _Wall, left: float, rng: np.random.Generator) -> None:
    for across in (0.02, 0.17):
        for down in (0.1, 0.3, 0.5):
            x, y = left + across + rng.uniform(-0.01, 0.01), down + rng.uniform(-0.03, 0.03)
            wall.box(x, y, 0.12, 0.14, rng.choice((0.09, 0.38)))
            wall.box(x + 0.02, y + 0.02, 0.08, 0.1, rng.uniform(0.12, 0.32))


def _door(wall: _Wall, left: float, rng: np.random.Generator) -> None:
    wall.box(left, 0.08, 0.3, 1, 0.32)
    wall.box(left + 0.025, 0.105, 0.25, 1, rng.uniform(0.1, 0.18))
    wall.box(left + 0.22, 0.6, 0.03, 0.03, 0.45)


def _desk(wall: _Wall, left: float, rng: np.random.Generator) -> None:
    wall.box(left, 0.7, 0.32, 0.3, 0.1)
    wall.box(left, 0.68, 0.32, 0.03, 0.34)
    wall.box(left + 0.13, 0.6, 0.05, 0.08, 0.09)
    wall.box(left + 0.03, 0.42, 0.25, 0.2, 0.08)
    wall.box(left + 0.05, 0.44, 0.21, 0.16, rng.uniform(0.15, 0.4))
