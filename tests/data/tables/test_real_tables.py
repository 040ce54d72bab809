import numpy as np
import pytest

import mlpsim
from mlpsim.experiment.setup.new_run import changed_run, new_run
from tests.data.tables.support import problem_of, said

MONKS = {"target": 1, "categorical": "all"}


@pytest.fixture
def folder(real_data):
    return real_data / "tables"


@pytest.mark.parametrize(
    ("name", "settings", "examples", "inputs", "classes", "told"),
    [
        ("splice.data", {"target": 1}, 3190, 240, 3, "column 2 is left out"),
        *((f"monks-{n}.train", MONKS, rows, 17, 2, "column 8") for n, rows in ((1, 124), (2, 169), (3, 122))),
        *((f"monks-{n}.test", MONKS, 432, 17, 2, "column 8") for n in (1, 2, 3)),
        ("optdigits.tra", {}, 3823, 64, 10, ""),
        ("optdigits.tes", {"shape": "8x8"}, 1797, 64, 10, ""),
        ("iris.data", {}, 150, 4, 3, ""),
        ("wine.data", {"target": 1}, 178, 13, 3, ""),
        ("breast-cancer-wisconsin.data", {}, 699, 9, 2, "16 in column 7"),
        ("auto-mpg.data", {"target": 1}, 398, 7, 0, "6 in column 4"),
        ("winequality-red.csv", {}, 1599, 11, 6, ""),
        ("penguins.csv", {"target": "species"}, 344, 10, 3, "Missing values"),
        ("weather.nominal.arff", {}, 14, 10, 2, ""),
        ("labor.arff", {}, 57, 29, 2, "Missing values"),
    ],
)
def test_every_table_loads_with_its_counts(folder, name, settings, examples, inputs, classes, told):
    found = mlpsim.inspect(folder / name, **settings)
    assert (found["examples"], found["inputs"], len(found["classes"])) == (examples, inputs, classes)
    assert not found["skipped"] and told in "\n".join(found["notes"])


def test_the_monks_test_set_holds_the_training_set(folder):
    problem = problem_of(folder / "monks-1.train", test=folder / "monks-1.test", **MONKS)
    assert [len(part) for part in problem.parts.values()] == [124, 0, 432]
    assert "two splits in 124 cases" in said(problem)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("iris.data", {}),
        ("wine.data", {"target": 1}),
        ("breast-cancer-wisconsin.data", {"ignore": 1}),
        ("penguins.csv", {"target": "species"}),
        ("optdigits.tra", {}),
    ],
)
@pytest.mark.slow
def test_the_defaults_reach_93_percent(folder, name, settings):
    run, reached = new_run({"source": folder / name, **settings}), []
    for seed in range(1, 6):
        reached.append(changed_run(run, {"seed": seed}).finished().score("test").accuracy >= 0.93)
        if sum(reached) == 3:  # that settles the median of five
            break
    assert sum(reached) == 3


@pytest.mark.parametrize(
    ("name", "settings", "share"),
    [("auto-mpg.data", {"target": 1}, 0.45), ("winequality-red.csv", {"task": "regression"}, 0.85)],
)
@pytest.mark.slow
def test_the_regression_defaults_beat_the_mean(folder, name, settings, share):
    run = new_run({"source": folder / name, **settings}).finished()
    assert run.score("test").rmse < share * np.std(run.problem.parts["test"].truth)
