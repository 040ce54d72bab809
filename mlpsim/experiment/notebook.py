"""The project's earlier runs and its studies. Undo leaves these alone: they are findings, not edits."""

from dataclasses import dataclass, replace

from mlpsim.experiment.experiment import Experiment
from mlpsim.experiment.history import History
from mlpsim.experiment.run import Change, Mark, Run
from mlpsim.experiment.studies.study import Study
from mlpsim.learning.state import State

MOST_RECORDS = 100
_CURVE_POINTS = 400
_MOST_WEIGHTS = 100_000  # in all unpinned records, so that a project stays small


@dataclass(frozen=True, eq=False)
class Record:
    """A run that another has followed."""

    number: int
    experiment: Experiment
    history: History
    changes: tuple[Change, ...]
    marks: tuple[Mark, ...]
    examples: int  # in an epoch
    seconds: float
    state: State | None  # dropped from old ones; their settings train to the same run
    name: str = ""
    pinned: bool = False
    deleted: bool = False

    @classmethod
    def of(cls, run: Run, number: int) -> "Record":
        history, examples = run.history.thinned(_CURVE_POINTS), len(run.problem.train)
        return cls(number, run.experiment, history, run.changes, run.marks, examples, run.seconds, run.state)


@dataclass(frozen=True, eq=False)
class Notebook:
    records: tuple[Record, ...] = ()
    studies: tuple[Study, ...] = ()

    @property
    def next_number(self) -> int:
        return max((record.number for record in self.records), default=0) + 1

    def with_run(self, run: Run) -> "Notebook":
        if not run.state.epoch or any(record.state is run.state for record in self.records):
            return self
        records, room, weights = [], MOST_RECORDS, 0
        for record in reversed((*self.records, Record.of(run, self.next_number))):
            if not record.pinned:
                room -= 1
                weights += sum(w.size for w in record.state.network.weights) if record.state else 0
            if record.pinned or room >= 0:
                records.append(
                    record if record.pinned or weights <= _MOST_WEIGHTS else replace(record, state=None)
                )
        return replace(self, records=tuple(reversed(records)))
