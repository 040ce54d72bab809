"""Starts the window."""

import ctypes
import gc
import signal
import sys
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from mlpsim.data.builtins import builtin
from mlpsim.data.download import DOWNLOADS
from mlpsim.experiment.project import Project
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.setup.presets import FIRST_PRESET
from mlpsim.experiment.training_process import TrainingProcess
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.app.faults import FaultReporter
from mlpsim.gui.app.menus import Menus
from mlpsim.gui.app.overrides import protect_overrides
from mlpsim.gui.window import Window
from mlpsim.learning.threads import one_thread

_MODULES_OF_A_LIBRARY = 20  # so many new ones mean that a library was imported after the launch


def icon() -> QIcon:
    return QIcon(str(files("mlpsim_resources").joinpath("icon.svg")))


def open_window(paths: list[str], run: Run | None = None) -> Window:
    """Show a window on the first preset, and begin to open `paths` if there are any."""
    window = Window(Workspace(Project(run or new_run({}, FIRST_PRESET))))
    Menus(window)
    window.session.announce_preset(FIRST_PRESET)
    window.show()
    if paths and (builtin(paths[0]) or paths[0] in DOWNLOADS):
        window.files.open_named(paths[0])
    elif paths:
        window.files.open([Path(path) for path in paths])
    elif not window.files.autosave.offer(window.files.recover):
        window.guide.welcome()
    window.session.start()
    return window


class Application(QApplication):
    """Passes on the files that macOS asks it to open, which other systems give as arguments."""

    file_requested = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_requested.emit(Path(event.file()))
        return super().event(event)


def launch(paths: list[str], run: Run | None = None) -> int:
    application = Application(["mlpsim"])
    application.setWindowIcon(icon())
    with one_thread():  # BLAS threads would only spin, on cores that training and drawing need
        window = open_window(paths, run)
        window.session.trainer.compiles_ahead = True
        window.session.trainer.process = TrainingProcess()
        application.file_requested.connect(lambda path: window.files.open([path]))
        share_interpreter(application)
        sys.excepthook = FaultReporter(window.session, window.files.autosave)
        signal.signal(signal.SIGINT, lambda *_: window.interrupt())
        try:
            return application.exec()
        finally:
            window.session.close()


def share_interpreter(application: QApplication) -> None:
    """Set Python up for a window that has working threads beside it."""
    _shorten_switch_interval()
    timer = QTimer(application, interval=500)
    _collect_garbage_here(timer)
    _protect_after_imports(timer)
    timer.start()


def _shorten_switch_interval() -> None:
    """Make threads take turns sooner. At the usual 5 ms, training would mostly wait for drawing."""
    if sys.platform == "win32":
        # Python waits in whole milliseconds there, so with less a waiting thread would spin.
        sys.setswitchinterval(0.001)
        ctypes.windll.winmm.timeBeginPeriod(1)  # or Windows would round each wait up to 16 ms
    else:
        sys.setswitchinterval(0.0005)


def _protect_after_imports(timer: QTimer) -> None:
    """Protect the overrides again whenever there are new modules, since tabs are imported on first use."""
    modules = 0

    def protect() -> None:
        nonlocal modules
        if len(sys.modules) != modules:
            modules = len(sys.modules)
            protect_overrides()

    timer.timeout.connect(protect)


def _collect_garbage_here(timer: QTimer) -> None:
    """Collect on the window's timer, or Qt objects may be destroyed from another thread (napari #1029)."""
    modules = len(sys.modules)

    def collect() -> None:
        nonlocal modules
        if len(sys.modules) > modules + _MODULES_OF_A_LIBRARY:
            modules = len(sys.modules)
            gc.freeze()  # numba's objects alone would make a 60 ms collection
        for generation in (2, 1, 0):
            if gc.get_count()[generation] > gc.get_threshold()[generation]:
                gc.collect(generation)
                return

    gc.disable()
    gc.freeze()  # what the launch made stays, and looking through it again would cost frames
    timer.timeout.connect(collect)
