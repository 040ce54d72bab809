"""Frames a second on the Drive tab, in the real window at 1366×768, while the network learns and drives.

Usage: python -m benchmarks.drive_tab [SECONDS]. It needs no display, and exits with 1 below the goal.
"""

import gc
import os
import sys
import tempfile
import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication, QPushButton

from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.views.driving.bar import DriveBar
from mlpsim.gui.window import Window
from mlpsim.learning.threads import one_thread

GOAL = 30


class Paints(QObject):
    def __init__(self) -> None:
        super().__init__()
        self.times: list[float] = []

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self.times.append(time.perf_counter())
        return False


def wait(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def frame_rate(window: Window, button: str, seconds: float) -> float:
    """Counts the frames in which the car moved and was then painted."""
    paints, moves, view = Paints(), [], window.tabs.cards["windshield"].view
    view.installEventFilter(paints)
    bar, pressed = window.tabs.bar, window.findChild(QPushButton, button)
    assert isinstance(bar, DriveBar)
    assert pressed
    moved = bar.controller.moved
    link = moved.connect(lambda: moves.append(time.perf_counter()))
    pressed.click()
    began = time.thread_time()
    wait(seconds)
    work = time.thread_time() - began
    moved.disconnect(link)
    view.removeEventFilter(paints)
    _, firsts = np.unique(np.searchsorted(moves, paints.times), return_index=True)
    gaps = 1000 * np.diff(np.array(paints.times)[firsts])
    print(
        f"{pressed.text():18} {1000 / gaps.mean():.1f} frames a second; "
        f"{1000 * work / len(gaps):.1f} ms of work a frame; "
        f"99% of frames within {np.percentile(gaps, 99):.0f} ms, the longest {gaps.max():.0f} ms"
    )
    return float(1000 / gaps.mean())


def main() -> None:
    seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 30
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    gc.disable()  # as in the application: the collector must not destroy Qt objects from another thread
    with tempfile.TemporaryDirectory() as scratch, one_thread():
        os.environ.update(MLPSIM_CONFIG=f"{scratch}/config", MLPSIM_CACHE=f"{scratch}/cache")
        application, workspace = QApplication(["mlpsim"]), Workspace(Project(new_run({}, "alvinn")))
        workspace.show({"tab": "drive"})
        window = Window(workspace)
        try:
            window.resize(1366, 768)
            window.show()
            window.session.start()
            while not window.session.trainer.ready:
                wait(0.1)
            rates = [frame_rate(window, button, seconds) for button in ("teach", "hand-over")]
        finally:
            window.close_without_asking()
            application.quit()
    sys.exit(min(rates) < GOAL)


if __name__ == "__main__":
    main()
