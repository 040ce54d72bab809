"""Renders the road from the car: in color for the driver, and as 30 × 32 pixels for the network."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.generators.roads.car import Car
from mlpsim.data.generators.roads.road import Road

Pixels = NDArray[np.float32]

SIZE = (32, 30)  # width, height
SURFACES = ("mixed", "paved", "dirt")
HEIGHT = 2.2
_FARTHEST = 90.0
_GRASS, _VERGE, _ASPHALT, _DIRT, _PAINT, _HAZE, _SKY = np.array(
    [
        (0.30, 0.46, 0.15), (0.46, 0.44, 0.24), (0.38, 0.39, 0.43), (0.62, 0.52, 0.42),
        (0.93, 0.93, 0.9), (0.80, 0.86, 0.9), (0.42, 0.63, 0.9),
    ],
    np.float32,
)  # fmt: skip


@dataclass(frozen=True)
class Conditions:
    surface: str = "mixed"
    light: float = 1.0  # less makes the sensor's noise count for more
    noise: float = 0.03
    shadows: bool = True


@dataclass(frozen=True)
class RoadCamera:
    """This pinhole camera looks straight ahead, with its picture shifted down onto the road."""

    width: int
    height: int
    across: float  # the tangent of half its angle of view
    top: float  # the tangents below the horizon at the picture's edges
    bottom: float

    @cached_property
    def slopes_below_horizon(self) -> Pixels:
        return np.asarray(
            self.top + (np.arange(self.height) + 0.5) / self.height * (self.bottom - self.top), np.float32
        )

    @cached_property
    def ground(self) -> tuple[Pixels, Pixels]:
        """Return how far ahead each row lies, and how far to the right each pixel."""
        ahead = np.asarray(HEIGHT / np.maximum(self.slopes_below_horizon, HEIGHT / _FARTHEST), np.float32)
        sides = ((np.arange(self.width, dtype=np.float32) + 0.5) / self.width * 2 - 1) * self.across
        return ahead, ahead[:, None] * sides


SENSOR = RoadCamera(2 * SIZE[0], 2 * SIZE[1], 0.55, 0.08, 0.46)  # four samples a pixel


def network_view(road: Road, car: Car, conditions: Conditions, random: np.random.Generator) -> Pixels:
    """Return the inputs: the blue channel, in which roads stand out from grass, under automatic exposure."""
    blue = _ground(road, car, conditions, SENSOR, slice(2, 3))[..., 0]
    blue = blue.reshape(SIZE[1], 2, SIZE[0], 2).mean(axis=(1, 3))
    blue = blue + conditions.noise * random.standard_normal(blue.shape, np.float32)
    exposed = np.clip(blue * 0.42 / max(float(blue.mean()), 0.15), 0, 1)
    return np.asarray(np.round(exposed * 255) / 255, np.float32).ravel()


def driver_view(road: Road, car: Car, conditions: Conditions, camera: RoadCamera) -> NDArray[np.uint8]:
    """Return the picture with the sky, as [row, column, RGB]."""
    colors = _ground(road, car, conditions, camera, slice(0, 3))
    light = min(conditions.light * road.daylight(car.along), 1.1)
    haze = np.clip(camera.ground[0][:, None, None] / _FARTHEST, 0, 1) ** 2
    sky = light * (_HAZE + (_SKY - _HAZE) * np.clip(-4 * camera.slopes_below_horizon[:, None, None], 0, 1))
    return np.asarray(np.clip(colors + (sky - colors) * haze, 0, 1) * 255, np.uint8)


def _ground(road: Road, car: Car, conditions: Conditions, camera: RoadCamera, channels: slice) -> Pixels:
    """Return the ground's colors. Each row crosses the center line once, which places its pixels."""
    near, (ahead, aside) = road.stretch(car.along - 6, car.along + _FARTHEST + 20), camera.ground
    line_ahead, line_aside = car.seen(near.x, near.y)
    line_ahead = np.maximum.accumulate(line_ahead)
    dirt = near.dirt
    if conditions.surface != "mixed":
        dirt = np.full(len(dirt), conditions.surface == "dirt")
    center, along, turn, half_width, unpaved = (
        np.interp(ahead, line_ahead, values).astype(np.float32)[:, None]
        for values in (line_aside, near.along % 4096, near.heading - car.heading, near.half_width, dirt)
    )
    offset, along = (aside - center) * np.cos(turn), along + (aside - center) * np.sin(turn)
    grain, blur = _noise(road, 1.5 * along, 3 * offset), ahead[:, None] * camera.across / camera.width + 0.02
    beyond = np.abs(offset) - half_width + 0.12 * unpaved * grain  # a dirt road's edge is ragged

    def cover(inside: Pixels) -> Pixels:
        return np.asarray(np.clip(inside / (2 * blur) + 0.5, 0, 1)[..., None], np.float32)

    colors = _GRASS[channels] + (_VERGE - _GRASS)[channels] * cover(0.6 + 0.2 * grain - beyond)
    colors += (_ASPHALT[channels] + (_DIRT - _ASPHALT)[channels] * unpaved[..., None] - colors) * cover(
        -beyond
    )
    colors += (_PAINT[channels] - colors) * cover(0.06 - np.abs(beyond + 0.12)) * (1 - unpaved[..., None])
    light = conditions.light * road.daylight(car.along) * (1 + 0.1 * grain * np.where(beyond > 0, 1.5, 0.5))
    if conditions.shadows:
        light *= 1 - 0.35 * np.clip(6 * (_noise(road, along / 4 + 17, offset / 3) - 0.35), 0, 1)
    return np.asarray(colors * light[..., None], np.float32)


def _noise(road: Road, down: Pixels, across: Pixels) -> Pixels:
    """Return smooth noise from −1 to 1 that is fixed to the ground."""
    row, column = np.floor(down), np.floor(across)
    v, u, size = down - row, across - column, len(road.texture)
    wrap, texture = size - 1, road.texture.take  # the size is a power of two, and & is far faster than %
    rows, columns = row.astype(np.intp), column.astype(np.intp)
    above, below = (rows & wrap) * size, (rows + 1 & wrap) * size
    left, right = columns & wrap, columns + 1 & wrap
    upper = texture(above + left) * (1 - u) + texture(above + right) * u
    lower = texture(below + left) * (1 - u) + texture(below + right) * u
    return np.asarray(upper + (lower - upper) * v, np.float32)
