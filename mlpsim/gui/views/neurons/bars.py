"""The buttons above the views of single neurons."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton

from mlpsim.experiment.neurons import decision_line, wiring
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import ElidedLabel, button, row
from mlpsim.learning.neurons.mcculloch_pitts import MOST_UNITS


class _Buttons(Bar):
    def _button(self, name: str, text: str, command: Callable[[], object], about: str) -> QPushButton:
        made = button(text, partial(self.session.attempt, command), about=about)
        made.setObjectName(name)
        return made

    def _lay_out(self, advice: str, *buttons: QPushButton) -> None:
        words = ElidedLabel()
        words.say(advice)
        row(*buttons, words, on=self, spacing=8).setStretch(len(buttons), 1)


class WiringBar(_Buttons):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        intervene = session.workspace.intervene
        self._add = self._button(
            "add-unit",
            "Add a unit",
            partial(intervene, wiring.with_unit_added),
            f"Puts a hidden unit between the inputs and the output, up to {MOST_UNITS}.",
        )
        self._remove = self._button(
            "remove-unit",
            "Remove a unit",
            partial(intervene, wiring.with_unit_removed),
            "Removes the last one.",
        )
        self._lay_out("These units do not learn. You set every link and threshold.", self._add, self._remove)

    def refresh(self) -> None:
        units, locked = wiring.hidden_units(self.session.frame.run), self.session.workspace.locked
        self._add.setEnabled(units < MOST_UNITS and "add-unit" not in locked)
        self._remove.setEnabled(units > 0 and "remove-unit" not in locked)


class RuleBar(_Buttons):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._step = self._button(
            "one-example",
            "One example",
            partial(session.step, one_example=True),
            "Presents the next example, and takes one step of the rule.",
        )
        self._flip = self._button(
            "flip-line",
            "Flip sides",
            self._flip_line,
            "Keeps the line, and exchanges its sides of yes and no.",
        )
        self._lay_out("Lower the speed to follow every example.", self._step, self._flip)

    def refresh(self) -> None:
        locked = self.session.workspace.locked
        self._step.setEnabled(not {"step", "one-example"} & locked)
        self._flip.setVisible(decision_line.has_lines(self.session.frame.run))
        self._flip.setEnabled("flip-line" not in locked)

    def _flip_line(self) -> None:
        workspace = self.session.workspace
        workspace.intervene(
            lambda run: decision_line.flipped(run, workspace.unit.number if workspace.unit else 0)
        )
