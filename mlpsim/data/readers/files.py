"""The files in a folder or an archive, within the limits and without the system's clutter."""

import os
import tarfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from itertools import takewhile
from pathlib import Path, PurePosixPath

from mlpsim.data.coding import natural_order
from mlpsim.data.dataset import MOST_IMAGES, Report, no_report
from mlpsim.data.readers.archives import DEPTH, Unpacker
from mlpsim.data.readers.archives import is_archive as is_archive
from mlpsim.data.readers.file import DAMAGE, File, on_disk, unreadable
from mlpsim.data.readers.names import is_clutter, is_label_file
from mlpsim.errors import InputError

MOST_BYTES = 4 * 2**30
MOST_FILES = MOST_IMAGES


class _Tally:
    def __init__(self, source: Path) -> None:
        self.source, self.files, self.size = source, 0, 0

    def admit(self, path: PurePosixPath, size: int = 0) -> None:
        self.files += not is_label_file(path)
        self.size += size
        if self.files > MOST_FILES:
            raise InputError(f"{self.source} holds more than the limit of {MOST_FILES:,} files.")
        if self.size > MOST_BYTES:
            raise InputError(f"{self.source} unpacks to more than the limit of {MOST_BYTES >> 30} GB.")


def holds_files(source: Path) -> bool:
    """Whether it is a folder or an archive. One without an extension is known by its content."""
    if source.is_dir() or is_archive(source.name):
        return True
    if source.suffix or not source.is_file():
        return False
    try:
        return on_disk(source).read(4) == b"PK\x03\x04" or _is_tar(source)
    except DAMAGE:
        return False


def files_in(source: Path, closing: ExitStack, report: Report = no_report) -> list[File]:
    """Return the files in natural order, readable until `closing` closes. A lone file stands for itself."""
    if not holds_files(source):
        return [on_disk(source)]
    files = _walk(source, report) if source.is_dir() else _unpacked(source, closing, report, DEPTH)
    return sorted(files, key=lambda file: [natural_order(name) for name in file.path.parts])


def files_directly_in(folders: Collection[Path]) -> list[File]:
    """The files of these folders but not of their subfolders, each under at least its folder's name."""
    levels = zip(*(folder.parent.parts for folder in folders), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return [
        on_disk(path, PurePosixPath(*path.parts[shared:]))
        for folder in sorted(folders)
        for path in sorted(folder.iterdir())
        if path.is_file() and not is_clutter(path.name)
    ]


def archive_files(archive: Path) -> Iterator[File]:
    """With the archives in it left whole. Each file is readable while the iteration lasts."""
    with ExitStack() as closing:
        yield from _unpacked(archive, closing, no_report, depth=0)


def _is_tar(source: Path) -> bool:
    with tarfile.open(source) as tar:
        return tar.next() is not None  # any file that starts with zeros passes for an empty one


def _unpacked(archive: Path, closing: ExitStack, report: Report, depth: int) -> list[File]:
    try:
        stream = closing.enter_context(on_disk(archive).opener())
        return Unpacker(_Tally(archive).admit, closing).files(stream, report, depth)
    except InputError:
        raise
    except DAMAGE as error:
        cause = getattr(error, "strerror", None) or "it is damaged, incomplete or locked with a password"
        raise InputError(f"The archive {archive} cannot be read: {cause}.") from error


def _walk(folder: Path, report: Report) -> Iterator[File]:
    """Follows links, but enters no folder twice. A subfolder that is locked counts as a locked file."""
    tally = _Tally(folder)
    locked: list[OSError] = []
    entered: set[Path] = set()
    for parent, subfolders, names in os.walk(folder, onerror=locked.append, followlinks=True):
        report(0)
        here = Path(parent)
        if (real := here.resolve()) in entered:
            subfolders.clear()
            continue
        entered.add(real)
        subfolders[:] = sorted(name for name in subfolders if not is_clutter(name))
        inside = PurePosixPath(here.relative_to(folder).as_posix())
        for name in names:
            report(0)
            if not is_clutter(name):
                tally.admit(path := inside / name)
                yield on_disk(here / name, path)
    for error in locked:
        closed = Path(error.filename)
        if closed == folder:
            raise error
        inside = PurePosixPath(closed.relative_to(folder).as_posix())
        yield unreadable(inside, f"it cannot be opened: {error.strerror}")
