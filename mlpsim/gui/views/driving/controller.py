"""Moves the Drive tab's car in real time. A frame's learning is so brief that it needs no thread."""

import time
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from mlpsim.experiment.driving.drive import Driver
from mlpsim.experiment.driving.drive_session import BUTTONS, DriveSession
from mlpsim.experiment.driving.trip import FRAME_SECONDS
from mlpsim.gui.editor import Command
from mlpsim.gui.guide.guide import Guide
from mlpsim.gui.session import Session
from mlpsim.gui.views.driving.keys import SteeringKeys
from mlpsim.gui.views.driving.road_view import current_drive

_TICK_MILLISECONDS = 28
_KEEP_SECONDS = 5  # keeping scores the network on all the data, which is too slow for every frame
_FAST = 4


class DriveController(QObject):
    moved = Signal()

    def __init__(self, session: Session, owner: QWidget) -> None:
        super().__init__(owner)
        self._session = session
        self._driving: DriveSession | None = None
        self._arrows = SteeringKeys(owner)
        self._arrows.pressed.connect(self._grab_wheel)
        self._timer = QTimer(self, interval=_TICK_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._ticked = self._unkept = 0.0
        if guide := session.findChild(Guide):  # or a lesson would go on into the step that tests it
            guide.about_to_replace_work.connect(self.stop)

    @property
    def driving(self) -> DriveSession:
        """The drive on display, brought up to date. Raises InputError for data other than roads."""
        self._session.refresh_frame()
        self._driving = current_drive(self._driving, self._session.frame)
        return self._driving

    @property
    def driver(self) -> Driver | None:
        """Who is driving, or None while the car is parked."""
        driving = self._driving
        if driving and driving.moving and driving.belongs_to(self._session.frame):
            return driving.drive.driver
        return None

    @property
    def ticking(self) -> bool:
        return self._timer.isActive()

    def start(self, driver: Driver) -> None:
        if driver != "network":
            self._session.trainer.pause()
        if not self._edit(partial(self.driving.start, driver=driver)):
            return
        self._ticked, self._unkept = time.perf_counter(), 0.0
        self._arrows.listen(True)
        self._timer.start()
        self._session.notify(None)
        self.moved.emit()

    def stop(self) -> None:
        self._timer.stop()
        self._arrows.listen(False)
        if self._driving and self._driving.moving:
            self._edit(self._driving.stop)
        self._session.announce()

    def shove(self) -> None:
        self._edit(self.driving.shove)

    def advance(self, seconds: float) -> None:
        """Move the car on by so much of its own time."""
        session = self._session
        session.refresh_frame()
        driving = self.driving if self.driver else None
        # What a dialog saves, or a task copies, should hold all that has been learned.
        interrupted = session.tasks.reading or QApplication.activeModalWidget()
        if not (driving and driving.moving) or interrupted or (driving.learning and session.trainer.running):
            self.stop()
            return
        if driving.learning and not session.trainer.ready:  # the kernel is still being compiled
            return
        steps = max(round(seconds / FRAME_SECONDS), 1)
        for _ in range(steps):
            if not session.attempt(partial(driving.advance, seconds / steps, self._arrows.way)):
                self.stop()
                return
        self._unkept += seconds
        if self._unkept >= _KEEP_SECONDS:
            self._unkept = 0.0
            self._edit(driving.keep)
        self.moved.emit()

    def _tick(self) -> None:
        before, self._ticked = self._ticked, time.perf_counter()
        fast = self._session.frame.display.fast_forward and self.driver != "you"
        # On a slow machine the car slows down, rather than leaping.
        self.advance(min(self._ticked - before, FRAME_SECONDS) * (_FAST if fast else 1))

    def _grab_wheel(self) -> None:
        if self.driver not in (None, "you") and BUTTONS["you"] not in self._session.frame.locked:
            self.start("you")

    def _edit(self, command: Command) -> bool:
        """Carry out a command on the drive as it is at this instant, and say how much has been learned."""
        session, driving = self._session, self._driving
        succeeded = session.edit_latest(command)
        if driving and driving.belongs_to(session.frame) and driving.lesson_seconds:
            session.say(
                f"The network has had {driving.lesson_seconds:.0f} s of driving lessons. "
                "Undo takes back the last lesson, and New weights all of them."
            )
        return succeeded
