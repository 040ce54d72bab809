"""The run that the window opens on. Drawing its faces would take a third of the launch, so they are kept."""

import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from mlpsim.data.builtins import BUILTINS, DRAWN_FACES
from mlpsim.data.dataset import Dataset
from mlpsim.data.download import cache_folder
from mlpsim.data.generators import drawn_faces
from mlpsim.errors import InputError
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.new_run import new_run, run_on
from mlpsim.experiment.setup.presets import FIRST_PRESET, best_faces, preset
from mlpsim.storage.atomic import replacing

_OWN = ("inputs", "names", "drawn_by")  # the other arrays are labels


def first_run() -> Run:
    if best_faces() != DRAWN_FACES:
        return new_run({}, FIRST_PRESET)
    path = cache_folder() / "drawn-faces.npz"
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile), np.load(path) as kept:
        if kept["drawn_by"] == _drawn_by():
            labels = {name: kept[name] for name in kept if name not in _OWN}
            title, size = BUILTINS[DRAWN_FACES].title, Experiment().size
            dataset = Dataset(
                title, kept["inputs"], kept["names"].tolist(), labels, image_size=size, synthetic=True
            )
            return run_on(dataset, {**preset(FIRST_PRESET).settings, "source": DRAWN_FACES})
    run = new_run({}, FIRST_PRESET)
    dataset = run.problem.dataset
    with suppress(InputError), replacing(path, make_folder=True) as stream:
        np.savez(stream, inputs=dataset.inputs, names=dataset.names, drawn_by=_drawn_by(), **dataset.labels)  # type: ignore[arg-type]
    return run


def _drawn_by() -> str:
    """Changes with anything that could change a pixel."""
    written = max(source.stat().st_mtime_ns for source in Path(drawn_faces.__file__).parent.glob("*.py"))
    return f"{written} {np.__version__} {BUILTINS[DRAWN_FACES].settings}"
