"""Reads the named experiments in resources/presets/."""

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
from mlpsim.experiment.autoencoder.defaults import carried_over
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.defaults import COURSE_RATE
from mlpsim.learning.methods import METHODS, not_carried_over

ANY_FACES = "faces"  # as a preset's source: the real ones if they are at hand
FIRST_PRESET = "face-pose"
# Mitchell's face network, as far as it differs from the defaults for other images.
COURSE_NETWORK = {"scale": "none", "output_activation": "sigmoid", "rate": COURSE_RATE, "shift": 0}


@dataclass(frozen=True)
class Preset:
    subject: str  # each file begins with it
    title: str
    about: str
    written: Mapping[str, Any]  # its settings as the file has them

    @property
    def settings(self) -> dict[str, Any]:
        return with_course_network(self.written)

    def settings_under(self, chosen: Mapping[str, Any]) -> dict[str, Any]:
        """Return its settings, without those that would not suit the chosen method, rule or target."""
        own, settings = _method_of(self.written), self.settings
        dropped = not_carried_over(own, _method_of({"method": own, **chosen}))
        if _is_autoencoder({**self.written, **chosen}) != _is_autoencoder(self.written):
            dropped |= settings.keys() - carried_over(settings)
        if "rule" in chosen and _rate_is_step_size(chosen) != _rate_is_step_size(settings):
            dropped |= {"rate"}
        return {key: value for key, value in settings.items() if key not in dropped}


def _rate_is_step_size(settings: Mapping[str, Any]) -> bool:
    """Return whether the settings name a rule such as Adam, whose rates are of another size."""
    rule = {key: settings[key] for key in settings.keys() & {"rule"}}
    return Experiment().updated(rule).update_rule.rate_is_step_size


def with_course_network(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings of a preset or a lesson. On the course's faces, they begin from its network."""
    if str(settings.get("source", DRAWN_FACES)).lower() not in (ANY_FACES, DRAWN_FACES, CMU_FACES):
        return dict(settings)
    if _is_autoencoder(settings):  # an autoencoder has a network of its own
        return dict(settings)
    method = METHODS[_method_of(settings)]
    left_to_method = method.own_meanings | method.defaults.keys()
    return {**{key: value for key, value in COURSE_NETWORK.items() if key not in left_to_method}, **settings}


def _is_autoencoder(settings: Mapping[str, Any]) -> bool:
    return Experiment().updated({"target": settings.get("target")}).asks_for_autoencoder()


def _method_of(settings: Mapping[str, Any]) -> str:
    return Experiment().updated({"method": settings.get("method", Experiment().method)}).method


@cache
def presets() -> dict[str, Preset]:
    paths = sorted(Path(str(files("mlpsim_resources")), "presets").glob("*.toml"))
    tables = [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]
    return {
        name: Preset(table["subject"], entry["title"], entry["about"], entry["settings"])
        for table in tables
        for name, entry in table.items()
        if name != "subject"
    }


def preset(name: str) -> Preset:
    if name.lower() not in presets():
        raise unknown_name("preset", name, presets())
    return presets()[name.lower()]


def best_faces() -> str:
    return CMU_FACES if DOWNLOADS[CMU_FACES].cached else DRAWN_FACES
