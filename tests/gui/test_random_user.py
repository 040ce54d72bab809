import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


def test_a_random_user_meets_no_fault(compiled):
    """In a process of its own, since it takes over the hooks for errors, and ends the process if it hangs."""
    command = [sys.executable, "-m", "benchmarks.random_user", "--actions", "200", "--seed", "1", "--verbose"]
    done = subprocess.run(
        command,
        cwd=Path(__file__).parents[2],
        capture_output=True,
        encoding="utf-8",
        timeout=600,
        check=False,
    )
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr
    assert "200 actions with seed 1, 0 distinct faults." in done.stdout
