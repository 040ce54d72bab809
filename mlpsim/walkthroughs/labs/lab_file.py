"""The file that students get: a zip of a manifest, the student copy, and the files that it names."""

import hashlib
import os
import shutil
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from mlpsim.data.readers.files import MOST_BYTES, MOST_FILES
from mlpsim.errors import InputError
from mlpsim.storage.atomic import replacing
from mlpsim.storage.folders import config_folder
from mlpsim.storage.opening import explaining_failure
from mlpsim.walkthroughs.format import Walkthrough
from mlpsim.walkthroughs.labs.student_copy import student_text

VERSION = 1
_MANIFEST = "mlpsim-lab.json"
_CHECKSUM = ".checksum"  # In an unpacked lab, this file holds the checksum of the zip.
_FIRST_NAME_OFFSET = 30  # where a zip has the name of its first file
_MOST_MANIFEST_BYTES = 4096


class LabManifest(BaseModel):
    model_config = ConfigDict(defer_build=True)

    version: int = VERSION
    id: Annotated[str, Field(pattern=r"^[0-9a-f]{12}$")]  # the same for every version of one lab
    walkthrough: Annotated[str, Field(pattern=r"^[^/\\:]+$")]


def is_lab(path: Path) -> bool:
    """Return whether this is a packed lab, or the folder into which a browser has unpacked one."""
    if os.path.isfile(path / _MANIFEST):  # noqa: PTH113  # Path's own raises for a name too long
        return True
    if not os.path.isfile(path):  # noqa: PTH113
        return False
    try:
        with path.open("rb") as stream:
            start = stream.read(_FIRST_NAME_OFFSET + len(_MANIFEST))
    except OSError:
        return False
    return start.startswith(b"PK") and start.endswith(_MANIFEST.encode())


def write_lab(lab: Walkthrough, files: Mapping[PurePosixPath, Path], path: Path) -> None:
    """Write the student copy with these files, which are given by their names in the zip."""
    identity = hashlib.sha256(f"{lab.name}\n{lab.title}".encode(errors="replace")).hexdigest()[:12]
    manifest = LabManifest(id=identity, walkthrough=f"{lab.path.stem}.md")
    with (
        replacing(path) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zipped,
    ):
        zipped.writestr(_MANIFEST, manifest.model_dump_json(indent=1))
        zipped.writestr(manifest.walkthrough, student_text(lab))
        for name, source in files.items():
            zipped.write(source, name)


def unpack_lab(path: Path, parent: Path | None = None) -> Path:
    """Unpack a lab, and return the path of its walkthrough.

    Every copy and version of one lab goes to the same folder, so the student's progress is found again.
    """
    with explaining_failure(path, "an mlpsim lab"):
        if path.is_dir():
            return path / _manifest((path / _MANIFEST).read_bytes()).walkthrough
        with path.open("rb") as stream, zipfile.ZipFile(stream) as zipped:
            _check_size(zipped)
            with zipped.open(_MANIFEST) as member:
                manifest = _manifest(member.read(_MOST_MANIFEST_BYTES))
            folder = (parent or config_folder() / "labs") / manifest.id
            stream.seek(0)
            checksum = hashlib.file_digest(stream, "sha256").hexdigest()
            if not ((folder / _CHECKSUM).is_file() and (folder / _CHECKSUM).read_text("ascii") == checksum):
                _extract(zipped, folder, checksum)
        return folder / manifest.walkthrough


def _manifest(content: bytes) -> LabManifest:
    manifest = LabManifest.model_validate_json(content)
    if manifest.version > VERSION:
        raise InputError("it was packed by a newer mlpsim. Update mlpsim to open it")
    return manifest


def _check_size(zipped: zipfile.ZipFile) -> None:
    entries = zipped.infolist()
    if len(entries) > MOST_FILES or sum(entry.file_size for entry in entries) > MOST_BYTES:
        raise InputError(f"it holds more than the limit of {MOST_FILES:,} files or {MOST_BYTES >> 30} GB")
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise ValueError("a compression that mlpsim never writes")


def _extract(zipped: zipfile.ZipFile, folder: Path, checksum: str) -> None:
    """Replace the folder by the zip's files. If the zip is damaged, the folder stays as it is."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "lab")
        zipped.extractall(draft)  # It keeps every name inside the folder, and makes no links.
        (draft / _CHECKSUM).write_text(checksum, "ascii")
        if folder.exists():
            shutil.rmtree(folder)
        draft.rename(folder)
