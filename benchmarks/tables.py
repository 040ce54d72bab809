"""The defaults on public tables, beside scikit-learn on the same splits: python -m benchmarks.tables

With --validation it compares candidates for the defaults instead, and never looks at test examples.
"""

import sys
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neural_network import MLPClassifier, MLPRegressor

from benchmarks import cmu
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import new_run, run_on

FOLDER = cmu.FOLDER.parent / "tables"
SEEDS = range(1, 6)
CLASSES: list[tuple[str, dict[str, Any]]] = [
    ("iris.data", {}),
    ("wine.data", {"target": 1}),
    ("breast-cancer-wisconsin.data", {"ignore": 1}),
    ("penguins.csv", {"target": "species"}),
    ("optdigits.tra", {}),
    ("splice.data", {"target": 1, "ignore": 2}),
    *((f"monks-{number}.train", {"target": 1, "categorical": "all"}) for number in (1, 2, 3)),
    ("winequality-red.csv", {}),
    ("labor.arff", {}),
    ("weather.nominal.arff", {}),
]
TEST_FILES: list[tuple[str, dict[str, Any]]] = [("optdigits.tra", {"test": FOLDER / "optdigits.tes"})]
NUMBERS: list[tuple[str, dict[str, Any]]] = [
    ("auto-mpg.data", {"target": 1}),
    ("winequality-red.csv", {"task": "regression"}),
]
CANDIDATES: list[dict[str, Any]] = [
    {},
    {"error": "squared"},
    {"error": "cross-entropy"},
    {"rate": 0.03},
    {"hidden": 40},
    {"activation": "tanh"},
    {"activation": "relu"},
]


def trained(name: str, settings: dict[str, Any]) -> Iterator[Run]:
    """Yield a finished run for each seed, which draws both the split and the first weights."""
    chosen = {"source": str(FOLDER / name), **settings}
    dataset = new_run(chosen).problem.dataset
    plain = {key: str(value) for key, value in chosen.items()}
    for seed in SEEDS:
        yield run_on(dataset, {**plain, "seed": seed, "data_seed": seed}).finished()


def own_score(run: Run, split: str) -> float:
    score = run.score(split)
    assert score
    return score.rmse if score.accuracy is None else score.accuracy


def peer_scores(run: Run) -> list[float]:
    """Return the test scores of scikit-learn's linear model and MLP, fitted to the run's training inputs."""
    train, test, coding = run.problem.train, run.problem.parts["test"], run.problem.coding
    seed = run.experiment.seed
    if coding.classes:
        classifiers = (LogisticRegression(), MLPClassifier(random_state=seed))
        return [each.fit(train.inputs, train.truth).score(test.inputs, test.truth) for each in classifiers]
    regressors = (LinearRegression(), MLPRegressor(random_state=seed))
    outputs = [each.fit(train.inputs, train.targets[:, 0]).predict(test.inputs) for each in regressors]
    return [run.problem.score(test, each[:, None]).rmse for each in outputs]


def print_test_scores(tables: list[tuple[str, dict[str, Any]]], linear_model: str, style: str) -> None:
    print(f"\n| File | Network | Test rows | mlpsim | {linear_model} | scikit-learn's MLP |")
    print("|---" * 6 + "|")
    for name, settings in tables:
        runs = list(trained(name, settings))
        means = np.mean([[own_score(run, "test"), *peer_scores(run)] for run in runs], axis=0)
        cells = [
            f"`{name}`" + (f", tested on `{settings['test'].name}`" if "test" in settings else ""),
            "-".join(map(str, runs[0].state.network.sizes)),
            str(len(runs[0].problem.parts["test"])),
            *(f"{mean:{style}}" for mean in means),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


def print_candidates() -> None:
    print("| Change from the defaults | Mean validation accuracy |\n|---|---|")
    for candidate in CANDIDATES:
        scores = [
            own_score(run, "validation") for name, own in CLASSES for run in trained(name, own | candidate)
        ]
        change = ", ".join(f"`{key}={value}`" for key, value in candidate.items()) or "None"
        print(f"| {change} | {np.mean(scores):.1%} |", flush=True)


if __name__ == "__main__":
    if not FOLDER.is_dir():
        sys.exit(f"The tables are not in {FOLDER}; set MLPSIM_TEST_DATA.")
    warnings.simplefilter("ignore", ConvergenceWarning)  # scikit-learn runs with its own defaults too
    if "--validation" in sys.argv:
        print_candidates()
    else:
        print_test_scores(CLASSES + TEST_FILES, "Logistic regression", ".1%")
        print_test_scores(NUMBERS, "Linear regression", ".3g")
