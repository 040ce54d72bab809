"""Notices that another window or program has written to a file."""

import hashlib
from pathlib import Path

from mlpsim.errors import InputError


class FileChangedError(InputError):
    """A file holds something other than what was last read from it or written to it."""

    def __init__(self, path: Path, checksum: str) -> None:
        super().__init__(f"{path.name} may have been changed by another window or program.")
        self.checksum = checksum


def checksum_of(path: Path) -> str | None:
    """Return a checksum of the file's content, or None if there is no such file to read."""
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None


def check_unchanged(path: Path, *known_checksums: str | None) -> None:
    """Raise FileChangedError if the file exists and has none of the known checksums."""
    checksum = checksum_of(path)
    if checksum is not None and checksum not in known_checksums:
        raise FileChangedError(path, checksum)
