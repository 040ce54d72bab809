"""Which images a list or a label table means. Each function returns a look-up from text to rows."""

from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import Any

from numpy.typing import NDArray

from mlpsim.data.dataset import Report
from mlpsim.data.readers import cmu
from mlpsim.data.readers.names import image_stem, plain

Finder = Callable[[str], Sequence[int]]


def by_value(label: NDArray[Any]) -> Finder:
    rows: dict[str, list[int]] = {}
    for row, value in enumerate(label.tolist()):
        rows.setdefault(_unpadded(plain(value)), []).append(row)
    return lambda text: rows.get(_unpadded(plain(text)), []) if text else []


def by_file(paths: Sequence[PurePosixPath], home: PurePosixPath, report: Report) -> Finder:
    """A cell may leave out folders and the extension, or start on another disk. `home` holds the table."""
    tails: dict[tuple[str, ...], list[int]] = {}
    known_folders: set[str] = set()
    for row, path in enumerate(paths):
        report(row / len(paths))
        *folders, name = map(plain, path.parts)
        known_folders.update(folders)
        for form in _forms(name):
            whole = ("/", *folders, form)
            for start in range(len(whole)):
                tails.setdefault(whole[start:], []).append(row)
    root = ("/", *map(plain, home.parts))

    def find(text: str) -> Sequence[int]:
        *folders, name = [part for part in plain(text).replace("\\", "/").split("/") if part != "."] or [""]
        # Folders are given up from the left, but dog/1.png must not come to mean cat/1.png.
        fewest = 1 if folders and folders[-1] in known_folders else 0
        tried = [(*root, *folders), *(folders[start:] for start in range(len(folders) + 1 - fewest))]
        return next(
            (rows for lead in tried for form in _forms(name) if (rows := tails.get((*lead, form)))), []
        )

    return find


def _forms(name: str) -> list[str]:
    """From the most exact to the least."""
    face = None if name.endswith(".bad") else cmu.face_name(name)
    stem = image_stem(name)
    return list(dict.fromkeys([name, stem, face.photo if face else _unpadded(stem)]))


def _unpadded(text: str) -> str:
    """Spreadsheets turn 007 into 7."""
    return (text.lstrip("0") or "0") if text.isdecimal() else text
