"""Fetches public data once, and keeps it in a cache."""

import hashlib
import os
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
    def path(self) -> Path:
        return cache_folder() / self.url.rpartition("/")[2]

    @property
    def cached(self) -> bool:
        """Return whether the cache holds the file, undamaged."""
        try:
            return hashlib.sha256(self.path.read_bytes()).hexdigest() == self.sha256
        except OSError:
            return False

    def fetch(self, report: Report = no_report) -> Path:
        """Download the file unless the cache holds it, and return its path."""
        self._check_cache()
        if self.cached:
            _share(self.path)
            return self.path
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
                return [inner.read() for inner in archive_files(file) if inner.path.name == self.path.name]
            return [file.read_bytes()] if file.stat().st_size < _MOST_BYTES else []
        except OSError as error:
            raise InputError(f"{file} cannot be read: {error.strerror}.") from error

    def _store(self, content: bytes) -> None:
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
        if not (self.cached or os.access(self.path.parent, os.W_OK)):
            raise self._cache_error("Permission denied")

    def _download_error(self, what_happened: str) -> InputError:
        return InputError(
            f"The {self.title} {what_happened}. Get {self.url} another way, then drop the file on the window "
            f"or run: mlpsim download {self.name} --from FILE"
        )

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
