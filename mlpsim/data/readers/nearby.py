"""Finds on the disk the images that a list or a label table names."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mlpsim.data.dataset import TRAIN
from mlpsim.data.readers import names
from mlpsim.data.readers.names import has_image_extension, plain, split_mentioned

_MOST_SUBFOLDERS = 50  # that are tried in one folder
_SAMPLE = 20
_FOLDERS_OF_LISTS = {"annotations", "imagesets", "labels", "lists", "meta", "metadata", "splits"}


def folders_named(list_file: Path, texts: Sequence[str]) -> set[Path]:
    """Return the folders that the paths lead to, from the nearest starting point at which they find images.

    Names are compared in any letter case, however their accents are composed, and with or without extension.
    """
    disk = _Disk()
    paths = [text.replace("\\", "/") for text in texts if text]
    sample = paths[:: len(paths) // _SAMPLE + 1]
    best, most = None, 0
    for start in _starting_points(list_file.resolve(), disk):
        found = sum(disk.image(start, path) is not None for path in sample)
        if found > most:
            best, most = start, found
        if most == len(sample):
            break
    # A few bare numbers may match images by chance.
    if best is None or (2 * most <= len(sample) and not any(map(has_image_extension, sample))):
        return set()
    return {image.parent.resolve() for path in paths if (image := disk.image(best, path))}


def _starting_points(list_file: Path, disk: "_Disk") -> list[Path]:
    """Return the list's folder and those up to two levels below, apart from the folders of other splits."""
    folder = list_file.parent
    mention = split_mentioned(list_file.stem)
    place = mention.place if mention else TRAIN

    def rank(path: Path) -> int:
        """Return 0 for a folder of the list's own split, 1 for one of none, and 2 for another split's."""
        mentions = [found for name in path.parts[-2:] if (found := split_mentioned(name))]
        if not mentions:
            return 1
        return 0 if mentions[-1].place == place else 2

    children = disk.subfolders(folder)
    grandchildren = [inner for child in children for inner in disk.subfolders(child, wrappers_only=True)]
    around = [folder.parent]
    if folder.name.lower() in _FOLDERS_OF_LISTS:
        around += disk.subfolders(folder.parent)
    # val.csv may name some of the images in train/, but only if no folder is its own.
    return [folder, *sorted([*children, *grandchildren, *around], key=rank)]


class _Disk:
    """This looks up names loosely, and lists each folder only once."""

    def __init__(self) -> None:
        self._contents: dict[Path, dict[str, Path]] = {}

    def image(self, start: Path, path: str) -> Path | None:
        """Return the image file that the path leads to from `start`."""
        here = start
        if Path(path).is_absolute():
            here, path = Path(Path(path).anchor), "/".join(Path(path).parts[1:])
        *folders, name = path.split("/")
        for folder in folders:
            if folder == "..":
                here = here.parent
            elif folder not in ("", "."):
                here = self._entries(here).get(plain(folder), here / folder)
        found = self._entries(here).get(plain(name))
        if found is None or not (has_image_extension(found.name) or "." in name):
            return None
        return found

    def subfolders(self, folder: Path, wrappers_only: bool = False) -> list[Path]:
        """Return a folder's subfolders, or only those such as `images` and `train` that name no class."""
        paths = [path for path in self._entries(folder).values() if not path.suffix]
        if wrappers_only:
            paths = [path for path in paths if names.is_filler(path.name) or split_mentioned(path.name)]
        found = []
        for path in paths[:_MOST_SUBFOLDERS]:
            with suppress(OSError):
                if path.is_dir():
                    found.append(path)
        return found

    def _entries(self, folder: Path) -> dict[str, Path]:
        """Return what the folder holds, by name. An image is there by its bare name and number too."""
        if folder not in self._contents:
            entries = self._contents[folder] = {}
            with suppress(OSError, ValueError):
                paths = [path for path in sorted(folder.iterdir()) if not names.is_clutter(path.name)]
                entries |= {plain(path.name): path for path in paths}
                for path in paths:
                    stem = plain(names.image_stem(path.name))
                    entries.setdefault(stem, path)
                    entries.setdefault(names.unpadded(stem), path)
        return self._contents[folder]
