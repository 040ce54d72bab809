"""What a run has done, as CSV: its curves, and its answer to each example."""

from pathlib import Path

import numpy as np

from mlpsim.data.dataset import PARTS
from mlpsim.errors import InputError
from mlpsim.experiment.run import Run
from mlpsim.learning.state import Scores
from mlpsim.storage.atomic import check_writable, replacing
from mlpsim.storage.spreadsheet import Rows, header, write_csv_bytes


def write_history(run: Run, path: Path) -> None:
    points = zip(run.history.epochs.tolist(), run.history.scores.tolist(), strict=True)
    _write(path, [["epoch", *Scores._fields], *([epoch, *scores] for epoch, scores in points)])


def write_predictions(run: Run, path: Path) -> None:
    """In the data's order. The test set stays sealed."""
    model, problem = run.model(), run.problem
    rows = np.sort(np.concatenate([part.rows for name, part in problem.parts.items() if name != "test"]))
    outputs, truth, classes = (
        model.outputs(problem.dataset.inputs[rows]),
        problem.truth[rows],
        model.coding.classes,
    )
    wanted = [classes[place] for place in truth] if classes else model.answers(truth.reshape(len(rows), -1))
    table: list[list[object]] = [
        [*header(("example", "split", "target", "prediction"), model.coding.output_names)]
    ]
    for row, target, answer, values in zip(
        rows, wanted, model.answers(outputs), outputs.tolist(), strict=True
    ):
        table.append([problem.dataset.names[row], PARTS[problem.split[row]], target, answer, *values])
    _write(path, table)


def _write(path: Path, rows: Rows) -> None:
    if path.suffix.lower() != ".csv":
        raise InputError(f"History and predictions are written as CSV, so {path.name} must end in .csv.")
    check_writable(path)
    with replacing(path) as stream:
        write_csv_bytes(stream, rows)
