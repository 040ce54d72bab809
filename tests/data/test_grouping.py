"""Examples that must stay in one split and one fold, and the order of classes."""

from dataclasses import replace

import numpy as np
import pytest

from mlpsim.data import splits
from mlpsim.data.coding import sorted_classes
from mlpsim.data.dataset import Dataset
from mlpsim.data.folds import NO_FOLD, fold_problem, folds_of
from mlpsim.data.problem import prepare
from mlpsim.data.settings import DataSettings
from tests.data.tables.support import problem_of, said, write


def pictures(originals, labels, **others):
    """Return 2 × 2 pictures, which are equal where `originals` are."""
    pixels = np.random.default_rng(0).random((max(originals) + 1, 4), np.float32)[originals]
    names = [f"{row}.png" for row in range(len(pixels))]
    labels = {name: np.array(values) for name, values in {"folder": labels, **others}.items()}
    return Dataset("pictures", pixels, names, labels, image_size=(2, 2))


def is_separated(keys, places):
    return len(set(zip(keys, places.tolist(), strict=True))) > len(set(keys))


def test_classes_sort_naturally_and_are_one_in_any_unicode_form():
    classes, places = sorted_classes(np.array(["s10", "s2", "caf\u00e9", "cafe\u0301", "s1"]))
    assert (classes, places.tolist()) == (("caf\u00e9", "s1", "s2", "s10"), [3, 2, 0, 0, 1])


def test_the_order_of_the_classes_does_not_change_the_split_and_an_earlier_order_is_kept():
    labels = [f"s{row % 12 + 1}" for row in range(84)]
    dataset, plain = pictures(range(84), labels), tuple(sorted(set(labels)))
    natural, kept = prepare(dataset, DataSettings()), prepare(dataset, DataSettings(), plain)
    assert natural.coding.classes[:2] == ("s1", "s2") and kept.coding.classes == plain
    assert [plain[place] for place in kept.truth] == labels
    expected = splits.stratified(np.array(labels), (60, 20, 20), 0).tolist()
    assert natural.split.tolist() == kept.split.tolist() == expected


def test_a_label_that_is_declared_to_be_classes_is_classes_however_many_numbers_it_has():
    dataset = pictures(range(120), [str(row % 40) for row in range(120)])
    assert prepare(dataset, DataSettings()).coding.task == "regression"
    assert len(prepare(replace(dataset, categorical=("folder",)), DataSettings()).coding.classes) == 40


def test_validation_is_drawn_from_a_given_training_part():
    given = np.repeat([0, 2], [80, 20]).astype(np.int8)
    dataset = replace(pictures(range(100), ["a", "b"] * 50), given_split=given, draws_validation=True)
    problem = prepare(dataset, DataSettings())
    assert problem.class_counts("validation").tolist() == [10, 10] and (problem.split[80:] == 2).all()
    assert prepare(dataset, DataSettings(split=(100, 0, 0))).split.tolist() == given.tolist()


@pytest.mark.parametrize("seed", range(3))
def test_copies_stay_in_one_split_and_one_fold_and_classes_are_still_even(seed):
    originals = [*range(200), *range(60), *range(40)]
    settings = DataSettings(data_seed=seed)
    problem = prepare(pictures(originals, ["ab"[number % 2] for number in originals]), settings)
    assert not is_separated(originals, problem.split)
    assert [problem.class_counts(part).tolist() for part in problem.parts] == [[90, 90], [30, 30], [30, 30]]
    assert not said(problem)
    folds = folds_of(problem, settings, 4)
    assert not is_separated(originals, folds) and np.bincount(folds[folds != NO_FOLD]).tolist() == [60] * 4
    assert not is_separated(originals, fold_problem(problem, settings, folds, 0).split)


def test_repeats_of_few_discrete_inputs_are_shared_out_like_any_examples(tmp_path):
    a, b = [0, 1] * 50, ["x", "x", "y", "y"] * 25
    problem = problem_of(write(tmp_path / "t.csv", a=a, b=b, y=["no", "yes", "yes", "no"] * 25))
    assert all(len(np.unique(part.inputs, axis=0)) == 4 for part in problem.parts.values())
    assert not said(problem)


def test_a_group_is_one_whatever_its_letter_case_and_takes_its_copies_along():
    people = [f"p{row // 4}" for row in range(120)]
    spelled = [name.upper() if row % 2 else name for row, name in enumerate(people)]
    originals = [*range(100), *range(0, 20)]
    settings = DataSettings(group_by="person")
    problem = prepare(pictures(originals, ["a", "b"] * 60, person=spelled), settings)
    for places in (problem.split, folds_of(problem, settings, 3)):
        assert not is_separated(people, places) and not is_separated(originals, places)


def test_no_copy_is_held_out_where_copies_would_chain_all_groups_into_one():
    people = np.array([f"p{row // 4}" for row in range(120)])
    originals = np.array([row if row % 4 else 0 for row in range(120)])
    settings = DataSettings(group_by="person")
    problem = prepare(pictures(originals, ["a", "a", "b"] * 40, person=people), settings)
    assert len(problem.skipped) == 12 and "copy of an example in another split" in said(problem)
    assert not problem.notes and [len(part) for part in problem.parts.values()] == [72, 18, 18]
    for split in (problem.split, fold_problem(problem, settings, folds_of(problem, settings, 3), 0).split):
        used = split >= 0
        assert not is_separated(people[used], split[used]) and not is_separated(originals[used], split[used])


def test_leaving_examples_out_also_leaves_out_their_crops():
    dataset = replace(pictures(range(10), ["a", "b"] * 5), crops=tuple("0123456789"))
    fewer = prepare(dataset, DataSettings()).with_rows(np.arange(10) >= 7).dataset
    assert (fewer.crops, fewer.names) == (("7", "8", "9"), ["7.png", "8.png", "9.png"])
