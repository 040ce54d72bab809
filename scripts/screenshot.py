"""Writes the README's animation: the real window, learning Face pose on the synthetic drawn faces.

Usage: python scripts/screenshot.py [OUT.gif]. It needs no display.
"""

import argparse
import gc
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtWidgets import QApplication, QPushButton

from mlpsim.gui.app.launch import open_window
from mlpsim.gui.window import Window
from mlpsim.learning.threads import one_thread

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "learning.gif"
SIZE = (1366, 768)
MOST_SECONDS = 180  # the first run compiles the kernel
EPOCHS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 27, 33, 40, 50, 60, 72, 85, 100)
FIRST_MILLISECONDS, MILLISECONDS, LAST_MILLISECONDS = 800, 280, 2500
MOST_BYTES = 1_500_000


def wait_until(window: Window, done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + MOST_SECONDS
    while not done():
        if time.monotonic() > deadline:
            sys.exit(f"Gave up after {MOST_SECONDS} s. The window says: {window.session.status}")
        time.sleep(0.01)
        QApplication.processEvents()
    window.session.poll()
    QApplication.processEvents()


def film(window: Window) -> list[Image.Image]:
    """A picture at each of EPOCHS, which Step reaches exactly however fast the machine is."""
    session = window.session
    if not session.workspace.run.problem.dataset.synthetic:
        sys.exit("The window opened on real photos, which must not appear in the picture.")
    session.notify(None)  # the welcome line
    frames = []
    for epoch in range(EPOCHS[-1] + 1):
        if epoch:
            window.findChild(QPushButton, "step").click()
        wait_until(window, lambda epoch=epoch: session.frame.run.state.epoch == epoch)
        if epoch in EPOCHS:
            wait_until(window, lambda: not session.trainer.running)
            frames.append(ImageQt.fromqpixmap(window.grab()).convert("RGB"))
    return frames


def write_gif(frames: list[Image.Image], out: Path) -> None:
    """All frames share one palette, so that each need only store the pixels that changed."""
    width, height = frames[0].size
    samples = frames[:: len(frames) // 4]
    sheet = Image.new("RGB", (width, height * len(samples)))
    for place, frame in enumerate(samples):
        sheet.paste(frame, (0, height * place))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [FIRST_MILLISECONDS, *[MILLISECONDS] * (len(rest) - 1), LAST_MILLISECONDS]
    first.save(out, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    if out.stat().st_size > MOST_BYTES:
        sys.exit(f"{out} has {out.stat().st_size:,} bytes, over {MOST_BYTES:,}. Take fewer EPOCHS.")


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
            frames = film(window)
        finally:
            window.close_without_asking()
            application.quit()
    write_gif(frames, out)
    print(f"Wrote {out}")


if __name__ == "__main__":
    main()
