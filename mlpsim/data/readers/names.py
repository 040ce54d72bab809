"""What the names of files and folders say."""

import re
import unicodedata
from functools import cache
from pathlib import PurePosixPath

from PIL import Image

LABEL_FILE = "labels.csv"
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}
_SPLIT = re.compile(r"(?:(train|training)|(val|valid|validation)|(test|testing))(?:[ _-]?(?:set|data))?")


def plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()  # macOS stores an accent apart from its letter


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def is_label_file(path: PurePosixPath) -> bool:
    return path.name.lower() == LABEL_FILE


def image_stem(name: str) -> str:
    """Without its extension, if that is an image's: in subject01.happy, the end is a label."""
    stem, dot, end = name.rpartition(".")
    return stem if stem and (dot + end).lower() in _image_extensions() else name


def split_called(name: str) -> int | None:
    """The place in SPLITS that a name such as `valid` stands for."""
    match = _SPLIT.fullmatch(name.lower())
    return match.lastindex - 1 if match and match.lastindex else None


def split_of(path: PurePosixPath) -> int | None:
    """The split named by the innermost such folder, so that a wrapper called `test` does no harm."""
    places = map(split_called, reversed(path.parts[:-1]))
    return next((place for place in places if place is not None), None)


@cache
def _image_extensions() -> frozenset[str]:
    return frozenset(end for end, kind in Image.registered_extensions().items() if kind in Image.OPEN) | {
        ".mpo"
    }
