"""Moves the Drive tab's car in real time. A frame's learning is so brief that it needs no thread."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from mlpsim.errors import InputError
from mlpsim.experiment.driving.drive import Driver
from mlpsim.experiment.driving.drive_session import BUTTONS, DriveSession
from mlpsim.experiment.driving.trip import FRAME_SECONDS
from mlpsim.gui.editor import Notice
from mlpsim.gui.guide.guide import Guide
from mlpsim.gui.session import Session
from mlpsim.gui.views.driving.keys import Arrows

_TICK_MILLISECONDS = 28
_KEEP_SECONDS = 5  # keeping scores the network on all the data, which is too slow for every frame
_FAST = 4


class DriveController(QObject):
    moved = Signal()

    def __init__(self, session: Session, owner: QWidget) -> None:
        super().__init__(owner)
        self._session = session
        self._outing: DriveSession | None = None
        self._arrows = Arrows(owner)
        self._arrows.pressed.connect(self._grab_wheel)
        self._timer = QTimer(self, interval=_TICK_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._ticked = self._unkept = 0.0
        if guide := session.findChild(Guide):  # or a lesson would go on into the step that tests it
            guide.halting.connect(self.stop)

    @property
    def outing(self) -> DriveSession:
        """Raises InputError for data other than roads."""
        if self._outing is None or self._outing.stale:
            self._outing = DriveSession(self._session.workspace)
        self._outing.follow()
        return self._outing

    @property
    def driver(self) -> Driver | None:
        """None while the car is parked."""
        outing = self._outing
        return outing.drive.driver if outing and outing.moving and not outing.stale else None

    @property
    def ticking(self) -> bool:
        return self._timer.isActive()

    def start(self, driver: Driver) -> None:
        if driver != "network":
            self._session.trainer.pause()
        self.outing.start(driver)
        self._ticked, self._unkept = time.perf_counter(), 0.0
        self._arrows.listen(True)
        self._timer.start()
        self._session.notify(None)
        self._say()
        self.moved.emit()

    def stop(self) -> None:
        self._timer.stop()
        self._arrows.listen(False)
        if self._outing and self._outing.moving:
            self._outing.stop()
            self._say()
        self._session.announce()

    def advance(self, seconds: float) -> None:
        """By so much of the car's time."""
        session, outing = self._session, self._outing
        if outing and not outing.stale:
            outing.follow()
        # What a dialog saves, or a task copies, should hold all that has been learned.
        interrupted = session.tasks.reading or QApplication.activeModalWidget()
        if not (outing and self.driver) or interrupted or (outing.learning and session.trainer.running):
            self.stop()
            return
        if outing.learning and not session.trainer.ready:  # the kernel is still being compiled
            return
        steps = max(round(seconds / FRAME_SECONDS), 1)
        try:
            for _ in range(steps):
                outing.advance(seconds / steps, self._arrows.way)
        except InputError as error:
            self.stop()
            session.notify(Notice(str(error)))
            return
        self._unkept += seconds
        if self._unkept >= _KEEP_SECONDS:
            self._unkept = 0.0
            outing.keep()
            self._say()
        self.moved.emit()

    def _tick(self) -> None:
        before, self._ticked = self._ticked, time.perf_counter()
        fast = self._session.workspace.display.fast_forward and self.driver != "you"
        # On a slow machine the car slows down, rather than leaping.
        self.advance(min(self._ticked - before, FRAME_SECONDS) * (_FAST if fast else 1))

    def _grab_wheel(self) -> None:
        if self.driver not in (None, "you") and BUTTONS["you"] not in self._session.workspace.locked:
            self.start("you")

    def _say(self) -> None:
        if self._outing and not self._outing.stale and (seconds := self._outing.lesson_seconds):
            self._session.say(
                f"The network has had {seconds:.0f} s of driving lessons. "
                "Undo takes back the last lesson, and New weights all of them."
            )
