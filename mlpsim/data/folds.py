"""Cuts examples into folds for cross-validation."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data import splits
from mlpsim.data.dataset import PARTS, TEST
from mlpsim.data.grouping import draw_split, held_out_copies, kept_together
from mlpsim.data.problem import SET_ASIDE, UNUSED, Problem, strata_of, with_split
from mlpsim.data.settings import DataSettings
from mlpsim.errors import InputError

NO_FOLD = -1


def stratified_folds(classes: NDArray[Any], count: int) -> NDArray[np.int64]:
    """Return folds that share each class evenly, in consecutive runs. Shuffle first for a random cut."""
    _, first, places = np.unique(classes, return_index=True, return_inverse=True)
    places = np.argsort(np.argsort(first))[places]  # classes in order of appearance
    dealt = np.arange(len(classes)) % count
    folds = np.empty(len(classes), np.int64)
    for place in range(len(first)):
        folds[places == place] = np.sort(dealt[np.sort(places) == place])
    return folds


def grouped_folds(groups: NDArray[Any], count: int) -> NDArray[np.int64]:
    """Return folds that keep groups whole. The largest group goes first, to the smallest fold so far."""
    _, places, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    held, fold_of = np.zeros(count), np.empty(len(sizes), np.int64)
    for group in np.argsort(sizes, kind="stable")[::-1]:
        fold_of[group] = held.argmin()
        held[fold_of[group]] += sizes[group]
    return fold_of[places]


def folds_of(problem: Problem, settings: DataSettings, count: int) -> NDArray[np.int64]:
    """Return each example's fold. The test examples have none."""
    rows = np.flatnonzero((problem.split != UNUSED) & (problem.split != TEST))
    rows = np.random.default_rng(settings.data_seed).permutation(rows)
    folds = np.full(len(problem.split), NO_FOLD)
    together = kept_together(problem.dataset, settings, rows)
    strata = strata_of(problem.coding.classes, problem.truth)
    available = len(np.unique(together))
    if available < count:
        what = f"values of {settings.group_by}" if settings.group_by else "examples"
        raise InputError(f"There are {available} {what} outside the test set, too few for {count} folds.")
    if settings.group_by:
        folds[rows] = grouped_folds(together, count)
    elif available < len(rows):
        folds[rows] = splits.dealt_by_class(strata[rows], together, [1] * count)
    else:
        folds[rows] = stratified_folds(strata[rows], count)
    return folds


def fold_problem(problem: Problem, settings: DataSettings, folds: NDArray[np.int64], fold: int) -> Problem:
    """Return the problem with one fold as its test set. The rest is split and scaled without it."""
    rest = np.flatnonzero((folds != NO_FOLD) & (folds != fold))
    shares = np.bincount(np.maximum(problem.split[folds != NO_FOLD], 0), minlength=len(PARTS)).tolist()
    split = np.where(folds == fold, TEST, SET_ASIDE).astype(np.int8)
    strata = strata_of(problem.coding.classes, problem.truth)
    split[rest] = draw_split(problem.dataset, settings, rest, strata, shares)
    split[split == UNUSED] = SET_ASIDE
    if settings.group_by:
        used = np.flatnonzero(split >= 0)
        split[used[held_out_copies(problem.dataset, used, split[used])]] = SET_ASIDE
    truth = problem.truth if problem.coding.classes else None
    training = np.flatnonzero(split == 0)
    split[splits.beyond_share(training, truth, settings.train_share, settings.data_seed)] = SET_ASIDE
    return with_split(problem, split, settings)
