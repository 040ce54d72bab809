"""A run is the same whether the window's thread or its second process trains it."""

import time
from contextlib import closing

import numpy as np
import pytest

from mlpsim.experiment import training_process
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.training_process import TrainingProcess
from mlpsim.memo import memo

RUNS = [
    {"source": "moons", "method": "anneal", "trials": 5, "epochs": 8, "backprop_after": 6},
    {"source": "needles", "method": "c2fs", "round_epochs": 3, "epochs": 8},
    {"source": "moons", "method": "boosting", "members": 2, "epochs": 4},
]


@memo
def kept_by_a_view(value):
    return lambda: "which cannot be pickled"


def ready(process, run):
    run.advanced(1, process.train)
    deadline = time.monotonic() + 180
    while not process.is_ready:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def assert_same(run, other):
    assert run.place == other.place
    np.testing.assert_equal(run.history.scores, other.history.scores)
    np.testing.assert_equal(run.final_network.weights, other.final_network.weights)


@pytest.mark.slow
def test_runs_in_turns_end_as_they_do_here(monkeypatch):
    firsts = [new_run(settings) for settings in RUNS]
    with closing(TrainingProcess()) as process:
        ready(process, firsts[0])
        monkeypatch.setattr(training_process, "train_here", lambda *_: pytest.fail("It trained here."))
        for runs in (firsts, firsts[1:], firsts[:1]):  # three are more than it keeps
            expected = [run.finished() for run in runs]
            while not all(run.stop_reason for run in runs):
                kept_by_a_view(runs[0].state), kept_by_a_view(runs[0].problem)
                runs = [run.advanced(len(run.problem.train), process.train) for run in runs]
            for run, end in zip(runs, expected, strict=True):
                assert_same(run, end)
                assert run.seconds > 0


@pytest.mark.slow
def test_training_goes_on_here_when_the_process_ends():
    run = new_run(RUNS[0])
    with closing(TrainingProcess()) as process:
        ready(process, run)
        process._process.kill()
        assert_same(run.advanced(10**6, process.train), run.finished())
        assert not process.is_ready


def test_a_compiled_method_starts_no_process():
    process = TrainingProcess()
    assert new_run({"source": "xor"}).advanced(4, process.train).state.epoch == 1
    assert process._process is None
