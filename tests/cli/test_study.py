import pytest


def test_the_json_has_a_row_for_each_combination(run_json):
    found = run_json("study moons --vary hidden=1,6x2 --vary rate=0.05 --folds 3 --seeds 2 --epochs 60")
    weak, strong = found["rows"]
    assert (strong["settings"], strong["runs"]) == ({"hidden": [6, 2], "rate": 0.05}, 6)
    measures = ("error", "accuracy", "precision", "recall", "f1", "roc_auc", "average_precision")
    assert set(weak["validation"]) == {f"{name}_{part}" for name in measures for part in ("mean", "sd")}
    against = weak["against_best"]
    assert against["difference"] == pytest.approx(
        weak["validation"]["error_mean"] - strong["validation"]["error_mean"]
    )
    assert against["interval"][0] < against["difference"] < against["interval"][1]
    assert 0 < against["p_value"] < 1


@pytest.mark.slow
def test_a_saved_study_reaches_the_report(run, tmp_path):
    assert "hidden 2" in run("study moons --vary hidden=2,3 --seeds 2 --epochs 5 -o study.mlpsim").stdout
    run("report study.mlpsim study.html")
    assert "<td>hidden 2</td>" in (tmp_path / "study.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [("--vary hidden", "no '='"), ("-o out.txt", "is neither"), ("--vary data_seed=0,1", "one test set")],
)
def test_bad_input_is_named(run, line, message):
    assert message in run(f"study moons {line}", 2).stderr
