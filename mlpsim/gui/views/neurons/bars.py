"""The buttons above the views of single neurons."""

from functools import partial

from PySide6.QtWidgets import QPushButton

from mlpsim.experiment.neurons import decision_line, wiring
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import ElidedLabel, row
from mlpsim.learning.neurons.mcculloch_pitts import MOST_UNITS


def _lay_out(bar: Bar, advice: str, *buttons: QPushButton) -> None:
    words = ElidedLabel()
    words.say(advice)
    row(*buttons, words, on=bar, spacing=8, grow=words)


class WiringBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        add = partial(self.edit, lambda workspace: workspace.intervene(wiring.with_unit_added))
        about = f"Puts a hidden unit between the inputs and the output, up to {MOST_UNITS}."
        self._add = self.add_button("add-unit", "Add a unit", add, about, role="")
        remove = partial(self.edit, lambda workspace: workspace.intervene(wiring.with_unit_removed))
        about = "Removes the last one."
        self._remove = self.add_button("remove-unit", "Remove a unit", remove, about, role="")
        _lay_out(self, "These units do not learn. You set every link and threshold.", self._add, self._remove)

    def refresh(self) -> None:
        units, locked = wiring.hidden_units(self.session.frame.run), self.session.frame.locked
        self._add.setEnabled(units < MOST_UNITS and "add-unit" not in locked)
        self._remove.setEnabled(units > 0 and "remove-unit" not in locked)


class RuleBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        step = partial(session.step, one_example=True)
        about = "Presents the next example, and takes one step of the rule."
        self._step = self.add_button("one-example", "One example", step, about, role="")
        about = "Keeps the line, and exchanges its sides of yes and no."
        self._flip = self.add_button("flip-line", "Flip sides", self._flip_line, about, role="")
        _lay_out(self, "Lower the speed to follow every example.", self._step, self._flip)

    def refresh(self) -> None:
        locked = self.session.frame.locked
        self._step.setEnabled(not {"step", "one-example"} & locked)
        self._flip.setVisible(decision_line.has_lines(self.session.frame.run))
        self._flip.setEnabled("flip-line" not in locked)

    def _flip_line(self) -> None:
        unit = self.session.frame.unit
        flip = partial(decision_line.flipped, unit=unit.number if unit else 0)
        self.edit(lambda workspace: workspace.intervene(flip))
