"""The files in a zip or tar archive, and in the archives within it. Nothing is written to disk."""

import io
import re
import tarfile
import zipfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from mlpsim.data.dataset import Report, portion
from mlpsim.data.readers.file import DAMAGE, File, Unreadable
from mlpsim.data.readers.names import is_clutter
from mlpsim.errors import InputError

DEPTH = 3  # of archives within archives
_ENDING = re.compile(r"\.(zip|tar|tar\.gz|tgz|tar\.bz2|tbz2?|tar\.xz|txz)$", re.IGNORECASE)
_READ_UNCHECKED = 2**26  # bytes of a tar that are kept before its whole size is known
_BLOCK = 2**22
_LOCKED, _UTF8_NAME = 0x1, 0x800  # a zip entry's flags


def is_archive(name: str) -> bool:
    return bool(_ENDING.search(name))


@dataclass(frozen=True)
class Unpacker:
    admit: Callable[[PurePosixPath, int], None]  # told each file and its size before any is read; may refuse
    closing: ExitStack  # a zip stays open, so that its files are unpacked one at a time

    def files(self, stream: IO[bytes], report: Report, depth: int = DEPTH) -> list[File]:
        """Archives within, down to `depth`, stand as folders of their names."""
        zipped = stream.read(2) == b"PK" and zipfile.is_zipfile(stream)
        length = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        found = self._zipped(stream, report) if zipped else self._tarred(stream, length, report)
        files = []
        for done, file in enumerate(found):
            if depth and is_archive(file.path.name):
                files += self._within(
                    file, portion(report, done / len(found), (done + 1) / len(found)), depth
                )
            else:
                files.append(file)
        return files

    def _within(self, archive: File, report: Report, depth: int) -> list[File]:
        try:
            with archive.open() as stream:  # copied, as seeking in a compressed stream starts it again
                content = _content(stream, lambda: report(0))
            files = self.files(io.BytesIO(content), report, depth - 1)
        except Unreadable:
            return [archive]
        except InputError:
            raise
        except DAMAGE:
            return [archive]  # and so is listed as skipped
        stem = _ENDING.sub("", archive.path.name)
        wrapped = all(file.path.parts[0] == stem for file in files)
        folder = archive.path.parent if wrapped else archive.path.parent / stem
        return [File(folder / file.path, file.opener, nested=True) for file in files]

    def _zipped(self, stream: IO[bytes], report: Report) -> list[File]:
        zipped = self.closing.enter_context(zipfile.ZipFile(stream))
        files = []
        for entry in zipped.infolist():
            report(0)
            if not entry.filename.endswith(("/", "\\")) and (path := _inside(_zip_name(entry))):
                if entry.flag_bits & _LOCKED:
                    raise zipfile.BadZipFile("locked")
                self.admit(path, entry.file_size)
                files.append(File(path, partial(zipped.open, entry)))
        return files

    def _tarred(self, stream: IO[bytes], length: int, report: Report) -> list[File]:
        """A compressed tar can only be read in order, so its files are held in memory."""

        def tick() -> None:
            report(stream.tell() / length)

        def read(path: PurePosixPath, member: tarfile.TarInfo) -> File:
            return File(path, partial(io.BytesIO, _content(tar.extractfile(member) or io.BytesIO(), tick)))

        files, later, size = [], [], 0
        with tarfile.open(fileobj=stream) as tar:
            for member in tar:
                tick()
                if member.isfile() and (path := _inside(member.name)):
                    self.admit(path, member.size)
                    size += member.size
                    if size <= _READ_UNCHECKED:
                        files.append(read(path, member))
                    else:
                        later.append((path, member))
            return files + [read(path, member) for path, member in later]


def _content(stream: IO[bytes], tick: Callable[[], None]) -> bytes:
    blocks = []
    while block := stream.read(_BLOCK):
        blocks.append(block)
        tick()
    return b"".join(blocks)


def _zip_name(entry: zipfile.ZipInfo) -> str:
    if not entry.flag_bits & _UTF8_NAME:  # macOS writes UTF-8 without saying so
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _inside(name: str) -> PurePosixPath | None:
    """None for clutter."""
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]
    return PurePosixPath(*parts) if parts and not any(map(is_clutter, parts)) else None
