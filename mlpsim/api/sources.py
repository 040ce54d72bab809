"""Turns the `data` argument of the Python API into a project."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import changed_run, new_run
from mlpsim.experiment.setup.presets import preset as preset_called
from mlpsim.experiment.user_work import data_edits_lost
from mlpsim.storage import model_file
from mlpsim.storage.projects.project_file import is_project, open_project

Source = str | os.PathLike[str]


def project_path(data: Source | None) -> Path | None:
    """Return the path of the project that `data` names, or None if it names other data."""
    return Path(data).absolute() if data is not None and is_project(os.fspath(data)) else None


def names_project(data: object) -> bool:
    """Return whether `data` is a project's path. Raise InputError if it is a model's, or no path at all."""
    if not isinstance(data, str | os.PathLike):
        raise InputError(f"The data must be a path or the name of a built-in, not {type(data).__name__}.")
    if model_file.is_model(os.fspath(data)):
        raise InputError(f"{os.fspath(data)} is a trained network, not data. Give examples in its place.")
    return is_project(os.fspath(data))


def project_for(data: Source | None, preset: str | None, settings: Mapping[str, Any]) -> Project:
    """Return a new project on the data or preset, or the saved project with these settings applied."""
    if data is None:
        if preset is None:
            raise InputError("Give data to train on, such as a folder or drawn-faces, or a preset.")
        return Project(new_run(settings, preset))
    if not names_project(data):
        return Project(new_run({**settings, "source": data}, preset))
    project = open_project(Path(data))
    from_preset = dict(preset_called(preset).settings_under(settings)) if preset else {}
    from_preset.pop("source", None)
    run = changed_run(project.run, from_preset | dict(settings))
    if lost := data_edits_lost(project.run, run):
        warnings.warn(f"These settings read the data again, without {' and '.join(lost)}.", stacklevel=3)
    if run.state is project.run.state:
        return replace(project, run=run)
    if project.run.begun:
        warnings.warn("These settings cannot change during a run, so training starts afresh.", stacklevel=3)
    return project.followed_by(run)
