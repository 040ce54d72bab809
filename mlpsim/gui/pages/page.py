"""What a tab must say about itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from mlpsim.experiment.view_options.rows import Rows as Rows
from mlpsim.gui.editor import Command
from mlpsim.gui.frame import Frame
from mlpsim.gui.session import Session
from mlpsim.gui.views.drawing.canvas import Canvas

ViewChoice = type[Canvas] | Callable[[Frame], type[Canvas]]


class Arrangement(NamedTuple):
    name: str  # under which the user's own sizes are remembered
    rows: Rows


class Absence(NamedTuple):
    """Why the tab does not apply, and the presets to which it does."""

    why: str
    presets: tuple[str, ...]


class Bar(QWidget):
    """A tab's own controls, above its views. They read `session.frame`, and change things with `edit`."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._presented = session.frame

    def edit(self, command: Command, gesture: object = None) -> bool:
        """Carry out a command on the workspace, as `Editor.edit` does, and return whether that worked."""
        succeeded = self.session.edit(self._presented, command, gesture)
        if succeeded:
            self.present()  # so that a second click at once is not taken for an outdated one
        return succeeded

    def present(self) -> None:
        """Refresh the controls, and remember which frame they then stand for."""
        self._presented = self.session.frame
        self.refresh()

    def refresh(self) -> None:
        """Called while it is on show, whenever the session changes."""
        raise NotImplementedError


@dataclass(frozen=True)
class Page:
    arrange: Callable[[Frame], Arrangement | Absence]
    views: Mapping[str, ViewChoice] = field(default_factory=dict)  # by id; any page may place them
    bar: Callable[[Frame], type[Bar] | None] = lambda _: None
    sections: str = ""  # the Display setting whose choices are its sections
