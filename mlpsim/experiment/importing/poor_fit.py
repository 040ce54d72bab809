"""Notices when a network from PyTorch does so poorly that its file has probably been misread.

Such a file holds only weights. Other activations, another scaling or a skip connection leave no trace in it.
"""

from dataclasses import replace

import numpy as np

from mlpsim.data.dataset import TRAIN, VALIDATION
from mlpsim.data.problem import SET_ASIDE
from mlpsim.experiment.diagnosis.linear_baseline import linear_score, sample_rows
from mlpsim.experiment.prediction.model import Model
from mlpsim.experiment.run import Run

_FEWEST_EXAMPLES, _MOST_EXAMPLES = 40, 4000
_ACCURACY_GAP, _ERROR_RATIO = 0.05, 1.5


def warning_if_it_fits_poorly(model: Model, run: Run) -> str:
    """Return a warning if a model of bare weights trails a linear model on the run's training examples."""
    rows = run.problem.train.rows
    is_described = model.schema or model.image_size or model.provenance.seen.complete
    if is_described or len(rows) < _FEWEST_EXAMPLES:
        return ""
    rows = rows[sample_rows(len(rows), _MOST_EXAMPLES)]
    split = np.full_like(run.problem.split, SET_ASIDE)
    split[rows] = TRAIN
    split[rows[::4]] = VALIDATION  # so that the linear model is not flattered by its own examples
    problem = replace(run.problem, split=split, label_shifts=None)
    linear = linear_score(problem)
    if linear is None:
        return ""
    own = problem.score(problem.validation, run.final_network.outputs(problem.validation.inputs))
    if own.accuracy is None or linear.accuracy is None:
        is_poor = own.rmse > _ERROR_RATIO * linear.rmse
        scores = f"has an RMSE of {own.rmse:.3g}, and a linear model has {linear.rmse:.3g}"
    else:
        is_poor = linear.accuracy - own.accuracy > max(_ACCURACY_GAP, 2.5 / own.examples)
        scores = f"gets {own.accuracy:.0%} right, and a linear model gets {linear.accuracy:.0%}"
    if not is_poor:
        return ""
    return (
        f"On a sample of these examples the network {scores}. If it did better where it was trained, it had "
        "other activations, another scaling or order of classes, or a skip connection."
    )
