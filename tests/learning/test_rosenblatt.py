"""The perceptron rule behind a fixed random association layer."""

import runpy

import numpy as np
import pytest

import mlpsim
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.storage.projects.project_file import open_project, save_project

CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize("seed", range(1, 11))
def test_it_solves_xor_without_changing_the_association_layer(seed):
    first = new_run({"source": "xor", "method": "rosenblatt", "seed": seed})
    last = first.finished()
    assert last.stop_reason == "solved"
    assert last.state.network.sizes == [2, 20, 1]
    assert np.array_equal(last.state.network.weights[0], first.state.network.weights[0])


def test_without_association_units_it_cannot():
    assert new_run({"source": "xor", "method": "rosenblatt", "hidden": 0}).finished().stop_reason == "epochs"


@pytest.mark.parametrize("hidden", ["30", "12,8"])
def test_a_run_that_was_saved_in_mid_epoch_goes_on_alike(tmp_path, hidden):
    run = new_run({"source": "moons", "method": "rosenblatt", "hidden": hidden, "epochs": 3}).advanced(7)
    save_project(Project(run), tmp_path / "a.mlpsim")
    reopened = open_project(tmp_path / "a.mlpsim").run
    assert np.array_equal(*(each.finished().state.network.weights[-1] for each in (run, reopened)))


def test_the_exported_program_computes_xor(tmp_path):
    mlpsim.train("xor", method="rosenblatt").export(tmp_path / "model.py")
    predict = runpy.run_path(str(tmp_path / "model.py"))["predict"]
    assert predict(CORNERS).ravel().tolist() == [0, 1, 1, 0]
