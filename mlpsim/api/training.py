"""The Python API. The command line is a thin layer over it."""

import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlpsim.data.dataset import SPLITS, Dataset, no_report
from mlpsim.data.faces.crops import crop_report
from mlpsim.data.problem import Problem
from mlpsim.data.tables.columns import is_numeric
from mlpsim.data.tables.table import as_floats, is_missing
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment import pruning
from mlpsim.experiment.diagnosis.summary import diagnosis_summary, diagnosis_text
from mlpsim.experiment.network_shape import layer_sizes, member_count, shape_text
from mlpsim.experiment.outcome import caution, check_learns, outcome
from mlpsim.experiment.prediction.answers import answer, inverted, scores_test_examples
from mlpsim.experiment.prediction.example_arrays import examples_from
from mlpsim.experiment.prediction.example_files import read_examples, unused_settings
from mlpsim.experiment.prediction.model import Model
from mlpsim.experiment.prediction.prediction import Prediction
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.experiment.setup.new_run import changed_run, new_problem, new_run
from mlpsim.experiment.setup.presets import preset as preset_called
from mlpsim.experiment.user_work import data_edits_lost
from mlpsim.learning.state import Scores
from mlpsim.network.activations import Floats
from mlpsim.storage import model_file
from mlpsim.storage.exporters import FORMATS, export_model
from mlpsim.storage.exporters.results import write_history, write_predictions
from mlpsim.storage.projects.project_file import is_project, open_project, save_project
from mlpsim.storage.replacing import check_export_path, project_to_save

__all__ = ["InputError", "Prediction", "Result", "inspect", "load", "train"]

Source = str | os.PathLike[str]
_HOW_TO_INVERT = "To swap light and dark, add --invert to the command, or invert=True in Python."
_RESULT_WRITERS = {"history": write_history, "predictions": write_predictions}


