import os
import tarfile
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def user_folders(tmp_path_factory, monkeypatch):
    """Each test has its own cache and preferences, so none sees the user's or another test's."""
    home = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("MLPSIM_CACHE", str(home / "cache"))
    monkeypatch.setenv("MLPSIM_CONFIG", str(home / "config"))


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
