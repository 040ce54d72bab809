import csv
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import GroupKFold, StratifiedKFold

import mlpsim
from mlpsim.data.folds import NO_FOLD, fold_problem, folds_of, grouped_folds, stratified_folds
from mlpsim.experiment.setup import new_run
from mlpsim.experiment.studies.statistics import compare, verdict
from mlpsim.learning.methods import METHODS
from mlpsim.storage.project_file import open_project

pytestmark = pytest.mark.filterwarnings("ignore:A fold has only")
SMALL = {"examples": 90, "epochs": 15}


def kept_study(tmp_path, **asked):
    mlpsim.study("moons", vary={"hidden": [1, 6]}, **SMALL, **asked).save(tmp_path / "study.mlpsim")
    return open_project(tmp_path / "study.mlpsim").notebook.studies[0]


def gaps(study):
    return np.subtract(*(list(study.values(row, "error").values()) for row in (0, 1)))


@pytest.mark.parametrize("seed", range(5))
def test_folds_are_scikit_learns(seed):
    labels = np.random.default_rng(seed).integers(0, 12, 203)
    for ours, theirs in ((stratified_folds, StratifiedKFold), (grouped_folds, GroupKFold)):
        cuts = theirs(5).split(labels, labels, labels if theirs is GroupKFold else None)
        for fold, (_, held_out) in enumerate(cuts):
            assert np.array_equal(np.flatnonzero(ours(labels, 5) == fold), held_out)


def test_a_fold_has_no_say_in_scaling_or_stopping_and_the_test_set_no_part():
    run = new_run({"source": "moons", "scale": "standardize"})
    folds = folds_of(run.problem, run.experiment, 4)
    assert np.array_equal(np.flatnonzero(folds == NO_FOLD), run.problem.parts["test"].rows)
    problem = fold_problem(run.problem, run.experiment, folds, 2)
    assert np.array_equal(problem.parts["test"].rows, np.flatnonzero(folds == 2))
    assert [len(part) for part in problem.parts.values()] == [135, 45, 60]
    assert np.allclose(problem.train.inputs.mean(axis=0), 0, atol=1e-6)


def test_a_person_stays_in_one_fold():
    run = new_run({"source": "drawn-faces", "examples": 160, "size": "8x8", "group_by": "person"})
    folds, people = folds_of(run.problem, run.experiment, 4), run.problem.dataset.labels["person"]
    assert all(len(set(folds[people == person])) == 1 for person in set(people))


def test_over_seeds_it_is_scipys_paired_test(tmp_path):
    study = kept_study(tmp_path, seeds=6)
    found, wanted = compare(study, 0, 1, "error"), stats.ttest_1samp(gaps(study), 0)
    assert (found.p_value, *found.interval) == pytest.approx((wanted.pvalue, *wanted.confidence_interval()))
    assert verdict(found._replace(p_value=0.01, difference=1), "a", "b") == "B beats a by more than noise."
    assert "could well be noise" in verdict(found._replace(p_value=0.2), "a", "b")


def test_over_folds_it_is_corrected_for_their_overlap(tmp_path):
    study = kept_study(tmp_path, folds=5, seeds=2)
    t = stats.ttest_1samp(gaps(study), 0).statistic * np.sqrt((1 / 10) / (1 / 10 + 1 / 4))
    assert compare(study, 0, 1, "error").p_value == pytest.approx(2 * stats.t.sf(abs(t), 9))


def test_one_thread_and_two_agree_with_each_other_and_with_training():
    one, two = (mlpsim.study("moons", vary={"rate": [0.01, 0.1]}, seeds=3, jobs=n, **SMALL) for n in (1, 2))
    assert one.summary() == two.summary()
    errors = [mlpsim.train("moons", rate=0.1, seed=seed, **SMALL).score()["error"] for seed in (1, 2, 3)]
    assert one.summary()["rows"][1]["validation"]["error_mean"] == pytest.approx(np.mean(errors))


def test_methods_are_swept_with_their_own_defaults_and_compared_by_accuracy():
    found = mlpsim.study(
        "circles", vary={"method": ["perceptron", "backprop", "cascade"]}, examples=150
    ).summary()
    assert found["measure"] == "accuracy"
    assert [row["validation"]["accuracy_mean"] > 0.9 for row in found["rows"]] == [False, True, True]


def test_a_learning_curve_nests_its_training_sets():
    small, large = (new_run({"source": "moons", "train_share": share}).problem for share in (10, 50))
    assert (len(small.train), len(large.train), len(small.skipped)) == (18, 90, 0)
    assert set(small.train.rows) < set(large.train.rows)


def test_every_run_is_a_line_of_the_csv(tmp_path):
    mlpsim.study("moons", vary={"hidden": ["2", "4x2"]}, folds=3, **SMALL).save(tmp_path / "runs.csv")
    lines = list(csv.DictReader((tmp_path / "runs.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(line["hidden"], line["fold"]) for line in lines] == [
        (h, f) for h in ("2", "4, 2") for f in "123"
    ]


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"vary": {"hiden": [1]}}, "Did you mean 'hidden'"),
        ({"vary": {"rate": ["fast"]}}, "must be a number"),
        ({"vary": {"seed": [1, 2]}}, "more seeds"),
        ({"folds": 5}, "too few for 5 folds"),
        ({"seeds": 10**6}, "the limit is"),
    ],
)
def test_a_study_that_cannot_be_done_says_why(asked, message):
    with pytest.raises(mlpsim.InputError, match=message):
        mlpsim.study("xor", **asked)


@pytest.mark.parametrize("method", [name for name in METHODS if name != "mcculloch-pitts"])
def test_the_test_labels_change_no_weight_and_no_choice(method):
    run = new_run({"source": "moons", "examples": 100, "method": method})
    problem, flipped = run.problem, run.problem.truth.copy()
    flipped[problem.parts["test"].rows] ^= 1
    ends = [
        run.start(run.experiment, each).advanced(250 * len(problem.train))
        for each in (problem, replace(problem, truth=flipped))
    ]
    assert ends[0].score("test").accuracy == pytest.approx(1 - ends[1].score("test").accuracy)
    np.testing.assert_equal(*([end.final_network.weights, end.history.scores, end.features] for end in ends))
