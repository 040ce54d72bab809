"""Makes the pictures of the README and the manual, by operating the real window on built-in data.

Usage: python scripts/screenshot.py [NAME]... It needs no display. Without names it makes every picture.
"""

import argparse
import gc
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, ImageQt
from PySide6.QtWidgets import QApplication, QDialog, QPushButton, QWidget

from mlpsim.data.generators.drawn_faces import draw_faces
from mlpsim.data.loading import load
from mlpsim.data.settings import DataSettings
from mlpsim.experiment import pace
from mlpsim.gui.app.launch import open_window
from mlpsim.gui.window import Window
from mlpsim.learning.threads import one_thread
from mlpsim.walkthroughs.course import course
from mlpsim.walkthroughs.labs.lab_file import write_lab
from mlpsim.walkthroughs.reading import read_walkthrough

DOCS = Path(__file__).resolve().parents[1] / "docs"
SIZE = (1366, 768)
MOST_SECONDS = 300  # The first run compiles a kernel.
SECONDS_TO_SETTLE = 0.5  # Previews and costly views are drawn a moment after a change.
EPOCHS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 27, 33, 40, 50, 60, 72, 85, 100)
FIRST_MILLISECONDS, MILLISECONDS, LAST_MILLISECONDS = 800, 280, 2500


def wait_until(window: Window, done: Callable[[], object]) -> None:
    deadline = time.monotonic() + MOST_SECONDS
    while not done():
        if time.monotonic() > deadline:
            sys.exit(f"Gave up after {MOST_SECONDS} s. The window says: {window.session.status}")
        time.sleep(0.01)
        QApplication.processEvents()
    window.session.poll()
    QApplication.processEvents()


def settle(window: Window) -> None:
    """Wait until the window has finished its work, and has drawn the result."""
    session = window.session
    wait_until(window, lambda: not session.tasks.keeps_user_waiting and not session.trainer.running)
    settled = time.monotonic() + SECONDS_TO_SETTLE
    wait_until(window, lambda: time.monotonic() > settled)


def train(window: Window) -> None:
    settle(window)
    session = window.session
    usual_speed, session.trainer.speed = session.trainer.speed, pace.FLAT_OUT
    session.train_or_pause()
    wait_until(window, lambda: session.frame.run.stop_reason)
    session.trainer.speed = usual_speed
    settle(window)


def picture_of(widget: QWidget) -> Image.Image:
    return ImageQt.fromqpixmap(widget.grab()).convert("RGB")


