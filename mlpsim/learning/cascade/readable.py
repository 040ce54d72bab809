"""Both phases in NumPy, written to be read. This is the kernels' oracle, and runs where numba does not."""

import numpy as np
from numpy.typing import NDArray

from mlpsim.learning.cascade.phases import (
    AGE,
    FLAT_SPOT,
    MARK,
    MOVED,
    OVER,
    QUICKPROP,
    REACH,
    RPROP,
    WORST,
    Best,
    Doubles,
    Engine,
    Learners,
    PhaseExamples,
    PhaseSettings,
    PhaseStoppingRules,
    Table,
)
from mlpsim.network import rules
from mlpsim.network.activations import Floats


def logistic(net: Floats) -> Doubles:
    return np.asarray(1 / (1 + np.exp(-np.clip(net, -REACH, REACH))))


def answers(weights: Doubles, table: Table, linear: bool) -> Doubles:
    return weights @ table if linear else logistic(weights @ table)


def errors(y: Doubles, targets: Table, linear: bool) -> Doubles:
    """e, with a row for each output and a column for each example."""
    return y - targets if linear else (y - targets) * (y * (1 - y) + FLAT_SPOT)


def chased(e: Doubles) -> Table:
    """(e − mean e) / Σe². Since each row sums to 0, a product with it is a covariance."""
    return np.asarray((e - e.mean(axis=1, keepdims=True)) / max(float(np.sum(e**2)), 1e-30), np.float32)


def responses(weights: Doubles, table: Floats, gaussian: NDArray[np.bool_]) -> tuple[Doubles, Doubles]:
    """Each candidate's value for each example, and its slope. The logistic is shifted to ±0.5."""
    net = np.clip(weights @ table, -REACH, REACH)
    step, ridge, is_ridge = logistic(net) - 0.5, np.exp(-net * net / 2), gaussian[:, None]
    return np.where(is_ridge, ridge, step), np.where(is_ridge, -net * ridge, 0.25 - step * step)


def record(
    weights: Doubles, training: PhaseExamples, validation: PhaseExamples, judge: PhaseStoppingRules
) -> Doubles:
    """Scores, and the largest miss in training."""
    row = np.full(WORST + 1, np.nan)
    for place, part in enumerate((training, validation)):
        if len(part.classes):
            y = answers(weights, part.table, judge.linear)
            said = y[0] > 0.5 if len(y) == 1 else y.argmax(axis=0)
            row[2 * place] = np.sum(((y - part.targets) * judge.spread[:, None]) ** 2) / 2 / y.shape[1]
            row[2 * place + 1] = np.mean(np.abs(said - part.classes) <= judge.slack)
            if part is training:
                row[WORST] = np.abs(y - part.targets).max()
    return row


def descend(units: Learners, slope: Doubles, recipe: PhaseSettings) -> None:
    slope_now: Floats = slope + recipe.decay * units.weights
    step = -recipe.rate * slope_now
    if recipe.rule == QUICKPROP:
        step = rules.quickprop(slope_now, units.slopes, units.steps, recipe.rate)
    elif recipe.rule == RPROP:
        step, slope_now, units.steps[:] = rules.rprop(slope_now, units.slopes, units.steps)
    moved = np.clip(units.weights + step, -recipe.largest, recipe.largest)
    moved = np.where(units.learns, moved, units.weights)
    if recipe.rule != RPROP:
        units.steps[:] = moved - units.weights
    units.weights[:], units.slopes[:] = moved, slope_now


def tick(clock: Doubles, measure: float, recipe: PhaseSettings) -> None:
    """Counts an epoch, and ends the phase if its measure has stood still too long."""
    clock[AGE] += 1
    if clock[AGE] == 1 or abs(measure - clock[MARK]) > recipe.change * clock[MARK]:
        clock[MARK], clock[MOVED] = measure, clock[AGE]
    clock[OVER] = clock[AGE] - clock[MOVED] >= recipe.patience or clock[AGE] >= recipe.most_epochs


def train_outputs(
    units: Learners,
    recipe: PhaseSettings,
    clock: Doubles,
    training: PhaseExamples,
    validation: PhaseExamples,
    judge: PhaseStoppingRules,
    best: Best,
    records: Doubles,
) -> int:
    """Down the error. Returns −n if the nth epoch diverged."""
    for done, row in enumerate(records, start=1):
        e = errors(answers(units.weights, training.table, judge.linear), training.targets, judge.linear)
        descend(units, e @ training.table.T, recipe)
        row[:] = record(units.weights, training, validation, judge)
        if not row[0] < judge.diverged_error:
            return -done
        if row[2] < best.error[0]:
            best.error[0], best.weights[:] = row[2], units.weights
        tick(clock, row[0], recipe)
        if clock[OVER] or row[WORST] < judge.tolerance:
            return done
    return len(records)


def train_candidates(
    units: Learners,
    recipe: PhaseSettings,
    clock: Doubles,
    table: Table,
    error: Table,
    gaussian: NDArray[np.bool_],
    race: Doubles,
) -> int:
    """Each one up its own S = Σ over outputs of |covariance with the remaining error|."""
    done = 0
    while True:
        values, slopes = responses(units.weights, table, gaussian)
        covariances = values @ error.T
        race[done] = np.abs(covariances).sum(axis=1)
        if done:
            tick(clock, race[done].max(), recipe)
        if clock[OVER] or done == len(race) - 1:
            return done
        descend(units, -(np.sign(covariances) @ error * slopes) @ table.T, recipe)
        done += 1


ENGINE = Engine(train_outputs, train_candidates)
