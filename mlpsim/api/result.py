"""A trained network in the Python API, and the function that opens one."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlpsim.api.sources import Data, Source, names_project, project_for
from mlpsim.api.viewing import ViewFigure, figure_size, show_project, summary_html, workspace_for_figures
from mlpsim.data.dataset import SPLITS, Report, no_report
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment import pruning
from mlpsim.experiment.class_scores.scores import check_positive_class
from mlpsim.experiment.diagnosis.summary import diagnosis_summary, diagnosis_text
from mlpsim.experiment.evaluation import Evaluation
from mlpsim.experiment.importing.model_import import imported_run
from mlpsim.experiment.importing.poor_fit import warning_if_it_fits_poorly
from mlpsim.experiment.network_shape import layer_sizes, member_count, shape_text
from mlpsim.experiment.outcome import outcome
from mlpsim.experiment.prediction.answers import answer, inverted, scores_test_examples
from mlpsim.experiment.prediction.example_arrays import examples_from
from mlpsim.experiment.prediction.example_files import read_examples, unused_settings
from mlpsim.experiment.prediction.model import Model
from mlpsim.experiment.prediction.prediction import Prediction
from mlpsim.experiment.project import Project
from mlpsim.learning.state import Losses, Scores
from mlpsim.network.activations import Floats
from mlpsim.storage import model_file, pytorch_file
from mlpsim.storage.exporters import FORMATS, export_model
from mlpsim.storage.exporters.results import write_history, write_predictions
from mlpsim.storage.projects.project_file import open_project, save_project
from mlpsim.storage.pytorch_file import Activations
from mlpsim.storage.replacing import check_export_path, project_to_save

_HOW_TO_INVERT = "To swap light and dark, add --invert to the command, or invert=True in Python."
_NONE_IS_HELD_OUT = (
    "The network's file does not record the examples that it learned from, so none is held out. "
    "If it has seen none of these, add --unseen to the command, or unseen=True in Python."
)
_RESULT_WRITERS = {"history": write_history, "predictions": write_predictions}


class Result:
    """A trained network with its data, settings and history, as `train` and `load` return it.

    One loaded from a model file has only `weights`, `predict`, `export` and `with_data`.
    """

    def __init__(self, content: Project | Model, opened_from: Path | None = None) -> None:
        self._content, self._opened_from = content, opened_from

    def __repr__(self) -> str:
        if isinstance(self._content, Model):
            return f"<Result: a model with {self._content.network.weight_count:,} weights>"
        return f"<Result: {self.shape} at epoch {self._content.run.state.epoch:,}>"

    def _repr_html_(self) -> str | None:
        """Return what a notebook shows: the scores, the curve and the weights. The test set stays sealed."""
        if isinstance(self._content, Model):
            return None
        scores = []
        for split in ("train", "validation"):
            if score := self._content.run.score(split):
                figure = (
                    f"RMSE {score.rmse:.4g}" if score.accuracy is None else f"accuracy {score.accuracy:.1%}"
                )
                scores.append(f"{'Training' if split == 'train' else 'Validation'} {figure}.")
        return summary_html(self._content, [f"{self.shape}. {self.message}", " ".join(scores)])

    @property
    def _project(self) -> Project:
        if isinstance(self._content, Model):
            raise InputError(
                "A model file holds only the network, without data, scores or history. "
                "Those are in a .mlpsim project, which `mlpsim import` or `with_data` makes of a model."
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
        names = Scores._fields if history.losses is None else (*Scores._fields, *Losses._fields)
        curves = {name: history.curve(name).copy() for name in names}
        return {"epoch": history.epochs.copy(), **curves}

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
        """The network's shape in words, such as "2-5-1 network"."""
        return shape_text(self._project.run)

    def score(self, split: str = "validation") -> dict[str, Any] | None:
        """Return `examples`, `error`, `rmse` and `accuracy`, or None. A test score counts as a look."""
        if split not in SPLITS:
            raise unknown_name("split", split, SPLITS)
        score = self._project.run.score(split)
        if score and split == "test":
            self._content = self._project.with_another_look()
        return score._asdict() if score else None

    def class_scores(
        self, split: str = "validation", *, positive: object = None, threshold: float | None = None
    ) -> dict[str, Any] | None:
        """Return precision, recall and F1 by class, or None without such examples. A test score is a look.

        For two classes it has the areas under the curves too, and takes the `positive` class and a
        `threshold` for its output.
        """
        problem = self._project.run.problem
        if split not in SPLITS:
            raise unknown_name("split", split, SPLITS)
        if not problem.coding.classes:
            raise InputError("Precision and recall need classes, and this network predicts a number.")
        if threshold is not None and (len(problem.coding.classes) != 2 or not np.isfinite(threshold)):
            raise InputError("A threshold must be a finite number, and needs two classes.")
        evaluation = self._evaluations([split], positive, threshold).get(split)
        if evaluation and split == "test":
            self._content = self._project.with_another_look()
        return evaluation.class_scores.summary() if evaluation else None

    def _evaluations(
        self, splits: Sequence[str], positive: object, threshold: float | None = None
    ) -> dict[str, Evaluation]:
        """Return what the kept weights make of each of these splits that has examples."""
        run, name = self._project.run, "" if positive is None else str(positive)
        check_positive_class(run.problem, name)
        return {
            split: Evaluation(run, run.keeps_best, split, name, threshold)
            for split in splits
            if len(run.problem.parts[split])
        }

    def summary(self, test: bool = False, *, positive: object = None) -> dict[str, Any]:
        """Return what `mlpsim train --json` prints. The test score is None unless it is asked for."""
        run = self._project.run
        sizes, members = layer_sizes(run), member_count(run)
        highest = run.history.highest_accuracy("validation")
        evaluations = self._evaluations([split for split in SPLITS if test or split != "test"], positive)
        losses = {split: each.loss for split, each in evaluations.items()}
        class_scores = None
        if run.problem.coding.classes:
            class_scores = dict.fromkeys(SPLITS) | {
                split: each.class_scores.summary() for split, each in evaluations.items()
            }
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
            "train": self.score("train"),
            "validation": self.score("validation"),
            "test": self.score("test") if test else None,
            "loss": {"name": run.loss_name, **dict.fromkeys(SPLITS), **losses},
            "class_scores": class_scores,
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
        elif names_project(data):
            raise InputError(f"{os.fspath(data)} is a project. Give the examples to answer in its place.")
        else:
            examples = read_examples(model, data, settings, no_report)
        prediction = answer(inverted(examples) if invert else examples)
        if any(prediction.looks_inverted):
            advice = "Try it without inverting." if invert else _HOW_TO_INVERT
            prediction = replace(prediction, notes=[f"{prediction.notes[0]} {advice}", *prediction.notes[1:]])
        if isinstance(self._content, Project) and scores_test_examples(self._content.run, prediction):
            self._content = self._content.with_another_look()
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
        progress: Report | None = None,
    ) -> "Result":
        """Return a new result without `fraction` of the original weights, or as many as it can spare.

        `by` is `auto` (the less harmful of `obd` and `magnitude`), `obd`, `obs`, `magnitude` or `random`.
        `epochs` is the length of each retraining.
        `progress` is called with the share of the work that is done.
        """
        project = self._project
        if fraction is None and not retrain:
            raise InputError("Without retraining, give the fraction of the weights to remove, such as 0.6.")
        if epochs is not None and epochs < 1:
            raise InputError(f"Each retraining needs at least one epoch, not {epochs}.")
        run = pruning.pruned(project.run, by.lower(), fraction, retrain, epochs, progress or no_report)
        return Result(project.continued_with(run), self._opened_from)

    def figure(
        self,
        view: str,
        *,
        size: str | tuple[int, int] | None = None,
        text_size: int | None = None,
        **options: Any,
    ) -> ViewFigure:
        """Draw one of `mlpsim list views`, with options such as `log_scale=True`. It needs no display."""
        return ViewFigure(workspace_for_figures(self._project, options), view, figure_size(size, text_size))

    def show(self) -> None:
        """Open the window on this run, and return when it is closed. The result itself stays as it is."""
        show_project(self._project)

    def with_data(self, data: Data, *, unseen: bool = False, **settings: Any) -> "Result":
        """Return the network as a run at epoch 0 on this data, to be scored, pruned, shown or saved.

        No example that it may have learned from is held out. A file from PyTorch does not name those,
        so all count as training examples, unless `unseen` says that it has met none of them.
        """
        model = self._model
        run = imported_run(model, project_for(data, None, settings).run, data_is_new=unseen)
        if not (unseen or model.provenance.seen.complete or len(run.problem.parts["test"])):
            warnings.warn(_NONE_IS_HELD_OUT, stacklevel=2)
        for note in filter(None, [*run.problem.notes, warning_if_it_fits_poorly(model, run)]):
            warnings.warn(note, stacklevel=2)
        return Result(Project(run))

    def save(self, path: Source, *, force: bool = False) -> None:
        """Write the project. One that is there already has its runs kept, or else needs `force`."""
        save_project(project_to_save(Path(path), self._project, self._opened_from, force), Path(path))

    def export(self, path: Source, what: str = "weights", *, force: bool = False) -> None:
        """Write the weights in the format that the suffix names, or `history` or `predictions` as CSV."""
        check_export_path(Path(path), force)
        if what == "weights":
            export_model(self._model, Path(path))
        elif what in _RESULT_WRITERS:
            _RESULT_WRITERS[what](self._project.run, Path(path))
        else:
            raise unknown_name("export", what, ["weights", *_RESULT_WRITERS])


def load(path: Source, *, activations: Activations | None = None) -> Result:
    """Open a saved project, or a model: `.npz`, `.json`, `.safetensors`, or a `.net` from CMU's facetrain.

    A `.safetensors` file from PyTorch needs its `activations`, such as "relu,softmax".
    """
    path = Path(path)
    if activations is not None and path.suffix.lower() != pytorch_file.SUFFIX:
        raise InputError(
            f"Only a {pytorch_file.SUFFIX} file needs activations, so leave them out for {path.name}."
        )
    if path.suffix.lower() in model_file.SUFFIXES:
        return Result(model_file.open_model(path, activations))
    if path.suffix.lower() in FORMATS:
        raise InputError(
            f"{path} cannot be opened as a network. Give a .mlpsim project, "
            f"or a model that ends in one of {', '.join(model_file.SUFFIXES)}."
        )
    return Result(open_project(path), path.absolute())
