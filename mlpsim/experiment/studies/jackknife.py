"""How much a run's score depends on which examples it was scored on.

The examples are dealt into blocks, and the run is scored again without each block in turn. A study keeps
these few scores, where a score for every example of every run would not fit in a project.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import Dataset
from mlpsim.data.grouping import kept_together
from mlpsim.data.problem import Part
from mlpsim.experiment.class_scores.scores import CLASS_MEASURES, ClassScores
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.conditions import holds
from mlpsim.experiment.studies.study import MEASURE_NAMES

MOST_BLOCKS = 40


def jackknife_deviations(
    run: Run, part: Part, reference: Dataset, class_scores: ClassScores | None = None
) -> NDArray[np.float64]:
    """Return how far each measure on `part` move when each block is left out.

    The result has a row for each block, and a column for each of MEASURE_NAMES. The rows are scaled so
    that their squares sum to the variance of the score over draws of the examples. Runs that are scored on
    the same examples have the same blocks, so their deviations can be subtracted. For that, `reference`
    decides which examples are identical, whatever inputs this run uses.
    """
    if _lists_every_case(run):
        return np.zeros((MOST_BLOCKS, len(MEASURE_NAMES)))
    blocks = _blocks(kept_together(reference, run.experiment, part.rows))
    count = int(blocks.max()) + 1
    if count == 1:
        return np.zeros((1, len(MEASURE_NAMES)))
    outputs = run.final_network.outputs(part.inputs)
    sizes = np.bincount(blocks)[:, None]
    totals = sizes * np.array([_scores(run, part, outputs, blocks == block) for block in range(count)])
    without_block = (totals.sum(axis=0) - totals) / (len(part) - sizes)
    by_class = np.full((count, len(CLASS_MEASURES)), np.nan)
    if class_scores:
        by_class = class_scores.measures_without_each(blocks)
    without_block = np.hstack([without_block, by_class])
    # Other training examples would also give other networks. Nadeau and Bengio's correction allows for that.
    correction = 1 if part is run.problem.train else 1 + len(part) / len(run.problem.train)
    deviations = without_block - without_block.mean(axis=0)
    return np.asarray(deviations * np.sqrt(correction * (count - 1) / count))


def _lists_every_case(run: Run) -> bool:
    """Return whether the run learns a whole puzzle, such as XOR, whose examples are not a draw."""
    problem = run.problem
    return (
        problem.dataset.synthetic and not holds("sampled", run) and len(problem.train) == len(problem.split)
    )


def _blocks(groups: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return each example's block. A group stays in one block, and so do identical examples."""
    distinct, places = np.unique(groups, return_inverse=True)
    return np.random.default_rng(0).permutation(len(distinct))[places] % MOST_BLOCKS


def _scores(
    run: Run, part: Part, outputs: NDArray[np.floating], chosen: NDArray[np.bool_]
) -> tuple[float, float]:
    block = replace(part, rows=part.rows[chosen], targets=part.targets[chosen], truth=part.truth[chosen])
    score = run.problem.score(block, outputs[chosen])
    return score.error, np.nan if score.accuracy is None else score.accuracy
