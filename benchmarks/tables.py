"""Test scores on public tables with the default settings: python -m benchmarks.tables"""

import sys
from statistics import median
from typing import Any

import numpy as np

from benchmarks import cmu
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup import changed_run, new_run

FOLDER = cmu.FOLDER.parent / "tables"
SEEDS = range(1, 6)
CLASSES: list[tuple[str, dict[str, Any]]] = [
    ("iris.data", {}),
    ("wine.data", {"target": 1}),
    ("breast-cancer-wisconsin.data", {"ignore": 1}),
    ("penguins.csv", {"target": "species"}),
    ("optdigits.tra", {}),
    ("optdigits.tra", {"test": "optdigits.tes", "shape": "8x8"}),
    ("splice.data", {"target": 1}),
    ("monks-1.train", {"target": 1, "categorical": "all", "test": "monks-1.test"}),
    ("winequality-red.csv", {}),
]
NUMBERS: list[tuple[str, dict[str, Any]]] = [
    ("auto-mpg.data", {"target": 1}),
    ("winequality-red.csv", {"task": "regression"}),
]


def trained(name: str, settings: dict[str, Any]) -> list[Run]:
    files = {"source": FOLDER / name} | ({"test": FOLDER / settings["test"]} if "test" in settings else {})
    run = new_run(settings | files)
    return [changed_run(run, {"seed": seed}).finished() for seed in SEEDS]


def linear_rmse(run: Run) -> float:
    train, test = run.problem.train, run.problem.parts["test"]
    known, unseen = (np.c_[part.inputs, np.ones(len(part))] for part in (train, test))
    return float(np.sqrt(np.mean((unseen @ np.linalg.lstsq(known, train.truth)[0] - test.truth) ** 2)))


def print_row(name: str, settings: dict[str, Any], measure: str, style: str) -> None:
    runs = trained(name, settings)
    scores = [getattr(run.score("test"), measure) for run in runs]
    cells = [
        name,
        ", ".join(f"`{key}={value}`" for key, value in settings.items()) or "none",
        "-".join(map(str, runs[0].state.network.sizes)),
        str(len(runs[0].problem.parts["test"])),
        f"{median(scores):{style}}",
        f"{min(scores):{style}} to {max(scores):{style}}",
        *([f"{linear_rmse(runs[0]):{style}}"] if measure == "rmse" else []),
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if not FOLDER.is_dir():
        sys.exit(f"The tables are not in {FOLDER}; set MLPSIM_TEST_DATA.")
    print(f"Test scores over seeds {SEEDS[0]} to {SEEDS[-1]}\n")
    print("| File | Settings | Network | Test rows | Median accuracy | Range |\n" + "|---" * 6 + "|")
    for name, settings in CLASSES:
        print_row(name, settings, "accuracy", ".1%")
    print(
        "\n| File | Settings | Network | Test rows | Median RMSE | Range | Linear fit |\n" + "|---" * 7 + "|"
    )
    for name, settings in NUMBERS:
        print_row(name, settings, "rmse", ".3g")
