"""Work that follows a hand: only the latest wish counts."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from mlpsim.errors import Cancelled

Result = TypeVar("Result")
Check = Callable[[object], None]  # raises Cancelled once the work is no longer wanted


class Latest:
    """One piece runs and at most one waits. The one that runs may finish, or a drag would show nothing."""

    def __init__(self, name: str) -> None:
        self._thread = ThreadPoolExecutor(1, name)
        self._running: tuple[Future[Any], Callable[[Any], object], list[bool]] | None = None
        self._waiting: tuple[Callable[[Check], Any], Callable[[Any], object]] | None = None

    @property
    def busy(self) -> bool:
        return self._running is not None

    def want(self, work: Callable[[Check], Result], done: Callable[[Result], object]) -> None:
        self._waiting = work, done
        self._begin()

    def deliver(self) -> None:
        """Call from the window's thread."""
        if self._running and self._running[0].done():
            (future, done, dropped), self._running = self._running, None
            self._begin()
            if not dropped:
                done(future.result())

    def drop(self) -> None:
        self._waiting = None
        if self._running:
            self._running[2].append(True)

    def close(self) -> None:
        self.drop()
        self._thread.shutdown()

    def _begin(self) -> None:
        if self._waiting and not self._running:
            (work, done), self._waiting = self._waiting, None
            dropped: list[bool] = []

            def check(_: object) -> None:
                if dropped:
                    raise Cancelled

            self._running = self._thread.submit(work, check), done, dropped
