"""A file on disk or in an archive."""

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

DAMAGE = (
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
        """Damage that shows while the file is being read becomes Unreadable too."""
        try:
            with self.opener() as stream:
                yield stream
        except InputError:
            raise
        except DAMAGE as error:
            cause = getattr(error, "strerror", None)
            raise Unreadable(
                f"it cannot be opened: {cause}" if cause else "it is cut short or damaged"
            ) from error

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
def needed(file: File) -> Iterator[None]:
    """Around the reading of a file that cannot be skipped, to make a sentence of the reason."""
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
