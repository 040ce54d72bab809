import gc
import threading
from contextlib import contextmanager

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QSlider

from mlpsim.experiment import pace
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.gui import theme
from mlpsim.gui.app.launch import open_window
from mlpsim.gui.files import autosave
from mlpsim.learning.threads import one_thread
from tests.gui.fonts import use_font
from tests.gui.user import User
from tests.gui.viewer import BareViewer


@pytest.fixture(scope="session")
def compiled():
    """Compiles the kernel once, so that no test's wait has to allow for it."""
    new_run({"source": "xor"}).advanced(1)


@pytest.fixture
def font(request, qapp, monkeypatch):
    """The window's typeface does not depend on which fonts happen to be installed."""
    family = getattr(request, "param", request.config.getoption("font"))
    use_font(family, monkeypatch)
    return family


@contextmanager
def opened_windows():
    """Opens windows as `mlpsim PATHS` does, and closes them afterwards. A leaked thread fails the test."""
    windows, threads = [], set(threading.enumerate())

    def open_one(*paths):
        windows.append(open_window([str(path) for path in paths]))
        return windows[-1]

    gc.disable()  # as in the application: the collector must not destroy Qt objects from another thread
    try:
        with one_thread():
            yield open_one
    finally:
        for window in windows:
            window.close_without_asking()
            window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.enable()
    # On Windows, pytest-timeout has a thread for each test.
    new = [
        each for each in set(threading.enumerate()) - threads if not each.name.startswith("pytest_timeout")
    ]
    assert not new, "A thread outlived the window."


@pytest.fixture
def launch(qtbot, compiled, font, user_folders, tmp_path, monkeypatch):
    """Opens active windows of 1366×768."""
    monkeypatch.chdir(tmp_path)

    def launch(*paths):
        window = open_one(*paths)
        window.resize(1366, 768)
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return window

    with opened_windows() as open_one:
        yield launch


@pytest.fixture
def start(launch, monkeypatch):
    """Opens windows that autosave many times a second, and returns the user of each."""
    monkeypatch.setattr(autosave, "SECONDS_BETWEEN", 0.02)

    def start(*paths):
        user = User(launch(*paths))
        user.settle()
        return user

    return start


@pytest.fixture
def window(launch):
    """On the first preset, at 1366×768 and flat out."""
    window = launch()
    window.findChild(QSlider, "speed").setValue(pace.FLAT_OUT)
    return window


@pytest.fixture
def user(window):
    user = User(window)
    user.wait()
    return user


@pytest.fixture
def viewer(qtbot, font):
    """For tests of what a view draws, and of what a click on it does. Call `start` first."""
    theme.apply(dark=False, new_zoom=1.0)
    viewer = BareViewer()
    with one_thread():
        yield viewer
    viewer.close()
