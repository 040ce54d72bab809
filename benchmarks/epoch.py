"""One epoch of per-example backprop beside FANN and scikit-learn: python -m benchmarks.epoch"""

import argparse
import time
import warnings
from collections.abc import Callable
from contextlib import closing
from functools import partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning  # type: ignore[import-untyped]
from sklearn.neural_network import MLPClassifier  # type: ignore[import-untyped]
from threadpoolctl import threadpool_limits

from benchmarks import cmu
from benchmarks.fann import Fann
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.setup.presets import COURSE_NETWORK
from mlpsim.learning import backprop

RATE = MOMENTUM = 0.3
TRAINING_FACES = 277
SETTINGS = {
    **COURSE_NETWORK,
    "rate": RATE,
    "momentum": MOMENTUM,
    "first_weights": "uniform",
    "weight_range": 0.1,
}
SLOWER = 20  # scikit-learn gets this many times fewer epochs, and at most MOST_SLOW_EPOCHS
MOST_SLOW_EPOCHS = 100


def cases() -> list[tuple[Run, int]]:
    """Untrained runs without validation data, each with the number of epochs to time."""
    faces: dict[str, object]
    if cmu.FOLDER.is_dir():
        faces = {**cmu.course_lists("all"), "validation": None, "test": None}
    else:
        print(f"{cmu.MISSING} Synthetic faces stand in for them.")
        faces = {"source": "drawn-faces", "examples": TRAINING_FACES}
    chosen: list[tuple[dict[str, object], int]] = [
        ({**faces, "target": "pose", "hidden": 3}, 100),
        ({**faces, "target": "pose", "hidden": 30}, 40),
        ({"source": "encoder"}, 20_000),
        ({"source": "xor"}, 50_000),
    ]
    return [(new_run({**own, **SETTINGS, "split": "100/0/0", "epochs": n}), n) for own, n in chosen]


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def time_mlpsim(run: Run, epochs: int) -> float:
    return seconds(partial(run.advanced, epochs * len(run.problem.train))) / epochs


def time_fann(run: Run, epochs: int) -> float:
    part = run.problem.train
    with closing(Fann(run.state.network.sizes, part.inputs, part.targets, RATE, MOMENTUM)) as fann:
        return seconds(partial(fann.train, epochs)) / epochs


def time_scikit_learn(run: Run, epochs: int) -> float:
    epochs, part = min(epochs // SLOWER, MOST_SLOW_EPOCHS), run.problem.train
    model = MLPClassifier(
        hidden_layer_sizes=run.experiment.hidden,
        activation="logistic",
        solver="sgd",
        alpha=0,
        batch_size=1,
        learning_rate_init=RATE,
        momentum=MOMENTUM,
        nesterovs_momentum=False,
        max_iter=epochs,
        n_iter_no_change=epochs,
        random_state=1,
    )
    wanted = np.squeeze(part.targets > 0.5)  # a yes or no for each output gives it logistic outputs
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return seconds(partial(model.fit, part.inputs, wanted)) / int(model.n_iter_)


def row(run: Run, best: dict[str, float]) -> str:
    rivals = ("FANN", "scikit-learn")
    times = [f"{best[name] * 1e6:,.2f}" if name in best else "–" for name in ("mlpsim", *rivals)]
    ratios = [f"{best[name] / best['mlpsim']:,.1f}×" if name in best else "–" for name in rivals]
    network = "-".join(map(str, run.state.network.sizes))
    return f"| {' | '.join([network, str(len(run.problem.train)), *times, *ratios])} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7, help="how often each is timed (default 7)")
    rounds = max(parser.parse_args().rounds, 1)

    timers = {"mlpsim": time_mlpsim, "FANN": time_fann, "scikit-learn": time_scikit_learn}
    timed = cases()
    time_mlpsim(timed[0][0], 1)  # compiles the kernel, or loads it
    try:
        time_fann(timed[0][0], 1)
    except OSError:
        print("FANN is not installed (libfann-dev on Debian), so it is left out.")
        del timers["FANN"]

    print(f"Microseconds for one epoch, best of {rounds}, with {backprop.engine().__module__}\n")
    print("| Network | Examples | mlpsim | FANN | scikit-learn | Against FANN | Against scikit-learn |")
    print("|---|---|---|---|---|---|---|")
    with threadpool_limits(1):
        for run, epochs in timed:
            # In turns, so that a busy spell on the machine slows all alike.
            turns = [{name: timer(run, epochs) for name, timer in timers.items()} for _ in range(rounds)]
            print(row(run, {name: min(turn[name] for turn in turns) for name in timers}), flush=True)


if __name__ == "__main__":
    main()
