import ast
import importlib
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("numba")
cache = importlib.import_module("mlpsim.network.kernels.cache")

AS_IN_A_BUNDLE = """
from pathlib import Path
from mlpsim.network.kernels import cache

cache.PRECOMPILED = Path(__file__).parent / "precompiled"
"""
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
    for kept_bytes in (0, 100):
        (path,) = tmp_path.rglob("*.nbc")
        path.write_bytes(path.read_bytes()[:kept_bytes])
        assert run_with(1) == "1 compiled"
    assert run_with(1) == "1 cached"


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="Only x86-64 has portable kernels.")
def test_a_moved_program_finds_its_precompiled_kernel(tmp_path):
    built, moved = tmp_path / "built", tmp_path / "moved à côté"
    built.mkdir()
    (built / "part.py").write_text(PART.format(1), encoding="utf-8")
    (built / "kernel.py").write_text(AS_IN_A_BUNDLE + KERNEL, encoding="utf-8")

    def run(folder, **variables):
        command = [sys.executable, "-B", folder / "kernel.py"]
        return subprocess.check_output(command, env={**os.environ, **variables}, text=True).strip()

    for processor in cache.PORTABLE_PROCESSORS:
        variables = cache.environment_for(processor)
        assert run(built, NUMBA_CACHE_DIR=str(built / "precompiled"), **variables) == "1 compiled"
    shutil.copytree(built, moved, copy_function=shutil.copyfile)  # with new file times
    shutil.rmtree(built)
    assert run(moved, NUMBA_CACHE_DIR=str(tmp_path / "empty")) == "1 cached"


@pytest.mark.parametrize(
    ("missing", "processor"), [("avx512f", "x86-64-v3"), ("avx2", "x86-64"), ("fma", "x86-64")]
)
def test_a_bundle_uses_avx2_only_where_it_exists(missing, processor, tmp_path, monkeypatch):
    features = dict.fromkeys(["sse2", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe"], True)
    monkeypatch.setattr("llvmlite.binding.get_host_cpu_features", lambda: {**features, missing: False})
    monkeypatch.setattr("numba.config.reload_config", lambda: None)
    monkeypatch.setattr(cache, "PRECOMPILED", tmp_path)
    monkeypatch.setattr(os, "environ", {})
    cache.choose_processor()
    assert os.environ["NUMBA_CPU_NAME"] == processor


@pytest.mark.parametrize(
    "name", ["network.kernels.training_loop", "network.kernels.small_network", "learning.cascade.kernels"]
)
def test_every_file_that_a_kernel_imports_from_is_watched(name):
    kernel = Path(importlib.import_module(f"mlpsim.{name}").__file__)
    watched = cache.watched_files(kernel.parent)
    for path in [kernel, *(each for each in watched if each.parent.name == "kernels")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("mlpsim"):
                assert Path(importlib.import_module(node.module).__file__) in watched, (path, node.module)
