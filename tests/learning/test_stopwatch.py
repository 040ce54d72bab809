import time

from numba.core.compiler_lock import global_compiler_lock

from mlpsim.experiment.project import Project
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.what_if import is_instant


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
