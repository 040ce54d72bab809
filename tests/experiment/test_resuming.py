"""A run is the same whether it goes through a file, another process or neither."""

import subprocess
import sys

import pytest

from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.learning import readable
from mlpsim.storage.projects.project_file import open_project, save_project
from tests.learning.support import EPOCH, assert_same, compiled, on_both_engines, start, train

NOISY = {"momentum": 0.9, "noise": 0.1, "weight_noise": 0.05, "decay": 0.001}


def reopened(run, folder):
    save_project(Project(run), folder / "run.mlpsim")
    return open_project(folder / "run.mlpsim").run


@on_both_engines
@pytest.mark.parametrize("steps", [0, EPOCH, 2 * EPOCH + 7])
@pytest.mark.parametrize(
    "settings",
    [
        {**NOISY, "shift": 1},
        {**NOISY, "batch": 5, "hidden": "6,4", "scale": "whiten", "output_activation": "softmax"},
        {"target": "number", "output_activation": "linear", "rate": 0.02, "scale": "standardize"},
        {"rate": 2, "patience": 3, "epochs": 200},
    ],
    ids=["noise", "batches", "regression", "patience"],
)
def test_saving_and_opening_changes_nothing(engine, settings, steps, tmp_path):
    run = start(**{"epochs": 5, **settings})
    assert_same(train(reopened(train(run, engine, [steps]), tmp_path), engine), train(run, engine))


@on_both_engines
def test_a_diverged_run_opens_as_it_was_left(engine, tmp_path):
    run = train(start(l2=10), engine)
    assert run.stop_reason == "diverged"
    assert_same(reopened(run, tmp_path), run)


@pytest.mark.parametrize(("first", "second"), [(compiled, readable.advance), (readable.advance, compiled)])
def test_either_engine_goes_on_from_the_others_file(first, second, tmp_path):
    run = start(**NOISY)
    resumed = train(reopened(train(run, first, [EPOCH + 7]), tmp_path), second)
    assert_same(resumed, train(run, first), tolerance=2e-4)


def test_the_command_line_gives_the_same_run_in_one_go_or_two(tmp_path):
    def command_line(*arguments):
        command = [sys.executable, "-m", "mlpsim", "train", *arguments, "-o", tmp_path / "run.mlpsim"]
        subprocess.run(command, check=True, capture_output=True)
        return open_project(tmp_path / "run.mlpsim").run

    settings = {**NOISY, "seed": 5}
    flags = [f"--set={key}={value}" for key, value in settings.items()]
    for epochs, arguments in ((15, ["xor", *flags]), (40, [tmp_path / "run.mlpsim"])):
        run = new_run({"source": "xor", "epochs": epochs, **settings}).finished()
        assert_same(command_line(*arguments, f"--epochs={epochs}"), run)
