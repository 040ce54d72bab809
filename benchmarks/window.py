"""The window while it trains flat out, and under a dragging hand: xvfb-run python -m benchmarks.window"""

import itertools
import threading
import time

import numpy as np
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QSlider

from benchmarks.onscreen import FrameCounter, faces, spin, window_on
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.side_by_side.pairing import pair_with_change
from mlpsim.experiment.view_options.display import Display
from mlpsim.gui.window import Window

SETTLING_SECONDS, SECONDS = 1, 3
ENDLESS = {"epochs": 10**7, "noise": 0.05}  # the noise keeps the weights moving
METHODS = [  # each with the tab that shows it best, and kept from ending
    ({"method": "cascade", "tolerance": 0, "unit_patience": None, "max_units": 200, "epochs": 10**6}, "grow"),
    ({"method": "c2fs", "idle_rounds": 100}, "grow"),
    ({"method": "committee", "epochs": 2000}, "train"),
    ({"method": "anneal", "epochs": 10**7}, "train"),
]
PAGES = [
    {"tab": "train"},
    {"tab": "data"},
    *({"tab": "inside", "inside": section} for section in Display.controls()["inside"].choices),
    {"tab": "prune"},
    {"tab": "compare"},
]


class Delays(QObject):
    """Events are posted from outside at odd moments, as a hand's are, and timed until they are handled."""

    def __init__(self) -> None:
        super().__init__()
        self.waits: list[float] = []
        self._posted: list[float] = []
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._post)
        self._thread.start()

    def customEvent(self, event: QEvent) -> None:
        self.waits.append(time.perf_counter() - self._posted[len(self.waits)])

    def stop(self) -> None:
        self._over.set()
        self._thread.join()

    def _post(self) -> None:
        while not self._over.wait(0.013):
            self._posted.append(time.perf_counter())
            QApplication.postEvent(self, QEvent(QEvent.Type.User))


def epochs_a_second_alone(run: Run) -> float:
    """Over the same stretch of the run as with the window."""
    marks, steps = [], len(run.problem.train)
    for seconds in (SETTLING_SECONDS, SECONDS):
        began = time.perf_counter()
        while time.perf_counter() - began < seconds:
            called, run = time.perf_counter(), run.advanced(steps)
            steps *= 2 if time.perf_counter() - called < 0.05 else 1  # until a call's own cost is lost
        marks.append(run.state.epoch)
    return (marks[1] - marks[0]) / (time.perf_counter() - began)


def while_training(
    window: Window, frames: FrameCounter, run: Run, pages: list[dict[str, str]], maximized: str = ""
) -> None:
    session, alone = window.session, epochs_a_second_alone(run)
    process = session.trainer.process
    if process and run.method.trains_in_numpy:  # its start is not timed, as compiling is not
        run.advanced(1, process.train)
        spin(30, lambda: process.is_ready)
        run.advanced(1, process.train)
    for page in pages:
        session.workspace.start(run)
        session.workspace.show(page)
        if maximized:
            session.poll()
            window.tabs.grid.toggle_maximized(maximized)
        session.trainer.train()
        spin(SETTLING_SECONDS)
        delays, epoch, began = Delays(), session.workspace.run.state.epoch, time.perf_counter()
        rate = frames.rate(SECONDS)
        speed = (session.workspace.run.state.epoch - epoch) / (time.perf_counter() - began)
        delays.stop()
        began = time.perf_counter()
        session.train_or_pause()
        session.poll()
        QApplication.processEvents()
        pause, late = time.perf_counter() - began, np.percentile(delays.waits, 99)
        figures = f"{rate:.0f} | {1000 * late:.0f} ms | {1000 * pause:.0f} ms | {speed / alone:.0%}"
        units = run.experiment.text("hidden" if run.experiment.method == "backprop" else "method")
        shown = " ".join(page.values())
        if maximized:
            shown += f", {maximized} maximized"
            window.tabs.grid.toggle_maximized(maximized)
        if window.lecture.active:
            shown += ", in a lecture"
        print(f"| {units} | {shown} | {figures} |", flush=True)
        spin(2, lambda: session.tasks.idle)


def under_the_hand(window: Window, frames: FrameCounter) -> None:
    session, workspace = window.session, window.session.workspace
    workspace.start(faces())
    workspace.show({"tab": "train"})
    session.trainer.train()
    spin(10, lambda: not session.trainer.running)
    slider, epochs = window.builder.rows["rate"].findChild(QSlider), itertools.cycle(range(99, 0, -3))
    notches = itertools.cycle(range(slider.maximum() // 3, slider.maximum() * 2 // 3))
    for name, move in (
        ("Rewind", lambda: workspace.seek(next(epochs))),
        ("What-if", lambda: slider.setValue(next(notches))),
    ):
        workspace.rewind(None)
        spin(0.3)
        before, took = frames.count, spin(SECONDS, move)
        print(f"{name}: {(frames.count - before) / took:.0f} redraws a second")
        spin(2, lambda: not session.tasks.keeps_user_waiting)


def with_large_views(window: Window, frames: FrameCounter) -> None:
    """Measures one view that fills the window, and then the screen in lecture mode. The aim is 30 frames."""
    on_faces, on_a_plane = faces(hidden=3, **ENDLESS), new_run({"source": "circles", **ENDLESS})
    for is_lecture in (False, True):
        window.lecture.set_active(is_lecture)
        for run, view in ((on_faces, "network"), (on_faces, "error"), (on_a_plane, "output")):
            while_training(window, frames, run, [{"tab": "train"}], maximized=view)
    window.lecture.set_active(False)


def side_by_side(window: Window, frames: FrameCounter) -> None:
    """Count the frames while two networks train flat out, each with its network and its examples on show."""
    session, workspace = window.session, window.session.workspace
    for change in ({"momentum": 0.9}, {"hidden": 30}):
        workspace.start_pair(*pair_with_change(faces(hidden=3, **ENDLESS), change))
        workspace.show({"second_paired_view": "examples"})
        session.trainer.train()
        spin(SETTLING_SECONDS)
        rate = frames.rate(SECONDS)
        session.trainer.pause()
        print(f"Side by side, {workspace.run.experiment.describe(change)}: {rate:.0f} frames a second")


def main() -> None:
    with window_on(faces()) as window:
        frames = FrameCounter(window)
        under_the_hand(window, frames)
        side_by_side(window, frames)
        print("\n| Units or method | Tab | Frames a second | 99% of events within | Pause | Training speed |")
        print("|---|---|---|---|---|---|")
        for hidden in (3, 200):
            while_training(window, frames, faces(hidden=hidden, **ENDLESS), PAGES)
        for settings, tab in METHODS:
            while_training(window, frames, faces(**settings), [{"tab": tab}])
        with_large_views(window, frames)


if __name__ == "__main__":
    main()
