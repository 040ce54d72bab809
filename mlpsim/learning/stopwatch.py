"""Measures the processor time that a thread spends on training, less the loading and compiling of kernels."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

# Windows adds to a thread's processor time only at each tick of its scheduler.
_TICK_SECONDS = 1 / 64 if sys.platform == "win32" else 0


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


class Lap:
    """This measures a stretch of training, even one that is shorter than a tick of the processor clock."""

    def __init__(self) -> None:
        self._processor_time, self._elapsed_time = now(), time.perf_counter()

    @property
    def seconds(self) -> float:
        """The time that has passed, but no more than the processor time that the thread can have used."""
        return min(time.perf_counter() - self._elapsed_time, now() - self._processor_time + _TICK_SECONDS)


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
