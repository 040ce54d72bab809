"""Adds painted examples to a run, or erases examples, while it goes on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlpsim.data.dataset import Dataset
from mlpsim.data.problem import Problem
from mlpsim.errors import InputError
from mlpsim.experiment.examples.edits import PAINTED, with_training_examples
from mlpsim.experiment.run import Run

OFF, ERASER = "off", "erase"


def brushes(problem: Problem) -> dict[str, str]:
    """Return the brushes' texts by name, which is a class's number or a kind of value. There may be none."""
    dataset, coding = problem.dataset, problem.coding
    only_numbers = all(column.kind == "number" or not column.width for column in dataset.schema)
    one_target = sum(column.kind == "target" for column in dataset.schema) <= 1
    if dataset.image_size or dataset.inputs.shape[1] > 2 or not (only_numbers and one_target):
        return {}
    if coding.classes:
        values = {str(i): name for i, name in enumerate(coding.classes) if (problem.truth == i).any()}
    else:
        values = {"point": "points"} if dataset.inputs.shape[1] == 1 else {"high": "high", "low": "low"}
    return {OFF: "Paint…", **{name: f"paint {text}" for name, text in values.items()}, ERASER: "erase"}


def unpainted(dataset: Dataset) -> int:
    """Return how many examples come before the painted ones."""
    count = len(dataset)
    while count and not dataset.image_size and dataset.names[count - 1].startswith(PAINTED):
        count -= 1
    return count


def painted(run: Run, brush: str, x: float, y: float) -> Run:
    """Add a training example at this place of the Output view."""
    problem = run.problem
    if brush not in brushes(problem).keys() - {OFF, ERASER}:
        raise InputError(f"'{brush}' cannot be painted on this data.")
    precision = problem.dataset.inputs.dtype.type
    x, y = (float(str(precision(each))) for each in (x, y))  # no more digits in the table than are used
    heights = {"point": y, "high": problem.train.truth.max(), "low": problem.train.truth.min()}
    inputs = [x, y][: problem.dataset.inputs.shape[1]]
    truth = heights[brush] if brush in heights else int(brush)
    return run.with_examples(_with_example(problem, inputs, truth))


def erased(run: Run, rows: Sequence[int]) -> Run:
    """Erase examples, but not test examples, a class's last in training, or the last for validation."""
    problem, kept = run.problem, np.ones(len(run.problem.dataset), np.bool_)
    for row in rows:
        peers = kept & (problem.split == problem.split[row])
        if problem.coding.classes and problem.split[row] == 0:
            peers &= problem.truth == problem.truth[row]
        kept[row] = problem.split[row] not in (0, 1) or peers.sum() <= 1
    if kept.all():
        return run
    return _with_ignored_columns_fixed(run).with_examples(problem.with_rows(kept))


def _with_ignored_columns_fixed(run: Run) -> Run:
    """Name the columns that were ignored by a guess, or row numbers with a gap would become an input."""
    schema = run.problem.dataset.schema
    if not any(column.why for column in schema):
        return run
    left_out = [column.name for column in schema if column.kind == "ignored"]
    return replace(run, experiment=run.experiment.updated({"ignore": left_out}))


def _with_example(problem: Problem, inputs: list[float], truth: Any) -> Problem:
    dataset, target = problem.dataset, problem.coding.target
    known = (problem.truth == truth) & (problem.split >= 0)
    label = dataset.labels[target][known.argmax()] if problem.coding.classes else truth
    values = dict(zip(dataset.columns, inputs, strict=True)) | {target: label}
    columns = [np.array([values.get(name, np.nan)]) for name in dataset.table.names] if dataset.table else []
    names, rows = [f"{PAINTED} {_painted_so_far(dataset) + 1}"], np.array([inputs], dataset.inputs.dtype)
    return with_training_examples(
        problem, names, rows, np.array([truth]), {target: np.array([label])}, columns
    )


def _painted_so_far(dataset: Dataset) -> int:
    """Return the number in the last painted example's name, which erasing others leaves as it was."""
    kind, _, number = dataset.names[-1].partition(" ")
    return int(number) if kind == PAINTED and number.isdecimal() else 0
