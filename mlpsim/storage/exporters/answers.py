"""Writes a model's answers to new examples as CSV."""

from collections.abc import Sequence
from pathlib import Path

from mlpsim.experiment.prediction.prediction import Prediction
from mlpsim.storage.spreadsheet import Rows, header, save_csv


def answer_table(prediction: Prediction) -> Rows:
    """Yield the header and a row for each example. Labeled examples add columns after the outputs."""
    if prediction.reconstructs:  # its answer is its outputs, and the true answer is the picture
        yield [*header(("example", "rmse"), prediction.output_names)]
        for row, name in enumerate(prediction.examples):
            yield [name, prediction.rmse_of(row), *prediction.outputs[row].tolist()]
        return
    names = header(("example", "prediction"), prediction.output_names)
    added = _label_columns(prediction)
    taken = {name.casefold() for name in names}
    yield [*names, *(f"{name} (label)" if name in taken else name for name in added)]
    for row, outputs in enumerate(prediction.outputs.tolist()):
        labels = ["" if column[row] is None else column[row] for column in added.values()]
        yield [prediction.examples[row], prediction.answers[row], *outputs, *labels]


def write_answers(prediction: Prediction, path: Path) -> None:
    save_csv(path, answer_table(prediction))


def _label_columns(prediction: Prediction) -> dict[str, Sequence[object]]:
    columns: dict[str, Sequence[object]] = {}
    if prediction.labeled.any():
        columns["true_answer"] = prediction.true_answers
    if prediction.accuracy is not None:
        columns["is_correct"] = [None if each is None else int(each) for each in prediction.correct]
    return columns
