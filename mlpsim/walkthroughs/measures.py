"""Reads a name in a walkthrough's condition from the workspace."""

from typing import Any

from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.shown_error import shown_error
from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.workspace import Workspace
from mlpsim.learning.state import Scores
from mlpsim.settings import Settings
from mlpsim.walkthroughs.commands.definitions import Value as Value
from mlpsim.walkthroughs.vocabulary import measures

_SHOWN = "show_"


def names() -> list[str]:
    return [*measures(), *Experiment.controls(), *(_SHOWN + key for key in Display.controls())]


def measure(name: str, workspace: Workspace) -> Value:
    if name in measures():
        return measures()[name].read(workspace)
    if name in Experiment.controls():
        return _setting(workspace.run.experiment, name)
    return _setting(workspace.display, name.removeprefix(_SHOWN))


def curves(workspace: Workspace) -> dict[str, Any]:
    history = workspace.run.history
    minimized = shown_error([workspace.run], wants_squared=False).field
    losses = {f"{split}_loss": history.curve(f"{split}_{minimized}") for split in ("train", "validation")}
    return {"epoch": history.epochs, **{name: history.curve(name) for name in Scores._fields}, **losses}


def _setting(settings: Settings, key: str) -> Value:
    """Return a setting as a number or a truth value if it is one, and otherwise as text."""
    value = getattr(settings, key)
    if isinstance(value, tuple) and len(value) <= 1:
        value = value[0] if value else 0
    return value if isinstance(value, int | float) else settings.text(key)
