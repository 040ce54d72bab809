"""Ten 64-5-10 networks against one, on optdigits: python -m benchmarks.ensembles [--seeds N]"""

import argparse
import sys
import time
from statistics import mean

from benchmarks import cmu
from mlpsim.experiment.setup.new_run import changed_run, new_run

FOLDER = cmu.FOLDER.parent / "tables"
MEMBER = {"source": FOLDER / "optdigits.tra", "hidden": 5, "output_activation": "sigmoid", "epochs": 50}
METHODS = {
    "One network": {"method": "backprop"},
    "Best of 10 restarts": {"method": "restarts"},
    "Committee, averaging": {"method": "committee"},
    "Committee, voting": {"method": "committee", "combine": "vote"},
    "Boosting": {"method": "boosting"},
}


def tested(settings: dict[str, str], seeds: int) -> tuple[list[float], float]:
    """Test accuracy in percent for each seed from 1, and the mean seconds of processor time."""
    first = new_run({**MEMBER, **settings})
    first.advanced(1)  # compiles the kernel
    began = time.process_time()
    scores = [changed_run(first, {"seed": seed}).finished().score("test") for seed in range(1, seeds + 1)]
    return [100 * (s.accuracy or 0) for s in scores if s], (time.process_time() - began) / seeds


def main(seeds: int) -> None:
    print("| Method | Mean test accuracy | Range | Mean gain | Least gain | Seconds a run |")
    print("|---" * 6 + "|")
    alone: list[float] = []
    for name, settings in METHODS.items():
        scores, seconds = tested(settings, seeds)
        alone = alone or scores
        gains = [score - one for score, one in zip(scores, alone, strict=True)]
        gained = "|" if scores is alone else f"{mean(gains):+.1f} | {min(gains):+.1f}"
        spread = f"{min(scores):.1f}% to {max(scores):.1f}%"
        print(f"| {name} | {mean(scores):.1f}% | {spread} | {gained} | {seconds:.2f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    if not FOLDER.is_dir():
        sys.exit(f"The tables are not in {FOLDER}; set MLPSIM_TEST_DATA.")
    main(parser.parse_args().seeds)
