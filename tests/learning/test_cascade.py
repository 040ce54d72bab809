import json
import runpy
from dataclasses import replace

import numpy as np
import onnxruntime
import pytest
from click.testing import CliRunner

from mlpsim.cli import main
from mlpsim.errors import InputError
from mlpsim.experiment.cascade.phases import epoch_with, phase_is_over, stepped, unit_is_settled
from mlpsim.experiment.project import Project
from mlpsim.experiment.rewinding import rewound
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.learning.cascade import growing, readable, wiring
from mlpsim.learning.cascade.growth import Growth
from mlpsim.learning.cascade.phases import PLAIN, Learners, PhaseSettings
from mlpsim.learning.state import measure
from mlpsim.network.network import Network
from mlpsim.storage.exporters import export_model
from mlpsim.storage.projects.project_file import open_project, save_project

KINDS = {
    "spirals": {"source": "two-spirals", "max_units": 4},
    "three classes": {"source": "blobs", "data_noise": 0.9, "unit_type": "mixed", "max_units": 3},
    "a number": {"source": "bump", "unit_type": "gaussian", "rule": "rprop", "max_units": 3},
    "plain descent": {"source": "circles", "rule": "momentum", "candidates": 1, "max_units": 2},
}
each_kind = pytest.mark.parametrize("settings", KINDS.values(), ids=KINDS)


def cascade(**settings):
    return new_run({"method": "cascade", **settings})


def units(network):
    return len(network.layers) - 1


def after(run, epochs):
    return run.advanced(epochs * len(run.problem.train))


def assert_same(run, other):
    np.testing.assert_array_equal(run.history.scores, other.history.scores)
    np.testing.assert_equal(dict(run.state.memory), dict(other.state.memory))
    np.testing.assert_equal(run.state.network.weights, other.state.network.weights)
    np.testing.assert_equal(run.state.best.network.weights, other.state.best.network.weights)
    assert run.state.best.epoch == other.state.best.epoch


@pytest.mark.slow
def test_the_spirals_take_the_published_units_and_epochs():
    first = cascade(source="two-spirals")
    runs = [changed_run(first, {"seed": seed}).finished() for seed in range(1, 41)]
    assert sum(run.stop_reason == "solved" and run.score("train").accuracy == 1 for run in runs) >= 39
    assert np.mean([units(run.state.network) for run in runs]) <= 16
    assert np.mean([run.state.epoch for run in runs]) <= 1900


def test_gaussian_units_solve_parity():
    first = cascade(source="parity-8", unit_type="gaussian", max_units=6)
    assert sum(changed_run(first, {"seed": s}).finished().stop_reason == "solved" for s in range(1, 11)) >= 9


def test_the_command_line():
    result = CliRunner().invoke(main, ["train", "two-spirals", "--method", "cascade", "--json"])
    said = json.loads(result.stdout)
    assert (said["stop_reason"], said["train"]["accuracy"]) == ("solved", 1)
    assert said["weights"] == sum(range(3, said["hidden_units"] + 4))


@each_kind
def test_the_kernels_agree_with_numpy(settings, monkeypatch):
    """A few epochs from the start of each phase, since quickprop magnifies any rounding."""
    run = cascade(**settings)
    for _ in range(4):
        fast = after(run, 4)
        with monkeypatch.context() as patch:
            patch.setattr(growing, "engine", lambda: readable.ENGINE)
            slow = after(run, 4)
        np.testing.assert_allclose(fast.history.scores, slow.history.scores, rtol=2e-3, atol=1e-6)
        for name in ("outputs", "pool", "race", "clock", "worst"):
            np.testing.assert_allclose(fast.state.memory[name], slow.state.memory[name], rtol=5e-3, atol=2e-3)
        run = stepped(run, phase_is_over)


def test_numpy_alone_solves_parity(monkeypatch):
    monkeypatch.setattr(growing, "engine", lambda: readable.ENGINE)
    assert cascade(source="parity-6", unit_type="mixed").finished().stop_reason == "solved"


