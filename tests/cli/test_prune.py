import pytest


@pytest.fixture
def rings(run_json):
    return run_json("train circles --hidden 10 --epochs 50 -o rings.mlpsim")


def test_prune_reports_what_train_does(run, run_json, rings):
    cut = run_json("prune rings.mlpsim --by magnitude --fraction 0.3 --no-retrain -o cut.mlpsim")
    assert cut.keys() == rings.keys()
    assert (cut["weights"], cut["epochs"], cut["test_looks"]) == (rings["weights"] - 9, 50, 2)
    more = run_json("prune cut.mlpsim --by obs --fraction 0.5 --epochs 4 -o more.mlpsim")
    assert (more["weights"], more["fraction_removed"], more["epochs"]) == (rings["weights"] - 15, 0.5, 58)
    assert run_json("train more.mlpsim --epochs 80")["weights"] == more["weights"]
    assert (
        "saliency and magnitude, with retraining: 18 weights are gone (60.0%)"
        in run("prune more.mlpsim --fraction 0.6").stdout
    )


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--fraction 60", "from 0 to 1"),
        ("--fraction nan", "from 0 to 1"),
        ("--no-retrain", "give the fraction"),
    ],
)
def test_bad_options_are_explained(run, rings, options, reason):
    assert reason in run(f"prune rings.mlpsim {options}", code=2).stderr


def test_the_surgeon_refuses_a_large_network(run):
    run("train circles --hidden 300 --epochs 1 -o large.mlpsim")
    assert "at most 1,000 weights" in run("prune large.mlpsim --by obs --fraction 0.1", code=2).stderr
