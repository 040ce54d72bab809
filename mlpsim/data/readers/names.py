"""Interprets the names of files and folders."""

import re
import unicodedata
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from mlpsim.data.readers.file_formats import image_extensions

UNLABELED = 3  # the place of a folder of images that are only there to be answered

_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}
_SMALL_LETTER = r"[^\W\d_A-Z]"  # any letter but A to Z, so that an accent does not end a word
# TrainImages has two words, and test1 has one.
_WORD = re.compile(rf"[A-Z]?{_SMALL_LETTER}+|[A-Z]+(?!{_SMALL_LETTER})")
_FILLER = r"(?:set|data|dataset|image|img|photo|picture|pic|file|folder|split|label|list|single)s?"
_SPLIT = re.compile(
    r"(?:(train|training)|(val|valid|validate|validation|dev)|(test|testing|eval|evaluation|holdout)"
    rf"|(pred|predict|predictions?|inference|unlabell?ed))(?:{_FILLER})?"
)


class SplitName(NamedTuple):
    """This describes a name that mentions a split, such as `seg_train`."""

    place: int
    rest: str  # its other words, without numbers and words such as "set" or "images"
    subject: str  # what it says apart from the split, as it is spelled: `Ann-Marie 2` in `Ann-Marie 2_train`


def composed(name: str) -> str:
    """Return the name in NFC. macOS stores an accent apart from its letter, and editors do not."""
    return unicodedata.normalize("NFC", name)


def plain(name: str) -> str:
    """Return the form in which two names are compared."""
    return composed(name).casefold()


def unpadded(name: str) -> str:
    """Remove a number's leading zeros, since spreadsheets turn 007 into 7."""
    return (name.lstrip("0") or "0") if name.isdecimal() else name


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def is_label_file(path: PurePosixPath) -> bool:
    return path.name.lower() == "labels.csv"


def image_stem(name: str) -> str:
    """Remove the extension if it is an image's. In subject01.happy, the end is a label."""
    stem, dot, end = name.rpartition(".")
    return stem if stem and (dot + end).lower() in image_extensions() else name


def has_image_extension(name: str) -> bool:
    return image_stem(name) != name


def is_filler(name: str) -> bool:
    """Return whether the name is a word such as "images", which says nothing of what it names."""
    return bool(re.fullmatch(_FILLER, name.lower()))


@lru_cache(maxsize=4096)
def split_mentioned(name: str) -> SplitName | None:
    """Return the split that a whole word of the name stands for, unless there is none or several."""
    name = composed(name)
    places, rest, about_the_split = set(), [], []
    for word in _WORD.findall(name):
        match = _SPLIT.fullmatch(word.lower())
        if match and match.lastindex:
            places.add(match.lastindex - 1)
        if match or is_filler(word):
            about_the_split.append(word)
        else:
            rest.append(word)
    if len(places) != 1:
        return None
    marked = _WORD.sub(lambda word: "/" if word[0] in about_the_split else word[0], name)
    pieces = re.split(r"[-_. (\[]*/[-_. \d)\]]*", marked)  # with the separators and the split's number
    return SplitName(places.pop(), " ".join(rest), " ".join(filter(_WORD.search, pieces)))


def split_called(name: str) -> int | None:
    """Return the place in SPLITS of a name that says nothing else, such as `valid` or `Training Set`."""
    mention = split_mentioned(name)
    if mention is None or mention.rest or mention.place == UNLABELED:
        return None
    return mention.place


def split_of(path: PurePosixPath) -> int | None:
    """Return the split of the innermost folder on the path that is called after one."""
    places = map(split_called, reversed(path.parts[:-1]))
    return next((place for place in places if place is not None), None)
