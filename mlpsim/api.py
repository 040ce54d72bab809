"""The Python API. The command line is a thin layer over it."""

import os
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlpsim.data import loading
from mlpsim.data.dataset import SPLITS
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.conditions import why_unused
from mlpsim.experiment.outcome import caution, outcome
from mlpsim.experiment.presets import preset as preset_called
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup import changed_run, new_run, settings_for_new_data
from mlpsim.learning.state import Scores
from mlpsim.network.activations import Floats
from mlpsim.storage.exporters import export_model
from mlpsim.storage.project_file import is_project, open_project, save_project

__all__ = ["InputError", "Prediction", "Result", "inspect", "load", "train"]

Source = str | os.PathLike[str]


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
        """`examples`, `error`, `rmse` and `accuracy`, or None for an empty split. Looks at "test" are counted."""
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
            dataset = loading.load(settings_for_new_data(run, {"source": os.fspath(data), **settings}))
            for what, reason in dataset.skipped:
                warnings.warn(f"Skipped {what}: {reason}.", stacklevel=2)
            inputs, names = dataset.inputs, dataset.names
        else:
            inputs = np.atleast_2d(np.asarray(data))
            names = [str(row + 1) for row in range(len(inputs))]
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
    data: Source,
    *,
    preset: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    **settings: Any,
) -> Result:
    """Trains on a folder, archive, list or built-in, or goes on with a saved project.

    `settings` are those of `mlpsim list settings`. `progress` is called with the epoch and the total.
    """
    project = _project_for(os.fspath(data), preset, settings)
    for warning in filter(None, [caution(project.run), *(why_unused(key, project.run) for key in settings)]):
        warnings.warn(warning, stacklevel=2)

    def watch(run: Run) -> None:
        if progress:
            progress(run.state.epoch, run.experiment.epochs)

    return Result(replace(project, run=project.run.finished(watch)))


def load(path: Source) -> Result:
    """Opens a saved project."""
    return Result(open_project(Path(path)))


def inspect(data: Source, **settings: Any) -> dict[str, Any]:
    """What was read and what was skipped, as `mlpsim inspect --json` prints it."""
    problem = _project_for(os.fspath(data), None, settings).run.problem
    counts = sum(problem.class_counts(split) for split in SPLITS) if problem.coding.classes else []
    return {
        "title": problem.dataset.title,
        "synthetic": problem.dataset.synthetic,
        "examples": sum(len(part) for part in problem.parts.values()),
        "inputs": problem.dataset.inputs.shape[1],
        "task": problem.coding.task,
        "target": problem.coding.target,
        "labels": list(problem.dataset.labels),
        "classes": dict(zip(problem.coding.classes, np.asarray(counts).tolist(), strict=True)),
        "splits": {split: len(part) for split, part in problem.parts.items()},
        "columns": [],
        "skipped": [item._asdict() for item in problem.skipped],
    }


def _project_for(data: str, preset: str | None, settings: Mapping[str, Any]) -> Project:
    if not is_project(data):
        return Project(new_run({**settings, "source": data}, preset))
    project = open_project(Path(data))
    from_preset = preset_called(preset).settings if preset else {}
    run = changed_run(project.run, {**{k: v for k, v in from_preset.items() if k != "source"}, **settings})
    if run.state is project.run.state:
        return replace(project, run=run)
    if project.run.begun:
        warnings.warn("These settings cannot change during a run, so training starts afresh.", stacklevel=3)
    return project.followed_by(run)
