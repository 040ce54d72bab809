"""Cascade correlation on the two spirals and on parity: python -m benchmarks.cascade [--seeds N]"""

import argparse
import time
from statistics import mean, median

from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import changed_run, new_run

SPIRALS = {
    "the published settings": {},
    "a pool of 1": {"candidates": 1},
    "Gaussian units": {"unit_type": "gaussian"},
    "a mixed pool": {"unit_type": "mixed"},
    "Rprop": {"rule": "rprop"},
    "plain descent": {"rule": "momentum"},
}
PARITY = {4: "2", 6: "3", 8: "4 to 5"}  # bits, and the published count of Gaussian units


def trained(settings: dict[str, object], seeds: int) -> tuple[list[Run], float]:
    """A run for each seed from 1, and the median of their seconds."""
    first = new_run({"method": "cascade", **settings})
    first.finished()  # compiles the kernels
    runs, seconds = [], []
    for seed in range(1, seeds + 1):
        began = time.perf_counter()
        runs.append(changed_run(first, {"seed": seed}).finished())
        seconds.append(time.perf_counter() - began)
    return runs, median(seconds)


def units(run: Run) -> int:
    return len(run.state.network.layers) - 1


def solved(runs: list[Run]) -> list[Run]:
    return [run for run in runs if run.stop_reason == "solved"]


def print_spirals(seeds: int) -> None:
    print("| Two spirals | Solved | Mean units | Range | Mean epochs | Seconds a run |")
    print("|---|---|---|---|---|---|\n| Published | 100 of 100 | 15.2 | 12 to 19 | 1,700 | |")
    for name, settings in SPIRALS.items():
        runs, seconds = trained({"source": "two-spirals", **settings}, seeds)
        sizes, figures = [units(run) for run in solved(runs)], "| |"
        if sizes:
            epochs = mean(run.state.epoch for run in solved(runs))
            figures = f"{mean(sizes):.1f} | {min(sizes)} to {max(sizes)} | {epochs:,.0f}"
        print(f"| With {name} | {len(sizes)} of {seeds} | {figures} | {seconds:.3f} |")


def print_parity(seeds: int) -> None:
    print("\n| Parity | Published units | Solved | Median units | Range | At most 6 units | Mean epochs |")
    print("|---|---|---|---|---|---|---|")
    for bits, published in PARITY.items():
        runs = solved(trained({"source": f"parity-{bits}", "unit_type": "gaussian"}, seeds)[0])
        sizes, epochs = [units(run) for run in runs], mean(run.state.epoch for run in runs)
        print(
            f"| {bits} bits | {published} | {len(runs)} of {seeds} | {median(sizes):g} "
            f"| {min(sizes)} to {max(sizes)} | {sum(size <= 6 for size in sizes)} | {epochs:,.0f} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100)
    count = parser.parse_args().seeds
    print_spirals(count)
    print_parity(count)
