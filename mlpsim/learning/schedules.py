"""Says how the learning rate changes from epoch to epoch."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlpsim.learning.settings import BackpropSettings


def rate_factor(settings: BackpropSettings, epochs_done: ArrayLike) -> NDArray[np.float64]:
    """Return the share of `rate` that applies in the epoch after `epochs_done`, for one epoch or many.

    It never depends on `epochs`, so that a run which is extended is the run that was longer from the start.
    """
    done = np.asarray(epochs_done)
    factor = np.ones(done.shape)
    if not settings.update_rule.has_schedule:
        return factor
    if settings.schedule == "step":
        factor = settings.step_factor ** (done // settings.schedule_epochs)
    elif settings.schedule == "cosine":
        factor = (1 + np.cos(np.pi * (done % settings.schedule_epochs) / settings.schedule_epochs)) / 2
    if settings.warm_up:
        factor = factor * np.minimum((done + 1) / (settings.warm_up + 1), 1)
    return np.asarray(factor)


def rate_at(settings: BackpropSettings, epochs_done: ArrayLike) -> NDArray[np.float64]:
    """Return the learning rate of the epoch after `epochs_done`, for one epoch or many."""
    return np.asarray(settings.rate * rate_factor(settings, epochs_done))
