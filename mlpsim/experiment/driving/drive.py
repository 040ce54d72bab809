"""Records where the Drive tab's car is, and what has happened to it."""

import copy
import math
from collections import deque
from typing import Literal, NamedTuple

from mlpsim.data.dataset import Dataset
from mlpsim.data.generators.roads.car import Car
from mlpsim.experiment.driving.buffer import Buffer
from mlpsim.experiment.driving.trip import Trip
from mlpsim.network.network import Network

Driver = Literal["autopilot", "you", "network"]

SHOVE_METRES, SHOVE_TURN = 1.0, math.radians(6)
_TRACK_STEP, _TRACK_POINTS = 2.5, 130


class TrackPoint(NamedTuple):
    car: Car
    driver: Driver


class Drive:
    """The car and its record. The one in a Display is never changed: a DriveSession works on a copy."""

    def __init__(self, dataset: Dataset, road_number: int) -> None:
        self.dataset = dataset
        self.buffer = Buffer()
        self.driver: Driver | None = None  # the latest
        self.terms: tuple[object, ...] = ()  # all that the tally holds for
        self.taught: tuple[Network | None, float] = None, 0.0  # by lessons of so many seconds
        self.take_road(road_number)

    def take_road(self, number: int) -> None:
        self.trip = Trip(number)
        self.track: deque[TrackPoint] = deque(maxlen=_TRACK_POINTS)
        self.departures: deque[Car] = deque(maxlen=_TRACK_POINTS)  # whoever drove
        self.curvature = 0.0
        self.restart_tally()

    def restart_tally(self) -> None:
        self.trip.restart_tally()
        self.shoves = 0

    def steer(self, curvature: float, seconds: float) -> None:
        assert self.driver
        trip, before = self.trip, len(self.trip.departures)
        trip.steer(curvature, seconds)
        self.curvature = curvature
        departed = trip.departures[before:]
        self.departures.extend(departed)
        if departed or not self.track or trip.car.along - self.track[-1].car.along >= _TRACK_STEP:
            self.track.extend(TrackPoint(car, self.driver) for car in (*departed, trip.car))

    def shove(self) -> None:
        """Push the car to the far side of the lane's center, so that every shove is the same test."""
        offset = self.trip.car.offset
        way = -1 if offset > 0 else 1
        self.trip.shove(way * SHOVE_METRES - offset, way * SHOVE_TURN)
        self.shoves += 1

    def copy(self) -> "Drive":
        other = copy.copy(self)
        other.trip, other.buffer = copy.deepcopy((self.trip, self.buffer))
        other.track, other.departures = self.track.copy(), self.departures.copy()
        return other
