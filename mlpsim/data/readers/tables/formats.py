"""Gets at a table's content: the bytes of its file, unpacked and decoded."""

import gzip
import io
import zlib
from pathlib import Path

from mlpsim.data.readers.text import decoded
from mlpsim.errors import InputError

MOST_BYTES = 2**30
_GZIP = b"\x1f\x8b"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_workbook(content: bytes) -> bool:
    return content.startswith(_WORKBOOKS)


def content_of(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError(f"{path} is not a file, so it cannot be a table.")
        check_bytes(path.stat().st_size, path.name)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def unzipped(content: bytes, name: str) -> bytes:
    if not content.startswith(_GZIP):
        return content
    pieces, size = [], 0
    try:
        with gzip.open(io.BytesIO(content)) as stream:
            while piece := stream.read(2**20):
                pieces.append(piece)
                check_bytes(size := size + len(piece), name)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} cannot be unpacked: it is damaged or incomplete.") from error
    return b"".join(pieces)


def text_of(content: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """Return the text and its encoding."""
    if not encoding:
        text, encoding = decoded(content)
        if not encoding:
            raise InputError(f"{name} is no workbook, nor text in a usual encoding. Set its encoding.")
        return text, encoding
    try:
        return content.decode(encoding), encoding
    except UnicodeError as error:
        row = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"Row {row} of {name} is not {encoding} text. Choose another encoding.") from error


def check_bytes(size: int, name: str) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{name} holds more than the limit of {MOST_BYTES >> 30} GB for a table.")
