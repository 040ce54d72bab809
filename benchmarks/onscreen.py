"""What the benchmarks of the window share: a real window in a scratch home, and its event loop."""

import gc
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks import cmu
from mlpsim.experiment import pace
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.setup.presets import COURSE_NETWORK
from mlpsim.experiment.training_process import TrainingProcess
from mlpsim.gui.app.launch import open_window, share_interpreter
from mlpsim.gui.window import Window
from mlpsim.learning.threads import one_thread


def faces(**settings: object) -> Run:
    data = cmu.course_lists("all") if cmu.FOLDER.is_dir() else {"source": "drawn-faces"}
    return new_run({**COURSE_NETWORK, **data, "target": "pose", **settings})


@contextmanager
def window_on(run: Run) -> Iterator[Window]:
    application = QApplication(["mlpsim"])
    with tempfile.TemporaryDirectory() as home, one_thread():
        os.environ["MLPSIM_CONFIG"] = home
        gc.disable()
        window = open_window([], run)
        share_interpreter(application)
        window.resize(1366, 768)
        window.session.notify(None)
        window.session.trainer.process = TrainingProcess()
        window.session.trainer.speed = pace.FLAT_OUT
        spin(60, lambda: window.session.trainer.ready)
        try:
            yield window
        finally:
            window.close_without_asking()


def spin(seconds: float, until: Callable[[], object] = lambda: False) -> float:
    """Runs the event loop, and returns for how long."""
    loop, began, timer = QEventLoop(), time.perf_counter(), QTimer(interval=10)
    timer.timeout.connect(lambda: loop.quit() if until() or time.perf_counter() - began > seconds else None)
    timer.start()
    loop.exec()
    return time.perf_counter() - began


class FrameCounter:
    """Counts the new moments of the run that are painted."""

    def __init__(self, window: Window) -> None:
        self.count, self._last = 0, window.session.frame
        usual = window.event

        def event(each):
            handled = usual(each)
            if each.type() == each.Type.UpdateRequest and window.session.frame is not self._last:
                self.count, self._last = self.count + 1, window.session.frame
            return handled

        window.event = event

    def rate(self, seconds: float) -> float:
        before = self.count
        took = spin(seconds)
        return (self.count - before) / took
