"""Test accuracy on sets of pictures with the default settings: python -m benchmarks.defaults [FOLDER ...]

Each further folder or archive is measured at three sizes.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import cmu
from mlpsim.data.dataset import Dataset
from mlpsim.data.scaling import Floats
from mlpsim.experiment.setup.new_run import new_run, run_on
from mlpsim.experiment.setup.presets import COURSE_NETWORK

ORL = cmu.FOLDER.parent / "images" / "att_faces.tar.gz"
MNIST = cmu.FOLDER.parent / "mnist" / "t10k-images-idx3-ubyte.gz"
SEEDS = range(1, 6)
RELIGHTINGS: dict[str, Callable[[Floats], Floats]] = {
    "bright and faint": lambda pixels: 0.8 + 0.2 * pixels,
    "dark": lambda pixels: 0.15 * pixels**2,
    "inverted": lambda pixels: 1 - pixels,
}


def read(source: Path, size: str) -> Dataset:
    return new_run({"source": source, "size": size}).problem.dataset


def picture_sets(further: list[Path]) -> Iterator[tuple[str, Dataset, str | None]]:
    """Yield each set's name, its pictures and the label to learn."""
    for size in ("16x16", "32x30", "64x64"):
        yield "ORL, 40 people", read(ORL, size), None
    orl = read(ORL, "32x30")
    people = orl.labels[orl.label_called(None)]
    for count in (2, 6):
        rows = np.flatnonzero(np.isin(people, [f"s{number + 1}" for number in range(count)]))
        yield f"ORL, {count} people", orl.with_rows(rows), None
    for name, relit in RELIGHTINGS.items():
        yield f"ORL, {name}", replace(orl, inputs=relit(orl.inputs).astype(np.float32)), None
    for size in ("32x30", "64x64", "128x120"):
        yield "CMU pose", read(cmu.FOLDER / "faces.tar.gz", size), "pose"
    for target in ("person", "eyes"):
        yield f"CMU {target}", read(cmu.FOLDER / "faces_4.tar.gz", "32x30"), target
    yield "MNIST, 2,000 digits", read(MNIST, "28x28").with_rows(range(2000)), None
    for source in further:
        for size in ("16x16", "32x30", "128x120"):
            yield source.name, read(source, size), None


def accuracies(dataset: Dataset, settings: dict[str, object]) -> list[float]:
    """Return the test accuracy for each seed, which draws both the split and the first weights."""
    runs = (run_on(dataset, {"source": "", **settings, "seed": seed, "data_seed": seed}) for seed in SEEDS)
    scores = [run.finished().score("test") for run in runs]
    return [score.accuracy for score in scores if score and score.accuracy is not None]


if __name__ == "__main__":
    if not cmu.FOLDER.is_dir():
        sys.exit(cmu.MISSING)
    print("| Pictures | Size | Defaults | Worst seed | The course's settings |\n" + "|---" * 5 + "|")
    for name, dataset, target in picture_sets([Path(argument) for argument in sys.argv[1:]]):
        usual, raw = (
            accuracies(dataset, {"target": target, **settings}) for settings in ({}, COURSE_NETWORK)
        )
        size = "×".join(map(str, dataset.image_size or ()))
        print(
            f"| {name} | {size} | {np.mean(usual):.1%} | {min(usual):.1%} | {np.mean(raw):.1%} |", flush=True
        )
