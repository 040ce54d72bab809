"""How a label becomes targets for the output units, and how outputs become an answer again."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.scaling import Floats

MOST_NUMERIC_CLASSES = 20


@dataclass(frozen=True)
class Coding:
    target: str
    classes: tuple[str, ...] = ()  # none for regression
    low: float = 0.0
    high: float = 1.0
    output_per_class: bool = False
    mean: float = 0.0  # a regression target is mean + spread · output
    spread: float = 1.0

    @property
    def task(self) -> str:
        return "classification" if self.classes else "regression"

    @property
    def output_names(self) -> tuple[str, ...]:
        if len(self.classes) == 2 and not self.output_per_class:
            return self.classes[1:]
        return self.classes or (self.target,)

    @property
    def cut(self) -> float:
        return (self.low + self.high) / 2

    def targets(self, truth: NDArray[Any]) -> NDArray[np.float32]:
        """What the outputs should be, given class numbers or the numbers to be predicted."""
        if not self.classes:
            return np.asarray((truth[:, None] - self.mean) / self.spread, np.float32)
        units = np.arange(len(self.classes))[-len(self.output_names) :]
        return np.asarray(np.where(truth[:, None] == units, self.high, self.low), np.float32)

    def in_own_units(self, outputs: Floats) -> Floats:
        return self.mean + self.spread * outputs

    def answers(self, outputs: Floats) -> NDArray[Any]:
        """Class numbers, or the predicted numbers."""
        if not self.classes:
            return self.in_own_units(outputs[:, 0])
        if outputs.shape[1] == 1:
            return (outputs[:, 0] > self.cut).astype(np.int64)
        return np.asarray(outputs.argmax(axis=1))

    def describe(self, answer: float) -> str:
        return self.classes[int(answer)] if self.classes else f"{answer:.4g}"


def as_numbers(values: NDArray[Any]) -> NDArray[np.float64] | None:
    """The values as numbers, or None if any is not one."""
    try:
        numbers = values.astype(np.float64)
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).all() else None


def guess_task(values: NDArray[Any]) -> str:
    numbers = as_numbers(values)
    if numbers is None or (np.all(numbers % 1 == 0) and len(np.unique(numbers)) <= MOST_NUMERIC_CLASSES):
        return "classification"
    return "regression"


def sorted_classes(values: NDArray[Any]) -> tuple[tuple[str, ...], NDArray[np.int64]]:
    """The distinct values in order, numbers numerically, and each value's place among them."""
    distinct, places = np.unique(values.astype(str), return_inverse=True)
    numbers = as_numbers(distinct)
    order = np.argsort(np.char.lower(distinct) if numbers is None else numbers, kind="stable")
    return tuple(distinct[order].tolist()), np.argsort(order)[places]
