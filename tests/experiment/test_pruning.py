import csv
import json
import runpy
from functools import cache

import numpy as np
import onnxruntime
import pytest
from click.testing import CliRunner

import mlpsim
from mlpsim.cli import main
from mlpsim.errors import InputError
from mlpsim.experiment import pruning
from mlpsim.experiment.project import Project
from mlpsim.experiment.rewinding import rewound
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.learning.pruning import flat
from mlpsim.storage.exporters import FORMATS

RUNS = {
    "backprop": {"source": "moons", "hidden": "6,4", "epochs": 60, "decay": 1e-5, "weight_noise": 0.01},
    "softmax": {"source": "blobs", "hidden": 6, "output_activation": "softmax", "batch": 16, "epochs": 40},
    "regression": {"source": "bump", "epochs": 40},
    "cascade": {"source": "two-spirals", "method": "cascade", "max_units": 5},
    "c2fs": {"source": "needles", "method": "c2fs", "max_units": 4},
}


@cache
def trained(name):
    return new_run(RUNS[name]).finished()


def holes(run):
    return ~flat.existing(run.final_network)


@pytest.mark.parametrize("order", ["obd", "obs", "magnitude", "random"])
@pytest.mark.parametrize("name", RUNS)
def test_any_network_loses_the_share_asked_for(name, order):
    run = trained(name)
    count = round(0.5 * pruning.original(run))
    for retrain in (False, True):
        after = pruning.pruned(run, order, 0.5, retrain, epochs=3)
        assert (pruning.removed(after), pruning.original(after)) == (count, pruning.original(run))
        assert after.final_network.weight_count == run.final_network.weight_count - count
        assert not flat.values(after.final_network)[holes(after)].any()


@pytest.mark.parametrize("name", RUNS)
def test_holes_last_through_training_saving_and_every_export(name, tmp_path):
    mlpsim.Result(Project(trained(name))).prune(0.4, epochs=5).save(tmp_path / "a.mlpsim")
    loaded = mlpsim.load(tmp_path / "a.mlpsim")
    run = loaded._project.run
    assert loaded.summary()["removed"] == round(0.4 * pruning.original(trained(name)))
    further = changed_run(run, {"epochs": run.state.epoch + 30, "max_units": 6}).finished()
    assert further.state.epoch > run.state.epoch
    for old, new in zip(run.final_network.layers[:-1], further.state.network.layers, strict=False):
        assert not new.weights[~old.exists].any()
    old, new = run.final_network.layers[-1], further.state.network.layers[-1]
    assert not new.weights[:, : old.fan_in][~old.exists[:, :-1]].any()

    inputs = run.problem.dataset.inputs
    expected = run.model().outputs(inputs)
    for suffix in FORMATS:
        path = tmp_path / f"model{suffix}"
        if suffix == ".safetensors" and name in ("cascade", "c2fs"):
            with pytest.raises(InputError, match="links that skip a layer"):
                loaded.export(path)
            continue
        loaded.export(path)
        if suffix == ".onnx":
            session = onnxruntime.InferenceSession(path)
            outputs = session.run(None, {session.get_inputs()[0].name: inputs})[0]
            assert outputs == pytest.approx(expected, abs=1e-4)
        elif suffix == ".py":
            assert runpy.run_path(path)["predict"](inputs) == pytest.approx(expected, abs=1e-4)
        elif suffix == ".csv":
            cells = [cell for row in csv.reader(path.read_text("utf-8-sig").splitlines()) for cell in row]
            assert sum(cell in ("0", "0.0") for cell in cells) >= holes(run).sum()
        else:
            assert ((flat.joined(mlpsim.load(path).weights) == 0) >= holes(run)).all()


