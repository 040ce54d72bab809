"""The mistakes of a network, counted for each value of a label or column."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlpsim.data.dataset import Dataset, varies
from mlpsim.data.problem import UNUSED, Problem
from mlpsim.data.tables.table import as_floats, as_text
from mlpsim.experiment.evaluation import Evaluation
from mlpsim.memo import memo

MISSING = "(missing)"
_RANGES = 5
_BRIGHTNESS = ("darkest", "dark", "medium", "bright", "brightest")
_CONTRAST = ("lowest", "low", "medium", "high", "highest")
_LEAST_DEVIATE = 2  # groups that differ by less may well differ by chance
_MOST_COMPARED = 60  # labels and columns, in the search for the one that tells most
_MOST_SINGLE_NUMBERS = 8  # a column with more different numbers than this is divided into ranges


@dataclass(frozen=True, eq=False)
class Grouping:
    """A division of all examples by their value of one label or column."""

    name: str
    values: list[str]
    value_of_example: NDArray[np.intp]  # for each example of the dataset, a place in `values`


class MistakeGroup(NamedTuple):
    """The network's errors on the examples that have one value."""

    value: int  # a place in the grouping's values
    examples: int
    mistakes: int  # zero for a regression
    error: float  # the share of mistakes, or for a regression the RMSE


@memo
def _last_grouping(problem: Problem) -> dict[str, Grouping]:
    """Return the problem's cache, which holds one grouping by its name. All of them could fill the memory."""
    return {}


def grouping_names(problem: Problem) -> list[str]:
    """Return the names of all that the examples can be grouped by, with the default first."""
    return list(_columns(problem))


def grouping_by(problem: Problem, name: str) -> Grouping:
    """Return the examples grouped by the label or column called `name`, or else by the default."""
    columns = _columns(problem)
    name = next((each for each in columns if each.casefold() == name.casefold()), next(iter(columns)))
    cache = _last_grouping(problem)
    if name in cache:
        return cache[name]
    cells = columns[name]()
    if cells.dtype.kind == "U":
        distinct, places = np.unique(cells, return_inverse=True)
        values = [value or MISSING for value in distinct.tolist()]
    else:
        values, places = _ranges(np.where(problem.split == UNUSED, np.nan, cells))
    cache.clear()
    return cache.setdefault(name, Grouping(name, values, places))


def break_down(evaluation: Evaluation, grouping: Grouping) -> list[MistakeGroup]:
    """Return a group for each value that occurs among the evaluation's examples, with the worst first."""
    values = grouping.value_of_example[evaluation.part.rows]
    examples = np.bincount(values)
    mistakes = np.bincount(values, evaluation.wrong)
    if evaluation.run.problem.coding.classes:
        errors = mistakes / np.maximum(examples, 1)
    else:
        errors = np.sqrt(np.bincount(values, _squared_misses(evaluation)) / np.maximum(examples, 1))
    worst_first = np.lexsort((-examples, -errors))
    return [
        MistakeGroup(value, int(examples[value]), int(mistakes[value]), float(errors[value]))
        for value in worst_first[examples[worst_first] > 0].tolist()
    ]


def most_telling_grouping(evaluation: Evaluation) -> str:
    """Return the name of the label or column whose groups differ most beyond chance, or else the first."""
    problem = evaluation.run.problem
    losses = evaluation.wrong.astype(float) if problem.coding.classes else _squared_misses(evaluation)
    names = grouping_names(problem)[:_MOST_COMPARED]
    if not 0 < losses.var() < np.inf:
        return names[0]

    def difference_beyond_chance(name: str) -> float:
        """Return the chi-squared statistic as a normal deviate, by Wilson and Hilferty's cube root."""
        groups = grouping_by(problem, name).value_of_example[evaluation.part.rows]
        _, values = np.unique(groups, return_inverse=True)
        examples = np.bincount(values)
        freedom = len(examples) - 1
        if not freedom:
            return -np.inf
        chi_squared = (np.bincount(values, losses - losses.mean()) ** 2 / examples).sum() / losses.var()
        variance = 2 / (9 * freedom)
        return float((np.cbrt(chi_squared / freedom) - 1 + variance) / np.sqrt(variance))

    differences = [difference_beyond_chance(name) for name in names]
    return names[np.argmax(differences) if max(differences) >= _LEAST_DEVIATE else 0]


