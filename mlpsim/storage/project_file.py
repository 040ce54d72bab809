"""The `.mlpsim` file: a zip of one versioned JSON document and the arrays that it names."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from mlpsim.data.readers.files import MOST_BYTES
from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.storage.atomic import check_writable, replacing
from mlpsim.storage.documents import Document, project_document, project_from

SUFFIX = ".mlpsim"
VERSION = 1
_DOCUMENT = "project.json"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    ArithmeticError,
    MemoryError,
    RuntimeError,
)


def is_project(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def check_project_path(path: Path) -> None:
    if not is_project(path):
        raise InputError(f"A project's name must end in {SUFFIX}, and {path} does not.")
    check_writable(path)


def save_project(project: Project, path: Path) -> None:
    check_project_path(path)
    write_document(project_document(project), path)


def open_project(path: Path) -> Project:
    with explaining(path):
        return project_from(read_document(path))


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


def read_document(path: Path) -> Document:
    with zipfile.ZipFile(path) as zipped:
        if sum(entry.file_size for entry in zipped.infolist()) > MOST_BYTES:
            raise InputError(f"it unpacks to more than the limit of {MOST_BYTES >> 30} GB")

        @cache
        def array(name: str) -> np.ndarray:
            # Read whole, so that its checksum is tested before NumPy parses it.
            return np.lib.format.read_array(io.BytesIO(zipped.read(name)), allow_pickle=False)

        def fetch(entry: dict[str, Any]) -> Any:
            return array(entry["$array"]) if set(entry) == {"$array"} else entry

        text = zipped.read(_DOCUMENT)
        if json.loads(text)["version"] > VERSION:
            raise InputError("it was saved by a newer mlpsim. Update mlpsim to open it")
        document: Document = json.loads(text, object_hook=fetch)
        return document


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turns whatever goes wrong in opening it into a message."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path} cannot be opened: {str(error).rstrip('.')}.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror or error}.") from error
    except _DAMAGE as error:
        raise InputError(f"{path} cannot be opened: it is damaged, or not an mlpsim project.") from error
