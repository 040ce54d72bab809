"""Runs the window inside a user's Python program, and leaves the interpreter as it was found."""

import gc
import signal
import sys
import threading
from contextlib import ExitStack

from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication

from mlpsim.errors import InputError
from mlpsim.experiment.project import Project
from mlpsim.experiment.workspace import Workspace
from mlpsim.gui.app.faults import FaultReporter
from mlpsim.gui.app.launch import icon, share_interpreter
from mlpsim.gui.app.menus import Menus
from mlpsim.gui.window import Window
from mlpsim.learning.threads import one_thread


class _LoopUntilClosed(QEventLoop):
    """This event loop ends with its window, whatever other windows the program has."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and not event.spontaneous():
            # Going to full screen may hide a window for a moment.
            QTimer.singleShot(0, self, lambda: None if watched.property("visible") else self.quit())
        return False


def run_window(project: Project) -> None:
    """Show a window on the project, and return when it is closed."""
    if threading.current_thread() is not threading.main_thread():
        raise InputError("The window can open only from the program's main thread.")
    application = QApplication.instance() or QApplication(["mlpsim"])
    assert isinstance(application, QApplication)
    with one_thread(), ExitStack() as restoring:
        window = Window(Workspace(project))
        Menus(window)
        window.setWindowIcon(icon())
        restoring.callback(_delete, window)
        _take_over_interpreter(application, window, restoring)
        loop = _LoopUntilClosed()
        window.installEventFilter(loop)
        window.show()
        window.session.start()
        loop.exec()


def _take_over_interpreter(application: QApplication, window: Window, restoring: ExitStack) -> None:
    """Set Python up as the window needs it, and note in `restoring` how each change is taken back."""
    restoring.callback(sys.setswitchinterval, sys.getswitchinterval())
    if gc.isenabled():
        restoring.callback(gc.enable)
    restoring.callback(gc.unfreeze)
    timers_before = application.findChildren(QTimer)
    share_interpreter(application)
    for timer in application.findChildren(QTimer):
        if timer not in timers_before:
            restoring.callback(timer.stop)
    restoring.callback(setattr, sys, "excepthook", sys.excepthook)
    sys.excepthook = FaultReporter(window.session, window.files.autosave)
    restoring.callback(
        signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, lambda *_: window.interrupt())
    )


def _delete(window: Window) -> None:
    """Destroy the window on this thread, before the garbage collector can do so on another."""
    window.session.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
