"""Moving along a growing run: by phase, by unit, and back to a unit's own time."""

from collections.abc import Callable

from mlpsim.experiment.run import Run
from mlpsim.learning.cascade.growth import Growth


def growth_of(run: Run) -> Growth | None:
    return Growth.of(run.state) if run.method.views == "cascade" else None


def phase_is_over(run: Run) -> bool:
    growth = growth_of(run)
    return growth is None or growth.over


def unit_is_settled(run: Run) -> bool:
    """Whether the newest hidden unit has been put to use."""
    growth = growth_of(run)
    return growth is None or (growth.stalled and growth.units > 0)


def stepped(run: Run, done: Callable[[Run], bool]) -> Run:
    """At least one epoch further, until `done` or the run's end."""
    run = run.advanced(1)
    while not (run.stop_reason or done(run)):
        run = run.advanced(1)
    return run


def epoch_with(run: Run, units: int) -> int | None:
    """When the network had made the most of this many hidden units. None if that is now."""
    if units >= len(run.state.network.layers) - 1:
        return None
    if growth := growth_of(run):
        return int(growth.settled[units])
    milestones = run.method.milestones(run.state)
    return milestones[units - 1][0] if 0 < units <= len(milestones) else None
