"""The checks of `mlpsim self-test`, which operate the real window.

Between them they load every library that mlpsim imports only on first use, so they also show that a bundle
has left out nothing that it needs.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QFontInfo
from PySide6.QtWidgets import QApplication

import mlpsim
from mlpsim.data.faces.detector import find_faces
from mlpsim.data.transfer import downloader
from mlpsim.experiment import pace
from mlpsim.experiment.view_options.display import TABS
from mlpsim.gui.app.help import MANUAL, open_help
from mlpsim.gui.app.launch import icon, open_window, share_interpreter
from mlpsim.gui.app.manual import page_groups
from mlpsim.gui.files import figures
from mlpsim.learning import readable
from mlpsim.learning.backprop import engine
from mlpsim.storage.exporters import FORMATS, export_model
from mlpsim.storage.first_run import first_run
from mlpsim.storage.projects.project_file import save_project
from mlpsim.walkthroughs.course import course
from mlpsim.walkthroughs.player import Player
from mlpsim.walkthroughs.progress import completion_status

LESSON = "xor"
_MOST_SECONDS = 180  # for any one thing that the window is asked to do
_MILLISECONDS_BETWEEN_LOOKS = 10


class CheckFailedError(Exception):
    """Says what a check found in place of the right result."""


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise CheckFailedError(otherwise)


class SelfTest:
    """Holds the window under test. Each check returns what it found, or raises an error."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._faults: list[BaseException] = []

    def checks(self) -> dict[str, Callable[[], str]]:
        """Return the checks that follow `open_window`, in order, by their titles."""
        return {
            "Train": self._train,
            "Show every tab": self._show_tabs,
            "Save and reopen": self._save_and_reopen,
            "Export": self._export,
            "Read a table and compare settings": self._read_table_and_compare,
            "Read photos": self._read_photos,
            "Prepare a download": self._prepare_download,
            "Open the manual": self._open_manual,
            "Play a lesson": self._play_lesson,
        }

    def open_window(self) -> str:
        run = first_run()
        self._application = QApplication(["mlpsim"])
        sys.excepthook = lambda _, error, __: self._faults.append(error)
        self._window = open_window([], run)
        self._session = self._window.session
        share_interpreter(self._application)
        self._wait_until(self._window.windowHandle().isExposed)
        _require(not icon().pixmap(32).isNull(), "The icon cannot be drawn.")
        screen, font = self._window.screen(), QFontInfo(self._window.font())
        return (
            f"platform {QApplication.platformName()}, font {font.family()}, "
            f"screen {screen.size().width()}x{screen.size().height()} at {screen.devicePixelRatio():.0%}"
        )

    def close(self) -> None:
        self._window.close_without_asking()

    def _train(self) -> str:
        session, pressed = self._session, time.monotonic()
        session.trainer.speed = pace.FLAT_OUT
        session.train_or_pause()
        self._wait_until(lambda: session.frame.run.state.epoch > 0)
        delay = time.monotonic() - pressed
        self._wait_until(lambda: session.frame.run.stop_reason)
        errors = session.frame.run.history.curve("train_error")
        _require(errors[-1] < errors[0] / 2, f"The error only went from {errors[0]} to {errors[-1]}.")
        kind = "NumPy" if engine() is readable.advance else "compiled"
        return f"the curve moved after {delay:.1f} s, with the {kind} engine"

    def _show_tabs(self) -> str:
        for tab in (*TABS, TABS[0]):
            self._session.show({"tab": tab})
            self._wait_until_idle()
            self._window.repaint()
        return ", ".join(TABS)

    def _save_and_reopen(self) -> str:
        path, workspace = self._folder / "trained.mlpsim", self._session.workspace
        saved = workspace.project
        save_project(saved, path)
        workspace.mark_saved(saved, path, None)
        self._window.files.open([path])
        self._wait_until(lambda: workspace.project.identity is not saved.identity)
        pairs = zip(saved.run.state.network.weights, workspace.run.state.network.weights, strict=True)
        _require(all(np.array_equal(*pair) for pair in pairs), "The weights came back changed.")
        return "the weights are the same"

    def _export(self) -> str:
        workspace = self._session.workspace
        for suffix in FORMATS:
            export_model(workspace.run.model(), self._folder / f"weights{suffix}")
        mlpsim.load(self._folder / "weights.npz")
        for suffix in figures.FORMATS:
            picture = figures.view_picture(workspace.copy(), "error", Path(f"error{suffix}"))
            _require(picture, f"The {suffix} figure is empty.")
        return " ".join([*FORMATS, *figures.FORMATS])

    def _read_table_and_compare(self) -> str:
        path = self._folder / "table.csv"
        rows = [f"{size};{'très grand' if size > 20 else 'très petit'}" for size in range(40)]
        path.write_text("\n".join(["größe;catégorie", *rows]), encoding="cp1252")
        found = mlpsim.study(path, vary={"hidden": [1, 2]}, folds=3, epochs=5).summary()
        _require(len(found["rows"]) == 2, "The study does not have its two rows.")
        return "40 rows, in 3 folds"

    def _read_photos(self) -> str:
        noise = np.random.default_rng(1).integers(0, 128, (6, 60, 60), dtype=np.uint8)
        for number, pixels in enumerate(noise):
            folder = self._folder / "photos" / ("dark", "light")[number % 2]
            folder.mkdir(parents=True, exist_ok=True)
            Image.fromarray(pixels).save(folder / f"{number}{('.jpg', '.png', '.webp')[number % 3]}")
        count = mlpsim.inspect(self._folder / "photos")["examples"]
        _require(count == len(noise), f"Only {count} of {len(noise)} photos were read.")
        _require("HEIF" in Image.OPEN, "HEIC photos cannot be read.")
        _require(not find_faces(np.zeros((60, 60), np.float32)), "A face was found in a black picture.")
        return "JPEG, PNG and WebP; the HEIC decoder and the face detector load"

    def _prepare_download(self) -> str:
        downloader()
        return "the downloader loads; nothing was fetched"

    def _open_manual(self) -> str:
        dialog = open_help(self._window, MANUAL)
        pages = [page for group in page_groups().values() for page in group]
        dialog.manual.open(pages[0])
        has_picture = "<img" in dialog.manual.text.toHtml()
        dialog.close()
        _require(has_picture, f"The pictures of {pages[0]} cannot be shown.")
        return f"{len(pages)} pages, with pictures"

    def _play_lesson(self) -> str:
        guide, path = self._window.guide, course()[LESSON].path
        guide.start(path)
        self._wait_until(lambda: guide.player)
        while player := guide.player:
            self._do_next_in_lesson(player)
        status = completion_status(path)
        _require("done" in status, f"The lesson ended as: {status}")
        return f"{LESSON}, {status}"

    def _do_next_in_lesson(self, player: Player) -> None:
        ask = player.step.block.ask
        if player.waiting == "predict":
            player.answer([*player.record.predict.choices, "1"][0])
        elif player.waiting == "ask" and ask and ask.free:
            player.answer("Noted")
        elif player.waiting == "ask":
            player.show_answer()
        elif player.waiting:
            self._window.panel.task.show_me.click()
        else:
            self._window.panel.next.click()
        self._session.announce()
        self._wait_until(lambda: not player.showing)
        self._wait_until_idle()

    def _wait_until_idle(self) -> None:
        self._wait_until(lambda: self._session.tasks.idle and not self._session.trainer.running)
        self._session.poll()

    def _wait_until(self, condition: Callable[[], object]) -> None:
        """Let the window work until the condition holds. Raise any fault that the window meets meanwhile."""
        deadline = time.monotonic() + _MOST_SECONDS
        while True:
            pause = QEventLoop()
            QTimer.singleShot(_MILLISECONDS_BETWEEN_LOOKS, pause.quit)
            pause.exec()
            if self._faults:
                raise self._faults.pop()
            if condition():
                return
            said = self._session.notice.text if self._session.notice else self._session.status
            _require(time.monotonic() < deadline, f"The window did not finish. It says: {said}")
