"""Finds the images that a list or a label table means. A Finder maps text to rows."""

from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import Any

from numpy.typing import NDArray

from mlpsim.data.dataset import Report
from mlpsim.data.readers import cmu
from mlpsim.data.readers.names import image_stem, plain, unpadded

Finder = Callable[[str], Sequence[int]]


def by_value(label: NDArray[Any]) -> Finder:
    rows: dict[str, list[int]] = {}
    for row, value in enumerate(label.tolist()):
        rows.setdefault(unpadded(plain(value)), []).append(row)
    return lambda text: rows.get(unpadded(plain(text)), []) if text else []


def by_file(paths: Sequence[PurePosixPath], home: PurePosixPath, report: Report) -> Finder:
    """Return a finder of paths, which may lack folders and the extension, or start on another disk.

    `home` is the folder that holds the table.
    """
    rows_by_ending: dict[tuple[str, ...], list[int]] = {}
    known_folders: set[str] = set()
    for row, path in enumerate(paths):
        report(row / len(paths))
        *folders, name = map(plain, path.parts)
        known_folders.update(folders)
        for spelling in _spellings(name):
            whole = ("/", *folders, spelling)
            for start in range(len(whole)):
                rows_by_ending.setdefault(whole[start:], []).append(row)
    root = ("/", *map(plain, home.parts))

    def find(text: str) -> Sequence[int]:
        *folders, name = [part for part in plain(text).replace("\\", "/").split("/") if part != "."] or [""]
        # Folders are given up from the left, but dog/1.png must not come to mean cat/1.png.
        fewest = 1 if folders and folders[-1] in known_folders else 0
        tried = [(*root, *folders), *(folders[start:] for start in range(len(folders) + 1 - fewest))]
        for lead in tried:
            for spelling in _spellings(name):
                if rows := rows_by_ending.get((*lead, spelling)):
                    return rows
        return []

    return find


def _spellings(name: str) -> list[str]:
    """Return the ways to spell a file name, from the most exact to the least."""
    face = None if name.endswith(".bad") else cmu.face_name(name)
    stem = image_stem(name)
    return list(dict.fromkeys([name, stem, face.photo if face else unpadded(stem)]))
