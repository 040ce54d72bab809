"""One test set for a whole study: no row may learn from, or be chosen by, another's test examples."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlpsim.data import splits
from mlpsim.data.dataset import PARTS
from mlpsim.data.grouping import shared_out
from mlpsim.data.problem import SET_ASIDE, UNUSED, Problem, strata_of, with_split
from mlpsim.errors import InputError
from mlpsim.experiment.run import Run

_VALIDATION, _TEST, _SELECTION = map(PARTS.index, ("validation", "test", "selection"))
_INSTEAD = {
    "split": "For a learning curve, vary train_share.",
    "examples": "For a learning curve, vary train_share.",
    "data_seed": "To score on other examples, ask for folds.",
}


def with_selection_set(base: Run, row: Run) -> Run:
    """For a method that brings a split of four shares. Its selection set comes out of the training set."""
    problem, settings = base.problem, row.experiment
    if problem.dataset.given_split is not None or len(row.problem.split) != len(problem.split):
        return row
    rows = np.flatnonzero(np.isin(problem.split, (0, SET_ASIDE)))
    shares = settings.split[0], settings.split[2]
    strata = strata_of(problem.coding.classes, problem.truth)
    selecting = shared_out(problem.dataset, settings, rows, strata, shares)
    split = np.where(problem.split == SET_ASIDE, 0, problem.split)
    split[rows[selecting == 1]] = _SELECTION
    truth = problem.truth if problem.coding.classes else None
    spare = splits.beyond_share(rows[selecting == 0], truth, settings.train_share, settings.data_seed)
    split[spare] = SET_ASIDE
    return Run.start(settings, with_split(row.problem, split, settings))


def check_sealed(base: Run, row: Run, varied: Sequence[str]) -> None:
    """Raises InputError if either uses examples that the other keeps for testing."""
    if row.problem.split is base.problem.split:
        return
    if moved := _used_of_test(base.problem, row.problem) or _used_of_test(row.problem, base.problem):
        instead = next((_INSTEAD[key] for key in varied if key in _INSTEAD), "")
        raise InputError(
            f"{moved:,} test example{'s' * (moved > 1)} would be used for training or validation, so the "
            f"test set would have a say in the choice. All rows must share one test set. "
            f"{instead or 'Make a study of its own for each value.'}"
        )


def scored_alike(split: NDArray[np.int8], other_split: NDArray[np.int8]) -> bool:
    """Return whether two splits have the same validation examples."""
    return np.array_equal(split == _VALIDATION, other_split == _VALIDATION)


def _used_of_test(keeper: Problem, user: Problem) -> int:
    sealed, used = keeper.split == _TEST, (user.split != _TEST) & (user.split != UNUSED)
    if len(sealed) == len(used):
        return int((sealed & used).sum())
    return len(_contents(keeper, sealed) & _contents(user, used))  # other examples have no places in common


def _contents(problem: Problem, which: NDArray[np.bool_]) -> set[int]:
    return {hash(problem.dataset.inputs[row].tobytes()) for row in np.flatnonzero(which)}
