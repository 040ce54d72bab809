"""Restarts, committees and boosting: exact, true to their definitions, and a model like any other."""

import runpy

import numpy as np
import pytest

from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.learning.ensembles.state import EnsembleState
from mlpsim.learning.state import measure
from mlpsim.storage.exporters import export_model
from mlpsim.storage.model_file import open_model
from mlpsim.storage.projects.project_file import open_project, save_project

SMALL = {"source": "blobs", "examples": 90, "data_noise": 1, "hidden": 2, "members": 4, "epochs": 3}
KINDS = [
    {"method": "restarts"},
    {"method": "committee", "source": "sine", "hidden": "3,2", "rule": "rprop"},
    {"method": "committee", "combine": "vote", "source": "circles"},
    {"method": "committee", "combine": "vote"},
    {"method": "boosting"},
]


def members(run):
    return EnsembleState.of(run.state, run.experiment).members


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_a_run_is_the_same_however_it_is_cut_and_saved(kind, tmp_path):
    run = new_run(SMALL | kind)
    whole = run.advanced(10**6)
    while not run.stop_reason:
        save_project(Project(run.advanced(5).advanced(96)), tmp_path / "run.mlpsim")
        run = open_project(tmp_path / "run.mlpsim").run
    np.testing.assert_array_equal(run.history.scores, whole.history.scores)
    assert all(map(np.array_equal, run.final_network.weights, whole.final_network.weights))
    assert run.state.epoch == 12
    assert run.state.latest.scores == pytest.approx(
        measure(run.final_network, run.problem), 1e-4, nan_ok=True
    )


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_exports_agree(kind, tmp_path):
    onnxruntime = pytest.importorskip("onnxruntime")
    run = new_run(SMALL | kind).finished()
    model, inputs = run.model(), run.problem.dataset.inputs
    for suffix in ("onnx", "py", "npz"):
        export_model(model, tmp_path / f"model.{suffix}")
    for outputs in (
        onnxruntime.InferenceSession(tmp_path / "model.onnx").run(None, {"inputs": inputs})[0],
        runpy.run_path(str(tmp_path / "model.py"))["predict"](inputs),
        open_model(tmp_path / "model.npz").outputs(inputs),
    ):
        np.testing.assert_allclose(outputs, model.outputs(inputs), atol=1e-5)
        assert not model.coding.classes or model.answers(outputs) == model.predict(inputs)


def test_boosting_is_samme():
    run = new_run(SMALL | {"method": "boosting"}).finished()
    train = run.problem.train
    weights, tally = np.ones(len(train)), np.zeros(train.targets.shape)
    for member in members(run):
        answers = member.kept.network.outputs(train.inputs).argmax(axis=1)
        error = weights[answers != train.truth].sum() / weights.sum()
        assert member.vote == pytest.approx(max(np.log((1 - error) / error) + np.log(2), 0))
        weights *= np.exp(member.vote * (answers != train.truth))
        tally += member.vote * np.eye(3)[answers]
    assert (run.final_network.outputs(train.inputs).argmax(axis=1) == tally.argmax(axis=1)).all()


def test_restarts_keep_the_best_plain_network():
    run = new_run(SMALL | {"method": "restarts"}).finished()
    errors = [member.kept.scores.validation_error for member in members(run)]
    assert len(set(errors)) == 4
    assert run.final_network.is_layered
    assert run.score("validation").error == pytest.approx(min(errors), 1e-4)


def test_more_members_can_be_added_afterwards():
    more = changed_run(new_run(SMALL | {"method": "boosting"}).finished(), {"members": 6}).finished()
    at_once = new_run(SMALL | {"method": "boosting", "members": 6}).finished()
    np.testing.assert_array_equal(more.history.scores, at_once.history.scores)


def test_boosting_needs_classes():
    with pytest.raises(InputError, match="needs classes"):
        new_run({"source": "sine", "method": "boosting"})


def test_a_cascades_units_are_numbered_in_turn():
    model = new_run({"source": "two-spirals", "method": "cascade", "max_units": 2}).finished().model()
    assert model.source_names(2) == ["x1", "x2", "h1", "h2"]
