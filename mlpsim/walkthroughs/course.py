"""The walkthroughs that come with mlpsim. The number in a file's name is its place in the course."""

import re
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from mlpsim.errors import unknown_name

TOUR = "tour"


class Entry(NamedTuple):
    title: str
    path: Path


def course() -> dict[str, Entry]:
    """By name. Only the titles are read, so that a menu of them costs nothing."""
    entries = {}
    for path in sorted(Path(str(files("mlpsim_resources")), "walkthroughs").glob("*.md")):
        entries[re.sub(r"^\d+-", "", path.stem)] = Entry(title_of(path), path)
    return entries


def title_of(path: Path) -> str:
    with suppress(OSError):
        if heading := re.search(
            r"^# +(.+)", path.read_text(encoding="utf-8-sig", errors="replace"), re.MULTILINE
        ):
            return heading[1].strip()
    return path.stem


def locate(name: str) -> Path:
    """The file that `name` means: a path, or the name of one of ours."""
    if Path(name).suffix or Path(name).is_file():
        return Path(name)
    if name.lower() not in course():
        raise unknown_name("walkthrough", name, course())
    return course()[name.lower()].path
