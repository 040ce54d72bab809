"""Reads the files in a zip or tar archive, and in the archives within it. Nothing is written to disk."""

import io
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from mlpsim.data.dataset import Report
from mlpsim.data.readers.archive_links import ArchiveTree, Entry
from mlpsim.data.readers.file import DAMAGE_ERRORS, File, Unreadable, unreadable
from mlpsim.data.readers.progress import in_steps
from mlpsim.errors import InputError

DEPTH = 3  # of archives within archives
_ENDING = re.compile(r"\.(zip|tar|tar\.gz|tgz|tar\.bz2|tbz2?|tar\.xz|txz)$", re.IGNORECASE)
_READ_UNCHECKED = 2**26  # bytes of a tar that are kept before its whole size is known
_BLOCK = 2**22
_LONGEST_LINK = 4096
_LOCKED, _UTF8_NAME = 0x1, 0x800  # a zip entry's flags


def is_archive(name: str) -> bool:
    return bool(_ENDING.search(name))


@dataclass(frozen=True)
class Unpacker:
    check_limits: Callable[[PurePosixPath, int], None]  # given each file and size before any is read
    closing: ExitStack  # a zip stays open, so that its files are unpacked one at a time

    def files(self, stream: IO[bytes], report: Report, depth: int = DEPTH) -> list[File]:
        """Return the archive's files. Nested archives, down to `depth`, count as folders of their names."""
        zipped = stream.read(2) == b"PK" and zipfile.is_zipfile(stream)
        length = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        found = self._zip_files(stream, report) if zipped else self._tar_files(stream, length, report)
        files = []
        for file, step in in_steps(found, report):
            if depth and is_archive(file.path.name):
                files += self._nested_files(file, step, depth)
            else:
                files.append(file)
        return files

    def _nested_files(self, archive: File, report: Report, depth: int) -> list[File]:
        try:
            with archive.open() as stream:  # copied, as seeking in a compressed stream starts it again
                content = _content(stream, lambda: report(0))
            files = self.files(io.BytesIO(content), report, depth - 1)
        except Unreadable:
            return [archive]
        except InputError:
            raise
        except DAMAGE_ERRORS:
            return [archive]  # and so is listed as skipped
        stem = _ENDING.sub("", archive.path.name)
        has_own_folder = all(file.path.parts[0] == stem for file in files)
        folder = archive.path.parent if has_own_folder else archive.path.parent / stem
        return [File(folder / file.path, file.opener, nested=True) for file in files]

    def _zip_files(self, stream: IO[bytes], report: Report) -> list[File]:
        zipped = self.closing.enter_context(zipfile.ZipFile(stream))
        tree = ArchiveTree[zipfile.ZipInfo]()
        for entry in zipped.infolist():
            report(0)
            name = _zip_name(entry)
            if name.endswith(("/", "\\")):
                continue
            if entry.flag_bits & _LOCKED:
                raise zipfile.BadZipFile("locked")
            if stat.S_ISLNK(entry.external_attr >> 16):
                with zipped.open(entry) as target:
                    tree.add_link(name, target.read(_LONGEST_LINK).decode(errors="replace"))
            elif path := tree.add_file(name, entry):
                self.check_limits(path, entry.file_size)
        linked, broken = self._linked_files(tree, lambda entry: entry.file_size, lambda: report(0))
        return [File(path, partial(zipped.open, entry)) for path, entry in tree.visible + linked] + broken

    def _tar_files(self, stream: IO[bytes], length: int, report: Report) -> list[File]:
        """Return a tar's files, held in memory because a compressed tar can only be read in order."""

        def report_progress() -> None:
            report(stream.tell() / length)

        def read(member: tarfile.TarInfo) -> None:
            if member not in contents:
                contents[member] = _content(tar.extractfile(member) or io.BytesIO(), report_progress)

        tree, size = ArchiveTree[tarfile.TarInfo](), 0
        contents: dict[tarfile.TarInfo, bytes] = {}
        with tarfile.open(fileobj=stream) as tar:
            for member in tar:
                report_progress()
                if member.issym() or member.islnk():
                    tree.add_link(member.name, member.linkname, hard=member.islnk())
                elif member.isfile() and (path := tree.add_file(member.name, member)):
                    self.check_limits(path, member.size)
                    size += member.size
                    if size <= _READ_UNCHECKED:
                        read(member)
            linked, broken = self._linked_files(tree, lambda member: member.size, report_progress)
            members = tree.visible + linked
            for _, member in sorted(members, key=lambda found: found[1].offset):
                read(member)
        return [File(path, partial(io.BytesIO, contents[member])) for path, member in members] + broken

    def _linked_files(
        self, tree: ArchiveTree[Entry], size_of: Callable[[Entry], int], report_progress: Callable[[], None]
    ) -> tuple[list[tuple[PurePosixPath, Entry]], list[File]]:
        """Return the entry that each link stands for, and the links that cannot be followed."""
        linked, broken = [], []
        for path, found in tree.followed_links():
            report_progress()
            if isinstance(found, str):
                self.check_limits(path, 0)
                broken.append(unreadable(path, found))
            else:
                self.check_limits(path, size_of(found))
                linked.append((path, found))
        return linked, broken


def _content(stream: IO[bytes], report_progress: Callable[[], None]) -> bytes:
    blocks = []
    while block := stream.read(_BLOCK):
        blocks.append(block)
        report_progress()
    return b"".join(blocks)


def _zip_name(entry: zipfile.ZipInfo) -> str:
    if not entry.flag_bits & _UTF8_NAME:  # macOS writes UTF-8 without saying so
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename
