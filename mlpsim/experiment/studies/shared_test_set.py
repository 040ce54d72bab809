"""One split for a whole study: no row may learn from, or be chosen by, another's test examples."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlpsim.data import splits
from mlpsim.data.dataset import SELECTION, TEST, VALIDATION
from mlpsim.data.grouping import draw_split
from mlpsim.data.problem import SET_ASIDE, UNUSED, Problem, classes_and_truth, strata_of, with_split
from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.experiment.run import Run

_INSTEAD = {
    "split": "For a learning curve, vary train_share.",
    "examples": "For a learning curve, vary train_share.",
    "data_seed": "To score on other examples, ask for folds.",
}


def has_same_examples(first: Run, second: Run) -> bool:
    """Return whether two runs have the same examples, of which the same ones have a target."""
    if first.problem.dataset.names != second.problem.dataset.names:
        return False
    if np.array_equal(first.problem.split == UNUSED, second.problem.split == UNUSED):
        return True
    return np.array_equal(_labeled(first), _labeled(second))  # with groups, some copies are unused too


def _labeled(run: Run) -> NDArray[np.bool_]:
    return classes_and_truth(run.problem.dataset, run.problem.coding.target, run.experiment)[2]


def with_split_of(problem: Problem, row: Run) -> Run:
    """Return the row with the held-out examples of `problem`, which has the same examples.

    Left alone, a row's split can move: without one column, for example, other examples are identical and
    are kept together. A method that adds a selection set takes it out of the training set.
    """
    own, settings = row.problem, row.experiment
    if np.array_equal(np.maximum(own.split, 0), np.maximum(problem.split, 0)):
        return row
    split = np.where(problem.split == SET_ASIDE, 0, problem.split)
    if SELECTION in own.split and SELECTION not in split:
        if problem.dataset.given_split is not None:  # the selection set is half of the validation examples
            split[np.flatnonzero(split == VALIDATION)[1::2]] = SELECTION
        else:
            rows, shares = np.flatnonzero(split == 0), (settings.split[0], settings.split[2])
            strata = strata_of(problem.coding.classes, problem.truth)
            places = draw_split(problem.dataset, settings, rows, strata, shares)
            split[rows[places == 1]] = SELECTION
            split[rows[places == UNUSED]] = SET_ASIDE
    truth, training = problem.truth if problem.coding.classes else None, np.flatnonzero(split == 0)
    split[splits.beyond_share(training, truth, settings.train_share, settings.data_seed)] = SET_ASIDE
    return Run.start(settings, with_split(own, split, settings))


def check_sealed(base: Run, row: Run, varied: Sequence[str]) -> None:
    """Raise InputError if either run uses examples that the other keeps for testing."""
    if row.problem.split is base.problem.split:
        return
    if moved := _used_of_test(base.problem, row.problem) or _used_of_test(row.problem, base.problem):
        instead = next((_INSTEAD[key] for key in varied if key in _INSTEAD), "")
        raise InputError(
            f"{counted(moved, 'test example')} would be used for training or validation, so the "
            f"test set would have a say in the choice. All rows must share one test set. "
            f"{instead or 'Make a study of its own for each value.'}"
        )


def _used_of_test(keeper: Problem, user: Problem) -> int:
    sealed, used = keeper.split == TEST, (user.split != TEST) & (user.split != UNUSED)
    if len(sealed) == len(used):
        return int((sealed & used).sum())
    return len(_contents(keeper, sealed) & _contents(user, used))  # other examples have no places in common


def _contents(problem: Problem, which: NDArray[np.bool_]) -> set[int]:
    return {hash(problem.dataset.inputs[row].tobytes()) for row in np.flatnonzero(which)}
