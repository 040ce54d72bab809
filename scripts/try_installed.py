"""Opens the window of whichever mlpsim is installed, trains, and plays a walkthrough to its end.

Run it with that environment's Python, from outside the checkout. It needs no display.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication, QPushButton

import mlpsim
from mlpsim.experiment import pace
from mlpsim.gui.app.launch import icon, open_window
from mlpsim.gui.window import Window
from mlpsim.walkthroughs.course import course
from mlpsim.walkthroughs.progress import completion_status

WALKTHROUGH = "tour"
MOST_SECONDS = 180  # the first run compiles the kernel


def wait_until(window: Window, done: Callable[[], object]) -> None:
    session, deadline = window.session, time.monotonic() + MOST_SECONDS
    while True:
        session.poll()
        QApplication.processEvents()
        if session.tasks.idle and not session.trainer.running and done():
            session.poll()
            return
        if time.monotonic() > deadline:
            sys.exit(f"Gave up. The window says: {session.notice or session.status}")
        time.sleep(0.01)


def train(window: Window) -> None:
    window.findChild(QPushButton, "train").click()
    wait_until(window, lambda: window.session.frame.run.stop_reason)
    errors = window.session.frame.run.history.curve("train_error")
    if not errors[-1] < errors[0] / 2:
        sys.exit(f"The error only went from {errors[0]} to {errors[-1]}.")


def play(window: Window) -> None:
    path = course()[WALKTHROUGH].path
    window.guide.start(path)
    wait_until(window, lambda: window.guide.player)
    while player := window.guide.player:
        if player.waiting == "predict":
            player.answer([*player.record.predict.choices, "1"][0])
        elif player.waiting == "ask":
            player.answer("Noted") if player.step.block.ask.free else player.show_answer()
        elif player.waiting:
            window.panel.task.show_me.click()
        else:
            window.panel.next.click()
        window.session.announce()
        wait_until(window, lambda player=player: not player.showing)
    if "done" not in completion_status(path):
        sys.exit(f"The walkthrough ended as: {completion_status(path)}")


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["MLPSIM_CONFIG"] = os.environ["MLPSIM_CACHE"] = home
        application, faults = QApplication(["mlpsim"]), []
        sys.excepthook = lambda *fault: (faults.append(fault), sys.__excepthook__(*fault))
        window = open_window([])
        try:
            window.session.trainer.speed = pace.FLAT_OUT
            train(window)
            play(window)
        finally:
            window.close_without_asking()
        if faults or icon().pixmap(32).isNull():
            sys.exit("The window met a fault." if faults else "The icon is missing.")
        application.quit()
    print(f"{Path(mlpsim.__file__).parent}: opened, trained and played {WALKTHROUGH}.")


if __name__ == "__main__":
    main()
