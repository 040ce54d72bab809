"""Which folders of a source are its splits, and which are its classes."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import PurePosixPath

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.readers.name_labels import DATE
from mlpsim.data.readers.names import TRAIN, UNLABELED, is_filler, plain, split_called, split_mentioned

OUTSIDE = -1  # the split of an image that lies beside the split folders

Folders = tuple[str, ...]  # the folders on the path to an image, from the outermost

# Cameras, phones and Google Takeout sort photos into these by their age.
_AUTOMATIC_FOLDER = re.compile(
    rf"{DATE}|photos from \d{{4}}|\d{{3}}_?(apple|andro|canon|fuji|gopro|media|msdcf|nikon|olymp|pana)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class FolderLayout:
    split: NDArray[np.int8] | None  # each image's place in SPLITS, UNLABELED or OUTSIDE
    classes: list[str]  # each image's class folder, or ""


def folder_layout(paths: Sequence[PurePosixPath], dates_asked: bool = False) -> FolderLayout:
    """Return what the folders say of each image. Folders of dates are classes only if `dates_asked`."""
    folders = [path.parts[:-1] for path in paths]
    depths = _split_depths(folders)
    place_of = {}
    for own, depth in depths.items():
        mention = split_mentioned(own[depth])
        assert mention
        place_of[own] = mention.place
    split = np.array([place_of.get(own, OUTSIDE) for own in folders], np.int8)
    classes = _classes(folders, depths, split, keep_dates=False)
    if dates_asked and not _differ(classes):
        classes = _classes(folders, depths, split, keep_dates=True)
    return FolderLayout(split if TRAIN in split and split.max() > TRAIN else None, classes)


def _split_depths(folders: Sequence[Folders]) -> dict[Folders, int]:
    """Return the depth of the split folder on each path that has one.

    It is the outermost, so the class `train` may be in the split `test`. There are none unless they hold most
    of the images or all class folders, since `train` and `test` could be two classes among many.
    """
    paths = set(folders)
    holders = _holders_of_all_classes(paths)
    splits = _split_folders(paths) | holders
    depths = {}
    for own in paths:
        found = [depth for depth, name in enumerate(own) if (depth, name) in splits]
        if found:
            depths[own] = found[0]
    inside = sum(own in depths for own in folders)
    return depths if holders or 2 * inside > len(folders) else {}


def _holders_of_all_classes(paths: set[Folders]) -> set[tuple[int, str]]:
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
    if _differ(around):
        return around
    return [name if not split_mentioned(name) else "" for name in inside]


def _around_split(folders: Folders, depth: int) -> Folders:
    """Return the folders above the split folder, and the rest of its name: `cats_train` gives `cats`."""
    mention = split_mentioned(folders[depth])
    if mention and mention.rest:
        return (*folders[:depth], mention.rest)
    return folders[:depth]


def _class_folders(folders: Sequence[Folders]) -> list[str]:
    """Return each path's folder at the first depth where they differ. Archives often wrap them all in one."""
    levels = [list(names) for names in zip_longest(*folders, fillvalue="")]
    for depth, names in enumerate(levels):
        if _differ(names):
            return _without_second_copy(names, levels[depth + 1]) if depth + 1 < len(levels) else names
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
