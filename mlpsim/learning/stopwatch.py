"""Measures the processor time that a thread spends on training, less the loading and compiling of kernels."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache


class _Pauses(threading.local):
    depth = 0
    began = 0.0
    total = 0.0

    def begin(self) -> None:
        if not self.depth:
            self.began = time.thread_time()
        self.depth += 1

    def end(self) -> None:
        if self.depth == 1:
            self.total += time.thread_time() - self.began
        self.depth = max(self.depth - 1, 0)  # another thread may have begun to listen midway


_PAUSES = _Pauses()


def now() -> float:
    return time.thread_time() - _PAUSES.total


@contextmanager
def importing_kernels() -> Iterator[None]:
    """Stop the watch meanwhile, and from then on whenever numba compiles a kernel or reads its cache."""
    _PAUSES.begin()
    try:
        yield
        _listen()
    finally:
        _PAUSES.end()


@cache
def _listen() -> None:
    from numba.core import event

    class Compiling(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            _PAUSES.begin()

        def on_end(self, _: object) -> None:
            _PAUSES.end()

    event.register("numba:compiler_lock", Compiling())
