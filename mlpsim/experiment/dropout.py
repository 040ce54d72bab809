"""Tells the views which hidden units dropout leaves out."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.run import Run
from mlpsim.learning.readable import dropout_mask
from mlpsim.network import randomness
from mlpsim.network.activations import Floats


def uses_dropout(run: Run) -> bool:
    """Return whether the run trains the network on show with some of its hidden units left out."""
    return run.method.has_backward_steps and run.experiment.dropout > 0 and len(run.state.network.layers) > 1


def last_dropped(evaluation: Evaluation) -> list[NDArray[np.bool_]] | None:
    """Return which units of each layer were left out for the last training example.

    It is None unless training with dropout is under way, since a finished network uses all of its units.
    """
    run = evaluation.run
    if not uses_dropout(run) or not run.presented or run.stop_reason or evaluation.best:
        return None
    epoch, position = divmod(run.presented - 1, len(run.problem.train))
    factors = dropout_mask(evaluation.network, run.experiment, epoch, position)
    return [factors[units] == 0 for units in evaluation.network.places]


def factors_in_this_epoch(run: Run, row: int) -> Floats | None:
    """Return dropout's factor for each input and unit when the present epoch reaches this row of the data.

    It is None without dropout, and for an example that is not trained on.
    """
    rows, settings = run.problem.train.rows, run.experiment
    places = np.flatnonzero(rows == row)
    if not uses_dropout(run) or not len(places):
        return None
    position = int(places[0])
    if settings.shuffle:
        position = int(_positions(len(rows), settings.seed, run.state.epoch)[position])
    return dropout_mask(run.state.network, settings, run.state.epoch, position)


@lru_cache(maxsize=1)
def _positions(count: int, seed: int, epoch: int) -> NDArray[np.int64]:
    """Return each training example's position in a shuffled epoch."""
    return np.argsort(randomness.shuffled(count, seed, epoch))
