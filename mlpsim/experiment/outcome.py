"""How a run stands, in a sentence for the user."""

import numpy as np

from mlpsim.errors import InputError
from mlpsim.experiment import pruning
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.conditions import why_unused


def safer_rate(run: Run) -> float:
    """A tenth of the rate, and no more than it began with or than units without a ceiling usually bear."""
    rate, first = run.experiment.rate, run.first_experiment.rate
    unbounded = {"linear", "relu"} & {*run.experiment.activations}
    return float(f"{min(rate / 10, first, 0.005 if unbounded else 0.3):.2g}")


def outcome(run: Run) -> str:
    """Why the run stopped, or what pruning has just done to it; otherwise empty."""
    state, settings = run.state, run.experiment
    if not state.diverged and (pruned := pruning.standing(run)):
        return pruned
    since = "Since pruning, validation" if pruning.was_pruned(run) else "Validation"
    best = f" {since} error was lowest at epoch {state.best.epoch:,}."
    best *= len(run.problem.validation) > 0 and not run.method.epochs_each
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
            return f"Finished {state.epoch:,} epoch{'s' * (state.epoch != 1)}.{best}"
    return ""


def kept_weights(run: Run) -> str:
    """Which weights are scored, exported and pruned, to follow "the"."""
    if not run.begun:
        return (
            "weights that were imported, taught or set by hand"
            if pruning.is_trained(run)
            else "untrained weights"
        )
    if run.method.epochs_each:  # each member has a best epoch of its own
        return "best try's weights" if run.method.keeps_best_member else "members' weights"
    if run.keeps_best:
        return f"best weights (epoch {run.state.best.epoch:,})"
    return f"last weights (epoch {run.state.epoch:,})"


def first_step(run: Run) -> str:
    """What to do with a run that was just loaded."""
    if caution(run):
        return "Click a weight in Inside › Step by step, and type."
    return "Click the links and thresholds to wire it." if run.stop_reason == "wired" else "Press Train."


def check_learns(run: Run) -> None:
    if run.stop_reason == "wired":
        raise InputError(outcome(run))


def caution(run: Run) -> str:
    """Why these settings cannot learn, where that is plain before training; else empty."""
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
