"""The walkthroughs that come with mlpsim. A file's name gives its place in the course and its stable name."""

import re
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import yaml

from mlpsim.errors import unknown_name

TOUR = "tour"


class MenuText(NamedTuple):
    """What a menu says about a walkthrough."""

    title: str
    group: str
    summary: str


class CourseEntry(NamedTuple):
    path: Path

    @property
    def title(self) -> str:
        return listing_of(self.path).title


def course() -> dict[str, CourseEntry]:
    """Return the course's walkthroughs by name. No file is read until its title is asked for."""
    paths = sorted(Path(str(files("mlpsim_resources")), "walkthroughs").glob("*.md"))
    return {name_of(path): CourseEntry(path) for path in paths}


def name_of(path: Path) -> str:
    """Return the name that a walkthrough keeps when its title or its place in the course changes."""
    return re.sub(r"^\d+-", "", path.stem)


def listing_of(path: Path) -> MenuText:
    """Read only a walkthrough's opening, which is quick. Its mistakes are reported when it is opened."""
    title, header = path.stem, None
    with suppress(OSError, yaml.YAMLError, ValueError, RecursionError):
        opening = path.read_text(encoding="utf-8-sig", errors="replace").partition("\n## ")[0]
        if heading := re.search(r"^# +(.+)", opening, re.MULTILINE):
            title = heading[1].strip()
        if block := re.search(r"^```ya?ml\s*$(.*?)^```", opening, re.MULTILINE | re.DOTALL):
            header = yaml.load(block[1], yaml.BaseLoader)
    if not isinstance(header, dict):
        return MenuText(title, "", "")
    texts = {key: " ".join(value.split()) for key, value in header.items() if isinstance(value, str)}
    return MenuText(title, texts.get("group", ""), texts.get("summary", ""))


def locate(name: str) -> Path:
    """Return the file that `name` means: a path, or the name of one of ours."""
    if Path(name).suffix or Path(name).is_file():
        return Path(name)
    if name.lower() not in course():
        raise unknown_name("walkthrough", name, course())
    return course()[name.lower()].path
