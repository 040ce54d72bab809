"""The `.mlpsim` file: a zip of one versioned JSON document and the arrays that it names."""

import json
import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import IO, Any

import numpy as np

from mlpsim.data.data_files import protect
from mlpsim.data.dataset import MOST_VALUES
from mlpsim.data.readers.files import MOST_BYTES
from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.storage import Document
from mlpsim.storage.atomic import check_writable, replacing
from mlpsim.storage.opening import explaining_failure
from mlpsim.storage.projects.documents import project_document, project_from
from mlpsim.storage.projects.migration import from_version_1
from mlpsim.storage.projects.project_schema import validated
from mlpsim.storage.projects.stored_paths import with_full_paths, with_private_paths

SUFFIX = ".mlpsim"
VERSION = 2
MOST_DOCUMENT_BYTES = 2**28  # parsed JSON takes many times its size
_DOCUMENT = "project.json"


def is_project(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def check_project_path(path: Path) -> None:
    if not is_project(path):
        raise InputError(f"A project's name must end in {SUFFIX}, and {path} does not.")
    check_writable(path)


def save_project(project: Project, path: Path) -> None:
    check_project_path(path)
    write_document(with_private_paths(project_document(project), path.resolve().parent), path)


def open_project(path: Path) -> Project:
    with explaining_failure(path):
        if path.suffix.lower() in (".pt", ".pth"):
            raise InputError(
                "reading a file from torch.save could run code. Save the weights with "
                "safetensors.torch.save_file(net.state_dict(), 'net.safetensors'), and open that file"
            )
        return project_in(with_full_paths(read_document(path), path.resolve().parent))


def project_in(document: Document) -> Project:
    """Return the project in a document of any version, and protect the files that its data came from."""
    checked = from_version_1(document) if document["version"] == 1 else validated(document)
    project = project_from(checked)
    for run in project.runs:
        protect(run.problem.dataset.files)
    return project


def write_document(document: Document, path: Path, make_folder: bool = False) -> None:
    names: dict[int, str] = {}  # the document keeps its arrays alive, so their ids stay their own
    with (
        replacing(path, make_folder) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped,
    ):

        def store(array: np.ndarray) -> dict[str, str]:
            if id(array) not in names:
                names[id(array)] = f"arrays/{len(names)}.npy"
                with zipped.open(names[id(array)], "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)
            return {"$array": names[id(array)]}

        whole = {"format": "mlpsim", "version": VERSION, **document}
        zipped.writestr(_DOCUMENT, json.dumps(whole, default=store, indent=1, allow_nan=False))
        if excess := _exceeded_limit(zipped):  # or a file that opens would give way to one that does not
            raise InputError(f"{path} could not be written: {excess}.")


def read_document(path: Path) -> Document:
    with zipfile.ZipFile(path) as zipped:
        if excess := _exceeded_limit(zipped):
            raise InputError(excess)
        array = cache(partial(_read_array, zipped))

        def fetch(entry: dict[str, Any]) -> Any:
            return array(entry["$array"]) if set(entry) == {"$array"} else entry

        with _member(zipped, _DOCUMENT) as (member, size):
            text = member.read(size)  # without a size, all is unpacked, whatever the directory claims
        if json.loads(text)["version"] > VERSION:
            raise InputError("it was saved by a newer mlpsim. Update mlpsim to open it")
        document: Document = json.loads(text, object_hook=fetch)
        return document


def _exceeded_limit(zipped: zipfile.ZipFile) -> str:
    if sum(entry.file_size for entry in zipped.infolist()) > MOST_BYTES:
        return f"it unpacks to more than the limit of {MOST_BYTES >> 30} GB"
    if zipped.getinfo(_DOCUMENT).file_size > MOST_DOCUMENT_BYTES:
        return f"its {_DOCUMENT} is larger than the limit of {MOST_DOCUMENT_BYTES >> 20} MB"
    return ""


@contextmanager
def _member(zipped: zipfile.ZipFile, name: str) -> Iterator[tuple[IO[bytes], int]]:
    entry = zipped.getinfo(name)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack without bound
        raise ValueError("a compression that mlpsim never writes")
    with zipped.open(entry) as member:
        yield member, entry.file_size


def _read_array(zipped: zipfile.ZipFile, name: str) -> np.ndarray:
    """Read an array. NumPy allocates whatever a header claims, so the claim is tested first."""
    npy = np.lib.format
    with _member(zipped, name) as (member, size):
        if npy.read_magic(member) != (1, 0):
            raise ValueError("a header that mlpsim never writes")
        shape, _, dtype = npy.read_array_header_1_0(member)
        if math.prod(side or 1 for side in shape) > MOST_VALUES:
            raise InputError(f"it has an array of more than the limit of {MOST_VALUES:,} values")
        # An exact fit also means that the read reaches the end, where the checksum is tested.
        if not dtype.itemsize or math.prod(shape) * dtype.itemsize != size - member.tell():
            raise ValueError("the header does not match the length")
        member.seek(0)
        return npy.read_array(member, allow_pickle=False)
