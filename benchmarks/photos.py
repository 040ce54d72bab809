"""How well and how fast photos are cropped to their faces.

python -m benchmarks.photos accuracy
python -m benchmarks.photos speed [--count 300]
"""

import argparse
import io
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image

from benchmarks import cmu
from benchmarks.snapshots import read_portraits, snapshot
from mlpsim.data.dataset import Dataset
from mlpsim.data.loading import load
from mlpsim.data.settings import DataSettings
from mlpsim.experiment.setup.new_run import run_on

ORL = cmu.FOLDER.parent / "images" / "att_faces.tar.gz"
SEEDS = range(5)
PHONE_SIZE = (4032, 3024)
DISTINCT = 6  # photos that are encoded for the speed test, which is slow; the others are copies


def accuracy(folder: Path) -> None:
    """Print the test accuracy with default settings on snapshots of six people and of all forty."""
    random = np.random.default_rng(2)  # the crop's constants were chosen on the snapshots of seeds 0 and 1
    for person, portraits in read_portraits(ORL).items():
        (folder / person).mkdir()
        for number, portrait in enumerate(portraits):
            snapshot(portrait, random)[0].save(folder / person / f"{number}.jpg", quality=90)
    print("| Fit | All 40 people | The first 6 | Six groups of 6 | No face | Several |\n" + "|---" * 6 + "|")
    for fit in ("stretch", "face"):
        chosen = {"source": str(folder), "fit": fit}
        dataset = load(DataSettings().updated(chosen))
        people = np.array([int(name.partition("/")[0][1:]) - 1 for name in dataset.names])
        groups = [dataset.with_rows(np.flatnonzero(people // 6 == group)) for group in range(6)]
        of_six = [mean_test_accuracy(group, chosen) for group in groups]
        figures = f"{mean_test_accuracy(dataset, chosen):.1%} | {of_six[0]:.1%} | {np.mean(of_six):.1%}"
        faces = np.array([len(crop.faces) for crop in dataset.crops])
        doubtful = f"{np.sum(faces == 0)} | {np.sum(faces > 1)}" if dataset.crops else " | "
        print(f"| `{fit}` | {figures} | {doubtful} |")


def mean_test_accuracy(dataset: Dataset, chosen: dict[str, str]) -> float:
    scores = []
    for seed in SEEDS:
        run = run_on(dataset, {**chosen, "seed": seed, "data_seed": seed}).finished()
        test = run.problem.parts["test"]
        answers = run.problem.coding.answers(run.final_network.outputs(test.inputs))
        scores.append(np.mean(answers == test.truth))
    return float(np.mean(scores))


def write_phone_photos(folder: Path, count: int, kind: str) -> None:
    """Write 12-megapixel snapshots, with a sensor's noise so that the files are as large as a phone's."""
    random, contents = np.random.default_rng(1), []
    for portraits in list(read_portraits(ORL).values())[: min(count, DISTINCT)]:
        pixels = np.asarray(snapshot(portraits[0], random, PHONE_SIZE)[0])
        noise = random.integers(-5, 6, (*pixels.shape[:2], 1), np.int16)
        photo, stream = Image.fromarray(np.clip(pixels + noise, 0, 255).astype(np.uint8)), io.BytesIO()
        if kind == "HEIC":
            pillow_heif.from_pillow(photo).save(stream, quality=45, enc_params={"preset": "ultrafast"})
        else:
            photo.save(stream, kind, quality=92)
        contents.append(stream.getvalue())
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.{kind}").write_bytes(contents[number % len(contents)])


def speed(folder: Path, count: int) -> None:
    """Print the time to load and crop, beside that of decoding the same files one by one with Pillow."""
    print(
        "| Format | Photos | File | Load and crop | Pillow alone | Ratio | Peak memory |\n" + "|---" * 7 + "|"
    )
    for kind in ("JPEG", "HEIC"):
        with ProcessPoolExecutor(1) as writer:  # so that its memory is not counted
            writer.submit(write_phone_photos, folder / kind, count, kind).result()
        paths = list((folder / kind).iterdir())
        began = time.perf_counter()
        dataset = load(DataSettings(source=str(folder / kind), fit="face"))
        loaded = time.perf_counter()
        for path in paths:
            with Image.open(path) as image:
                image.load()
        ours, plain = loaded - began, time.perf_counter() - loaded
        assert sum(len(crop.faces) == 1 for crop in dataset.crops) == count
        megabytes = np.mean([path.stat().st_size for path in paths]) / 1e6
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # as Linux counts it
        times = f"{ours:.1f} s | {plain:.1f} s | {ours / plain:.2f}"
        print(f"| {kind} | {count} | {megabytes:.1f} MB | {times} | {peak:.0f} MB |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["accuracy", "speed"])
    parser.add_argument("--count", type=int, default=300, help="the number of photos for the speed test")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.measure == "accuracy":
            accuracy(Path(folder))
        else:
            speed(Path(folder), arguments.count)


if __name__ == "__main__":
    main()
