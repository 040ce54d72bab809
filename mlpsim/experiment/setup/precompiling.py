"""Compiles every kernel ahead of its first use, so that no run has to wait for the compiler."""

import os
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from mlpsim.data.dataset import Dataset, Report, no_report
from mlpsim.experiment.own_command import own_command
from mlpsim.experiment.setup.new_run import run_on
from mlpsim.learning import cascade

# Each of these runs needs another kernel. A row has the number of inputs and the settings.
_RUNS: list[tuple[int, dict[str, Any]]] = [
    (100, {"hidden": 3}),
    (2, {"hidden": 3}),
    (100, {"hidden": 3, "noise": 0.1}),
    (2, {"hidden": 20}),
    (2, {"hidden": 3, "rule": "adam"}),
    (100, {"hidden": 3, "batch": 16}),
    (2, {"method": "cascade", "phase_epochs": 2, "epochs": 6}),
    (100, {"hidden": 1000, "batch": 16}),
]
_EXAMPLES = 32


def has_compiler() -> bool:
    """Return whether numba is installed."""
    return find_spec("numba") is not None


def compile_kernels(report: Report = no_report) -> None:
    """Compile each kernel that is not in the cache yet, by training a little with it."""
    for place, (inputs, settings) in enumerate(_RUNS):
        report(place / len(_RUNS))
        run_on(_random_examples(inputs), {"epochs": 1, **settings}).finished()
    if has_compiler():
        with suppress(OSError):  # the kernels could not be stored either
            _completion_mark().touch()
    report(1)


def compile_for_any_processor(folder: Path) -> None:
    """Fill `folder` with the kernels that an application bundle needs on any x86-64 processor."""
    from mlpsim.network.kernels import cache

    for processor in cache.PORTABLE_PROCESSORS:  # numba compiles for one processor in a process
        environment = {**os.environ, **cache.environment_for(processor), "NUMBA_CACHE_DIR": str(folder)}
        subprocess.run([sys.executable, "-m", "mlpsim", "compile"], env=environment, check=True)


def compile_in_background() -> subprocess.Popen[bytes] | None:
    """Begin to compile the missing kernels in a process of the lowest priority, which the caller may end.

    Return None if there is nothing to do. A thread would slow the window, and hold up a run that needs
    another kernel. This imports numba, so call it only once the first run's kernel is ready.
    """
    if not has_compiler() or getattr(sys, "frozen", False):  # a bundle brings its kernels
        return None
    if _completion_mark().exists():
        return None
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.IDLE_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
    command, nowhere = own_command("compile"), subprocess.DEVNULL
    process = subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, creationflags=flags)
    if sys.platform != "win32":
        os.setpriority(os.PRIO_PROCESS, process.pid, 19)
    return process


def _completion_mark() -> Path:
    """Return the empty file that says that the cache holds all of this version's kernels."""
    from mlpsim.network.kernels import cache

    return cache.cache_folder() / cache.file_name("all", Path(cascade.__file__).parent, "")


def _random_examples(inputs: int) -> Dataset:
    random = np.random.default_rng(0)
    values, labels = random.random((_EXAMPLES, inputs), np.float32), random.choice(["a", "b"], _EXAMPLES)
    names, columns = [str(row) for row in range(_EXAMPLES)], [f"x{place}" for place in range(inputs)]
    return Dataset("random", values, names, {"class": labels}, columns, synthetic=True)
