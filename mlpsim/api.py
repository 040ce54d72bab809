"""The Python API. The command line is a thin layer over it."""

import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlpsim.data import loading
from mlpsim.data.dataset import SPLITS
from mlpsim.data.problem import Problem
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.conditions import why_unused
from mlpsim.experiment.outcome import caution, outcome
from mlpsim.experiment.presets import preset as preset_called
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup import changed_run, new_problem, new_run, settings_for_new_data
from mlpsim.learning.state import Scores
from mlpsim.network.activations import Floats
from mlpsim.storage.exporters import export_model
from mlpsim.storage.project_file import is_project, open_project, save_project

__all__ = ["InputError", "Prediction", "Result", "inspect", "load", "train"]

Source = str | os.PathLike[str]
_READING_KEYS = ("size", "pixels", "images", "examples", "data_noise", "data_seed")


@dataclass(frozen=True)
class Prediction:
    examples: list[str]  # file names, or rows from 1
    answers: list[str] | list[float]
    outputs: Floats  # a row for each example, a column for each of `output_names`
    output_names: list[str]


class Result:
    """A trained network with its data, settings and history. Made by `train` and `load`."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self._project.run.experiment)

    @property
    def weights(self) -> list[Floats]:
        """A matrix for each layer: a row for each unit, a column for each source, and the bias last."""
        return [matrix.copy() for matrix in self._project.run.final_network.weights]

    @property
    def history(self) -> dict[str, np.ndarray]:
        history = self._project.run.history
        return {
            "epoch": history.epochs.copy(),
            **{name: history.curve(name).copy() for name in Scores._fields},
        }

    @property
    def message(self) -> str:
        """Why training stopped, in a sentence."""
        return outcome(self._project.run)

    def score(self, split: str = "validation") -> dict[str, Any] | None:
        """`examples`, `error`, `rmse` and `accuracy`, or None for an empty split. Test looks are counted."""
        if split not in SPLITS:
            raise unknown_name("split", split, SPLITS)
        if split == "test" and len(self._project.run.problem.parts[split]):
            self._project, score = self._project.tested()
            return score._asdict()
        found = self._project.run.score(split)
        return found._asdict() if found else None

    def summary(self, test: bool = False) -> dict[str, Any]:
        """What `mlpsim train --json` prints. The test score is None unless asked for."""
        run = self._project.run
        sizes = run.final_network.sizes
        return {
            "method": run.experiment.method,
            "epochs": run.state.epoch,
            "best_epoch": run.state.best.epoch if len(run.problem.validation) else None,
            "stop_reason": run.stop_reason,
            "inputs": sizes[0],
            "hidden_units": sum(sizes[1:-1]),
            "outputs": sizes[-1],
            "layers": sizes,
            "weights": run.final_network.weight_count,
            "features": None,
            **{split: self.score(split) if test or split != "test" else None for split in SPLITS},
            "test_looks": self._project.test_looks,
        }

    def predict(self, data: Source | ArrayLike, **settings: Any) -> Prediction:
        """Answers for files, read as the training data was, or for an array with a row for each example."""
        run = self._project.run
        if isinstance(data, str | os.PathLike):
            if is_project(os.fspath(data)):
                raise InputError(f"{os.fspath(data)} is a project. Give the examples to answer in its place.")
            dataset = loading.load(settings_for_new_data(run, {**settings, "source": data}))
            for what, reason in dataset.skipped:
                warnings.warn(f"Skipped {what}: {reason}.", stacklevel=2)
            inputs, names = dataset.inputs, dataset.names
            if inputs.shape[1] != (wanted := run.problem.dataset.inputs.shape[1]):
                raise InputError(
                    f"The network takes {wanted} inputs, but the examples in {os.fspath(data)} "
                    f"have {inputs.shape[1]}."
                )
            settings = {key: value for key, value in settings.items() if key not in _READING_KEYS}
        else:
            inputs = _as_rows(data, run.problem.dataset.image_size)
            names = [str(row + 1) for row in range(len(inputs))]
        plain = {key: os.fspath(v) if isinstance(v, os.PathLike) else v for key, v in settings.items()}
        for key in run.experiment.updated(plain).differences(run.experiment):
            warnings.warn(f"'{key}' has no effect on a trained network's answers.", stacklevel=2)
        model = run.model()
        return Prediction(
            names, model.predict(inputs), model.outputs(inputs), list(model.coding.output_names)
        )

    def save(self, path: Source) -> None:
        save_project(self._project, Path(path))

    def export(self, path: Source) -> None:
        """Writes the weights in the format that the suffix names."""
        export_model(self._project.run.model(), Path(path))


def train(
    data: Source | None = None,
    *,
    preset: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    **settings: Any,
) -> Result:
    """Trains on a folder, archive, list or built-in, or goes on with a saved project.

    A preset brings its own data unless `data` is given.
    `settings` are those of `mlpsim list settings`. `progress` is called with the epoch and the total.
    """
    project = _project_for(data, preset, settings)
    unused = [why_unused(key, project.run) for key in settings]
    for warning in filter(None, [*_data_cautions(project.run.problem), caution(project.run), *unused]):
        warnings.warn(warning, stacklevel=2)
    if project.run.begun and project.run.stop_reason == "epochs":
        warnings.warn(
            f"This run is already at epoch {project.run.state.epoch:,}. "
            "To go on, give a higher total of epochs.",
            stacklevel=2,
        )

    def watch(run: Run) -> None:
        if progress:
            progress(run.state.epoch, run.experiment.epochs)

    return Result(replace(project, run=project.run.finished(watch)))


def load(path: Source) -> Result:
    """Opens a saved project."""
    return Result(open_project(Path(path)))


def inspect(data: Source, **settings: Any) -> dict[str, Any]:
    """What was read and what was skipped, as `mlpsim inspect --json` prints it."""
    if _names_project(data):
        problem = changed_run(open_project(Path(data)).run, settings).problem
    else:
        _, problem = new_problem({**settings, "source": data})
    classes = problem.coding.classes
    counts = np.sum([problem.class_counts(split) for split in SPLITS], axis=0).tolist() if classes else []
    return {
        "title": problem.dataset.title,
        "synthetic": problem.dataset.synthetic,
        "examples": sum(len(part) for part in problem.parts.values()),
        "inputs": problem.dataset.inputs.shape[1],
        "task": problem.coding.task,
        "target": problem.coding.target,
        "labels": list(problem.dataset.labels),
        "classes": dict(zip(classes, counts, strict=True)),
        "splits": {split: len(part) for split, part in problem.parts.items()},
        "columns": [],
        "skipped": [item._asdict() for item in problem.skipped],
    }


def _names_project(data: object) -> bool:
    if not isinstance(data, str | os.PathLike):
        raise InputError(f"The data must be a path or the name of a built-in, not {type(data).__name__}.")
    return is_project(os.fspath(data))


def _as_rows(data: ArrayLike, image_size: tuple[int, int] | None) -> NDArray[np.float32]:
    try:
        with np.errstate(over="ignore"):
            rows = np.atleast_2d(np.asarray(data, np.float32))
    except (TypeError, ValueError):
        raise InputError("The examples must be numbers, in rows of equal length.") from None
    if image_size and rows.shape[-2:] == image_size[::-1]:
        rows = rows.reshape(-1, image_size[0] * image_size[1])
    if rows.ndim != 2:
        raise InputError(f"Give a row for each example, not an array of shape {rows.shape}.")
    for row, column in np.argwhere(~np.isfinite(rows))[:1] + 1:
        raise InputError(f"Row {row}, column {column} of the examples is missing or not a finite number.")
    if image_size and rows.max(initial=0) > 2:
        warnings.warn("The network learned pixels from 0 to 1. Divide these by 255.", stacklevel=3)
    return rows


def _data_cautions(problem: Problem) -> Iterator[str]:
    if skipped := problem.skipped:
        more = f" and {len(skipped) - 1:,} more, which `mlpsim inspect` lists" if len(skipped) > 1 else ""
        yield f"Skipped {skipped[0].what} ({skipped[0].reason}){more}."
    yield from problem.notes


def _project_for(data: Source | None, preset: str | None, settings: Mapping[str, Any]) -> Project:
    if data is None:
        if preset is None:
            raise InputError("Give data to train on, such as a folder or drawn-faces, or a preset.")
        return Project(new_run(settings, preset))
    if not _names_project(data):
        return Project(new_run({**settings, "source": data}, preset))
    project = open_project(Path(data))
    from_preset = preset_called(preset).settings if preset else {}
    run = changed_run(project.run, {**{k: v for k, v in from_preset.items() if k != "source"}, **settings})
    if run.state is project.run.state:
        return replace(project, run=run)
    if project.run.begun:
        warnings.warn("These settings cannot change during a run, so training starts afresh.", stacklevel=3)
    return project.followed_by(run)
