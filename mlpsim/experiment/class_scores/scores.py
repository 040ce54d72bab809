"""Scores a classifier's answers class by class, and for two classes at every threshold."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.coding import Coding
from mlpsim.data.problem import Problem
from mlpsim.errors import InputError, unknown_name
from mlpsim.experiment.class_scores import arithmetic
from mlpsim.experiment.class_scores.arithmetic import Counts, Shares, share
from mlpsim.network.activations import Floats

# The name of each measure in JSON and in commands, and in a sentence. The last two need two classes.
CLASS_MEASURES = {
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "roc_auc": "ROC area",
    "average_precision": "average precision",
}
TWO_CLASS_MEASURES = ("roc_auc", "average_precision")
_RARE = 2 / 3  # a class is rare if it has fewer examples than this share of the other's


def positive_class(problem: Problem, name: str = "") -> int | None:
    """Return the class that is looked for, or None unless there are two.

    It is the one with this name. Without such a class it is the second, unless the first is rare.
    """
    classes = problem.coding.classes
    if len(classes) != 2:
        return None
    if name in classes:
        return classes.index(name)
    first, second = problem.class_counts("train")
    return 0 if 0 < first < _RARE * second else 1


def check_positive_class(problem: Problem, name: str) -> None:
    """Raise InputError unless the name is empty, or is that of one of two classes."""
    if name and len(problem.coding.classes) != 2:
        raise InputError("A positive class needs two classes. The setting versus makes two of more.")
    if name and name not in problem.coding.classes:
        raise unknown_name("class", name, problem.coding.classes)


def outputs_for(positive: int, outputs: Floats, coding: Coding) -> Floats:
    """Return how strongly the network says the positive one of two classes, on the scale of its targets.

    For softmax, and for one sigmoid under cross-entropy, that is the class's probability.
    """
    if outputs.shape[1] == 2:
        return coding.cut + (outputs[:, positive] - outputs[:, 1 - positive]) / 2
    return outputs[:, 0] if positive else 2 * coding.cut - outputs[:, 0]


class ThresholdCurves(NamedTuple):
    """The rates as the threshold falls past each distinct output. At the first point nothing is positive."""

    recall: Shares
    false_positive_rate: Shares
    precision: Shares  # the first point, which has none, repeats the second's


@dataclass(frozen=True, eq=False)
class ClassScores:
    """The scores of a network's outputs for some examples, whose true classes are `truth`."""

    coding: Coding
    truth: NDArray[np.int64]
    outputs: Floats
    positive: int | None  # None unless there are two classes
    chosen_threshold: float | None = None  # None leaves the network's own answers

    @property
    def threshold(self) -> float:
        """The positive output above which the answer is the positive class."""
        return self.coding.cut if self.chosen_threshold is None else self.chosen_threshold

    def at_threshold(self, threshold: float) -> "ClassScores":
        return replace(self, chosen_threshold=threshold)

    @cached_property
    def positive_outputs(self) -> Floats:
        assert self.positive is not None
        return outputs_for(self.positive, self.outputs, self.coding)

    def answers_to(self, outputs: Floats) -> NDArray[Any]:
        """Return the answer to each row of outputs, at the threshold."""
        if self.positive is None or self.chosen_threshold is None:
            return self.coding.answers(outputs)
        is_positive = outputs_for(self.positive, outputs, self.coding) > self.chosen_threshold
        return np.where(is_positive, self.positive, 1 - self.positive)

    @cached_property
    def answers(self) -> NDArray[Any]:
        return self.answers_to(self.outputs)

    @cached_property
    def counts(self) -> tuple[Counts, Counts, Counts]:
        """For each class, how often it was said rightly, how often it was said, and how often it was true."""
        right, said, true = (each[0] for each in self._class_counts(np.zeros_like(self.truth)))
        return right, said, true

    @cached_property
    def by_class(self) -> tuple[Shares, Shares, Shares]:
        """Each class's precision, recall and F1."""
        return arithmetic.precision_recall_f1(*self.counts)

    @cached_property
    def means(self) -> list[float]:
        """The mean precision, recall and F1, in which each class counts the same."""
        return [float(arithmetic.mean_over_classes(each, *self.counts[1:])) for each in self.by_class]

    @cached_property
    def measures(self) -> dict[str, float]:
        """The CLASS_MEASURES: those of the positive class, or of more than two classes their means."""
        values = self._measures(np.zeros_like(self.truth), leave_out=False)[0]
        return dict(zip(CLASS_MEASURES, values.tolist(), strict=True))

    def measures_without_each(self, blocks: NDArray[np.int64]) -> Shares:
        """Return a row of the measures for each block of examples, with that block left out."""
        return self._measures(blocks, leave_out=True)

    @property
    def false_positive_rate(self) -> float:
        """The share of the negative examples that are called positive."""
        assert self.positive is not None
        right, said, true = self.counts
        return float(share(said[self.positive] - right[self.positive], true[1 - self.positive]))

    @cached_property
    def curves(self) -> ThresholdCurves:
        found, false = (
            np.cumsum(np.r_[0, each[0]]) for each in self._output_counts(np.zeros_like(self.truth))
        )
        precision = share(found, found + false)
        precision[0] = precision[1]
        return ThresholdCurves(share(found, found[-1]), share(false, false[-1]), precision)

    @property
    def point_at_threshold(self) -> int:
        """The point of the curves that the answers are at."""
        places = self._distinct_outputs[1][self.answers == self.positive]
        return int(places.max(initial=-1)) + 1

    def threshold_at(self, point: int) -> float:
        """Return a threshold, with as few digits as possible, that gives this point of the curves."""
        outputs = self._distinct_outputs[0]
        ends = np.r_[max(outputs[0], 1) + 0.01, outputs, outputs[-1] - 0.02]
        above, below = ends[point : point + 2].tolist()
        middle = outputs[0] + 0.005 if point == 0 else (above + below) / 2
        rounded = (round(float(middle), digits) for digits in range(2, 18))
        return float(next((each for each in rounded if below <= each < above), below))

    def summary(self) -> dict[str, Any]:
        """Return the scores as plain data for JSON. A value that does not exist is None."""
        names = self.coding.classes
        rows = zip(names, self.counts[2].tolist(), *(each.tolist() for each in self.by_class), strict=True)
        keys = ("class", "examples", "precision", "recall", "f1")
        return {
            "positive": None if self.positive is None else names[self.positive],
            "threshold": None if self.positive is None else self.threshold,
            **{name: value if np.isfinite(value) else None for name, value in self.measures.items()},
            "classes": [dict(zip(keys, row, strict=True)) for row in rows],
        }

    @cached_property
    def _distinct_outputs(self) -> tuple[Floats, NDArray[np.int64]]:
        """The distinct positive outputs from the highest down, and each example's place among them."""
        negated, places = np.unique(-self.positive_outputs, return_inverse=True)
        return -negated, places

    def _class_counts(self, blocks: NDArray[np.int64]) -> list[Counts]:
        """Return `counts` with a row for each block of examples."""
        classes, everyone = len(self.coding.classes), np.ones(len(self.truth), np.bool_)
        return [
            _counted(blocks, self.truth, classes, self.answers == self.truth),
            _counted(blocks, self.answers, classes, everyone),
            _counted(blocks, self.truth, classes, everyone),
        ]

    def _output_counts(self, blocks: NDArray[np.int64]) -> list[Counts]:
        """Count the positive and the negative examples at each distinct output, in a row for each block."""
        (outputs, places), is_positive = self._distinct_outputs, self.truth == self.positive
        return [_counted(blocks, places, len(outputs), kind) for kind in (is_positive, ~is_positive)]

    def _measures(self, blocks: NDArray[np.int64], leave_out: bool) -> Shares:
        """Return a row of the measures for each block: of its own examples, or of all the others."""
        counts = self._class_counts(blocks) + ([] if self.positive is None else self._output_counts(blocks))
        if leave_out:
            counts = [each.sum(axis=0) - each for each in counts]
        right, said, true, *at_outputs = counts
        by_class = arithmetic.precision_recall_f1(right, said, true)
        if self.positive is None:
            means = [arithmetic.mean_over_classes(each, said, true) for each in by_class]
            return np.column_stack([*means, np.full((len(true), len(TWO_CLASS_MEASURES)), np.nan)])
        areas = arithmetic.roc_area(*at_outputs), arithmetic.average_precision(*at_outputs)
        return np.column_stack([*(each[:, self.positive] for each in by_class), *areas])


def _counted(
    blocks: NDArray[np.int64], values: NDArray[np.int64], size: int, chosen: NDArray[np.bool_]
) -> Counts:
    """Return how often each value below `size` occurs among the chosen examples of each block."""
    rows = int(blocks.max()) + 1
    return np.bincount((blocks * size + values)[chosen], minlength=rows * size).reshape(rows, size)
