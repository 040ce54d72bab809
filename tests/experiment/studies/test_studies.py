import csv
import itertools
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import GroupKFold, StratifiedKFold

import mlpsim
from mlpsim.data.folds import NO_FOLD, fold_problem, folds_of, grouped_folds, stratified_folds
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.studies.form import varied_settings
from mlpsim.experiment.studies.rows import Rows, row_run
from mlpsim.experiment.studies.study import Plan
from mlpsim.experiment.view_options.display import Display
from mlpsim.learning.methods import METHODS

pytestmark = pytest.mark.filterwarnings("ignore:A fold has only")
SMALL = {"examples": 90, "epochs": 15}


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
    rows = Rows(Plan.of(run.experiment, {"method": ["backprop", "c2fs"]}), run)
    firsts = [rows.prepared(0), rows.prepared(1)]
    for first, part in itertools.product(firsts, ("validation", "test")):
        assert np.array_equal(first.problem.parts[part].rows, run.problem.parts[part].rows)
    assert [len(part) for part in firsts[1].problem.parts.values()] == [120, 60, 60, 60]


@pytest.fixture
def coarse_table(tmp_path):
    """Without its first column, many of its rows are identical."""
    random = np.random.default_rng(0)
    inputs = np.column_stack([random.normal(size=150).round(4), random.integers(0, 60, 150) / 7])
    lines = [f"{a},{b},{'yes' if a + b > 4 else 'no'}" for a, b in inputs]
    (tmp_path / "coarse.csv").write_text("\n".join(["fine,coarse,answer", *lines]))
    return tmp_path / "coarse.csv"


@pytest.mark.parametrize("folds", [0, 3])
@pytest.mark.parametrize("also", [{}, {"train_share": [50]}, {"method": ["c2fs"]}, {"data_seed": [0]}])
def test_rows_that_leave_out_other_columns_have_one_split(coarse_table, also, folds):
    run = new_run({"source": coarse_table})
    assert not np.array_equal(new_run({"source": coarse_table, "ignore": 1}).problem.split, run.problem.split)
    plan = Plan.of(run.experiment, {"ignore": [1, 2], **also}, folds)
    first, second = map(Rows(plan, run).prepared, (0, 1))
    assert np.array_equal(first.problem_for(1).split, second.problem_for(1).split)
    assert first.problem_for(1).train.inputs.mean() == pytest.approx(0, abs=1e-6)
    for problem, part in itertools.product(
        (first.problem, row_run(plan, 0, run).problem), ("validation", "test")
    ):
        assert np.array_equal(problem.parts[part].rows, run.problem.parts[part].rows)


def test_a_study_of_the_columns_is_carried_out_and_its_row_can_be_studied_further(coarse_table):
    rows = mlpsim.study(coarse_table, vary={"ignore": [1, 2]}, seeds=2, epochs=20).summary()["rows"]
    assert [row["runs"] for row in rows] == [2, 2]
    run = new_run({"source": coarse_table})
    loaded = row_run(Plan.of(run.experiment, {"ignore": [1]}), 0, run)
    halved = Rows(Plan.of(loaded.experiment, {"train_share": [50]}), loaded).prepared(0).problem
    assert np.array_equal(halved.parts["test"].rows, run.problem.parts["test"].rows)
    assert len(halved.train) == pytest.approx(len(run.problem.train) / 2, abs=1)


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
    assert varied_settings(Display(), run)[0] == ("candidates", "1, 2, 4, 8, 16")


def digits_file(folder, count=400):
    random = np.random.default_rng(0)
    np.savez(
        folder / "digits.npz", x=random.integers(0, 256, (count, 28, 28), np.uint8), y=np.arange(count) % 4
    )
    return folder / "digits.npz"


@pytest.mark.parametrize("folds", [0, 2])
@pytest.mark.slow
def test_memory_does_not_grow_with_the_rows_and_the_results_stay_the_same(tmp_path, monkeypatch, folds):
    def peak_and_summary(row_count):
        vary = {"train_share": range(100 - row_count, 100)}
        tracemalloc.start()
        found = mlpsim.study(data, vary=vary, folds=folds, epochs=1, hidden=2, jobs=4)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak, found.summary()

    data = digits_file(tmp_path)
    _, all_kept = peak_and_summary(16)
    monkeypatch.setattr("mlpsim.experiment.studies.rows.MOST_KEPT_BYTES", 0)
    monkeypatch.setattr("mlpsim.experiment.studies.rows.MOST_RUNNING_BYTES", 0)
    (few, _), (many, none_kept) = peak_and_summary(2), peak_and_summary(16)
    assert many < 1.3 * few
    assert none_kept == all_kept


def test_a_size_past_the_limit_is_refused_before_any_row_is_prepared(monkeypatch):
    run = new_run({"source": "drawn-faces", "examples": 80, "size": "8x8"})
    monkeypatch.setattr("mlpsim.data.dataset.MOST_VALUES", 100_000)
    begun = []
    with pytest.raises(mlpsim.InputError, match=r"With size 64 × 64: .* more than the limit"):
        Rows(Plan.of(run.experiment, {"size": ["16x16", "64x64"]}), run, begun.append)
    assert not begun


@pytest.mark.parametrize("step", ["rows.folds_of", "rows.fold_problem"])
def test_running_out_of_memory_is_a_message(monkeypatch, step):
    def too_large(*_):
        raise MemoryError

    monkeypatch.setattr(f"mlpsim.experiment.studies.{step}", too_large)
    with pytest.raises(mlpsim.InputError, match="does not fit in this computer's memory"):
        mlpsim.study("moons", folds=3, **SMALL)
