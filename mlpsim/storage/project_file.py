"""The `.mlpsim` file: a zip of one versioned JSON document and the arrays that it names."""

import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from mlpsim.data.readers.files import MOST_BYTES
from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.storage.atomic import check_writable, replacing
from mlpsim.storage.documents import project_document, project_from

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
    with (
        replacing(path) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped,
    ):

        def store(array: np.ndarray) -> dict[str, str]:
            name = f"arrays/{len(zipped.filelist)}.npy"
            with zipped.open(name, "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
            return {"$array": name}

        document = {"format": "mlpsim", "version": VERSION, **project_document(project)}
        zipped.writestr(_DOCUMENT, json.dumps(document, default=store, indent=1, allow_nan=False))


def open_project(path: Path) -> Project:
    try:
        with zipfile.ZipFile(path) as zipped:
            if sum(entry.file_size for entry in zipped.infolist()) > MOST_BYTES:
                raise InputError(f"it unpacks to more than the limit of {MOST_BYTES >> 30} GB")

            def fetch(entry: dict[str, Any]) -> Any:
                if set(entry) != {"$array"}:
                    return entry
                # Read whole, so that its checksum is tested before NumPy parses it.
                return np.lib.format.read_array(io.BytesIO(zipped.read(entry["$array"])), allow_pickle=False)

            text = zipped.read(_DOCUMENT)
            if json.loads(text)["version"] > VERSION:
                raise InputError("it was saved by a newer mlpsim. Update mlpsim to open it")
            return project_from(json.loads(text, object_hook=fetch))
    except InputError as error:
        raise InputError(f"{path} cannot be opened: {str(error).rstrip('.')}.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror or error}.") from error
    except _DAMAGE as error:
        raise InputError(f"{path} cannot be opened: it is damaged, or not an mlpsim project.") from error
