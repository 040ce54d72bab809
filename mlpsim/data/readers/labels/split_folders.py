"""Tells which folders of a source are its splits, and which are its classes."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import PurePosixPath

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import TRAIN, VALIDATION
from mlpsim.data.readers.labels.from_names import DATE
from mlpsim.data.readers.names import UNLABELED, is_filler, plain, split_called, split_mentioned

OUTSIDE = -1  # the split of an image that lies beside the split folders

Folders = tuple[str, ...]  # the folders on the path to an image, from the outermost

_MONTH = (
    r"(?:0?[1-9]|1[0-2]|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)"
)
# Cameras, phones and Google Takeout sort photos into these by their age, and experiments by their fold.
_AUTOMATIC_FOLDER = re.compile(
    rf"{DATE}|photos from \d{{4}}|\d{{3}}_?(apple|andro|canon|fuji|gopro|media|msdcf|nikon|olymp|pana)"
    rf"|(?:19|20)\d\d[-_. ]{_MONTH}|{_MONTH}[-_. ](?:19|20)\d\d|(?:fold|split|batch|session)[-_ ]?\d+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class FolderLayout:
    split: NDArray[np.int8] | None  # each image's place in SPLITS, UNLABELED or OUTSIDE
    classes: list[str]  # each image's class folder, or ""
    other_levels: dict[int, list[str]]  # each image's folder at the other depths, from 1, where they differ


def folder_layout(paths: Sequence[PurePosixPath], dates_asked: bool = False) -> FolderLayout:
    """Return what the folders say of each image. Folders of dates are classes only if `dates_asked`."""
    folders = [path.parts[:-1] for path in paths]
    depths = _split_depths(folders)
    if not any(_split_of_folder(own[depth]) == TRAIN for own, depth in depths.items()):
        folders = _with_implied_training_folder(folders)
        depths = _split_depths(folders)
    place_of = {own: _split_of_folder(own[depth]) for own, depth in depths.items()}
    split = np.array([place_of.get(own, OUTSIDE) for own in folders], np.int8)
    classes = _classes(folders, depths, split, keep_dates=False)
    if dates_asked and not _differ(classes):
        classes = _classes(folders, depths, split, keep_dates=True)
    other_levels = _other_levels(folders, depths, classes) if _differ(classes) else {}
    return FolderLayout(split if TRAIN in split and split.max() > TRAIN else None, classes, other_levels)


def _split_of_folder(name: str) -> int:
    mention = split_mentioned(name)
    return mention.place if mention else OUTSIDE


def _with_implied_training_folder(folders: list[Folders]) -> list[Folders]:
    """Put class folders into a folder `train`, if one such as `test` or `unlabeled` lies beside them."""
    paths = set(folders)
    levels = enumerate(zip_longest(*paths, fillvalue=""))
    depth, names = next(((depth, set(names) - {""}) for depth, names in levels if _differ(names)), (0, set()))
    held_out = set()
    for own in paths:
        mention = split_mentioned(own[depth]) if len(own) > depth else None
        if mention is None or mention.rest or mention.place == TRAIN:
            continue
        could_be_a_person = mention.place == VALIDATION and plain(own[depth]) in ("val", "dev")
        if not could_be_a_person or names.intersection(own[depth + 1 :]):
            held_out.add(own[depth])
    classes = names - held_out
    if not held_out or len(classes) < 2:
        return folders
    return [
        (*own[:depth], "train", *own[depth:]) if len(own) > depth and own[depth] in classes else own
        for own in folders
    ]


def _other_levels(
    folders: Sequence[Folders], depths: dict[Folders, int], classes: list[str]
) -> dict[int, list[str]]:
    """Return the levels of folders that group the images in another way than the classes and splits do."""
    without_splits = [
        [name for depth, name in enumerate(own) if depth != depths.get(own) and not split_mentioned(name)]
        for own in folders
    ]
    levels = {}
    for depth, names in enumerate(zip_longest(*without_splits, fillvalue=""), start=1):
        same_as_class = sum(name == own_class for name, own_class in zip(names, classes, strict=True))
        if _differ(names) and same_as_class < 0.75 * (len(names) - names.count("")):
            levels[depth] = list(names)
    return levels


def _split_depths(folders: Sequence[Folders]) -> dict[Folders, int]:
    """Return the depth of the split folder on each path that has one.

    It is the outermost, so the class `train` may be in the split `test`. There are none unless they hold most
    of the images or all class folders, since `train` and `test` could be two classes among many.
    """
    paths = set(folders)
    with_all_classes = _training_folders_with_all_classes(paths)
    splits = _split_folders(paths) | with_all_classes
    depths = {}
    for own in paths:
        found = [depth for depth, name in enumerate(own) if (depth, name) in splits]
        if found:
            depths[own] = found[0]
    inside = sum(own in depths for own in folders)
    return depths if with_all_classes or 2 * inside > len(folders) else {}


def _training_folders_with_all_classes(paths: set[Folders]) -> set[tuple[int, str]]:
    """Return the depth and name of `train`, if it has several subfolders and only other splits have any."""
    for depth, names in enumerate(zip_longest(*paths, fillvalue="")):
        if _differ(names):
            parents = Counter(own[depth] for own in paths if len(own) > depth + 1)
            training = {name for name, count in parents.items() if split_called(name) == TRAIN and count > 1}
            if all(map(split_mentioned, parents)):
                return {(depth, name) for name in training}
            break
    return set()


def _split_folders(paths: set[Folders]) -> set[tuple[int, str]]:
    """Return the depth and name of each folder that mentions a split and has a companion that does too.

    Companions are equally deep, and have the same other words (`seg_train`, `seg_test`) or a subfolder in
    common. So `train` and `test tube` are classes.
    """
    sharing: dict[tuple[int, str, str], set[str]] = defaultdict(set)
    for folders in paths:
        for depth, name in enumerate(folders):
            if mention := split_mentioned(name):
                sharing[depth, "words", plain(mention.rest)].add(name)
                if depth + 1 < len(folders) and not is_filler(folders[-1]):
                    sharing[depth, "subfolder", plain(folders[-1])].add(name)
    splits = {(depth, name) for (depth, _, _), names in sharing.items() if len(names) > 1 for name in names}
    split_depths = {depth for depth, _ in splits}
    for (depth, _, _), names in sharing.items():
        for name in names:
            mention = split_mentioned(name)
            if depth in split_depths and mention and (mention.place == UNLABELED or not mention.rest):
                splits.add((depth, name))
    return splits


def _classes(
    folders: Sequence[Folders], depths: dict[Folders, int], split: NDArray[np.int8], keep_dates: bool
) -> list[str]:
    """Return each image's class: a folder inside its split folder if those differ, and else one outside."""

    def without_dates(own: Folders) -> Folders:
        return tuple(name for name in own if keep_dates or not _AUTOMATIC_FOLDER.fullmatch(name))

    if not depths:
        return _class_folders([without_dates(own) for own in folders])
    inside = [""] * len(folders)
    outside: list[Folders] = [()] * len(folders)
    for place in set(split.tolist()) - {OUTSIDE}:
        rows = np.flatnonzero(split == place).tolist()
        below = [without_dates(folders[row][depths[folders[row]] + 1 :]) for row in rows]
        for row, name in zip(rows, _class_folders(below), strict=True):
            inside[row] = name
            outside[row] = without_dates(_around_split(folders[row], depths[folders[row]]))
    first_split = split[split != OUTSIDE].min()
    if _differ([inside[row] for row in np.flatnonzero(split == first_split)]):
        return inside
    around = _class_folders(outside)
    if _differ([around[row] for row in np.flatnonzero(split == first_split)]):
        return around
    return ["" if split_mentioned(name) else name for name in inside]


