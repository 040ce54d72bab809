"""Gives the readers one kind of file, whether it lies on disk or in an archive."""

import errno
import lzma
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from mlpsim.data.data_files import files_being_read
from mlpsim.errors import InputError

DAMAGE_ERRORS = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


class Unreadable(InputError):
    """One file cannot be used. The message is a reason that follows its name."""


@dataclass(frozen=True)
class File:
    path: PurePosixPath  # inside the folder or archive
    opener: Callable[[], IO[bytes]]
    nested: bool = False  # in an archive within the archive

    def __post_init__(self) -> None:
        # macOS stores an accent apart from its letter, so the same name could make two classes.
        if not (text := str(self.path)).isascii():
            object.__setattr__(self, "path", PurePosixPath(unicodedata.normalize("NFC", text)))

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the file. Damage that shows while it is being read raises Unreadable too."""
        try:
            with self.opener() as stream:
                yield stream
        except InputError:
            raise
        except DAMAGE_ERRORS as error:
            if cause := getattr(error, "strerror", None):
                raise Unreadable(f"it cannot be opened: {cause}") from error
            raise Unreadable("it is cut short or damaged") from error

    def read(self, count: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(count)


def on_disk(path: Path, inside: PurePosixPath | None = None) -> File:
    return File(inside or PurePosixPath(path.name), partial(_open, path, files_being_read.get()))


def unreadable(path: PurePosixPath, reason: str) -> File:
    """Return a file that cannot be opened, and so is listed as skipped for this reason."""

    def refuse() -> IO[bytes]:
        raise Unreadable(reason)

    return File(path, refuse)


@contextmanager
def required(file: File) -> Iterator[None]:
    """Turn Unreadable into a whole sentence, around the reading of a file that cannot be skipped."""
    try:
        yield
    except Unreadable as error:
        raise InputError(f"{file.path} cannot be read: {error}.") from error


def _open(path: Path, record: list[Path] | None) -> IO[bytes]:
    if not stat.S_ISREG(path.stat().st_mode):  # reading a pipe or a device may never end
        raise OSError(errno.EINVAL, "Not an ordinary file")
    if record is not None:
        record.append(path)
    return path.open("rb")
