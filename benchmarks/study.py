"""Times 10-fold cross-validation of six hidden sizes on all the CMU faces, on one thread and on two."""

import argparse
import time
from pathlib import Path

import mlpsim
from mlpsim.experiment.setup.presets import COURSE_NETWORK


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    faces = parser.parse_args().data / "cmu-faces" / "faces_4.tar.gz"
    mlpsim.train("xor", epochs=1)  # loads the kernel
    seconds, found = {}, {}
    for jobs in (1, 2):
        began = time.perf_counter()
        found[jobs] = mlpsim.study(
            faces,
            vary={"hidden": [1, 2, 3, 5, 10, 30]},
            folds=10,
            epochs=100,
            split="100/0/0",
            jobs=jobs,
            **COURSE_NETWORK,
        )
        seconds[jobs] = time.perf_counter() - began
    print(found[2])
    print(f"One thread {seconds[1]:.1f} s, two {seconds[2]:.1f} s: {seconds[1] / seconds[2]:.2f}×.")
    print("The numbers are", "identical." if found[1].summary() == found[2].summary() else "DIFFERENT.")


if __name__ == "__main__":
    main()
