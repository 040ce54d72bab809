"""Tells which files are pictures, and what to say about a known format that mlpsim does not read."""

import re
import sys
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from PIL import Image

from mlpsim.data.readers.file import Unreadable

if sys.version_info < (3, 15):
    from pi_heif import register_heif_opener
else:
    from pillow_heif import register_heif_opener

register_heif_opener()  # Pillow then reads HEIC, which is what iPhones save
SIGNATURE_BYTES = 132


class _Format(NamedTuple):
    """This format is not read. A file is recognized by its extension or by its first bytes."""

    name: str
    advice: str
    extensions: str
    signature: bytes = b""  # a regular expression


_EXPORT = "export it as JPEG or PNG"
_REPACK = "unpack it, or pack it as a .zip"
_NOT_READ = (
    # Most of these are TIFF files inside, of which Pillow would read only the small preview.
    _Format("a camera RAW photo", _EXPORT, ".cr2 .cr3 .crw .nef .nrw .arw .dng .orf .rw2 .raf .pef .srw"),
    _Format("a JPEG XL picture", _EXPORT, ".jxl", rb"\xff\x0a|\0\0\0\x0cJXL "),
    _Format("a JPEG XR picture", _EXPORT, ".jxr .wdp"),
    _Format("an OpenEXR picture", _EXPORT, ".exr", rb"v/1\x01"),
    _Format("a GIMP picture", _EXPORT, ".xcf", rb"gimp xcf "),
    _Format("an SVG drawing", "export it as PNG", ".svg .svgz"),
    _Format("a PostScript drawing", "export it as PNG", ".eps .ps", rb"%!PS"),
    _Format("a PDF document", "save its pictures as JPEG or PNG, or its table as CSV", ".pdf", rb"%PDF-"),
    _Format("a DICOM medical image", "convert it to PNG", ".dcm .dicom", rb".{128}DICM"),
    _Format("a NIfTI medical image", "convert its slices to PNG", ".nii"),
    _Format(
        "a video",
        "save frames of it as JPEG, or for a Live Photo use the photo of the same name",
        ".mov .mp4 .m4v .avi .mkv .webm .wmv .3gp .mpg .mpeg .mts",
        rb".{4}ftyp(qt  |isom|mp4[12])",
    ),
    _Format("a sidecar file of a photo's edits", "use the photo of the same name", ".aae .xmp"),
    _Format("a 7-Zip archive", _REPACK, ".7z", rb"7z\xbc\xaf\x27\x1c"),
    _Format("a RAR archive", _REPACK, ".rar", rb"Rar!\x1a\x07"),
    _Format("a Zstandard archive", _REPACK, ".zst .tzst", rb"\x28\xb5\x2f\xfd"),
    _Format("a disk image", "open it, and give the folder inside", ".dmg .iso"),
)


@cache
def image_extensions() -> frozenset[str]:
    """Return the extensions of the picture formats that are read, in lower case and with their dots."""
    opened = {extension for extension, kind in Image.registered_extensions().items() if kind in Image.OPEN}
    refused = {extension for known in _NOT_READ for extension in known.extensions.split()}
    return frozenset({".mpo", *opened} - refused)


def is_photo(path: Path) -> bool:
    """Return whether the file starts as a picture does, or else is named as one."""
    try:
        with Image.open(path):
            return True
    except Image.DecompressionBombError:
        return True
    except (OSError, ValueError):
        return path.is_file() and path.suffix.lower() in image_extensions()


def refuse_unread_format(path: PurePosixPath, start: bytes) -> None:
    """Raise Unreadable with advice if the file's name or first bytes show a format that is not read."""
    extension = path.suffix.lower()
    for known in _NOT_READ:
        if extension in known.extensions.split():
            name = f"{known.name} ({extension[1:].upper()})"
            if extension[1:] in known.name.lower().split():
                name = known.name
        elif known.signature and re.match(known.signature, start, re.DOTALL):
            name = known.name
        else:
            continue
        raise Unreadable(f"it is {name}, which mlpsim does not read; {known.advice}")
