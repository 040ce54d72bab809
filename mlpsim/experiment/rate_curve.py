"""Gives the learning rate over a run's epochs, for drawing its schedule beside the error."""

import numpy as np
from numpy.typing import NDArray

from mlpsim.experiment.run import Run
from mlpsim.learning.schedules import rate_at


def has_rate_schedule(run: Run) -> bool:
    """Return whether the rate follows a schedule or a warm-up, or has done so earlier in the run."""
    if not (run.method.has_backward_steps and run.experiment.update_rule.has_schedule):
        return False
    was_changed = any(change.key in ("schedule", "warm_up") for change in run.changes)
    return was_changed or run.experiment.schedule != "constant" or run.experiment.warm_up > 0


def rates_after(run: Run, epochs_done: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return the rate of the epoch after each count of finished ones, under the settings of that time."""
    settings = run.experiment
    rates = rate_at(settings, epochs_done)
    for change in reversed(run.changes):
        settings = settings.model_copy(update={change.key: change.old})
        rates = np.where(epochs_done < change.epoch, rate_at(settings, epochs_done), rates)
    return rates
