"""Training with a share of wrong labels."""

import numpy as np
import pytest

import mlpsim
from mlpsim.data.folds import fold_problem, folds_of
from mlpsim.errors import InputError
from mlpsim.experiment.examples.painting import erased, painted
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.experiment.studies.varied_runs import varied_run
from mlpsim.storage.projects.project_file import open_project, save_project


def blobs(percent, **settings):
    return new_run({"source": "blobs", "wrong_labels": percent, **settings})


def wrong_in(problem, name):
    part = problem.parts[name]
    return int((part.truth != problem.truth[part.rows]).sum())


def wrong_names(run):
    problem = run.problem
    return {
        problem.dataset.names[row]: problem.labels[row] for row in np.flatnonzero(problem.has_wrong_label)
    }


@pytest.mark.parametrize(("percent", "count"), [(0, 0), ("20%", 36), (100, 180)])
def test_that_share_of_the_training_labels_is_wrong_and_no_other(percent, count):
    clean, problem = blobs(0).problem, blobs(percent).problem
    assert [wrong_in(problem, name) for name in ("train", "validation", "test")] == [count, 0, 0]
    assert (problem.train.targets != clean.train.targets).any(axis=1).sum() == count
    assert problem.has_wrong_label.sum() == count
    assert np.array_equal(problem.split, clean.split)
    assert np.array_equal(problem.truth, clean.truth)


def test_the_data_seed_draws_them_and_a_larger_share_contains_a_smaller():
    assert wrong_names(blobs(10)) == wrong_names(blobs(10, seed=5)) != wrong_names(blobs(10, data_seed=5))
    assert wrong_names(blobs(10)).items() < wrong_names(blobs(30)).items()


def test_a_class_is_mistaken_for_each_of_the_others():
    problem = blobs(100).problem
    assert len(set(zip(problem.truth[problem.train.rows], problem.train.truth, strict=True))) == 6


def test_every_fold_is_scored_on_true_classes():
    run = blobs(25)
    folds = folds_of(run.problem, run.experiment, 4)
    for fold in range(4):
        problem = fold_problem(run.problem, run.experiment, folds, fold)
        counts = [wrong_in(problem, name) for name in ("train", "validation", "test")]
        assert counts == [round(len(problem.train) / 4), 0, 0]


def test_a_study_can_vary_the_share():
    assert wrong_names(varied_run(blobs(0), {"wrong_labels": 20})) == wrong_names(blobs(20))


def test_painting_and_erasing_leave_the_other_labels_as_they_are():
    run = blobs(20)
    right = np.flatnonzero((run.problem.split == 0) & ~run.problem.has_wrong_label)
    edited = painted(erased(run, right[:5].tolist()), "1", 0.0, 0.0)
    assert len(edited.problem.train) == 176
    assert wrong_names(edited) == wrong_names(run)


def test_a_project_keeps_them(tmp_path):
    run = erased(blobs(20), [0, 1, 2]).advanced(400)
    save_project(Project(run), tmp_path / "noisy.mlpsim")
    opened = open_project(tmp_path / "noisy.mlpsim").run
    assert wrong_names(opened) == wrong_names(run) != {}
    assert opened.advanced(400).state.latest.scores == run.advanced(400).state.latest.scores


def test_another_test_set_keeps_them_even_if_it_has_a_further_class(tmp_path):
    def table(name, numbers, classes):
        rows = [f"{number / 7},{classes[number % len(classes)]}" for number in numbers]
        (tmp_path / name).write_text("\n".join(["x,kind", *rows]), encoding="utf-8")
        return str(tmp_path / name)

    run = new_run({"source": table("own.csv", range(60), "bcd"), "wrong_labels": 50}).advanced(100)
    tested = changed_run(run, {"test": table("test.csv", range(100, 120), "abcd")})
    assert tested.state is run.state
    assert np.array_equal(tested.problem.train.targets, run.problem.train.targets)
    assert wrong_in(tested.problem, "test") == 0


def test_a_network_that_learns_only_wrong_labels_gets_the_validation_examples_wrong():
    with pytest.warns(UserWarning, match="on purpose to 60 training examples"):
        result = mlpsim.train("separable", wrong_labels=100, keep="last")
    assert (result.score("train")["accuracy"], result.score()["accuracy"]) == (1, 0)


def test_it_applies_to_classes_only_and_is_a_percentage():
    run = new_run({"source": "sine", "wrong_labels": 20})
    assert "only to classification" in why_unused("wrong_labels", run)
    assert not run.problem.has_wrong_label.any()
    with pytest.raises(InputError, match="100"):
        blobs(101)
