"""Generates an endless road from a seed. Lengths are metres; angles are radians, positive to the right."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

LANE_WIDTH = 3.5
TIGHTEST_RADIUS, WIDEST_RADIUS = 60.0, 200.0
STRONGEST_PULL = 0.007  # as if the front wheels were turned by one degree
_BEND_RAMP = 21  # over which a bend begins and ends
_MARGIN = 200  # generated beyond the farthest point asked for


@dataclass(frozen=True)
class Stretch:
    """Each field describes the center line at each whole metre."""

    along: Array
    x: Array  # to the right of the start
    y: Array  # ahead of it
    heading: Array
    curvature: Array
    half_width: Array
    dirt: Array  # 1 where a mixed road is unpaved


class Road:
    """The road is generated as it is needed, and is the same however far it has been generated."""

    def __init__(self, seed: int, stream: int = 0) -> None:
        """Begin a road. Roads of different streams have nothing in common, whatever their seeds."""
        self.seed = seed
        self._random = np.random.default_rng([seed, stream, 8])
        self._phases = self._random.uniform(0, 2 * np.pi, 4)
        self.texture = self._random.uniform(-1, 1, (64, 64)).astype(np.float32)
        self._bends, self._dirt = [np.zeros(40)], [np.zeros(40)]
        self._extend_to(2000)

    def stretch(self, start: float, end: float) -> Stretch:
        if end + _MARGIN > len(self._whole.along):
            self._extend_to(2 * end)
        part = slice(max(int(start), 0), int(end) + 2)
        return Stretch(*(values[part] for values in vars(self._whole).values()))

    def place(self, along: float, offset: float = 0) -> tuple[float, float, float]:
        """Return x, y and the road's heading, at `offset` to the right of the center line."""
        near = self.stretch(along, along)
        x, y, heading = (
            float(np.interp(along, near.along, values)) for values in (near.x, near.y, near.heading)
        )
        return x + offset * np.cos(heading), y - offset * np.sin(heading), heading

    def locate(self, x: float, y: float, about: float) -> tuple[float, float]:
        """Return how far along the road, and how far right of its center, a point near `about` is."""
        near = self.stretch(about - 5, about + 10)
        nearest = int(np.hypot(near.x - x, near.y - y).argmin())
        dx, dy, heading = x - near.x[nearest], y - near.y[nearest], near.heading[nearest]
        ahead = dx * np.sin(heading) + dy * np.cos(heading)
        aside = dx * np.cos(heading) - dy * np.sin(heading)
        return float(near.along[nearest] + ahead), float(aside)

    def half_width(self, along: float) -> float:
        return float(self.stretch(along, along).half_width[0])

    def daylight(self, along: float) -> float:
        """Return the brightness of the day, which is about 1 and changes as clouds pass."""
        return float(
            1 + 0.2 * np.sin(along / 130 + self._phases[2]) + 0.1 * np.sin(along / 37 + self._phases[3])
        )

    def pull(self, along: float) -> float:
        """Return the curvature that side wind and camber add to the car's path. No camera sees it."""
        waves = np.sin(along / np.array([23, 11, 5]) + self._phases[:3])
        return float(STRONGEST_PULL * waves @ (0.5, 0.3, 0.2))

    def _extend_to(self, length: float) -> None:
        random = self._random
        while sum(map(len, self._bends)) < length + _MARGIN:
            sharpness = random.uniform(1 / WIDEST_RADIUS, 1 / TIGHTEST_RADIUS * 1.2)
            turned = sum(map(np.sum, self._bends))  # it leans back toward north, and so never crosses itself
            direction = np.sign(random.normal(-2 * turned, 1))
            bend = np.full(random.integers(50, 110), direction * min(sharpness, 1 / TIGHTEST_RADIUS))
            self._bends.append(np.concatenate([bend, np.zeros(random.integers(30, 110))]))
            self._dirt.append(np.full(len(self._bends[-1]), float(random.random() < 0.35)))
        curvature = np.convolve(np.concatenate(self._bends), np.ones(_BEND_RAMP) / _BEND_RAMP, "same")
        along, heading = np.arange(len(curvature), dtype=float), np.cumsum(curvature)
        widening = 0.06 * np.sin(along / 41 + self._phases[0]) + 0.04 * np.sin(along / 17 + self._phases[1])
        x, y = np.cumsum(np.sin(heading)), np.cumsum(np.cos(heading))
        self._whole = Stretch(
            along, x, y, heading, curvature, LANE_WIDTH / 2 * (1 + widening), np.concatenate(self._dirt)
        )