def test_it_starts_from_the_best_weights_and_gives_them_back():
    run = new_run({"epochs": 400, "keep": "best"}, "overtrained").finished()
    assert run.state.best.epoch < run.state.epoch
    cut = pruning.removed_to(run, "obd", 20)
    assert (flat.values(cut.final_network) == flat.values(run.state.best.network) * ~holes(cut)).all()
    fewer = pruning.removed_to(cut, "magnitude", 5)
    assert (holes(fewer).sum(), [mark.text for mark in fewer.interventions]) == (5, ["pruned 14%"])
    assert pruning.removed_to(fewer, "obd", 0) is run

    # Retraining can only overfit further here, and is kept all the same.
    again = pruning.retrained(pruning.removed_to(run, "obd", 1))
    assert again.state.best.epoch > run.state.epoch
    assert np.isfinite(again.state.best.scores).all()
    assert pruning.removed_to(again, "obd", 0) is again


def test_retraining_outlasts_a_stopping_rule_and_rewinds_exactly():
    run = new_run({"source": "xor", "target_error": 0.01}).finished()
    after = pruning.pruned(run, "obd", 0.1, epochs=20)
    assert (after.state.epoch, after.experiment.target_error) == (run.state.epoch + 20, 0.01)
    then = rewound(after, run.state.epoch + 7)
    assert (then.state.epoch, pruning.removed(then)) == (run.state.epoch + 7, 1)
    assert pruning.removed(after.restarted()) == pruning.removed(rewound(after, 5)) == 0


@pytest.mark.parametrize("name", [*RUNS, "relu"])
@pytest.mark.parametrize("share", [0.1, 0.4, 0.7])
def test_auto_does_no_more_harm_than_saliency_or_magnitude(name, share):
    run = trained(name) if name in RUNS else changed_run(trained("softmax"), {"activation": name}).finished()
    objective, errors = pruning.analysis_before_cut(run).objective, {}
    for order in ("obd", "magnitude", "auto"):
        cut = pruning.pruned(run, order, share, retrain=False)
        errors[order] = objective.error(cut.final_network, cut.final_network.outputs(objective.inputs))
    assert errors["auto"] == min(errors.values()) == errors[pruning.pruning_history_of(cut).order]


def test_by_default_a_solved_cascade_stays_nearly_solved(tmp_path):
    solved = mlpsim.train("two-spirals", method="cascade")
    solved.save(tmp_path / "spirals.mlpsim")
    result = CliRunner().invoke(
        main, ["prune", str(tmp_path / "spirals.mlpsim"), "--fraction", "0.1", "--json"]
    )
    assert solved.score("train")["accuracy"] == 1
    assert json.loads(result.stdout)["train"]["accuracy"] >= 0.95
    assert solved.prune(0.1, retrain=False).score("train")["accuracy"] >= 0.95


def test_a_cascade_retrains_only_its_outputs():
    cut = pruning.pruned(trained("cascade"), "obd", 0.3, retrain=False)
    after = pruning.retrained(cut)
    assert all(map(np.array_equal, cut.final_network.weights[:-1], after.final_network.weights[:-1]))
    assert after.score("train").error < cut.score("train").error


def test_without_a_fraction_it_stops_before_it_hurts():
    run = new_run({}, "prune-surgeon").finished()
    after = pruning.pruned(run, "obd", None)
    assert 0.3 < pruning.share_removed(after) < 1
    assert after.score("validation").accuracy >= run.score("validation").accuracy - 1 / 60


def test_what_cannot_be_done_is_refused():
    half = pruning.pruned(trained("backprop"), "obd", 0.5, retrain=False)
    with pytest.raises(InputError, match=r"50\.0% of the original weights are gone already"):
        pruning.pruned(half, "obd", 0.2)
    with pytest.raises(InputError, match="has not been trained"):
        pruning.pruned(new_run({"source": "xor"}), "obd", 0.2)
    with pytest.raises(InputError, match="Retraining diverged"):
        pruning.pruned(changed_run(trained("regression"), {"rate": 500}), "obd", 0.2)


@pytest.mark.slow
def test_the_digits_spare_most_of_their_weights(real_data):
    files = {"source": real_data / "tables/optdigits.tra", "test": real_data / "tables/optdigits.tes"}
    run = new_run({**files, "shape": "8x8", "hidden": 30}).finished()
    before = run.score("test").accuracy
    assert pruning.pruned(run, "obd", 0.6, retrain=False).score("test").accuracy >= before - 0.03
    assert pruning.pruned(run, "obd", 0.6).score("test").accuracy >= before - 0.01
