"""Defines a study's plan, its trials, and the scores that they add up to."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.class_scores.scores import CLASS_MEASURES
from mlpsim.experiment.history import History
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.setup.new_run import PATH_KEYS
from mlpsim.learning.state import Scores

MOST_RUNS = 20_000
# What a study can compare, with each one's name in words. A trial's deviations have a column for each.
MEASURE_NAMES = {"error": "error", "accuracy": "accuracy", **CLASS_MEASURES}
# These change what the outputs aim at, so that squared errors cannot be compared.
_RECODING = {"method", "targets", "output_activation", "output_per_class", "target", "versus"}


@dataclass(frozen=True)
class Plan:
    base: Experiment
    vary: tuple[tuple[str, tuple[str, ...]], ...] = ()  # each setting, with its values as text
    folds: int = 0  # 0 scores on the validation set
    seeds: int = 1
    positive: str = ""  # the class that precision and recall are about; empty leaves that to the data

    @classmethod
    def of(
        cls,
        base: Experiment,
        vary: Mapping[str, Sequence[Any]],
        folds: int = 0,
        seeds: int = 1,
        positive: str = "",
    ) -> "Plan":
        """Return the plan, or raise InputError if it cannot be carried out."""
        texts = []
        for key, values in vary.items():
            if key not in base.controls():
                raise unknown_name("setting", key, base.controls())
            if isinstance(values, str):
                raise InputError(f"Give {key} a list of values, such as [1, 2, 3].")
            if key == "seed":
                raise InputError("'seed' cannot be varied. Ask for more seeds instead.")
            if key in PATH_KEYS:
                raise InputError(f"'{key}' cannot be varied.")
            distinct = tuple(dict.fromkeys(base.updated({key: value}).text(key) for value in values))
            if not distinct:
                raise InputError(f"Give {key} some values to try.")
            texts.append((key, distinct))
        if folds < 0 or folds == 1 or seeds < 1:
            raise InputError("A study needs at least one seed, and cross-validation at least two folds.")
        count = math.prod(len(values) for _, values in texts) * max(folds, 1) * seeds
        if count > MOST_RUNS:
            raise InputError(
                f"That is {count:,} runs, and the limit is {MOST_RUNS:,}. Try fewer values or seeds."
            )
        return cls(base, tuple(texts), folds, seeds, positive)

    @cached_property
    def rows(self) -> list[dict[str, str]]:
        """A row is one combination of the varied settings. The last setting changes fastest."""
        keys = [key for key, _ in self.vary]
        return [dict(zip(keys, each, strict=True)) for each in itertools.product(*(v for _, v in self.vary))]

    def row_name(self, row: int) -> str:
        named = (f"{key.replace('_', ' ')} {text}" for key, text in self.rows[row].items())
        return ", ".join(named) or "as set"

    def cells(self) -> Iterator[tuple[int, int, int]]:
        """Yield the row, fold and seed of each run, in an order that fills all rows evenly."""
        ranges = range(self.seeds), range(max(self.folds, 1)), range(len(self.rows))
        for repeat, fold, row in itertools.product(*ranges):
            yield row, fold, (self.base.seed + repeat) % 2**32

    @property
    def run_count(self) -> int:
        return len(self.rows) * max(self.folds, 1) * self.seeds

    def describe(self) -> str:
        parts = [" × ".join(self.base.controls()[key].label for key, _ in self.vary)]
        group = None if "group_by" in dict(self.vary) else self.base.group_by
        if self.folds:
            parts.append(f"{self.folds} folds by {group}" if group else f"{self.folds} folds")
        if self.seeds > 1:
            parts.append(f"{self.seeds} seeds")
        name = ", ".join(filter(None, parts)) or "One run"
        return f"{name}, split by {group}" if group and not self.folds else name


@dataclass(frozen=True, eq=False)
class Trial:
    """The result of one run of a study."""

    row: int
    fold: int
    seed: int
    scores: NDArray[np.float64]  # of the kept weights, as in Scores; "validation" is the fold if there is one
    history: History  # thinned; within a fold, its validation curve is that of the early-stopping examples
    stop_reason: str
    seconds: float
    # See jackknife.py. It is empty with folds, and None in a study that was saved by mlpsim 0.1.
    deviations: NDArray[np.float64] | None = None
    # A row of CLASS_MEASURES for the training examples, and one for the held-out ones. It is None for a
    # regression, and in a study that was saved by mlpsim 0.1.
    class_scores: NDArray[np.float64] | None = None
    positive: str = ""  # the class that those are about, if there are two

    def score(self, measure: str, held_out: bool) -> float:
        """Return one of MEASURE_NAMES on the training or the held-out examples, or NaN if it has none."""
        if measure not in CLASS_MEASURES:
            return float(
                self.scores[Scores._fields.index(f"{'validation' if held_out else 'train'}_{measure}")]
            )
        if self.class_scores is None:
            return math.nan
        return float(self.class_scores[int(held_out), list(CLASS_MEASURES).index(measure)])


class Spread(NamedTuple):
    mean: float
    sd: float  # NaN for a single run


@dataclass(frozen=True, eq=False)
class Study:
    plan: Plan
    trials: tuple[Trial, ...] = ()  # in the order of the plan, however they finished
    notes: tuple[str, ...] = ()
    _spreads: dict[tuple[int, str, bool], Spread] = field(default_factory=dict, init=False, repr=False)

    @property
    def complete(self) -> bool:
        return len(self.trials) == self.plan.run_count

    @cached_property
    def held_out(self) -> bool:
        """This is False if all examples are for training, so that only training scores can be compared."""
        return any(np.isfinite(trial.scores[2]) for trial in self.trials)

    @property
    def scored_on(self) -> str:
        """This names the examples whose scores are compared."""
        if self.plan.folds:
            return "held-out"
        return "validation" if self.held_out or not self.trials else "training"

    @cached_property
    def classifies(self) -> bool:
        return any(np.isfinite(trial.scores[1]) for trial in self.trials)

    @cached_property
    def usual_measure(self) -> str:
        recoded = _RECODING & {key for key, _ in self.plan.vary}
        return "accuracy" if recoded and all(np.isfinite(t.scores[1]) for t in self.trials) else "error"

    @cached_property
    def class_measures(self) -> list[str]:
        """Those of the CLASS_MEASURES that some run has."""
        return [
            measure
            for measure in CLASS_MEASURES
            if any(math.isfinite(trial.score(measure, held_out=False)) for trial in self.trials)
        ]

    @cached_property
    def positive(self) -> str | None:
        """The class that precision and recall are about, if all runs have the same one."""
        names = {trial.positive for trial in self.trials}
        return (names.pop() or None) if len(names) == 1 else None

    def measure_name(self, measure: str) -> str:
        """Return the measure in words, with the class that it is about."""
        name = MEASURE_NAMES[measure]
        return f"{name} of “{self.positive}”" if measure in CLASS_MEASURES and self.positive else name

    def of_row(self, row: int) -> list[Trial]:
        return self._by_row.get(row, [])

    def diverged(self, row: int) -> int:
        return sum(trial.stop_reason == "diverged" for trial in self.of_row(row))

    def values(self, row: int, measure: str, training: bool = False) -> dict[tuple[int, int], float]:
        """Return the score of each of the row's runs, by its fold and seed."""
        held_out = self.held_out and not training
        return {(trial.fold, trial.seed): trial.score(measure, held_out) for trial in self.of_row(row)}

    def spread(self, row: int, measure: str, training: bool = False) -> Spread:
        """Return the mean and standard deviation of `values`. They are cached, since several views ask."""
        if (key := (row, measure, training)) not in self._spreads:
            values = np.array(list(self.values(*key).values()))
            with np.errstate(all="ignore"):
                self._spreads[key] = Spread(
                    float(values.mean()) if len(values) else np.nan,
                    float(values.std(ddof=1)) if len(values) > 1 else np.nan,
                )
        return self._spreads[key]

    def best_row(self, measure: str) -> int | None:
        sign = 1 if measure == "error" else -1
        means = {row: sign * self.spread(row, measure).mean for row in sorted(self._by_row)}
        return min((row for row in means if np.isfinite(means[row])), key=means.__getitem__, default=None)

    @cached_property
    def _by_row(self) -> dict[int, list[Trial]]:
        rows: dict[int, list[Trial]] = {}
        for trial in self.trials:
            rows.setdefault(trial.row, []).append(trial)
        return rows
