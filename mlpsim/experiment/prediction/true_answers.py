"""Finds the true answers among the labels of new examples, and puts them in a trained network's terms."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.coding import as_numbers, is_versus
from mlpsim.data.readers.labels.from_names import labels_in_names
from mlpsim.data.readers.labels.from_paths import is_from_file_names, is_from_folders
from mlpsim.data.readers.names import image_stem, plain
from mlpsim.data.spelling import places_among
from mlpsim.data.tables.columns import first_few
from mlpsim.data.tables.table import as_floats, as_text
from mlpsim.data.words import counted
from mlpsim.experiment.prediction.model import Model
from mlpsim.experiment.prediction.prediction import TrueAnswer
from mlpsim.experiment.prediction.seen_examples import name_fingerprints

Labels = Mapping[str, NDArray[Any]]

_CLASS_IN_NAME = "class in the file name"
_GENERAL_NAMES = ("label", "y")  # which array files give to whatever their target is
UNKNOWN = -1
_WORD = re.compile(r"[^\W_]+")


class Truth(NamedTuple):
    answers: list[TrueAnswer]
    correct: list[bool | None]
    source: str
    notes: list[str]

    @classmethod
    def lacking(cls, count: int, notes: Sequence[str] = ()) -> "Truth":
        return cls([None] * count, [None] * count, "", list(notes))


def truth_for(model: Model, labels: Labels, inputs: NDArray[Any], outputs: NDArray[Any]) -> Truth:
    """Return the true answers that `labels` hold for the model, and whether its outputs agree with them."""
    if model.numbered:  # its outputs stand for no known class
        return Truth.lacking(len(outputs))
    if model.coding.reconstructs:
        return Truth(list(model.scaling.filled(inputs)), [None] * len(inputs), "the pictures themselves", [])
    if model.coding.classes:
        return _true_classes(model, labels, model.coding.answers(outputs))
    return _true_numbers(model, labels, len(outputs))


def class_places(model: Model, values: NDArray[Any]) -> NDArray[np.int64]:
    """Return each value's place among the model's classes, or UNKNOWN, matching them as training did."""
    exact = any(column.kind == "target" and column.spelling == "exact" for column in model.schema)
    return places_among(model.coding.classes, values, "exact" if exact else "loose")


def label_in_file_names(model: Model, names: Iterable[str]) -> dict[str, NDArray[Any]]:
    """Return as a label the class that each file's name holds, as `cat_01.png` does."""
    target, names = model.coding.target, [PurePosixPath(name).name for name in names]
    if is_from_file_names(target):  # the network learned from this very part of the names
        return {target: np.array(labels_in_names(names, {target}).get(target, [""] * len(names)), str)}
    classes = {_words(name): name for name in model.coding.classes if not name.isdecimal()}
    found = []
    for words in (_words(image_stem(name)) for name in names):
        named = [name for own, name in classes.items() if own in words]
        found.append(named[0] if len(named) == 1 else "")
    return {_CLASS_IN_NAME: np.array(found, str)}


def _words(name: str) -> str:
    """Return the name with a space before and after each word, so that only whole words are found in it."""
    return f" {' '.join(_WORD.findall(plain(name)))} "


def _true_numbers(model: Model, labels: Labels, count: int) -> Truth:
    coding = model.coding
    name = _own_label(model, labels) or next((name for name in _GENERAL_NAMES if name in labels), None)
    if name is None:
        return Truth.lacking(count)
    numbers = as_floats(labels[name].ravel()).reshape(count, -1)
    if numbers.shape[1] != len(coding.output_names):
        return Truth.lacking(count)
    answers: list[TrueAnswer] = [None] * count
    for row in np.flatnonzero(np.isfinite(numbers).all(axis=1)):
        answers[row] = tuple(numbers[row].tolist()) if coding.numbers else float(numbers[row, 0])
    return Truth(answers, [None] * count, _described(name), [])


def _true_classes(model: Model, labels: Labels, said: NDArray[np.int64]) -> Truth:
    coding, texts = model.coding, {name: as_text(each) for name, each in labels.items() if each.ndim == 1}
    name = _label_with_classes(model, texts)
    if name is None:
        return Truth.lacking(len(said), _notes_on_unused_label(model, texts))
    values = texts[name]
    labeled, places = values != "", class_places(model, values)
    if is_versus(coding.classes):
        places = np.where(places == UNKNOWN, 0, places)
    right = coding.are_right(said, places) & (places != UNKNOWN)
    answers: list[TrueAnswer] = [None] * len(said)
    correct: list[bool | None] = [None] * len(said)
    for row in np.flatnonzero(labeled):
        answers[row] = str(values[row]) if places[row] == UNKNOWN else coding.classes[places[row]]
        correct[row] = bool(right[row])
    notes = []
    if (unknown := labeled & (places == UNKNOWN)).any():
        notes.append(
            f"The network does not know {first_few(np.unique(values[unknown]).tolist())}, which makes "
            f"{counted(int(unknown.sum()), 'mistake')}. On its own classes the accuracy is "
            f"{right[labeled & ~unknown].mean():.1%}."
        )
    return Truth(answers, correct, _described(name), notes)


def _label_with_classes(model: Model, labels: Labels) -> str | None:
    """Return the label that the network learned if it holds any of its classes, or else one that does."""
    own = _own_label(model, labels)
    if own and are_known_classes(model, labels[own]).any():
        return own
    if own and is_versus(model.coding.classes) and not _comes_from_paths(own):
        return own
    counts = {}
    for name, values in labels.items():
        count = int(are_known_classes(model, values).sum())
        if _may_stand_for_target(model, name) and 2 * count > np.count_nonzero(values != ""):
            counts[name] = count
    return max(counts, key=lambda name: counts[name], default=None)


def _may_stand_for_target(model: Model, name: str) -> bool:
    """Return False for a label that is about something else, even if its values are the same."""
    if is_from_file_names(name):  # numbers in the files' names mostly count the files
        return as_numbers(np.array(model.coding.classes)) is None
    return any(_comes_from_paths(each) or each in _GENERAL_NAMES for each in (name, model.coding.target))


def are_known_classes(model: Model, values: NDArray[np.str_]) -> NDArray[np.bool_]:
    """Return which values are classes of the training data, including those that `versus` merged."""
    if not is_versus(model.coding.classes):
        return np.asarray(class_places(model, values) != UNKNOWN)
    distinct, places = np.unique(values, return_inverse=True)
    fingerprints = name_fingerprints(plain(text.strip()) for text in distinct.tolist())
    merged = np.isin(fingerprints, model.provenance.label_values)
    return np.asarray((merged | (class_places(model, distinct) != UNKNOWN))[places])


def _notes_on_unused_label(model: Model, labels: Labels) -> list[str]:
    own = _own_label(model, labels)
    if own is None:
        return []
    values = np.unique(labels[own][labels[own] != ""]).tolist()
    if len(values) < (2 if _comes_from_paths(own) else 1):  # one folder's name is seldom meant as a label
        return []
    return [
        f"There is no accuracy, since the network knows none of the classes in {_described(own)}: "
        f"{first_few(values)}. It answers {first_few(model.coding.classes, 8)}."
    ]


def _own_label(model: Model, labels: Labels) -> str | None:
    return next((name for name in labels if plain(name) == plain(model.coding.target)), None)


def _comes_from_paths(name: str) -> bool:
    return name == _CLASS_IN_NAME or is_from_folders(name) or is_from_file_names(name)


def _described(name: str) -> str:
    if is_from_folders(name):
        return "the folders' names"
    return "the files' names" if _comes_from_paths(name) else f"the label '{name}'"
