"""Fetches public data once, and keeps it in a cache."""

import hashlib
import os
import sys
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs

from mlpsim.data.dataset import Report, no_report
from mlpsim.data.readers.files import archive_files
from mlpsim.data.transfer import TransferError, content_at
from mlpsim.errors import InputError

CMU_FACES, SPLICE = "cmu-faces", "splice"
_MOST_BYTES = 2**26  # far more than any of the downloads has


def cache_folder() -> Path:
    folder = os.environ.get("MLPSIM_CACHE") or platformdirs.user_cache_dir("mlpsim", appauthor=False)
    return Path(folder).expanduser()


def program_folder() -> Path:
    """Return the folder in which an instructor may put downloads, so that a whole class has them offline.

    It is the folder that holds the application, or for an installed package the Python environment.
    """
    if not getattr(sys, "frozen", False):
        return Path(sys.prefix)
    program = Path(sys.executable)
    macos_application = next((folder for folder in program.parents if folder.suffix == ".app"), None)
    return (macos_application or program).parent


def create_cache_folder() -> None:
    """Create the cache if it is missing, so that everybody may read it whatever the umask is."""
    folder = cache_folder()
    # The folders above the default cache are the user's own, and stay as private as the umask makes them.
    parents = folder.parents if os.environ.get("MLPSIM_CACHE") else ()
    missing = [each for each in (folder, *parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    for each in missing:
        _share(each, 0o755)


@dataclass(frozen=True)
class Download:
    name: str
    title: str
    about: str
    url: str
    sha256: str
    settings: Mapping[str, Any] = field(default_factory=dict)  # what the file cannot say about itself

    @property
    def file_name(self) -> str:
        return self.url.rpartition("/")[2]

    @property
    def path(self) -> Path:
        """The undamaged copy beside the program if there is one, and otherwise its place in the cache."""
        beside_program = program_folder() / self.file_name
        return beside_program if self._is_intact(beside_program) else cache_folder() / self.file_name

    @property
    def cached(self) -> bool:
        """Return whether the file is at hand, undamaged. One in a zip beside the program is taken out."""
        if any(self._is_intact(folder / self.file_name) for folder in (program_folder(), cache_folder())):
            return True
        for archive in program_folder().glob("*.zip"):
            with suppress(InputError):  # the zip is something else, or the cache cannot be written
                if self.take_from(archive):
                    return True
        return False

    @property
    def damage_beside_program(self) -> str:
        """A sentence that names a damaged copy beside the program, or an empty string if there is none."""
        copy = program_folder() / self.file_name
        return f"{copy} is damaged or incomplete." if copy.exists() and not self._is_intact(copy) else ""

    def _is_intact(self, path: Path) -> bool:
        try:
            return hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256
        except OSError:
            return False

    def fetch(self, report: Report = no_report) -> Path:
        """Download the file unless it is at hand, and return its path."""
        if self.cached:
            _share(self.path)
            return self.path
        self._check_cache()
        try:
            content = content_at(self.url, _MOST_BYTES, report)
        except TransferError as error:
            raise self._download_error(f"could not be downloaded: {error}") from error
        if hashlib.sha256(content).hexdigest() != self.sha256:
            raise self._download_error("arrived damaged, or a network's login page came in their place")
        self._store(content)
        return self.path

    def take_from(self, file: Path) -> bool:
        """Fill the cache and return True, if `file` is this download or a zip that holds it."""
        for content in self._candidates(file):
            if hashlib.sha256(content).hexdigest() == self.sha256:
                self._store(content)
                return True
        return False

    def _candidates(self, file: Path) -> list[bytes]:
        try:
            if not file.is_file():
                return []
            if file.suffix.lower() == ".zip":
                return [inner.read() for inner in archive_files(file) if inner.path.name == self.file_name]
            return [file.read_bytes()] if file.stat().st_size < _MOST_BYTES else []
        except OSError as error:
            raise InputError(f"{file} cannot be read: {error.strerror}.") from error

    def _store(self, content: bytes) -> None:
        if self._is_intact(self.path):
            return
        self._check_cache()
        draft = self.path.with_name(f".{uuid.uuid4().hex}.part")
        try:
            draft.write_bytes(content)
            _share(draft)
            draft.replace(self.path)
        except OSError as error:
            draft.unlink(missing_ok=True)
            raise self._cache_error(error.strerror) from error

    def _check_cache(self) -> None:
        try:
            create_cache_folder()
        except OSError as error:
            raise self._cache_error(error.strerror) from error
        if not os.access(self.path.parent, os.W_OK):
            raise self._cache_error("Permission denied")

    def _download_error(self, what_happened: str) -> InputError:
        sentences = [
            f"The {self.title} {what_happened}.",
            self.damage_beside_program,
            f"Get {self.url} another way, then drop the file on the window "
            f"or run: mlpsim download {self.name} --from FILE",
        ]
        return InputError(" ".join(filter(None, sentences)))

    def _cache_error(self, cause: str | None) -> InputError:
        return InputError(
            f"The cache {self.path.parent} cannot be written: {cause}. Set MLPSIM_CACHE to another folder."
        )


def _share(path: Path, permissions: int = 0o644) -> None:
    """Let everybody read a file or folder of public data, since a lab's users may share one cache."""
    with suppress(OSError):  # it is another user's, or the file system has no permissions
        path.chmod(path.stat().st_mode | permissions)


DOWNLOADS = {
    CMU_FACES: Download(
        CMU_FACES,
        "CMU faces",
        "624 photos of 20 people by Tom Mitchell, Carnegie Mellon (CC BY 4.0), once downloaded.",
        "https://archive.ics.uci.edu/ml/machine-learning-databases/faces-mld/faces_4.tar.gz",
        "fee2175af429f964d51d4b13cd7c2c23afbbc309edf8d9b84c975d2c1b41e8f4",
    ),
    SPLICE: Download(
        SPLICE,
        "DNA splice junctions",
        "3,190 sequences of 60 letters by Towell, Noordewier and Shavlik, once downloaded.",
        "https://archive.ics.uci.edu/ml/machine-learning-databases/molecular-biology/"
        "splice-junction-gene-sequences/splice.data",
        "ebbae10c85d3c285e2a2489a37e42bc2ee8d91d15005e391a9962fa3389a114f",
        {"target": "1", "ignore": "2"},  # the second column is a name that gives the class away
    ),
}
