"""Named experiments, read from resources/presets.toml."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from mlpsim.data.builtins import DRAWN_FACES
from mlpsim.data.download import CMU_FACES, DOWNLOADS
from mlpsim.errors import unknown_name

ANY_FACES = "faces"  # as a preset's source: the real ones if they are at hand
FIRST_PRESET = "face-pose"


@dataclass(frozen=True)
class Preset:
    title: str
    about: str
    settings: Mapping[str, Any]


@cache
def presets() -> dict[str, Preset]:
    text = files("mlpsim_resources").joinpath("presets.toml").read_text(encoding="utf-8")
    return {name: Preset(**entry) for name, entry in tomllib.loads(text).items()}


def preset(name: str) -> Preset:
    if name.lower() not in presets():
        raise unknown_name("preset", name, presets())
    return presets()[name.lower()]


def best_faces() -> str:
    return CMU_FACES if DOWNLOADS[CMU_FACES].cached else DRAWN_FACES
