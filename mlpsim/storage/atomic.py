"""Writes a file in such a way that a failure midway leaves the old one whole."""

import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mlpsim.data.data_files import refuse_data_file
from mlpsim.errors import InputError

_DRAFT = ".mlpsim-{}.part"  # filled in with 32 hexadecimal digits
_ABANDONED_SECONDS = 86400


@contextmanager
def replacing(path: Path, make_folder: bool = False) -> Iterator[BinaryIO]:
    """Yield a stream whose content replaces the file. Whatever mlpsim writes for the user goes this way."""
    refuse_data_file(path)
    target = path.resolve()
    draft = target.with_name(_DRAFT.format(uuid.uuid4().hex))
    try:
        if make_folder:
            target.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_drafts(target.parent)
        with draft.open("xb") as stream:
            with suppress(OSError):  # there may be no old file, or no modes on this disk
                shutil.copymode(target, draft)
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
    """Raise InputError if the file cannot be written, so that this is known before long work is done."""
    refuse_data_file(path)
    folder = path.resolve().parent
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give the name of a file.")
        if not folder.is_dir():
            raise InputError(f"{path} cannot be written: there is no folder {folder}.")
        if not os.access(folder, os.W_OK):
            raise InputError(f"{path} cannot be written: there is no permission to write in {folder}.")
        # A rename would replace it regardless.
        if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
            raise InputError(f"{path} cannot be written: it is read-only.")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from error


def _remove_abandoned_drafts(folder: Path) -> None:
    """Remove the drafts that killed saves left behind. Another window may be writing a recent one."""
    with suppress(OSError):
        for draft in folder.glob(_DRAFT.format("?" * 32)):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()
