"""Lists the files in a folder or an archive, within the limits and without the system's clutter."""

import os
import tarfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from itertools import takewhile
from pathlib import Path, PurePosixPath

from mlpsim.data.coding import natural_order
from mlpsim.data.dataset import MOST_IMAGES, Report, no_report
from mlpsim.data.readers.archives import DEPTH, Unpacker, is_archive
from mlpsim.data.readers.file import DAMAGE_ERRORS, File, on_disk, unreadable
from mlpsim.data.readers.names import is_clutter, is_label_file
from mlpsim.errors import InputError

MOST_BYTES = 4 * 2**30
MOST_FILES = MOST_IMAGES


class _Limits:
    def __init__(self, source: Path) -> None:
        self.source, self.files, self.size = source, 0, 0

    def count(self, path: PurePosixPath, size: int = 0) -> None:
        if not is_label_file(path):
            self.files += 1
        self.size += size
        if self.files > MOST_FILES:
            raise InputError(f"{self.source} holds more than the limit of {MOST_FILES:,} files.")
        if self.size > MOST_BYTES:
            raise InputError(f"{self.source} unpacks to more than the limit of {MOST_BYTES >> 30} GB.")


def holds_files(source: Path) -> bool:
    """Return whether it is a folder or an archive. One without an extension is known by its content."""
    if source.is_dir() or is_archive(source.name):
        return True
    if source.suffix or not source.is_file():
        return False
    try:
        if on_disk(source).read(4) == b"PK\x03\x04":
            return True
        with tarfile.open(source) as tar:
            return tar.next() is not None  # any file that starts with zeros passes for an empty tar
    except DAMAGE_ERRORS:
        return False


def files_in(source: Path, closing: ExitStack, report: Report = no_report) -> list[File]:
    """Return the files in natural order, readable until `closing` closes. A lone file stands for itself."""
    if not holds_files(source):
        return [on_disk(source)]
    if source.is_dir():
        files = list(_files_in_folder(source, report))
    else:
        files = _files_in_archive(source, closing, report, DEPTH)
    return sorted(files, key=lambda file: [natural_order(name) for name in file.path.parts])


def files_directly_in(folders: Collection[Path]) -> list[File]:
    """Return the files in these folders, without subfolders, each under its folder's name at least."""
    levels = zip(*(folder.parent.parts for folder in folders), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return [
        on_disk(path, PurePosixPath(*path.parts[shared:]))
        for folder in sorted(folders)
        for path in sorted(folder.iterdir())
        if path.is_file() and not is_clutter(path.name)
    ]


def archive_files(archive: Path) -> Iterator[File]:
    """Yield the files, with nested archives left whole. Each is readable while the iteration lasts."""
    with ExitStack() as closing:
        yield from _files_in_archive(archive, closing, no_report, depth=0)


def _files_in_archive(archive: Path, closing: ExitStack, report: Report, depth: int) -> list[File]:
    try:
        stream = closing.enter_context(on_disk(archive).opener())
        return Unpacker(_Limits(archive).count, closing).files(stream, report, depth)
    except InputError:
        raise
    except DAMAGE_ERRORS as error:
        cause = getattr(error, "strerror", None) or "it is damaged, incomplete or locked with a password"
        raise InputError(f"The archive {archive} cannot be read: {cause}.") from error


def _files_in_folder(folder: Path, report: Report) -> Iterator[File]:
    """Yield the files, following links but entering no folder twice. A locked subfolder counts as a file."""
    limits = _Limits(folder)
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
                limits.count(path := inside / name)
                yield on_disk(here / name, path)
    for error in locked:
        closed = Path(error.filename)
        if closed == folder:
            raise error
        inside = PurePosixPath(closed.relative_to(folder).as_posix())
        yield unreadable(inside, f"it cannot be opened: {error.strerror}")
