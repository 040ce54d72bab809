"""Finds the labels that the images' paths give, and which of them are worth offering as a target."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import varies
from mlpsim.data.readers import cmu
from mlpsim.data.readers.labels.from_names import FIELD, WHOLE_NAME, is_generic, labels_in_names
from mlpsim.data.readers.names import plain
from mlpsim.data.settings import DataSettings
from mlpsim.data.tables.columns import first_few
from mlpsim.data.tables.table import as_floats

Labels = dict[str, NDArray[Any]]  # text, with "" where unknown

FOLDER = "folder"
_FOLDER_LEVEL = re.compile(rf"{FOLDER} \d+")


def asked_labels(settings: DataSettings) -> set[str]:
    """Return the labels that the user has named, which are offered whatever they look like."""
    return {plain(name.strip()) for name in (settings.target, settings.group_by) if name}


def path_labels(
    paths: Sequence[PurePosixPath], class_folders: Sequence[str], asked: Collection[str]
) -> Labels:
    """Return every label in the paths. `likely_targets` picks among them once all splits are joined."""
    faces = [cmu.face_name(path.name) for path in paths]
    named_as_cmu = 2 * sum(face is not None for face in faces) > len(faces)
    labels: dict[str, Sequence[str]] = {}
    if named_as_cmu:
        labels = {label: [face.labels[label] if face else "" for face in faces] for label in cmu.LABELS}
    if any(class_folders):
        labels[FOLDER] = class_folders
    if not named_as_cmu:
        labels |= labels_in_names([path.name for path in paths], asked)
    return {name: np.array(values) for name, values in labels.items()}


def level_labels(levels: Mapping[int, Sequence[str]]) -> Labels:
    """Return a label such as `folder 2` for each further level of folders that could be classes."""
    labels = {f"{FOLDER} {depth}": np.array(names) for depth, names in levels.items()}
    return {name: values for name, values in labels.items() if has_recurring_values(values)}


def level_notes(labels: Labels) -> list[str]:
    """Return a note if the default target is one of several levels of folders."""
    levels = [name for name in labels if _FOLDER_LEVEL.fullmatch(name)]
    if not levels or next(iter(labels)) != FOLDER:
        return []

    def described(label: str) -> str:
        return f"'{label}' ({first_few(sorted(set(labels[label].tolist()) - {''}), 3)})"

    return [
        f"The folders have several levels, and {described(FOLDER)} is taken for the classes. "
        f"To learn another, set the target to {' or '.join(map(described, levels))}."
    ]


def is_from_folders(label: str) -> bool:
    """Return whether the label is the class folder or another level of folders."""
    return label == FOLDER or bool(_FOLDER_LEVEL.fullmatch(label))


def is_from_file_names(label: str) -> bool:
    """Return whether the label is a file's name or a field of it."""
    return label == WHOLE_NAME or bool(FIELD.fullmatch(label))


def likely_targets(labels: Mapping[str, NDArray[Any]], asked: Collection[str]) -> Labels:
    """Leave out the parts of names that could be no target, and put a folder that all share last."""
    fields = [name for name in labels if FIELD.fullmatch(name)]
    usable = [name for name in fields if _could_be_classes(labels[name])]
    varying = [name for name in fields if varies(labels[name])]
    if varying and (last := varying[-1]) in usable:
        others = [labels[other] for other in (*fields, FOLDER) if other != last and other in labels]
        if _is_serial_number(labels[last], others):
            usable.remove(last)
    if WHOLE_NAME in labels and _is_one_name(labels[WHOLE_NAME], [labels[name] for name in usable]):
        usable.append(WHOLE_NAME)
    kept = [name for name in labels if not is_from_file_names(name) or name in usable or name in asked]
    kept.sort(key=lambda name: name == FOLDER and not varies(labels[name]))
    return {name: labels[name] for name in kept}


def with_training_target(held_out: Labels, training: Labels, asked: Collection[str]) -> Labels | None:
    """Return a split's labels with the one that training would learn, or None if its images are unlabeled.

    Training may have class folders where the split has the same classes in its file names or in a table.
    """
    offered = [name for name, values in likely_targets(training, asked).items() if varies(values)]
    if not offered:
        return held_out
    target = next((name for name in offered if plain(name) in asked), offered[0])
    classes, known = _distinct(training[target]), _distinct(held_out.get(target, np.array([], str)))
    if known & classes:
        return held_out
    for name, values in held_out.items():
        could_be_a_count = is_from_file_names(name) and are_whole_numbers(values)
        if varies(values) and _distinct(values) <= classes and not could_be_a_count:
            return held_out | {target: values}
    # One folder such as test/unknown is no class. Several are, even if they are spelled unlike training's.
    if not known or is_from_file_names(target) or (target == FOLDER and len(known) == 1):
        return None
    return held_out


def numbered_classes(labels: Mapping[str, NDArray[Any]]) -> tuple[str, ...]:
    """Return the labels from paths whose numbers stand for classes, however many there are."""
    found = []
    for name, values in labels.items():
        is_numbered_folder = is_from_folders(name) and are_whole_numbers(values)
        if is_numbered_folder or (is_from_file_names(name) and are_class_numbers(values)):
            found.append(name)
    return tuple(found)


def are_whole_numbers(values: NDArray[Any]) -> bool:
    return bool((as_floats(values[values != ""]) % 1 == 0).all())


def are_class_numbers(values: NDArray[Any]) -> bool:
    """Return whether the values recur, and count up from 0 or 1 without a gap, as ages seldom do."""
    known = values[values != ""]
    if not has_recurring_values(known) or not are_whole_numbers(known):
        return False
    numbers = np.unique(as_floats(known))
    return numbers[0] in (0, 1) and bool(numbers[-1] - numbers[0] + 1 == len(numbers))


def has_recurring_values(values: NDArray[Any]) -> bool:
    """Return whether most examples have a value, and those fall into classes."""
    known = values[values != ""]
    return 2 * len(known) > len(values) and 2 <= len(_distinct(known)) <= len(known) / 2


def _distinct(values: NDArray[Any]) -> set[str]:
    return {value.lower() for value in set(values.tolist())} - {""}


def _could_be_classes(values: NDArray[Any]) -> bool:
    return has_recurring_values(values) and not all(map(is_generic, _distinct(values)))


def _is_one_name(whole: NDArray[Any], fields: Sequence[NDArray[Any]]) -> bool:
    """Return whether the fields are the words of one name, as in Tony_Blair_01, and not labels of their own.

    Separate labels, as in cat_sad_01, occur in many more combinations than either has values.
    """
    if not _could_be_classes(whole):
        return False
    if not fields:
        return True
    names, counts = len(_distinct(whole)), [len(_distinct(field)) for field in fields]
    adds_something = names > counts[0] or counts[:2] == [names, names]
    return adds_something and any(0.75 * names <= count <= names for count in counts)


def _is_serial_number(field: NDArray[Any], others: Sequence[NDArray[Any]]) -> bool:
    """Return whether it only numbers the images that are otherwise named alike, as in cat_1, cat_2, dog_1."""
    distinct = np.unique(field[field != ""]).tolist()
    if not all(text.isdecimal() and len(text) < 10 for text in distinct):
        return False
    numbers = [int(text) for text in distinct]
    groups = len(set(zip(*(other.tolist() for other in others), strict=True)))
    return min(numbers) <= 1 and max(numbers) < 2 * len(numbers) and 2 * groups <= len(field)
