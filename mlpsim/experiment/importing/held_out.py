"""Mends the split for an imported network, so that no example that it saw counts as held out."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import PARTS, SELECTION, TEST, TRAIN, VALIDATION
from mlpsim.data.grouping import has_few_combinations, kept_together
from mlpsim.data.problem import SET_ASIDE, UNUSED, Problem
from mlpsim.data.settings import DataSettings
from mlpsim.experiment.prediction.seen_examples import (
    TRAINED_ON,
    UNSEEN,
    VALIDATED_ON,
    SeenExamples,
    example_fingerprints,
    input_parts,
)

# How far an example may have been seen and still serve in each split, in the order in which they are filled.
_MOST_SEEN = {TEST: UNSEEN, VALIDATION: VALIDATED_ON, SELECTION: VALIDATED_ON}


def with_seen_examples_kept_in(problem: Problem, settings: DataSettings, seen: SeenExamples) -> Problem:
    """Return the problem with no seen example in the test set, and no trained-on one in validation.

    Where the split was drawn, unseen examples take their places. Where files gave it, they are set aside.
    If the weights may have seen examples that they do not remember, no drawn example is held out.
    """
    levels, drawn = seen_levels(problem, seen), drawn_rows(problem)
    if not seen.complete:
        levels[drawn] = TRAINED_ON
    groups = kept_together(problem.dataset, settings, drawn)
    groups = np.unique(groups, return_inverse=True)[1]
    highest = np.zeros(len(drawn), np.int8)
    np.maximum.at(highest, groups, levels[drawn])
    levels[drawn] = highest[groups]  # a network that saw one of a group has seen the group

    misplaced = np.zeros(len(levels), np.bool_)
    for place, most in _MOST_SEEN.items():
        misplaced |= (problem.split == place) & (levels > most)
    if not misplaced.any():
        return problem
    split = np.where(misplaced, SET_ASIDE, problem.split).astype(np.int8)
    split[drawn] = _refilled_splits(problem.split[drawn], levels[drawn], groups, settings.data_seed)
    return replace(problem, split=split)


def drawn_rows(problem: Problem) -> NDArray[np.int64]:
    """Return the examples whose split was drawn at random, rather than given by the user's files."""
    dataset, drawn = problem.dataset, problem.split != UNUSED
    if dataset.given_split is not None:
        drawn &= (dataset.given_split == TRAIN) & dataset.draws_validation
    return np.flatnonzero(drawn)


def seen_levels(problem: Problem, seen: SeenExamples) -> NDArray[np.int8]:
    """Return how far the network has seen each of the problem's examples."""
    fingerprints = example_fingerprints(problem)
    levels = seen.levels(fingerprints)
    rows = drawn_rows(problem)
    rows = rows[np.argsort(problem.split[rows] % len(PARTS), kind="stable")]  # training examples come first
    has_equal_inputs = len(np.unique(input_parts(fingerprints[rows]))) < len(rows)
    if has_equal_inputs and (problem.dataset.synthetic or has_few_combinations(problem.dataset, rows)):
        # These are no copies: the inputs take so few values that separate examples are equal.
        levels[rows] = seen.levels_counting_copies(fingerprints[rows])
    return np.maximum(
        levels, seen.levels_after_rounding(fingerprints, problem.dataset.inputs, problem.scaling)
    )


def warning_if_none_is_recognized(problem: Problem, seen: SeenExamples) -> str:
    """Return a warning if the network remembers examples and finds none of them here, or else nothing."""
    if problem.dataset.synthetic or not len(seen.trained) or (seen_levels(problem, seen) != UNSEEN).any():
        return ""
    return (
        f"The network recognizes none of the examples in {problem.dataset.title}, so all count as new. "
        "If they are its own in another form, such as rescaled or edited, its held-out scores are too high."
    )


def _refilled_splits(
    split: NDArray[np.int8], levels: NDArray[np.int8], groups: NDArray[np.int64], seed: int
) -> NDArray[np.int8]:
    """Fill each held-out split to its former size, as far as the groups that may serve in it allow."""
    _, firsts, sizes = np.unique(groups, return_index=True, return_counts=True)
    former, levels = split[firsts], levels[firsts]
    places = np.where(former == SET_ASIDE, SET_ASIDE, TRAIN).astype(np.int8)
    chance = np.random.default_rng(seed).permutation(len(sizes))
    for place, most in _MOST_SEEN.items():
        # Examples that were validated on can serve nowhere better. Among the others, few should move.
        order = np.lexsort((chance, former != place, -levels))
        order = order[(places[order] == TRAIN) & (levels[order] <= most)]
        size_before = np.cumsum(sizes[order]) - sizes[order]
        chosen = order[size_before < np.count_nonzero(split == place)]
        if len(chosen) == np.count_nonzero(places == TRAIN):  # training must not be left empty
            chosen = chosen[:-1]
        places[chosen] = place
    return places[groups]
