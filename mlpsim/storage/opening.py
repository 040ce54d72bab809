"""Explains why a project or a model could not be opened."""

import errno
import struct
import tokenize
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mlpsim.errors import InputError

# What the parsers of a damaged file may raise. The last two come from NumPy's parser of headers.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, struct.error, EOFError, MemoryError, RuntimeError),
    *(LookupError, TypeError, ValueError, AttributeError, ArithmeticError, SyntaxError, tokenize.TokenError),
)


@contextmanager
def explaining_failure(what: Path | str, kind: str = "an mlpsim project") -> Iterator[None]:
    """Turn whatever goes wrong in opening a file of this kind into an InputError that says why."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{what} cannot be opened: {str(error).rstrip('.')}.") from error
    except (OSError, *DAMAGE) as error:
        reason = f"it is damaged, or not {kind}"
        if isinstance(error, OSError) and error.errno != errno.EINVAL:  # which is a seek to a damaged offset
            reason = error.strerror or str(error)
        raise InputError(f"{what} cannot be opened: {reason}.") from error
