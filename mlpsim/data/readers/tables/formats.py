"""Tells a table from other files, and gets at its content."""

import gzip
import io
import re
import zlib
from pathlib import Path

from PIL import Image

from mlpsim.data.readers.files import is_archive
from mlpsim.data.readers.text import decoded
from mlpsim.errors import InputError

MOST_BYTES = 2**30
_SUFFIXES = {".csv", ".tsv", ".tab", ".arff", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_OTHER_SUFFIXES = {".list", ".npz", ".npy", ".net"}
_GZIP = b"\x1f\x8b"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_WIDE_TEXT = re.compile(rb"\xff\xfe|\xfe\xff|([\t-~]\0){8}|(\0[\t-~]){8}")  # UTF-16 is full of zeros
_BINARY = re.compile(rb"[\0-\x08\x0e-\x19]")
_PICTURE = re.compile(rb"P[1-7fF]\s+[\d#]|/\* XPM|#define \w+_width|%!PS|%PDF")  # those that begin as text
_HEAD = 2048


def is_table(path: Path) -> bool:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    try:
        if not path.is_file() or is_archive(path.name) or suffix in _OTHER_SUFFIXES:
            return False
        if suffix in _SUFFIXES:
            return True
        with path.open("rb") as stream:
            head = stream.read(_HEAD)
        if head.startswith(_GZIP):
            with gzip.open(path) as unpacked:
                head = unpacked.read(_HEAD)
    except (OSError, EOFError, zlib.error):
        return False
    return _is_text(head) and suffix not in Image.registered_extensions()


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
    """The text and its encoding."""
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


def _is_text(head: bytes) -> bool:
    binary = _BINARY.search(head[:12]) or len(_BINARY.findall(head)) > 4 + len(head) / 100
    return bool(_WIDE_TEXT.match(head)) or not (binary or _PICTURE.match(head))
