"""Carries out a study on several threads. Each run is exact, so their number changes nothing."""

import threading
import time
from collections.abc import Mapping
from concurrent.futures import Executor, Future, wait
from functools import cache

import numpy as np

from mlpsim.data.dataset import Report, no_report
from mlpsim.data.folds import fold_problem, folds_of
from mlpsim.errors import Cancelled, InputError
from mlpsim.experiment.conditions import why_unused
from mlpsim.experiment.outcome import check_learns
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup import changed_run
from mlpsim.experiment.studies.sealing import check_sealed, scored_alike, with_selection_set
from mlpsim.experiment.studies.study import Plan, Study, Trial
from mlpsim.learning.state import measure

_CURVE_POINTS = 120
_SMALL_FOLD = 30


def row_run(plan: Plan, row: int, open_run: Run, report: Report = no_report) -> Run:
    """The row's settings as a new run, on the open data. Defaults follow a varied method or target."""
    return _varied(_base_run(plan, open_run, report), plan.rows[row], report)


def _base_run(plan: Plan, open_run: Run, report: Report = no_report) -> Run:
    run = open_run
    for _ in range(2):  # other defaults follow a change of method or target, and are then put back
        run = changed_run(run, plan.base.differences(run.experiment), report)
    return run


def _varied(base: Run, settings: Mapping[str, str], report: Report = no_report) -> Run:
    """A split of four shares suits every method, so it stays, and with it the test set."""
    kept = {"split": base.experiment.split} if len(base.experiment.split) == 4 else {}
    run = changed_run(base, {**kept, **settings}, report)
    return Run.start(run.experiment, run.problem)


def _first_run(base: Run, settings: Mapping[str, str]) -> Run:
    run = _varied(base, settings)
    if "split" not in settings and len(run.experiment.split) > len(base.experiment.split):
        run = with_selection_set(base, run)
    check_learns(run)
    check_sealed(base, run, list(settings))
    return run


class Job:
    """Making it checks every row, and may read data. `study` may be read from any thread at any time.

    Hold `one_thread()` while it runs: that limit is the process's, and the runs would lift it for each other.
    """

    def __init__(self, study: Study, open_run: Run, report: Report = no_report) -> None:
        """It does the runs that `study` lacks."""
        plan = self._plan = study.plan
        base, self._firsts = _base_run(plan, open_run), []
        for row, settings in enumerate(plan.rows):
            report(row / len(plan.rows))
            try:
                self._firsts.append(_first_run(base, settings))
            except InputError as error:
                named = ", ".join(f"{key} {value}" for key, value in settings.items())
                raise InputError(f"With {named}: {error}" if named else str(error)) from error
        self._folds_of = cache(
            lambda row: folds_of(self._firsts[row].problem, self._firsts[row].experiment, plan.folds)
        )
        self._notes = self._cautions()
        self._order = {cell: place for place, cell in enumerate(plan.cells())}
        self._trials = {self._order[t.row, t.fold, t.seed]: t for t in study.trials}
        self._done_before = len(self._trials)
        self._futures: list[Future[None]] = []
        self._cancelled = threading.Event()
        self._began = time.monotonic()

    @property
    def study(self) -> Study:
        trials = dict(self._trials)
        return Study(self._plan, tuple(trials[place] for place in sorted(trials)), self._notes)

    @property
    def done_count(self) -> int:
        return len(self._trials)

    @property
    def running(self) -> bool:
        return not all(future.done() for future in self._futures)

    @property
    def seconds_left(self) -> float | None:
        fresh = self.done_count - self._done_before
        return (
            (time.monotonic() - self._began) / fresh * (len(self._order) - self.done_count) if fresh else None
        )

    def start(self, executor: Executor) -> None:
        self._began = time.monotonic()
        waiting = [cell for cell, place in self._order.items() if place not in self._trials]
        self._futures = [executor.submit(self._try, *cell) for cell in waiting]

    def cancel(self) -> None:
        """What has finished is kept."""
        self._cancelled.set()
        for future in self._futures:
            future.cancel()

    def finish(self, report: Report = no_report) -> Study:
        """Waits, and raises whatever a run raised."""
        try:
            while wait(self._futures, timeout=0.1).not_done and self.running:
                report(self.done_count / len(self._order))
        except BaseException:
            self.cancel()
            raise
        for future in self._futures:
            if not future.cancelled():
                future.result()
        return self.study

    def _cautions(self) -> tuple[str, ...]:
        notes = [
            reasons[0]
            for key, _ in self._plan.vary
            if all(reasons := [why_unused(key, run) or "" for run in self._firsts])
        ]
        if self._plan.folds:
            smallest = min(np.bincount(self._folds_of(row) + 1)[1:].min() for row in range(len(self._firsts)))
            if smallest < _SMALL_FOLD:
                notes.append(
                    f"A fold has only {smallest} examples. Under {_SMALL_FOLD}, its score is mostly noise."
                )
        elif not len(self._firsts[0].problem.validation):
            notes.append(
                "There are no validation examples, so these are training scores. Folds would hold some out."
            )
        if not self._plan.folds and not scored_alike(self._firsts):
            notes.append("The rows are scored on different examples, which makes part of their differences.")
        return tuple(notes)

    def _try(self, row: int, fold: int, seed: int) -> None:
        def watch(_: Run) -> None:
            if self._cancelled.is_set():
                raise Cancelled

        first = self._firsts[row]
        experiment, problem = first.experiment.updated({"seed": seed}), first.problem
        try:
            if self._plan.folds:
                problem = fold_problem(problem, experiment, self._folds_of(row), fold)
            run = Run.start(experiment, problem).finished(watch)
        except Cancelled:
            return
        except BaseException:
            self.cancel()
            raise
        with np.errstate(all="ignore"):
            scores = np.array(measure(run.final_network, run.problem))
            if self._plan.folds and (score := run.score("test")):
                scores[2:] = score.error, np.nan if score.accuracy is None else score.accuracy
        history = run.history.thinned(_CURVE_POINTS)
        self._trials[self._order[row, fold, seed]] = Trial(
            row, fold, seed, scores, history, run.stop_reason or "", run.seconds
        )
