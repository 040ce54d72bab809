"""A car on a road, whoever steers it, with the count of how it has done."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlpsim.data.dataset import Report, no_report
from mlpsim.data.generators.roads.camera import SIZE, Conditions, Pixels, network_view
from mlpsim.data.generators.roads.car import UNITS, Car, curvature_of, read_steering
from mlpsim.data.generators.roads.road import Road
from mlpsim.errors import InputError
from mlpsim.experiment.prediction.model import Model

FRAME_SECONDS = 1 / 15
_START = 10.0
_UNSEEN = 1  # the stream of roads that no training data comes from


class TripTotals(NamedTuple):
    km: float
    departures: int
    mean_offset_m: float


class Trip:
    def __init__(self, seed: int, conditions: Conditions | None = None) -> None:
        self.road, self.conditions = Road(seed, _UNSEEN), conditions or Conditions()
        self.car = Car.on(self.road, _START)
        self.random = np.random.default_rng([seed, 10])
        self.restart_tally()

    @property
    def tally(self) -> TripTotals:
        return TripTotals(
            (self.car.along - self._since) / 1000, len(self.departures), self._offsets / max(self._frames, 1)
        )

    def restart_tally(self) -> None:
        self.departures: list[Car] = []  # where each happened
        self._since, self._offsets, self._frames = self.car.along, 0.0, 0

    def look(self) -> Pixels:
        return network_view(self.road, self.car, self.conditions, self.random)

    def steer(self, curvature: float, seconds: float = FRAME_SECONDS) -> None:
        """Drive on with this curvature. A car whose center leaves the lane has departed, and is put back."""
        self.car = self.car.driven(self.road, curvature, seconds)
        self._offsets, self._frames = self._offsets + abs(self.car.offset), self._frames + 1
        if self.car.has_left(self.road):
            self.departures.append(self.car)
            self.car = Car.on(self.road, self.car.along)

    def shove(self, metres: float, turn: float = 0) -> None:
        self.car = self.car.moved(metres, turn)

    def go(self, km: float, driver: Callable[["Trip"], float], report: Report = no_report) -> TripTotals:
        while self.tally.km < km:
            report(self.tally.km / km)
            self.steer(driver(self))
        return self.tally


def can_drive(model: Model) -> bool:
    return model.image_size == SIZE and model.coding.graded and len(model.coding.classes) == UNITS


def network_driver(model: Model, center_of_mass: bool = True) -> Callable[[Trip], float]:
    """Return a driver that steers by the network, which sees nothing but the camera."""
    if not can_drive(model):
        raise InputError(
            "This network has not learned to steer. Train one with: mlpsim train roads --preset alvinn"
        )
    return lambda trip: curvature_of(read_steering(model.outputs(trip.look())[0], center_of_mass))
