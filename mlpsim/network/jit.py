"""How numba compiles the kernels.

Kernels never allocate, which spares the reference counting that would cost more than a small network's
arithmetic. Offsets are unsigned, since the test for negative indices keeps a loop from being vectorized.
"""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]
Function = TypeVar("Function", bound=Callable[..., Any])

# Full fastmath would assume that nothing is NaN, and so never see a run diverge.
# Its reciprocals would make 49 right out of 49 an accuracy just short of 1.
_FLAGS = {"reassoc", "contract", "nsz"}
_OPTIONS = {"fastmath": _FLAGS, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def inlined(function: Function) -> Function:
    """A part of a kernel. Only compiled code can call it."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def compiled(function: Function) -> Function:
    """A kernel that Python calls. It releases the GIL, and is cached until a file here or by it changes."""
    # numba's cache misses edits in other files (numba PR 8396), but it does go by the function's name.
    function.__qualname__ += f"_{_digest(Path(inspect.getfile(function)).parent, Path(__file__).parent)}"
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:  # no folder for the cache can be written, so it is compiled at each start
        return cast(Function, numba.njit(nogil=True, **_OPTIONS)(function))


def _digest(*folders: Path) -> str:
    paths = {path for folder in folders for path in folder.glob("[!.]*.py")}  # not an editor's lock files
    sources = (path.read_bytes() for path in sorted(paths))
    return hashlib.sha256(b"".join(sources)).hexdigest()[:12]
