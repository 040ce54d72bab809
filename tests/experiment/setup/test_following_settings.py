"""A rule brings a rate that suits it, and a schedule a length, unless the user has set one."""

import pytest

from mlpsim.experiment.setup.new_run import changed_run, chosen_settings, new_run

FACES = {"source": "drawn-faces", "examples": 40}


@pytest.mark.parametrize("rule", ["adam", "rmsprop"])
@pytest.mark.parametrize("source", ["xor", "moons", "encoder"])
def test_a_puzzle_is_learned_with_only_the_rule_chosen(source, rule):
    assert new_run({"source": source, "rule": rule}).finished().score("train").accuracy >= 0.9


def test_the_rate_follows_the_rule_there_and_back():
    plain = new_run(FACES)
    adam = changed_run(plain, {"rule": "adam"})
    assert (adam.experiment.rate, "rate" in chosen_settings(adam)) == (0.001, False)
    assert changed_run(adam, {"rule": "momentum"}).experiment == plain.experiment


def test_a_default_from_before_other_changes_follows_too():
    run = new_run({"source": "moons"})
    for change in ({"batch": 16}, {"activation": "relu"}, {"hidden": 200}, {"rule": "adam"}):
        run = changed_run(run, change)
    assert run.experiment.rate == 0.001


def test_a_rate_that_the_user_set_stays():
    assert changed_run(new_run({**FACES, "rate": 0.007}), {"rule": "adam"}).experiment.rate == 0.007
    assert changed_run(new_run(FACES), {"rule": "adam", "rate": 0.3}).experiment.rate == 0.3
    assert new_run({**FACES, "rule": "adam", "rate": 0.3}).experiment.rate == 0.3


def test_a_presets_rate_gives_way_to_the_rules():
    assert new_run({**FACES, "rule": "adam"}, "face-pose-best").experiment.rate == 0.001
    run = new_run(FACES, "face-pose-best")
    assert changed_run(run, {"rule": "adam"}).experiment.rate == 0.001


def test_a_schedule_is_fitted_to_the_run_when_it_is_chosen():
    run = new_run({"source": "moons", "epochs": 40})
    cosine = changed_run(run, {"schedule": "cosine"})
    assert cosine.experiment == new_run({"source": "moons", "epochs": 40, "schedule": "cosine"}).experiment
    assert cosine.experiment.schedule_epochs == 40
    assert changed_run(cosine, {"schedule": "step"}).experiment.schedule_epochs == 10
    own = changed_run(cosine, {"schedule_epochs": 7})
    assert changed_run(own, {"schedule": "step"}).experiment.schedule_epochs == 7
