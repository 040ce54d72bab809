"""Defines what an engine is given for one phase. It changes the arrays in place, and returns the epochs done.

Both engines see the network as a table with a column for each example, and a row for each input, each
hidden unit and the bias. Frozen units never change, so each is worked out once.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]
Table = NDArray[np.float32]

RULES = ("momentum", "quickprop", "rprop")  # the kernels know each by its place
PLAIN, QUICKPROP, RPROP = range(3)
REACH = 15.0  # a net input is clamped to ± this
FLAT_SPOT = 0.1  # added to an output's slope, so that a saturated wrong answer still learns
OUTPUT_CHANGE, CANDIDATE_CHANGE = 0.01, 0.03  # less than this share is no progress
# On a saturated candidate's flat ground, quickprop would double its steps until they overflowed.
LARGEST_WEIGHT = 1e4
# A clock holds the phase's epochs, the last measure that was progress, its epoch, and 1 once the phase ended.
AGE, LAST_MEASURE, LAST_CHANGE, OVER = range(4)
WORST = 4  # an output epoch's record is its Scores, and then the largest miss in training


class Learners(NamedTuple):
    """These are the outputs or the candidates, with a row for each unit and a column for each source."""

    weights: Doubles
    slopes: Doubles  # the last ones
    steps: Doubles  # the last ones, or Rprop's sizes
    learns: NDArray[np.bool_]


class PhaseSettings(NamedTuple):
    rule: int
    rate: float
    decay: float
    largest: float  # weight
    change: float
    patience: int
    most_epochs: int


class PhaseExamples(NamedTuple):
    table: Table
    targets: Table  # a row for each output
    classes: NDArray[np.int64]  # −1 for a number


class PhaseStoppingRules(NamedTuple):
    linear: bool
    slack: int  # classes by which an answer may miss
    spread: Doubles  # turns a miss at each output into the target's own units
    tolerance: float
    diverged_error: float


class Best(NamedTuple):
    """These are the output weights with the lowest validation error."""

    error: Doubles  # one number
    weights: Doubles


class Engine(NamedTuple):
    """Each trains for at most as many epochs as the last array has rows, and fills a row for each.

    Row 0 of the race is the scores before the first of them, so it has one more.
    """

    train_outputs: Callable[
        [Learners, PhaseSettings, Doubles, PhaseExamples, PhaseExamples, PhaseStoppingRules, Best, Doubles],
        int,
    ]
    train_candidates: Callable[
        [Learners, PhaseSettings, Doubles, Table, Table, NDArray[np.bool_], Doubles], int
    ]
