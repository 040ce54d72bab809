import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import mlpsim
from mlpsim.cli import COMMANDS
from mlpsim.experiment.settings import Experiment
from tests.data.support import POSES, write_files


def table(result):
    return list(csv.reader(result.stdout.splitlines()))


def test_inspect_json(run_json):
    write_files(Path("faces"), ["ann/ann_up_sad_open.bad", "stranger.pgm"])
    expected = {
        "examples": 40,
        "inputs": 48,
        "task": "classification",
        "target": "eyes",
        "classes": {"open": 20, "sunglasses": 20},
        "columns": [],
        "skipped": [
            {"what": "ann/ann_up_sad_open.bad", "reason": "its name marks it as a bad photo"},
            {"what": "stranger.pgm", "reason": "it has no eyes label"},
        ],
    }
    assert run_json("inspect faces --target EYES --size 8x6").items() >= expected.items()


def test_inspect_for_people(run):
    Path("faces/notes.txt").write_bytes(b"?")
    text = run("inspect faces").stdout
    for part in ("40 examples of 960 inputs", "24 train, 8 validation", "10  left", "notes.txt: it is not"):
        assert part in text
    assert "100 synthetic examples" in run("inspect sine").stdout


def test_inspect_a_project(run, run_json):
    run("train faces --epochs 1 -o a.mlpsim")
    assert run_json("inspect a.mlpsim") == run_json("inspect faces")


def test_predict_reads_images_as_the_model_was_taught(run):
    run("train faces --size 8x6 --pixels stored --scale standardize -o a.mlpsim")
    header, *rows = table(labeled := run("predict a.mlpsim faces"))
    assert header == ["example", "prediction", *POSES, "true_answer", "is_correct"]
    assert labeled.stderr.startswith("The accuracy is 100.0%: 40 of 40 right.")
    assert [row[1] for row in rows] == [row[0].split("_")[1] for row in rows]
    shutil.copy(f"faces/ann/{rows[0][0]}", "who.pgm")
    name, answer, *outputs = table(run("predict a.mlpsim who.pgm"))[1]
    assert (name, answer) == ("who.pgm", rows[0][1])
    np.testing.assert_allclose(np.float64(outputs), np.float64(rows[0][2:6]), rtol=1e-6)
    assert table(run("predict a.mlpsim who.pgm --pixels scaled"))[1][2:] != outputs


def test_predict_follows_a_lists_order_and_finds_the_models_images(run):
    Path("faces").rename("photos")
    names = ["eve_up_happy_open_4.pgm", "ann_left_happy_open_4.pgm", "cy_up_happy_open_4.pgm"]
    Path("a.list").write_text("\n".join(sorted(names)), encoding="utf-8")
    Path("b.list").write_text("\n".join([*names, "gone.pgm"]), encoding="utf-8")
    run("train a.list --images photos --epochs 1 -o a.mlpsim")
    result = run("predict a.mlpsim b.list")
    assert [row[0] for row in table(result)[1:]] == names
    assert "line 4: gone.pgm" in result.stderr


def test_predict_numbers_rows_from_1(run):
    run("train xor -o a.mlpsim")
    rows = [row[:2] for row in table(run("predict a.mlpsim xor"))[1:]]
    assert rows == [["1", "0"], ["2", "1"], ["3", "1"], ["4", "0"]]


def test_export_writes_the_weights_that_were_scored(run):
    run("train moons --epochs 5 -o a.mlpsim")
    run("export a.mlpsim w.npz")
    run("export a.mlpsim w.csv")
    with np.load("w.npz") as arrays:
        np.testing.assert_array_equal(arrays["weights_1"], mlpsim.load("a.mlpsim").weights[0][:, :-1])
    assert len(Path("w.csv").read_text(encoding="utf-8").splitlines()) == 1 + 21


@pytest.mark.parametrize(
    ("what", "names"),
    [
        ("settings", set(Experiment.model_fields)),
        ("presets", {"face-pose", "xor", "overtrained"}),
        ("data", {"drawn-faces", "two-spirals", "cmu-faces"}),
        ("views", {"network"}),
    ],
)
def test_list_starts_each_line_with_a_name(run, what, names):
    assert {line.split()[0] for line in run(f"list {what}").stdout.splitlines()} >= names


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train", "Give data to train on"),
        ("train nowhere", "no file or folder called 'nowhere'"),
        ("train faces --target gender", "Choose from: pose, eyes, person, expression, folder"),
        ("train faces --test nowhere", "'nowhere'"),
        ("train xor --rate fast", "(rate) cannot be 'fast'"),
        ("train xor --split 50/20/20", "add up to 100"),
        ("train xor --set rate", "KEY=VALUE"),
        ("train xor --set momentun=1", "Did you mean 'momentum'"),
        ("train xor --set source=moons", "Give it as DATA"),
        ("train xor --preset nope", "no preset called 'nope'"),
        ("train xor -o a.txt", "must end in .mlpsim"),
        ("train gone.mlpsim", "gone.mlpsim cannot be opened"),
        ("inspect cmu-faces", "mlpsim download cmu-faces"),
        ("predict faces xor", "faces cannot be opened"),
        ("predict a.mlpsim xor", "takes 960 inputs, but the examples in xor have 2"),
        ("predict a.mlpsim faces --size 8x8", "Leave the size out"),
        ("predict a.mlpsim a.mlpsim", "is a project"),
        ("export a.mlpsim w.doc", ".npz, .csv"),
        ("trian xor", "Did you mean 'train'"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(run, line, cause):
    if " a.mlpsim" in line:
        run("train faces --epochs 1 -o a.mlpsim")
    result = run(line, 2)
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert cause in result.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_help(run, command):
    assert f"\n  {command} " in run("--help").stdout
    assert f" {command} [OPTIONS]" in run(f"{command} -h").stdout


@pytest.mark.slow
def test_as_a_module_it_writes_utf_8_into_any_pipe(tmp_path):
    write_files(tmp_path, ["猫/a.pgm", "犬/b.pgm"])
    done = subprocess.run(
        [sys.executable, "-m", "mlpsim", "inspect", tmp_path],
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert "1  猫" in done.stdout.decode("utf-8")