def _around_split(folders: Folders, depth: int) -> Folders:
    """Return the folders above the split folder, and the rest of its name: `cats_train` gives `cats`."""
    mention = split_mentioned(folders[depth])
    if mention and mention.rest:
        return (*folders[:depth], mention.subject)
    return folders[:depth]


def _class_folders(folders: Sequence[Folders]) -> list[str]:
    """Return each path's folder at the first depth where they differ. Archives often wrap them all in one."""
    levels = [list(names) for names in zip_longest(*folders, fillvalue="")]
    for depth, names in enumerate(levels):
        if _differ(names):
            is_deepest = depth + 1 == len(levels)
            return names if is_deepest else _without_second_copy(names, levels[depth + 1])
    return [own[-1] if own else "" for own in folders]


def _without_second_copy(classes: list[str], subfolders: list[str]) -> list[str]:
    """Replace a folder that holds all of its siblings again, as `flowers` may beside `daisy` and `rose`."""
    held: dict[str, set[str]] = defaultdict(set)
    for name, subfolder in zip(classes, subfolders, strict=True):
        held[name].add(subfolder)
    siblings = held.keys() - {""}
    copies = [name for name in siblings if len(held[name]) > 1 and held[name] == siblings - {name}]
    if len(copies) != 1:
        return classes
    return [below if name == copies[0] else name for name, below in zip(classes, subfolders, strict=True)]


def _differ(names: Sequence[str]) -> bool:
    return len(set(names) - {""}) > 1