class Result:
    """A trained network with its data, settings and history. Made by `train` and `load`.

    One loaded from a model file has only `weights`, `predict` and `export`.
    """

    def __init__(self, content: Project | Model, opened_from: Path | None = None) -> None:
        self._content, self._opened_from = content, opened_from

    def __repr__(self) -> str:
        if isinstance(self._content, Model):
            return f"<Result: a model with {self._content.network.weight_count:,} weights>"
        return f"<Result: {self.shape} at epoch {self._content.run.state.epoch:,}>"

    @property
    def _project(self) -> Project:
        if isinstance(self._content, Model):
            raise InputError(
                "A model file holds only the network, without data, scores or history. "
                "Those are in a .mlpsim project."
            )
        return self._content

    @property
    def _model(self) -> Model:
        return self._content if isinstance(self._content, Model) else self._content.run.model()

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self._project.run.experiment)

    @property
    def weights(self) -> list[Floats]:
        """A matrix for each layer: a row for each unit, a column for each source, and the bias last."""
        return [matrix.copy() for matrix in self._model.network.weights]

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

    @property
    def diagnosis(self) -> str:
        """The likeliest fault in words, or else that none was found or that the run was not judged."""
        return diagnosis_text(self._project.run)

    @property
    def read_as(self) -> dict[str, str]:
        """The settings with which the user's data was read, guessed ones included."""
        return self._project.run.problem.reading

    @property
    def shape(self) -> str:
        """In words, such as "2-5-1 network"."""
        return shape_text(self._project.run)

    def score(self, split: str = "validation") -> dict[str, Any] | None:
        """`examples`, `error`, `rmse` and `accuracy`, or None for an empty split. Test looks are counted."""
        if split not in SPLITS:
            raise unknown_name("split", split, SPLITS)
        if split == "test" and len(self._project.run.problem.parts[split]):
            self._content, score = self._project.tested()
            return score._asdict()
        found = self._project.run.score(split)
        return found._asdict() if found else None

    def summary(self, test: bool = False) -> dict[str, Any]:
        """What `mlpsim train --json` prints. The test score is None unless asked for."""
        run = self._project.run
        sizes, members = layer_sizes(run), member_count(run)
        highest = run.history.highest_accuracy("validation")
        return {
            "method": run.experiment.method,
            "epochs": run.state.epoch,
            "best_epoch": run.state.best.epoch if len(run.problem.validation) else None,
            "highest_validation_accuracy": highest.accuracy if highest else None,
            "highest_validation_accuracy_epoch": highest.epoch if highest else None,
            "stop_reason": run.stop_reason,
            "inputs": sizes[0],
            "hidden_units": sum(sizes[1:-1]) * (members or 1),
            "outputs": sizes[-1],
            "layers": sizes,
            "members": members,
            "weights": run.final_network.weight_count,
            "removed": pruning.removed(run),
            "fraction_removed": pruning.share_removed(run),
            "features": run.features,
            **{split: self.score(split) if test or split != "test" else None for split in SPLITS},
            "test_looks": self._project.test_looks,
            "diagnosis": diagnosis_summary(run),
        }

    def predict(
        self, data: Source | ArrayLike | Mapping[str, Any], *, invert: bool = False, **settings: Any
    ) -> Prediction:
        """Answer files, an array with a row for each example, or named columns such as a DataFrame.

        Files are read as the training data was. `invert` swaps light and dark in every picture.
        """
        model = self._model
        if not isinstance(data, str | os.PathLike):
            examples = examples_from(model, data)
            examples = replace(examples, notes=examples.notes + unused_settings(model, settings))
        elif _names_project(data):
            raise InputError(f"{os.fspath(data)} is a project. Give the examples to answer in its place.")
        else:
            examples = read_examples(model, data, settings, no_report)
        prediction = answer(inverted(examples) if invert else examples)
        if any(prediction.looks_inverted):
            advice = "Try it without inverting." if invert else _HOW_TO_INVERT
            prediction = replace(prediction, notes=[f"{prediction.notes[0]} {advice}", *prediction.notes[1:]])
        if isinstance(self._content, Project) and scores_test_examples(self._content.run, prediction):
            self._content = replace(self._content, test_looks=self._content.test_looks + 1)
        for note in prediction.notes:
            warnings.warn(note, stacklevel=2)
        return prediction

    def prune(
        self,
        fraction: float | None = None,
        *,
        by: str = "auto",
        retrain: bool = True,
        epochs: int | None = None,
        progress: Callable[[float], object] | None = None,
    ) -> "Result":
        """A new result without `fraction` of the original weights, or without as many as it can spare.

        `by` is `auto` (the less harmful of `obd` and `magnitude`), `obd`, `obs`, `magnitude` or `random`.
        `epochs` is the length of each retraining.
        `progress` is called with the share of the work that is done.
        """
        project = self._project
        if fraction is None and not retrain:
            raise InputError("Without retraining, give the fraction of the weights to remove, such as 0.6.")
        if epochs is not None and epochs < 1:
            raise InputError(f"Each retraining needs at least one epoch, not {epochs}.")

        def report(done: float) -> None:
            (progress or no_report)(done)

        run = pruning.pruned(project.run, by.lower(), fraction, retrain, epochs, report)
        return Result(project.continued_with(run), self._opened_from)

    def save(self, path: Source, *, force: bool = False) -> None:
        """Write the project. One that is there already has its runs kept, or else needs `force`."""
        save_project(project_to_save(Path(path), self._project, self._opened_from, force), Path(path))

    def export(self, path: Source, what: str = "weights", *, force: bool = False) -> None:
        """Writes the weights in the format that the suffix names, or `history` or `predictions` as CSV."""
        check_export_path(Path(path), force)
        if what == "weights":
            export_model(self._model, Path(path))
        elif what in _RESULT_WRITERS:
            _RESULT_WRITERS[what](self._project.run, Path(path))
        else:
            raise unknown_name("export", what, ["weights", *_RESULT_WRITERS])


def train(
    data: Source | None = None,
    *,
    preset: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    **settings: Any,
) -> Result:
    """Trains on a table, folder, archive, list or built-in, or goes on with a saved project.

    A preset brings its own data unless `data` is given.
    `settings` are those of `mlpsim list settings`. `progress` is called with the epoch and the total.
    """
    return Result(trained(project_for(data, preset, settings), settings, progress), project_path(data))


def trained(
    project: Project, settings: Mapping[str, Any], progress: Callable[[int, int], None] | None
) -> Project:
    """Return the project once training has stopped. Warn about its data and about the chosen `settings`."""
    check_learns(project.run)
    unused = [why_unused(key, project.run) for key in settings]
    for warning in filter(None, [*_data_cautions(project.run.problem), caution(project.run), *unused]):
        warnings.warn(warning, stacklevel=3)
    if project.run.begun and project.run.stop_reason == "epochs" and "test" not in settings:
        warnings.warn(
            f"This run is already at epoch {project.run.state.epoch:,}. "
            "To go on, give a higher total of epochs.",
            stacklevel=3,
        )

    def watch(run: Run) -> None:
        if progress:
            progress(run.state.epoch, run.expected_epochs)

    return replace(project, run=project.run.finished(watch))


