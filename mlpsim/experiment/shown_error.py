"""Decides which error the curves and figures show: the one that training minimizes, or the squared one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.learning import minimized_error
from mlpsim.learning.state import Checkpoint, Losses
from mlpsim.learning.threads import one_thread
from mlpsim.memo import memo

SQUARED_FORMULA = "½Σ(t − y)²"


class ShownError(NamedTuple):
    field: str  # "error" or "loss", which follows "train_" or "validation_" in the name of a curve
    name: str  # in a sentence
    short_name: str  # after "Training" or "Validation"
    formula: str  # for one example

    @property
    def is_squared(self) -> bool:
        return self.field == "error"

    def of(self, checkpoint: Checkpoint, run: Run) -> tuple[float, float]:
        """Return this error of one of the run's checkpoints, on the training and the validation examples."""
        if self.is_squared:
            return checkpoint.scores.train_error, checkpoint.scores.validation_error
        return losses_of(checkpoint, run)


def _has_one_loss(run: Run) -> bool:
    """Return whether the run has recorded one error from the start, other than the squared one.

    A run that was saved by mlpsim 0.1 has not, and nor has one whose error function was changed midway.
    """
    is_recorded = run.history.losses is not None and bool(np.isfinite(run.history.losses[0, 0]))
    return run.has_own_loss and is_recorded and not any(change.key == "error" for change in run.changes)


def have_same_loss(one: Experiment, other: Experiment) -> bool:
    """Return whether two experiments minimize the same error, so that their losses can share a plot."""
    return (one.cross_entropy, one.class_weights) == (other.cross_entropy, other.class_weights)


def can_show_loss(runs: Sequence[Run]) -> bool:
    """Return whether all these runs have recorded the same error, other than the squared one."""
    return all(_has_one_loss(run) and have_same_loss(run.experiment, runs[0].experiment) for run in runs)


def shown_error(runs: Sequence[Run], wants_squared: bool) -> ShownError:
    """Return the error to show of runs that stand side by side, or of a single one."""
    if wants_squared or not can_show_loss(runs):
        is_the_only_one = not any(run.has_own_loss for run in runs)
        return ShownError(
            "error", "squared error", "error" if is_the_only_one else "squared error", SQUARED_FORMULA
        )
    run = runs[0]
    short_name = "cross-entropy" if run.experiment.cross_entropy else "weighted error"
    return ShownError("loss", run.loss_name, short_name, loss_formula(run))


def loss_formula(run: Run) -> str:
    """Return one example's minimized error in symbols. The weight of its class is c."""
    weight = "c·" if minimized_error.has_class_weights(run.problem, run.experiment) else ""
    if not run.experiment.cross_entropy:
        return weight + SQUARED_FORMULA
    if run.experiment.output_activation == "softmax":
        return f"−{weight}Σ t·ln y"
    return f"−{weight}Σ[t·ln y + (1 − t)·ln(1 − y)]"


def stopping_error_name(run: Run) -> str:
    """Return the name of the validation error that picks the best epoch, after the word "validation"."""
    if not run.has_own_loss:
        return "error"
    return run.loss_name if minimized_error.decides_best(run.problem, run.experiment) else "squared error"


def losses_of(checkpoint: Checkpoint, run: Run) -> Losses:
    """Return the losses of one of the run's checkpoints: as recorded, or else measured once."""
    history = run.history
    place = int(np.searchsorted(history.epochs, checkpoint.epoch))
    if (
        (
            history.losses is not None
            and place < len(history.epochs)
            and history.epochs[place] == checkpoint.epoch
        )
        and np.isfinite(history.losses[place, 0])
        and not history.contradicts(checkpoint)
    ):
        return Losses(*history.losses[place].tolist())
    measured = _measured_losses(checkpoint)
    if run.loss_name not in measured:
        with one_thread():
            measured[run.loss_name] = minimized_error.measure_losses(
                checkpoint.network, run.problem, run.experiment
            )
    return measured[run.loss_name]


@memo
def _measured_losses(checkpoint: Checkpoint) -> dict[str, Losses]:
    """Return the checkpoint's losses that have been measured so far, by the name of the error."""
    return {}
