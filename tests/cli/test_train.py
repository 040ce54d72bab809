import shutil
from pathlib import Path

import numpy as np
import pytest

import mlpsim
from mlpsim.experiment.setup.new_run import new_run


def test_the_json_keys(run_json):
    summary = run_json("train faces --epochs 60")
    expected = {
        "method": "backprop",
        "epochs": 60,
        "stop_reason": "epochs",
        "inputs": 960,
        "hidden_units": 3,
        "outputs": 4,
        "weights": 961 * 3 + 4 * 4,
        "features": None,
    }
    assert summary.items() >= expected.items()
    for split, count in {"train": 24, "validation": 8, "test": 8}.items():
        assert list(summary[split]) == ["examples", "error", "rmse", "accuracy"]
        assert (summary[split]["examples"], summary[split]["accuracy"]) == (count, 1)
    assert [path.name for path in Path().iterdir()] == ["faces"]


def test_what_does_not_apply_is_null(run_json):
    summary = run_json("train sine --split 100/0/0 --hidden 10,5 --epochs 2")
    assert (summary["validation"], summary["test"], summary["train"]["accuracy"]) == (None, None, None)
    assert summary["hidden_units"] == 15


def test_the_summary_for_people(run):
    lines = run("train xor").stdout.splitlines()
    assert lines[:2] == ["A 2-4-1 network with 17 weights, for xor.", "Finished 600 epochs."]
    assert lines[-3].split()[::4] == ["train", "100.0%"]
    assert "on the training examples: precision 100.0%, recall 100.0%, F1 100.0%" in lines[-2]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--patience 2", "patience"),
        ("--set target_error=0.05", "target"),
        ("--set target-accuracy=0.8", "target"),
    ],
)
def test_stopping_rules(run_json, options, reason):
    summary = run_json(f"train moons {options}")
    assert summary["stop_reason"] == reason
    assert summary["epochs"] < 200


def test_divergence_exits_with_1_says_what_to_try_and_still_saves(run, run_json):
    assert "Try a learning rate of 0.005" in run("train sine --rate 10 -o a.mlpsim", 1).stderr
    assert all(np.isfinite(matrix).all() for matrix in mlpsim.load("a.mlpsim").weights)
    assert run_json("train sine --rate 10", 1)["stop_reason"] == "diverged"


@pytest.mark.slow
def test_every_flag_reaches_its_setting(run):
    run(
        "train faces -o a.mlpsim --target eyes --split 60/40/0 --data-seed 3 --group-by person --size 8x6 "
        "--pixels stored --scale center --method backprop --hidden 4,2 --rate 0,1 --momentum 0.5 "
        "--decay 1e-4 --noise 0.2 --batch all --epochs 2 --patience 9 --seed 7 --task classification"
    )
    expected = {
        **{"target": "eyes", "split": (60, 40, 0), "data_seed": 3, "group_by": "person", "size": (8, 6)},
        **{"pixels": "stored", "scale": "center", "hidden": (4, 2), "rate": 0.1, "momentum": 0.5},
        **{"decay": 1e-4, "noise": 0.2, "batch": "all", "epochs": 2, "patience": 9, "seed": 7},
    }
    assert mlpsim.load("a.mlpsim").settings.items() >= expected.items()


def test_set_beats_a_flag_which_beats_the_preset(run):
    run("train --set epochs=2 --epochs 5 --rate 0.01 --preset overtrained -o a.mlpsim")
    settings = mlpsim.load("a.mlpsim").settings
    assert [settings[key] for key in ("epochs", "rate", "hidden", "momentum")] == [2, 0.01, (12,), 0.5]


def test_going_on_from_a_project_equals_one_run_in_python(run, run_json):
    whole = new_run({"source": "faces", "epochs": 8, "noise": 0.1, "keep": "last"}).finished()
    run("train faces --epochs 3 --noise 0.1 --set keep=last -o a.mlpsim")
    shutil.rmtree("faces")
    summary = run_json("train a.mlpsim --epochs 8 -o a.mlpsim")
    assert (summary["epochs"], summary["test_looks"]) == (8, 2)
    np.testing.assert_equal(mlpsim.load("a.mlpsim").weights, whole.final_network.weights)


def test_warnings_stay_out_of_the_json(run):
    Path("faces/notes.txt").write_bytes(b"?")
    result = run("train faces --epochs 1 --set examples=50 --json")
    assert result.stdout.startswith("{")
    assert "Warning: Skipped notes.txt (it is not an image, and cannot be used as" in result.stderr
    assert "Warning: 'examples' has no effect" in result.stderr


def test_a_bad_output_name_is_found_before_training(run, monkeypatch):
    monkeypatch.setattr("mlpsim.experiment.run.Run.finished", pytest.fail)
    assert "no folder" in run("train xor -o nowhere/a.mlpsim", 2).stderr


@pytest.mark.slow
def test_the_course_command_on_the_real_faces(run_json, real_data, monkeypatch):
    pytest.importorskip("numba", reason="This run is slow on the readable engine.")
    monkeypatch.chdir(real_data / "cmu-faces")
    summary = run_json(
        "train lists/all_train.list --validation lists/all_test1.list --test lists/all_test2.list "
        "--images faces_4.tar.gz --target pose --hidden 3 --rate 0.3 --momentum 0.3 --epochs 100"
    )
    assert [summary[split]["examples"] for split in ("train", "validation", "test")] == [277, 139, 208]
    assert summary["test"]["accuracy"] > 0.85


@pytest.mark.parametrize(("method", "kind"), [("committee", "committee"), ("boosting", "boosted committee")])
def test_a_committee_is_described_by_its_members(run, run_json, method, kind):
    line = f"train moons --method {method} --hidden 4 --epochs 2 --set members=3"
    assert run(line).stdout.startswith(f"A {kind} of 3 × 2-4-1 networks with ")
    found = run_json(line)
    assert (found["layers"], found["members"], found["hidden_units"]) == ([2, 4, 1], 3, 12)
