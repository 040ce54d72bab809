"""`export`, `predict` and `inspect` on tables and model files."""

import csv
from pathlib import Path

import numpy as np
import pytest

import mlpsim


@pytest.fixture
def sums(run):
    """A table whose classes look like formulas."""
    rows = [
        f"{7 * i},{'' if i == 3 else i % 5 + 0.5},{'ab'[i % 2]},{('=1+1', '@b')[i % 2]}" for i in range(20)
    ]
    Path("sums.csv").write_text("\n".join(["id,x,letter,sum", *rows]), encoding="utf-8")
    run("train sums.csv --epochs 4 -o a.mlpsim")


def rows_of(name):
    return list(csv.DictReader(Path(name).read_text(encoding="utf-8").splitlines()))


def test_inspect_describes_the_columns(sums, run, run_json):
    found = run_json("inspect sums.csv")
    assert [list(column.values()) for column in found["columns"]] == [
        ["id", "ignored", 0, 0, None],
        ["x", "number", 1, 1, pytest.approx(46.5 / 19)],
        ["letter", "category", 2, 0, None],
        ["sum", "target", 0, 0, None],
    ]
    text = run("inspect sums.csv").stdout
    assert "2.4474  x" in text
    assert "Note: id is left out" in text
    assert all(note in text for note in found["notes"])


def test_exported_models_predict_as_their_project_does(sums, run):
    run("export a.mlpsim a.npz")
    run("export a.npz a.json")
    first, *others = (run(f"predict {name} sums.csv") for name in ("a.mlpsim", "a.npz", "a.json"))
    assert first.stdout.startswith("example,prediction,'@b,true_answer,is_correct\n1,'")
    assert "1 in x" in first.stderr
    assert all((other.stdout, other.stderr) == (first.stdout, first.stderr) for other in others)
    assert np.isfinite(mlpsim.load("a.json").predict([np.nan, 1, 0]).outputs).all()


def test_history_as_csv(sums, run):
    run("export a.mlpsim h.csv --what history")
    for name, curve in mlpsim.load("a.mlpsim").history.items():
        np.testing.assert_allclose([float(row[name]) for row in rows_of("h.csv")], curve, rtol=1e-8)


def test_predictions_as_csv_leave_the_test_set_sealed(sums, run):
    run("export a.mlpsim p.csv --what predictions")
    rows, result = rows_of("p.csv"), mlpsim.load("a.mlpsim")
    assert list(rows[0]) == ["example", "split", "target", "prediction", "'@b"]
    assert sorted(row["split"] for row in rows) == ["train"] * 12 + ["validation"] * 4
    assert {row["target"] for row in rows} == {"'=1+1", "'@b"}
    right = [row["target"] == row["prediction"] for row in rows if row["split"] == "train"]
    assert np.mean(right) == result.score("train")["accuracy"]


def test_a_regressions_results(run):
    run("train sine --epochs 300 -o a.mlpsim")
    run("export a.mlpsim h.csv --what history")
    run("export a.mlpsim p.csv --what predictions")
    assert {row["train_accuracy"] for row in rows_of("h.csv")} == {""}
    errors = [float(r["target"]) - float(r["prediction"]) for r in rows_of("p.csv") if r["split"] == "train"]
    rmse = mlpsim.load("a.mlpsim").score("train")["rmse"]
    assert np.sqrt(np.mean(np.square(errors))) == pytest.approx(rmse, rel=1e-4)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("export a.mlpsim h.json --what history", "must end in .csv"),
        ("export a.npz h.csv --what history", "holds only the network"),
        ("train a.npz", "a trained network, not data"),
        ("predict a.mlpsim a.npz", "a trained network, not data"),
        ("predict sums.csv a.npz", "Give a .mlpsim project"),
        ("predict gone.net sums.csv", "gone.net cannot be opened"),
        ("predict a.npz faces", "takes 3 inputs"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(sums, run, line, cause):
    run("export a.mlpsim a.npz")
    result = run(line, 2)
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert cause in result.stderr


def test_predictions_hold_the_selection_set_and_name_no_column_twice(tmp_path):
    rows = "".join(f"{i * 7 % 23 / 2},{i * 1.5}\n" for i in range(20))
    (tmp_path / "t.csv").write_text("x,prediction\n" + rows, encoding="utf-8")
    result = mlpsim.train(tmp_path / "t.csv", method="c2fs", max_units=1)
    result.export(tmp_path / "p.csv", "predictions")
    found = rows_of(tmp_path / "p.csv")
    assert list(found[0])[-2:] == ["prediction", "output prediction"]
    assert {row["split"] for row in found} == {"train", "validation", "selection"}
    with pytest.raises(ValueError, match="takes 1 input,"):
        result.predict([[1, 2]])
