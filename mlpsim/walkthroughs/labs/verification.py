"""Tests whether a stored run bears out its own scores, curve and settings.

Another processor rounds differently, so nothing here asks for equal bits. The tolerances are far wider than
rounding, since honest work must never be flagged.
"""

import hashlib
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlpsim.data.problem import Part, Problem
from mlpsim.experiment.rewinding import settings_to_reach
from mlpsim.experiment.run import Run
from mlpsim.learning.state import Checkpoint, Scores
from mlpsim.network.network import Network

_ERROR_COLUMNS = [Scores._fields.index(name) for name in ("train_error", "validation_error")]
_ERROR_TOLERANCE = 2e-3, 1e-6  # relative and absolute
_TIE = 1e-4  # Outputs this near to another answer may give that answer on another processor.
_CURVE_TOLERANCE = 0.1, 1e-4
_NUDGE = 1e-5  # about a hundred times the rounding of a weight
_REPLAY_OPERATIONS = 10**8  # weights × examples × epochs
_OPERATIONS_PER_EXAMPLE = 200  # what an example costs apart from the weights


def contradiction_in(run: Run) -> str:
    """Return what the run's weights do not bear out, or "" if they bear out everything."""
    checkpoints = [run.state.latest, run.state.best, run.restore_points[0].state.latest]
    if run.interventions:  # The first weights may have been scored on other examples.
        checkpoints.pop()
    if not all(_has_its_scores(each, run.problem) for each in checkpoints):
        return "the stored weights do not give the stored scores"
    if not _is_plain_backpropagation(run):
        return ""
    if _layout(run.state.network) != _layout(first_network_of(run)):
        return "the stored network is not the one that its settings describe"
    if run.interventions:
        return ""
    if not _curve_fits_checkpoints(run, checkpoints):
        return "the stored curve does not belong to the stored weights"
    if not _curve_can_be_trained_again(run):
        return "training with the stored settings gives another curve"
    return ""


def first_network_of(run: Run) -> Network:
    """Return the first weights that the run's seed draws."""
    return run.method.first_state(run.problem, run.first_experiment).network


def weights_fingerprint(network: Network) -> str:
    """Return a hash of the weights, or "" if they are all alike and so could come from any seed."""
    values = np.concatenate([matrix.ravel() for matrix in network.weights]).astype("<f4")
    return hashlib.sha256(values.tobytes()).hexdigest() if np.ptp(values) else ""


def _is_plain_backpropagation(run: Run) -> bool:
    return run.method.has_diagnosis and run.method.follows_gradient and not run.method.epochs_each


def _layout(network: Network) -> list[object]:
    return [(layer.weights.shape, layer.activation, layer.first_source) for layer in network.layers]


def _has_its_scores(checkpoint: Checkpoint, problem: Problem) -> bool:
    stored = checkpoint.scores
    splits = (
        (problem.train, stored.train_error, stored.train_accuracy),
        (problem.validation, stored.validation_error, stored.validation_accuracy),
    )
    return all(_scores_agree(checkpoint.network, problem, *split) for split in splits)


def _scores_agree(network: Network, problem: Problem, part: Part, error: float, accuracy: float) -> bool:
    if not len(part):
        return bool(np.isnan([error, accuracy]).all())
    outputs = network.outputs(part.inputs)
    score = problem.score(part, outputs)
    if not _are_close(error, score.error, _ERROR_TOLERANCE, problem):
        return False
    if score.accuracy is None:
        return bool(np.isnan(accuracy))
    allowed = min(_near_ties(outputs, problem), 1 + len(part) // 100)
    return abs(accuracy - score.accuracy) * len(part) <= allowed + 0.01


def _are_close(
    stored: ArrayLike, found: ArrayLike, tolerance: tuple[float, float], problem: Problem
) -> NDArray[np.bool_]:
    """Compare errors. Those of a regression are in the target's units, and so is the absolute tolerance."""
    relative, absolute = tolerance
    scale = max(problem.coding.spread) ** 2
    return np.asarray(np.isclose(stored, found, relative, absolute * scale, equal_nan=True))


def _near_ties(outputs: NDArray[np.floating], problem: Problem) -> int:
    """Return how many examples would get another answer if the outputs were rounded otherwise."""
    if outputs.shape[1] == 1:
        return int((problem.coding.answers(outputs - _TIE) != problem.coding.answers(outputs + _TIE)).sum())
    second, first = np.sort(outputs, axis=1)[:, -2:].T
    return int((first - second < _TIE).sum())


def _curve_fits_checkpoints(run: Run, checkpoints: list[Checkpoint]) -> bool:
    """Return whether the curve passes through the stored weights' scores, and nowhere beats the best."""
    if any(map(run.history.contradicts, checkpoints)):  # Both numbers come from the student's processor.
        return False
    if run.changes or run.has_own_loss or not len(run.problem.validation):
        return True
    return not (run.history.curve("validation_error") < 0.99 * run.state.best.scores.validation_error).any()


def _curve_can_be_trained_again(run: Run) -> bool:
    """Train the run's first epochs again, and compare the curves for as long as rounding cannot matter.

    That is for as long as nudging the first weights leaves the curve alone.
    """
    first = run.restore_points[0].state
    cost = (first.network.weight_count + _OPERATIONS_PER_EXAMPLE) * len(run.problem.train)
    epochs = min(run.state.epoch, _REPLAY_OPERATIONS // cost, *(change.epoch for change in run.changes))
    if epochs < 1:
        return True
    again = _errors_of_training(run, first.network, epochs)
    recorded = (run.history.epochs >= 1) & (run.history.epochs <= len(again))
    places = run.history.epochs[recorded] - 1
    stored = run.history.scores[recorded][:, _ERROR_COLUMNS]
    agrees = _are_close(stored, again[places], _CURVE_TOLERANCE, run.problem).all(axis=1)
    if agrees.all():
        return True
    last = int(places[~agrees][0]) + 1
    random = np.random.default_rng(0)
    for _ in range(3):
        weights = [
            each + random.normal(0, _NUDGE, each.shape).astype(each.dtype) for each in first.network.weights
        ]
        nudged = _errors_of_training(run, first.network.with_weights(weights), last)
        if len(nudged) < last or not np.allclose(nudged, again[:last], rtol=0.01, atol=0, equal_nan=True):
            return True
    return False


def _errors_of_training(run: Run, network: Network, epochs: int) -> NDArray[np.float64]:
    """Return the training and validation error after each epoch, from these first weights."""
    settings = settings_to_reach(epochs, run.first_experiment)
    first = replace(run.restore_points[0].state, network=network)
    state = run.method.restarted(first, run.problem, settings)
    _, curves = run.method.advance(state, run.problem, settings, epochs * len(run.problem.train))
    return curves[:epochs, _ERROR_COLUMNS]
