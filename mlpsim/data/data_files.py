"""Records the files that examples were read from, so that mlpsim never writes over one of them.

Reading data and opening a project both call `protect`, and every writer passes `refuse_data_file` on its way
through `storage.atomic`. A file stays protected until the program ends, since Undo may bring its data back.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from mlpsim.errors import InputError

_FINGERPRINTED_BYTES = 2**16


class DataFile(NamedTuple):
    path: str
    fingerprint: int | None  # None for a folder, and for a file that could not be read


@dataclass(frozen=True)
class DataFiles:
    """This lists what a dataset was read from. Pictures may be many, so only their fingerprints are kept."""

    named: tuple[DataFile, ...] = ()
    pictures: frozenset[int] = frozenset()

    @classmethod
    def at(cls, paths: Iterable[Path]) -> "DataFiles":
        named, pictures = [], set()
        for path in dict.fromkeys(paths):
            found = fingerprint(path)
            if found is not None and _is_named_as_picture(path):
                pictures.add(found)
            else:
                named.append(DataFile(os.path.realpath(path), found))
        return cls(tuple(dict.fromkeys(named)), frozenset(pictures))

    def joined_with(self, other: "DataFiles") -> "DataFiles":
        return DataFiles(tuple(dict.fromkeys(self.named + other.named)), self.pictures | other.pictures)


# The readers add each file that they open to this list, while `recording_reads` lasts.
files_being_read: ContextVar[list[Path] | None] = ContextVar("files_being_read", default=None)
_protected_paths: set[str] = set()
_protected_fingerprints: set[int] = set()
_names_of_missing_files: set[str] = set()


@contextmanager
def recording_reads() -> Iterator[list[Path]]:
    paths: list[Path] = []
    token = files_being_read.set(paths)
    try:
        yield paths
    finally:
        files_being_read.reset(token)


def exists(path: str | Path) -> bool:
    """Return whether something is there. Unlike `Path.exists`, this is false inside a locked folder."""
    return os.access(path, os.F_OK)


def fingerprint(path: Path) -> int | None:
    """Return a hash of a file's size and first bytes, by which it is known under any name, in any place."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as stream:
                content = b"%d " % path.stat().st_size + stream.read(_FINGERPRINTED_BYTES)
            return int.from_bytes(hashlib.blake2b(content, digest_size=6).digest(), "big")
    return None


def protect(files: DataFiles) -> None:
    """Keep these files from being replaced. One that is not where it was is known by its name as well."""
    _protected_fingerprints.update(files.pictures)
    for file in files.named:
        _protected_paths.add(file.path)
        if file.fingerprint is not None:
            _protected_fingerprints.add(file.fingerprint)
        if not exists(file.path):
            _names_of_missing_files.add(Path(file.path).name.casefold())


def refuse_data_file(path: Path) -> None:
    """Raise InputError if writing to `path` would replace a protected file."""
    if exists(path) and path.is_file() and _is_protected(path.resolve()):
        raise InputError(
            f"{path} holds data that examples were read from, and mlpsim never writes over that. "
            "Choose another name."
        )


def _is_protected(path: Path) -> bool:
    if fingerprint(path) in _protected_fingerprints or path.name.casefold() in _names_of_missing_files:
        return True
    places = [path, *path.parents] if _is_named_as_picture(path) else [path]
    for protected in list(_protected_paths):  # copied, since another thread may be reading data
        with suppress(OSError, ValueError):
            if any(place.samefile(protected) for place in places):
                return True
    return False


def _is_named_as_picture(path: Path) -> bool:
    return path.suffix.lower() in Image.registered_extensions()
