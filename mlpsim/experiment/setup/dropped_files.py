"""Starts new runs that depend on the open one: a preset is picked, or files are dropped on the window."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mlpsim.data.dataset import Report, no_report
from mlpsim.data.download import DOWNLOADS
from mlpsim.data.readers.data_formats import is_table
from mlpsim.data.readers.files import holds_files
from mlpsim.data.readers.idx import is_labels_of
from mlpsim.data.readers.lists import is_list
from mlpsim.errors import InputError
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.defaults import are_course_faces
from mlpsim.experiment.setup.new_run import new_run, run_on
from mlpsim.experiment.setup.presets import ANY_FACES, best_faces, preset
from mlpsim.settings import Effect

# Tried in this order. The course validates on "test1" and tests on "test2".
_ROLES = {"source": r"train|\.tra$", "validation": "test1|val", "test": r"test|\.tes$|t10k"}


def preset_run(name: str, current: Run | None, report: Report = no_report) -> Run:
    return run_beside(preset(name).settings, current, report)


def on_real_faces(run: Run) -> bool:
    return not run.problem.dataset.synthetic and are_course_faces(run.problem.dataset)


def run_beside(settings: Mapping[str, Any], current: Run | None, report: Report = no_report) -> Run:
    """Start a run. One on faces keeps the real faces that are open, wherever they came from."""
    if str(settings["source"]) != ANY_FACES:
        return new_run(settings, report=report)
    controls = Experiment.controls()
    reading_keys = {key for key, control in controls.items() if control.effect == Effect.READ}
    if not (current and on_real_faces(current)) or reading_keys & settings.keys() != {"source"}:
        return new_run({**settings, "source": best_faces()}, report=report)
    read_as = {key: value for key, value in current.experiment if key in reading_keys}
    return run_on(current.problem.dataset, {**settings, **read_as})


def run_on_files(paths: Sequence[Path], current: Run, report: Report = no_report) -> Run:
    """Start a run on files, which are told apart by their names. Beside lists, a folder holds the images."""
    for path in paths:
        for download in DOWNLOADS.values():
            if not download.cached:
                download.take_from(path)
    chosen = sources_among(paths)
    if "images" in chosen or not is_list(chosen["source"]):
        return new_run(chosen, report=report)
    try:
        return new_run(chosen, report=report)
    except InputError:
        open_images = current.experiment.images or current.experiment.source
        if is_list(open_images) or not Path(open_images).is_absolute():
            raise
        return new_run({**chosen, "images": open_images}, report=report)


def could_test(new: Run, trained: Run) -> bool:
    """Return whether the data of `new` has the inputs and the answers to test the network of `trained`."""
    dataset, old, coding = new.problem.dataset, trained.problem.dataset, trained.problem.coding
    has_own_weights = trained.begun or trained.inherited
    if not has_own_weights or old.synthetic or new.experiment.source == trained.experiment.source:
        return False
    if dataset.table and old.table:
        return list(dataset.table.names) == list(old.table.names)
    if not (dataset.image_size and old.image_size) or coding.target not in dataset.labels:
        return False
    if not coding.classes or trained.experiment.versus:
        return True
    labels = {str(label).lower() for label in dataset.labels[coding.target]}
    return not labels.isdisjoint(name.lower() for name in coding.classes)


def sources_among(paths: Sequence[Path]) -> dict[str, Path]:
    """Return the settings that several paths stand for."""
    paths = [path for path in paths if not any(is_labels_of(path, other) for other in paths)]
    with_images = any(map(holds_files, paths))  # a table beside a folder is there to label its images
    lists = [path for path in paths if is_list(path) or (with_images and is_table(path))]
    others = [path for path in paths if path not in lists]
    if not lists:
        return _by_role(others)
    if len(others) > 1:
        raise InputError("Lists take their images from one folder or archive, but several were given.")
    if len(lists) == 1:
        lists += _course_lists_beside(lists[0])
    chosen = _by_role(lists)
    if others:
        chosen["images"] = others[0]
    return chosen


def _course_lists_beside(training_list: Path) -> list[Path]:
    names = {training_list.name.replace("train", role) for role in ("test1", "test2")} - {training_list.name}
    return [path for path in map(training_list.with_name, sorted(names)) if path.is_file()]


def _by_role(paths: Sequence[Path]) -> dict[str, Path]:
    if len(paths) == 1:
        return {"source": paths[0]}
    roles = {
        next((role for role, pattern in _ROLES.items() if re.search(pattern, path.name.lower())), ""): path
        for path in paths
    }
    if len(roles) < len(paths) or "" in roles or "source" not in roles:
        raise InputError(
            f"It is not clear which of those {len(paths)} is for what. Open one, or a set whose names "
            "contain train, validation (or test1) and test. For classes, open the folder that holds them."
        )
    return roles
