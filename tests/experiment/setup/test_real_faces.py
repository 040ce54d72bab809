"""Test accuracy of the published networks on the CMU faces, as the median over seeds 1 to 10."""

import json
from statistics import median

import pytest
from click.testing import CliRunner

from mlpsim.cli import main
from mlpsim.experiment.setup.new_run import changed_run, new_run

pytestmark = pytest.mark.slow

pytest.importorskip("numba", reason="These runs take minutes on the readable engine.")


@pytest.mark.parametrize(
    ("target", "lists", "hidden", "sizes", "least"),
    [
        ("pose", "all", 3, [277, 139, 208], 0.90),
        ("person", "straighteven", 20, [80, 36, 40], 0.92),
        ("eyes", "straightrnd", 4, [70, 34, 52], 0.92),
    ],
)
def test_accuracy(real_data, target, lists, hidden, sizes, least):
    folder = real_data / "cmu-faces"
    parts = {"source": "train", "validation": "test1", "test": "test2"}
    files = {key: folder / "lists" / f"{lists}_{part}.list" for key, part in parts.items()}
    settings = {"target": target, "hidden": hidden, "rate": 0.3, "momentum": 0.3, "epochs": 100}
    settings |= {"scale": "none", "output_activation": "sigmoid"}
    run = new_run({**files, "images": folder / "faces_4.tar.gz", **settings})
    assert [len(part) for part in run.problem.parts.values()] == sizes
    scores = [changed_run(run, {"seed": seed}).finished().score("test") for seed in range(1, 11)]
    assert len({score.error for score in scores}) == 10  # ten different runs, even where accuracies tie
    assert median(score.accuracy for score in scores) >= least


def test_pose_from_the_command_line(real_data, monkeypatch):
    monkeypatch.chdir(real_data / "cmu-faces")
    command = (
        "train lists/all_train.list --validation lists/all_test1.list --test lists/all_test2.list "
        "--images faces_4.tar.gz --preset face-pose --json"
    )
    results = [CliRunner().invoke(main, f"{command} --seed {seed}") for seed in range(1, 11)]
    assert median(json.loads(result.stdout)["test"]["accuracy"] for result in results) >= 0.90
