"""Writes the README's picture: the real window, after training Face pose on the synthetic drawn faces.

Usage: python scripts/screenshot.py [OUT.png]. It needs no display.
"""

import argparse
import gc
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication, QPushButton

from mlpsim.experiment import pace
from mlpsim.gui.application import open_window
from mlpsim.gui.window import Window
from mlpsim.learning.threads import one_thread

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "workbench.png"
SIZE = (1366, 768)
MOST_SECONDS = 180  # the first run compiles the kernel


def wait_until(window: Window, done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + MOST_SECONDS
    while not done():
        if time.monotonic() > deadline:
            sys.exit(f"Gave up after {MOST_SECONDS} s. The window says: {window.session.status}")
        time.sleep(0.01)
        QApplication.processEvents()
    window.session.poll()
    QApplication.processEvents()


def train(window: Window) -> None:
    session = window.session
    if not session.workspace.run.problem.dataset.synthetic:
        sys.exit("The window opened on real photos, which must not appear in the picture.")
    usual_speed, session.trainer.speed = session.trainer.speed, pace.FLAT_OUT
    window.findChild(QPushButton, "train").click()
    wait_until(window, lambda: not session.trainer.running)
    session.trainer.speed = usual_speed
    if session.workspace.run.stop_reason != "epochs":
        sys.exit(f"Training did not finish. The window says: {session.status}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", nargs="?", type=Path, default=PICTURE)
    out = parser.parse_args().out
    out.parent.mkdir(parents=True, exist_ok=True)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    gc.disable()  # as in the application: the collector must not destroy Qt objects from another thread
    with tempfile.TemporaryDirectory() as scratch, one_thread():
        # An empty cache keeps the preset on the drawn faces, and an empty config gives the usual layout.
        os.environ.update(MLPSIM_CONFIG=f"{scratch}/config", MLPSIM_CACHE=f"{scratch}/cache")
        application = QApplication(["mlpsim"])
        window = open_window([])
        try:
            window.set_look(dark=False)
            window.resize(*SIZE)
            train(window)
            if not window.grab().save(str(out)):
                sys.exit(f"{out} cannot be written.")
        finally:
            window.close_without_asking()
            application.quit()
    print(f"Wrote {out}")


if __name__ == "__main__":
    main()
