"""Precision, recall and the curves agree with scikit-learn's, wherever they are offered."""

import csv
import json
import pathlib
import warnings

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn import metrics

import mlpsim
from mlpsim.cli.study import study as study_command
from mlpsim.cli.train import train as train_command
from mlpsim.data.coding import Coding
from mlpsim.errors import InputError
from mlpsim.experiment.class_scores.scores import ClassScores, positive_class
from mlpsim.experiment.diagnosis.fit_faults import guessing
from mlpsim.experiment.diagnosis.measurements import RunMeasurements
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.studies.summary import summary
from mlpsim.storage.projects.project_file import open_project

TWO = Coding("kind", ("a", "b"))
RANDOM = np.random.default_rng(0)
TRUTH = (RANDOM.random(80) < 0.25).astype(np.int64)
OUTPUTS = np.clip(0.35 + 0.25 * TRUTH + 0.2 * RANDOM.standard_normal(80), 0.01, 0.99)
CASES = {
    "plain": (TRUTH, OUTPUTS),
    "ties": (TRUTH, OUTPUTS.round(1)),
    "all tied": (TRUTH, np.full(80, 0.3)),
    "nothing predicted": (TRUTH, OUTPUTS / 3),
    "absent class": (0 * TRUTH, OUTPUTS),
    "one example": (np.array([1]), np.array([0.7])),
}
SMALL = {"examples": 400, "epochs": 15, "rate": 0.02}


def by_scikit_learn(truth, outputs, answers):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        scores = metrics.precision_recall_fscore_support(truth, answers, average="binary", zero_division=0)[
            :3
        ]
        area = metrics.roc_auc_score(truth, outputs) if truth.any() and not truth.all() else np.nan
        return [*scores, area, metrics.average_precision_score(truth, outputs)]


@pytest.mark.parametrize("threshold", [None, 0.3])
@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("case", CASES)
def test_two_classes_agree_with_scikit_learn(case, positive, threshold):
    truth, outputs = CASES[case]
    scores = ClassScores(TWO, truth, outputs[:, None], positive, threshold)
    own = outputs if positive else 1 - outputs
    answers = (outputs > 0.5) == positive if threshold is None else own > threshold
    wanted = by_scikit_learn(truth == positive, own, answers)
    np.testing.assert_allclose(list(scores.measures.values()), wanted)


@pytest.mark.parametrize("case", ["plain", "ties", "all tied"])
def test_the_curves_are_scikit_learns_and_each_point_has_a_threshold(case):
    truth, outputs = CASES[case]
    scores = ClassScores(TWO, truth, np.column_stack([1 - outputs, outputs]), 1)
    false, found, _ = metrics.roc_curve(truth, outputs, drop_intermediate=False)
    precision, recall, _ = metrics.precision_recall_curve(truth, outputs)
    np.testing.assert_allclose(scores.curves[:2], [found, false])
    np.testing.assert_allclose(scores.curves.precision[:0:-1], precision[:-1])
    np.testing.assert_allclose(scores.curves.recall[::-1], recall)
    for point in range(len(found)):
        there = scores.at_threshold(scores.threshold_at(point))
        assert there.point_at_threshold == point
        assert (there.measures["recall"], there.false_positive_rate) == pytest.approx(
            (found[point], false[point])
        )


def test_many_classes_agree_with_scikit_learn():
    # Class 2 is never said, class 3 is never true, and class 4 is neither.
    truth, answers = np.resize([0, 1, 2, 0, 1], 40), np.resize([0, 1, 3, 1, 1, 0, 0], 40)
    scores = ClassScores(Coding("kind", tuple("abcde")), truth, np.eye(5)[answers], None)
    each = metrics.precision_recall_fscore_support(truth, answers, labels=range(5), zero_division=0)
    mean = metrics.precision_recall_fscore_support(truth, answers, average="macro", zero_division=0)
    np.testing.assert_allclose(scores.by_class, each[:3])
    np.testing.assert_allclose(scores.means, mean[:3])
    np.testing.assert_allclose(list(scores.measures.values()), [*mean[:3], np.nan, np.nan])


