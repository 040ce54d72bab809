"""What the data alone says that a network should manage. It is measured once for each problem."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.problem import Problem, Score
from mlpsim.experiment.diagnosis.linear_baseline import linear_score, sample_rows
from mlpsim.memo import memo

MOST_EXAMPLES = 256
_MOST_VALUES = 250_000  # in the sample, however wide the inputs
_NEIGHBORS = 3


@dataclass(frozen=True, eq=False)
class DataMeasurements:
    inputs: NDArray[np.float64]  # a sample of the training examples
    targets: NDArray[np.float64]  # theirs, in the units of the error
    guess_error: float  # of answering with the mean target, whatever the input
    target_span: tuple[float, float]
    linear_score: Score | None  # of ridge regression, on the validation examples

    @cached_property
    def neighbor_error(self) -> float:
        """This is the error of copying the nearest examples. If it is low, a high error is not noise."""
        if len(self.inputs) <= _NEIGHBORS:
            return self.guess_error
        centered = self.inputs - self.inputs.mean(axis=0)
        distances = (centered**2).sum(axis=1) - 2 * centered @ centered.T  # less a constant in each row
        np.fill_diagonal(distances, np.inf)
        nearest = np.argpartition(distances, _NEIGHBORS - 1, axis=1)[:, :_NEIGHBORS]
        return float(((self.targets[nearest].mean(axis=1) - self.targets) ** 2).sum(axis=1).mean() / 2)

    @cached_property
    def component_shares(self) -> NDArray[np.float64]:
        """Return the share of the targets' variance along each principal axis, the largest first."""
        centered = self.targets - self.targets.mean(axis=0)
        variances = np.linalg.eigvalsh(centered @ centered.T)[::-1]
        return np.asarray(variances / (variances.sum() or 1.0))

    @cached_property
    def input_sizes(self) -> NDArray[np.float64]:
        """Return the root mean square of each input."""
        return np.asarray(np.sqrt((self.inputs**2).mean(axis=0)))


@memo
def measure_data(problem: Problem) -> DataMeasurements:
    train, spread = problem.train, np.array(problem.coding.spread)
    rows = sample_rows(len(train), min(MOST_EXAMPLES, max(32, _MOST_VALUES // train.inputs.shape[1])))
    return DataMeasurements(
        train.inputs[rows].astype(np.float64),
        train.targets[rows] * spread,
        float((train.targets.var(axis=0) * spread**2).sum() / 2),
        (float(train.targets.min()), float(train.targets.max())),
        linear_score(problem),
    )
