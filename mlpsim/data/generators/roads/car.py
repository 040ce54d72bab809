"""Models a car as a bicycle, the autopilot that steers it, and steering as 30 output units."""

import math
from dataclasses import dataclass, replace

import numpy as np

from mlpsim.data.generators.roads.road import Road
from mlpsim.data.scaling import Floats

SPEED = 12.0  # metres a second
WHEELBASE = 2.7
STEERING_SECONDS = 0.15  # the wheels take about this long to follow
LOOK_AHEAD = 13.0
SHARPEST = 1 / 22  # the curvature at either end of the outputs
UNITS = 30
_HILL_REACH = 4


@dataclass(frozen=True)
class Car:
    x: float
    y: float
    heading: float
    along: float  # the road
    offset: float  # to the right of its center
    wheel: float = 0.0  # the front wheels' angle

    @classmethod
    def on(cls, road: Road, along: float) -> "Car":
        """Return a car in the middle of the lane, heading along it."""
        x, y, heading = road.place(along, 0)
        wheel = math.atan(WHEELBASE * road.stretch(along, along).curvature[0])
        return cls(x, y, heading, along, 0, wheel)

    def driven(self, road: Road, curvature: float, seconds: float) -> "Car":
        """Return the car after it has steered toward a turn of this curvature."""
        wanted = math.atan(WHEELBASE * min(max(curvature, -SHARPEST), SHARPEST))
        wheel = wanted + (self.wheel - wanted) * math.exp(-seconds / STEERING_SECONDS)
        distance = SPEED * seconds
        turn = distance * (math.tan(wheel) / WHEELBASE + road.pull(self.along))
        x = self.x + distance * math.sin(self.heading + turn / 2)
        y = self.y + distance * math.cos(self.heading + turn / 2)
        return Car(x, y, self.heading + turn, *road.locate(x, y, self.along), wheel)

    def moved(self, aside: float, turn: float = 0) -> "Car":
        """Return the car shifted to its right and turned, as for an extra view or a shove."""
        x, y = self.x + aside * math.cos(self.heading), self.y - aside * math.sin(self.heading)
        return replace(self, x=x, y=y, heading=self.heading + turn, offset=self.offset + aside)

    def has_left(self, road: Road) -> bool:
        return abs(self.offset) > road.half_width(self.along)

    def seen(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Return how far ahead of the car, and how far to its right, these points lie."""
        dx, dy, sin, cos = x - self.x, y - self.y, math.sin(self.heading), math.cos(self.heading)
        return dx * sin + dy * cos, dx * cos - dy * sin

    def curvature_to(self, x: float, y: float) -> float:
        """Return the curvature of the arc that takes the car through a point."""
        ahead, aside = self.seen(np.array(x), np.array(y))
        return float(2 * aside / (ahead**2 + aside**2))

    def aim_of(self, curvature: float) -> tuple[float, float]:
        """Return the point ahead that a driver who steers with this curvature is aiming at."""
        bearing = self.heading + math.asin(curvature * LOOK_AHEAD / 2)
        return self.x + LOOK_AHEAD * math.sin(bearing), self.y + LOOK_AHEAD * math.cos(bearing)


def autopilot(road: Road, car: Car) -> float:
    """Return the curvature that aims at the road's center a little way ahead."""
    return min(max(car.curvature_to(*road.place(car.along + LOOK_AHEAD)[:2]), -SHARPEST), SHARPEST)


def unit_of(curvature: float) -> float:
    """Return the output unit that stands for a curvature, from 0 for sharp left to 29."""
    return (min(max(curvature / SHARPEST, -1), 1) + 1) / 2 * (UNITS - 1)


def curvature_of(unit: float) -> float:
    return (2 * unit / (UNITS - 1) - 1) * SHARPEST


def read_steering(outputs: Floats, center_of_mass: bool) -> float:
    """Return the most active unit, or the center of mass around it, which can lie between two."""
    peak = int(outputs.argmax())
    near = np.arange(max(peak - _HILL_REACH, 0), min(peak + _HILL_REACH + 1, UNITS))
    mass = outputs[near] - outputs.min()
    return float(near @ mass / mass.sum()) if center_of_mass and mass.sum() > 0 else float(peak)
