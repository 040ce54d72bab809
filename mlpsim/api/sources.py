"""Turns the `data` argument of the Python API into a project."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias, TypeGuard

from mlpsim.data.dataset import SPLITS, TRAIN
from mlpsim.data.in_memory.examples import read_given_data
from mlpsim.data.problem import Problem
from mlpsim.data.settings import FROM_PYTHON
from mlpsim.errors import InputError
from mlpsim.experiment.prediction.model import IMAGE_KEYS
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.experiment.setup.new_run import changed_run, new_problem, new_run, problem_on, run_on
from mlpsim.experiment.setup.presets import preset as preset_called
from mlpsim.experiment.user_work import data_edits_lost
from mlpsim.storage import model_file
from mlpsim.storage.projects.project_file import is_project, open_project

Source = str | os.PathLike[str]
Data: TypeAlias = Any  # a Source, a data frame, or a pair (X, y)


def is_source(data: object) -> TypeGuard[Source]:
    """Return whether `data` is a path or a name, rather than the examples themselves."""
    return isinstance(data, str | os.PathLike)


def project_path(data: Data) -> Path | None:
    """Return the path of the project that `data` names, or None if it names other data."""
    return Path(data).absolute() if is_source(data) and is_project(os.fspath(data)) else None


def names_project(data: Data) -> bool:
    """Return whether `data` is a project's path. Raise InputError if it is a model's."""
    if not is_source(data):
        return False
    if model_file.is_model(os.fspath(data)):
        raise InputError(f"{os.fspath(data)} is a trained network, not data. Give examples in its place.")
    return is_project(os.fspath(data))


def project_for(data: Data, preset: str | None, settings: Mapping[str, Any]) -> Project:
    """Return a new project on the data or preset, or the saved project with these settings applied."""
    if data is None and preset is None:
        raise InputError("Give data to train on, such as a folder or drawn-faces, or a preset.")
    if data is not None and not is_source(data):
        return Project(run_on(*read_given_data(*_given_splits(data, _over_preset(preset, settings)))))
    _refuse_held_out_arrays(settings)
    if data is None:
        return Project(new_run(settings, preset))
    if not names_project(data):
        return Project(new_run({**settings, "source": data}, preset))
    project = open_project(Path(data))
    run = changed_run(project.run, _over_preset(preset, settings))
    if lost := data_edits_lost(project.run, run):
        warnings.warn(f"These settings read the data again, without {' and '.join(lost)}.", stacklevel=3)
    if run.state is project.run.state:
        return replace(project, run=run)
    if project.run.begun:
        warnings.warn("These settings cannot change during a run, so training starts afresh.", stacklevel=3)
    return project.followed_by(run)


def problem_for(data: Data, settings: Mapping[str, Any]) -> Problem:
    """Return the data as it would be prepared for training."""
    if not is_source(data):
        return problem_on(*read_given_data(*_given_splits(data, settings)))[1]
    _refuse_held_out_arrays(settings)
    if names_project(data):
        return changed_run(open_project(Path(data)).run, settings).problem
    return new_problem({**settings, "source": data})[1]


def notes_on_unused(settings: Mapping[str, Any], run: Run) -> list[str]:
    """Return a note on each of the chosen settings that has no effect on the run."""
    keys = list(settings)
    if run.experiment.source == FROM_PYTHON:  # these were used in reading it, and cannot be changed later
        used = ("decimal",) if run.problem.dataset.table else IMAGE_KEYS
        keys = [key for key in keys if key not in (*used, *SPLITS)]
    return [note for key in keys if (note := why_unused(key, run))]


def _over_preset(preset: str | None, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings together with the preset's, but without its data."""
    from_preset = dict(preset_called(preset).settings_under(settings)) if preset else {}
    from_preset.pop("source", None)
    return from_preset | dict(settings)


def _given_splits(data: Data, settings: Mapping[str, Any]) -> tuple[dict[int, Data], dict[str, Any]]:
    """Return the examples for each place in SPLITS, and the settings without `validation` and `test`."""
    given, others = {TRAIN: data}, dict(settings)
    for place, split in enumerate(SPLITS):
        if place != TRAIN and (held_out := others.pop(split, None)) is not None:
            if is_source(held_out):
                raise InputError(
                    f"The data is given in Python, so give {split} in the same form, not as a path."
                )
            given[place] = held_out
    Experiment().updated(others)  # a mistake in a setting is reported before any data is read
    return given, others


def _refuse_held_out_arrays(settings: Mapping[str, Any]) -> None:
    for split in SPLITS:
        if settings.get(split) is not None and not is_source(settings[split]):
            raise InputError(f"The data is given by its name or path, so {split} must be a path too.")
