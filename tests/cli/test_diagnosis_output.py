"""What `mlpsim train` says of a run's faults."""

import pytest
from PIL import Image

from tests.gui.views.test_color import EQUALLY_BRIGHT, noisy_pictures


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("sine --hidden 1,1", "Too few units"),
        ("moons --set targets=-1,1", "Targets out of reach"),
        ("circles --rate 0.0001", "Too slow"),
    ],
)
def test_the_printed_cure_can_be_typed_and_helps(run, run_json, line, title):
    *_, diagnosis, cure = run(f"train {line}").stdout.splitlines()
    assert diagnosis.startswith(f"Diagnosis: {title}. ")
    before, after = run_json(f"train {line}"), run_json(f"train {line} {cure.rpartition(' with ')[2]}")
    assert before["diagnosis"]["title"] == title
    assert after["validation"]["error"] < before["validation"]["error"] / 2
    assert after["diagnosis"] is None


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("moons", "No fault found."),
        ("moons --epochs 2", "Too early to judge: that takes 10 epochs."),
        ("moons --method perceptron", "Only backpropagation is judged."),
    ],
)
def test_without_a_fault_it_says_whether_the_run_was_judged(run, line, said):
    assert run(f"train {line}").stdout.splitlines()[-1] == f"Diagnosis: {said}"


def test_it_says_how_a_table_was_read_and_when_accuracy_was_highest(run, tmp_path):
    rows = [f"{n},{'low' if n < 30 else 'high'}" for n in range(60)]
    (tmp_path / "table.csv").write_text("\n".join(["size,kind", *rows]), encoding="utf-8")
    result = run("train table.csv --epochs 20")
    assert "target=kind" in result.stderr
    assert "Validation accuracy was highest, " in result.stdout


def test_pictures_that_differ_only_in_color_are_cured_by_color(run, run_json, tmp_path):
    for name, color in EQUALLY_BRIGHT.items():
        (tmp_path / "fruit" / name).mkdir(parents=True)
        for number, pixels in enumerate(noisy_pictures(color)):
            Image.fromarray(pixels).save(tmp_path / "fruit" / name / f"{number}.png")
    *_, diagnosis, cure = run("train fruit").stdout.splitlines()
    assert diagnosis.startswith("Diagnosis: Color discarded. ") and cure.endswith(" with --color")
    assert run_json("train fruit --color")["test"]["accuracy"] == 1
