"""Compiles the arithmetic of readable.py with numba. Sums over examples are float32, and weights float64.

Each loop works out the units' values in one place only, so that a call which takes up where another left
off rounds exactly as an unbroken one would.
"""

import math

import numpy as np
from numpy import float32 as f32
from numpy import uint64 as u64
from numpy.typing import NDArray

from mlpsim.learning.cascade import phases, readable
from mlpsim.learning.cascade.phases import Doubles, Learners, PhaseExamples, PhaseSettings, Table
from mlpsim.network.kernels.jit import compiled, inlined
from mlpsim.network.kernels.rules import quickprop, rprop

_GAUSSIAN_REACH = 9.0  # further out its products would be denormal, which is slow, and count for nothing
_count_epoch = inlined(readable.count_epoch)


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
    return f32(1) / (f32(1) + f32(math.exp(-min(max(net, f32(-phases.REACH)), f32(phases.REACH)))))


@inlined
def _descend(units: Learners, deltas: Table, table: Table, settings: PhaseSettings) -> None:
    for source in range(len(table)):
        for unit in range(len(units.weights)):
            at = unit, source
            weight = units.weights[at]
            slope = _dot(deltas, unit, table, source) + settings.decay * weight
            step = -settings.rate * slope
            if settings.rule == phases.QUICKPROP:
                step = quickprop(slope, units.slopes[at], units.steps[at], settings.rate)
            elif settings.rule == phases.RPROP:
                step, slope, units.steps[at] = rprop(slope, units.slopes[at], units.steps[at])
            if units.learns[at]:
                units.weights[at] = min(max(weight + step, -settings.largest), settings.largest)
            if settings.rule != phases.RPROP:
                units.steps[at] = units.weights[at] - weight
            units.slopes[at] = slope


@inlined
def _score(
    weights: Doubles, part: PhaseExamples, stopping: phases.PhaseStoppingRules, y: Table
) -> tuple[float, float, float]:
    """Return the error, the accuracy and the largest miss, and leave the outputs in `y`."""
    outputs, count = part.targets.shape
    _nets(weights, part.table, y)
    error, right, worst = 0.0, 0.0, 0.0
    for i in range(count):
        said = 0
        for unit in range(outputs):
            if not stopping.linear:
                y[unit, i] = _logistic(y[unit, i])
            miss = np.float64(y[unit, i] - part.targets[unit, i])
            error, worst = error + (miss * stopping.spread[unit]) ** 2, max(worst, abs(miss))
            said = unit if y[unit, i] > y[said, i] else said
        right += abs((int(y[0, i] > 0.5) if outputs == 1 else said) - part.classes[i]) <= stopping.slack
    return error / 2 / count, right / count, worst


@compiled
def _train_outputs(
    units: Learners,
    settings: PhaseSettings,
    clock: Doubles,
    training: PhaseExamples,
    validation: PhaseExamples,
    stopping: phases.PhaseStoppingRules,
    best: phases.Best,
    records: Doubles,
    y: Table,
) -> int:
    done = 0
    while True:
        row = records[max(done - 1, 0)]
        for turn in range(2):  # training comes last, since its outputs are needed below
            part, place = (training, 0) if turn else (validation, 2)
            row[place], row[place + 1], row[phases.WORST] = _score(units.weights, part, stopping, y)
        if done:
            if not row[0] < stopping.diverged_error:
                return -done
            if row[2] < best.error[0]:
                best.error[0] = row[2]
                for unit in range(len(y)):
                    for source in range(len(training.table)):
                        best.weights[unit, source] = units.weights[unit, source]
            _count_epoch(clock, row[0], settings)
            if clock[phases.OVER] or row[phases.WORST] < stopping.tolerance or done == len(records):
                return done
        for unit in range(len(y)):
            for i in range(u64(len(training.classes))):
                slope = (
                    f32(1) if stopping.linear else y[unit, i] * (f32(1) - y[unit, i]) + f32(phases.FLAT_SPOT)
                )
                y[unit, i] = (y[unit, i] - training.targets[unit, i]) * slope
        _descend(units, y, training.table, settings)
        done += 1


@inlined
def _respond(values: Table, slopes: Table, unit: int, gaussian: bool) -> None:
    """Replace a candidate's net inputs in `values` by its values, and fill in its slopes."""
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
    settings: PhaseSettings,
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
            _count_epoch(clock, lead, settings)
        if clock[phases.OVER] or done == len(race) - 1:
            return done
        _descend(units, deltas, table, settings)
        done += 1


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
    y = np.empty((len(units.weights), max(len(training.classes), len(validation.classes))), f32)
    return _train_outputs(units, settings, clock, training, validation, stopping, best, records, y)


def train_candidates(
    units: Learners,
    settings: PhaseSettings,
    clock: Doubles,
    table: Table,
    error: Table,
    gaussian: NDArray[np.bool_],
    race: Doubles,
) -> int:
    values, slopes, deltas = (np.empty((len(gaussian), table.shape[1]), f32) for _ in range(3))
    return _train_candidates(units, settings, clock, table, error, gaussian, race, values, slopes, deltas)


ENGINE = phases.Engine(train_outputs, train_candidates)