def test_leaving_out_a_block_gives_the_scores_of_the_others():
    truth, outputs = CASES["ties"]
    blocks = np.arange(80) % 7
    found = ClassScores(TWO, truth, outputs[:, None], 1).measures_without_each(blocks)
    others = [blocks != block for block in range(7)]
    np.testing.assert_allclose(
        found, [by_scikit_learn(truth[k], outputs[k], outputs[k] > 0.5) for k in others]
    )


def test_the_positive_class_is_the_second_unless_the_first_is_rare():
    assert positive_class(new_run({"source": "moons"}).problem) == 1
    assert positive_class(new_run({"source": "nand"}).problem) == 0
    assert positive_class(new_run({"source": "nand"}).problem, "1") == 1
    assert positive_class(new_run({"source": "blobs"}).problem) is None


def test_python_gives_the_scores_and_counts_a_look_at_the_test_set():
    result = mlpsim.train("rare-disease", **SMALL)
    found = result.summary()
    assert found["class_scores"]["test"] is found["loss"]["test"] is None
    assert found["class_scores"]["validation"] == result.class_scores()
    assert found["loss"]["name"] == "cross-entropy"
    assert found["loss"]["validation"] == pytest.approx(result.history["validation_loss"].min(), rel=1e-4)
    assert result.class_scores(threshold=0)["recall"] == 1
    assert result.class_scores(positive="healthy")["recall"] == result.class_scores()["classes"][0]["recall"]
    assert result.summary()["test_looks"] == 0
    assert result.class_scores("test")["positive"] == "sick"
    assert result.summary(test=True)["test_looks"] == 2
    with pytest.raises(InputError, match="sick"):
        result.class_scores(positive="sik")
    with pytest.raises(InputError, match="need classes"):
        mlpsim.train("sine", epochs=0).class_scores()


def test_the_diagnosis_of_a_rare_class_offers_class_weights_and_allows_for_them():
    cure = mlpsim.train("rare-disease").summary()["diagnosis"]["cure"]
    assert cure["settings"] == {"class_weights": "balanced"}
    weighted = new_run({"source": "rare-disease", **cure["settings"]}).finished()
    assert weighted.score("validation").accuracy < 0.95
    assert guessing(RunMeasurements(weighted)) is None


def test_the_command_names_the_error_that_it_minimized():
    arguments = ["rare-disease", "--epochs", "5", "--positive", "healthy"]
    text = CliRunner().invoke(train_command, arguments, catch_exceptions=False).output
    found = json.loads(CliRunner().invoke(train_command, [*arguments, "--json"]).stdout)
    assert "Validation cross-entropy was lowest" in text
    assert "cross-entropy  squared error" in text
    line = next(line for line in text.splitlines() if line.startswith("validation"))
    assert line.split()[2:4] == [f"{found['loss']['validation']:.4g}", f"{found['validation']['error']:.4g}"]
    assert f"recall {found['class_scores']['validation']['recall']:.1%}" in text
    assert "'healthy'" in text


@pytest.mark.parametrize("folds", [0, 3])
def test_a_study_by_recall_prefers_class_weights_and_is_saved(folds, tmp_path):
    vary = {"class_weights": ["equal", "balanced"]}
    study = mlpsim.study("rare-disease", vary=vary, seeds=2, folds=folds, by="recall", **SMALL)
    found = study.summary()
    assert (found["best"], found["measure"], found["positive"]) == (1, "recall", "sick")
    assert found["rows"][0]["against_best"]["p_value"] is not None
    assert "Recall of “sick”" in str(study)
    study.save(tmp_path / "study.mlpsim")
    assert summary(open_project(tmp_path / "study.mlpsim").notebook.studies[0], "recall") == found
    for _ in range(2):  # it replaces its own export
        study.save(tmp_path / "study.csv")
    with pathlib.Path(tmp_path / "study.csv").open(encoding="utf-8-sig") as file:
        first = next(csv.DictReader(file))
    if not folds:
        alone = mlpsim.train("rare-disease", **SMALL).class_scores()
        assert float(first["validation_roc_auc"]) == pytest.approx(alone["roc_auc"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["sine", "--by", "f1"], "regression has no F1"),
        (["blobs", "--by", "roc_auc"], "needs two classes"),
        (["moons", "--positive", "uper"], "upper"),
    ],
)
def test_a_study_refuses_a_measure_that_the_data_lacks(arguments, words):
    with pytest.raises(InputError, match=words):
        CliRunner().invoke(study_command, arguments, catch_exceptions=False)
