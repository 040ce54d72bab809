"""readable.py compiled by numba. Sums over examples are in float32, and the weights in float64.

Each loop works out the units' values in one place only, so that a call which takes up where another left
off rounds exactly as an unbroken one would.
"""

import math

import numpy as np
from numpy import float32 as f32
from numpy import uint64 as u64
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
from mlpsim.network.kernels.jit import compiled, inlined
from mlpsim.network.kernels.rules import quickprop, rprop

_GAUSSIAN_REACH = 9.0  # further out its products would be denormal, which is slow, and count for nothing


@inlined
def _nets(weights: Doubles, table: Table, out: Table) -> None:
    count = u64(table.shape[1])
    for unit in range(len(weights)):
        for i in range(count):
            out[unit, i] = 0
    for source in range(len(table)):
        for unit in range(len(weights)):
            weight = f32(weights[unit, source])
            for i in range(count):
                out[unit, i] += weight * table[source, i]


@inlined
def _dot(first: Table, row: int, second: Table, other: int) -> f32:
    total = f32(0)
    for i in range(u64(second.shape[1])):
        total += first[row, i] * second[other, i]
    return total


@inlined
def _logistic(net: f32) -> f32:
    return f32(1) / (f32(1) + f32(math.exp(-min(max(net, f32(-REACH)), f32(REACH)))))


@inlined
def _descend(units: Learners, deltas: Table, table: Table, recipe: PhaseSettings) -> None:
    for source in range(len(table)):
        for unit in range(len(units.weights)):
            at = unit, source
            weight = units.weights[at]
            slope = _dot(deltas, unit, table, source) + recipe.decay * weight
            step = -recipe.rate * slope
            if recipe.rule == QUICKPROP:
                step = quickprop(slope, units.slopes[at], units.steps[at], recipe.rate)
            elif recipe.rule == RPROP:
                step, slope, units.steps[at] = rprop(slope, units.slopes[at], units.steps[at])
            if units.learns[at]:
                units.weights[at] = min(max(weight + step, -recipe.largest), recipe.largest)
            if recipe.rule != RPROP:
                units.steps[at] = units.weights[at] - weight
            units.slopes[at] = slope


@inlined
def _tick(clock: Doubles, measure: float, recipe: PhaseSettings) -> None:
    clock[AGE] += 1
    if clock[AGE] == 1 or abs(measure - clock[MARK]) > recipe.change * clock[MARK]:
        clock[MARK], clock[MOVED] = measure, clock[AGE]
    clock[OVER] = clock[AGE] - clock[MOVED] >= recipe.patience or clock[AGE] >= recipe.most_epochs


@inlined
def _score(
    weights: Doubles, part: PhaseExamples, judge: PhaseStoppingRules, y: Table
) -> tuple[float, float, float]:
    """The error, the accuracy and the largest miss. It leaves the outputs in `y`."""
    outputs, count = part.targets.shape
    _nets(weights, part.table, y)
    error, right, worst = 0.0, 0.0, 0.0
    for i in range(count):
        said = 0
        for unit in range(outputs):
            if not judge.linear:
                y[unit, i] = _logistic(y[unit, i])
            miss = np.float64(y[unit, i] - part.targets[unit, i])
            error, worst = error + (miss * judge.spread[unit]) ** 2, max(worst, abs(miss))
            said = unit if y[unit, i] > y[said, i] else said
        right += abs((int(y[0, i] > 0.5) if outputs == 1 else said) - part.classes[i]) <= judge.slack
    return error / 2 / count, right / count, worst


@compiled
def _train_outputs(
    units: Learners,
    recipe: PhaseSettings,
    clock: Doubles,
    training: PhaseExamples,
    validation: PhaseExamples,
    judge: PhaseStoppingRules,
    best: Best,
    records: Doubles,
    y: Table,
) -> int:
    done = 0
    while True:
        row = records[max(done - 1, 0)]
        for turn in range(2):  # training comes last, since its outputs are needed below
            part, place = (training, 0) if turn else (validation, 2)
            row[place], row[place + 1], row[WORST] = _score(units.weights, part, judge, y)
        if done:
            if not row[0] < judge.diverged_error:
                return -done
            if row[2] < best.error[0]:
                best.error[0] = row[2]
                for unit in range(len(y)):
                    for source in range(len(training.table)):
                        best.weights[unit, source] = units.weights[unit, source]
            _tick(clock, row[0], recipe)
            if clock[OVER] or row[WORST] < judge.tolerance or done == len(records):
                return done
        for unit in range(len(y)):
            for i in range(u64(len(training.classes))):
                slope = f32(1) if judge.linear else y[unit, i] * (f32(1) - y[unit, i]) + f32(FLAT_SPOT)
                y[unit, i] = (y[unit, i] - training.targets[unit, i]) * slope
        _descend(units, y, training.table, recipe)
        done += 1


@inlined
def _respond(values: Table, slopes: Table, unit: int, gaussian: bool) -> None:
    """`values` holds the net inputs to begin with."""
    for i in range(u64(values.shape[1])):
        if gaussian:
            net = min(max(values[unit, i], f32(-_GAUSSIAN_REACH)), f32(_GAUSSIAN_REACH))
            value = f32(math.exp(f32(-0.5) * net * net))
            values[unit, i], slopes[unit, i] = value, -net * value
        else:
            value = _logistic(values[unit, i])
            values[unit, i], slopes[unit, i] = value - f32(0.5), value * (f32(1) - value)


@compiled
def _train_candidates(
    units: Learners,
    recipe: PhaseSettings,
    clock: Doubles,
    table: Table,
    error: Table,
    gaussian: NDArray[np.bool_],
    race: Doubles,
    values: Table,
    slopes: Table,
    deltas: Table,
) -> int:
    count, done = u64(table.shape[1]), 0
    while True:
        _nets(units.weights, table, values)
        lead = 0.0
        for unit in range(len(values)):
            _respond(values, slopes, unit, gaussian[unit])
            race[done, unit] = 0
            for i in range(count):
                deltas[unit, i] = 0
            for output in range(len(error)):
                covariance = _dot(values, unit, error, output)
                race[done, unit] += abs(covariance)
                uphill = f32(np.sign(covariance))
                for i in range(count):
                    deltas[unit, i] -= uphill * error[output, i] * slopes[unit, i]
            lead = max(lead, race[done, unit])
        if done:
            _tick(clock, lead, recipe)
        if clock[OVER] or done == len(race) - 1:
            return done
        _descend(units, deltas, table, recipe)
        done += 1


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
    y = np.empty((len(units.weights), max(len(training.classes), len(validation.classes))), f32)
    return _train_outputs(units, recipe, clock, training, validation, judge, best, records, y)


def train_candidates(
    units: Learners,
    recipe: PhaseSettings,
    clock: Doubles,
    table: Table,
    error: Table,
    gaussian: NDArray[np.bool_],
    race: Doubles,
) -> int:
    values, slopes, deltas = (np.empty((len(gaussian), table.shape[1]), f32) for _ in range(3))
    return _train_candidates(units, recipe, clock, table, error, gaussian, race, values, slopes, deltas)


ENGINE = Engine(train_outputs, train_candidates)
