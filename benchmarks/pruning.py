"""What pruning costs on optdigits, MONK's and the CMU faces: python -m benchmarks.pruning [PART]..."""

import sys
from collections.abc import Iterator
from statistics import mean, median

from benchmarks import cmu
from mlpsim.experiment import pruning
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.experiment.setup.presets import COURSE_NETWORK
from mlpsim.learning.pruning import flat
from mlpsim.learning.pruning.orders import ORDERS
from mlpsim.learning.pruning.surgeon import surgeon_order
from mlpsim.learning.threads import one_thread
from mlpsim.network.network import Network

TABLES = cmu.FOLDER.parent / "tables"
SEEDS = range(1, 11)
SHARE = 0.6
# Hidden units as published. The rest was chosen on the training files, with seeds from 101 up.
MONKS = {
    1: {"hidden": 3, "decay": 1e-5},
    2: {"hidden": 2, "decay": 1e-5, "targets": "0, 1"},
    3: {"hidden": 2, "decay": 3e-4},
}


def trained(**settings: object) -> Iterator[Run]:
    run = new_run({"output_activation": "sigmoid", **settings})
    return (changed_run(run, {"seed": seed}).finished() for seed in SEEDS)


def accuracy(run: Run, split: str, network: Network | None = None) -> float:
    part = run.problem.parts[split]
    return run.problem.score(part, (network or run.final_network).outputs(part.inputs)).accuracy or 0.0


def print_orders(runs: list[Run]) -> None:
    print(
        "| Order | Retraining | Training error | Test accuracy | Points lost | Most lost |\n"
        + "|---" * 6
        + "|"
    )
    ways = [(order, retrain) for retrain in (False, True) for order in ("obd", "magnitude", "random")]
    for order, retrain in [("", False), *ways]:
        after = [pruning.pruned(run, order, SHARE, retrain) if order else run for run in runs]
        lost = [
            100 * (accuracy(old, "test") - accuracy(new, "test"))
            for old, new in zip(runs, after, strict=True)
        ]
        print(
            f"| {ORDERS.get(order, 'unpruned')} | {'yes' if retrain else 'no'} "
            f"| {mean(pruning.kept_scores(run).train_error for run in after):.3f} "
            f"| {mean(accuracy(run, 'test') for run in after):.1%} | {mean(lost):.1f} | {max(lost):.1f} |"
        )


def digits(shape: str | None = None) -> None:
    print(f"optdigits as {'8×8 pictures' if shape else 'a table'}, 64-30-10, {SHARE:.0%} removed\n")
    files = {"source": TABLES / "optdigits.tra", "test": TABLES / "optdigits.tes"}
    network = COURSE_NETWORK if shape else {}
    print_orders(list(trained(**files, **network, shape=shape, hidden=30)))


def faces() -> None:
    print(f"CMU faces, 960-3-4, {SHARE:.0%} removed\n")
    print_orders(list(trained(**cmu.course_lists("all"), **COURSE_NETWORK, target="pose", hidden=3)))


def operated(run: Run) -> Network:
    """The smallest on the Surgeon's way that is right on as many training examples. Biases may go too."""
    network = run.final_network
    order = surgeon_order(
        network, pruning.analysis_before_cut(run).objective, removable=flat.existing(network)
    )
    smaller = (order.applied(network, count) for count in range(len(order.places), -1, -1))
    return next(each for each in smaller if accuracy(run, "train", each) >= accuracy(run, "train"))


def monks() -> None:
    print("Optimal Brain Surgeon on MONK's, without retraining\n")
    print("| Problem | Weights | Left, median | Range | Test accuracy before, median | After | Range |")
    print("|---" * 7 + "|")
    for number, settings in MONKS.items():
        files = {"source": TABLES / f"monks-{number}.train", "test": TABLES / f"monks-{number}.test"}
        columns = {"target": "1", "ignore": "8", "categorical": "all"}
        runs = list(trained(**files, **columns, **settings, epochs=1000))
        small = [operated(run) for run in runs]
        left = [network.weight_count for network in small]
        after = [accuracy(run, "test", network) for run, network in zip(runs, small, strict=True)]
        print(
            f"| {number} | {runs[0].final_network.weight_count} | {median(left):g} "
            f"| {min(left)} to {max(left)} "
            f"| {median(accuracy(run, 'test') for run in runs):.1%} | {median(after):.1%} "
            f"| {min(after):.1%} to {max(after):.1%} |"
        )


if __name__ == "__main__":
    parts = {"digits": digits, "pictures": lambda: digits("8x8"), "monks": monks, "faces": faces}
    if not TABLES.is_dir():
        sys.exit(f"The tables are not in {TABLES}; set MLPSIM_TEST_DATA.")
    if not {*sys.argv[1:]} <= parts.keys():
        sys.exit(f"The parts are {', '.join(parts)}.")
    print(f"Seeds {SEEDS[0]} to {SEEDS[-1]}")
    with one_thread():
        for name in sys.argv[1:] or parts:
            print()
            parts[name]()
