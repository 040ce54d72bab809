"""The Grow tab's controls for cascade correlation."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from mlpsim.data.dataset import Report
from mlpsim.errors import InputError
from mlpsim.experiment.cascade import phases
from mlpsim.experiment.examples import additions
from mlpsim.experiment.examples.additions import Addition
from mlpsim.experiment.run import Run
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session
from mlpsim.gui.widgets import STRETCH, label, row
from mlpsim.gui.wrapping_row import WrappingRow
from mlpsim.learning.cascade.growth import OUTPUTS, Growth

_STEPS: dict[str, tuple[str, Callable[[Run], bool]]] = {
    "epoch": ("Trains for one epoch.", lambda _: True),
    "phase": (
        "Trains until the output's error or the candidates' best score stops improving.",
        phases.phase_is_over,
    ),
    "unit": (
        "Trains until one more hidden unit is installed and the outputs have trained with it.",
        phases.unit_is_settled,
    ),
}


class GrowBar(Bar):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.units, self.phase = label(role="heading"), label(role="heading")
        self.units.setObjectName("grown-units")
        self.phase.setObjectName("phase")
        self._steps = {
            f"step-{name}": self.add_button(
                f"step-{name}", name.title(), partial(session.step_until, done), about
            )
            for name, (about, done) in _STEPS.items()
        }
        about = "Adds training examples. The network can then grow further, with its old units frozen."
        self._add = self.add_button("add-examples", "Add examples…", self._offer_examples, about)
        for name, each in {**self._steps, "add-examples": self._add}.items():
            each.setAccessibleName(name.replace("-", " "))
        self.menu = QMenu(self)
        self._generate = self.menu.addAction("Generate more", partial(self._add_from, additions.generated))
        self.menu.addAction("From a file…", partial(self._choose, folder=False))
        self._folder = self.menu.addAction("From a folder…", partial(self._choose, folder=True))
        figures = [label("Hidden units", "muted"), self.units, label("   Phase", "muted"), self.phase]
        steps = [label("   Step by", "muted"), *self._steps.values()]
        state, commands = QWidget(), QWidget()
        row(*figures, on=state)
        row(STRETCH, self._add, *steps, on=commands)
        row(WrappingRow(state, commands, grow=commands), on=self, margins=(4, 0, 0, 0))

    def refresh(self) -> None:
        frame, locked = self.session.frame, self.session.frame.locked
        growth, past = phases.growth_of(frame.run), frame.project.future is not None
        if growth is None:
            return
        self.units.setText(str(growth.units))
        self.phase.setText(_phase_name(frame.run, growth))
        for name, each in self._steps.items():
            each.setEnabled(not frame.run.stop_reason and not {"step", name} & locked)
        self._add.setEnabled(not past and "add-examples" not in locked)

    def _offer_examples(self) -> None:
        run = self.session.frame.run
        self._generate.setVisible(additions.can_generate(run))
        self._folder.setVisible(bool(run.problem.dataset.image_size) and not run.problem.dataset.table)
        self.menu.popup(self._add.mapToGlobal(self._add.rect().bottomLeft()))

    def _choose(self, folder: bool) -> None:
        if folder:
            name = QFileDialog.getExistingDirectory(self, "Add training examples")
        else:
            name = QFileDialog.getOpenFileName(self, "Add training examples")[0]
        if name:
            self._add_from(lambda run, report: additions.from_file(run, Path(name), report))

    def _add_from(self, read: Callable[[Run, Report], Addition]) -> None:
        """Read examples in the background, and add them to the run, which may train on meanwhile."""
        session, base = self.session, self.session.frame.run

        def add(addition: Addition) -> None:
            def with_addition(run: Run) -> Run:
                if run.problem is not base.problem:
                    raise InputError("The examples changed while these were being read. Add them again.")
                return run.with_examples(addition.problem)

            if session.edit_latest(lambda workspace: workspace.intervene(with_addition)):
                session.notify(None)
                solved = session.frame.run.stop_reason == "solved"
                then = "The network already gets them right." if solved else "Press Train to continue."
                session.say(f"{addition.news} {then}")

        session.tasks.read("Adding examples", partial(read, base), add)


def _phase_name(run: Run, growth: Growth) -> str:
    if run.stop_reason:
        return "Solved" if run.stop_reason == "solved" else "Stopped"
    if growth.phase == OUTPUTS:
        return "Outputs stalled" if growth.over else "Outputs"
    return "Winner chosen" if growth.over else "Candidates"
