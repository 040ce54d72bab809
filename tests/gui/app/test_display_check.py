import contextlib
import ctypes
import os
import select
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mlpsim.gui.app import display_check
from mlpsim.gui.app.display_check import display_problem

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def missing(monkeypatch):
    """Mocks a Linux whose X server answers. Libraries added to the returned set fail to load."""
    names = set()

    def load(name):
        if name in names:
            raise OSError(f"{name}: cannot open shared object file")

    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(ctypes, "CDLL", load)
    monkeypatch.setattr(display_check, "_x_server_answers", lambda: True)
    return names


@pytest.fixture
def wayland_socket(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-test")
    path = tmp_path / "wayland-test"
    path.touch()
    return path


@pytest.fixture
def xvfb(monkeypatch):
    if sys.platform != "linux" or not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        assert select.select([server.stdout], [], [], 60)[0], "Xvfb did not start."
        # "unix/" keeps xcb from trying TCP once the server has gone.
        monkeypatch.setenv("DISPLAY", f"unix/:{int(server.stdout.readline())}")
        yield server
    finally:
        stop(server)
        server.stdout.close()


def stop(server):
    """Xvfb can miss a signal while it starts or resets. Killing comes last, since it leaves the socket."""
    for end in (server.terminate, server.terminate, server.kill):
        end()
        with contextlib.suppress(subprocess.TimeoutExpired):
            server.wait(3)
            return


def run_python(*lines):
    subprocess.run([sys.executable, "-c", "\n".join(lines)], cwd=ROOT, check=True, timeout=120)


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_other_systems_are_not_checked(monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    assert display_problem() is None


def test_no_display_comes_before_missing_libraries(missing):
    missing.add("libEGL.so.1")
    problem = display_problem()
    assert "no display" in problem
    assert "ssh -X" in problem
    assert "mlpsim train" in problem


@pytest.mark.parametrize("platform", ["offscreen", "minimal", "vnc:size=800x600", "xcb;offscreen"])
def test_headless_platforms_need_neither_a_display_nor_xcb(monkeypatch, missing, platform):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    missing.update(display_check.XCB_LIBRARIES)
    assert display_problem() is None
    missing.add("libEGL.so.1")
    assert display_problem().endswith("sudo apt install libegl1")


def test_a_platform_that_rules_out_the_display_is_named(monkeypatch, missing):
    monkeypatch.setenv("DISPLAY", "mocked")
    monkeypatch.setenv("QT_QPA_PLATFORM", "wayland")
    assert "QT_QPA_PLATFORM" in display_problem()


def test_missing_libraries_are_named_with_their_packages(monkeypatch, missing):
    monkeypatch.setenv("DISPLAY", "mocked")
    missing.update(["libGL.so.1", "libxcb-cursor.so.0"])
    problem = display_problem()
    assert "libGL.so.1, libxcb-cursor.so.0" in problem
    assert problem.endswith("sudo apt install libgl1 libxcb-cursor0")


def test_wayland_needs_no_xcb(missing, wayland_socket):
    missing.update(display_check.XCB_LIBRARIES)
    assert display_problem() is None


def test_a_dead_wayland_display_falls_back_to_x(monkeypatch, missing, wayland_socket):
    wayland_socket.unlink()
    assert "WAYLAND_DISPLAY=wayland-test" in display_problem()
    monkeypatch.setenv("DISPLAY", "mocked")
    assert display_problem() is None


@pytest.mark.slow
def test_qt_starts_on_a_display_that_passed(xvfb):
    run_python(
        "from mlpsim.gui.app.display_check import display_problem",
        "assert display_problem() is None, display_problem()",
        "from PySide6.QtWidgets import QApplication",
        "assert QApplication([]).platformName() == 'xcb'",
    )


def test_a_dead_x_display_is_named(xvfb):
    stop(xvfb)
    assert f"cannot connect to the display (DISPLAY={os.environ['DISPLAY']})" in display_problem()


@pytest.mark.slow
def test_it_works_where_qt_cannot_load():
    run_python(
        "import sys",
        "sys.modules['PySide6'] = None",
        "from mlpsim.gui.app.display_check import display_problem",
        "display_problem()",
    )


def test_make_installs_every_library_that_is_checked():
    script = (ROOT / "scripts" / "system-libraries.sh").read_text(encoding="utf-8")
    libraries = display_check.QT_LIBRARIES | display_check.WAYLAND_LIBRARIES | display_check.XCB_LIBRARIES
    assert set(libraries.values()) <= set(script.replace('"', " ").split())
