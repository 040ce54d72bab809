"""Makes the window's first run. Its faces are cached, since drawing them takes a third of the launch."""

import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from mlpsim.data.builtins import BUILTINS, DRAWN_FACES
from mlpsim.data.dataset import Dataset
from mlpsim.data.download import cache_folder, create_cache_folder
from mlpsim.data.generators import drawn_faces
from mlpsim.errors import InputError
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.new_run import new_run, run_on
from mlpsim.experiment.setup.presets import FIRST_PRESET, best_faces, preset
from mlpsim.storage.atomic import replacing

_NOT_LABELS = ("inputs", "names", "drawn_by")


def first_run() -> Run:
    if best_faces() != DRAWN_FACES:
        return new_run({}, FIRST_PRESET)
    path = cache_folder() / "drawn-faces.npz"
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile), np.load(path) as kept:
        if kept["drawn_by"] == _drawing_version():
            labels = {name: kept[name] for name in kept if name not in _NOT_LABELS}
            title, size = BUILTINS[DRAWN_FACES].title, Experiment().size
            dataset = Dataset(
                title, kept["inputs"], kept["names"].tolist(), labels, image_size=size, synthetic=True
            )
            return run_on(dataset, {**preset(FIRST_PRESET).settings, "source": DRAWN_FACES})
    run = new_run({}, FIRST_PRESET)
    dataset = run.problem.dataset
    arrays = {"inputs": dataset.inputs, "names": dataset.names, "drawn_by": _drawing_version()}
    with suppress(InputError, OSError):
        create_cache_folder()
        with replacing(path) as stream:
            np.savez(stream, **arrays, **dataset.labels)  # type: ignore[arg-type]
    return run


def _drawing_version() -> str:
    """Return a text that changes with anything that could change a pixel of the drawn faces."""
    written = max(source.stat().st_mtime_ns for source in Path(drawn_faces.__file__).parent.glob("*.py"))
    return f"{written} {np.__version__} {BUILTINS[DRAWN_FACES].settings}"
