"""Targets, splits and scalings."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlpsim.data import splits
from mlpsim.data.dataset import Dataset
from mlpsim.data.problem import prepare
from mlpsim.data.scaling import fit_scaling
from mlpsim.data.settings import DataSettings
from mlpsim.errors import InputError

RANDOM = np.random.default_rng(0)
INPUTS = (RANDOM.normal(size=(100, 3)) @ [[9, 1, 0], [2, 3, 0], [0, 1, 0.5]] + 5).astype(np.float32)


def prepared(labels, given_split=None, inputs=INPUTS, **chosen):
    labels = {name: np.resize(values, 100) for name, values in labels.items()}
    names = [str(row) for row in range(100)]
    dataset = Dataset("sample", inputs, names, labels, ["a", "b", "c"], given_split=given_split)
    return prepare(dataset, DataSettings().updated(chosen))


@settings(deadline=None, max_examples=40)
@given(
    st.lists(st.integers(5, 60), min_size=1, max_size=6),
    st.sampled_from([(60, 20, 20), (100, 0, 0), (70, 0, 30), (35, 50, 15)]),
    st.integers(0, 99),
)
def test_every_class_is_shared_out_as_the_whole_is(sizes, shares, seed):
    classes = np.repeat(range(len(sizes)), sizes)
    split, fractions = splits.stratified(classes, shares, seed), np.divide(shares, 100)
    assert np.abs(np.bincount(split, minlength=3) - fractions * len(classes)).max() < 1
    for place, size in enumerate(sizes):
        assert np.abs(np.bincount(split[classes == place], minlength=3) - fractions * size).max() < 2


def test_a_class_of_one_goes_to_training():
    assert splits.stratified(np.arange(6), (60, 20, 20), 0).tolist() == [0] * 6


@pytest.mark.parametrize("chosen", [{}, {"group_by": "person"}])
def test_the_data_seed_draws_the_split(chosen):
    labels = {"y": list("abc"), "person": np.arange(20)}
    first, same, other = (prepared(labels, data_seed=seed, **chosen).split.tolist() for seed in (0, 0, 1))
    assert first == same != other


def test_a_group_stays_in_one_split():
    problem = prepared({"y": list("abc"), "person": np.arange(10)}, group_by="Person")
    people = [set(problem.dataset.labels["person"][part.rows]) for part in problem.parts.values()]
    assert [len(group) for group in people] == [6, 2, 2]
    assert len(set.union(*people)) == 10


@pytest.mark.parametrize(
    ("labels", "chosen", "message"),
    [
        ({}, {}, "no labels. Put each class in a subfolder"),
        ({"pose": ["a", "b"]}, {"target": "pos"}, "Did you mean 'pose'"),
        ({"y": ["a"]}, {}, "nothing to learn"),
        ({"y": ["a", "b"]}, {"task": "regression"}, "only be classes"),
        ({"y": ["a", "b"]}, {"group_by": "y"}, r"too few values of y \(2\)"),
        ({"y": list("abcdefghij")}, {"group_by": "y"}, "occurs in training"),
    ],
)
def test_a_problem_that_cannot_be_learned_is_refused(labels, chosen, message):
    with pytest.raises(InputError, match=message):
        prepared(labels, **chosen)


def test_files_that_decide_the_split_beat_the_shares():
    given_split = np.repeat([0, 2], [90, 10]).astype(np.int8)
    np.testing.assert_array_equal(prepared({"y": ["a", "b"]}, given_split).split, given_split)
    with pytest.raises(InputError, match="test split has a y label"):
        prepared({"y": ["a", "b"] * 45 + [""] * 10}, given_split)


def test_examples_without_the_label_are_left_out_and_listed():
    problem = prepared({"y": ["a", "b", "a", "b", ""]})
    assert sum(map(len, problem.parts.values())) == 80
    assert (len(problem.skipped), problem.skipped[0]) == (20, ("4", "it has no y label"))


@pytest.mark.parametrize(
    ("values", "task"),
    [
        (["a", "1"], "classification"),
        (np.arange(20), "classification"),
        (np.arange(21), "regression"),
        (["0.5", "1"], "regression"),
    ],
)
def test_the_task_is_guessed(values, task):
    assert prepared({"y": values}).coding.task == task


def test_the_guess_can_be_overruled():
    assert prepared({"y": [1, 2]}, task="regression").coding.task == "regression"
    assert len(prepared({"y": np.arange(25)}, task="classification").coding.classes) == 25


def test_classes_are_sorted_as_people_would():
    assert prepared({"y": ["10", "9", "2"]}).coding.classes == ("2", "9", "10")
    assert prepared({"y": ["b", "C", "a"]}).coding.classes == ("a", "b", "C")


def test_two_classes_share_one_output_unless_asked():
    problem = prepared({"y": ["no", "yes"]}, split="100/0/0")
    one, two = (problem.with_targets(0.1, 0.9, each) for each in (False, True))
    np.testing.assert_allclose(one.train.targets[:2], [[0.1], [0.9]])
    np.testing.assert_allclose(two.train.targets[:2], [[0.9, 0.1], [0.1, 0.9]])
    assert one.score(one.train, np.full((100, 1), 0.6)) == pytest.approx((100, 0.085, 0.17**0.5, 0.5))


def test_a_number_is_learned_standardized_and_scored_in_its_own_units():
    problem = prepared({"y": [1000.5, 3000.5]}, split="100/0/0")
    np.testing.assert_allclose(problem.train.targets[:2], [[-1], [1]])
    assert problem.score(problem.train, np.zeros((100, 1))) == (100, 500_000, 1000, None)


def test_center_and_standardize():
    for kind, expected in {
        "none": INPUTS,
        "center": INPUTS - INPUTS.mean(axis=0),
        "standardize": (INPUTS - INPUTS.mean(axis=0)) / INPUTS.std(axis=0),
    }.items():
        np.testing.assert_allclose(fit_scaling(INPUTS, kind).apply(INPUTS), expected, atol=1e-5)


def test_pca_decorrelates_widest_first_and_whitening_evens_out():
    variances = np.linalg.eigvalsh(np.cov(INPUTS.T, bias=True))[::-1]
    for kind, components, expected in [
        ("pca", 9, variances),
        ("pca", 2, variances[:2]),
        ("whiten", 3, [1] * 3),
    ]:
        scaled = fit_scaling(INPUTS, kind, components).apply(INPUTS)
        np.testing.assert_allclose(scaled.T @ scaled / 100, np.diag(expected), atol=1e-4)


def test_a_constant_input_is_not_blown_up():
    inputs = np.column_stack([INPUTS, np.full(100, 0.1, np.float32)])
    assert not fit_scaling(inputs, "standardize").apply(inputs)[:, -1].any()
    assert fit_scaling(inputs, "whiten").apply(inputs).shape == (100, 3)
    with pytest.raises(InputError, match="no principal axes"):
        fit_scaling(inputs[:, -1:], "pca")


@pytest.mark.parametrize("scale", ["center", "standardize", "pca", "whiten"])
def test_held_out_examples_have_no_say_in_the_scaling(scale):
    problem = prepared({"y": ["a", "b"]}, scale=scale)
    altered = np.where((problem.split == 0)[:, None], INPUTS, INPUTS * 7)
    np.testing.assert_array_equal(
        prepared({"y": ["a", "b"]}, inputs=altered, scale=scale).train.inputs, problem.train.inputs
    )
