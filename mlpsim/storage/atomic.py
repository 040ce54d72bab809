"""Writing a file so that a failure midway leaves the old one whole."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mlpsim.errors import InputError


@contextmanager
def replacing(path: Path, make_folder: bool = False) -> Iterator[BinaryIO]:
    target = path.resolve()
    draft = target.with_name(f".mlpsim-{uuid.uuid4().hex}.part")
    try:
        if make_folder:
            target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)  # only once it is closed, or Windows refuses
    except OSError as error:
        raise InputError(f"{path} could not be written: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def check_writable(path: Path) -> None:
    """Finds the usual faults before long work rather than after it."""
    folder = path.resolve().parent
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if not folder.is_dir():
        raise InputError(f"{path} cannot be written: there is no folder {folder}.")
    if not os.access(folder, os.W_OK):
        raise InputError(f"{path} cannot be written: there is no permission to write in {folder}.")