def load(path: Source) -> Result:
    """Opens a saved project, or a model: an exported `.npz` or `.json`, or a `.net` from CMU's facetrain."""
    path = Path(path)
    if path.suffix.lower() in model_file.SUFFIXES:
        return Result(model_file.open_model(path))
    if path.suffix.lower() in FORMATS:
        raise InputError(
            f"{path} cannot be opened as a network. Give a .mlpsim project, "
            f"or a model that ends in one of {', '.join(model_file.SUFFIXES)}."
        )
    return Result(open_project(path), path.absolute())


def inspect(data: Source, **settings: Any) -> dict[str, Any]:
    """What was read and what was skipped, as `mlpsim inspect --json` prints it."""
    if _names_project(data):
        problem = changed_run(open_project(Path(data)).run, settings).problem
    else:
        _, problem = new_problem({**settings, "source": data})
    classes = problem.coding.classes
    counts = (
        np.sum([problem.class_counts(split) for split in problem.parts], axis=0).tolist() if classes else []
    )
    return {
        "title": problem.dataset.title,
        "synthetic": problem.dataset.synthetic,
        "examples": sum(len(part) for part in problem.parts.values()),
        "inputs": problem.dataset.inputs.shape[1],
        "task": problem.coding.task,
        "target": problem.coding.target,
        "read_as": problem.reading,
        "labels": list(problem.dataset.labels),
        "classes": dict(zip(classes, counts, strict=True)),
        "splits": {split: len(part) for split, part in problem.parts.items()},
        "columns": list(_columns(problem.dataset)),
        "crops": crop_report(problem.dataset),
        "skipped": [item._asdict() for item in problem.skipped],
        "notes": list(problem.notes),
    }


def _columns(dataset: Dataset) -> Iterator[dict[str, Any]]:
    for column, written in zip(dataset.schema, dataset.table.cells if dataset.table else [], strict=True):
        cells = column.known(written)
        numeric = column.kind == "number" or (column.kind == "target" and is_numeric(cells))
        numbers = as_floats(cells) if numeric else np.empty(0)
        known = numbers[~np.isnan(numbers)]
        yield {
            "name": column.name,
            "kind": column.kind,
            "inputs": column.width,
            "missing": len(cells) - len(known) if numeric else int(is_missing(cells).sum()),
            "mean": float(known.mean()) if len(known) else None,
        }


def project_path(data: Source | None) -> Path | None:
    """Return the path of the project that `data` names, or None if it names other data."""
    return Path(data).absolute() if data is not None and is_project(os.fspath(data)) else None


def _names_project(data: object) -> bool:
    if not isinstance(data, str | os.PathLike):
        raise InputError(f"The data must be a path or the name of a built-in, not {type(data).__name__}.")
    if model_file.is_model(os.fspath(data)):
        raise InputError(f"{os.fspath(data)} is a trained network, not data. Give examples in its place.")
    return is_project(os.fspath(data))


def _data_cautions(problem: Problem) -> Iterator[str]:
    if skipped := problem.skipped:
        more = f" and {len(skipped) - 1:,} more, which `mlpsim inspect` lists" if len(skipped) > 1 else ""
        yield f"Skipped {skipped[0].what} ({skipped[0].reason}){more}."
    yield from problem.notes


def project_for(data: Source | None, preset: str | None, settings: Mapping[str, Any]) -> Project:
    if data is None:
        if preset is None:
            raise InputError("Give data to train on, such as a folder or drawn-faces, or a preset.")
        return Project(new_run(settings, preset))
    if not _names_project(data):
        return Project(new_run({**settings, "source": data}, preset))
    project = open_project(Path(data))
    from_preset = preset_called(preset).settings_under(settings) if preset else {}
    run = changed_run(project.run, {**{k: v for k, v in from_preset.items() if k != "source"}, **settings})
    if lost := data_edits_lost(project.run, run):
        warnings.warn(f"These settings read the data again, without {' and '.join(lost)}.", stacklevel=3)
    if run.state is project.run.state:
        return replace(project, run=run)
    if project.run.begun:
        warnings.warn("These settings cannot change during a run, so training starts afresh.", stacklevel=3)
    return project.followed_by(run)
