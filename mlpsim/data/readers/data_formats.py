"""Lists the formats in which a single file holds the examples, and tells which one a file is in.

A format in DATA_FORMATS is read alone, from a folder, from an archive and, if it holds a table, as the labels
of images. Pictures, lists of pictures and IDX sets span several files, and source.py recognizes those.
"""

import gzip
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from mlpsim.data.dataset import Dataset, Report, no_report
from mlpsim.data.readers.archives import is_archive
from mlpsim.data.readers.file import File
from mlpsim.data.readers.images.stacks import StackReader
from mlpsim.data.readers.npz import read_npz
from mlpsim.data.readers.tables import table_from_bytes
from mlpsim.data.readers.tables.formats import unzipped
from mlpsim.data.tables.settings import TableSettings
from mlpsim.data.tables.table import Table


@dataclass(frozen=True)
class DataFormat:
    """A format has one of the two readers. A table may be gzipped, and is unpacked for its reader."""

    name: str
    suffixes: tuple[str, ...]
    read_table: Callable[[bytes, str, TableSettings, Report], Table] | None = None
    read_arrays: Callable[[File, StackReader, Report], dict[int, Dataset | Table]] | None = None
    ambiguous: bool = False  # other kinds of file have these suffixes too, so the content decides
    last_resort: bool = False  # in a folder, a file of any other format is preferred


DATA_FORMATS = (
    DataFormat("Delimited text", (".csv", ".tsv", ".tab"), table_from_bytes),
    DataFormat("Workbooks", (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), table_from_bytes),
    DataFormat("Weka's ARFF", (".arff",), table_from_bytes),
    DataFormat("UCI's data files", (".data",), table_from_bytes, ambiguous=True),
    DataFormat(
        "Text", (".txt", ".dat", ".tra", ".train"), table_from_bytes, ambiguous=True, last_resort=True
    ),
    DataFormat("NumPy arrays", (".npz",), read_arrays=read_npz),
)

_NEVER_TABLES = (".list", ".npy", ".net")
_SNIFFED_BYTES = 2048
_WIDE_TEXT = re.compile(rb"\xff\xfe|\xfe\xff|([\t-~]\0){8}|(\0[\t-~]){8}")  # UTF-16 is full of zeros
_CONTROL_CHARACTER = re.compile(rb"[\0-\x08\x0e-\x19]")
_PICTURE_AS_TEXT = re.compile(rb"P[1-7fF]\s+[\d#]|/\* XPM|#define \w+_width|%!PS|%PDF")


def format_of(name: str) -> DataFormat | None:
    """Return the format that a file's name stands for, in any letter case."""
    return next((known for known in DATA_FORMATS if _suffix(name) in known.suffixes), None)


def is_named_as_table(name: str) -> bool:
    """Return whether a file of this name is a table, whatever it holds."""
    known = format_of(name)
    return known is not None and known.read_table is not None and not known.ambiguous


def is_table(path: Path) -> bool:
    """Return whether the file is a table by its name, or else holds text that is not a picture."""
    known, suffix = format_of(path.name), _suffix(path.name)
    try:
        if not path.is_file() or is_archive(path.name) or suffix in _NEVER_TABLES:
            return False
        if known and not known.ambiguous:
            return known.read_table is not None
        with path.open("rb") as stream:
            start = stream.read(_SNIFFED_BYTES)
        if start.startswith(b"\x1f\x8b"):
            with gzip.open(path) as unpacked:
                start = unpacked.read(_SNIFFED_BYTES)
    except (OSError, EOFError, zlib.error):
        return False
    return _is_text(start) and suffix not in Image.registered_extensions()


def table_in(content: bytes, name: str, settings: TableSettings, report: Report = no_report) -> Table:
    """Read a table with the reader of its format. Under an unknown suffix, its content tells the format."""
    known = format_of(name)
    if known and known.read_table:
        return known.read_table(unzipped(content, name), name, settings, report)
    return table_from_bytes(content, name, settings, report)


def _suffix(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix


def _is_text(start: bytes) -> bool:
    if _WIDE_TEXT.match(start):
        return True
    if _PICTURE_AS_TEXT.match(start) or _CONTROL_CHARACTER.search(start[:12]):
        return False
    return len(_CONTROL_CHARACTER.findall(start)) <= 4 + len(start) / 100
