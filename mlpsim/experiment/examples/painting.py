"""Examples that are added to a run, or taken from it, while it goes on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlpsim.data.dataset import Dataset
from mlpsim.data.problem import Problem
from mlpsim.data.tables.table import Cells, Table, as_floats, as_text
from mlpsim.errors import InputError
from mlpsim.experiment.examples.edits import PAINTED
from mlpsim.experiment.run import Run

OFF, ERASER = "off", "erase"


def brushes(problem: Problem) -> dict[str, str]:
    """By name: a class's number, or what gives a painted point its value. None unless painting applies."""
    dataset, coding = problem.dataset, problem.coding
    plain = all(column.kind == "number" or not column.width for column in dataset.schema)
    single = sum(column.kind == "target" for column in dataset.schema) <= 1
    if dataset.image_size or dataset.inputs.shape[1] > 2 or not (plain and single):
        return {}
    if coding.classes:
        own = {str(i): name for i, name in enumerate(coding.classes) if (problem.truth == i).any()}
    else:
        own = {"point": "points"} if dataset.inputs.shape[1] == 1 else {"high": "high", "low": "low"}
    return {OFF: "Paint…", **{name: f"paint {text}" for name, text in own.items()}, ERASER: "erase"}


def unpainted(dataset: Dataset) -> int:
    """How many examples come before the painted ones."""
    count = len(dataset)
    while count and not dataset.image_size and dataset.names[count - 1].startswith(PAINTED):
        count -= 1
    return count


def painted(run: Run, brush: str, x: float, y: float) -> Run:
    """With a training example at this place of the Output view."""
    problem = run.problem
    if brush not in brushes(problem).keys() - {OFF, ERASER}:
        raise InputError(f"'{brush}' cannot be painted on this data.")
    precision = problem.dataset.inputs.dtype.type
    x, y = (float(str(precision(each))) for each in (x, y))  # no more digits in the table than are used
    heights = {"point": y, "high": problem.train.truth.max(), "low": problem.train.truth.min()}
    inputs = [x, y][: problem.dataset.inputs.shape[1]]
    return run.with_examples(
        _with_example(problem, inputs, heights[brush] if brush in heights else int(brush))
    )


def erased(run: Run, rows: Sequence[int]) -> Run:
    """Test examples stay, and so do the last of each class in training, and the last validation example."""
    problem, kept = run.problem, np.ones(len(run.problem.dataset), np.bool_)
    for row in rows:
        peers = kept & (problem.split == problem.split[row])
        if problem.coding.classes and problem.split[row] == 0:
            peers &= problem.truth == problem.truth[row]
        kept[row] = problem.split[row] not in (0, 1) or peers.sum() <= 1
    if kept.all():
        return run
    return _with_guesses_kept(run).with_examples(problem.with_rows(kept))


def _with_guesses_kept(run: Run) -> Run:
    """Row numbers with a gap in them would be taken for an input when the table is next prepared."""
    schema = run.problem.dataset.schema
    if not any(column.why for column in schema):
        return run
    left_out = [column.name for column in schema if column.kind == "ignored"]
    return replace(run, experiment=run.experiment.updated({"ignore": left_out}))


def _with_example(problem: Problem, inputs: list[float], truth: Any) -> Problem:
    dataset, target = problem.dataset, problem.coding.target
    known = (problem.truth == truth) & (problem.split >= 0)
    label = dataset.labels[target][known.argmax()] if problem.coding.classes else truth
    labels = {
        name: _appended(values, label if name == target else np.nan)
        for name, values in dataset.labels.items()
    }
    dataset = replace(
        dataset,
        inputs=np.concatenate([dataset.inputs, np.array([inputs], dataset.inputs.dtype)]),
        names=[*dataset.names, f"{PAINTED} {_painted_so_far(dataset) + 1}"],
        labels=labels,
        given_split=None if dataset.given_split is None else np.append(dataset.given_split, np.int8(0)),
        table=dataset.table
        and _with_row(dataset.table, dict(zip(dataset.columns, inputs, strict=True)) | {target: label}),
    )
    split, truths = np.append(problem.split, np.int8(0)), np.append(problem.truth, truth)
    return replace(problem, dataset=dataset, split=split, truth=truths)


def _painted_so_far(dataset: Dataset) -> int:
    """By the last one's name, which erasing others leaves as it was."""
    kind, _, number = dataset.names[-1].partition(" ")
    return int(number) if kind == PAINTED and number.isdecimal() else 0


def _with_row(table: Table, values: dict[str, Any]) -> Table:
    columns = zip(table.names, table.cells, strict=True)
    cells = [_appended(cells, values.get(name, np.nan)) for name, cells in columns]
    return replace(table, cells=cells, lines=np.append(table.lines, table.lines.max() + 1))


def _appended(cells: Cells, value: Any) -> Cells:
    return np.concatenate([cells, (as_text if cells.dtype.kind == "U" else as_floats)(np.array([value]))])
