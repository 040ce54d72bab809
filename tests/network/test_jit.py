import os
import subprocess
import sys

import pytest

pytest.importorskip("numba")

PART = """
from mlpsim.network.jit import inlined

@inlined
def part():
    return {}
"""
KERNEL = """
from mlpsim.network.jit import compiled
from part import part

@compiled
def kernel():
    return part()

print(kernel(), "cached" if kernel.stats.cache_hits else "compiled")
"""


def test_a_kernel_is_cached_until_a_part_in_another_file_changes(tmp_path):
    def run_with(answer):
        (tmp_path / "part.py").write_text(PART.format(answer), encoding="utf-8")
        command = [sys.executable, "-B", tmp_path / "kernel.py"]
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output(command, env=environment, text=True).strip()

    (tmp_path / "kernel.py").write_text(KERNEL, encoding="utf-8")
    assert [run_with(answer) for answer in (1, 1, 2)] == ["1 compiled", "1 cached", "2 compiled"]
