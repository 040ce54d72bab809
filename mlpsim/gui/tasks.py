"""Slow work, such as reading data, off the window's thread. All background work but training is a task."""

import queue
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

from mlpsim.data.dataset import Report
from mlpsim.errors import Cancelled, InputError

Result = TypeVar("Result")

# Of the tasks that share a key, the latest wins.
READ = "read"  # replacing the open data or project
DRAG = "drag"  # rewinding, and training again under a slider


class Task:
    """One piece of work. The status line shows its label and progress, if it has a label."""

    def __init__(self, label: str, done: Callable[[Any], object], cancellable: bool, key: str = "") -> None:
        self.label, self.done, self.cancellable, self.key = label, done, cancellable, key
        self.failed: Callable[[InputError], object] | None = None
        self.fraction = 0.0
        self.cancelled = False
        self.future: Future[Any] = Future()

    def report(self, fraction: float) -> None:
        """Record the progress of the work, or raise Cancelled inside it."""
        if self.cancelled:
            raise Cancelled
        self.fraction = fraction


class Tasks:
    """Starts tasks, and hands their results to `done` on the window's thread."""

    def __init__(self) -> None:
        self._workers = ThreadPoolExecutor(6, "task")
        self._writer = ThreadPoolExecutor(1, "write")
        self._tasks: list[Task] = []
        self._waiting: dict[str, tuple[Callable[[Report], Any], Callable[[Any], object]]] = {}  # by key
        self._calls: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._last_write: Future[Any] | None = None

    @property
    def current(self) -> Task | None:
        """The latest of the tasks that have a label to show."""
        return next((task for task in reversed(self._tasks) if task.label), None)

    @property
    def keeps_user_waiting(self) -> bool:
        """Whether something that the user asked for is not yet on show."""
        return self.current is not None or self.is_busy(DRAG)

    @property
    def reading(self) -> bool:
        return self.is_busy(READ)

    @property
    def idle(self) -> bool:
        return not self._tasks

    def is_busy(self, key: str) -> bool:
        return any(task.key == key for task in self._tasks)

    def read(self, label: str, work: Callable[[Report], Result], done: Callable[[Result], object]) -> Task:
        """Begin work that replaces the open data or project, and cancel the last such work."""
        return self.begin(label, work, done, READ)

    def begin(
        self, label: str, work: Callable[[Report], Result], done: Callable[[Result], object], key: str = ""
    ) -> Task:
        """Begin work that the user can cancel. With a `key`, it cancels the last task that has the key."""
        if key:
            self.cancel_key(key)
        task, last_write = Task(label, done, cancellable=True, key=key), self._last_write

        def after_writes() -> Result:  # it may read what one of them writes
            wait([last_write] if last_write else [])
            return work(task.report)

        task.future = self._workers.submit(after_writes)
        self._tasks.append(task)
        return task

    def follow(self, key: str, work: Callable[[Report], Result], done: Callable[[Result], object]) -> None:
        """Begin work that is asked for again and again, as during a drag.

        The task in progress may finish, or the drag would show nothing. Only the latest request waits for it.
        """
        if self.is_busy(key):
            self._waiting[key] = work, done
            return
        task = Task("", done, cancellable=False, key=key)
        task.future = self._workers.submit(work, task.report)
        self._tasks.append(task)

    def write(self, label: str, work: Callable[[], Result], done: Callable[[Result], object]) -> Task:
        """Write a file. Writes take turns, and always finish."""
        task = Task(label, done, cancellable=False)
        task.future = self._last_write = self._writer.submit(work)
        self._tasks.append(task)
        return task

    def on_window_thread(self, command: Callable[[], Result], report: Report, fraction: float) -> Result:
        """Call `command` for a task that needs Qt to draw. The task waits, and can be cancelled meanwhile."""
        result: Future[Result] = Future()
        self._calls.put((command, result))
        while not wait([result], timeout=0.05).done:
            report(fraction)
        return result.result()

    def cancel(self) -> None:
        """Cancel all that the user may cancel."""
        self._cancel([task for task in self._tasks if task.cancellable])

    def cancel_key(self, key: str) -> None:
        self._waiting.pop(key, None)
        self._cancel([task for task in self._tasks if task.key == key])

    def cancel_task(self, task: Task) -> None:
        """Cancel one task, unless it has ended."""
        self._cancel([each for each in self._tasks if each is task])

    def deliver(self, asking: bool = False) -> None:
        """Hand on one finished task's result, or raise what it raised. Call this on the window's thread.

        While a dialog is `asking`, labeled tasks wait: they could replace or close what it asks about.
        """
        with suppress(queue.Empty):
            command, result = self._calls.get_nowait()
            try:
                result.set_result(command())
            except Exception as failure:  # for the task that asked
                result.set_exception(failure)
        for task in self._tasks:
            if task.future.done() and not (asking and task.label):
                self._tasks.remove(task)
                if task.key in self._waiting:
                    self.follow(task.key, *self._waiting.pop(task.key))
                if task.failed and isinstance(error := task.future.exception(), InputError):
                    task.failed(error)
                else:
                    task.done(task.future.result())
                return

    def close(self) -> None:
        self._cancel([task for task in self._tasks if task.cancellable or task.key])
        self._writer.shutdown()
        self._workers.shutdown(cancel_futures=True)

    def _cancel(self, tasks: list[Task]) -> None:
        for task in tasks:
            task.cancelled = True
            self._tasks.remove(task)
