"""States along a run, from which any moment between them can be worked out again."""

from dataclasses import dataclass, replace
from functools import cached_property

from mlpsim.data.problem import Problem
from mlpsim.experiment.settings import Experiment
from mlpsim.learning.state import State

MOST_RESTORE_POINTS = 200
MOST_BYTES = 64 * 2**20
_BYTES_A_WEIGHT = 16  # the weights now, at the epoch's start and at their best, and momentum's memory


@dataclass(frozen=True, eq=False)
class RestorePoint:
    """A state of a run, with the settings and examples that it trained on from there."""

    state: State
    experiment: Experiment
    problem: Problem
    forced: bool = False  # it follows an intervention, so no training leads here
    leads_on: bool = True  # training from here reaches the next; False if an intervention between is lost

    @cached_property
    def size(self) -> int:
        """The memory that it takes, roughly, in bytes."""
        remembered = sum(getattr(value, "nbytes", 0) for value in self.state.memory.values())
        return _BYTES_A_WEIGHT * sum(weights.size for weights in self.state.network.weights) + remembered

    @property
    def place(self) -> tuple[int, int]:
        return self.state.epoch, self.state.position


def added(restore_points: tuple[RestorePoint, ...], point: RestorePoint) -> tuple[RestorePoint, ...]:
    """Return the points with one more. Interventions at one place count as one."""
    last = restore_points[-1]
    if point.forced and last.forced and last.place == point.place:
        restore_points = restore_points[:-1]
    return thinned((*restore_points, point), MOST_RESTORE_POINTS, MOST_BYTES)


def thinned(restore_points: tuple[RestorePoint, ...], most: int, most_bytes: int) -> tuple[RestorePoint, ...]:
    """Drop the points that leave the smallest gaps, interventions last. The first and last stay."""
    most = min(most, max(most_bytes // max(point.size for point in restore_points[-4:]), 2))
    kept = list(restore_points)
    while len(kept) > most:
        gone = min(
            range(1, len(kept) - 1),
            key=lambda i: (kept[i].forced, kept[i + 1].state.epoch - kept[i - 1].state.epoch),
        )
        if kept[gone].forced or not kept[gone].leads_on:
            kept[gone - 1] = replace(kept[gone - 1], leads_on=False)
        del kept[gone]
    return tuple(kept)
