"""The thread that trains, in short chunks, at the pace the user set."""

import subprocess
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from mlpsim.experiment import pace
from mlpsim.experiment.run import Run, train_here
from mlpsim.experiment.setup import precompiling
from mlpsim.experiment.side_by_side.lockstep import Lockstep
from mlpsim.experiment.training_process import TrainingProcess
from mlpsim.experiment.workspace import Workspace

CHUNK_SECONDS = 0.02
_PROCESS_CHUNK_SECONDS = 0.026  # the second process rests between chunks, so they last nearly a frame
_NAP_SECONDS = 0.01
_COMPILING_SECONDS = 0.7
_FIRST_PAINT_SECONDS = 0.3  # loading numba any sooner would hold up the window


@dataclass
class _Order:
    """A request to train from `base` until the runs stop, or for `steps` more examples."""

    base: Lockstep  # the workspace's runs, as far as the trainer knows
    latest: Lockstep  # how far the thread has taken them
    steps: int | None  # counted from `base`
    until: Callable[[Run], bool] | None = None  # asked after every epoch
    side: int = 0  # the run that `until` is asked about
    finished: bool = False
    credit: float = 1  # examples that the pace allows and that are not yet presented
    credited: float | None = None  # when

    @property
    def steps_left(self) -> int | None:
        return None if self.steps is None else self.steps - (self.latest.presented - self.base.presented)

    def is_fulfilled_by(self, advanced: Lockstep) -> bool:
        if self.until:
            run = advanced.runs[self.side]
            return bool(run.stop_reason) or self.until(run)
        is_last_step = self.steps is not None and advanced.presented - self.base.presented >= self.steps
        return is_last_step or not advanced.going


