"""The quick version of benchmarks/diagnosis.py, and what the diagnosis must never do."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.diagnosis import FAULTS, alarms, built, healthy, treated
from mlpsim.experiment.diagnosis import watch
from mlpsim.experiment.diagnosis.finding import TITLES
from mlpsim.experiment.diagnosis.judging import diagnose
from mlpsim.experiment.presets import preset
from mlpsim.experiment.setup import changed_run, new_run

SMALL = {
    name: settings
    for name, settings in healthy()
    if "method" not in settings and not any(word in settings["source"] for word in ("faces", "roads"))
}


def test_every_fault_has_a_run_built_for_it():
    assert {fault for fault, _ in FAULTS.values()} == TITLES.keys()


@pytest.mark.parametrize("name", FAULTS)
def test_the_fault_is_named_and_its_cure_helps(name):
    fault, settings = FAULTS[name]
    found, before, after = treated(built(settings), seed=1)
    assert found == fault
    assert after < 0.9 * before


@pytest.mark.parametrize("name", SMALL)
def test_a_healthy_preset_raises_no_alarm_at_any_point(name):
    assert alarms(new_run(SMALL[name]), seed=1)[0] == set()


def test_the_test_set_is_never_read():
    run = new_run(preset("too-simple").settings).finished()
    del run.problem.parts["test"]
    assert diagnose(run).fault == "too-few"


@pytest.mark.parametrize(
    "settings",
    [
        {"source": "xor", "method": "perceptron"},
        {"source": "and", "method": "hebb"},
        {"source": "xor", "activation": "threshold"},
        {"source": "sine", "rate": 1},
    ],
)
def test_it_leaves_other_methods_and_what_is_already_explained(settings):
    assert diagnose(new_run(settings).finished()) is None


def test_labels_that_the_inputs_cannot_tell_get_no_false_cure():
    run = new_run({"source": "needles", "examples": 400, "epochs": 200})
    truth = np.random.default_rng(0).permutation(run.problem.truth)
    found = diagnose(run.start(run.experiment, replace(run.problem, truth=truth)).finished())
    assert (found.fault, found.cure()) == ("guessing", None)


def test_the_curve_before_a_change_is_not_held_against_the_new_settings():
    run = new_run({"source": "sine", "rate": 0.3, "epochs": 100}).finished()
    assert diagnose(run).fault == "oscillating"
    assert diagnose(changed_run(run, {"rate": 0.01, "epochs": 300}).finished()) is None


def test_a_locked_cure_gives_way_to_the_next():
    found = diagnose(new_run({"source": "circles", "rate": 0.0001}).finished())
    assert found.cure().changes.keys() == {"rate"}
    assert found.cure(frozenset({"rate"})).changes.keys() == {"epochs"}
    assert found.cure(frozenset({"rate", "epochs"})) is None


def test_a_moving_run_is_judged_once_a_second_and_believed_the_second_time(monkeypatch):
    judged = []
    monkeypatch.setattr(watch, "diagnose", lambda run: judged.append(run) or diagnose(run))
    run, watcher, said = new_run({"source": "moons", "targets": (-1, 1)}), watch.Watch(), []
    for quarter in range(6):
        run = run.advanced(100)
        watcher.follow(run, moving=True, now=quarter / 4)
        said.append(watcher.diagnosis is not None)
    assert (len(judged), said) == (2, [False] * 4 + [True] * 2)
    watcher.follow(run.restarted(), moving=True, now=1.3)
    assert watcher.diagnosis is None


def forked(settings, epoch, changes):
    run = new_run(settings)
    return changed_run(run.advanced(epoch * len(run.problem.train)), changes)


def test_the_evidence_after_a_change_is_that_of_the_new_settings():
    run = forked({"source": "circles"}, 6, {"rate": 0.0001}).finished()
    then = run.history.curve("train_error")[6]
    assert diagnose(run).evidence.startswith(f"Since epoch 6 the error went only from {then:.3g} ")


@pytest.mark.parametrize(
    ("settings", "epoch"), [({"source": "sine", "rate": 0.3}, 150), (preset("overtrained").settings, 2400)]
)
def test_a_curve_that_a_low_rate_has_frozen_shows_no_fault_of_the_network(settings, epoch):
    assert diagnose(forked(settings, epoch, {"rate": 0.0001}).finished()) is None


def test_a_change_drops_the_verdict_at_once():
    run, watching = new_run({"source": "sine", "rate": 0.3, "epochs": 100}).finished(), watch.Watch()
    watching.follow(run, False, 0)
    assert watching.diagnosis
    watching.follow(changed_run(run, {"rate": 0.01}), True, 0.1)
    assert watching.diagnosis is None
