"""Train, Pause, Step, Restart, New weights and the speed, by button and by key."""

import numpy as np
import pytest
from click.testing import CliRunner

from mlpsim.cli import main
from mlpsim.experiment import pace
from mlpsim.storage.projects.project_file import open_project


def weights(run):
    return np.concatenate([each.ravel() for each in run.state.network.weights]).tolist()


def test_train_turns_into_pause_and_back(user):
    user.slide("speed", 20)
    user.click("train")
    assert user.find("train").text() == "Pause"
    user.wait_until(lambda: user.run.begun)
    user.click("train")
    paused = user.run
    user.wait()
    assert user.run is paused
    assert (user.find("train").text(), user.status[:6]) == ("Train", "Paused")


def test_a_finished_run_can_be_trained_more(user):
    user.train_for(4)
    assert user.status.startswith("Finished 4 epochs.")
    assert user.find("train").text() == "Train more"
    user.train()
    assert user.figure("epoch")[1] == "8 / 8"


def test_a_step_is_an_epoch_or_at_the_lowest_speed_an_example(user):
    user.click("step")
    user.wait()
    assert user.figure("epoch") == ("Epoch", "1 / 100")
    user.slide("speed", pace.SLOWEST)
    user.click("step")
    user.wait()
    assert user.figure("epoch") == ("Epoch, example 1", "1 / 100")
    assert user.workspace.example == user.run.last_presented()
    user.slide("speed", pace.USUAL)
    user.click("step")
    user.wait()
    assert user.figure("epoch") == ("Epoch", "2 / 100")


def test_restart_keeps_the_first_weights_and_new_weights_draws_others(user):
    first = weights(user.run)
    user.train_for(3)
    trained = weights(user.run)
    user.click("restart")
    assert (weights(user.run), user.figure("epoch")[1]) == (first, "0 / 3")
    user.train()
    assert weights(user.run) == trained
    user.click("new-weights")
    assert user.figure("epoch")[1] == "0 / 3"
    assert weights(user.run) != first


def test_the_speed_changes_a_run_under_way(user):
    user.slide("speed", pace.SLOWEST)
    user.click("train")
    assert "One example at a time" in user.status
    user.slide("speed", pace.FLAT_OUT)
    user.wait()
    assert user.figure("epoch")[1] == "100 / 100"


def test_a_change_of_structure_starts_anew_while_training(user):
    user.slide("speed", 30)
    user.click("train")
    user.wait_until(lambda: user.run.begun)
    user.type("hidden", 6)
    user.wait_until(lambda: user.run.begun)
    assert user.run.state.network.sizes == [960, 6, 4]


@pytest.mark.parametrize(
    ("train", "step", "example", "restart"),
    [("F5", "F6", "Shift+F6", "Shift+F5"), ("Ctrl+Return", "Ctrl+.", "Ctrl+,", "Ctrl+R")],
)
def test_the_keys_work_even_from_a_field(user, train, step, example, restart):
    user.type("epochs", 3)
    examples = len(user.run.problem.train)
    for keys, presented in ((step, examples), (example, examples + 1), (train, 3 * examples), (restart, 0)):
        user.press(keys)
        user.wait()
        assert user.run.presented == presented, keys


@pytest.mark.parametrize("batch", [1, 7])
@pytest.mark.slow
def test_a_run_equals_the_command_lines_however_it_is_paced(user, tmp_path, monkeypatch, batch):
    monkeypatch.setattr("tqdm.tqdm.monitor_interval", 0)  # or the command leaves a thread behind
    settings = {"epochs": 12, "seed": 5, "noise": 0.1, "weight_noise": 0.01, "shift": 1}
    options = [f"--set={key}={value}" for key, value in {**settings, "batch": batch}.items()]
    result = CliRunner().invoke(main, ["train", "--preset", "face-pose", "-o", "run.mlpsim", *options])
    assert result.exit_code == 0, result.output
    expected = open_project(tmp_path / "run.mlpsim").run

    for key, value in settings.items():
        user.type(key, value)
    if batch != 1:
        user.choose("batch", "some")
        user.type("batch", batch)
    for speed in (pace.SLOWEST, 25, 40):
        presented = user.run.presented
        user.slide("speed", speed)
        user.click("train")
        user.wait_until(lambda presented=presented: user.run.presented > presented)
        user.click("train")
        user.menu("Step one example")
        user.wait()
    user.slide("speed", pace.FLAT_OUT)
    user.train()
    assert weights(user.run) == weights(expected)
    assert np.array_equal(user.run.history.scores, expected.history.scores)


def test_the_example_is_not_counted_at_a_speed_where_it_would_flicker(user):
    user.slide("speed", 25)
    user.click("train")
    user.wait_until(lambda: user.session.frame.run.state.position)
    assert user.figure("epoch")[0] == "Epoch"
