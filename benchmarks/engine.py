"""Mini-batches beside scikit-learn, the cost of each option, and scaling: python -m benchmarks.engine"""

import time
import tracemalloc
import warnings
from dataclasses import replace

import numpy as np
from sklearn.neural_network import MLPClassifier  # type: ignore[import-untyped]

from benchmarks import cmu
from benchmarks.epoch import SETTINGS, seconds
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.learning.threads import one_thread

ROUNDS = 5
MNIST_EPOCHS = 10


def best(*runs: Run) -> list[float]:
    """Each one's time to its end, in turns."""
    return np.min([[seconds(run.finished) for run in runs] for _ in range(ROUNDS)], axis=0).tolist()


def digits() -> None:
    """Both learn ReLU and softmax units by cross-entropy, with the same rate, momentum and examples."""
    shared = {"hidden": 100, "activation": "relu", "output_activation": "softmax", "first_weights": "uniform"}
    shared["weight_range"] = [np.sqrt(6 / (784 + 100)), np.sqrt(6 / (100 + 10))]  # as scikit-learn draws them
    chosen = {"batch": 32, "rate": 0.05, "momentum": 0.9, "epochs": MNIST_EPOCHS, "split": "80/0/20"}
    run = new_run({"source": cmu.FOLDER.parent / "mnist", "scale": "none", "shift": 0, **shared, **chosen})
    train, test = run.problem.train, run.problem.parts["test"]
    ours, theirs = [], []
    for seed in range(1, ROUNDS + 1):
        began = time.perf_counter()
        done = Run.start(run.experiment.updated({"seed": seed}), run.problem).finished()
        ours.append((time.perf_counter() - began, done.score("test").accuracy))
        peer = MLPClassifier((100,), solver="sgd", alpha=0, batch_size=32, learning_rate_init=0.05)
        peer.set_params(nesterovs_momentum=False, max_iter=MNIST_EPOCHS, random_state=seed)
        with warnings.catch_warnings(action="ignore"):
            took = seconds(lambda peer=peer: peer.fit(train.inputs, train.truth))
        theirs.append((took, peer.score(test.inputs, test.truth)))
    accuracies = [np.median(each, axis=0)[1] for each in (ours, theirs)]
    print(
        f"MNIST 784-100-10: {min(theirs)[0] / min(ours)[0]:.2f}× scikit-learn,",
        "at {:.1%} against {:.1%}".format(*accuracies),
    )


def faces(**settings: object) -> Run:
    return new_run(
        {
            **cmu.course_lists("all"),
            "validation": None,
            "test": None,
            "split": "100/0/0",
            **SETTINGS,
            **settings,
        }
    )


def options(hidden: int) -> None:
    plain = faces(hidden=hidden, epochs=30)
    network, random = plain.state.network, np.random.default_rng(0)
    layers = [replace(layer, learns=random.random(layer.weights.shape) < 0.5) for layer in network.layers]
    asked = {"noise": 0.1, "decay": 1e-5, "shift": 1, "weight_noise": 0.01}
    runs = {key: faces(hidden=hidden, epochs=30, **{key: value}) for key, value in asked.items()}
    runs["mask"] = plain.with_network("pruned", replace(network, layers=tuple(layers)))
    usual, *times = best(plain, *runs.values())
    print(
        f"960-{hidden}-4:",
        ", ".join(f"{key} {took / usual:.2f}×" for key, took in zip(runs, times, strict=True)),
    )


def scaling() -> None:
    base = {"source": "drawn-faces", "examples": 400, "hidden": 10, "epochs": 20, "split": "100/0/0"}
    tenfold = {"examples": 4000, "hidden": 100, "epochs": 200}
    usual, *times = best(new_run(base), *(new_run({**base, key: value}) for key, value in tenfold.items()))
    print(
        "Ten times the",
        ", ".join(f"{key}: {took / usual:.1f}×" for key, took in zip(tenfold, times, strict=True)),
    )
    for epochs in (10**6, 10**7):
        tracemalloc.start()
        run = new_run({"source": "xor", "epochs": epochs}).finished()
        held = tracemalloc.get_traced_memory()[0] / 2**20
        print(f"After {run.state.epoch:,} epochs of XOR a run holds {held:.1f} MB")
        tracemalloc.stop()


if __name__ == "__main__":
    with one_thread():
        faces(epochs=1).finished()  # compiles the kernel, or loads it
        digits()
        options(3)
        options(30)
        scaling()