class Trainer:
    """Trains on a thread of its own, which touches neither Qt nor the workspace.

    The thread goes on from its own last result. The window's thread calls every public method, and with
    `commit` puts that result into the workspace.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.speed = pace.USUAL
        self.compiles_ahead = False  # whether the other kernels are compiled once the first is ready
        self.process: TrainingProcess | None = None  # which trains the methods that would wait for drawing
        self._compiler: subprocess.Popen[bytes] | None = None
        self._warm = False
        self._trying_since: float | None = None  # a kind of run whose kernel may not be compiled yet
        self.failure: Exception | None = None
        self._workspace = workspace
        self._wake = threading.Condition()
        self._order: _Order | None = None
        self._closed = False
        self._cost: tuple[object, float] = (None, 1.0)  # for a kind of run, the examples that fit in a chunk
        self._thread = threading.Thread(target=self._serve, args=[workspace.run], name="trainer")

    @property
    def running(self) -> bool:
        return self._order is not None

    @property
    def compiling(self) -> bool:
        """Whether a kernel is being compiled. Loading one from the cache is over too soon to count."""
        since = self._trying_since
        return since is not None and time.monotonic() - since > _COMPILING_SECONDS

    @property
    def ready(self) -> bool:
        return self._warm and not self.compiling

    def start(self) -> None:
        self._thread.start()

    def train(self, steps: int | None = None, until: Callable[[Run], bool] | None = None) -> None:
        """Train until the run stops or `until` holds, or for `steps` examples after those still due."""
        with self._wake:
            self.commit()
            if steps and self._order:
                steps += self._order.steps or 0
            runs = self._workspace.lockstep
            self._order = _Order(runs, runs, steps, until, self._workspace.project.open_side)
            self._wake.notify()

    def commit(self) -> None:
        """Put the training done so far into the workspace. If the run was edited, go on from the edit."""
        with self._wake:
            order, workspace = self._order, self._workspace
            if order is None:
                return
            if workspace.commit_runs(order.base.runs, order.latest.runs):
                order.steps, order.base = order.steps_left, order.latest
                if order.finished:
                    self._order = None
            elif workspace.project.is_rewound:  # going on would branch off unasked
                self._order = None
            else:
                runs, side = workspace.lockstep, workspace.project.open_side
                self._order = replace(order, base=runs, latest=runs, side=side, finished=False)
                self._wake.notify()

    def pause(self) -> None:
        """Keep what has been trained so far, and stop. Once this returns, the run does not move."""
        with self._wake:
            self.commit()
            self._order = None

    def close(self) -> None:
        with self._wake:
            self._order, self._closed = None, True
            self._wake.notify()
        if self._thread.is_alive():
            self._thread.join()
        if self.process:
            self.process.close()
        if self._compiler:
            self._compiler.terminate()
            self._compiler.wait()

    def _serve(self, first_run: Run) -> None:
        def is_wanted() -> bool:
            return self._closed or (self._order is not None and not self._order.finished)

        with self._wake:
            self._wake.wait_for(is_wanted, _FIRST_PAINT_SECONDS)
        while not self._closed:
            try:
                self._warm_up(first_run)
                with self._wake:
                    self._wake.wait_for(is_wanted)
                    order = self._order
                if order:
                    self._train_chunk(order)
            except Exception as error:
                self.failure, self._order, self._warm, self._trying_since = error, None, True, None

    def _warm_up(self, run: Run) -> None:
        """Load or compile the kernel before the user first needs it."""
        if not self._warm:
            self._trying_since = time.monotonic()
            run.advanced(1)
            self._warm, self._trying_since = True, None
            if self.compiles_ahead:
                self._compiler = precompiling.compile_in_background()

    def _train_chunk(self, order: _Order) -> None:
        with self._wake:
            runs, asked = order.latest, replace(order)  # `commit` moves the order's base meanwhile
        steps = self._steps_due(order, runs, asked.steps_left)
        if not steps and runs.going:
            time.sleep(_NAP_SECONDS)
            return
        began = time.perf_counter()
        self._trying_since = time.monotonic() if self._cost[0] != _kind_of(runs) else None
        advanced = runs.advanced(steps, self.process.train if self.process else train_here)
        self._trying_since = None
        # When the run that was behind stops, the count leaps to the other one, which is no work done.
        done = min(advanced.presented - runs.presented, steps + runs.epoch_steps)
        self._learn_cost(runs, done, time.perf_counter() - began)
        finished = asked.is_fulfilled_by(advanced)
        with self._wake:
            order.latest, order.finished = advanced, finished
            order.credit -= done

    def _steps_due(self, order: _Order, runs: Lockstep, steps_left: int | None) -> int:
        """Return how many examples to present now, which the pace and the length of a chunk decide."""
        kind, fitting = self._cost
        most = int(fitting) if kind == _kind_of(runs) else 1
        if order.until:
            return runs.epoch_steps - runs.position
        if steps_left is not None:
            return min(steps_left, most)
        examples, position, rate = runs.epoch_steps, runs.position, runs.steps_per_second(self.speed)
        # Whole epochs where they pass quickly, so that the pictures agree with the scores.
        unit = examples if rate >= 2 * examples and rate > pace.FOLLOWED_EXAMPLES else 1
        now = time.perf_counter()
        earned = rate * (now - order.credited) if order.credited and now > order.credited else 0
        order.credit, order.credited = min(order.credit + earned, rate / 4 + unit, 1e12), now
        if order.credit < unit - position % unit:
            return 0
        steps = int(min(order.credit, most))
        return max(steps - (position + steps) % unit, 0) or steps

    def _learn_cost(self, runs: Lockstep, done: int, seconds: float) -> None:
        kind, fitting = self._cost
        if kind != _kind_of(runs):
            fitting = 1
        wanted = CHUNK_SECONDS
        if self.process and any(run.method.trains_in_numpy for run in runs.going):
            wanted = _PROCESS_CHUNK_SECONDS
        measured = done * wanted / max(seconds, 1e-6)
        fitting = measured if seconds > wanted else max(fitting, min(measured, 16 * done))
        self._cost = _kind_of(runs), max(fitting, 1)


def _kind_of(runs: Lockstep) -> object:
    """Return all that the cost of a step depends on."""
    return [_kind_of_run(run) for run in runs.going]


def _kind_of_run(run: Run) -> object:
    settings, sizes = run.experiment, run.restore_points[0].state.network.sizes
    return (
        settings.method,
        settings.rule,
        settings.batch,
        settings.momentum_form,
        settings.class_weights,
        any((settings.dropout, settings.l1, settings.l2, settings.decay, settings.noise, settings.shift)),
        settings.activations,
        sizes,
        len(run.problem.train),
    )
