"""Test accuracy on the CMU faces, and the time to load them: python -m benchmarks.faces"""

import sys
import tarfile
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks import cmu
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.experiment.setup.presets import COURSE_NETWORK

SEEDS = range(1, 11)
TASKS = [("pose", "all", 3), ("person", "straighteven", 20), ("eyes", "straightrnd", 4)]
SETTINGS = {**COURSE_NETWORK, "momentum": 0.3, "epochs": 100}


def print_accuracies() -> None:
    print(f"Test accuracy over seeds {SEEDS[0]} to {SEEDS[-1]}\n")
    print("| Target | Lists | Network | Test images | Median | Range |\n|---|---|---|---|---|---|")
    for target, lists, hidden in TASKS:
        run = new_run({**cmu.course_lists(lists), "target": target, "hidden": hidden, **SETTINGS})
        scores = [changed_run(run, {"seed": seed}).finished().score("test") for seed in SEEDS]
        found = [score.accuracy for score in scores if score and score.accuracy is not None]
        network = "-".join(map(str, run.state.network.sizes))
        print(
            f"| {target} | {lists} | {network} | {len(run.problem.parts['test'])} "
            f"| {median(found):.1%} | {min(found):.1%} to {max(found):.1%} |"
        )


def print_load_time() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(cmu.FOLDER / "faces.tar.gz") as archive:
            archive.extractall(folder, filter="data")
        seconds = []
        for _ in range(5):
            began = time.perf_counter()
            run = new_run({"source": Path(folder) / "faces"})
            seconds.append(time.perf_counter() - began)
    print(
        f"The unpacked folder loads as {len(run.problem.dataset)} examples in {seconds[0]:.2f} s "
        f"the first time, and {min(seconds):.2f} s at best.\n"
    )


if __name__ == "__main__":
    if not cmu.FOLDER.is_dir():
        sys.exit(cmu.MISSING)
    print_load_time()
    print_accuracies()
