"""The quick version of benchmarks/diagnosis.py, and what the diagnosis must never do."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from benchmarks.diagnosis import FAULTS, TEXTBOOK, alarms, built, cured, healthy, real_run, treated
from mlpsim.experiment.diagnosis import monitor
from mlpsim.experiment.diagnosis.diagnose import diagnose
from mlpsim.experiment.diagnosis.finding import TITLES
from mlpsim.experiment.diagnosis.linear_baseline import linear_score
from mlpsim.experiment.diagnosis.measurements import RunMeasurements
from mlpsim.experiment.diagnosis.summary import diagnosis_text
from mlpsim.experiment.diagnosis.symptoms import near_chance
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.experiment.setup.presets import preset
from mlpsim.learning.state import Scores

SMALL = {
    name: settings
    for name, settings in healthy()
    if "method" not in settings and not any(word in settings["source"] for word in ("faces", "roads"))
}


def test_every_fault_has_a_run_built_for_it():
    """The exceptions have tests of their own."""
    assert {fault for fault, _ in FAULTS.values()} == TITLES.keys() - {"too-fast", "uncropped", "colorless"}


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.slow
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
    monkeypatch.setattr(monitor, "diagnose", lambda run: judged.append(run) or diagnose(run))
    run, watcher, said = new_run({"source": "moons", "targets": (-1, 1)}), monitor.DiagnosisMonitor(), []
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
    run, watching = (
        new_run({"source": "sine", "rate": 0.3, "epochs": 100}).finished(),
        monitor.DiagnosisMonitor(),
    )
    watching.follow(run, False, 0)
    assert watching.diagnosis
    watching.follow(changed_run(run, {"rate": 0.01}), True, 0.1)
    assert watching.diagnosis is None


@pytest.mark.parametrize(
    ("name", "settings", "fault"),
    [
        ("ORL", {**TEXTBOOK, "size": "64x64", "epochs": 30}, "unscaled"),
        ("CMU pose", {"rate": 3, "epochs": 30}, "oscillating"),
        ("ORL", {"hidden": 3, "epochs": 40}, "too-few"),
        ("Wine", TEXTBOOK, "unscaled"),
        ("Auto MPG", {"scale": "none"}, "unscaled"),
    ],
)
@pytest.mark.slow
def test_on_real_data_the_cure_improves_the_test_score(real_data, name, settings, fault):
    run = real_run(real_data, name, settings).finished()
    found, after = cured(run)
    assert found == fault
    assert after.score("test").error < 0.7 * run.score("test").error
    assert diagnosis_text(after) == "No fault found."


@pytest.mark.parametrize("name", ["Iris", "Wine", "Penguins", "Breast cancer", "Auto MPG"])
@pytest.mark.slow
def test_real_tables_raise_no_alarm_with_the_defaults(real_data, name):
    assert alarms(real_run(real_data, name, {}), seed=1)[0] == set()


@pytest.mark.parametrize("rate", [1, 3, 10, 30])
@pytest.mark.parametrize("epochs", [12, 40])
def test_a_high_rate_is_never_called_slow_and_a_poor_run_never_sound(rate, epochs):
    settings = {"source": "drawn-faces", "examples": 320, "target": "person", "size": "16x15", "hidden": 20}
    run = new_run({**settings, "rate": rate, "epochs": epochs}).finished()
    assert not diagnosis_text(run).startswith("Too slow")
    if run.score("validation").accuracy < linear_score(run.problem).accuracy - 0.15:
        assert diagnose(run).cure()


def test_a_high_rate_is_named_even_where_the_curve_falls_smoothly():
    """At this rate rounding decides how a run ends, and whether its units saturate, so five are judged."""
    settings = {**FAULTS["Drawn faces' identity, decay 0.003"][1], "decay": 0, "rate": 1}
    faults, errors_left = [], []
    for seed in range(1, 6):
        run = new_run({**settings, "seed": seed}).finished()
        scores = run.history.scores.copy()
        scores[:, 0] = np.sort(scores[:, 0])[::-1]
        fault, after = cured(replace(run, history=replace(run.history, scores=scores)))
        faults.append(fault)
        errors_left.append(after.score("test").error / run.score("test").error)
    assert "too-fast" in faults
    assert np.median(errors_left) < 0.5


def test_numbers_that_the_inputs_cannot_tell_are_called_guessing():
    run = new_run({"source": "sine", "examples": 400, "epochs": 50})
    truth = np.random.default_rng(0).permutation(run.problem.truth)
    found = diagnose(run.start(run.experiment, replace(run.problem, truth=truth)).finished())
    assert (found.fault, found.cure()) == ("guessing", None)


def test_overfitting_needs_no_cure_where_the_best_weights_are_kept():
    found = diagnose(new_run({**preset("overtrained").settings, "keep": "best"}).finished())
    assert (found.fault, found.cure()) == ("overfitting", None)


@pytest.mark.parametrize(
    ("settings", "epochs", "said"),
    [
        ({"source": "moons", "epochs": 5}, 5, "Too early to judge"),
        ({"source": "moons", "method": "perceptron"}, 20, "Only backpropagation"),
        ({"source": "circles", "rate": 0.001, "epochs": 5000}, 12, "Too early to name a fault. "),
    ],
)
def test_a_run_that_was_not_judged_is_not_called_sound(settings, epochs, said):
    run = new_run(settings)
    assert diagnosis_text(run.advanced(epochs * len(run.problem.train))).startswith(said)


def test_a_fault_that_awaits_its_second_look_is_not_called_sound():
    run, watching = (
        new_run({"source": "sine", "rate": 0.3, "epochs": 100}).finished(),
        monitor.DiagnosisMonitor(),
    )
    watching.follow(run, moving=True, now=0)
    assert (watching.diagnosis, watching.why_unjudged) == (None, "Checking the run…")


@pytest.mark.parametrize("size", ["8x8", "16x15"])  # fewer inputs than examples, and more
def test_the_linear_model_is_scikit_learns_ridge_regression(size):
    problem = new_run({"source": "drawn-faces", "examples": 320, "size": size}).problem
    train, validation = problem.train, problem.validation
    ridge = Ridge(0.1 * train.inputs.var(axis=0).sum()).fit(train.inputs, train.targets)
    wanted = problem.score(validation, ridge.predict(validation.inputs))
    assert linear_score(problem) == pytest.approx(wanted, rel=1e-3)


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.slow
def test_the_early_jumps_of_the_first_preset_raise_no_alarm(seed):
    run = new_run({"source": "drawn-faces", "seed": seed}, "face-pose")
    for _ in range(6):
        run = run.advanced(5 * len(run.problem.train))
        assert diagnose(run) is None


def test_a_lucky_epoch_on_a_tiny_validation_set_is_not_called_sound():
    run = new_run({"source": "moons", "examples": 40, "epochs": 20, "keep": "best"}).finished()
    scores = run.history.scores.copy()
    scores[:, Scores._fields.index("validation_accuracy")] = 0.5
    lucky = run.state.best.scores._replace(train_accuracy=0.625, validation_accuracy=0.875)
    state = replace(run.state, best=replace(run.state.best, scores=lucky))
    run = replace(run, state=state, history=replace(run.history, scores=scores))
    assert near_chance(RunMeasurements(run)).startswith(
        "Its 88% on 8 examples may be luck: the last epochs get 50%"
    )


def test_without_a_validation_set_only_data_that_lists_every_case_is_called_sound(tmp_path):
    assert "cannot judge" in diagnosis_text(new_run({"source": "moons", "split": "80/0/20"}).finished())
    assert diagnosis_text(new_run({"source": "xor"}).finished()) == "No fault found."
    (tmp_path / "or.csv").write_text("a,b,y\n0,0,no\n0,1,yes\n1,0,yes\n1,1,yes\n", encoding="utf-8")
    table = new_run({"source": tmp_path / "or.csv", "split": "100/0/0", "epochs": 1000})
    assert diagnosis_text(table.finished()) == "No fault found."


def test_a_short_run_that_ends_at_chance_is_told_so():
    settings = {"source": "drawn-faces", "examples": 320, "size": "16x15", "epochs": 8}
    run = new_run({**settings, "rate": 30}).finished()
    found, after = cured(run)
    assert found == "too-fast"
    assert after.score("test").accuracy > run.score("test").accuracy + 0.2
    assert "always saying" in diagnosis_text(new_run({**settings, "rate": 1e-7}).finished())
