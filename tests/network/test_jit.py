import ast
import importlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("numba")

PART = """
from mlpsim.network.kernels.jit import inlined

@inlined
def part():
    return {}
"""
KERNEL = """
from mlpsim.network.kernels.jit import compiled
from part import part

@compiled
def kernel():
    return part()

print(kernel(), "cached" if kernel.stats.cache_hits else "compiled")
"""


@pytest.fixture
def run_with(tmp_path):
    def run_with(answer):
        (tmp_path / "part.py").write_text(PART.format(answer), encoding="utf-8")
        command = [sys.executable, "-B", tmp_path / "kernel.py"]
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output(command, env=environment, text=True).strip()

    (tmp_path / "kernel.py").write_text(KERNEL, encoding="utf-8")
    return run_with


@pytest.mark.slow
def test_a_kernel_is_cached_until_a_part_in_another_file_changes(run_with):
    assert [run_with(answer) for answer in (1, 1, 2)] == ["1 compiled", "1 cached", "2 compiled"]


@pytest.mark.slow
def test_a_damaged_cache_is_compiled_again_and_mended(run_with, tmp_path):
    run_with(1)
    for pattern, kept_bytes in (("*.nbi", 0), ("*.nbc", 100)):
        (path,) = tmp_path.rglob(pattern)
        path.write_bytes(path.read_bytes()[:kept_bytes])
        assert run_with(1) == "1 compiled"
    assert run_with(1) == "1 cached"


@pytest.mark.parametrize(
    "name", ["network.kernels.training_loop", "network.kernels.small_network", "learning.cascade.kernels"]
)
def test_every_file_that_a_kernel_imports_from_is_watched(name):
    from mlpsim.network.kernels.jit import watched_files

    kernel = Path(importlib.import_module(f"mlpsim.{name}").__file__)
    watched = watched_files(kernel)
    for path in [kernel, *(each for each in watched if each.parent.name == "kernels")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("mlpsim"):
                assert Path(importlib.import_module(node.module).__file__) in watched, (path, node.module)
