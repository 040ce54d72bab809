"""Compare's verdict on two rows. benchmarks/verdicts.py is the fuller simulation."""

import numpy as np
import pytest
from scipy import stats

import mlpsim
from benchmarks.verdicts import HIGH_NOISE, Design, beaten_rows, trained_study
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.studies.jackknife import jackknife_deviations
from mlpsim.experiment.studies.statistics import compare, verdict
from mlpsim.experiment.studies.study import Plan, Study, Trial
from mlpsim.experiment.studies.summary import summary, table
from mlpsim.storage.projects.project_file import open_project, read_document, write_document

pytestmark = pytest.mark.filterwarnings("ignore:A fold has only")


def saved_study(path, **asked):
    result = mlpsim.study("moons", vary={"hidden": [1, 6]}, examples=90, epochs=15, **asked)
    result.save(path)
    return result, open_project(path).notebook.studies[0]


def gaps(study):
    return np.subtract(*(list(study.values(row, "error").values()) for row in (0, 1)))


@pytest.mark.parametrize(
    ("task", "design"),
    [("classes", Design(2, 5)), ("regression", Design(3, 5)), ("undertrained", Design(2, 1, 10))],
)
@pytest.mark.slow
def test_trained_networks_that_are_equally_good_seldom_get_a_verdict(task, design):
    studies = [trained_study(task, design, seed) for seed in range(20)]
    # At a true rate of 5%, more than 3 of 20 happens once in 60 times.
    assert sum(bool(list(beaten_rows(study, "error"))) for study in studies) <= 3
    assert 0 in beaten_rows(trained_study(task, design, 0, HIGH_NOISE), "error")


def drawn_study(random, design, gap):
    """Return a study of made-up errors, with noise from examples, from seeds and from the two together."""
    folds, blocks = max(design.folds, 1), 40
    errors = (
        random.normal(size=(design.rows, folds, 1, blocks))
        + 0.1 * random.normal(size=(design.rows, folds, design.seeds, 1))
        + 0.3 * random.normal(size=(design.rows, folds, design.seeds, blocks))
    )
    errors[0] += gap
    plan = Plan.of(Experiment(), {"hidden": range(1, design.rows + 1)}, design.folds, design.seeds)
    trials = []
    for row, fold, seed in np.ndindex(errors.shape[:3]):
        own = errors[row, fold, seed]
        deviations = (own.mean() - own) / np.sqrt(blocks * (blocks - 1))
        trials.append(
            Trial(row, fold, seed, np.full(4, own.mean()), None, "", 0, np.c_[deviations, deviations])
        )
    return Study(plan, tuple(trials))


@pytest.mark.parametrize("design", [Design(2, 5), Design(12, 5), Design(2, 3, 5), Design(8, 1, 10)], ids=str)
@pytest.mark.slow
def test_at_most_one_study_in_twenty_has_a_false_verdict(design):
    random = np.random.default_rng(0)
    false = [bool(list(beaten_rows(drawn_study(random, design, 0), "error"))) for _ in range(200)]
    found = [0 in beaten_rows(drawn_study(random, design, 1.5), "error") for _ in range(20)]
    assert np.mean(false) <= 0.075  # 5%, and the luck of 200 studies
    assert np.mean(found) >= 0.9


def test_the_deviations_give_the_textbook_variance_of_an_accuracy():
    run = new_run({"source": "moons", "examples": 150, "hidden": 0, "epochs": 5}).finished()
    part, accuracy = run.problem.validation, run.score("validation").accuracy
    textbook = accuracy * (1 - accuracy) / (len(part) - 1) * (1 + len(part) / len(run.problem.train))
    assert (jackknife_deviations(run, part, run.problem.dataset)[:, 1] ** 2).sum() == pytest.approx(textbook)


def test_a_group_counts_as_one_example():
    run = new_run({"source": "drawn-faces", "examples": 160, "size": "8x8", "group_by": "person"})
    people = run.problem.dataset.labels["person"][run.problem.validation.rows]
    assert len(jackknife_deviations(run, run.problem.validation, run.problem.dataset)) == len(set(people))


@pytest.mark.filterwarnings("ignore:There are no validation examples")
def test_on_a_whole_puzzle_only_the_seeds_are_noise(tmp_path):
    mlpsim.study("xor", vary={"hidden": [1, 6]}, seeds=6, epochs=50).save(tmp_path / "xor.mlpsim")
    study = open_project(tmp_path / "xor.mlpsim").notebook.studies[0]
    found, wanted = compare(study, 0, 1, "error"), stats.ttest_1samp(gaps(study), 0)
    assert (found.p_value, *found.interval) == pytest.approx((wanted.pvalue, *wanted.confidence_interval()))
    assert verdict(found._replace(p_value=0.01, difference=1), "a", "b") == "B beats a by more than noise."
    assert "could well be noise" in verdict(found._replace(p_value=0.2), "a", "b")


def test_folds_are_corrected_for_their_overlap_and_seeds_add_no_folds(tmp_path):
    _, study = saved_study(tmp_path / "study.mlpsim", folds=5, seeds=2)
    of_folds = gaps(study).reshape(2, 5).mean(axis=0)
    t = stats.ttest_1samp(of_folds, 0).statistic * np.sqrt((1 / 5) / (1 / 5 + 1 / 4))
    assert compare(study, 0, 1, "error").p_value == pytest.approx(2 * stats.t.sf(abs(t), 4))


@pytest.mark.parametrize("asked", [{"seeds": 3}, {"folds": 3}])
def test_a_saved_study_keeps_its_verdict_and_one_from_the_first_release_gets_none(tmp_path, asked):
    path = tmp_path / "study.mlpsim"
    result, study = saved_study(path, **asked)
    assert summary(study) == result.summary()
    assert compare(study, 0, 1, "error").p_value is not None
    document = read_document(path)
    del document["notebook"]["studies"][0]["blocks"], document["notebook"]["studies"][0]["deviations"]
    write_document({**document, "version": 1}, path)
    older = open_project(path).notebook.studies[0]
    found = compare(older, 0, 1, "error")
    assert np.array_equal(gaps(older), gaps(study))
    assert (found.p_value, found.untested) == (None, "older study")
    assert "Run it again" in verdict(found, "a", "b")


def scored(*rows, stop_reason="epochs", blocks=40):
    """Return a study whose runs have these validation errors. Those above 100 ended for `stop_reason`."""
    plan = Plan.of(Experiment(), {"hidden": [1, 2]}, seeds=3)
    deviations = np.zeros((blocks, 2))
    trials = [
        Trial(row, 0, seed, np.full(4, error), None, stop_reason if error > 100 else "epochs", 0, deviations)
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
        (scored([0.1, 0.2], [0.3, 0.5], blocks=1), "One held-out example"),
        (scored([0.1, 0.2], [0.3]), "Let the study go on"),
        (scored([0.1], []), "Let the study go on"),
    ],
)
def test_no_p_value_is_given_where_a_test_would_mislead(study, said):
    found = compare(study, 0, 1, "error")
    assert (found.p_value, found.interval) == (None, None)
    assert said in verdict(found, "a", "b")
    assert found.untested in [line[-1] for line in table(study)] or not found.pairs
