"""The kinds of word that a walkthrough can use. Each module in words/ offers those of one subject.

Such a module has MEASURES, ACTIONS and BUTTONS. All their names are part of the format.
"""

import importlib
import pkgutil
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from mlpsim.errors import InputError
from mlpsim.experiment.workspace import Workspace
from mlpsim.walkthroughs import commands

Value = float | bool | str


class Measure(NamedTuple):
    about: str
    read: Callable[[Workspace], Value]


class ActionKind(NamedTuple):
    read: Callable[[Any], Any]  # from the text, list or mapping in the file; raises InputError
    perform: Callable[[Workspace, Any], object] | None  # None for plain training, which the window paces
    describe: Callable[[Any], str]  # as the student would do it
    slow: bool = False  # whether the window must do it in the background


@cache
def _modules() -> list[Any]:
    return [
        importlib.import_module(f"{commands.__name__}.{found.name}")
        for found in pkgutil.iter_modules(commands.__path__)
    ]


@cache
def measures() -> dict[str, Measure]:
    return {name: measure for module in _modules() for name, measure in module.MEASURES.items()}


@cache
def action_kinds() -> dict[str, ActionKind]:
    return {name: kind for module in _modules() for name, kind in module.ACTIONS.items()}


def buttons() -> list[str]:
    """Object names in the window, which a step can spotlight or lock."""
    return [name for module in _modules() for name in module.BUTTONS]


def nothing(given: Any) -> None:
    if given:
        raise InputError(f"It takes no value, but has '{given}'.")


def count(given: Any) -> int:
    if not (isinstance(given, str) and given.isdecimal() and int(given) > 0):
        raise InputError(f"It needs a whole number from 1, not '{given}'.")
    return int(given)
