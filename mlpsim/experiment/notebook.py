"""The project's earlier runs and its studies. Undo leaves these alone: they are findings, not edits."""

import zlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlpsim.data.problem import Problem
from mlpsim.experiment.history import History
from mlpsim.experiment.prediction.provenance import Provenance
from mlpsim.experiment.run import EXAMPLES_CHANGED, Change, Intervention, Run
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.studies.study import Plan, Study
from mlpsim.learning.state import State

MOST_RECORDS = 100
_CURVE_POINTS = 400
_MOST_WEIGHTS = 100_000  # in all unpinned records, so that a project stays small


def _as_trained(run: Run) -> tuple[Experiment, tuple[Change, ...]]:
    """Return the settings and changes, less those after the last example: they were for the next run."""
    late = [c for c in run.changes if (c.epoch, c.position) == run.place]
    experiment = run.experiment.updated({c.key: c.old for c in late}) if late else run.experiment
    return experiment, tuple(change for change in run.changes if change not in late)


def _split_checksum(problem: Problem) -> int:
    rows = np.concatenate([np.flatnonzero(problem.split == place) for place in (0, 1)])
    return zlib.crc32(rows.astype("<i8").tobytes())


@dataclass(frozen=True, eq=False)
class RunRecord:
    """A run that another has followed."""

    number: int
    experiment: Experiment
    history: History
    changes: tuple[Change, ...]
    interventions: tuple[Intervention, ...]
    examples: int  # in an epoch
    seconds: float
    state: State | None  # dropped from old ones; their settings train to the same run
    name: str = ""
    pinned: bool = False
    deleted: bool = False
    inherited: Provenance | None = None  # as in Run
    split_checksum: int | None = None

    @classmethod
    def of(cls, run: Run, number: int) -> "RunRecord":
        history, examples = run.history.thinned(_CURVE_POINTS), len(run.problem.train)
        experiment, changes = _as_trained(run)
        record = cls(
            number, experiment, history, changes, run.interventions, examples, run.seconds, run.state
        )
        return replace(record, inherited=run.inherited, split_checksum=_split_checksum(run.problem))

    @property
    def has_weights_set_by_hand(self) -> bool:
        """Whether its settings alone would not train to the same weights."""
        return not self.deleted and any(mark.text != EXAMPLES_CHANGED for mark in self.interventions)

    def learned_from(self, problem: Problem) -> bool:
        """Return whether it had these training and validation examples. The settings do not tell.

        The split of an imported network depends on the examples that it has seen.
        """
        return self.examples == len(problem.train) and self.split_checksum in (None, _split_checksum(problem))

    def is_of(self, run: Run) -> bool:
        """Return whether it is the record of this very run. A file does not keep the states' identity."""
        return self.state is run.state or (
            (self.seconds, self.history.epochs[-1]) == (run.seconds, run.state.epoch)
            and (self.experiment, self.changes, self.interventions) == (*_as_trained(run), run.interventions)
        )


@dataclass(frozen=True, eq=False)
class Notebook:
    records: tuple[RunRecord, ...] = ()
    studies: tuple[Study, ...] = ()

    @property
    def next_number(self) -> int:
        return max((record.number for record in self.records), default=0) + 1

    def with_run(self, run: Run, needs_weights: bool = False) -> "Notebook":
        """Enter a run. With `needs_weights`, pin it if it is too large to keep them otherwise."""
        is_worth_keeping = run.state.epoch or run.has_weights_set_by_hand
        if not is_worth_keeping or any(record.is_of(run) for record in self.records):
            return self
        is_large = sum(each.size for each in run.state.network.weights) > _MOST_WEIGHTS
        newest = replace(RunRecord.of(run, self.next_number), pinned=needs_weights and is_large)
        records, room, weights = [], MOST_RECORDS, 0
        for record in reversed((*self.records, newest)):
            if not record.pinned:
                room -= 1
                weights += sum(w.size for w in record.state.network.weights) if record.state else 0
            if record.pinned or room >= 0:
                keeps_weights = record.pinned or record.has_weights_set_by_hand or weights <= _MOST_WEIGHTS
                records.append(record if keeps_weights else replace(record, state=None))
        return replace(self, records=tuple(reversed(records)))

    def with_record(self, number: int, **changes: Any) -> "Notebook":
        records = (replace(each, **changes) if each.number == number else each for each in self.records)
        return replace(self, records=tuple(records))

    def study_of(self, plan: Plan) -> Study | None:
        """Return the study of this very plan. An equal plan may belong to another study or project."""
        return next((study for study in self.studies if study.plan is plan), None)

    def with_study(self, study: Study) -> "Notebook":
        """Return the notebook with the study in the place of its earlier version, or else at the end."""
        if self.study_of(study.plan) is None:
            return replace(self, studies=(*self.studies, study))
        return replace(self, studies=tuple(study if s.plan is study.plan else s for s in self.studies))

    def without_study(self, plan: Plan) -> "Notebook":
        return replace(self, studies=tuple(study for study in self.studies if study.plan is not plan))
