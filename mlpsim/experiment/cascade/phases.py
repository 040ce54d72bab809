"""Moves along a growing run: by phase, by unit, and back to the epoch at which a unit was new."""

from collections.abc import Callable

from mlpsim.experiment.run import Run
from mlpsim.learning.cascade.growth import Growth


def growth_of(run: Run) -> Growth | None:
    return Growth.of(run.state) if run.method.views == "cascade" else None


def phase_is_over(run: Run) -> bool:
    growth = growth_of(run)
    return growth is None or growth.over


def unit_is_settled(run: Run) -> bool:
    """Return whether the outputs have finished learning to use the newest hidden unit."""
    growth = growth_of(run)
    return growth is None or (growth.stalled and growth.units > 0)


def stepped(run: Run, done: Callable[[Run], bool]) -> Run:
    """Train for at least one epoch, and then until `done` holds or the run ends."""
    run = run.advanced(1)
    while not (run.stop_reason or done(run)):
        run = run.advanced(1)
    return run


def epoch_with(run: Run, units: int) -> int | None:
    """Return the epoch at which the network had made the most of this many hidden units, or None if now."""
    if units >= len(run.state.network.layers) - 1:
        return None
    if growth := growth_of(run):
        return int(growth.settled[units])
    milestones = run.method.milestones(run.state)
    return milestones[units - 1][0] if 0 < units <= len(milestones) else None
