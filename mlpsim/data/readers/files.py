"""The files in a folder or an archive, found without unpacking anything to disk."""

import errno
import io
import lzma
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import IO

from mlpsim.data.readers import cmu
from mlpsim.errors import InputError

MOST_BYTES = 4 * 2**30
MOST_FILES = 200_000
_ARCHIVE_ENDINGS = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)

_Member = tuple[str, int, Callable[[], bytes]]  # its name, its size, and how to read it


@dataclass(frozen=True)
class File:
    path: PurePosixPath  # inside the folder or archive
    read: Callable[[], bytes]


def is_archive(name: str) -> bool:
    return name.lower().endswith(_ARCHIVE_ENDINGS)


def files_in(source: Path) -> list[File]:
    """Every file but the system's clutter, in order of path. A lone file stands for itself."""
    if source.is_dir():
        found = _walk(source)
    elif is_archive(source.name):
        found = archive_files(source, inner_tar=cmu.ARCHIVE)  # UCI's zip wraps the faces' own archive
    else:
        return [File(PurePosixPath(source.name), partial(_read, source))]
    files = []
    for file in found:
        if not any(_is_clutter(part) for part in file.path.parts):
            files.append(file)
        if len(files) > MOST_FILES:
            raise InputError(f"{source} holds more than the limit of {MOST_FILES:,} files.")
    return sorted(files, key=lambda file: file.path.parts)


def files_directly_in(folders: Collection[Path]) -> list[File]:
    """The files of these folders but not of their subfolders, each under at least its folder's name."""
    levels = zip(*(folder.parent.parts for folder in folders), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return [
        File(PurePosixPath(*path.parts[shared:]), partial(_read, path))
        for folder in sorted(folders)
        for path in sorted(folder.iterdir())
        if path.is_file() and not _is_clutter(path.name)
    ]


def archive_files(archive: Path, inner_tar: str | None = None) -> Iterator[File]:
    """In a zip, a tar file called `inner_tar` is replaced by the files in it."""
    try:
        with archive.open("rb") as stream:
            unpacked = 0
            for name, size, read in _members(stream, inner_tar):
                unpacked += size
                if unpacked > MOST_BYTES:
                    raise InputError(f"{archive} unpacks to more than the limit of {MOST_BYTES >> 30} GB.")
                yield File(PurePosixPath(name.replace("\\", "/")), io.BytesIO(read()).getvalue)
    except InputError:
        raise
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or "it is damaged, incomplete or locked with a password"
        raise InputError(f"The archive {archive} cannot be read: {cause}.") from error


def _members(stream: IO[bytes], inner_tar: str | None) -> Iterator[_Member]:
    if zipfile.is_zipfile(stream):
        with zipfile.ZipFile(stream) as zipped:
            for entry in zipped.infolist():
                if PurePosixPath(entry.filename).name == inner_tar:
                    with zipped.open(entry) as inner:
                        yield from _tar_members(inner)
                elif not entry.is_dir():
                    yield entry.filename, entry.file_size, partial(zipped.read, entry)
        return
    stream.seek(0)
    yield from _tar_members(stream)


def _tar_members(stream: IO[bytes]) -> Iterator[_Member]:
    with tarfile.open(fileobj=stream) as tar:
        for member in tar:
            if member.isfile() and (content := tar.extractfile(member)):
                yield member.name, member.size, content.read


def _walk(folder: Path) -> Iterator[File]:
    """Follows links, but enters no folder twice. A subfolder that is locked counts as a locked file."""
    locked: list[OSError] = []
    entered: set[Path] = set()
    for parent, subfolders, names in os.walk(folder, onerror=locked.append, followlinks=True):
        real = Path(parent).resolve()
        if real in entered:
            subfolders.clear()
            continue
        entered.add(real)
        subfolders[:] = sorted(name for name in subfolders if not _is_clutter(name))
        inside = PurePosixPath(Path(parent).relative_to(folder).as_posix())
        for name in names:
            yield File(inside / name, partial(_read, Path(parent, name)))
    for error in locked:
        path = Path(error.filename)
        if path == folder:
            raise error
        yield File(PurePosixPath(path.relative_to(folder).as_posix()), path.read_bytes)


def _read(path: Path) -> bytes:
    if not stat.S_ISREG(path.stat().st_mode):  # reading a pipe or a device may never end
        raise OSError(errno.EINVAL, "Not an ordinary file")
    return path.read_bytes()


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER
