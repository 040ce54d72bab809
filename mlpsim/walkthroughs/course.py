"""The walkthroughs that come with mlpsim. The number in a file's name is its place in the course."""

import re
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from mlpsim.errors import unknown_name

TOUR = "tour"


class CourseEntry(NamedTuple):
    path: Path

    @property
    def title(self) -> str:
        return title_of(self.path)


def course() -> dict[str, CourseEntry]:
    """Return the course's walkthroughs by name. No file is read until its title is asked for."""
    paths = sorted(Path(str(files("mlpsim_resources")), "walkthroughs").glob("*.md"))
    return {re.sub(r"^\d+-", "", path.stem): CourseEntry(path) for path in paths}


def title_of(path: Path) -> str:
    with suppress(OSError):
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        if heading := re.search(r"^# +(.+)", text, re.MULTILINE):
            return heading[1].strip()
    return path.stem


def locate(name: str) -> Path:
    """Return the file that `name` means: a path, or the name of one of ours."""
    if Path(name).suffix or Path(name).is_file():
        return Path(name)
    if name.lower() not in course():
        raise unknown_name("walkthrough", name, course())
    return course()[name.lower()].path
