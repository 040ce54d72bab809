"""Carries out a study on several threads. Each run is exact, so their number changes nothing."""

import os
import threading
import time
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait

import numpy as np

from mlpsim.data.dataset import Report, no_report
from mlpsim.errors import Cancelled, InputError
from mlpsim.experiment.class_scores.scores import CLASS_MEASURES, ClassScores, positive_class
from mlpsim.experiment.run import Run
from mlpsim.experiment.studies.jackknife import jackknife_deviations
from mlpsim.experiment.studies.rows import OUT_OF_MEMORY, Rows
from mlpsim.experiment.studies.study import MEASURE_NAMES, Study, Trial
from mlpsim.learning.state import measure

_CURVE_POINTS = 120
_SEEDS_BETWEEN_FOLDS = 1_000_000  # more than a study has runs, so no two runs of a row share a seed


def all_cores() -> ThreadPoolExecutor:
    """Return a pool with a thread for each core that this process may use."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return ThreadPoolExecutor(count or 1, "study")


def _seed_of_fold(seed: int, fold: int) -> int:
    """Give each fold its own first weights. One lucky start in all folds would pass for a better setting."""
    return (seed + fold * _SEEDS_BETWEEN_FOLDS) % 2**32


class Job:
    """A job does the runs that a study lacks. Making it checks every row, and may read data.

    `study` may be read from any thread at any time.
    Hold `one_thread()` while it runs: that limit is the process's, and the runs would lift it for each other.
    """

    def __init__(self, study: Study, open_run: Run, report: Report = no_report) -> None:
        plan = self.plan = study.plan
        self._rows = Rows(plan, open_run, report)
        usual = positive_class(open_run.problem)
        self._usual_positive = study.positive or (
            "" if usual is None else open_run.problem.coding.classes[usual]
        )
        self._notes = self._rows.notes
        self._memory_slots = threading.Semaphore(self._rows.most_runs_at_once)
        self._order = {cell: place for place, cell in enumerate(plan.cells())}
        self._trials = {self._order[t.row, t.fold, t.seed]: t for t in study.trials}
        self._done_before = len(self._trials)
        self._futures: list[Future[None]] = []
        self._cancelled = threading.Event()
        self._began = time.monotonic()

    @property
    def study(self) -> Study:
        trials = dict(self._trials)
        return Study(self.plan, tuple(trials[place] for place in sorted(trials)), self._notes)

    @property
    def done_count(self) -> int:
        return len(self._trials)

    @property
    def running(self) -> bool:
        return not all(future.done() for future in self._futures)

    @property
    def seconds_left(self) -> float | None:
        if self.done_count == self._done_before:
            return None
        seconds_per_run = (time.monotonic() - self._began) / (self.done_count - self._done_before)
        return seconds_per_run * (len(self._order) - self.done_count)

    def start(self, executor: Executor) -> None:
        self._began = time.monotonic()
        waiting = [cell for cell, place in self._order.items() if place not in self._trials]
        self._futures = [executor.submit(self._add_trial, *cell) for cell in waiting]

    def cancel(self) -> None:
        """Stop all runs. Those that have finished are kept."""
        self._cancelled.set()
        for future in self._futures:
            future.cancel()

    def finish(self, report: Report = no_report) -> Study:
        """Wait for the runs and return the study, or raise whatever a run raised."""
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

    def _add_trial(self, row: int, fold: int, seed: int) -> None:
        try:
            with self._memory_slots:
                self._trials[self._order[row, fold, seed]] = self._trial(row, fold, seed)
        except Cancelled:
            return
        except MemoryError:
            self.cancel()
            raise InputError(OUT_OF_MEMORY) from None
        except BaseException:
            self.cancel()
            raise

    def _stop_if_cancelled(self, _progress: object = None) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    def _trial(self, row: int, fold: int, seed: int) -> Trial:
        self._stop_if_cancelled()
        prepared = self._rows.prepared(row, self._stop_if_cancelled)
        experiment = prepared.experiment.updated({"seed": _seed_of_fold(seed, fold)})
        run = Run.start(experiment, prepared.problem_for(fold)).finished(self._stop_if_cancelled)
        deviations = np.zeros((0, len(MEASURE_NAMES)))
        with np.errstate(all="ignore"):
            scores = np.array(measure(run.final_network, run.problem))
            # The whole problem decides the positive class, so that all folds have the same one.
            positive = positive_class(prepared.problem, self.plan.positive or self._usual_positive)
            training = _class_scores(run, "train", positive)
            held_out = _class_scores(run, "validation" if prepared.folds is None else "test", positive)
            if prepared.folds is None:
                scored = run.problem.validation if len(run.problem.validation) else run.problem.train
                deviations = jackknife_deviations(
                    run, scored, prepared.reference.dataset, held_out or training
                )
            elif score := run.score("test"):
                scores[2:] = score.error, np.nan if score.accuracy is None else score.accuracy
            class_scores = np.array([_measures(training), _measures(held_out)]) if training else None
        name = "" if positive is None else run.problem.coding.classes[positive]
        history, reason = run.history.thinned(_CURVE_POINTS), run.stop_reason or ""
        return Trial(row, fold, seed, scores, history, reason, run.seconds, deviations, class_scores, name)


def _class_scores(run: Run, split: str, positive: int | None) -> ClassScores | None:
    """Return the kept weights' scores by class, or None without classes or without such examples."""
    part, coding = run.problem.parts[split], run.problem.coding
    if not (coding.classes and len(part)):
        return None
    return ClassScores(coding, part.truth, run.final_network.outputs(part.inputs), positive)


def _measures(scores: ClassScores | None) -> list[float]:
    return list(scores.measures.values()) if scores else [np.nan] * len(CLASS_MEASURES)