def test_candidates_climb_the_true_slope_of_their_score():
    random = np.random.default_rng(0)
    table, weights = random.normal(size=(4, 30)), random.normal(size=(2, 4))
    e, gaussian = random.normal(size=(3, 30)), np.array([False, True])

    def scores(weights):
        v = readable.responses(weights, table, gaussian)[0]
        covariances = (v - v.mean(axis=1, keepdims=True)) @ (e - e.mean(axis=1, keepdims=True)).T
        return np.abs(covariances).sum(axis=1) / np.sum(e**2)

    pool = Learners(weights.copy(), np.zeros((2, 4)), np.zeros((2, 4)), np.ones((2, 4), bool))
    race, recipe = np.empty((2, 2)), PhaseSettings(PLAIN, 1.0, 0.0, 100.0, 0.03, 8, 100)
    readable.train_candidates(pool, recipe, np.zeros(4), table, readable.normalized_errors(e), gaussian, race)
    slopes = [(scores(weights + nudge) - scores(weights - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(4)]
    np.testing.assert_allclose(race[0], scores(weights), rtol=1e-5)
    np.testing.assert_allclose(pool.weights - weights, np.transpose(slopes), atol=1e-7)


@each_kind
def test_a_run_is_the_same_however_it_is_cut_or_saved(settings, tmp_path):
    whole, run, random = cascade(**settings).finished(), cascade(**settings), np.random.default_rng(0)
    while not run.stop_reason:
        run = after(run, int(random.integers(1, 9)))
        if random.random() < 0.1:
            save_project(Project(run), tmp_path / "run.mlpsim")
            run = open_project(tmp_path / "run.mlpsim").run
    assert_same(run, whole)
    assert_same(whole.restarted().finished(), whole)


@each_kind
def test_the_network_of_ordinary_sigmoids_has_the_scores_on_the_curve(settings):
    run = cascade(**settings).finished()
    for checkpoint in (run.state.latest, run.state.best):
        np.testing.assert_allclose(measure(checkpoint.network, run.problem), checkpoint.scores, rtol=1e-3)
    assert wiring.is_cascade(run.state.network)


def test_installed_units_never_change():
    run = cascade(source="two-spirals").finished()
    for count in (1, 5):
        then = rewound(run, epoch_with(run, count)).state.network
        assert units(then) == count
        np.testing.assert_equal(then.weights[:-1], run.state.network.weights[:count])
    assert not any(layer.learns.any() for layer in run.state.network.layers[:-1])
    assert [name for _, name in run.method.milestones(run.state)][:2] == ["h1", "h2"]


def test_each_reason_to_stop():
    assert cascade(source="two-spirals", epochs=30).finished().stop_reason == "epochs"
    capped = cascade(source="two-spirals", max_units=2).finished()
    assert (capped.stop_reason, units(capped.state.network)) == ("max_units", 2)
    assert_same(changed_run(capped, {"max_units": 25}).finished(), cascade(source="two-spirals").finished())
    noisy = cascade(source="moons", data_noise=0.6, unit_patience=2).finished()
    assert noisy.stop_reason == "patience"
    assert units(noisy.state.network) == units(noisy.final_network) + 2
    assert noisy.state.best.scores.validation_error == noisy.history.curve("validation_error").min()


@pytest.mark.parametrize("numpy_only", [False, True])
def test_a_run_that_diverges_keeps_its_last_sound_weights(numpy_only, monkeypatch, tmp_path):
    if numpy_only:
        monkeypatch.setattr(growing, "engine", lambda: readable.ENGINE)
    run = cascade(source="sine", rule="momentum", output_rate=50).finished()
    assert run.stop_reason == "diverged"
    assert "lower output rate" in run.method.ending(run.state, run.problem, run.experiment)
    assert np.isfinite(run.history.curve("train_error")).all()
    save_project(Project(run), tmp_path / "run.mlpsim")
    assert open_project(tmp_path / "run.mlpsim").run.stop_reason == "diverged"


def test_delta_bar_delta_is_refused():
    with pytest.raises(InputError, match="Choose quickprop"):
        cascade(source="xor", rule="delta-bar-delta")


@pytest.mark.parametrize("held", [0, -1], ids=["a weight", "the bias"])
def test_removed_and_held_weights_stay_through_further_growth(held):
    run = cascade(source="two-spirals", max_units=3).finished()
    *hidden, outputs = run.state.network.layers
    exists, learns = np.ones((2, *outputs.weights.shape), bool)
    exists[0, 3], learns[0, held] = False, False
    pruned = Network(
        2, (*hidden, replace(outputs, weights=outputs.weights * exists, exists=exists, learns=learns))
    )
    run = changed_run(run.with_network("pruned", pruned), {"max_units": 6}).finished()
    grown = run.state.network.layers[-1]
    assert units(run.state.network) == 6
    assert (grown.weights[0, 3], grown.exists[0, 3]) == (0, False)
    assert grown.weights[0, held] == outputs.weights[0, held]
    np.testing.assert_allclose(measure(run.state.network, run.problem), run.state.latest.scores, rtol=1e-3)


def test_it_goes_on_from_an_earlier_and_smaller_network():
    run = cascade(source="moons", data_noise=0.6).finished()
    run = run.with_network("kept", run.final_network)
    assert Growth.of(run.state).units == units(run.state.network)
    assert run.method.is_valid_state(run.state, run.problem, run.experiment)
    assert run.finished().stop_reason == "patience"


@pytest.mark.parametrize("name", Growth._fields)
def test_a_state_with_a_damaged_part_does_not_fit(name):
    run = after(stepped(cascade(source="two-spirals"), unit_is_settled), 3)
    memory = dict(run.state.memory)
    assert run.method.is_valid_state(run.state, run.problem, run.experiment)
    for damaged in ({**memory, name: np.zeros((3, 3, 3))}, {**memory, name: "x"}, {**memory, name: None}):
        assert not run.method.is_valid_state(replace(run.state, memory=damaged), run.problem, run.experiment)


@pytest.mark.parametrize("settings", [{"source": "two-spirals"}, *list(KINDS.values())[1:3]])
def test_exports_agree(settings, tmp_path):
    run = cascade(**settings).finished()
    model, inputs = run.model(), run.problem.dataset.inputs
    for suffix in ("onnx", "py"):
        export_model(model, tmp_path / f"net.{suffix}")
    by_onnx = onnxruntime.InferenceSession(tmp_path / "net.onnx").run(None, {"inputs": inputs})[0]
    by_python = runpy.run_path(str(tmp_path / "net.py"))["predict"](inputs)
    for outputs in (by_onnx, by_python):
        np.testing.assert_allclose(outputs, model.outputs(inputs), atol=1e-3)


def test_looking_at_an_earlier_network_leaves_the_later_one_s_table_alone():
    early = new_run({"source": "two-spirals", "method": "cascade"}).advanced(400 * 194)
    before = wiring.examples(early.state.network, early.problem)[0].table
    late = early.advanced(400 * 194)
    table = wiring.examples(late.state.network, late.problem)[0].table
    assert len(table) > len(before) > 3
    assert np.array_equal(wiring.examples(early.state.network, early.problem)[0].table, before)
    assert wiring.examples(late.state.network, late.problem)[0].table is table
