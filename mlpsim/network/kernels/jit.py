"""Sets how numba compiles the kernels.

Kernels never allocate, which spares the reference counting that would cost more than a small network's
arithmetic. Offsets are unsigned, since the test for negative indices keeps a loop from being vectorized.
"""

import gc
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.extending import intrinsic
from numpy.typing import NDArray

from mlpsim.network.kernels.cache import KernelCache, choose_processor

Vector = NDArray[np.float32]
Function = TypeVar("Function", bound=Callable[..., Any])

# Full fastmath would assume that nothing is NaN, and so never see a run diverge.
# Its reciprocals would make 49 right out of 49 an accuracy just short of 1.
_FLAGS = {"reassoc", "contract", "nsz"}
_OPTIONS = {"fastmath": _FLAGS, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

choose_processor()


def compiled(function: Function) -> Function:
    """Compile a kernel that Python calls. It releases the GIL, and is cached until a watched file changes."""
    kernel = numba.njit(nogil=True, **_OPTIONS)(function)
    kernel._cache = KernelCache(function)  # what `cache=True` does with numba's own class
    kernel.compile = _without_garbage_collection()(kernel.compile)
    return cast(Function, kernel)


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Pause the collector, which would take a tenth of the compiler's time to look through its objects."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _PartLibrary(JITCodeLibrary):  # type: ignore[misc]
    """This holds a part's code only so that kernels can link it in, and makes no machine code of it."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def inlined(function: Function) -> Function:
    """Compile a part of a kernel. Only compiled code can call it.

    `numba.njit` would optimize the part and make machine code of it, and then do both again for each caller
    up to the kernel. Here that happens once, for the whole kernel, which takes far less time.
    """

    @cache
    def compile_for(argument_types: tuple[Any, ...]) -> Any:
        options = {"nopython": True, "no_cpython_wrapper": True, "forceinline": True, **_OPTIONS}
        flags = cpu_target.options.parse_as_flags(compiler.Flags(), options)
        flags.no_compile = True
        contexts = cpu_target.typing_context, cpu_target.target_context
        library = _PartLibrary(cpu_target.target_context.codegen(), function.__name__)
        return compiler.compile_extra(*contexts, function, argument_types, None, flags, {}, library)

    def typed(typing_context: Any, *argument_types: Any) -> Any:
        part = compile_for(tuple(map(numba.types.unliteral, argument_types)))

        def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            context.add_linking_libs([part.library])
            return context.call_internal(builder, part.fndesc, signature, arguments)

        return part.signature, call

    return cast(Function, as_intrinsic(typed, function.__name__, function.__code__.co_argcount))


def as_intrinsic(typed: Callable[..., Any], name: str, argument_count: int) -> Any:
    """Return `numba.extending.intrinsic` of a function that takes its argument types as `*arguments`."""
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    parameters = [inspect.Parameter(f"argument{place}", kind) for place in range(argument_count + 1)]
    typed.__name__ = name
    typed.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return intrinsic(typed)
