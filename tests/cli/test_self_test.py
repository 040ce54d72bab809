"""`mlpsim self-test` runs in a process of its own, since it makes the application."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


def self_test(before=""):
    code = f"{before}\nfrom mlpsim.cli import main\nmain(['self-test'])"
    return subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")


def test_it_passes_says_what_is_installed_and_leaves_the_users_progress_alone():
    result = self_test()
    assert result.returncode == 0, result.stdout + result.stderr
    for expected in ("numpy", "PySide6", "the curve moved after", "Play a lesson", "All checks passed."):
        assert expected in result.stdout
    assert not Path(os.environ["MLPSIM_CONFIG"]).exists()


def test_a_missing_library_fails_its_check_by_name_and_the_others_still_run():
    result = self_test("import sys; sys.modules['skimage'] = None")
    assert result.returncode == 1
    assert "FAILED  Read photos" in result.stdout
    assert "skimage" in result.stdout
    assert "ok      Play a lesson" in result.stdout
