"""Turns the rows of a study into runs, and keeps their prepared data within a memory budget."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import Report, check_size, no_report
from mlpsim.data.folds import fold_problem, folds_of
from mlpsim.data.problem import Problem, with_split
from mlpsim.errors import InputError
from mlpsim.experiment import restore_points
from mlpsim.experiment.outcome import check_learns
from mlpsim.experiment.run import Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.conditions import why_unused
from mlpsim.experiment.setup.new_run import changed_run
from mlpsim.experiment.studies.shared_test_set import check_sealed
from mlpsim.experiment.studies.study import Plan
from mlpsim.experiment.studies.varied_runs import run_and_reference

MOST_KEPT_BYTES = 2**28  # for the rows that stay prepared between their runs
MOST_RUNNING_BYTES = 2**31  # for the runs in hand, unless a single run needs more
_COPIES_WHILE_PREPARING = 3
_SMALL_FOLD = 30
OUT_OF_MEMORY = "The study does not fit in this computer's memory. Use smaller images or fewer examples."


class PreparedRow(NamedTuple):
    experiment: Experiment
    problem: Problem
    reference: Problem  # the same split of the study's own inputs, which decide what examples are identical
    folds: NDArray[np.int64] | None  # each example's fold, if the study has folds

    def problem_for(self, fold: int) -> Problem:
        """Return the problem that holds out this fold, or the whole problem in a study without folds."""
        if self.folds is None:
            return self.problem
        if self.reference.dataset is self.problem.dataset:
            return fold_problem(self.problem, self.experiment, self.folds, fold)
        unscaled = self.experiment.updated({"scale": "none"})  # only its split is needed
        split = fold_problem(self.reference, unscaled, self.folds, fold).split
        return with_split(self.problem, split, self.experiment)


class Rows:
    """Holds the rows of a plan. Making it checks each row in turn, and raises InputError for a bad one.

    Rows stay prepared as far as `MOST_KEPT_BYTES` allows. The others are prepared again for each run.
    """

    def __init__(self, plan: Plan, open_run: Run, report: Report = no_report) -> None:
        self._plan, self._base = plan, run_with_settings(open_run, plan.base)
        self._kept: dict[int, PreparedRow] = {}
        self._kept_bytes = self._largest_run_bytes = 0
        self._unused: dict[str, list[str | None]] = {key: [] for key, _ in plan.vary}
        self._smallest_fold = _SMALL_FOLD
        self._validation_sets: set[int] = set()  # a hash of each different one
        self._validated = True
        self._check_image_sizes()
        for row, settings in enumerate(plan.rows):
            report(row / len(plan.rows))
            try:
                self._check_row(row)
            except InputError as error:
                named = ", ".join(f"{key} {value}" for key, value in settings.items())
                raise InputError(f"With {named}: {error}" if named else str(error)) from error
            except MemoryError:
                raise InputError(OUT_OF_MEMORY) from None

    @property
    def most_runs_at_once(self) -> int:
        return max(1, MOST_RUNNING_BYTES // self._largest_run_bytes)

    def prepared(self, row: int, report: Report = no_report) -> PreparedRow:
        """Return the row's settings and data. Any thread may call this."""
        if row in self._kept:
            return self._kept[row]
        return self._with_folds(*run_and_reference(self._base, self._plan.rows[row], report))

    @property
    def notes(self) -> tuple[str, ...]:
        """The notes say what the user should know before trusting the study's figures."""
        notes = [str(reasons[0]) for reasons in self._unused.values() if all(reasons)]
        if self._smallest_fold < _SMALL_FOLD:
            notes.append(
                f"A fold has only {self._smallest_fold} examples. "
                f"Under {_SMALL_FOLD}, its score is mostly noise."
            )
        if not self._plan.folds and not self._validated:
            notes.append(
                "There are no validation examples, so these are training scores. Folds would hold some out."
            )
        if not self._plan.folds and len(self._validation_sets) > 1:
            notes.append("The rows are scored on different examples, which makes part of their differences.")
        return tuple(notes)

    def _check_image_sizes(self) -> None:
        """Refuse a size that is past the limit before any row's images are read."""
        dataset = self._base.problem.dataset
        if dataset.table or not dataset.image_size:
            return
        for text in dict(self._plan.vary).get("size", ()):
            size = self._plan.base.updated({"size": text}).size
            try:
                check_size(len(dataset), size[0] * size[1])
            except InputError as error:
                raise InputError(f"With size {text}: {error}") from error

    def _check_row(self, row: int) -> None:
        run, reference = run_and_reference(self._base, self._plan.rows[row])
        check_learns(run)
        check_sealed(self._base, run, list(self._plan.rows[row]))
        prepared, problem = self._with_folds(run, reference), run.problem
        for key, reasons in self._unused.items():
            reasons.append(why_unused(key, run))
        if prepared.folds is not None:
            self._smallest_fold = min(self._smallest_fold, int(np.bincount(prepared.folds + 1)[1:].min()))
        self._validation_sets.add(hash(problem.validation.rows.tobytes()))
        if row == 0:
            self._validated = len(problem.validation) > 0

        own_bytes = self._own_bytes(prepared)
        keeping = self._kept_bytes + own_bytes <= MOST_KEPT_BYTES
        if keeping:
            self._kept[row] = prepared
            self._kept_bytes += own_bytes
        run_bytes = restore_points.MOST_BYTES
        if self._plan.folds or not keeping:
            run_bytes += own_bytes + _COPIES_WHILE_PREPARING * _part_bytes(problem)
        self._largest_run_bytes = max(self._largest_run_bytes, run_bytes)

    def _with_folds(self, run: Run, reference: Problem) -> PreparedRow:
        reference = replace(reference, split=run.problem.split)
        folds = folds_of(reference, run.experiment, self._plan.folds) if self._plan.folds else None
        return PreparedRow(run.experiment, run.problem, reference, folds)

    def _own_bytes(self, row: PreparedRow) -> int:
        """Return the size of the arrays that the row does not share with the open data."""
        problem, shared = row.problem, self._base.problem
        size = 0 if row.folds is None else row.folds.nbytes
        if problem is not shared:
            size += _part_bytes(problem)
        datasets = {problem.dataset, row.reference.dataset}
        size += sum(each.inputs.nbytes for each in datasets if each.inputs is not shared.dataset.inputs)
        if problem.scaling.axes is not None and problem.scaling is not shared.scaling:
            size += problem.scaling.axes.nbytes
        return size


def row_run(plan: Plan, row: int, open_run: Run, report: Report = no_report) -> Run:
    """Return the row as a new run with the study's split. Defaults follow a varied method or target."""
    return run_and_reference(run_with_settings(open_run, plan.base, report), plan.rows[row], report)[0]


def run_with_settings(open_run: Run, settings: Experiment, report: Report = no_report) -> Run:
    """Return a run on the open data that has exactly these settings."""
    run = open_run
    for _ in range(2):  # other defaults follow a change of method or target, and are then put back
        run = changed_run(run, settings.differences(run.experiment), report)
    return run


def _part_bytes(problem: Problem) -> int:
    return sum(part.inputs.nbytes + part.targets.nbytes for part in problem.parts.values())
