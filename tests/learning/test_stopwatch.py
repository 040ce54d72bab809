import time

from numba.core.compiler_lock import global_compiler_lock

from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.what_if import is_instant
from mlpsim.learning import compiled
from mlpsim.learning.stopwatch import TimeTaken


def test_a_runs_seconds_leave_out_compiling(monkeypatch):
    run = new_run({"source": "xor"}).advanced(4)
    usual, compiling = run.method.advance, []

    def advance(*given):
        with global_compiler_lock, global_compiler_lock:  # as when one kernel calls another
            compiling.append(100)
        return usual(*given)

    monkeypatch.setattr(time, "thread_time", lambda: sum(compiling))
    monkeypatch.setattr("mlpsim.learning.stopwatch._PAUSES.total", 0)
    monkeypatch.setattr("mlpsim.learning.stopwatch._TICK_SECONDS", 0)
    monkeypatch.setattr(run.method, "advance", advance)
    assert run.advanced(4).seconds == run.seconds


def test_a_run_between_two_ticks_of_windows_processor_clock_has_taken_time(monkeypatch):
    monkeypatch.setattr(time, "thread_time", lambda: 5.0)
    monkeypatch.setattr("mlpsim.learning.stopwatch._TICK_SECONDS", 1 / 64)
    run = new_run({"source": "xor", "epochs": 2}).advanced(8)
    assert 0 < run.seconds <= 1 / 64
    assert is_instant(Project(run))


def test_on_windows_a_slow_runs_waits_for_the_window_do_not_add_up(monkeypatch):
    monkeypatch.setattr("mlpsim.learning.stopwatch._TICK_SECONDS", 1 / 64)
    seconds = 0
    for _ in range(600):
        seconds = TimeTaken(processor=0, elapsed=0.001).added_to(seconds)
    assert seconds == 1 / 64
    assert TimeTaken(processor=1 / 64, elapsed=0.001).added_to(seconds) == 2 / 64


def test_a_run_in_many_slow_stretches_counts_only_its_kernels_time(monkeypatch):
    """The window trains XOR an epoch at a time, and a slider must still find it quick to train again."""
    run = new_run({"source": "xor", "epochs": 5})
    usual, preparing = compiled.kernel_settings, []

    def kernel_settings(*given):
        preparing.append(1)
        return usual(*given)

    monkeypatch.setattr(time, "thread_time", lambda: sum(preparing))
    monkeypatch.setattr("mlpsim.learning.stopwatch._PAUSES.total", 0)
    monkeypatch.setattr("mlpsim.learning.stopwatch._TICK_SECONDS", 0)
    monkeypatch.setattr(compiled, "kernel_settings", kernel_settings)
    while not run.stop_reason:
        run = run.advanced(4)
    assert (len(preparing), run.seconds) == (5, 0)
