"""Slow work, such as reading data, off the window's thread."""

import queue
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

from mlpsim.data.dataset import Report
from mlpsim.errors import Cancelled, InputError

Result = TypeVar("Result")


class Task:
    def __init__(self, label: str, done: Callable[[Any], object], cancellable: bool) -> None:
        self.label, self.done, self.cancellable = label, done, cancellable
        self.failed: Callable[[InputError], object] | None = None
        self.gives_way = False  # to the next read
        self.fraction = 0.0
        self.cancelled = False
        self.future: Future[Any] = Future()

    def report(self, fraction: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.fraction = fraction


class Tasks:
    """A new read cancels the one before it. Writes take turns, and always finish."""

    def __init__(self) -> None:
        self._readers = ThreadPoolExecutor(4, "read")
        self._writer = ThreadPoolExecutor(1, "write")
        self._tasks: list[Task] = []
        self._errands: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._written: Future[Any] | None = None

    @property
    def current(self) -> Task | None:
        """The latest of those that have a label to show."""
        return next((task for task in reversed(self._tasks) if task.label), None)

    @property
    def reading(self) -> bool:
        return any(task.gives_way for task in self._tasks)

    @property
    def idle(self) -> bool:
        return not self._tasks

    def read(self, label: str, work: Callable[[Report], Result], done: Callable[[Result], object]) -> Task:
        self._cancel([task for task in self._tasks if task.gives_way])
        task = self.begin(label, work, done)
        task.gives_way = True
        return task

    def begin(self, label: str, work: Callable[[Report], Result], done: Callable[[Result], object]) -> Task:
        """Long work that the user can cancel, and that goes on beside any reads."""
        task = Task(label, done, cancellable=True)
        written = self._written

        def after_writes() -> Result:  # it may read what one of them writes
            wait([written] if written else [])
            return work(task.report)

        task.future = self._readers.submit(after_writes)
        self._tasks.append(task)
        return task

    def write(self, label: str, work: Callable[[], Result], done: Callable[[Result], object]) -> Task:
        task = Task(label, done, cancellable=False)
        task.future = self._written = self._writer.submit(work)
        self._tasks.append(task)
        return task

    def on_window_thread(self, command: Callable[[], Result], report: Report, fraction: float) -> Result:
        """For a task that needs Qt to draw. It waits, and can be cancelled meanwhile."""
        result: Future[Result] = Future()
        self._errands.put((command, result))
        while not wait([result], timeout=0.05).done:
            report(fraction)
        return result.result()

    def cancel(self) -> None:
        self._cancel([task for task in self._tasks if task.cancellable])

    def cancel_task(self, task: Task) -> None:
        """Cancel one task, unless it has ended."""
        self._cancel([each for each in self._tasks if each is task])

    def deliver(self, asking: bool = False) -> None:
        """Hands on one finished task's result, or raises what it raised. Call from the window's thread.

        While a dialog is `asking`, labeled tasks wait: they could replace or close what it asks about.
        """
        with suppress(queue.Empty):
            command, result = self._errands.get_nowait()
            try:
                result.set_result(command())
            except Exception as failure:  # for the task that asked
                result.set_exception(failure)
        for task in self._tasks:
            if task.future.done() and not (asking and task.label):
                self._tasks.remove(task)
                if task.failed and isinstance(error := task.future.exception(), InputError):
                    task.failed(error)
                else:
                    task.done(task.future.result())
                return

    def close(self) -> None:
        self.cancel()
        self._writer.shutdown()
        self._readers.shutdown(cancel_futures=True)

    def _cancel(self, tasks: list[Task]) -> None:
        for task in tasks:
            task.cancelled = True
            self._tasks.remove(task)