def _squared_misses(evaluation: Evaluation) -> NDArray[np.float64]:
    """Return each example's squared miss in the units of the target, averaged if there are several."""
    count = len(evaluation.part)
    misses = evaluation.answers.reshape(count, -1) - evaluation.part.truth.reshape(count, -1)
    return np.asarray((misses**2).mean(axis=1), np.float64)


def _columns(problem: Problem) -> dict[str, Callable[[], NDArray[Any]]]:
    """Return, by name, a function that gives each example's text or number."""
    dataset, coding = problem.dataset, problem.coding
    columns: dict[str, Callable[[], NDArray[Any]]] = {}
    if coding.reconstructs or not dataset.table:
        for name, label in dataset.labels.items():
            if name != coding.target and label.ndim == 1 and varies(label):
                columns[name] = label.copy
    if coding.classes:
        columns["true class"] = lambda: np.array(coding.classes)[problem.truth]
    elif not coding.reconstructs:
        truth = problem.truth.reshape(len(dataset), -1)
        for name, numbers in zip(coding.numbers or [coding.target], truth.T, strict=True):
            columns[f"true {name}"] = numbers.copy
    if dataset.table:
        for column, cells in zip(dataset.schema, dataset.table.cells, strict=True):
            is_pixel = dataset.image_size is not None and column.kind == "number"
            if column.kind == "target" or is_pixel:
                continue
            if column.kind == "ignored":  # it may hold numbers or text
                columns.setdefault(column.name, cells.copy)
            elif column.kind == "number":
                columns.setdefault(column.name, partial(as_floats, cells))
            else:
                columns.setdefault(column.name, partial(as_text, cells))
    elif not dataset.image_size:
        for name, inputs in zip(dataset.columns, dataset.inputs.T, strict=True):
            columns.setdefault(name, inputs.copy)
    if dataset.image_size:
        columns.setdefault("brightness", lambda: _in_words(dataset.inputs.mean(axis=1), _BRIGHTNESS))
        columns.setdefault("contrast", lambda: _in_words(_contrast(dataset), _CONTRAST))
    return columns


def _in_words(numbers: NDArray[Any], words: tuple[str, ...]) -> NDArray[np.str_]:
    """Divide the numbers into ranges of about equally many, and return the word for each number's range."""
    limits = np.quantile(numbers, np.arange(1, len(words)) / len(words))
    return np.array(words)[np.searchsorted(limits, numbers)]


def _contrast(dataset: Dataset) -> NDArray[np.float32]:
    """Return the standard deviation of each picture's pixels, without making a copy of all pictures."""
    pixels = dataset.inputs
    mean_squares = np.einsum("ij,ij->i", pixels, pixels) / pixels.shape[1]
    return np.asarray(np.sqrt(np.maximum(mean_squares - pixels.mean(axis=1) ** 2, 0)))


def _ranges(numbers: NDArray[Any]) -> tuple[list[str], NDArray[np.intp]]:
    """Divide numbers into ranges of about equally many. Return their names, and the range of each number."""
    is_known = np.isfinite(numbers)
    distinct = np.unique(numbers[is_known])
    highest = distinct
    if len(distinct) > _MOST_SINGLE_NUMBERS:
        quantiles = np.linspace(0, 1, _RANGES + 1)[1:]
        highest = np.unique(np.quantile(numbers[is_known], quantiles, method="lower"))
    lowest = np.concatenate([distinct[:1], distinct[np.searchsorted(distinct, highest[:-1]) + 1]])
    text = _distinct_texts(np.union1d(lowest, highest).tolist())
    names = [
        text[low] if low == high else f"{text[low]} to {text[high]}"
        for low, high in zip(lowest.tolist(), highest.tolist(), strict=True)
    ]
    return [*names, MISSING], np.where(is_known, np.searchsorted(highest, numbers), len(names))


def _distinct_texts(numbers: list[float]) -> dict[float, str]:
    """Write the numbers with as few digits as tell them apart, and with all digits before the point."""
    for digits in range(3, 18):
        texts = {}
        for number in numbers:
            is_whole = 10 ** (digits - 1) <= abs(number) < 1e15
            texts[number] = (f"{number:.0f}" if is_whole else f"{number + 0.0:.{digits}g}").replace("-", "−")
        if len(set(texts.values())) == len(numbers):
            break
    return texts
