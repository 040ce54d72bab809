"""The diagnosis under Adam, dropout, an L1 penalty and class weights."""

from statistics import median

import pytest

from mlpsim.experiment.diagnosis.diagnose import diagnose
from mlpsim.experiment.setup.new_run import changed_run, new_run


@pytest.mark.parametrize(
    ("settings", "cured_setting"),
    [
        ({"rule": "adam", "rate": 1e-6}, "rate"),
        ({"rule": "rmsprop", "rate": 1e-6}, "rate"),
        ({"rule": "adam", "rate": 3}, "rate"),
        ({"l1": 0.1}, "l1"),
        ({"dropout": 0.95}, "dropout"),
    ],
)
def test_the_cure_changes_the_setting_that_is_at_fault(settings, cured_setting):
    run = new_run({"source": "circles", "epochs": 60, **settings}).finished()
    changes = diagnose(run).cures[0].changes
    assert cured_setting in changes
    cured = changed_run(run, changes).restarted().finished()
    assert cured.score("validation").error < 0.7 * run.score("validation").error


def test_adam_at_its_usual_rate_is_sound():
    assert diagnose(new_run({"source": "circles", "rule": "adam", "batch": 16}).finished()) is None


def test_class_weights_may_cost_accuracy_without_an_alarm():
    run = new_run({"source": "rare-disease", "class_weights": "balanced"}).finished()
    assert run.score("validation").accuracy < 0.95  # which always saying "healthy" gets
    assert diagnose(run) is None


def test_guessing_is_still_named_under_class_weights():
    run = new_run({"source": "rare-disease", "class_weights": "balanced", "decay": 0.5, "keep": "last"})
    assert "decay" in diagnose(run.finished()).cures[0].changes


def test_overfitting_under_adam_is_not_blamed_on_the_rate_and_the_decay_that_is_offered_helps():
    errors_left = []
    for seed in range(1, 6):
        settings = {"rule": "adam", "rate": 0.01, "batch": "all", "keep": "last", "seed": seed}
        run = new_run(settings, "too-complex").finished()
        found = diagnose(run)
        assert found.fault == "overfitting"
        decayed = changed_run(run, found.cures[-1].changes).restarted().finished()
        assert 0 < decayed.experiment.decay < 0.05 * decayed.experiment.rate
        errors_left.append(decayed.score("validation").error / run.score("validation").error)
    assert median(errors_left) < 1
