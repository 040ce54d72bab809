"""Writes a run's curves, and its answer to each example, as CSV."""

from itertools import chain
from pathlib import Path

import numpy as np

from mlpsim.data.dataset import PARTS
from mlpsim.errors import InputError
from mlpsim.experiment.run import Run
from mlpsim.learning.state import Losses, Scores
from mlpsim.storage.spreadsheet import Rows, header, save_csv


def write_history(run: Run, path: Path) -> None:
    """Write a row for each epoch. It ends with the minimized error, where that is not the squared one."""
    history = run.history
    names = Scores._fields if history.losses is None else (*Scores._fields, *Losses._fields)
    rows = zip(history.epochs.tolist(), *(history.curve(name).tolist() for name in names), strict=True)
    _write(path, [["epoch", *names], *map(list, rows)])


def write_predictions(run: Run, path: Path) -> None:
    """Write the answer to each example in the data's order, leaving out the sealed test set."""
    model, problem = run.model(), run.problem
    rows = np.sort(np.concatenate([part.rows for name, part in problem.parts.items() if name != "test"]))
    outputs, truth = model.outputs(problem.dataset.inputs[rows]), problem.truth[rows]
    if model.coding.reconstructs:
        misses = np.sqrt(((outputs - truth) ** 2).mean(axis=1)).tolist()
        lines = (
            [problem.dataset.names[row], PARTS[problem.split[row]], miss, *pixels.tolist()]
            for row, miss, pixels in zip(rows, misses, outputs, strict=True)
        )
        _write(path, chain([header(("example", "split", "rmse"), model.coding.output_names)], lines))
        return
    classes = model.coding.classes
    wanted = [classes[place] for place in truth] if classes else model.answers(truth.reshape(len(rows), -1))
    names = header(("example", "split", "target", "prediction"), model.coding.output_names)
    table: list[list[object]] = [[*names]]
    for row, target, answer, values in zip(rows, wanted, model.answers(outputs), outputs, strict=True):
        split = PARTS[problem.split[row]]
        table.append([problem.dataset.names[row], split, target, answer, *values.tolist()])
    _write(path, table)


def _write(path: Path, rows: Rows) -> None:
    if path.suffix.lower() != ".csv":
        raise InputError(f"History and predictions are written as CSV, so {path.name} must end in .csv.")
    save_csv(path, rows)
