"""Follows the hard and symbolic links in an archive. A link is never looked up on the disk."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Generic, TypeVar

from mlpsim.data.readers.names import is_clutter

Entry = TypeVar("Entry")  # what the archive's library calls one of its files
Names = tuple[str, ...]  # a path from the top of the archive

_MOST_LINKS_FOLLOWED = 40  # as Linux allows


class ArchiveTree(Generic[Entry]):
    """This holds the files and links of one archive. Hidden files are kept, since links may lead to them."""

    def __init__(self) -> None:
        self.visible: list[tuple[PurePosixPath, Entry]] = []
        self._files: dict[Names, Entry] = {}
        self._links: dict[Names, str] = {}  # each target is relative to the link's folder

    def add_file(self, name: str, entry: Entry) -> PurePosixPath | None:
        """Record a file, and return its path unless it is hidden or the system's clutter."""
        names = _names(name)
        self._files[names] = entry
        if not _is_visible(names):
            return None
        self.visible.append((PurePosixPath(*names), entry))
        return PurePosixPath(*names)

    def add_link(self, name: str, target: str, hard: bool = False) -> None:
        """Record a link. A hard link's target starts at the top of the archive."""
        names = _names(name)
        if hard:
            target = "/".join([*(".." for _ in names[:-1]), *_names(target)])
        self._links[names] = target

    def followed_links(self) -> Iterator[tuple[PurePosixPath, Entry | str]]:
        """Yield each path that a link gives, with the entry it leads to or the reason for skipping it."""
        if not self._links:
            return
        folders: dict[Names, list[Names]] = defaultdict(list)
        for names in (*self._files, *self._links):
            for depth in range(len(names)):
                folders[names[:depth]].append(names)
        for link in filter(_is_visible, self._links):
            target = self._resolved(link)
            if target not in folders:
                yield PurePosixPath(*link), self._entry(target)
            elif not any(map(is_clutter, target)):
                yield PurePosixPath(*link), "it is a link to a folder that is read under its own name"
            else:
                for names in folders[target]:
                    if _is_visible(below := names[len(target) :]):
                        yield PurePosixPath(*link, *below), self._entry(self._resolved(names))

    def _entry(self, names: Names | None) -> Entry | str:
        if names is None or names not in self._files:
            return "it is a link that leads to no file inside the archive"
        return self._files[names]

    def _resolved(self, path: Names) -> Names | None:
        """Return the path without links, or None if it leaves the archive or goes in a circle."""
        reached: list[str] = []
        remaining, followed = list(reversed(path)), 0
        while remaining:
            name = remaining.pop()
            if name == "..":
                if not reached:
                    return None
                reached.pop()
            elif (target := self._links.get((*reached, name))) is not None:
                followed += 1
                if target.startswith("/") or followed > _MOST_LINKS_FOLLOWED:
                    return None
                remaining += reversed([part for part in target.split("/") if part not in ("", ".")])
            else:
                reached.append(name)
        return tuple(reached)


def _names(name: str) -> Names:
    return tuple(part for part in name.replace("\\", "/").split("/") if part not in ("", ".", ".."))


def _is_visible(names: Names) -> bool:
    return bool(names) and not any(map(is_clutter, names))
