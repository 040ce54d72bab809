"""Adam, class weights and the minimized error, together with presets, ensembles and exports."""

import csv

import numpy as np
import pytest

import mlpsim
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.experiment.shown_error import shown_error

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
X = np.random.default_rng(0).normal(size=(200, 3))
RARE = (X[:, 0] > 1.6).astype(int)
ENTROPY = {"source": "blobs", "output_activation": "softmax", "epochs": 3, "members": 3}


def test_adam_replaces_a_presets_rate_on_arrays_and_on_a_project(tmp_path):
    mlpsim.train((X, RARE), epochs=1).save(tmp_path / "run.mlpsim")
    for data in ((X, RARE), tmp_path / "run.mlpsim"):
        assert mlpsim.train(data, preset="ravine", rule="adam", epochs=1).settings["rate"] == 0.03
        assert mlpsim.train(data, preset="ravine", rule="adam", rate=0.2, epochs=1).settings["rate"] == 0.2


def test_heavy_class_weights_bring_a_lower_rate(tmp_path):
    np.savetxt(tmp_path / "rare.csv", np.column_stack([X, RARE]), delimiter=",")
    plain = new_run({"source": tmp_path / "rare.csv"})
    weighted = new_run({"source": tmp_path / "rare.csv", "class_weights": "balanced"})
    assert weighted.experiment.rate < plain.experiment.rate / 2
    assert changed_run(plain, {"class_weights": "balanced"}).experiment.rate == weighted.experiment.rate
    assert changed_run(weighted, {"class_weights": None}).experiment.rate == plain.experiment.rate
    own_rate = changed_run(plain, {"rate": 0.07})
    assert changed_run(own_rate, {"class_weights": "balanced"}).experiment.rate == 0.07


@pytest.mark.parametrize("method", ["restarts", "committee"])
def test_an_ensemble_shows_the_cross_entropy_however_its_training_is_cut(method):
    whole = cut = new_run({**ENTROPY, "method": method})
    whole = whole.finished()
    while not cut.stop_reason:
        cut = cut.advanced(70)
    assert shown_error([whole], wants_squared=False).name == "cross-entropy"
    assert np.isfinite(whole.history.losses).all()
    np.testing.assert_array_equal(cut.history.losses, whole.history.losses)
    part = whole.problem.validation
    right = whole.final_network.outputs(part.inputs)[np.arange(len(part)), part.truth]
    assert whole.history.curve("validation_loss")[-1] == pytest.approx(-np.log(right).mean(), rel=1e-4)


@pytest.mark.parametrize("settings", [{"method": "boosting"}, {"method": "committee", "combine": "vote"}])
def test_a_vote_shows_the_squared_error(settings):
    run = new_run({**ENTROPY, **settings}).finished()
    assert run.history.losses is None
    assert shown_error([run], wants_squared=False).is_squared


def test_the_exported_history_has_the_minimized_error(tmp_path):
    result = mlpsim.train((X, RARE), epochs=3)
    for _ in range(2):  # its own export may be replaced
        result.export(tmp_path / "history.csv", "history")
    rows = csv.DictReader((tmp_path / "history.csv").read_text().splitlines())
    assert [float(row["train_loss"]) for row in rows] == pytest.approx(result.history["train_loss"])


def test_an_autoencoder_brings_its_shape_to_a_table(tmp_path):
    table = tmp_path / "pixels.csv"
    pixels = np.random.default_rng(0).integers(0, 17, (40, 16))
    np.savetxt(table, np.column_stack([pixels, np.arange(40) % 2]), "%d", ",")
    trained = mlpsim.train(table, shape="4x4", target="itself", epochs=2)
    trained.export(tmp_path / "net.npz")
    for _ in range(2):  # its own export may be replaced
        trained.export(tmp_path / "answers.csv", "predictions")
    opened = mlpsim.load(tmp_path / "net.npz").with_data(table)
    np.testing.assert_allclose(opened.predict(table).outputs, trained.predict(table).outputs, atol=1e-6)
