"""What a tab must say about itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox, QWidget

from mlpsim.experiment.view_options.display import Display
from mlpsim.experiment.view_options.rows import Rows as Rows
from mlpsim.gui.editor import Command
from mlpsim.gui.frame import Frame
from mlpsim.gui.session import Session
from mlpsim.gui.views.drawing.canvas import Canvas
from mlpsim.gui.widgets import Button, Chooser, button, option_list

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
        # A tab that runs something other than the network has commands for "train", "step" and "restart".
        self.run_commands: dict[str, Callable[[], object]] = {}
        self._presented = session.frame
        self._option_lists: dict[str, Chooser] = {}
        self._option_switches: dict[str, Button] = {}

    def edit(self, command: Command, gesture: object = None) -> bool:
        """Carry out a command on the workspace, as `Editor.edit` does, and return whether that worked."""
        succeeded = self.session.edit(self._presented, command, gesture)
        if succeeded:
            self.present()  # so that a second click at once is not taken for an outdated one
        return succeeded

    def add_button(
        self, name: str, text: str, clicked: Callable[[], object], about: str, role: str = "chip"
    ) -> Button:
        """Make a button. `name` is how walkthroughs refer to it, and an InputError becomes a notice."""
        made = button(text, partial(self.session.attempt, clicked), role, about)
        made.setObjectName(name)
        return made

    def add_command(self, name: str, text: str, command: Command, about: str, role: str = "chip") -> Button:
        """Make a button that carries out a command on the workspace."""
        return self.add_button(name, text, partial(self.edit, command), about, role)

    def add_option_switch(self, key: str) -> Button:
        """Make a button that turns a display option on and off, which `present` keeps up to date."""
        control = Display.controls()[key]
        switch: Button = self.add_button(
            f"show-{key}", control.label, lambda: self.session.show({key: switch.isChecked()}), control.help
        )
        switch.setCheckable(True)
        self._option_switches[key] = switch
        return switch

    def add_option_list(self, key: str) -> Chooser:
        """Make a drop-down list for a display option, which `present` keeps up to date."""
        chooser = self._option_lists[key] = option_list(key)
        chooser.chosen.connect(lambda choice: self.session.show({key: choice}))
        return chooser

    def present(self) -> None:
        """Refresh the controls, and remember which frame they then stand for."""
        if self._presented.revision != self.session.frame.revision:
            for chooser in self.findChildren(QComboBox):
                chooser.hidePopup()  # an open list would still offer the old choices
        self._presented = self.session.frame
        for key, chooser in self._option_lists.items():
            chooser.offer_unless_open(Display.controls()[key].choices, getattr(self._presented.display, key))
        for key, switch in self._option_switches.items():
            switch.setChecked(getattr(self._presented.display, key))
        self.refresh()

    def refresh(self) -> None:
        """Bring the controls up to date. This is called while the bar is on show."""
        raise NotImplementedError


@dataclass(frozen=True)
class Page:
    arrange: Callable[[Frame], Arrangement | Absence]
    views: Mapping[str, ViewChoice] = field(default_factory=dict)  # by id; any page may place them
    bar: Callable[[Frame], type[Bar] | None] = lambda _: None
    sections: str = ""  # the Display setting whose choices are its sections
