"""Measures the processor time that a thread spends on training, less compiling and preparing for kernels."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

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


class TimeTaken(NamedTuple):
    """The seconds of a stretch of training. Those that have elapsed include waiting for other threads."""

    processor: float
    elapsed: float

    def added_to(self, seconds: float) -> float:
        """Return a run's processor time after this stretch. Below one tick, elapsed time stands in for it."""
        return max(seconds + self.processor, min(seconds + self.elapsed, _TICK_SECONDS))


@contextmanager
def paused() -> Iterator[None]:
    _PAUSES.begin()
    try:
        yield
    finally:
        _PAUSES.end()


@contextmanager
def resumed() -> Iterator[None]:
    """Let the watch run for a while within `paused`."""
    _PAUSES.end()
    try:
        yield
    finally:
        _PAUSES.begin()


@contextmanager
def importing_kernels() -> Iterator[None]:
    """Stop the watch meanwhile, and from then on whenever numba compiles a kernel or reads its cache."""
    with paused():
        yield
        _listen()


@cache
def _listen() -> None:
    from numba.core import event

    class Compiling(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            _PAUSES.begin()

        def on_end(self, _: object) -> None:
            _PAUSES.end()

    event.register("numba:compiler_lock", Compiling())
