"""Lets a trained model answer new examples."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import TEST, Report, no_report
from mlpsim.data.readers.progress import in_steps
from mlpsim.data.tables.table import as_text
from mlpsim.errors import InputError
from mlpsim.experiment.prediction.example_files import NewExamples, read_examples
from mlpsim.experiment.prediction.model import Model
from mlpsim.experiment.prediction.prediction import Prediction
from mlpsim.experiment.prediction.seen_examples import TRAINED_ON, VALIDATED_ON, input_fingerprints
from mlpsim.experiment.prediction.true_answers import truth_for
from mlpsim.experiment.run import Run


def answer(examples: NewExamples) -> Prediction:
    """Return the answers, their score if the examples have labels, and notes on unusual pictures."""
    model, inputs = examples.model, examples.inputs
    outputs = model.outputs(inputs)
    truth = truth_for(model, examples.labels, inputs, outputs)
    notes, inverted = [*examples.notes, *truth.notes], np.zeros(len(inputs), np.bool_)
    if model.image_size and (pictures := model.provenance.pictures):
        unusual = pictures.unusual_pictures(inputs, model.image_size)
        notes, inverted = unusual.notes(examples.names) + notes, unusual.inverted
    seen, fingerprints = model.provenance.seen, _fingerprints(model, inputs)
    levels = np.maximum(
        seen.levels(fingerprints), seen.levels_after_rounding(fingerprints, inputs, model.scaling)
    )
    return Prediction(
        examples=examples.names,
        answers=model.answers(outputs),
        outputs=outputs,
        output_names=list(model.coding.output_names),
        inputs=inputs,
        true_answers=truth.answers,
        correct=truth.correct,
        trained_on=(levels == TRAINED_ON).tolist(),
        validated_on=(levels == VALIDATED_ON).tolist(),
        looks_inverted=inverted.tolist(),
        crop_doubts=[examples.crop_doubts.get(place, "") for place in range(len(inputs))],
        label_source=truth.source,
        notes=notes,
        reconstructs=model.coding.reconstructs,
    )


def read_all(model: Model, paths: Sequence[Path], report: Report = no_report) -> NewExamples:
    """Read several sources as one. One that cannot be read costs only a note, unless none can."""
    parts, failures = [], []
    for path, progress in in_steps(paths, report):
        try:
            part = read_examples(model, path, {}, progress)
        except InputError as error:
            failures.append(error)
            continue
        if len(paths) > 1:  # rows of different tables have the same numbers
            names = [f"{path.name} row {name}" if name.isdecimal() else name for name in part.names]
            part = replace(part, names=names)
        parts.append(part)
    if not parts:
        raise failures[0]
    label_names = dict.fromkeys(name for part in parts for name in part.labels)
    doubts = [part.crop_doubts.get(place, "") for part in parts for place in range(len(part.names))]
    return NewExamples(
        parts[0].model,
        [name for part in parts for name in part.names],
        np.concatenate([part.inputs for part in parts]),
        {name: _joined_label(name, parts) for name in label_names},
        list(dict.fromkeys([*map(str, failures), *(note for part in parts for note in part.notes)])),
        {place: doubt for place, doubt in enumerate(doubts) if doubt},
    )


def inverted(examples: NewExamples, chosen: Sequence[bool] | None = None) -> NewExamples:
    """Return the examples with light and dark swapped in the chosen pictures, or in all of them.

    Their levels are then brought to those of the training pictures, since paper is seldom pure white.
    """
    if not examples.model.image_size:
        raise InputError("This network does not take pictures, so there is nothing to invert.")
    width, height = examples.model.image_size
    pictures = examples.inputs.reshape(len(examples.inputs), height, width, -1)
    swapped = np.ones(pictures.shape, np.bool_)
    if chosen is not None:
        swapped &= np.array(chosen)[:, None, None, None]
    if examples.model.settings.get("fit") == "pad":
        swapped &= ~_padding(pictures)
    pictures = np.where(swapped, 1 - pictures, pictures)
    if summary := examples.model.provenance.pictures:
        for picture, own in zip(pictures, swapped, strict=True):
            if own.any():
                picture[own] = summary.with_training_levels(picture[own])
    return replace(examples, inputs=pictures.reshape(examples.inputs.shape))


def _padding(pictures: NDArray[Any]) -> NDArray[np.bool_]:
    """Return the black bars that fitting has added. They run along one side of a picture, never both."""
    rows, columns = (np.asarray(~pictures.any(axis=(axis, 3), keepdims=True)) for axis in (2, 1))
    on_one_side = rows.any(axis=1, keepdims=True) != columns.any(axis=2, keepdims=True)
    return np.asarray((rows | columns) & on_one_side)


def scores_test_examples(run: Run, prediction: Prediction) -> bool:
    """Return whether the prediction shows how the network does on any of the run's test examples."""
    problem, model = run.problem, run.model()
    if not prediction.labeled.any() or prediction.inputs.shape[1] != problem.dataset.inputs.shape[1]:
        return False
    own = _fingerprints(model, problem.dataset.inputs)
    testing = problem.split == TEST
    sealed = np.setdiff1d(own[testing], own[~testing])
    return bool(np.isin(_fingerprints(model, prediction.inputs[prediction.labeled]), sealed).any())


def _fingerprints(model: Model, inputs: NDArray[Any]) -> NDArray[np.uint64]:
    return input_fingerprints(inputs, model.scaling, pictures=model.image_size is not None)


def _joined_label(name: str, parts: Sequence[NewExamples]) -> NDArray[Any]:
    """Return a label's values in all the parts, as text with "" for the parts that lack it."""
    width = next(part.labels[name] for part in parts if name in part.labels).shape[1:]
    blocks = []
    for part in parts:
        values, shape = part.labels.get(name), (len(part.names), *width)
        fits = values is not None and values.shape == shape
        blocks.append(as_text(part.labels[name].ravel()).reshape(shape) if fits else np.full(shape, ""))
    return np.concatenate(blocks)