def picture_with_dialog(window: Window) -> Image.Image:
    """Return a picture of the window, dimmed, with its open dialog in the middle."""
    settle(window)
    dialog = picture_of(next(each for each in window.findChildren(QDialog) if each.isVisible()))
    framed = ImageOps.expand(dialog, border=1, fill="gray")
    whole = Image.blend(picture_of(window), Image.new("RGB", SIZE), 0.3)
    whole.paste(framed, ((whole.width - framed.width) // 2, (whole.height - framed.height) // 2))
    return whole


def write_photos(folder: Path, count: int, seed: int) -> None:
    """Write drawn faces as photos, in a subfolder for each pose."""
    width, height = 64, 60
    faces = draw_faces("faces", count, (width, height), 0.02, seed, lambda *_: None)
    for number, (pixels, pose) in enumerate(zip(faces.inputs, faces.labels["pose"], strict=True), start=1):
        (folder / pose).mkdir(parents=True, exist_ok=True)
        gray = (255 * pixels.reshape(height, width)).astype(np.uint8)
        Image.fromarray(gray).save(folder / pose / f"IMG_{number:04}.png")


# Each scene gets a new window and an empty folder, and returns its picture or the frames of its animation.


def learning(window: Window, _: Path) -> list[Image.Image]:
    """Take a picture at each of EPOCHS, which Step reaches exactly however fast the machine is."""
    session, frames = window.session, []
    for epoch in range(EPOCHS[-1] + 1):
        if epoch:
            window.findChild(QPushButton, "step").click()
        wait_until(window, lambda epoch=epoch: session.frame.run.state.epoch == epoch)
        if epoch in EPOCHS:
            wait_until(window, lambda: not session.trainer.running)
            frames.append(picture_of(window))
    return frames


def faces(window: Window, _: Path) -> Image.Image:
    train(window)
    return picture_of(window)


def cascade(window: Window, _: Path) -> Image.Image:
    window.session.load_preset("cascade-spirals")
    train(window)
    window.session.show({"tab": "grow"})
    window.session.notify(None)
    settle(window)
    return picture_of(window)


def walkthrough(window: Window, _: Path) -> Image.Image:
    window.guide.start(course()["backprop-by-hand"].path)
    settle(window)
    titles = [step.title for step in window.guide.player.walkthrough.steps]
    window.guide.go_to(titles.index("Updating the weights"))
    settle(window)
    return picture_of(window)


def photos(window: Window, folder: Path) -> Image.Image:
    write_photos(folder / "photos", count=240, seed=1)
    write_photos(folder / "new", count=12, seed=2)
    window.files.open([folder / "photos"])
    train(window)
    window.files.open(sorted((folder / "new").rglob("*.png"), key=lambda path: path.name))
    return picture_with_dialog(window)


def table(window: Window, folder: Path) -> Image.Image:
    """Show the built-in blobs as a table of the kind that people keep, with an id, words and a gap."""
    blobs = load(DataSettings(source="blobs"))
    classes = np.unique(next(iter(blobs.labels.values())), return_inverse=True)[1]
    lines = ["id,length,width,garden,species"]
    for number, ((length, width), kind) in enumerate(zip(blobs.inputs + 5, classes, strict=True), start=1):
        written_width = "" if number == 4 else f"{width:.1f}"
        garden, species = ("north", "south")[number % 2], ("oak", "beech", "maple")[kind]
        lines.append(f"{number},{length:.1f},{written_width},{garden},{species}")
    path = folder / "leaves.csv"
    path.write_text("\n".join(lines), encoding="utf-8")
    window.files.imports.preview([path])
    settle(window)
    return picture_with_dialog(window)


def exporting(window: Window, _: Path) -> Image.Image:
    train(window)
    window.exports.picture("network")
    return picture_with_dialog(window)


def lecture(window: Window, _: Path) -> Image.Image:
    window.session.load_preset("overtrained")
    train(window)
    window.session.notify(None)
    window.parts.set_pinned("rate", True)
    window.preferences.lecture_zoom = 1.3  # This is the zoom for a screen of SIZE.
    window.lecture.set_active(True)
    window.showNormal()  # The full screen would be the offscreen platform's, which has another size.
    window.resize(*SIZE)
    settle(window)
    for view in list(window.tabs.grid.chosen):
        if view not in ("error", "output"):
            window.tabs.grid.toggle_shown(view)
    settle(window)
    return picture_of(window)


def lab(window: Window, folder: Path) -> Image.Image:
    """Show the students' copy of the manual's example lab, after its first task."""
    example = re.search(r"````markdown\n(.*?)````", (DOCS / "labs.md").read_text(encoding="utf-8"), re.DOTALL)
    (folder / "lab.md").write_text(example[1], encoding="utf-8")
    write_lab(read_walkthrough(folder / "lab.md"), {}, folder / "lab.zip")
    window.files.open([folder / "lab.zip"])
    wait_until(window, lambda: window.guide.player)
    window.guide.begin_as("12345")
    train(window)
    return picture_of(window)


SCENES = {
    scene.__name__: scene
    for scene in (learning, faces, cascade, walkthrough, photos, table, exporting, lecture, lab)
}


def write_gif(frames: list[Image.Image], out: Path) -> None:
    """Write an animation whose frames share one palette, so that each stores only the pixels that changed."""
    width, height = frames[0].size
    samples = frames[:: len(frames) // 4]
    sheet = Image.new("RGB", (width, height * len(samples)))
    for place, frame in enumerate(samples):
        sheet.paste(frame, (0, height * place))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [FIRST_MILLISECONDS, *[MILLISECONDS] * (len(rest) - 1), LAST_MILLISECONDS]
    first.save(out, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


def write_png(picture: Image.Image, out: Path) -> None:
    """Write a picture in 256 colors, which keeps the file small."""
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2).save(out, optimize=True)


def make_picture(name: str, folder: Path) -> None:
    os.environ["MLPSIM_CONFIG"] = str(folder / "config")  # An empty one gives the usual layout.
    window = open_window([])
    try:
        if not window.session.workspace.run.problem.dataset.synthetic:
            sys.exit("The window opened on real photos, which must not appear in a picture.")
        window.set_look(dark=False)
        window.resize(*SIZE)
        settle(window)
        window.session.notify(None)  # This removes the welcome line.
        made = SCENES[name](window, folder)
    finally:
        for dialog in window.findChildren(QDialog):
            dialog.done(QDialog.DialogCode.Rejected)
        window.close_without_asking()
    if isinstance(made, list):
        write_gif(made, DOCS / "images" / f"{name}.gif")
    else:
        write_png(made, DOCS / "images" / f"{name}.png")
    print(f"Made the picture {name}.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SCENES))
    names = parser.parse_args().names or list(SCENES)
    if unknown := set(names) - set(SCENES):
        parser.error(f"There is no picture called {', '.join(sorted(unknown))}.")
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    gc.disable()  # As in the application, the collector must not destroy Qt objects from another thread.
    with tempfile.TemporaryDirectory() as scratch, one_thread():
        os.environ["MLPSIM_CACHE"] = f"{scratch}/cache"  # An empty one keeps the presets on the drawn faces.
        application = QApplication(["mlpsim"])
        for name in names:
            Path(scratch, name).mkdir()
            make_picture(name, Path(scratch, name))
        application.quit()


if __name__ == "__main__":
    main()
