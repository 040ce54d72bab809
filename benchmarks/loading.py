"""The time to load MNIST, and how it grows with ten times the data: python -m benchmarks.loading"""

import io
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks import cmu
from mlpsim.data.loading import load
from mlpsim.data.problem import prepare
from mlpsim.data.settings import DataSettings

MNIST = cmu.FOLDER.parent / "mnist"
REPEATS = 3


def seconds(source: Path, examples: int) -> float:
    """The best time from the files to a problem that is ready to train."""
    settings, times = DataSettings(source=str(source)), []
    for _ in range(REPEATS):
        began = time.perf_counter()
        problem = prepare(load(settings), settings)
        times.append(time.perf_counter() - began)
        assert len(problem.dataset) == examples
    return min(times)


def image_files(count: int) -> dict[str, bytes]:
    files = {}
    for number, picture in enumerate(np.random.default_rng(0).integers(0, 256, (count, 28, 28), np.uint8)):
        Image.fromarray(picture).save(stream := io.BytesIO(), "PNG")
        files[f"{number % 10}/{number}.png"] = stream.getvalue()
    rows = "".join(f"{name},{'ab'[number % 2]}\n" for number, name in enumerate(files))
    return {**files, "labels.csv": f"file,label\n{rows}".encode()}


def write_folder(folder: Path, count: int) -> Path:
    for name, content in image_files(count).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def write_zip(folder: Path, count: int) -> Path:
    with zipfile.ZipFile(folder / "images.zip", "w") as archive:
        for name, content in image_files(count).items():
            archive.writestr(name, content)
    return folder / "images.zip"


def write_table(folder: Path, count: int) -> Path:
    header = ",".join(f"x{number}" for number in range(10))
    values = np.random.default_rng(0).normal(size=(count, 10))
    rows = (",".join(f"{value:.4f}" for value in row) + f",{'ab'[int(row[0] > 0)]}\n" for row in values)
    (folder / "table.csv").write_text(f"{header},label\n{''.join(rows)}", encoding="utf-8")
    return folder / "table.csv"


def print_growth(what: str, write: Callable[[Path, int], Path], count: int) -> None:
    times = []
    for examples in (count, 10 * count):
        with tempfile.TemporaryDirectory() as folder:
            times.append(seconds(write(Path(folder), examples), examples))
    print(f"| {what} | {count:,} | {times[0]:.2f} s | {times[1]:.2f} s | {times[1] / times[0]:.1f} |")


if __name__ == "__main__":
    if MNIST.is_dir():
        print(f"The 10,000 MNIST digits load in {seconds(MNIST, 10_000):.2f} s.\n")
    else:
        print(f"The MNIST digits are not in {MNIST}; set MLPSIM_TEST_DATA.\n")
    print("| Source | Examples | Time | Ten times as many | Ratio |\n|---|---|---|---|---|")
    print_growth("Folder of PNG files", write_folder, 1000)
    print_growth("Zip of PNG files", write_zip, 1000)
    print_growth("CSV of 11 columns", write_table, 10_000)
