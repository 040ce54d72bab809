"""Implements Braitenberg's vehicles 2 and 3 (1984). Two wires join two light sensors to two wheels.

A place is a complex number x + iy, and a heading is an angle counterclockwise from the x axis.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlpsim.network.activations import Floats

Places = NDArray[np.complex128]
WIDTH, HEIGHT = 16, 10  # of the floor, which has 0 in its middle and whose opposite edges are joined
STEP_SECONDS = 0.04
_COUNT, _TRAIL_STEPS = 5, 100
_SENSOR_ANGLES = np.radians([45, -45])  # the left one comes first, here and for the wheels
_HALF_BRIGHT_DISTANCE = 3
_AXLE = 0.5


def wheel_speeds(readings: Floats, is_crossed: bool, excites: bool) -> Floats:
    """Return the speeds of the left and right wheels. This is the vehicle's whole nervous system."""
    signals = readings[:, ::-1] if is_crossed else readings
    if excites:
        return 0.4 + 3 * signals
    return np.asarray(np.maximum(1.6 - 2.3 * signals, 0))


@dataclass(frozen=True, eq=False)
class Vehicles:
    trails: Places  # the latest places, with a column for each vehicle
    headings: Floats
    wheels: Floats
    steps: int = 0

    @classmethod
    def around_the_middle(cls, seed: int) -> "Vehicles":
        """Return vehicles on a circle. Each has the middle of the floor ahead of it and to one side."""
        random = np.random.default_rng(seed)
        angles = 2 * np.pi * (np.arange(_COUNT) + random.random()) / _COUNT
        aside = random.choice([-1, 1], _COUNT) * np.radians(random.uniform(30, 70, _COUNT))
        return cls(4.3 * np.exp(1j * angles)[None], angles + np.pi + aside, np.zeros((_COUNT, 2)))

    @property
    def places(self) -> Places:
        return np.asarray(self.trails[-1])

    def distances(self, light: complex) -> Floats:
        return np.asarray(np.abs(light - self.places))

    def readings(self, light: complex) -> Floats:
        """Return what each sensor sees, from 0 to 1. It sees more of a near light that it faces."""
        brightness = 1 / (1 + (self.distances(light) / _HALF_BRIGHT_DISTANCE) ** 2)
        bearings = np.angle(light - self.places) - self.headings
        return np.asarray(brightness[:, None] * (1 + np.cos(bearings[:, None] - _SENSOR_ANGLES)) / 2)

    def moved(self, light: complex, is_crossed: bool, excites: bool) -> "Vehicles":
        """Return the vehicles one step later. Each turns toward the side of its slower wheel."""
        wheels = wheel_speeds(self.readings(light), is_crossed, excites)
        left, right = wheels.T
        headings = self.headings + STEP_SECONDS * (right - left) / _AXLE
        places = self.places + STEP_SECONDS * (left + right) / 2 * np.exp(1j * headings)
        x, y = (places.real + WIDTH / 2) % WIDTH - WIDTH / 2, (places.imag + HEIGHT / 2) % HEIGHT - HEIGHT / 2
        trails = np.vstack([self.trails[-_TRAIL_STEPS:], x + 1j * y])
        return Vehicles(trails, headings, wheels, self.steps + 1)
