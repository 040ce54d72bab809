"""The views that a network learns from while someone else drives."""

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.generators.roads.camera import SIZE, Pixels
from mlpsim.data.generators.roads.car import UNITS

CAPACITY = 200
_STRAIGHT = (UNITS - 1) / 2


class Buffer:
    """The views to learn from. They are kept balanced, or one long bend would teach only turning."""

    def __init__(self) -> None:
        self.pixels: Pixels = np.zeros((CAPACITY, SIZE[0] * SIZE[1]), np.float32)
        self._units = np.zeros(CAPACITY, np.int64)
        self._arrivals = np.zeros(CAPACITY, np.int64)
        self._added = 0

    def __len__(self) -> int:
        return min(self._added, CAPACITY)

    @property
    def units(self) -> NDArray[np.int64]:
        return self._units[: len(self)]

    def add(self, pixels: Pixels, unit: int) -> None:
        """Add a view. If the buffer is full, the oldest view of the commoner direction makes room."""
        place = self._added
        if place >= CAPACITY:
            turns = self._units - _STRAIGHT
            on_lighter_side = turns * (turns.sum() + unit - _STRAIGHT) < 0
            place = int(np.lexsort((self._arrivals, on_lighter_side))[0])
        self.pixels[place], self._units[place], self._arrivals[place] = pixels, unit, self._added
        self._added += 1
