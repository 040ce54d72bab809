"""Sets how numba compiles the kernels.

Kernels never allocate, which spares the reference counting that would cost more than a small network's
arithmetic. Offsets are unsigned, since the test for negative indices keeps a loop from being vectorized.
"""

import gc
import inspect
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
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
    kernel.compile = _compiling_quickly()(kernel.compile)
    return cast(Function, kernel)


@contextmanager
def _compiling_quickly() -> Iterator[None]:
    """Spare the compiler two kinds of needless work, which would be a fifth of its time.

    The garbage collector would look through its objects again and again. And for every `+` or `[]` in every
    pass, numba would try all of that operator's definitions anew, although the same types give the same one.
    """
    typing_context = cpu_target.typing_context
    resolve = partial(type(typing_context).resolve_function_type, typing_context)

    @cache
    def resolve_once(function: Any, argument_types: tuple[Any, ...]) -> Any:
        return resolve(function, argument_types, {})

    def resolve_quickly(function: Any, argument_types: Any, keywords: Any) -> Any:
        if keywords or not all(isinstance(each, numba.types.Type) for each in argument_types):
            return resolve(function, argument_types, keywords)
        return resolve_once(function, tuple(argument_types))

    with global_compiler_lock:
        was_collecting = gc.isenabled()
        gc.disable()
        typing_context.resolve_function_type = resolve_quickly
        try:
            yield
        finally:
            del typing_context.resolve_function_type
            if was_collecting:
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


def _extreme(beats: Callable[[Any, Any], Any]) -> Any:
    """Return `min` or `max` of two numbers as plain instructions. numba's are compiled for each type."""

    def typed(typing_context: Any, first: Any, second: Any) -> Any:
        kind = typing_context.unify_types(*map(numba.types.unliteral, (first, second)))

        def choose(context: Any, builder: Any, signature: Any, numbers: Any) -> Any:
            compare = context.get_function(beats, numba.types.boolean(kind, kind))
            return builder.select(compare(builder, numbers[::-1]), numbers[1], numbers[0])

        return kind(kind, kind), choose

    return intrinsic(typed)


smaller, larger = _extreme(operator.lt), _extreme(operator.gt)
