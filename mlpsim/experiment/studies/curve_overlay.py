"""Puts the curves of several runs on a common axis of epochs, weight updates or seconds."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.experiment.history import History
from mlpsim.experiment.notebook import RunRecord
from mlpsim.experiment.settings import Experiment
from mlpsim.experiment.studies.study import Study
from mlpsim.learning.methods import METHODS

Numbers = NDArray[np.float64]
_POINTS = 120


class OverlayCurve(NamedTuple):
    x: Numbers
    y: Numbers
    band: tuple[Numbers, Numbers] | None = None  # the quartiles


def record_curve(record: RunRecord, field: str, by: str) -> OverlayCurve:
    history = record.history
    if by != "update":
        return OverlayCurve(_x_values(history, by, record.seconds, 1), history.curve(field))
    # The batch size may have been changed midway, so the updates are counted back from the end.
    epochs, updates = history.epochs.astype(float), np.zeros(len(history.epochs))
    experiment, end = record.experiment, math.inf
    for change in reversed(record.changes):
        if change.key in ("batch", "rule"):
            epochs_since = np.clip(epochs, change.epoch, end) - change.epoch
            updates += epochs_since * _updates_per_epoch(experiment, record.examples)
            experiment, end = experiment.updated({change.key: change.old}), change.epoch
    updates += np.minimum(epochs, end) * _updates_per_epoch(experiment, record.examples)
    return OverlayCurve(updates, history.curve(field))


def median_curve(study: Study, row: int, field: str, by: str, examples: int) -> OverlayCurve:
    """Return the median of a row's runs, each held at its last value. `examples` is the full training set."""
    plan = study.plan
    experiment = plan.base.updated(plan.rows[row])
    share = experiment.train_share / 100
    if plan.folds:
        share *= 1 - 1 / plan.folds
    updates = _updates_per_epoch(experiment, max(round(examples * share), 1))
    trials = study.of_row(row)
    curves = [(_x_values(t.history, by, t.seconds, updates), t.history.curve(field)) for t in trials]
    x = np.linspace(0, 1, _POINTS) ** 1.5 * max(own[-1] for own, _ in curves)
    low, middle, high = np.percentile([np.interp(x, *curve) for curve in curves], (25, 50, 75), axis=0)
    return OverlayCurve(x, middle, (low, high) if len(curves) > 1 else None)


def common_split(histories: Sequence[History]) -> str:
    """Return "validation" if any history has that curve, since one plot must not mix it with "train"."""
    return "validation" if any(np.isfinite(h.curve("validation_error")[0]) for h in histories) else "train"


def _updates_per_epoch(experiment: Experiment, examples: int) -> int:
    if "batch" in METHODS[experiment.method].uses:
        return math.ceil(examples / experiment.batch_size(examples))
    return examples if "shuffle" in METHODS[experiment.method].uses else 1


def _x_values(history: History, by: str, seconds: float, updates_per_epoch: int) -> Numbers:
    step = {"epoch": 1, "update": updates_per_epoch, "second": seconds / max(history.epochs[-1], 1)}[by]
    return np.asarray(history.epochs * step, np.float64)
