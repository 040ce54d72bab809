import csv
import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import GroupKFold, StratifiedKFold

import mlpsim
from mlpsim.data.folds import NO_FOLD, fold_problem, folds_of, grouped_folds, stratified_folds
from mlpsim.experiment.display import Display
from mlpsim.experiment.experiment import Experiment
from mlpsim.experiment.setup import new_run
from mlpsim.experiment.studies.job import Job
from mlpsim.experiment.studies.statistics import compare, verdict
from mlpsim.experiment.studies.study import Plan, Study, Trial
from mlpsim.experiment.studies.summary import table
from mlpsim.experiment.study_form import varied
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


def scored(*rows, stop_reason="epochs"):
    """A study whose runs have these validation errors. Those above 100 ended for `stop_reason`."""
    plan = Plan.of(Experiment(), {"hidden": [1, 2]}, seeds=3)
    trials = [
        Trial(row, 0, seed, np.full(4, error), None, stop_reason if error > 100 else "epochs", 0)
        for row, errors in enumerate(rows)
        for seed, error in enumerate(errors)
    ]
    return Study(plan, tuple(trials))


@pytest.mark.parametrize(
    ("study", "said"),
    [
        (scored([0.5] * 3, [0.25] * 3), "The runs of a and b did not vary"),
        (scored([0.1, 0.2, 0.3], [0.2, 0.3, 0.4]), "differed by the same amount"),  # but for rounding
        (scored([0.1, 0.2, 0.3], [0.1, 0.2, 0.3]), "scored the same"),
        (scored([0.1, 0.2, 0.3], [0.3, 1e9, 1e4], stop_reason="diverged"), "B diverged in 2 of 3 runs"),
        (scored([0.1, 0.2], [0.3]), "Let the study go on"),
        (scored([0.1], []), "Let the study go on"),
    ],
)
def test_no_p_value_is_given_where_a_test_would_mislead(study, said):
    found = compare(study, 0, 1, "error")
    assert (found.p_value, found.interval) == (None, None)
    assert said in verdict(found, "a", "b")
    assert found.untested in [line[-1] for line in table(study)] or not found.pairs


@pytest.mark.parametrize(
    "vary",
    [
        {"split": ["60/20/20", "80/10/10"]},
        {"data_seed": [0, 1]},
        {"group_by": ["nothing", "person"]},
        {"target": ["pose", "eyes"]},
    ],
)
def test_no_row_may_use_the_test_examples_of_another(vary):
    with pytest.raises(mlpsim.InputError, match="must share one test set"):
        mlpsim.study("drawn-faces", vary=vary, examples=80, size="8x8")


def test_without_a_test_set_the_split_may_vary_with_a_warning():
    with pytest.warns(UserWarning, match="scored on different examples"):
        mlpsim.study("moons", vary={"split": ["80/20/0", "50/50/0"]}, split="80/20/0", **SMALL)


@pytest.mark.parametrize("method", ["backprop", "c2fs"])
def test_a_method_with_a_split_of_its_own_keeps_the_held_out_examples(method):
    run = new_run({"source": "moons", "method": method})
    job = Job(Study(Plan.of(run.experiment, {"method": ["backprop", "c2fs"]})), run)
    for first, part in itertools.product(job._firsts, ("validation", "test")):
        assert np.array_equal(first.problem.parts[part].rows, run.problem.parts[part].rows)
    assert [len(part) for part in job._firsts[1].problem.parts.values()] == [120, 60, 60, 60]


def test_a_name_tells_grouped_studies_from_stratified_ones():
    bases = [Experiment(), Experiment(group_by="person")]
    assert [Plan.of(base, {}, folds).describe() for folds in (5, 0) for base in bases] == [
        "5 folds",
        "5 folds by person",
        "One run",
        "One run, split by person",
    ]


def test_a_cascade_is_first_offered_a_study_of_its_pool():
    run = new_run({"source": "xor", "method": "cascade"})
    assert varied(Display(), run)[0] == ("candidates", "1, 2, 4, 8, 16")
