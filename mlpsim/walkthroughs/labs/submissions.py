"""Finds the pages in a folder or zip that a learning platform has exported, and whose they are."""

import codecs
import io
import os
import quopri
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from mlpsim.data.readers.file import File, Unreadable, on_disk, unreadable
from mlpsim.data.readers.names import is_clutter
from mlpsim.errors import InputError

MOST_PAGE_BYTES = 2**26
_MOST_INNER_ZIP_BYTES = 2**28
# These limits hold for each zip among the submissions, together with the zips inside it.
_MOST_UNPACKED_BYTES, _MOST_FILES, _MOST_DEPTH = 2**30, 5000, 3
_WEB_ARCHIVES = (".mht", ".mhtml")
_PAGES = (".html", ".htm", ".xhtml", ".webarchive", *_WEB_ARCHIVES)
_PLATFORM_NAMES = (
    re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_"),  # Moodle
    re.compile(r".+?_(?P<name>[^_]+)_attempt_(?P<attempt>\d{4}(-\d\d){5})"),  # Blackboard
    re.compile(r"(?P<name>[^\W\d_][^_ ]*)_(LATE_|late_)?(?P<number>\d{3,})_\d{3,}_"),  # Canvas
    re.compile(r"(?P<number>\d+)-\d+ - (?P<name>.+?) ?- "),  # Brightspace
)


class Submitter(NamedTuple):
    """This is what a platform's name for a file says. The student cannot change it."""

    name: str = ""
    attempt: str = ""  # a time, which sorts as text


@dataclass(frozen=True)
class SubmittedFile:
    path: PurePosixPath  # within the folder or zip
    page: bytes | None = None  # None for a file that is no web page, or that cannot be read
    fault: str = ""  # why it cannot be read

    @property
    def submitter(self) -> Submitter:
        for part in self.path.parts:
            for pattern in _PLATFORM_NAMES:
                if found := pattern.match(unicodedata.normalize("NFC", part)):
                    fields = found.groupdict()
                    name = f"{fields['name']} ({fields['number']})" if "number" in fields else fields["name"]
                    return Submitter(name, fields.get("attempt", ""))
        return Submitter()


@dataclass
class _Allowance:
    """Counts down what may still be unpacked from one zip."""

    size: int = _MOST_UNPACKED_BYTES
    files: int = _MOST_FILES

    def take(self, entries: list[zipfile.ZipInfo]) -> None:
        self.size -= sum(entry.file_size for entry in entries)
        self.files -= len(entries)
        if self.size < 0 or self.files < 0:
            raise Unreadable("it unpacks to more than the limit")


def submitted_files(source: Path) -> Iterator[SubmittedFile]:
    """Yield each file in a folder or zip and in the zips inside it, reading one page at a time."""
    if source.is_dir():
        for file in _files_in_folder(source):
            yield from _contents(file, _Allowance(), depth=0)
    elif not source.exists():
        raise InputError(f"There is no folder or zip called '{source}'.")
    elif source.suffix.lower() != ".zip":
        yield from _contents(on_disk(source), _Allowance(), depth=0)
    else:
        try:
            with on_disk(source).open() as stream, zipfile.ZipFile(stream) as zipped:
                for file in _files_in_zip(zipped, PurePosixPath()):
                    yield from _contents(file, _Allowance(), depth=0)
        except Unreadable as error:
            raise InputError(f"{source} cannot be read: {error}.") from error


def _files_in_folder(folder: Path) -> Iterator[File]:
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if not is_clutter(name))
        for path in (Path(parent, name) for name in sorted(names) if not is_clutter(name)):
            inside = PurePosixPath(path.relative_to(folder).as_posix())
            yield unreadable(inside, "it is a link") if path.is_symlink() else on_disk(path, inside)


def _files_in_zip(zipped: zipfile.ZipFile, place: PurePosixPath) -> Iterator[File]:
    for entry in sorted(zipped.infolist(), key=lambda entry: entry.filename):
        parts = [part for part in re.split(r"[/\\]", entry.filename) if part not in ("", ".", "..")]
        if not parts or entry.is_dir() or any(map(is_clutter, parts)):
            continue
        if entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # Others unpack without bound.
            yield File(place.joinpath(*parts), partial(zipped.open, entry))
        else:
            yield unreadable(place.joinpath(*parts), "it is compressed in an unusual way")


def _contents(file: File, allowance: _Allowance, depth: int) -> Iterator[SubmittedFile]:
    suffix = file.path.suffix.lower()
    try:
        if suffix in _PAGES:
            yield SubmittedFile(file.path, _as_saved_by_mlpsim(_read(file, MOST_PAGE_BYTES), suffix))
        elif suffix != ".zip":
            yield SubmittedFile(file.path)
        elif depth == _MOST_DEPTH:
            raise Unreadable("it lies inside too many other zips")
        else:
            in_memory = File(file.path, partial(io.BytesIO, _read(file, _MOST_INNER_ZIP_BYTES)))
            with in_memory.open() as stream, zipfile.ZipFile(stream) as zipped:
                allowance.take(zipped.infolist())
                for inner in _files_in_zip(zipped, file.path):
                    yield from _contents(inner, allowance, depth + 1)
    except Unreadable as error:
        yield SubmittedFile(file.path, fault=str(error))


def _read(file: File, most_bytes: int) -> bytes:
    content = file.read(most_bytes + 1)
    if len(content) > most_bytes:
        raise Unreadable(f"it is larger than the limit of {most_bytes >> 20} MB")
    return content


def _as_saved_by_mlpsim(content: bytes, suffix: str) -> bytes:
    """Return the page in UTF-8, if a browser has saved it as a web archive or an editor as UTF-16."""
    if suffix in _WEB_ARCHIVES:
        return quopri.decodestring(content)
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace").encode()
    return content
