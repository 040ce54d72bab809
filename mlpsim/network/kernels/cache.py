"""Keeps compiled kernels on disk, and chooses the processor that they are compiled for.

A kernel's file is named by a hash of its source code and of what it was compiled for. numba's own cache goes
by paths and file times instead, so it misses edits in other files (numba PR 8396), and is lost when the
program is moved.
"""

import hashlib
import os
import pickle
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite.binding
import numba
import platformdirs
from numba.core import caching, serialize
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target

# An application bundle brings its kernels in this folder, compiled for each of the portable processors.
PRECOMPILED = Path(__file__).parent / "precompiled"
ANY_X86, WITH_AVX2 = PORTABLE_PROCESSORS = ("x86-64", "x86-64-v3")
_FEATURES_WITH_AVX2 = ("avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe")


def cache_folder() -> Path:
    """Return the folder that newly compiled kernels are written to."""
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return Path(chosen) if chosen else platformdirs.user_cache_path("mlpsim", appauthor=False) / "kernels"


def environment_for(processor: str) -> dict[str, str]:
    """Return the environment variables that make numba compile for this processor."""
    return {"NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": ""}


def choose_processor() -> None:
    """Make numba ask for the precompiled kernels that suit this computer, if there are any."""
    if PRECOMPILED.is_dir() and "NUMBA_CPU_NAME" not in os.environ:
        features = llvmlite.binding.get_host_cpu_features()
        if "sse2" in features:  # it is an x86 processor
            has_avx2 = all(features.get(name) for name in _FEATURES_WITH_AVX2)
            os.environ.update(environment_for(WITH_AVX2 if has_avx2 else ANY_X86))
            numba.config.reload_config()


def watched_files(kernel_folder: Path) -> list[Path]:
    """Return the files whose code or constants a kernel in this folder may compile in."""
    here = Path(__file__).parent
    code = [
        path
        for folder in dict.fromkeys([kernel_folder, here])
        for path in sorted(folder.glob("[!.]*.py"), key=lambda path: path.name)  # not an editor's lock files
    ]
    return code + [here.parent / name for name in ("activations.py", "randomness.py", "rule_arithmetic.py")]


@cache
def _source_hash(kernel_folder: Path) -> str:
    sources = "".join(path.read_text(encoding="utf-8") for path in watched_files(kernel_folder))
    return hashlib.sha256(sources.encode()).hexdigest()


def file_name(name: str, kernel_folder: Path, signature: object) -> str:
    """Return the name under which a kernel is stored, for its present source code and this processor."""
    triple, processor, features = cpu_target.target_context.codegen().magic_tuple()
    system = triple.rstrip("0123456789.")  # macOS adds its version
    versions = sys.version_info[:2], numba.__version__, llvmlite.__version__
    key = f"{_source_hash(kernel_folder)} {signature} {system} {features} {versions}"
    return f"{name}-{processor}-{hashlib.sha256(key.encode()).hexdigest()[:16]}.nbc"


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """This stores one kernel. A fault in it costs only the time to compile."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name, self._folder = function.__qualname__, Path(function.__globals__["__file__"]).parent
        _source_hash(self._folder)  # of the code as it was imported, even if it is edited later

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        for folder in (PRECOMPILED, cache_folder()):
            # A file that is missing, cut short or unreadable fails in many ways.
            with suppress(Exception):
                stored = (folder / file_name(self._name, self._folder, signature)).read_bytes()
                return CompileResult._rebuild(context, *pickle.loads(stored))
        return None

    def save_overload(self, signature: Any, kernel: Any) -> None:
        path = cache_folder() / file_name(self._name, self._folder, signature)
        unfinished = path.with_suffix(f".{uuid.uuid4().hex[:8]}")
        with suppress(OSError):  # the disk may be full or read-only
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                unfinished.write_bytes(serialize.dumps(kernel._reduce()))
                unfinished.replace(path)
            finally:
                unfinished.unlink(missing_ok=True)
