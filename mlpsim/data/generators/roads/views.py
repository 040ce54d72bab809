"""Makes training examples from a driver's frames."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from mlpsim.data.dataset import Dataset, Report
from mlpsim.data.generators.roads.camera import SIZE, Conditions, Pixels, network_view
from mlpsim.data.generators.roads.car import UNITS, Car, autopilot, unit_of
from mlpsim.data.generators.roads.road import Road

STEERING = "steering"
EXTRA_VIEWS = 14
MOST_SHIFT, MOST_TURN = 1.25, math.radians(6)
_FRAME_METRES = 37
_FRAMES_A_STRETCH = 4


def views_from(
    road: Road, car: Car, curvature: float, extra: bool, conditions: Conditions, random: np.random.Generator
) -> Iterator[tuple[Pixels, int]]:
    """Yield the frame with its steering unit, and with `extra` more views from beside the car and askew.

    A good driver never shows how to recover, so each of those has the steering toward the driver's own aim.
    """
    yield network_view(road, car, conditions, random), round(unit_of(curvature))
    if not extra:
        return
    aim = car.aim_of(curvature)
    for _ in range(EXTRA_VIEWS):
        other = car.moved(random.uniform(-MOST_SHIFT, MOST_SHIFT), random.uniform(-MOST_TURN, MOST_TURN))
        yield network_view(road, other, conditions, random), round(unit_of(other.curvature_to(*aim)))


def road_examples(title: str, count: int, noise: float, extra: bool, seed: int, report: Report) -> Dataset:
    """Return views along the middle of one road. Those of one stretch share a label, to stay in one split."""
    road, random, conditions = Road(seed), np.random.default_rng([seed, 9]), Conditions(noise=noise)
    inputs = np.empty((count, SIZE[0] * SIZE[1]), np.float32)
    names: list[str] = []
    units, frame = [], 0
    frames_per_gap = 1 if extra else 1 + EXTRA_VIEWS
    while len(names) < count:
        report(len(names) / count)
        car = Car.on(road, 20 + frame * _FRAME_METRES / frames_per_gap)
        views = views_from(road, car, autopilot(road, car), extra, conditions, random)
        for view, (pixels, unit) in enumerate(islice(views, count - len(names))):
            inputs[len(names)] = pixels
            names.append(f"{car.along:.0f} m, view {view}" if view else f"{car.along:.0f} m")
            units.append(unit + 1)
        frame += 1
    stretch_length = max(min((1 + EXTRA_VIEWS) * _FRAMES_A_STRETCH, count // 8), 1)
    stretches = [row // stretch_length + 1 for row in range(count)]
    labels = {STEERING: np.array(units).astype(str), "stretch": np.array(stretches).astype(str)}
    return Dataset(title, inputs, names, labels, image_size=SIZE, synthetic=True, graded=(STEERING, UNITS))
