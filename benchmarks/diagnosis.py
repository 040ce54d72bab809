"""Each diagnosis on runs built to have its fault, on real data, and on healthy runs.

python -m benchmarks.diagnosis [--seeds N] [--only faults|real|healthy]
The face presets run on the drawn faces, and on the real ones too if they have been downloaded.
"""

import argparse
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from benchmarks import cmu
from mlpsim.data.builtins import DRAWN_FACES
from mlpsim.experiment.diagnosis.diagnose import diagnose
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.experiment.setup.presets import ANY_FACES, best_faces, preset, presets
from mlpsim.learning.threads import one_thread

MADE_TO_FAIL = {
    "undertrained": "slow",
    "overtrained": "overfitting",
    "too-simple": "too-few",
    "too-complex": "overfitting",
}
TABLE = "a table in mixed units"
_IDENTITY = {
    "source": DRAWN_FACES,
    "target": "person",
    "size": "16x15",
    "scale": "normalize",
    "output_activation": "softmax",
    "rate": 0.1,
    "epochs": 30,
}
FAULTS: dict[str, tuple[str, dict[str, Any]]] = {
    "Moons, targets ±1": ("unreachable", {"source": "moons", "targets": (-1, 1)}),
    "Sine, sigmoid output": ("unreachable", {"source": "sine", "output_activation": "sigmoid"}),
    "Table, not scaled": ("unscaled", {"source": TABLE, "scale": "none", "epochs": 50}),
    "Circles, first weights 0": ("identical", {"source": "circles", "weight_range": 0}),
    "Circles, ReLU, rate 1": (
        "dead",
        {"source": "circles", "activation": "relu", "rate": 1, "momentum": 0.9},
    ),
    "Circles, first weights ±50": ("saturated", {"source": "circles", "hidden": 8, "weight_range": 50}),
    "Sine, no hidden layer, rate 2.1": (
        "diverging",
        {
            "source": "sine",
            "scale": "standardize",
            "hidden": 0,
            "batch": "all",
            "momentum": 0,
            "rate": 2.1,
            "epochs": 60,
        },
    ),
    "Circles, rate 10": ("saturated", {"source": "circles", "rate": 10}),
    "Sine, rate 0.3": ("oscillating", {"source": "sine", "rate": 0.3}),
    "Drawn faces' identity, decay 0.003": ("behind", {**_IDENTITY, "decay": 0.003}),
    "Circles, rate 0.0001": ("slow", {"source": "circles", "rate": 0.0001}),
    "XOR, rate 0.01": ("slow", {"source": "xor", "rate": 0.01}),
    "Sine, one unit": ("too-few", {"source": "sine", "hidden": 1}),
    "XOR, no hidden layer": ("too-few", {"source": "xor", "hidden": 0}),
    "Circles, linear units": ("too-few", {"source": "circles", "activation": "linear"}),
    "Circles, decay 0.02": ("guessing", {"source": "circles", "decay": 0.02}),
    "Circles, four sigmoid layers": (
        "guessing",
        {"source": "circles", "activation": "sigmoid", "hidden": (4, 4, 4, 4), "first_weights": "fan-in"},
    ),
    **{f"Preset {name}": (fault, dict(preset(name).settings)) for name, fault in MADE_TO_FAIL.items()},
}

# The sources are paths within the folder of real data.
REAL_DATA: dict[str, dict[str, Any]] = {
    "ORL": {"source": "images/att_faces.tar.gz"},
    **{
        f"CMU {target}": {"source": "cmu-faces/faces_4.tar.gz", "target": target}
        for target in ("pose", "eyes", "person", "expression")
    },
    "Iris": {"source": "tables/iris.data"},
    "Wine": {"source": "tables/wine.data", "target": 1},
    "Penguins": {"source": "tables/penguins.csv", "target": "species"},
    "Breast cancer": {"source": "tables/breast-cancer-wisconsin.data", "ignore": 1},
    "Labor": {"source": "tables/labor.arff"},
    "Auto MPG": {"source": "tables/auto-mpg.data", "target": 1},
    "Wine quality": {"source": "tables/winequality-red.csv"},
}
# These are the textbook's settings for the CMU faces at 32×30, which people carry over to other data.
TEXTBOOK = {"scale": "none", "rate": 0.3, "output_activation": "sigmoid"}
# Each is a choice that a user might make. No fault is expected of it; the diagnosis has to find one.
REAL_RUNS: list[tuple[str, dict[str, Any]]] = [
    ("ORL", {**TEXTBOOK, "size": "64x64"}),
    ("CMU pose", {**TEXTBOOK, "size": "96x90"}),
    ("CMU eyes", {**TEXTBOOK, "size": "64x60"}),
    ("CMU person", {**TEXTBOOK, "hidden": 3}),
    ("Wine", TEXTBOOK),
    ("Penguins", TEXTBOOK),
    ("Auto MPG", {"scale": "none"}),
    ("Wine quality", {"scale": "none"}),
    ("ORL", {"rate": 3}),
    ("ORL", {"momentum": 0.95}),
    ("ORL", {"hidden": 3}),
    ("ORL", {"decay": 0.001}),
    ("CMU pose", {"rate": 3}),
    ("CMU pose", {"rate": 0.0003}),
    ("CMU pose", {"hidden": 1}),
    ("Iris", {"rate": 5}),
    ("Penguins", {"noise": 5}),
    ("Auto MPG", {"rate": 0.3}),
    ("Auto MPG", {"batch": "all", "rate": 0.001}),
    ("Wine quality", {"keep": "last"}),
]


def real_run(folder: Path, name: str, settings: dict[str, Any]) -> Run:
    return new_run({**REAL_DATA[name], **settings, "source": folder / REAL_DATA[name]["source"]})


