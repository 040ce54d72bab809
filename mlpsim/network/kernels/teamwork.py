"""Lets several threads run one kernel together.

The work comes in phases, each of which is a fixed list of independent tasks. Every thread goes through the
same phases, does the tasks that it is the first to claim, and waits until the rest are done. So the results
do not depend on the number of threads, and no phase waits for a thread that has not begun. numba's own
`parallel=True` aborts when it is called from two threads (numba #9327), as a study would.
"""

import ctypes
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numpy.typing import NDArray

from mlpsim.network.kernels.jit import inlined
from mlpsim.network.kernels.lanes import instruction

_SPACING = 8  # between counters, so that each has a cache line to itself


class Teammate(NamedTuple):
    """This is one thread's place in the team."""

    number: int
    team_size: int
    # First the tasks that are done, and then for each task the last phase in which it was claimed.
    counters: NDArray[np.int64]
    yield_address: int  # of the system's function that lets another thread run


def _atomic(operation: str) -> Any:
    def emit(builder: Any, data: Any, place: Any, value: Any) -> Any:
        return builder.atomic_rmw(operation, builder.gep(data, [place]), value, "acq_rel")

    return instruction(types.int64, emit, None, types.int64, types.int64)


def _emit_read(builder: Any, data: Any, place: Any) -> Any:
    return builder.load_atomic(builder.gep(data, [place]), "acquire", 8)


def _emit_call(builder: Any, address: Any) -> Any:
    return builder.call(builder.inttoptr(address, ir.FunctionType(ir.IntType(32), []).as_pointer()), [])


_add, _raise_to = _atomic("add"), _atomic("max")  # each returns the value before
_read = instruction(types.int64, _emit_read, None, types.int64)
_call = instruction(types.int32, _emit_call, types.int64)


@inlined
def task_in_turn(me: Teammate, turn: int, tasks: int) -> int:
    """Return the task to try in this turn. A thread always begins with the same ones, which it has cached."""
    return (me.number * tasks // me.team_size + turn) % tasks


@inlined
def claim(me: Teammate, task: int, phase: int) -> bool:
    """Return whether this thread is to do the task. A phase is named by the number of tasks up to its end."""
    place = (task + 1) * _SPACING
    return bool(_read(me.counters, place) < phase and _raise_to(me.counters, place, phase) < phase)


@inlined
def end_phase(me: Teammate, tasks_done: int, phase: int) -> None:
    """Report this thread's tasks, and wait until all tasks of the phase are done."""
    _add(me.counters, 0, tasks_done)
    while _read(me.counters, 0) < phase:
        _call(me.yield_address)


if sys.platform == "win32":
    _YIELD = ctypes.windll.kernel32.SwitchToThread
else:
    _YIELD = ctypes.CDLL(None).sched_yield
_YIELD_ADDRESS = ctypes.cast(_YIELD, ctypes.c_void_p).value or 0
_leaders: set[threading.Thread] = set()  # the threads that are in `work_together`


def cores() -> int:
    """Return how many cores may be used, which the environment variable NUMBA_NUM_THREADS can limit."""
    return int(numba.config.NUMBA_NUM_THREADS)


def work_together(work: Callable[[Teammate], None], most_tasks: int, most_threads: int) -> None:
    """Call `work` in this thread and in helpers. Runs that train at the same time share the cores."""
    _leaders.add(threading.current_thread())
    try:
        size = max(min(cores() // len(_leaders), most_threads), 1)
        counters = np.zeros((most_tasks + 1) * _SPACING, np.int64)
        me, *others = (Teammate(number, size, counters, _YIELD_ADDRESS) for number in range(size))
        with ThreadPoolExecutor(size, "kernel") as pool:
            helpers = [pool.submit(work, other) for other in others]
            work(me)
        for helper in helpers:
            helper.result()  # which raises what the helper raised
    finally:
        _leaders.discard(threading.current_thread())
