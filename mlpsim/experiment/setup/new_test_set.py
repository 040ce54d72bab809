"""Gives a trained run another test set. Test examples decide nothing, so the network is kept."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import TEST, Dataset
from mlpsim.data.grouping import first_copies, first_equals
from mlpsim.data.problem import SET_ASIDE, Problem, prepare, with_split
from mlpsim.data.tables.columns import first_few
from mlpsim.data.words import counted
from mlpsim.errors import InputError
from mlpsim.experiment.importing.held_out import with_seen_examples_kept_in
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment

TEST_KEYS = ("test", "images")  # a list of test images may bring its own folder


def with_new_test_set(run: Run, experiment: Experiment, dataset: Dataset) -> Run | None:
    """Return `run` with the test examples of `dataset`, or None if it learned from other examples."""
    old = run.problem
    new = prepare(dataset, experiment, old.coding.classes)
    if not _learns_from_the_same(new, old):
        split_as_before = _split_as_before(new, old, experiment) if experiment.test else None
        if split_as_before is None or not _learns_from_the_same(split_as_before, old):
            return None
        new = split_as_before
    if experiment.test:
        new = _without_learned_examples(new, experiment)
    new = _coded_as_before(new, old)
    if run.inherited:
        allowed = with_seen_examples_kept_in(new, experiment, run.inherited.seen).split == TEST
        seen = np.flatnonzero((new.split == TEST) & ~allowed)
        new = _without_test_rows(new, seen, "that the imported network may have learned from")
    return with_test_examples(run, new, experiment)


def with_test_examples(run: Run, problem: Problem, experiment: Experiment) -> Run:
    """Return `run` on a problem that differs in its test examples alone, which `experiment` names."""
    named = {key: getattr(experiment, key) for key in TEST_KEYS}
    restore_points = tuple(
        replace(
            point,
            experiment=point.experiment.updated(named),
            problem=problem if point.problem is run.problem else point.problem,
        )
        for point in run.restore_points
    )
    return replace(
        run, experiment=run.experiment.updated(named), problem=problem, restore_points=restore_points
    )


def _learns_from_the_same(new: Problem, old: Problem) -> bool:
    """Return whether all but the test split hold the same examples, in the same order."""
    if new.dataset.input_names != old.dataset.input_names or new.coding.task != old.coding.task:
        return False
    new_rows, old_rows = _learned_rows(new), _learned_rows(old)
    return (
        np.array_equal(new.split[new_rows], old.split[old_rows])
        and np.array_equal(new.dataset.inputs[new_rows], old.dataset.inputs[old_rows])
        and np.array_equal(_answers(new)[new_rows], _answers(old)[old_rows])
    )


def _learned_rows(problem: Problem) -> NDArray[np.int64]:
    return np.flatnonzero((problem.split >= 0) & (problem.split != TEST))


def _answers(problem: Problem) -> NDArray[np.generic]:
    """Return each example's number, or its class by name, since a test set may bring further classes."""
    classes = problem.coding.classes
    return np.char.lower(classes)[problem.truth] if classes else problem.truth


def _split_as_before(new: Problem, old: Problem, experiment: Experiment) -> Problem | None:
    """Return `new` with the source's examples in their old splits. Its old test share is set aside."""
    new_rows, old_rows = _rows_outside_test_files(new.dataset), _rows_outside_test_files(old.dataset)
    if len(new_rows) != len(old_rows):
        return None
    split = new.split.copy()
    split[new_rows] = np.where(old.split[old_rows] == TEST, SET_ASIDE, old.split[old_rows])
    return with_split(new, split, experiment)


def _rows_outside_test_files(dataset: Dataset) -> NDArray[np.int64]:
    if dataset.given_split is None:
        return np.arange(len(dataset))
    return np.flatnonzero(dataset.given_split != TEST)


def _without_learned_examples(problem: Problem, experiment: Experiment) -> Problem:
    """Return the problem without the test examples that are copies of those the network learned from."""
    learned, tested = _learned_rows(problem), np.flatnonzero(problem.split == TEST)
    rows = np.concatenate([learned, tested])
    if experiment.test in (experiment.source, experiment.validation):
        # Equal rows of one file are no coincidence, however few values the inputs can take.
        rows = np.concatenate([_rows_outside_test_files(problem.dataset), tested])
        originals = first_equals(problem.dataset, rows)
    else:
        originals = first_copies(problem.dataset, rows)
    others = len(rows) - len(tested)
    copies = tested[originals[others:] < others]
    return _without_test_rows(problem, copies, "that the network was trained or validated on")


def _coded_as_before(new: Problem, old: Problem) -> Problem:
    """Return `new` with the scaling, the outputs and the wrong labels that the network was trained with."""
    truth = new.truth
    if old.coding.classes:
        places = {name.lower(): place for place, name in enumerate(old.coding.classes)}
        unknown = [name for name in new.coding.classes if name.lower() not in places]
        old_places = np.array([places.get(name.lower(), -1) for name in new.coding.classes])
        rows = np.flatnonzero((old_places[truth] < 0) & (new.split == TEST))
        new = _without_test_rows(new, rows, f"of {first_few(unknown)}, for which the network has no output")
        truth = np.maximum(old_places[new.truth], 0)
    shifts = None
    if old.label_shifts is not None:
        shifts = np.zeros(len(new.split), np.int64)
        shifts[_learned_rows(new)] = old.label_shifts[_learned_rows(old)]
    return replace(new, truth=truth, scaling=old.scaling, coding=old.coding, label_shifts=shifts)


def _without_test_rows(problem: Problem, rows: NDArray[np.int64], which: str) -> Problem:
    """Return the problem without these test examples, and with a note that says `which` they were."""
    if not len(rows):
        return problem
    if len(rows) == np.count_nonzero(problem.split == TEST):
        raise InputError(f"The test set holds only examples {which}. Choose another test set.")
    kept = np.ones(len(problem.dataset), np.bool_)
    kept[rows] = False
    problem = problem.with_rows(kept)
    note = f"The test set leaves out {counted(len(rows), 'example')} {which}."
    return replace(problem, dataset=replace(problem.dataset, notes=[*problem.dataset.notes, note]))