def cured(run: Run) -> tuple[str, Run]:
    """Return the fault that a finished run is said to have, and the run after its cure, if it has one."""
    found = diagnose(run)
    cure = found.cure() if found else None
    return found.fault if found else "none", cure.applied(run).finished() if cure else run


def built(settings: dict[str, Any]) -> Run:
    if settings["source"] != TABLE:
        return new_run(settings)
    income, height = np.random.default_rng(0).normal((40_000, 1.7), (9_000, 0.1), (200, 2)).T
    rows = [
        f"{i:.0f},{h:.2f},{'yes' if i / 90_000 + h > 2.14 else 'no'}"
        for i, h in zip(income, height, strict=True)
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "people.csv")
        path.write_text("\n".join(["income,height,answer", *rows]), encoding="utf-8")
        return new_run({**settings, "source": path})


def error(run: Run, kept: bool) -> float:
    """On the validation examples if there are any: of the weights kept, or of the last ones."""
    part = run.problem.validation if len(run.problem.validation) else run.problem.train
    network = run.final_network if kept else run.state.network
    return run.problem.score(part, network.outputs(part.inputs)).error


def treated(first: Run, seed: int) -> tuple[str, float, float]:
    """The fault found, and the error before and after its cure."""
    run = changed_run(first, {"seed": seed}).finished()
    found = diagnose(run)
    cure = found.cure() if found else None
    kept = cure is not None and "keep" in cure.changes
    after = cure.applied(run).finished() if cure else run
    return found.fault if found else "none", error(run, kept), error(after, kept)


def healthy() -> Iterator[tuple[str, dict[str, Any]]]:
    seen = []
    for name, each in presets().items():
        source = each.settings["source"]
        for used in dict.fromkeys((DRAWN_FACES, best_faces()) if source == ANY_FACES else (source,)):
            settings = {**each.settings, "source": used}
            if name not in MADE_TO_FAIL and settings not in seen:
                seen.append(settings)
                yield f"{name} ({used})" if source == ANY_FACES else name, settings


def alarms(first: Run, seed: int, looks: int = 20) -> tuple[set[str], list[float]]:
    """The faults found at even places along the run, and the seconds that each look took."""
    run, faults, seconds = changed_run(first, {"seed": seed}), set(), []
    while not run.stop_reason:
        run = run.advanced(max(run.expected_epochs // looks, 1) * len(run.problem.train))
        began = time.thread_time()
        found = diagnose(run)
        seconds.append(time.thread_time() - began)
        faults |= {found.fault} if found else set()
    return faults, seconds


def print_faults(seeds: range) -> None:
    print("| Run | Fault | Named | Cure helps | Median error | After the cure |\n" + "|---" * 6 + "|")
    for name, (fault, settings) in FAULTS.items():
        first = built(settings)
        found, before, after = zip(*(treated(first, seed) for seed in seeds), strict=True)
        others = "".join(f", {n} {other}" for other, n in Counter(found).items() if other != fault)
        helped = sum(new < 0.9 * old for old, new in zip(before, after, strict=True))
        errors = f"{median(before):.3g} | {median(after):.3g}"
        print(f"| {name} | `{fault}` | {found.count(fault)}{others} | {helped} | {errors} |", flush=True)


def _tally(faults: Iterable[str]) -> str:
    return ", ".join(f"{count} {fault}" for fault, count in Counter(faults).most_common())


def _median_test_score(runs: Iterable[Run]) -> str:
    scores = [score for run in runs if (score := run.score("test"))]
    if scores[0].accuracy is None:
        return f"RMSE {median(score.rmse for score in scores):.3g}"
    return f"{median(score.accuracy or 0 for score in scores):.0%}"


def _test_error(run: Run) -> float:
    score = run.score("test")
    assert score
    return score.rmse if score.accuracy is None else 1 - score.accuracy


def print_real(seeds: range) -> None:
    """Judge the cures by the kept weights on the test set, which the diagnosis never sees."""
    print("| Data | Settings | Named | Cure helps | Test score | After the cure |\n" + "|---" * 6 + "|")
    for name, settings in [*REAL_RUNS, *((name, {}) for name in REAL_DATA)]:
        first = real_run(cmu.FOLDER.parent, name, settings)
        runs = [changed_run(first, {"seed": seed}).finished() for seed in seeds]
        faults, after = zip(*map(cured, runs), strict=True)
        pairs = [(old, new) for old, new in zip(runs, after, strict=True) if new is not old]
        helped = sum(_test_error(new) < _test_error(old) for old, new in pairs)
        cells = [
            name,
            " ".join(f"`{key}={value}`" for key, value in settings.items()) or "defaults",
            _tally(faults),
            f"{helped} of {len(pairs)}" if pairs else "",
            _median_test_score(runs),
            _median_test_score(after) if pairs else "",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


def print_healthy(seeds: range) -> None:
    print("| Preset | Seeds with an alarm | Slowest look, ms |\n" + "|---" * 3 + "|")
    for name, settings in healthy():
        if (
            settings.get("method", "backprop") == "backprop"
            and (first := new_run(settings)).method.has_diagnosis
        ):
            faults, seconds = zip(*(alarms(first, seed) for seed in seeds), strict=True)
            named = "".join(f", {fault}" for fault in sorted(set().union(*faults)))
            slowest = 1000 * max(map(max, seconds))
            print(f"| {name} | {sum(map(bool, faults))}{named} | {slowest:.1f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--only", choices=("faults", "real", "healthy"))
    asked = parser.parse_args()
    with one_thread():
        for part, print_table in (("faults", print_faults), ("real", print_real), ("healthy", print_healthy)):
            if asked.only in (None, part):
                print_table(range(1, asked.seeds + 1))
                print()
