"""The course's `.list` files: one image a line, under a path from somebody else's disk."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from mlpsim.data.dataset import Skipped
from mlpsim.data.readers import cmu
from mlpsim.data.readers.images import Photo
from mlpsim.data.readers.names import plain
from mlpsim.data.readers.text import read_text
from mlpsim.errors import InputError


def is_list(path: str | Path) -> bool:
    return Path(path).suffix.lower() == ".list"


def listed_paths(list_file: Path) -> list[tuple[int, PurePosixPath]]:
    """Each path with its line number."""
    lines = (line.strip(' \t",;') for line in read_text(list_file).splitlines())
    paths = [
        (number, PurePosixPath(line.replace("\\", "/")))
        for number, line in enumerate(lines, start=1)
        if line and not line.startswith("#")
    ]
    if not paths:
        raise InputError(f"{list_file} names no images.")
    return paths


def listed_photos(list_file: Path, available: Sequence[Photo]) -> tuple[list[Photo], list[Skipped]]:
    """The photos that the list names, in its order, and the lines that add none."""
    by_name: dict[str, list[Photo]] = {}
    by_folder: dict[tuple[str, str], list[Photo]] = {}  # names recur, as in s1/1.pgm and s2/1.pgm
    for photo in available:
        by_name.setdefault(_key(photo.path), []).append(photo)
        by_folder.setdefault((plain(photo.path.parent.name), _key(photo.path)), []).append(photo)
    photos, skipped = [], []
    first_lines: dict[PurePosixPath, int] = {}
    for number, path in listed_paths(list_file):
        found = by_folder.get((plain(path.parent.name), _key(path))) or by_name.get(_key(path), [])
        if len(found) != 1:
            reason = "several images have this name" if found else "no image has this name"
        elif (first := first_lines.setdefault(found[0].path, number)) != number:
            reason = f"line {first} names the same photo"
        else:
            photos += found
            continue
        skipped.append(Skipped(f"{list_file.name}, line {number}: {path.name}", reason))
    return photos, skipped


def _key(path: PurePosixPath) -> str:
    face = cmu.face_name(path.name) if path.suffix.lower() != ".bad" else None
    return plain(face.photo if face else path.name)
