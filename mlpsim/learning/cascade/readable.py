"""Trains both phases in plain NumPy. The kernels are tested against this, which also runs without numba."""

import numpy as np
from numpy.typing import NDArray

from mlpsim.learning.cascade import phases
from mlpsim.learning.cascade.phases import Doubles, Learners, PhaseExamples, PhaseSettings, Table
from mlpsim.network import rule_arithmetic
from mlpsim.network.activations import Floats


def logistic(net: Floats) -> Doubles:
    return np.asarray(1 / (1 + np.exp(-np.clip(net, -phases.REACH, phases.REACH))))


def answers(weights: Doubles, table: Table, linear: bool) -> Doubles:
    return weights @ table if linear else logistic(weights @ table)


def errors(y: Doubles, targets: Table, linear: bool) -> Doubles:
    """Return the error e, with a row for each output and a column for each example."""
    return y - targets if linear else (y - targets) * (y * (1 - y) + phases.FLAT_SPOT)


def normalized_errors(e: Doubles) -> Table:
    """Return (e − mean e) / Σe². Since each row sums to 0, a product with it is a covariance."""
    return np.asarray((e - e.mean(axis=1, keepdims=True)) / max(float(np.sum(e**2)), 1e-30), np.float32)


def responses(weights: Doubles, table: Floats, gaussian: NDArray[np.bool_]) -> tuple[Doubles, Doubles]:
    """Return each candidate's value for each example, and its slope. The logistic is shifted to ±0.5."""
    net = np.clip(weights @ table, -phases.REACH, phases.REACH)
    step, ridge, is_ridge = logistic(net) - 0.5, np.exp(-net * net / 2), gaussian[:, None]
    return np.where(is_ridge, ridge, step), np.where(is_ridge, -net * ridge, 0.25 - step * step)


def record(
    weights: Doubles, training: PhaseExamples, validation: PhaseExamples, stopping: phases.PhaseStoppingRules
) -> Doubles:
    """Return the four Scores, followed by the largest miss in training."""
    row = np.full(phases.WORST + 1, np.nan)
    for place, part in enumerate((training, validation)):
        if len(part.classes):
            y = answers(weights, part.table, stopping.linear)
            said = y[0] > 0.5 if len(y) == 1 else y.argmax(axis=0)
            row[2 * place] = np.sum(((y - part.targets) * stopping.spread[:, None]) ** 2) / 2 / y.shape[1]
            row[2 * place + 1] = np.mean(np.abs(said - part.classes) <= stopping.slack)
            if part is training:
                row[phases.WORST] = np.abs(y - part.targets).max()
    return row


def descend(units: Learners, slope: Doubles, settings: PhaseSettings) -> None:
    slope_now: Floats = slope + settings.decay * units.weights
    step = -settings.rate * slope_now
    if settings.rule == phases.QUICKPROP:
        step = rule_arithmetic.quickprop(slope_now, units.slopes, units.steps, settings.rate)
    elif settings.rule == phases.RPROP:
        step, slope_now, units.steps[:] = rule_arithmetic.rprop(slope_now, units.slopes, units.steps)
    moved = np.clip(units.weights + step, -settings.largest, settings.largest)
    moved = np.where(units.learns, moved, units.weights)
    if settings.rule != phases.RPROP:
        units.steps[:] = moved - units.weights
    units.weights[:], units.slopes[:] = moved, slope_now


def count_epoch(clock: Doubles, measure: float, settings: PhaseSettings) -> None:
    """Count an epoch, and end the phase if its measure has stood still too long."""
    age, last = clock[phases.AGE] + 1, clock[phases.LAST_MEASURE]
    if age == 1 or abs(measure - last) > settings.change * last:
        clock[phases.LAST_MEASURE], clock[phases.LAST_CHANGE] = measure, age
    clock[phases.AGE] = age
    clock[phases.OVER] = age - clock[phases.LAST_CHANGE] >= settings.patience or age >= settings.most_epochs


def train_outputs(
    units: Learners,
    settings: PhaseSettings,
    clock: Doubles,
    training: PhaseExamples,
    validation: PhaseExamples,
    stopping: phases.PhaseStoppingRules,
    best: phases.Best,
    records: Doubles,
) -> int:
    """Move the output weights down the error. Return the epochs done, or −n if the nth diverged."""
    for done, row in enumerate(records, start=1):
        e = errors(answers(units.weights, training.table, stopping.linear), training.targets, stopping.linear)
        descend(units, e @ training.table.T, settings)
        row[:] = record(units.weights, training, validation, stopping)
        if not row[0] < stopping.diverged_error:
            return -done
        if row[2] < best.error[0]:
            best.error[0], best.weights[:] = row[2], units.weights
        count_epoch(clock, row[0], settings)
        if clock[phases.OVER] or row[phases.WORST] < stopping.tolerance:
            return done
    return len(records)


def train_candidates(
    units: Learners,
    settings: PhaseSettings,
    clock: Doubles,
    table: Table,
    error: Table,
    gaussian: NDArray[np.bool_],
    race: Doubles,
) -> int:
    """Move each candidate up its own S = Σ over outputs of |covariance with the remaining error|."""
    done = 0
    while True:
        values, slopes = responses(units.weights, table, gaussian)
        covariances = values @ error.T
        race[done] = np.abs(covariances).sum(axis=1)
        if done:
            count_epoch(clock, race[done].max(), settings)
        if clock[phases.OVER] or done == len(race) - 1:
            return done
        descend(units, -(np.sign(covariances) @ error * slopes) @ table.T, settings)
        done += 1


ENGINE = phases.Engine(train_outputs, train_candidates)
