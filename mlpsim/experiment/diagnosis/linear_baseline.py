"""A quick linear model, which shows how much of the data is easy to learn. It never reads the test set."""

import math

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.problem import Part, Problem, Score
from mlpsim.data.scaling import Floats

# These limits keep the fit to some tens of milliseconds, since the window waits for it.
_MOST_EQUATIONS = 600
_MOST_PRODUCTS = 1_000_000_000
_MOST_VALUES = 4_000_000
_PENALTY = 0.1  # as a share of the mean squared length of an example


def sample_rows(count: int, most: int) -> NDArray[np.int64]:
    """Return always the same rows, and not every nth, which could be one class of an ordered file."""
    return np.random.default_rng(0).choice(count, min(count, most), replace=False)


def linear_score(problem: Problem) -> Score | None:
    """Fit ridge regression to the training examples, and return its score on the validation examples.

    Large sets are sampled. The result is None without validation examples, and for an autoencoder, whose
    inputs a linear model would simply copy.
    """
    if not len(problem.validation) or problem.coding.reconstructs:
        return None
    width = problem.train.inputs.shape[1]
    most_examples = _MOST_VALUES // width
    if width > _MOST_EQUATIONS:
        most_fitted = min(_MOST_EQUATIONS, math.isqrt(_MOST_PRODUCTS // width))
    else:
        most_fitted = min(most_examples, _MOST_PRODUCTS // width**2)
    train, validation = _sample(problem.train, most_fitted), _sample(problem.validation, most_examples)

    mean, mean_target = train.inputs.mean(axis=0), train.targets.mean(axis=0)
    spread = np.ones_like(mean)
    if not problem.dataset.image_size:  # a table's columns have units of their own
        spread = np.where(np.ptp(train.inputs, axis=0) > 0, train.inputs.std(axis=0), spread)
    weights = _ridge_weights((train.inputs - mean) / spread, train.targets - mean_target)
    return problem.score(validation, (validation.inputs - mean) / spread @ weights + mean_target)


def _sample(part: Part, most: int) -> Part:
    most = min(most, _MOST_VALUES // part.targets.shape[1])
    rows = sample_rows(len(part), max(most, 1))
    return Part(part.rows[rows], part.inputs[rows], part.targets[rows], part.truth[rows])


def _ridge_weights(inputs: Floats, targets: Floats) -> Floats:
    """Solve with an equation for each input or for each example, whichever are fewer."""
    by_example = len(inputs) < inputs.shape[1]
    products = (inputs @ inputs.T if by_example else inputs.T @ inputs).astype(np.float64)
    # The more examples there are for each input, the less the weights need to be held back.
    penalty = _PENALTY * np.trace(products) / len(inputs) or 1.0
    products[np.diag_indices_from(products)] += max(penalty, 1e-5 * products.max())
    if by_example:
        return np.asarray(inputs.T @ np.linalg.solve(products, targets).astype(np.float32))
    return np.linalg.solve(products, inputs.T @ targets).astype(np.float32)
