"""Chooses the training examples that are given a wrong class on purpose."""

import numpy as np
from numpy.typing import NDArray

LabelShifts = NDArray[np.int64]  # for each example, how many classes its label lies after its true class


def draw_label_shifts(
    training: NDArray[np.bool_], classes: int, percent: float, seed: int
) -> LabelShifts | None:
    """Return shifts that give `percent` of the training examples another class, or None if there are none.

    Each other class is equally likely. A larger share contains a smaller one, with the same wrong classes.
    """
    rows = np.flatnonzero(training)
    count = round(len(rows) * percent / 100)
    if classes < 2 or count == 0:
        return None
    priority, distance = np.random.default_rng([seed, 7]).random((len(training), 2)).T
    chosen = rows[np.argsort(priority[rows])[:count]]
    shifts = np.zeros(len(training), np.int64)
    shifts[chosen] = 1 + np.floor(distance[chosen] * (classes - 1))
    return shifts
