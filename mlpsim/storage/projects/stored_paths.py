"""Paths as a project file holds them: without the user's name and folders, yet leading to the data.

A path is stored relative to the project where that reveals nothing, and otherwise as the file's name. With
it goes a key, under which the full path is noted in the configuration folder of the user who saved it.
"""

import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any

from mlpsim.data.data_files import exists, fingerprint
from mlpsim.errors import InputError
from mlpsim.experiment.setup.new_run import PATH_KEYS
from mlpsim.storage import Document
from mlpsim.storage.atomic import replacing
from mlpsim.storage.folders import config_folder

_PATH_KEYS_UNDER: dict[str, tuple[str, ...]] = {"settings": PATH_KEYS, "named": ("path",)}
_PROSE_KEYS = ("notes", "skipped", "text")  # the last is a mark's
_FOLDERS_OF_FULL_PATH = re.compile(r"""(?<![^\s'"(])(?:[A-Za-z]:|\\)?[\\/](?:[^\s\\/][^\\/:\n]*[\\/])+""")


def with_private_paths(document: Document, folder: Path) -> Document:
    """Return the document as it is saved in `folder`."""

    @cache
    def stored(full: str) -> Document:
        return {"$path": _private_form(full, folder), "key": _note_location(Path(full))}

    return _with_each_path(document, lambda path: stored(path) if is_full_path(path) else path, hiding=True)


def with_full_paths(document: Document, folder: Path) -> Document:
    """Return the document that was read from `folder`, with each path leading to where its data is now."""
    named = document["data"].get("files", {"named": []})["named"]
    fingerprints = {str(file["path"]): file["fingerprint"] for file in named}

    def found(path: Any) -> Any:
        if isinstance(path, dict):
            places = [folder / path["$path"], *_noted_location(path["key"])]
            if "/" not in path["$path"]:  # it was not beside the project, where another may have its name
                places.reverse()
            return _likeliest_place(places, fingerprints.get(str(path)), folder / path["$path"])
        if is_full_path(path):
            return _likeliest_place([Path(path), folder / PureWindowsPath(path).name], None, Path(path))
        return path

    return _with_each_path(document, found)


def is_full_path(value: object) -> bool:
    """Return whether the value is an absolute path of any system, rather than the name of a built-in."""
    return isinstance(value, str) and bool(PureWindowsPath(value).anchor)


def without_folders(text: str) -> str:
    """Return the text with each absolute path in it cut down to the file's name."""
    return _FOLDERS_OF_FULL_PATH.sub("", text)


def _with_each_path(document: Document, convert: Callable[[Any], Any], hiding: bool = False) -> Document:
    """Return a copy with the paths converted. With `hiding`, those in notes lose their folders too."""

    def copy_of(value: Any, under: str, is_prose: bool) -> Any:
        if isinstance(value, str):
            return without_folders(value) if is_prose else value
        if isinstance(value, list | tuple):
            return [copy_of(each, under, is_prose) for each in value]
        if not isinstance(value, dict):
            return value
        path_keys = _PATH_KEYS_UNDER.get(under, ())
        if under == "changes" and value.get("key") in PATH_KEYS:
            path_keys = ("old", "new")
        return {
            key: convert(each) if key in path_keys else copy_of(each, key, hiding and key in _PROSE_KEYS)
            for key, each in value.items()
        }

    converted: Document = copy_of(document, "", False)
    return converted


def _private_form(full: str, folder: Path) -> str:
    """Return the path relative to `folder` if the two belong together, and otherwise the file's name."""
    path, home = Path(full), Path.home().resolve()
    shared = next((place for place in (folder, *folder.parents) if path.is_relative_to(place)), None)
    if shared is None:
        return PureWindowsPath(full).name
    below = path.relative_to(shared).parts
    most_steps_down = len(below) if shared == folder else 2  # as in ../data/mine.csv
    if len(shared.parts) <= 2 or home.is_relative_to(shared):  # /mnt or the home holds unrelated things
        most_steps_down = 1
    if len(below) > most_steps_down or home.name.casefold() in (name.casefold() for name in below[:-1]):
        return path.name
    steps_up = [".."] * len(folder.relative_to(shared).parts)
    return "/".join([*(steps_up or ["."]), *below])


def _note_location(path: Path) -> str | None:
    """Note where the data is, and return the key. Hashing its inode and time too keeps that unguessable."""
    try:
        status = path.stat()
        secret = b"%d %d " % (status.st_ino, status.st_mtime_ns) + os.fsencode(path)
        key = hashlib.blake2b(secret, digest_size=16).hexdigest()
        if not _note_for(key).exists():
            with replacing(_note_for(key), make_folder=True) as stream:
                stream.write(os.fsencode(path))
    except (OSError, InputError):  # the project is saved all the same
        return None
    return key


def _noted_location(key: str | None) -> list[Path]:
    if key is not None and re.fullmatch("[0-9a-f]{32}", key):
        with suppress(OSError):
            return [Path(os.fsdecode(_note_for(key).read_bytes()))]
    return []


def _note_for(key: str) -> Path:
    return config_folder() / "locations" / key


def _likeliest_place(places: list[Path], wanted: int | None, otherwise: Path) -> str:
    """Return the first place whose file is unchanged, or else the first that exists."""
    existing = [place for place in places if exists(place)]
    unchanged = [place for place in existing if wanted is not None and fingerprint(place) == wanted]
    if not existing:
        return os.path.normpath(otherwise)
    return os.path.realpath((unchanged or existing)[0])
