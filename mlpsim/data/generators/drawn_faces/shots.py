"""Plans the shots: who is in each picture, doing what, and everything that the seed varies."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.generators.drawn_faces.surfaces import Floats

Indices = NDArray[np.intp]

# The mean and the spread of the head's turn, and the same for its lift, in degrees. As in the CMU faces,
# "left" is the person's own left, which is the right of the picture.
POSES = {
    "left": (52, 12, 0, 5),
    "right": (-52, 12, 0, 5),
    "straight": (0, 8, -1, 5),
    "up": (0, 8, 28, 6),
}
EYES = ("open", "sunglasses")


@dataclass(frozen=True)
class Shots:
    """Each field has one row for each picture. Angles are in radians."""

    pose: Indices
    eyes: Indices
    person: Indices
    expression: Indices
    turn: Floats
    lift: Floats
    tilt: Floats
    zoom: Floats
    shift: Floats  # [shot, 3]
    light: Floats  # [shot, 3], the direction of the main lamp
    exposure: Floats
    pan: Floats  # [shot, 2], how far down and across the room the view is, from 0 to 1

    def __getitem__(self, rows: Indices) -> "Shots":
        return Shots(*(getattr(self, field.name)[rows] for field in fields(self)))


def plan_shots(count: int, rng: np.random.Generator) -> Shots:
    def jitter(mean: float | Floats, spread: float | Floats) -> Floats:
        # Cut off at two deviations, so that no head leaves the frame or belies its label.
        deviations: Floats = rng.standard_normal(count, dtype=np.float32).clip(-2, 2)
        return mean + spread * deviations

    pose, eyes, person, expression = _balanced_labels(count)
    turn, turn_spread, lift, lift_spread = np.radians(np.array(list(POSES.values()), np.float32))[pose].T
    light = np.column_stack([jitter(0, 0.28), jitter(0.45, 0.12), np.ones(count, np.float32)])
    return Shots(
        pose=pose,
        eyes=eyes,
        person=person,
        expression=expression,
        turn=jitter(turn, turn_spread),
        lift=jitter(lift, lift_spread),
        tilt=jitter(0, 0.07),
        zoom=jitter(1, 0.03),
        shift=np.column_stack([jitter(0, 0.075), jitter(0, 0.045), np.zeros(count, np.float32)]),
        light=light / np.linalg.norm(light, axis=1, keepdims=True),
        exposure=jitter(1, 0.05),
        pan=rng.random((count, 2), dtype=np.float32),
    )


def _balanced_labels(count: int) -> tuple[Indices, Indices, Indices, Indices]:
    """Return pose, eyes, person and expression, in an order of all 640 that is balanced at any length.

    Each round has every person once, and each group of four in it has every pose and expression once.
    """
    round_number, person = np.divmod(np.arange(count), 20)
    group, place_in_group = np.divmod(person, 4)
    pose = (place_in_group + round_number) % 4
    expression = (place_in_group + group + round_number + round_number // 4) % 4
    eyes = (place_in_group + place_in_group // 2 + group // 2 + round_number // 2 + round_number // 16) % 2
    return pose, eyes, person, expression
