"""Turns a label into targets for the output units, and outputs into an answer again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.scaling import Floats
from mlpsim.data.settings import ITSELF
from mlpsim.data.spelling import Spelling, guess_spelling, spelling_key
from mlpsim.data.tables.table import as_floats, as_text

MOST_NUMERIC_CLASSES = 20
_GAUSSIAN_WIDTH, _GRADED_SLACK = 10, 2


@dataclass(frozen=True)
class Coding:
    """Says what each output stands for: a class, or a number in standard deviations from its mean."""

    target: str
    classes: tuple[str, ...] = ()  # none for regression
    low: float = 0.0
    high: float = 1.0
    output_per_class: bool = False
    mean: tuple[float, ...] = (0.0,)  # a regression's targets are mean + spread · output
    spread: tuple[float, ...] = (1.0,)
    numbers: tuple[str, ...] = ()  # the targets' names, if a regression has several
    graded: bool = False  # the classes are steps of a scale: the target is a Gaussian, and near is right

    @classmethod
    def for_pixels(cls, names: Sequence[str]) -> "Coding":
        """Return an autoencoder's coding: a regression with an output for each of these unscaled inputs."""
        return cls(ITSELF, mean=(0.0,) * len(names), spread=(1.0,) * len(names), numbers=tuple(names))

    @property
    def reconstructs(self) -> bool:
        """Return whether the outputs are the pixels of the picture that was given, as in an autoencoder."""
        return self.target == ITSELF and bool(self.numbers)

    @property
    def task(self) -> str:
        return "classification" if self.classes else "regression"

    @property
    def output_names(self) -> tuple[str, ...]:
        if len(self.classes) == 2 and not self.output_per_class:
            return self.classes[1:]
        return self.classes or self.numbers or (self.target,)

    @property
    def is_standardized(self) -> bool:
        """Return whether the outputs are in standard deviations rather than the target's own units."""
        return {*self.spread} != {1}

    @property
    def cut(self) -> float:
        return (self.low + self.high) / 2

    def targets(self, truth: NDArray[Any]) -> NDArray[np.float32]:
        """Return what the outputs should be, given class numbers or the numbers to be predicted."""
        if not self.classes:
            numbers = truth.reshape(len(truth), len(self.mean))
            return np.asarray((numbers - self.mean) / self.spread, np.float32)
        units = np.arange(len(self.classes))[-len(self.output_names) :]
        if self.graded:
            gaussian = np.exp(-((truth[:, None] - units) ** 2) / _GAUSSIAN_WIDTH)
            return np.asarray(self.low + (self.high - self.low) * gaussian, np.float32)
        return np.where(truth[:, None] == units, np.float32(self.high), np.float32(self.low))

    @property
    def slack(self) -> int:
        """Return by how many classes an answer may miss and still be right."""
        return _GRADED_SLACK if self.graded else 0

    def are_right(self, answers: NDArray[Any], truth: NDArray[Any]) -> NDArray[np.bool_]:
        return np.asarray(np.abs(answers - truth) <= self.slack)

    def in_own_units(self, outputs: Floats) -> Floats:
        return np.asarray(np.array(self.mean) + np.array(self.spread) * outputs)

    def answers(self, outputs: Floats) -> NDArray[Any]:
        """Return class numbers, or predicted numbers: a row for each example if there are several."""
        if not self.classes:
            return self.in_own_units(outputs if self.numbers else outputs[:, 0])
        if outputs.shape[1] == 1:
            return (outputs[:, 0] > self.cut).astype(np.int64)
        return np.asarray(outputs.argmax(axis=1))

    def describe(self, answer: Any) -> str:
        if self.classes:
            return self.classes[int(answer)]
        # A target such as 1,700,000,012.5 needs more digits before the part that varies begins.
        digits = 4 + int(np.log10(max(1, *np.abs(np.divide(self.mean, self.spread)) / 10)))
        return ", ".join(f"{number:.{digits}g}" for number in np.atleast_1d(answer))


def is_versus(classes: tuple[str, ...]) -> bool:
    """Return whether these are the classes of a network that tells one class from all the rest."""
    return len(classes) == 2 and classes[0] == f"not {classes[1]}"


def as_numbers(values: NDArray[Any]) -> NDArray[np.float64] | None:
    """Return the values as numbers, or None if any is not one."""
    try:
        numbers = values.astype(np.float64)
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).all() else None


def guess_task(values: NDArray[Any]) -> str:
    numbers = as_numbers(values)
    if values.ndim > 1:
        return "regression"
    if numbers is None:
        return "classification"
    distinct = len(np.unique(numbers))
    # In a short table of y = 2, 4, 6, 8, 10 hardly a number comes twice, as a class would.
    scattered = values.dtype.kind == "f" and distinct > max(4, 0.75 * len(numbers))
    if (numbers % 1).any() or distinct > MOST_NUMERIC_CLASSES or scattered:
        return "regression"
    return "classification"


def sorted_classes(
    values: NDArray[Any], spelling: Spelling | None = None
) -> tuple[tuple[str, ...], NDArray[np.int64]]:
    """Return the distinct values in natural order (s2 before s10), and each value's place among them.

    Spellings that count as one are listed in their commonest form. Without `spelling`, that is guessed.
    """
    spelling = spelling or guess_spelling(values)
    distinct, places, counts = np.unique(as_text(values), return_inverse=True, return_counts=True)
    keys = [spelling_key(text, spelling) for text in distinct.tolist()]
    usual = {keys[at]: spelling_key(str(distinct[at]), "exact") for at in np.argsort(counts, kind="stable")}
    numeric = np.isfinite(as_floats(np.array(keys, str))).all()
    ordered = sorted(usual, key=float if numeric else natural_order)
    ranks = {key: rank for rank, key in enumerate(ordered)}
    return tuple(usual[key] for key in ordered), np.array([ranks[key] for key in keys], np.int64)[places]


def natural_order(text: str) -> tuple[str, str]:
    """Return a sort key under which runs of digits compare as numbers."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold()), text
