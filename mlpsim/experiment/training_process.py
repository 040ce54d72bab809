"""Trains in a second process, for the methods that would otherwise keep waiting for the window.

Such a method makes thousands of short NumPy calls a second, and after each it needs Python's lock, which
drawing holds. The second process runs the same code, so a run is the same wherever a stretch of it trains.
"""

import copyreg
import dataclasses
import io
import os
import pickle
import subprocess
import threading
from collections import deque
from contextlib import suppress
from typing import IO, Any

from mlpsim.data.problem import Problem
from mlpsim.experiment.own_command import own_command
from mlpsim.experiment.run import TrainedStretch, train_here
from mlpsim.experiment.settings import Experiment
from mlpsim.learning.methods import METHODS
from mlpsim.learning.state import State
from mlpsim.learning.threads import one_thread

COMMAND = "training-process"
_MOST_DATA_BYTES = 256 * 2**20  # the process needs a copy
# Both sides keep the latest problems and states, and a request names those by their place.
_KEPT = 4  # enough for two runs side by side
_LENGTH_BYTES = 8
_PIPE_BYTES = 2**20  # on Linux; a smaller pipe would take a large state in many reads


class TrainingProcess:
    """This starts its process on first use. Until that is ready, or if it fails, the caller trains."""

    def __init__(self) -> None:
        self.is_ready = False
        self._process: subprocess.Popen[bytes] | None = None
        self._starter: threading.Thread | None = None
        self._kept: deque[object] = deque(maxlen=_KEPT)

    def train(self, state: State, problem: Problem, experiment: Experiment, steps: int) -> TrainedStretch:
        """Do what `train_here` does, in the process if the method gains by that. Call it from one thread."""
        if METHODS[experiment.method].trains_in_numpy and problem.dataset.inputs.nbytes <= _MOST_DATA_BYTES:
            if not self._starter:
                self._start(state, problem, experiment)
            elif self.is_ready and (stretch := self._ask(state, problem, experiment, steps)):
                return stretch
        return train_here(state, problem, experiment, steps)

    def close(self) -> None:
        """End the process. Nothing may be training."""
        if self._process:
            self._process.kill()
            if self._starter and self._starter.is_alive():
                self._starter.join()
            with suppress(OSError), self._process:  # which closes its pipes, and waits for it
                self.is_ready = False

    def _start(self, state: State, problem: Problem, experiment: Experiment) -> None:
        def warm_up() -> None:
            self.is_ready = self._ask(state, problem, experiment, 1) is not None

        self._starter = threading.Thread(target=warm_up, name="training process")
        with suppress(OSError):
            pipe, flags = subprocess.PIPE, getattr(subprocess, "CREATE_NO_WINDOW", 0)
            self._process = subprocess.Popen(
                own_command(COMMAND),
                env={**os.environ, "PYINSTALLER_RESET_ENVIRONMENT": "1"},  # so a bundle finds its libraries
                stdin=pipe,
                stdout=pipe,
                stderr=subprocess.DEVNULL,
                pipesize=_PIPE_BYTES,
                creationflags=flags,
            )
            self._starter.start()

    def _ask(
        self, state: State, problem: Problem, experiment: Experiment, steps: int
    ) -> TrainedStretch | None:
        """Return the process's answer, or None if it has ended.

        Any fault ends it, such as a function that was registered only here. A real one then recurs here.
        """
        assert self._process and self._process.stdin and self._process.stdout
        try:
            _send(self._process.stdin, (self._named(state), self._named(problem), experiment, steps))
            stretch: TrainedStretch = _receive(self._process.stdout)
        except Exception:
            self.is_ready = False
            self._process.kill()
            return None
        self._kept += (problem, stretch.state)
        return stretch

    def _named(self, value: object) -> object:
        """Return the value's place among those that the process has kept, or else the value."""
        return next((place for place, kept in enumerate(self._kept) if kept is value), value)


def serve(requests: IO[bytes], answers: IO[bytes]) -> None:
    """Answer the requests of a TrainingProcess until it closes the pipe."""
    kept: deque[Any] = deque(maxlen=_KEPT)
    with one_thread(), suppress(EOFError):
        while True:
            *named, experiment, steps = _receive(requests)
            state, problem = (kept[each] if isinstance(each, int) else each for each in named)
            stretch = train_here(state, problem, experiment, steps)
            _send(answers, stretch)
            kept += (problem, stretch.state)


class _PicklerWithoutMemos(pickle.Pickler):
    """This leaves out what `memo` keeps on an object for the views, whose names have a dot."""

    def reducer_override(self, value: Any) -> Any:
        if dataclasses.is_dataclass(type(value)) and hasattr(value, "__dict__"):
            own = {name: each for name, each in vars(value).copy().items() if "." not in name}
            return copyreg.__newobj__, (type(value),), own  # type: ignore[attr-defined]
        return NotImplemented


def _send(pipe: IO[bytes], message: object) -> None:
    pickled = io.BytesIO()
    _PicklerWithoutMemos(pickled, pickle.HIGHEST_PROTOCOL).dump(message)
    pipe.write(pickled.tell().to_bytes(_LENGTH_BYTES) + pickled.getvalue())
    pipe.flush()


def _receive(pipe: IO[bytes]) -> Any:
    """Read a whole message before unpickling it, since each read has to wait for Python's lock."""
    length = int.from_bytes(pipe.read(_LENGTH_BYTES))
    return pickle.loads(pipe.read(length))
