"""Learning while driving: a driver's frames go into a buffer, which backpropagation trains on."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlpsim.data.generators.roads.camera import Pixels
from mlpsim.data.generators.roads.views import views_from
from mlpsim.errors import InputError
from mlpsim.experiment.driving.buffer import CAPACITY, Buffer
from mlpsim.experiment.driving.trip import Trip
from mlpsim.experiment.run import NEVER_STOPPING, Run
from mlpsim.learning.state import Checkpoint, Scores, State
from mlpsim.network.network import Network

ENOUGH_SECONDS = 30
_VIEWS_A_SECOND = 45
_PASSES_A_SECOND = 10
_FEWEST_VIEWS = CAPACITY // 4  # fewer would be learned by heart, at the cost of what the network knew
_MOST_WORK = 8_000_000  # weights times views in one pass, so that a large network does not hold up a frame
_ENDLESS = {"epochs": 2**31, **NEVER_STOPPING}


class Lesson:
    def __init__(self, network: Network, buffer: Buffer) -> None:
        start = Checkpoint(0, network, Scores(*[np.nan] * 4))
        self._state = State(network, [np.zeros_like(w) for w in network.weights], 0, start, start)
        self._buffer = buffer
        self._frame: Iterator[tuple[Pixels, int]] = iter(())
        self._views_due = self._passes_due = 0.0

    @property
    def network(self) -> Network:
        return self._state.network

    def watch(self, run: Run, trip: Trip, curvature: float, seconds: float) -> None:
        """Learn from a driver who steers with this curvature for so long, by the run's settings."""
        self._collect(trip, curvature, run.experiment.extra_views, seconds)
        if len(self._buffer) >= _FEWEST_VIEWS:
            self._passes_due += seconds * _PASSES_A_SECOND
        while self._passes_due >= 1:
            self._passes_due -= 1
            self._train_one_pass(run, trip.random)

    def _collect(self, trip: Trip, curvature: float, extra: bool, seconds: float) -> None:
        """Add the views that are due to the buffer. Drawing a few at a time keeps the picture smooth."""
        due, self._views_due = divmod(self._views_due + seconds * _VIEWS_A_SECOND, 1)
        fresh = False
        for _ in range(int(due)):
            view = next(self._frame, None)
            if view is None:
                if fresh:  # the car has not moved since
                    return
                self._frame = views_from(trip.road, trip.car, curvature, extra, trip.conditions, trip.random)
                view, fresh = next(self._frame), True
            self._buffer.add(*view)

    def _train_one_pass(self, run: Run, random: np.random.Generator) -> None:
        most = max(_MOST_WORK // sum(weights.size for weights in self.network.weights), 1)
        rows = random.permutation(len(self._buffer))[:most]
        problem = replace(
            run.problem,
            dataset=replace(run.problem.dataset, inputs=self._buffer.pixels[rows]),
            split=np.zeros(len(rows), np.int8),
            truth=self._buffer.units[rows],
            label_shifts=None,
        )
        settings = run.experiment.model_copy(update=_ENDLESS)
        state, _ = run.method.advance(self._state, problem, settings, len(rows))
        if state.diverged:
            raise InputError("The weights blew up, so the lesson has stopped. Lower the learning rate.")
        self._state = state
