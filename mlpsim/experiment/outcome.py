"""Says in a sentence for the user how a run stands."""

import numpy as np

from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.experiment import pruning
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.experiment.shown_error import stopping_error_name


def safer_rate(run: Run) -> float:
    """Return a tenth of the rate, but no more than the first rate or than such units usually bear."""
    rate, first = run.experiment.rate, run.first_experiment.rate
    unbounded = {"linear", "relu", "leaky-relu"} & {*run.experiment.activations}
    return float(f"{min(rate / 10, first, 0.005 if unbounded else 0.3):.2g}")


def outcome(run: Run) -> str:
    """Say why the run stopped, or what pruning has just done to it. Otherwise return an empty text."""
    state, settings = run.state, run.experiment
    if not state.diverged and (pruned := pruning.pruning_status(run)):
        return pruned
    best = ""
    if len(run.problem.validation) and not run.method.epochs_each:
        since = "Since pruning, validation" if pruning.was_pruned(run) else "Validation"
        best = f" {since} {stopping_error_name(run)} was lowest at epoch {state.best.epoch:,}."
    if run.keeps_best and state.best.epoch != state.epoch:
        best += " Those weights are the ones kept for testing and export."
    if run.stop_reason and (own := run.method.ending(state, run.problem, settings)):
        return own
    match run.stop_reason:
        case "diverged":
            return (
                f"Training diverged in epoch {state.epoch + 1:,}, so the weights of epoch {state.epoch:,} "
                f"were kept. Try {_cures(run)}."
            )
        case "patience":
            return f"Stopped at epoch {state.epoch:,}, after {settings.patience} without progress.{best}"
        case "target":
            return f"Reached the target at epoch {state.epoch:,}.{best}"
        case "epochs":
            return f"Finished {counted(state.epoch, 'epoch')}.{best}"
    return ""


def kept_weights(run: Run) -> str:
    """Name the weights that are scored, exported and pruned, in words that follow "the"."""
    if not run.begun:
        if pruning.is_trained(run):
            return "weights that were imported, taught or set by hand"
        return "untrained weights"
    if run.method.epochs_each:  # each member has a best epoch of its own
        return "best try's weights" if run.method.keeps_best_member else "members' weights"
    if run.keeps_best:
        return f"best weights (epoch {run.state.best.epoch:,})"
    return f"last weights (epoch {run.state.epoch:,})"


def first_step(run: Run) -> str:
    """Say what to do with a run that was just loaded."""
    if caution(run):
        return "Click a weight in Inside › Step by step, and type."
    return "Click the links and thresholds to wire it." if run.stop_reason == "wired" else "Press Train."


def check_learns(run: Run) -> None:
    if run.stop_reason == "wired":
        raise InputError(outcome(run))


def caution(run: Run) -> str:
    """Say why these settings cannot learn, if that is plain before training, or return an empty text."""
    if run.method.follows_gradient and "threshold" in run.experiment.activations:
        return "Threshold units have no slope, so backpropagation cannot change the weights into them."
    return ""


def _cures(run: Run) -> str:
    settings = run.experiment
    likely = [
        ("rate", True, f"a learning rate of {safer_rate(run):g}"),
        ("rate_gain", settings.rate_gain > 0, f"a rate gain of {settings.rate_gain / 10:g}"),
        ("momentum", settings.momentum > 0.9, "less momentum"),
        ("batch_gradient", settings.batch_gradient == "sum", "the mean gradient of a batch"),
    ]
    cures = [cure for key, suspect, cure in likely if suspect and not why_unused(key, run)]
    if settings.scale != "standardize" and np.abs(run.problem.train.inputs).max() > 5:
        cures.append("standardized inputs")
    return " or ".join(cures) or "smaller first weights"
