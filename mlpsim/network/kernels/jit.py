"""Sets how numba compiles the kernels.

Kernels never allocate, which spares the reference counting that would cost more than a small network's
arithmetic. Offsets are unsigned, since the test for negative indices keeps a loop from being vectorized.
"""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numpy.typing import NDArray

Vector = NDArray[np.float32]
Function = TypeVar("Function", bound=Callable[..., Any])

# Full fastmath would assume that nothing is NaN, and so never see a run diverge.
# Its reciprocals would make 49 right out of 49 an accuracy just short of 1.
_FLAGS = {"reassoc", "contract", "nsz"}
_OPTIONS = {"fastmath": _FLAGS, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A fault in this cache costs only the time to compile. numba's own lets it end the program."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a file that is empty, cut short or unreadable fails to unpickle in many ways
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, kernel: Any) -> None:
        with suppress(Exception):  # the disk may be full, or a damaged index may be read-only
            super().save_overload(signature, kernel)


def inlined(function: Function) -> Function:
    """Compile a part of a kernel. Only compiled code can call it."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def compiled(function: Function) -> Function:
    """Compile a kernel that Python calls. It releases the GIL, and is cached until a watched file changes."""
    # numba's cache misses edits in other files (numba PR 8396), but it does go by the function's name.
    sources = b"".join(path.read_bytes() for path in watched_files(Path(inspect.getfile(function))))
    function.__qualname__ += f"_{hashlib.sha256(sources).hexdigest()[:12]}"
    kernel = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder for the cache can be written, so it is compiled at each start
        kernel._cache = _ForgivingCache(function)  # what `cache=True` does with numba's own class
    return cast(Function, kernel)


def watched_files(kernel_file: Path) -> list[Path]:
    """Return the files whose code or constants a kernel in this file may compile in."""
    here = Path(__file__).parent
    folders = (kernel_file.parent, here)
    code = {path for folder in folders for path in folder.glob("[!.]*.py")}  # not an editor's lock files
    return sorted({*code, here.parent / "rule_arithmetic.py", here.parent / "randomness.py"})
