"""Named experiments, read from resources/presets/."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from mlpsim.data.builtins import DRAWN_FACES
from mlpsim.data.download import CMU_FACES, DOWNLOADS
from mlpsim.errors import unknown_name

ANY_FACES = "faces"  # as a preset's source: the real ones if they are at hand
FIRST_PRESET = "face-pose"


@dataclass(frozen=True)
class Preset:
    subject: str  # each file begins with it
    title: str
    about: str
    settings: Mapping[str, Any]


@cache
def presets() -> dict[str, Preset]:
    paths = sorted(Path(str(files("mlpsim_resources")), "presets").glob("*.toml"))
    tables = [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]
    subjects = [(table.pop("subject"), table) for table in tables]
    return {name: Preset(subject, **entry) for subject, table in subjects for name, entry in table.items()}


def preset(name: str) -> Preset:
    if name.lower() not in presets():
        raise unknown_name("preset", name, presets())
    return presets()[name.lower()]


def best_faces() -> str:
    return CMU_FACES if DOWNLOADS[CMU_FACES].cached else DRAWN_FACES
