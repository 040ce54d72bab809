"""The quiet line under the views that names what is wrong with a run."""

import time
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication

from mlpsim.experiment.diagnosis.diagnose import explained_elsewhere
from mlpsim.experiment.diagnosis.finding import Cure
from mlpsim.experiment.diagnosis.measurements import last_change
from mlpsim.experiment.diagnosis.monitor import DiagnosisMonitor
from mlpsim.experiment.run import Run
from mlpsim.gui.pages.page import Bar
from mlpsim.gui.session import Session, preparation_label
from mlpsim.gui.widgets import ElidedLabel, IconLabel, named, row, show_unless_empty, tip
from mlpsim.settings import Effect

if TYPE_CHECKING:
    from mlpsim.gui.guide.guide import Guide


class DiagnosisLine(Bar):
    """The line keeps its height while it has nothing to say, so that the views never jump."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        named(self, "diagnosis", "Diagnosis")
        self._monitor = DiagnosisMonitor()
        self._offered: Cure | None = None
        self._described: object = None  # what the cure's tooltip was written for
        self.title = IconLabel("verdict")
        self.evidence = ElidedLabel()
        self.cure = self.add_button("cure", "", self._take_cure, "")
        policy = self.cure.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.cure.setSizePolicy(policy)
        parts = self.title, self.evidence, self.cure
        row(*parts, on=self, spacing=8, grow=self.evidence, margins=(4, 0, 0, 0))
        self._after_drag = QTimer(self, singleShot=True, interval=200)  # letting go changes nothing else
        self._after_drag.timeout.connect(self.refresh)

    def refresh(self) -> None:
        session = self.session
        run = session.frame.run
        wanted = self._is_wanted(run)
        self.setVisible(wanted)
        if not wanted:
            self._monitor.forget()
            return
        # A drag along the curve is judged at every stop, or the line would speak of another epoch.
        dragging = QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton and not self._looking_back
        if dragging:
            self._after_drag.start()
        self._monitor.follow(run, session.trainer.running or dragging, time.monotonic())
        self._show(run)

    @property
    def _looking_back(self) -> bool:
        return self.session.frame.project.future is not None

    def _is_wanted(self, run: Run) -> bool:
        """Return whether to show the line. A step that locks settings may leave a fault to be found."""
        display = self.session.frame.display
        if not (display.diagnose and display.tab == "train" and run.method.has_diagnosis):
            return False
        guide: Guide | None = getattr(self.window(), "guide", None)
        pointed_at = guide.player.step.block.spotlight if guide and guide.player else ()
        return not self.session.frame.locked or bool({"diagnosis", "cure"} & {*pointed_at})

    def _show(self, run: Run) -> None:
        found = self._monitor.diagnosis
        cure = self._offered = found.cure(self.session.frame.locked) if found else None
        if found:
            self.title.say(found.title, "warning")
            self.evidence.say(found.evidence)
        else:
            self.title.say("Diagnosis", None)
            self.evidence.say(self._without_fault(run))
        for part in (self.title, self.evidence):
            part.setToolTip(tip(f"{found.evidence} {found.reason}") if found else "")
        show_unless_empty(self.cure, cure.label if cure else "")
        described = cure, run.experiment, run.state.epoch if self._looking_back else None
        if cure and described != self._described:  # checking the changed settings takes time
            self._described = described
            effect = f"Sets {run.experiment.updated(cure.changes).describe(cure.changes)}"
            if cure.restarts:
                effect += " and trains from the start"
            elif self._looking_back:
                effect += f" and branches off at epoch {run.state.epoch:,}"
            self.cure.setToolTip(tip(f"{effect}. Undo takes it back."))

    def _without_fault(self, run: Run) -> str:
        if explained_elsewhere(run):
            return "See the status line."
        if not run.begun:
            return "Any fault is named here as the network trains."
        if unjudged := self._monitor.why_unjudged:
            return unjudged
        changed = last_change(run)
        since = f" since the change at epoch {changed:,}" if changed else ""
        if self._looking_back:
            comma = "," if since else ""
            return f"No fault found{since}{comma} up to epoch {run.state.epoch:,}."
        if since or run.stop_reason:
            return f"No fault found{since}."
        return "No fault found so far."

    def _take_cure(self) -> None:
        if cure := self._offered:
            self.session.trainer.pause()
            self.edit(lambda workspace: self._apply(cure, workspace.run))

    def _apply(self, cure: Cure, run: Run) -> None:
        session = self.session
        restart = partial(session.replace_run, then=self._train, asking=False)
        if not cure.restarts:
            session.change(cure.changes)
            self._train(session.frame.run)
        elif run.experiment.effect_of(cure.changes) < Effect.PREPARE:
            restart(cure.applied(run))
        else:
            session.tasks.read(preparation_label(cure.changes), partial(cure.applied, run), restart)

    def _train(self, cured: Run) -> None:
        self._monitor.forget()
        if not cured.stop_reason:
            self.session.trainer.train()
        self.session.announce()
