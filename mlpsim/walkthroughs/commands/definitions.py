"""The two kinds of word that a walkthrough can use: measures, which conditions read, and actions."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from mlpsim.errors import InputError
from mlpsim.experiment.workspace import Workspace

Value = float | bool | str


class Measure(NamedTuple):
    about: str
    read: Callable[[Workspace], Value]


class ActionKind(NamedTuple):
    read: Callable[[Any], Any]  # from the text, list or mapping in the file; raises InputError
    perform: Callable[[Workspace, Any], object] | None  # None for plain training, which the window paces
    describe: Callable[[Any], str]  # as the student would do it
    slow: bool = False  # whether the window must do it in the background


def button(
    text: str, command: Callable[[Workspace], object], locks: Sequence[str] = (), slow: bool = False
) -> ActionKind:
    """Return the action of pressing a button. It is refused while one of the `locks` is locked."""

    def press(workspace: Workspace, _: None) -> None:
        workspace.check_unlocked(*locks)
        command(workspace)

    return ActionKind(read_nothing, press, lambda _: f"press {text}", slow)


def read_nothing(given: Any) -> None:
    if given:
        raise InputError(f"It takes no value, but has '{given}'.")


def read_count(given: Any) -> int:
    if not (isinstance(given, str) and given.isdecimal() and int(given) > 0):
        raise InputError(f"It needs a whole number from 1, not '{given}'.")
    return int(given)
