"""The update rules against each other, in epochs and in accuracy: python -m benchmarks.rules"""

from collections.abc import Callable, Sequence
from itertools import product
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from benchmarks import cmu
from mlpsim.data.dataset import Dataset
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import changed_run, new_run, run_on
from mlpsim.network.update_rules import RULES

SEEDS = range(1, 26)
MOST_EPOCHS = 5000
RATES = [round(10 ** (tenth / 10), 3) for tenth in range(-10, 11)]  # 0.1 to 10
RAVINE_RATES = [*RATES[:13], 1.8, 1.9, 1.95, 1.99]  # the steep side's curvature is 1, so 2 diverges
PLAIN = {"batch": "all", "momentum": 0, "first_weights": "uniform", "weight_range": 1, "epochs": MOST_EPOCHS}

Measure = Callable[[Run, int], int | None]


class Best(NamedTuple):
    epochs: int  # the median over SEEDS
    rate: float


def encoder(rule: str, **own: Any) -> Run:
    """10-5-10, on the summed gradient of the squared error as the published rates assume."""
    settings = {"hidden": 5, "error": "squared", "targets": (0, 1), "batch_gradient": "sum"}
    return new_run({"source": "encoder-10", "rule": rule, **PLAIN, **settings, **own})


def encodes(run: Run) -> bool:
    """Every output is below 0.4 where its target is 0, and above 0.6 where it is 1."""
    train = run.problem.train
    return bool(np.abs(run.state.network.outputs(train.inputs) - train.targets).max() < 0.4)


def ravine(rule: str, diagonal: bool = False) -> Run:
    """One linear unit, whose error curves 400 times as sharply across the valley as along it."""
    corners = np.array(list(product((-1.0, 1.0), repeat=2)))
    inputs = corners * [1, 0.05]
    if diagonal:
        inputs = inputs @ np.array([[1, 1], [-1, 1]]) / np.sqrt(2)
    labels = {"y": corners @ [0.6, 0.8]}
    dataset = Dataset("Ravine", inputs.astype(np.float32), list("abcd"), labels, ["x1", "x2"], synthetic=True)
    # Without a source of its own, the run would take the default source's settings, such as sigmoid outputs.
    data = {"source": "ravine", "task": "regression", "split": "100/0/0", "scale": "none"}
    unit = {"hidden": 0, "output_activation": "linear", "rate": 0.01, "rate_gain": 0.3}
    return run_on(dataset, {"rule": rule, **data, **unit, **PLAIN})


def epochs_to_encode(first: Run, most: int = MOST_EPOCHS) -> int | None:
    """The first epoch by which most seeds have succeeded, so failures count too. None if after `most`."""
    runs = [changed_run(first, {"seed": seed}) for seed in SEEDS]
    for epoch in range(1, most + 1):
        advanced = (run.advanced(len(first.problem.train)) for run in runs)
        runs = [run for run in advanced if not encodes(run)]
        if len(runs) <= len(SEEDS) // 2:
            return epoch
    return None


def epochs_to_the_bottom(first: Run, most: int = MOST_EPOCHS) -> int | None:
    """The same median, for an error of 0.0001."""
    runs = [changed_run(first, {"seed": s, "epochs": most, "target_error": 1e-4}).finished() for s in SEEDS]
    epochs = sorted(run.state.epoch for run in runs if run.stop_reason == "target")
    return epochs[len(SEEDS) // 2] if len(epochs) > len(SEEDS) // 2 else None


def at_best_rate(first: Run, measure: Measure, rates: Sequence[float]) -> Best:
    best = Best(MOST_EPOCHS + 1, np.nan)
    for rate in sorted(rates, key=lambda rate: abs(rate - 1.9)):  # a good one early cuts the rest short
        if epochs := measure(changed_run(first, {"rate": rate}), best.epochs - 1):
            best = Best(epochs, rate)
    return best


def _cell(first: Run, measure: Measure, rates: Sequence[float]) -> str:
    if first.experiment.rule == "rprop":
        return str(measure(first, MOST_EPOCHS))
    best = at_best_rate(first, measure, rates)
    return f"{best.epochs:,} at η = {best.rate:.3g}"


def print_epochs() -> None:
    print(f"Median epochs over {len(SEEDS)} seeds\n")
    print("| Rule | Encoder | Ravine | Diagonal ravine |\n|---|---|---|---|")
    for rule in RULES:
        cells = [_cell(encoder(rule), epochs_to_encode, RATES)]
        cells += [_cell(ravine(rule, d), epochs_to_the_bottom, RAVINE_RATES) for d in (False, True)]
        print(f"| {rule} | {' | '.join(cells)} |", flush=True)
    bare = _cell(encoder("quickprop", slope_decay=0), epochs_to_encode, RATES)
    print(f"\nQuickprop on the encoder without slope decay: {bare}")


def _scores(first: Run) -> str:
    runs = [changed_run(first, {"seed": seed}).finished() for seed in SEEDS]
    scores = [score for run in runs if (score := run.score("validation") or run.score("train"))]
    if accuracies := [score.accuracy for score in scores if score.accuracy is not None]:
        return f"{median(accuracies):.0%} ({min(accuracies):.0%})"
    return f"{median(score.rmse for score in scores):.2f} ({max(score.rmse for score in scores):.2f})"


def print_defaults() -> None:
    data: dict[str, Any] = {
        name: {"source": name} for name in ("xor", "encoder", "moons", "sine", "drawn-faces")
    }
    if (iris := cmu.FOLDER.parent / "tables" / "iris.data").is_file():
        data["iris"] = {"source": iris}
    if cmu.FOLDER.is_dir():
        data["CMU pose"] = {**cmu.course_lists("all"), "target": "pose"}
    print("\nWith only the rule chosen: median (and worst) accuracy or RMSE, on validation data if any\n")
    print(f"| Data | {' | '.join(RULES)} |\n|---|---|---|---|---|")
    for name, settings in data.items():
        cells = [_scores(new_run({**settings, "rule": rule})) for rule in RULES]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    print_epochs()
    print_defaults()
