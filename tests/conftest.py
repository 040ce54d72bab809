import os
import sys
import tarfile
from contextlib import suppress
from copy import deepcopy
from functools import cache
from pathlib import Path

import pytest

from benchmarks.snapshots import read_portraits
from mlpsim.data import builtins
from mlpsim.data.dataset import no_report

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # where Qt's offscreen platform finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))


def pytest_addoption(parser):
    parser.addoption("--font", default="DejaVu Sans", help="The typeface of the window, such as Inter.")
    parser.addoption("--screenshots", help="A folder for a picture of each screen that a layout test checks.")


@pytest.fixture(autouse=True)
def user_folders(tmp_path_factory, monkeypatch):
    """Each test has its own cache and preferences, so none sees the user's or another test's."""
    home = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("MLPSIM_CACHE", str(home / "cache"))
    monkeypatch.setenv("MLPSIM_CONFIG", str(home / "config"))
    for name in ("_protected_paths", "_protected_fingerprints", "_names_of_missing_files"):
        monkeypatch.setattr(f"mlpsim.data.data_files.{name}", set())


@pytest.fixture
def without_display(user_folders):
    """The environment of a process on a server. Windows always has a desktop, which under Wine is DISPLAY."""
    dropped = ("QT_QPA_PLATFORM",)
    if sys.platform != "win32":
        dropped += ("DISPLAY", "WAYLAND_DISPLAY")
    return {name: value for name, value in os.environ.items() if name not in dropped}


@pytest.fixture
def symbolic_link():
    """Makes a symbolic link, or skips the test. Windows needs a privilege, and Wine makes none."""

    def make(link, target):
        with suppress(OSError):
            Path(link).symlink_to(target)
        if not Path(link).is_symlink():
            pytest.skip("Symbolic links cannot be made here.")

    return make


@pytest.fixture(scope="session", autouse=True)
def drawn_once():
    """Drawing the same faces and roads again would be most of many a test's time. Each gets its own copy."""

    def once(draw):
        kept = cache(draw)
        return lambda *how: deepcopy(kept(*how[:-1], no_report))

    with pytest.MonkeyPatch.context() as patch:
        for name in ("draw_faces", "road_examples"):
            patch.setattr(builtins, name, once(getattr(builtins, name)))
        yield


@pytest.fixture(scope="session")
def real_data():
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("MLPSIM_TEST_DATA", default)).resolve()
    if not (folder / "cmu-faces").is_dir():
        leave = pytest.fail if os.environ.get("MLPSIM_REQUIRE_TEST_DATA") else pytest.skip
        leave(f"The real data is not in {folder}; set MLPSIM_TEST_DATA.")
    return folder


@pytest.fixture(scope="session")
def faces_folder(real_data, tmp_path_factory):
    """The full CMU folder, unpacked as a user would have it."""
    folder = tmp_path_factory.mktemp("cmu")
    with tarfile.open(real_data / "cmu-faces" / "faces.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "faces"


@pytest.fixture(scope="session")
def portraits(real_data):
    """The ORL faces, by person."""
    return read_portraits(real_data / "images" / "att_faces.tar.gz")
