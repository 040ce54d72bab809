"""Annealing against backpropagation, with only the method chosen: python -m benchmarks.annealing"""

from statistics import median
from typing import Any

from benchmarks import cmu
from mlpsim.experiment.setup.new_run import changed_run, new_run

SEEDS = range(1, 6)
TABLES = cmu.FOLDER.parent / "tables"
DATA: dict[str, dict[str, Any]] = {
    "`xor`": {"source": "xor"},
    "`moons`": {"source": "moons"},
    "`sine`": {"source": "sine"},
    "Iris": {"source": TABLES / "iris.data"},
    "Wine": {"source": TABLES / "wine.data", "target": "1"},
    "CMU pose": {**cmu.course_lists("all"), "target": "pose"},
    "CMU person": {**cmu.course_lists("straighteven"), "target": "person"},
}


def print_row(name: str, settings: dict[str, Any]) -> None:
    cells = []
    for method in ("anneal", "backprop"):
        first = new_run({**settings, "method": method})
        runs = [changed_run(first, {"seed": seed}).finished() for seed in SEEDS]
        scores = [score for run in runs if (score := run.score("validation") or run.score("train"))]
        if first.problem.coding.classes:
            shares = [score.accuracy or 0 for score in scores]
            cells.append(f"{median(shares):.0%} ({min(shares):.0%})")
        else:
            errors = [score.rmse for score in scores]
            cells.append(f"{median(errors):.2f} ({max(errors):.2f})")
        cells.append(f"{median(run.seconds for run in runs):.2g}")
    print(f"| {name} | {first.state.network.weight_count:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    new_run({"source": "xor"}).advanced(1)  # so that no row's time includes loading the kernel
    print("| Data | Weights | Annealing | Seconds | Backpropagation | Seconds |\n|---|---|---|---|---|---|")
    for name, settings in DATA.items():
        if isinstance(settings["source"], str) or settings["source"].exists():
            print_row(name, settings)
